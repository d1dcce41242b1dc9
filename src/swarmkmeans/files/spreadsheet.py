"""Write CSV files in which users' text stays text when a spreadsheet opens them."""

import codecs
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from swarmkmeans.files.atomic import atomic_file
from swarmkmeans.files.numbers import as_floats
from swarmkmeans.files.parallel import each

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
_HARMLESS = r"^\s*([+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?|-+)\s*$"  # a number, or a bare dash
_NEEDS_QUOTES = b'",\r\n'


def write_csv(path: str | Path, table: pd.DataFrame | pa.Table) -> None:
    """Write a table, without its index, atomically.

    A name or cell that a spreadsheet would run as a formula gets a leading apostrophe.
    A file that is not plain ASCII gets the byte order mark that Excel needs to read UTF-8.
    """
    if isinstance(table, pd.DataFrame):
        table = pa.table([_to_arrow(column) for _, column in table.items()], _names(table))
    names = _as_text(pa.chunked_array([table.column_names], pa.string()))
    columns = each(lambda x: _as_text(x) if _is_text(x) else x, table.columns, len(table))
    texts = [column for column in columns if _is_text(column)]
    # Arrow quotes all text or none, and most tables need none.
    style = pyarrow.csv.WriteOptions(
        include_header=_holds(names, _NEEDS_QUOTES),
        quoting_style="needed" if any(_holds(text, _NEEDS_QUOTES) for text in texts) else "none",
    )
    with atomic_file(path) as draft, draft.open("wb") as file:
        if not all(pc.all(pc.string_is_ascii(t), min_count=0).as_py() for t in [names, *texts]):
            file.write(codecs.BOM_UTF8)
        if not style.include_header:
            file.write(f"{','.join(names.to_pylist())}\n".encode())
        pyarrow.csv.write_csv(pa.table(columns, names.to_pylist()), file, style)


def without_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the apostrophes of `write_csv` in its cells, for another writer."""
    texts = [name for name, column in table.items() if pd.api.types.is_string_dtype(column)]
    safe = {name: _as_text(pa.table([_to_arrow(table[name])], [name])[0]) for name in texts}
    return table.assign(**{str(name): cells.to_pylist() for name, cells in safe.items()})


def _names(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name in frame.columns]


def _to_arrow(column: pd.Series) -> pa.Array:
    is_number = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    return pa.array(column if is_number else column.astype("string"))


def _is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def _holds(column: pa.ChunkedArray, characters: bytes) -> bool:
    """Whether the column's storage holds any of the characters: far quicker than a regex."""
    stored = (bytes(chunk.buffers()[2] or b"") for chunk in column.chunks)
    return any(character in text for text in stored for character in characters)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if _all_numbers(column):
        return column
    is_formula = pc.and_not(
        pc.match_substring_regex(column, _FORMULA_START),
        pc.match_substring_regex(column, _HARMLESS),
    )
    return pc.if_else(is_formula, pc.utf8_replace_slice(column, 0, 0, "'"), column)


def _all_numbers(column: pa.ChunkedArray) -> bool:
    numbers = as_floats(column)
    return numbers is not None and pc.all(pc.is_finite(numbers), min_count=0).as_py()
