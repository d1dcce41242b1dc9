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
        # Under a header, one word alone is likelier a stray value than a second header.
        is_under = index - 1 in candidates and (len(numeric) == 1 or _is_units(row, numeric))
        if words > numbers[index] and 2 * words >= len(numeric) and not (is_title or is_under):
            candidates.append(index)
    return max(reversed(candidates), key=lambda i: len(set(rows[i]) - {""}), default=None)


def _numbers_are_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether the row counts years, wavelengths or columns, as the rows below it do not."""

    def numbers(cells: Row) -> list[float]:
        return [float(cells[j]) for j in numeric if re.fullmatch(r"\d+(\.\d+)?", cells[j])]

    def is_year(value: float) -> bool:
        return value.is_integer() and 1800 <= value <= 2100

    def steps(values: list[float]) -> set[float]:
        """Empty unless the values only rise or only fall."""
        found = {round(b - a, 6) for a, b in pairwise(values)}
        return found if found and min(found) * max(found) > 0 else set()

    values = numbers(row)
    if not below or not steps(values):
        return False
    others = [numbers(other) for other in below[:10]]
    if all(map(is_year, values)):
        return 2 * sum(bool(x) and all(map(is_year, x[-2:])) for x in others) < len(others)
    if len(values) < len(numeric) - 1:
        return False
    if len(steps(values)) > 1:
        return len(values) >= 12 and not any(map(steps, others))
    has_fractions = any(not other[numeric[-1]].isdigit() for other in below[:10])
    if values[0] == 0 and steps(values) == {1}:  # the names that pandas gives
        enough = 2 if has_fractions else 4
    else:
        enough = 3 if is_word(row[0]) and all(x.is_integer() for x in values) else 6
    return len(values) >= enough and 2 * sum(len(steps(x)) == 1 for x in others if x[2:]) < len(
        others
    )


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
