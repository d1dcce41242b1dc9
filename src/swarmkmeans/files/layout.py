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
_BELOW_LIMIT = re.compile(r"[<>≤≥].+|n\.?d\.?|bdl|lo[dq]|trace|未检出", re.IGNORECASE)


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
        names = _under_groups(rows[header - 1], names)
    return Layout([names[0].removeprefix("# "), *names[1:]], start, header)


def _under_groups(groups: Row, names: Row) -> Row:
    """Fill the gaps in `names` from the row above. Years that repeat take their group's name."""
    spread = [next(filter(None, groups[j::-1]), "") for j in range(len(groups))]
    return [
        f"{group} {name}" if is_number(name) and names.count(name) > 1 else name or above
        for above, group, name in zip(groups, spread, names, strict=True)
    ]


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
        if candidates and _is_record(row, rows[index + 1 :], numeric):
            break
        # Under a header, one word alone is likelier a stray value than a second header.
        is_under = index - 1 in candidates and (len(numeric) == 1 or _is_units(row, numeric))
        is_wide = 2 * words >= len(numeric) or (words >= 2 and not numbers[index])
        if words > numbers[index] and is_wide and not (is_title or is_under):
            candidates.append(index)
    return max(reversed(candidates), key=lambda i: len(set(rows[i]) - {""}), default=None)


def _is_record(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a row with words for its numbers is data: <0.1, or a name like those below it."""

    def shape(cell: str) -> str:
        return re.sub(r"\d+", "0", cell)

    values = [row[j] for j in numeric if row[j]]
    if values and all(map(_BELOW_LIMIT.fullmatch, values)):
        return True
    texts = [j for j, cell in enumerate(row) if j not in numeric and is_word(cell)]
    return bool(texts) and all(shape(row[j]) in {shape(x[j]) for x in below} for j in texts)


def _numbers_are_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether the row counts years, wavelengths or columns, as the rows below it do not."""

    def numbers(cells: Row) -> list[float]:
        return [float(cells[j]) for j in numeric if re.fullmatch(r"-?\d+(\.\d+)?", cells[j])]

    def n_whole(cells: Row) -> int:
        return sum(not re.search(r"[.,]\d", cells[j]) for j in numeric)

    def is_year(value: float) -> bool:
        return value.is_integer() and 1800 <= value <= 2100

    def steps(values: list[float]) -> set[float]:
        """Empty unless the values only rise or only fall."""
        found = {round(b - a, 6) for a, b in pairwise(values)}
        return found if found and min(found) * max(found) > 0 else set()

    values = numbers(row)
    n_values, cycle = len(values), list(dict.fromkeys(values))
    if cycle and values == cycle * (n_values // len(cycle)):  # the same years under each group
        values = cycle
    if not below or not steps(values):
        return False
    others = [numbers(other) for other in below[:10]]
    if all(map(is_year, values)):
        return 2 * sum(bool(x) and all(map(is_year, x[-2:])) for x in others) < len(others)
    if n_values < len(numeric) - 1:
        return False
    if len(below) >= 8 and n_whole(row) >= 3 + max(map(n_whole, below[:30])):
        return True  # round numbers above measurements
    if len(steps(values)) > 1:
        return len(values) >= (7 if len(others) == 10 else 12) and not any(map(steps, others))
    has_fractions = any(not other[numeric[-1]].isdigit() for other in below[:10])
    if values[0] == 0 and steps(values) == {1}:  # the names that pandas gives
        enough = 2 if has_fractions else 4
    else:
        enough = 3 if is_word(row[0]) and all(x.is_integer() for x in values) else 6
    n_evenly_spaced = sum(len(steps(x)) == 1 for x in others if len(x) > 2)
    return len(values) >= enough and 2 * n_evenly_spaced < len(others)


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
