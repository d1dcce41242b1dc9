"""The samples in a user's table, with an account of every column and row."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from swarmkmeans.files import far, features
from swarmkmeans.files.columns import measurements, mostly_empty
from swarmkmeans.files.features import Column, Vectors
from swarmkmeans.files.reader import Source, read_table
from swarmkmeans.files.row_states import (
    EMPTY,
    FAR,
    GAPS,
    TOTAL,
    WHOLE,
    blank_codes,
    explain,
    find_totals,
)
from swarmkmeans.files.table import Names, Table, counted, listing, split_commas


@dataclass
class Samples:
    """The rows and features of a user's table that an estimator can use."""

    table: Table
    columns: list[Column]
    missing: list[str]  # the user's codes for a missing value
    left_out: dict[str, str]  # column: why
    X: np.ndarray  # (usable rows, features), in the user's units
    usable: np.ndarray  # (rows of the table,)
    states: np.ndarray  # (rows of the table,): WHOLE, GAPS and so on
    rows_left_out: list[str]
    remarks: list[str] = field(default_factory=list)
    classes: np.ndarray | None = None  # of the rows of X; None where a row has none

    @property
    def name(self) -> str:
        return Path(self.table.name.removesuffix(".gz")).stem

    @property
    def features(self) -> list[str]:
        return [feature for column in self.columns for feature in column.features]

    @property
    def is_one_hot(self) -> np.ndarray:
        return np.array(
            [bool(column.categories) for column in self.columns for _ in column.features]
        )

    def account(self) -> dict[str, Any]:
        """The facts of `notes`, for summary.json."""
        return {
            "file": self.table.name,
            "read_as": self._details(),
            "n_rows": len(self.table),
            "n_rows_used": len(self.X),
            "n_rows_with_gaps": int((self.states == GAPS).sum()),
            "far_rows": self.table.row_numbers[self.states == FAR].tolist(),
            "rows_left_out": self.rows_left_out,
            "features": self.features,
            "columns_left_out": self.left_out,
            "missing_codes_found": {x.name: x.codes for x in self.columns if x.codes},
        }

    def notes(self) -> list[str]:
        """What was read and what was left out, and why."""
        table, by_reason = self.table, defaultdict(list)
        for name in filter(self.left_out.__contains__, table.names):
            by_reason[self.left_out[name]].append(name)
        shape = f"{counted(len(table), 'row')}, {counted(len(table.names), 'column')}"
        return [
            f"Read {table.name}: {shape} ({', '.join(self._details())}).",
            f"Using {counted(len(self.X), 'row')} and {counted(self.X.shape[1], 'feature')}: "
            f"{listing(self.features)}.",
            *(f"Left out {listing(names)}: {reason}." for reason, names in by_reason.items()),
            *self.remarks,
            *(f"No cluster for {reason}." for reason in self.rows_left_out),
        ]

    def _details(self) -> list[str]:
        has_commas = any(self.table.marks.get(x.name) == "comma" for x in self.columns)
        return self.table.details + ["decimal commas"] * has_commas


def load_samples(
    source: Source,
    *,
    columns: Names = None,
    drop: Names = None,
    label: str | int | None = None,
    one_hot: Names = None,
    missing: Names = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    keep_far_rows: bool = False,
    keep_gaps: bool = False,
) -> Samples:
    """Read a table and take its measurements, or else `columns`, as features.

    The options are those of `cluster_table`. Rows that lack a feature are left out, unless
    `keep_gaps` keeps them in X with NaN.
    """
    table = read_table(
        source, sheet=sheet, encoding=encoding, decimal=decimal, header_row=header_row
    )
    missing = split_commas(missing)
    asked, categorical = set(table.select(columns)), set(table.select(one_hot))
    labels = table.select(None if label is None else str(label))
    if len(labels) > 1:
        raise ValueError(f"--label takes one column, not {listing(labels)}.")
    unasked = set(table.names) - asked - categorical if asked else set()
    left_out = {name: "not among --columns" for name in table.names if name in unasked}
    left_out |= dict.fromkeys(table.select(drop), "dropped on request")
    left_out |= dict.fromkeys(labels, "the class column")

    candidates = [name for name in table.names if name not in left_out and name not in categorical]
    numbers, reasons = measurements(table, candidates, missing, bool(asked))
    codes = {} if keep_far_rows else features.find_codes(numbers)
    measured = numbers | {name: features.blank(numbers[name], codes[name]) for name in codes}
    left_out |= reasons | ({} if asked else mostly_empty(measured))
    numbers = {name: values for name, values in numbers.items() if name not in left_out}
    used = [
        features.one_hot_column(table, name, missing)
        if name in categorical
        else Column(name, None, table.marks.get(name, decimal), codes.get(name, []))
        for name in table.names
        if name not in left_out
    ]
    if not used:
        why = listing([f"{name} ({reason})" for name, reason in left_out.items()], 6)
        raise ValueError(
            f"{table.name} has no column of measurements: {why}. "
            "Name the columns to use with --columns or --one-hot."
        )

    totals = find_totals(table, numbers, keep_far_rows)
    if not keep_far_rows:
        features.set_fences(used, {name: measured[name] for name in numbers}, ~totals)
        coded = [np.isin(numbers[x.name], x.codes) for x in used if x.codes]
        if coded and np.any(coded, axis=0).mean() <= far.FEW:  # else too many rows would be lost
            used = [replace(column.shutting_out(column.codes), codes=[]) for column in used]
    del measured
    data = _sort_rows(table, used, missing, left_out, numbers, totals, keep_gaps)
    if not len(data.X):
        raise ValueError(f"{table.name} has no usable row: {'; '.join(data.rows_left_out)}.")
    if labels:
        classes = table.categories(labels[0], missing).to_numpy()
        data.classes = classes[data.usable[: len(classes)]]
        if unknown := int(pd.isna(data.classes).sum()):
            data.remarks.append(f"{labels[0]} gives no class for {counted(unknown, 'row')}.")
    return data


def match_samples(
    table: Table, columns: list[Column], missing: list[str], keep_far_rows: bool
) -> Samples:
    """Take the columns that a model was fitted on from another table, by name."""
    absent = [repr(column.name) for column in columns if table.find(column.name) is None]
    if absent:
        raise ValueError(
            f"{table.name} is missing the model's column{'s' * (len(absent) > 1)} "
            f"{listing(absent)}. It has {listing(table.names)}."
        )
    used = [replace(column, name=str(table.find(column.name))) for column in columns]
    keep_far_rows |= not any(column.fences for column in used)  # the fit kept them
    numbers = features.read_as_fitted(table, [x for x in used if not x.categories], missing)
    if keep_far_rows:
        used = [replace(column, codes=[], fences=None) for column in used]
    else:
        found = features.find_codes(numbers)
        # The fit may have had a high value such as 999 as a measurement; its fence knows.
        used = [x.shutting_out([c for c in found.get(x.name, []) if c < 0]) for x in used]
    names = {column.name for column in used}
    left_out = {name: "not in the model" for name in table.names if name not in names}
    totals = find_totals(table, numbers, keep_far_rows)
    return _sort_rows(table, used, missing, left_out, numbers, totals, keep_gaps=True)


def _sort_rows(
    table: Table,
    columns: list[Column],
    missing: list[str],
    left_out: dict[str, str],
    numbers: Vectors,
    totals: np.ndarray,
    keep_gaps: bool,
) -> Samples:
    """Give each row its state, and gather the usable ones. Empties `numbers`, to free memory."""
    remarks = blank_codes(numbers, columns)
    vectors, gaps, far_cells = [], {}, defaultdict(list)
    n_absent, is_far = np.zeros(len(totals), np.int32), np.zeros(len(totals), bool)
    for column in columns:
        name, categories = column.name, column.categories
        own = features.one_hot(table, name, categories) if categories else [numbers.pop(name)]
        vectors += own
        n_absent += (absent := np.isnan(own[0]))
        gaps[name] = int((absent & ~totals).sum())
        for row in np.flatnonzero(far.outside(own[0], column.fences) & ~totals & ~is_far):
            far_cells[f"{name} = {own[0][row]:.12g}"].append(int(row))
            is_far[row] = True

    states = np.full(len(table), TOTAL, np.int8)
    conditions = [totals, is_far, n_absent == len(columns), n_absent > 0]
    states[: len(totals)] = np.select(conditions, [TOTAL, FAR, EMPTY, GAPS])
    usable = states <= (GAPS if keep_gaps else WHOLE)
    X = features.assemble(vectors, np.flatnonzero(usable))
    del vectors, own
    pa.default_memory_pool().release_unused()  # a matrix's worth, which the fit needs

    reasons = explain(table, states, gaps, far_cells)
    if keep_gaps and GAPS in reasons:
        remarks.append(f"Used only the other features for {reasons.pop(GAPS)}.")
    return Samples(
        table, columns, missing, left_out, X, usable, states, [*reasons.values()], remarks
    )
