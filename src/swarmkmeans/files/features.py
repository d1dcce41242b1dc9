"""The features of a table as a matrix, built in the same way for fitting and predicting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from swarmkmeans.files import limits
from swarmkmeans.files.table import Table, counted, listing

MAX_CATEGORIES = 100


@dataclass
class Column:
    """A column in use: one feature, or with `categories` a 0/1 feature for each."""

    name: str
    categories: list[str] | None = None

    @property
    def features(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name}={category}" for category in self.categories]


def one_hot_column(table: Table, name: str, missing: Sequence[str]) -> Column:
    categories = pc.unique(table.categories(name, missing)).drop_null()
    if not 0 < len(categories) <= MAX_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {len(categories):,} different values; "
            f"--one-hot takes 1 to {MAX_CATEGORIES}."
        )
    return Column(name, sorted(categories.to_pylist()))


def encode(table: Table, column: Column, missing: Sequence[str]) -> list[np.ndarray]:
    """A vector for each of the column's features. An unknown category counts as missing."""
    if column.categories is None:
        return [table.numbers(column.name, missing)]
    codes = pc.index_in(table.categories(column.name, missing), pa.array(column.categories))
    index = codes.cast(pa.float64()).to_numpy()
    return [np.where(np.isnan(index), np.nan, index == i) for i in range(len(column.categories))]


def assemble(
    table: Table, vectors: dict[str, list[np.ndarray]]
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The matrix of complete rows, which rows of the table those are, and why others are not."""
    features = [vector for group in vectors.values() for vector in group]
    limits.check_shape(len(table), len(features))
    usable = np.zeros(len(table), bool)
    complete = usable[: len(features[0])]
    complete[:] = True
    gaps = {}
    for name, (vector, *_) in vectors.items():
        absent = np.isnan(vector)
        complete &= ~absent
        if absent.any():
            gaps[name] = int(absent.sum())

    reasons = []
    if gaps:
        worst = [f"{name} ({gaps[name]:,})" for name in sorted(gaps, key=lambda x: -gaps[x])]
        reasons.append(f"{counted(int((~complete).sum()), 'row')} with no usable value in ")
        reasons[-1] += listing(worst, 5)
    n_footer_rows = table.n_footer_rows
    if complete[-1] and _ends_in_totals(features):
        complete[-1] = False
        n_footer_rows += 1
    if n_footer_rows:
        reasons.append(f"{counted(n_footer_rows, 'row')} of totals or notes at the end")
    if not complete.any():
        raise ValueError(f"{table.name} has no complete row: {'; '.join(reasons)}.")

    rows = np.flatnonzero(complete)
    X = np.empty((len(rows), len(features)))
    for start in range(0, len(rows), 8192):  # in blocks that stay in the cache
        block = rows[start : start + 8192]
        X[start : start + 8192] = np.array([vector[block] for vector in features]).T
    return X, usable, reasons


def _ends_in_totals(features: list[np.ndarray]) -> bool:
    """Whether the last row, though not labelled so, is the sum of all the others."""
    return (
        len(features) > 1
        and len(features[0]) > 8
        and all(np.isclose(x[-1], np.nansum(x[:-1]), rtol=1e-6, atol=0) for x in features)
        and any(abs(x[-1]) > 2 * np.nanmax(abs(x[:-1])) for x in features)
    )
