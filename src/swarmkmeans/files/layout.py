"""Find the column names and the first row of data among titles, notes and units."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from swarmkmeans.files.numbers import is_number, is_word

Row = list[str]

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—%$€£¥]|°\w?|[kcmµμnd]?(m|g|l|s|mol|pa|w|wh|v|hz)[²³23]?(/\S+)?"
    r"|min|h|years?|days?|pp[mb]|usd|eur|units?|count|n",
    re.IGNORECASE,
)


@dataclass
class Layout:
    names: Row  # empty where a column has none
    start: int  # the rows before this one are not data
    header: int | None = None


def find_layout(rows: list[Row], header: int | None = None) -> Layout:
    """Lay out the first rows of a table. None of them is blank; `header` may be known."""
    body = rows[len(rows) // 2 :]
    numeric = [
        position
        for position, column in enumerate(zip(*body, strict=True))
        if sum(map(is_number, column)) > sum(map(is_word, column))
    ]
    if header is None and not numeric:
        header = max(range(len(rows)), key=lambda index: _filled(rows[index]))
    if header is None:
        header = _find_header(rows, numeric)
    if header is None:
        titles = (i for i, row in enumerate(rows) if _filled(row) > 1 or not is_word(row[0]))
        return Layout([""] * len(rows[0]), next(titles, 0))

    names, start = rows[header], header + 1
    if start < len(rows) and numeric and _continues_header(names, rows[start], numeric):
        if not _is_units(rows[start], numeric):
            names = [below or above for above, below in zip(names, rows[start], strict=True)]
        start += 1
    elif header and _filled(rows[header - 1]) > 1 and len(names) > 2:  # cells merged downwards
        names = [below or above for above, below in zip(rows[header - 1], names, strict=True)]
    return Layout([names[0].removeprefix("# "), *names[1:]], start, header)


def _find_header(rows: list[Row], numeric: list[int]) -> int | None:
    """Of the rows of names above the first full row of numbers, the last with most names."""
    numbers = [sum(is_number(row[j]) for j in numeric) for row in rows]
    usual = max(1, median_low(numbers[len(rows) // 2 :]))
    candidates: list[int] = []
    for index, row in enumerate(rows):
        words = sum(is_word(row[j]) for j in numeric)
        is_title = _filled(row) == 1 and row[0] and _filled(rows[-1]) > 1
        may_be_years = not candidates or numbers[index] >= usual
        if may_be_years and _numbers_are_names(row, rows[index + 1 :], numeric):
            return index
        if numbers[index] >= usual and numbers[index] > words:
            break
        is_units = index - 1 in candidates and _is_units(row, numeric)
        if words > numbers[index] and 2 * words >= len(numeric) and not (is_title or is_units):
            candidates.append(index)
    return max(reversed(candidates), key=lambda i: len(set(rows[i]) - {""}), default=None)


def _numbers_are_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether the row counts years, wavelengths or columns, as the rows below it do not."""

    def counts(cells: Row) -> bool:
        values = [float(cells[j]) for j in numeric if re.fullmatch(r"\d+(\.\d+)?", cells[j])]
        steps = {round(b - a, 6) for a, b in pairwise(values)}
        if not steps or min(steps) <= 0 <= max(steps):
            return False
        if all(value.is_integer() and 1800 <= value <= 2100 for value in values):
            return not any(re.fullmatch(r"(1[89]|20)\d\d", below[0][j]) for j in numeric[-2:])
        if len(values) < len(numeric) - 1 or len(steps) > 1:
            return False
        from_zero = cells[numeric[-1]] == str(len(values) - 1) and steps == {1}
        has_fractions = any(not cell.isdigit() for cell in below[0][numeric[-1] :][:1])
        return len(values) >= 6 or (from_zero and (has_fractions or len(values) >= 4))

    return bool(below) and counts(row) and not counts(below[0])


def _continues_header(names: Row, row: Row, numeric: list[int]) -> bool:
    if any(is_number(cell) for cell in row):
        return False
    fills_gaps = any(is_word(row[j]) and not names[j] for j in numeric)
    return fills_gaps or _is_units(row, numeric)


def _is_units(row: Row, numeric: list[int]) -> bool:
    cells = [row[j] for j in numeric if row[j]]
    if not any(map(is_word, cells)) and _filled(row) > len(cells):
        return False  # a named row of dashes is data without values
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)


def _filled(row: Row) -> int:
    return sum(map(bool, row))
