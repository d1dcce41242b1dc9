"""The largest tables that are read. The whole table is held in memory."""

MAX_BYTES = 4 * 10**9  # of a file, unpacked
MAX_ROWS = 20_000_000
MAX_COLUMNS = 25_000
MAX_CELLS = 250_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the file holds more than the limit of {MAX_BYTES / 1e9:g} GB.")


def check_shape(n_rows: int, n_columns: int) -> None:
    for count, limit, unit in [
        (n_rows, MAX_ROWS, "rows"),
        (n_columns, MAX_COLUMNS, "columns"),
        (n_rows * n_columns, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise ValueError(f"the table has {count:,} {unit}; the limit is {limit:,}.")
