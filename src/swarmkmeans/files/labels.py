"""labels.csv: every row of the user's table, with its cluster."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from swarmkmeans.files.row_states import ROW_NOTES
from swarmkmeans.files.samples import Samples
from swarmkmeans.files.spreadsheet import write_csv


def label_series(data: Samples, labels: np.ndarray) -> pd.Series:
    """The cluster of each row of the table, <NA> where it has none."""
    values = _per_row(data, labels).to_numpy(zero_copy_only=False)
    return pd.Series(values, index=data.table.index, dtype="Int64", name="cluster")


def note_series(data: Samples) -> pd.Series:
    """For each row of the table, why it has no cluster or is placed with less to go on."""
    notes = pd.Categorical.from_codes(data.states, pd.Index(ROW_NOTES))
    return pd.Series(notes, index=data.table.index, name="cluster_note")


def _per_row(data: Samples, values: np.ndarray) -> pa.Array:
    """Spread values of the usable rows over all rows, with null for the others."""
    spread = np.zeros(len(data.table), values.dtype)
    spread[data.usable] = values
    return pa.array(spread, mask=~data.usable)


def write_labels(path: Path, data: Samples, added: dict[str, np.ndarray]) -> None:
    """Write the table's own columns, then the `added` ones, which have a value per usable row."""
    table, columns = data.table, {}
    numeric = {column.name for column in data.columns if column.categories is None}
    ours = {"cluster_note": pa.array(ROW_NOTES).take(data.states)} if data.states.any() else {}
    ours |= {name: _per_row(data, values) for name, values in added.items()}
    taken = {*table.names, *ours}
    for name in table.names:
        cells = table.cells[name]
        if name in table.unnamed and _is_blank(cells):
            continue  # left by a trailing separator
        if name in numeric and table.marks.get(name) == "comma":  # one file, one decimal mark
            values = table.numbers(name, data.missing)
            values = np.pad(values, (0, table.n_footer_rows), constant_values=np.nan)
            text = pa.array(values, from_pandas=True).cast(pa.string())
            cells = pc.coalesce(text, pc.replace_substring(cells.cast(pa.string()), ",", "."))
        columns[free_name(name, taken) if name in ours else name] = cells
    write_csv(path, pa.table(columns | ours))


def free_name(name: str, taken: set[str]) -> str:
    """What to call a user's column whose name one of ours has."""
    while name in taken:
        name += "_input"
    return name


def _is_blank(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_string(cells.type) and pc.all(pc.equal(cells, "")).as_py()
