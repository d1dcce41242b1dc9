"""Read the cells of each supported format."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import scipy.io
import scipy.sparse
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from swarmkmeans.files import limits
from swarmkmeans.files.delimited import read_text
from swarmkmeans.files.grid import Grid, from_rows
from swarmkmeans.files.numbers import decimal_mark, is_number

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_grid(path: Path, sheet: str | None, encoding: str | None, decimal: str | None) -> Grid:
    limits.check_bytes(path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        return _read_workbook(path, sheet, decimal)
    if suffix == ".mat":
        return _read_matlab(path, sheet)
    if sheet is not None:
        raise ValueError("--sheet applies only to workbooks and .mat files.")
    if suffix in (".parquet", ".pq"):
        with pyarrow.parquet.ParquetFile(path) as file:
            limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
            table = file.read()
        return _named([_simple(column) for column in table.columns], table.column_names, "Parquet")
    if suffix == ".npy":
        return from_memory(np.load(path, mmap_mode="r", allow_pickle=False))
    return read_text(path, encoding)


def from_memory(data: pd.DataFrame | np.ndarray) -> Grid:
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = pd.DataFrame(data)
    if isinstance(data, pd.DataFrame):
        limits.check_shape(*data.shape)
        columns = [
            _simple(pa.array(column.astype("string") if column.dtype == object else column))
            for _, column in data.items()
        ]
        return _named(columns, [str(name) for name in data.columns], "a DataFrame")
    columns = _columns_of(data)
    return _named(columns, [""] * len(columns), "a NumPy array")


def _named(columns: list[pa.Array], names: list[str], detail: str) -> Grid:
    return Grid(pa.table(columns, names), [detail], names=names)


def _simple(column: pa.Array) -> pa.Array:
    """Numbers stay numbers; everything else becomes text."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # lists, records and bytes
        return pa.array([None if x is None else str(x) for x in column.to_pylist()], pa.string())


def _columns_of(matrix: Any) -> list[pa.Array]:
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.dtype.kind not in "biufU":
        raise ValueError(
            f"a table needs rows and columns of real numbers, not {matrix.dtype} "
            f"values of shape {matrix.shape}."
        )
    limits.check_shape(*matrix.shape)
    matrix = matrix.toarray() if scipy.sparse.issparse(matrix) else matrix
    dtype = np.uint8 if matrix.dtype.kind == "b" else matrix.dtype.newbyteorder("=")
    return [pa.array(column) for column in np.array(matrix, dtype, order="F").T]


def _choose(sizes: dict[str, int], wanted: str | None, kind: str) -> tuple[str, str]:
    """The wanted sheet or variable, by default that with most numbers, and words for it."""
    names = ", ".join(map(repr, sizes))
    if wanted is not None and wanted not in sizes:
        raise ValueError(f"there is no {kind} {wanted!r}, only {names}.")
    chosen = wanted or max(sizes, key=sizes.__getitem__)
    why = f" (of {names} it has most numbers; see --sheet)" if len(sizes) > 1 else ""
    return chosen, f"{kind} {chosen!r}{'' if wanted else why}"


def _read_workbook(path: Path, wanted: str | None, decimal: str | None) -> Grid:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    with CalamineWorkbook.from_path(path) as book:
        sheets, sizes = {}, {}
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = sheets[about.name] = book.get_sheet_by_name(about.name, load_merged_cells=False)
            limits.check_shape(sheet.total_height, sheet.total_width)
            top = sheet.to_python(nrows=100) if about.visible == SheetVisibleEnum.Visible else []
            numbers = sum(is_number(_cell_text(cell)) for row in top for cell in row)
            sizes[about.name] = numbers * sheet.height // max(len(top), 1)
        name, detail = _choose(sizes, wanted, "sheet")
        rows = sheets[name].to_python(skip_empty_area=False)
    if not rows:
        raise ValueError(f"sheet {name!r} is empty.")
    # True numbers take the decimal mark of those that were typed in as text.
    decimal = decimal or decimal_mark(x for row in rows[:100] for x in row if isinstance(x, str))
    mark = "," if decimal == "comma" else "."
    cells = ([_cell_text(cell, mark) for cell in row] for row in rows)
    return Grid(from_rows(cells, len(rows[0])), [detail])


def _cell_text(cell: object, mark: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return str(cell)


def _read_matlab(path: Path, wanted: str | None) -> Grid:
    try:
        for _, shape, kind in scipy.io.whosmat(path):
            if len(shape) == 2 and kind != "sparse":
                limits.check_shape(max(shape), min(shape))
        variables = _arrays(scipy.io.loadmat(path, simplify_cells=True))
    except NotImplementedError:
        raise ValueError("MATLAB's v7.3 format is not read. Use save(..., '-v7').") from None
    sizes = {name: array.size for name, array in variables.items() if array.dtype.kind != "U"}
    if not sizes:
        raise ValueError("it holds no numeric matrix. Save a MATLAB table with writetable.")
    name, detail = _choose(sizes, wanted, "variable")
    matrix = variables.pop(name)
    columns = _columns_of(matrix)
    vectors = {key: x for key, x in variables.items() if x.shape == matrix.shape[:1]}
    names = [name] if matrix.ndim == 1 else [""] * len(columns)
    columns += [_columns_of(vector)[0] for vector in vectors.values()]
    grid = _named(columns, [*names, *vectors], detail)
    grid.beside = list(vectors) if matrix.ndim == 2 else []
    return grid


def _arrays(variables: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The vectors and matrices of a MATLAB workspace, those in structs included."""
    arrays: dict[str, Any] = {}
    for name, value in variables.items():
        if isinstance(value, dict):
            arrays |= _arrays(value, f"{prefix}{name}.")
        elif name.startswith("__") or getattr(value, "ndim", 0) not in (1, 2):
            continue
        elif value.dtype.kind in "biufU":
            arrays[prefix + name] = value
        elif value.ndim == 1 and all(isinstance(cell, str) for cell in value):
            arrays[prefix + name] = value.astype(str)
    return arrays
