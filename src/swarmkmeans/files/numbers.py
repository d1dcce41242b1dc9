"""Turn a column of cells into numbers, as people write them, or say which cell is in the way."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = ("", "?", "na", "n/a", "nan", "null", "<na>", "#n/a")
# In a column of numbers these mean "no value" too; elsewhere they may be a category.
NO_NUMBER = (
    *BLANKS,
    *("none", "nil", "missing", "n.a.", "-", "--", "–", "—", ".", "..", "...", "…", "\\n"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("inf", "-inf", "+inf", "infinity", "-infinity"),
)
LARGEST = 1e150  # squares must not overflow

_UNIT = "[$€£¥₹%]"
_GAP = "[ '’\u00a0\u202f]"
_NOTATIONS = {
    "point": rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:(?:,|{_GAP})\d{{3}})+)(?:\.\d*)?|\.\d+)",
    "comma": rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:(?:\.|{_GAP})\d{{3}})+)(?:,\d+)?|,\d+)",
}
_NUMBER = {
    mark: rf"^[(+\-−]?(?:{_UNIT} ?)?[+\-−]?{digits}(?:[eE][+\-−]?\d+)?(?:\s?{_UNIT})?[)\-]?$"
    for mark, digits in _NOTATIONS.items()
}
_PATTERNS = {mark: re.compile(pattern) for mark, pattern in _NUMBER.items()}
_GROUPED = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"  # 1.234


class NotNumbers(ValueError):
    """The column is mostly text."""


class BadCell(ValueError):
    """A cell that stops a column of numbers from being read."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def is_number(cell: str) -> bool:
    plain = unicodedata.normalize("NFKC", cell)
    return any(pattern.match(plain) for pattern in _PATTERNS.values())


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_number(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark used by most of the cells that can be read in one way only."""
    lead = sum(
        bool(_PATTERNS["point"].match(cell)) - bool(_PATTERNS["comma"].match(cell))
        for cell in cells
    )
    return "point" if lead > 0 else "comma" if lead < 0 else None


def to_numbers(
    cells: pa.ChunkedArray, missing: Sequence[str], decimal: str | None, points_may_group: bool
) -> np.ndarray:
    """The cells' values, with NaN where there is none.

    A column's own cells settle its decimal mark if they can. Otherwise `decimal`, the
    table's mark, says whether 1,234 is about one or about a thousand, and likewise 1.234
    if `points_may_group`.
    """
    numbers = _plain(cells, points_may_group)
    if numbers is None:
        text = without(pc.utf8_trim_whitespace(cells), [*NO_NUMBER, *missing])
        numbers = _plain(text, points_may_group)
        if numbers is None:
            numbers = _formatted(text, decimal)
    values = numbers.to_numpy()
    codes = [float(code) for code in missing if re.fullmatch(r"[+-]?\d+(\.\d*)?", code)]
    absent = np.isinf(values) | np.isin(values, codes)
    if absent.any():
        values = np.where(absent, np.nan, values)
    if (too_large := abs(values) > LARGEST).any():
        raise BadCell(int(too_large.argmax()), "is too large. If it means no value, use --missing")
    return values


def without(text: pa.ChunkedArray, codes: Iterable[str]) -> pa.ChunkedArray:
    """The text with null in place of the codes, in any letter case."""
    is_code = pc.is_in(pc.utf8_lower(text), pa.array([code.lower() for code in codes]))
    return pc.if_else(is_code, None, text)


def _plain(cells: pa.ChunkedArray, points_may_group: bool) -> pa.ChunkedArray | None:
    """The cells as floats, if they are written as a program writes them."""
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.float64(), safe=False)  # a failing cast is slow: fail early
        numbers = cells.cast(pa.float64(), safe=False)
        if not (points_may_group and pc.any(pc.match_substring_regex(cells, _GROUPED)).as_py()):
            return numbers
    return None


def _formatted(text: pa.ChunkedArray, decimal: str | None) -> pa.ChunkedArray:
    if not pc.all(pc.string_is_ascii(text)).as_py():  # full-width digits, no-break spaces
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    fits = {mark: pc.match_substring_regex(text, pattern) for mark, pattern in _NUMBER.items()}
    readable = pc.or_(fits["point"], fits["comma"])
    if pc.mean(readable).as_py() <= 0.5:
        raise NotNumbers
    _require(readable, "is not a number. Correct it, name it in --missing, or --drop the column")

    counts = {mark: pc.sum(fit).as_py() for mark, fit in fits.items()}
    if counts["point"] != counts["comma"]:
        decimal = max(counts, key=counts.__getitem__)
    elif decimal is None:
        _require(
            pc.invert(pc.match_substring_regex(text, "[.,]")),
            "may have a decimal mark or a thousands mark. Give --decimal point or --decimal comma",
        )
    decimal = decimal or "point"
    _require(fits[decimal], f"does not have the decimal {decimal} of its column. Correct it")

    if pc.any(pc.match_substring_regex(text, r"[^\d.,-]|.-")).as_py():
        text = _undecorated(text)
    text = pc.replace_substring(text, "," if decimal == "point" else ".", "")
    return pc.replace_substring(text, ",", ".").cast(pa.float64())


def _undecorated(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop the column's one unit and the gaps between thousands; (5) and 5- become -5."""
    units = pc.replace_substring_regex(text, f"[^{_UNIT[1:]}", "")
    usual = pc.drop_null(units)[0]
    _require(pc.equal(units, usual), "has another unit than the cells above it. Correct it")
    text = pc.replace_substring_regex(text, rf"{_UNIT}|{_GAP}|\s", "")
    text = pc.replace_substring_regex(text, r"^\((.*)\)$|^(.*)-$", r"-\1\2")
    _require(pc.match_substring_regex(text, r"^[+-]?[\d.,][^()]*$"), "is not a number. Correct it")
    return text


def _require(holds: pa.ChunkedArray, problem: str) -> None:
    index = pc.index(holds, False).as_py()
    if index >= 0:
        raise BadCell(index, problem)
