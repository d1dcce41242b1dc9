"""The features of a table as a matrix, built in the same way for fitting and predicting."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from swarmkmeans.files import far, limits
from swarmkmeans.files.numbers import Ambiguous
from swarmkmeans.files.parallel import each
from swarmkmeans.files.table import Table

MAX_CATEGORIES = 100

Vectors = dict[str, np.ndarray]  # by column, with NaN for a missing value


@dataclass
class Column:
    """A column in use: one feature, or with `categories` a 0/1 feature for each."""

    name: str
    categories: list[str] | None = None
    decimal: str | None = None  # the mark with which it was read
    codes: list[float] = field(default_factory=list)  # found to stand for a missing value
    fences: list[float | None] | None = None  # values beyond these two are far

    @property
    def features(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name}={category}" for category in self.categories]

    def shutting_out(self, codes: list[float]) -> "Column":
        """The column with its fences drawn in, so that these codes are far."""
        if self.fences is None:
            return self
        low, high = self.fences
        for code in codes:
            inward = float(np.nextafter(code, 0))
            if code < 0:
                low = inward if low is None else max(low, inward)
            else:
                high = inward if high is None else min(high, inward)
        return replace(self, fences=[low, high])


def one_hot_column(table: Table, name: str, missing: Sequence[str]) -> Column:
    categories = pc.unique(table.categories(name, missing)).drop_null()
    if not 0 < len(categories) <= MAX_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {len(categories):,} different values; "
            f"--one-hot takes 1 to {MAX_CATEGORIES}."
        )
    return Column(name, sorted(categories.to_pylist()))


def one_hot(table: Table, name: str, categories: list[str]) -> list[np.ndarray]:
    """A 0/1 vector for each category. Any other value counts as missing."""
    index = pc.index_in(table.text(name), pa.array(categories)).cast(pa.float64()).to_numpy()
    return [np.where(np.isnan(index), np.nan, index == i) for i in range(len(categories))]


def read_as_fitted(table: Table, columns: list[Column], missing: Sequence[str]) -> Vectors:
    """The numbers of a model's columns. Those in doubt are read as they were for the fit."""

    def read(column: Column) -> tuple[str, np.ndarray | Ambiguous]:
        try:
            return column.name, table.numbers(column.name, missing)
        except Ambiguous as doubt:
            return column.name, doubt

    found = each(read, columns, len(table))
    numbers = {name: x for name, x in found if isinstance(x, np.ndarray)}
    doubts = {name: x for name, x in found if isinstance(x, Ambiguous)}
    known = {column.name: column.decimal for column in columns if column.decimal}
    if all(table.marks.get(name, mark) == mark for name, mark in known.items()):
        table.marks |= {name: known[name] for name in doubts if name in known}
    table.settle({name: x for name, x in doubts.items() if name not in table.marks}, numbers)
    return numbers | {name: table.numbers(name, missing) for name in doubts}


def find_codes(numbers: Vectors) -> dict[str, list[float]]:
    """The codes for a missing value in those columns that have any."""
    suspects = {name: x for name, x in numbers.items() if far.may_hold_codes(x)}
    found = far.missing_codes({name: _ordered(x) for name, x in suspects.items()})
    return {name: codes for name, codes in found.items() if codes}


def blank(values: np.ndarray, codes: list[float]) -> np.ndarray:
    return np.where(np.isin(values, codes), np.nan, values)


def set_fences(columns: list[Column], numbers: Vectors, rows: np.ndarray) -> None:
    """Give each column of numbers its fences, judged on the given rows."""
    found = each(lambda x: far.fences(_ordered(x[rows]), len(numbers)), numbers.values(), len(rows))
    fences = dict(zip(numbers, found, strict=True))
    beyond = {name: far.outside(x, fences[name]) & rows for name, x in numbers.items()}
    calm = [x for name, x in numbers.items() if not beyond[name].any()]
    for column in columns:
        if column.name in numbers:
            is_group = far.stand_together(beyond[column.name], calm)
            column.fences = [None, None] if is_group else fences[column.name]


def _ordered(values: np.ndarray) -> np.ndarray:
    return np.sort(values)[: len(values) - np.isnan(values).sum()]


def assemble(features: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    limits.check_shape(len(rows), len(features))
    X = np.empty((len(rows), len(features)))
    for start in range(0, len(rows), 4000):  # in blocks that stay in the cache
        block = rows[start : start + 4000]
        is_run = block[-1] - block[0] == len(block) - 1
        taken = slice(block[0], block[-1] + 1) if is_run else block
        X[start : start + 4000] = np.array([vector[taken] for vector in features]).T
    return X
