"""Turn a column of cells into numbers, as people write them, or say which cell is in the way."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from swarmkmeans.cluster.validation import LARGEST

BLANKS = ("", "?", "na", "n/a", "nan", "null", "<na>", "#n/a")
# In a column of numbers these mean "no value" too; elsewhere they may be a category.
NO_NUMBER = (
    *BLANKS,
    *("none", "nil", "missing", "n.a.", "-", "--", "–", "—", ".", "..", "...", "…", "\\n"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("inf", "-inf", "+inf", "infinity", "-infinity"),
)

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
_USUAL_BLANKS = pa.array(["", "NA", "NaN", "?"])
_TRUTHS = pa.array(["false", "true", "falsch", "wahr"])
_OTHER = {"point": "comma", "comma": "point"}


class NotNumbers(ValueError):
    """The column is mostly text."""


class BadCell(ValueError):
    """A cell that stops a column of numbers from being read."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


class Ambiguous(BadCell):
    """A column whose every mark, as in 1.234 or 1,234, may be decimal or part thousands."""

    def __init__(self, text: pa.ChunkedArray) -> None:
        is_marked = pc.match_substring_regex(text, "[.,]")
        super().__init__(
            pc.index(is_marked, True).as_py(),
            "may have a decimal mark or a thousands mark. Give --decimal point or --decimal comma",
        )
        self.mark = "point" if "." in text[self.index].as_py() else "comma"
        self.marked = text.filter(is_marked)
        self.whole = pc.unique(text.filter(pc.invert(is_marked)))

    def own_verdict(self) -> str | None:
        """No program writes 812, 726 and 905 beside 14.120 unless that is 14,120."""
        is_long = len(self.marked) >= 20 or _count(self.marked, r"0\D*$") > 0
        return _OTHER[self.mark] if is_long and _count(self.whole, r"\d{3}") >= 3 else None

    def verdict(self, others: set[str], separator: str | None) -> str | None:
        """The decimal mark, given those of the other features, or None if it stays in doubt."""
        if others == {self.mark} or (self.mark, separator) == ("point", ","):
            return self.mark
        if not others:
            may_group = separator == ";" or _count(self.whole, r"\d{3}") > 0
            return "point" if self.mark == "point" and not may_group else None
        # Columns pasted from two sources may differ, so thousands need a sign of their own.
        is_usual = self.mark == "comma" and separator != ";"
        is_usual &= separator == "," or _count(self.marked, r"\d\d,") > 0
        has_sign = is_usual or _count(self.whole, "[1-9]") > 0
        return _OTHER[self.mark] if has_sign and self.mark not in others else None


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
    cells: pa.ChunkedArray, missing: Sequence[str], decimal: str | None
) -> tuple[np.ndarray, str | None]:
    """The cells' values, with NaN where there is none, and their decimal mark if they show one.

    The cells settle their own mark if they can. If not, `decimal` does, or `Ambiguous` is raised.
    """
    if not pa.types.is_string(cells.type):
        numbers, mark = cells.cast(pa.float64(), safe=False), None
    elif found := _plain(cells):
        numbers, mark = found
    else:
        text = without(pc.utf8_trim_whitespace(cells), [*NO_NUMBER, *missing])
        numbers, mark = _plain(text) or _truths(text) or _formatted(text, decimal)
    values = numbers.to_numpy()
    codes = [float(code) for code in missing if re.fullmatch(r"[+-]?\d+(\.\d*)?", code)]
    absent = np.isinf(values) | np.isin(values, codes)
    if absent.any():
        values = np.where(absent, np.nan, values)
    if (too_large := abs(values) > LARGEST).any():
        raise BadCell(int(too_large.argmax()), "is too large. If it means no value, use --missing")
    return values, mark


def without(text: pa.ChunkedArray, codes: Iterable[str]) -> pa.ChunkedArray:
    """The text with null in place of the codes, in any letter case."""
    is_code = pc.is_in(pc.utf8_lower(text), pa.array([code.lower() for code in codes], pa.string()))
    return pc.if_else(is_code, None, text)


def as_floats(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The cells as floats, if all are blank or written as a program writes numbers."""
    if pc.any(is_blank := pc.is_in(cells, _USUAL_BLANKS)).as_py():
        cells = pc.if_else(is_blank, None, cells)
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.float64())  # a failing cast is slow: fail early
        return cells.cast(pa.float64())
    return None


def _plain(cells: pa.ChunkedArray) -> tuple[pa.ChunkedArray, str | None] | None:
    """The quick way, for plain numbers among which no 1.234 is in doubt."""
    if (numbers := as_floats(cells)) is None:
        return None
    if decimal_mark(cells[:20].drop_null().to_pylist()) == "point":
        return numbers, "point"
    pointed = cells.filter(pc.match_substring(cells, "."))
    if len(pointed) == 0:
        return numbers, None
    return (numbers, "point") if _count(pointed, _NUMBER["comma"]) < len(pointed) else None


def _truths(text: pa.ChunkedArray) -> tuple[pa.ChunkedArray, None] | None:
    """True and False as 1 and 0."""
    index = pc.index_in(pc.utf8_lower(text), _TRUTHS)
    if index.null_count > text.null_count:
        return None
    return pc.bit_wise_and(index, 1).cast(pa.float64()), None


def _formatted(text: pa.ChunkedArray, decimal: str | None) -> tuple[pa.ChunkedArray, str | None]:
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
    elif not _count(text, "[.,]"):
        decimal = None
    elif decimal is None and pc.all(fits["point"]).as_py():
        doubt = Ambiguous(text)
        if (decimal := doubt.own_verdict()) is None:
            raise doubt
    mark = decimal or "point"
    _require(fits[mark], f"does not have the decimal {mark} of its column. Correct it")

    if pc.any(pc.match_substring_regex(text, r"[^\d.,-]|.-")).as_py():
        text = _undecorated(text)
    text = pc.replace_substring(text, "," if mark == "point" else ".", "")
    return pc.replace_substring(text, ",", ".").cast(pa.float64()), decimal


def _undecorated(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop the column's one unit and the gaps between thousands; (5) and 5- become -5."""
    units = pc.replace_substring_regex(text, f"[^{_UNIT[1:]}", "")
    usual = pc.drop_null(units)[0]
    _require(pc.equal(units, usual), "has another unit than the cells above it. Correct it")
    text = pc.replace_substring_regex(text, rf"{_UNIT}|{_GAP}|\s", "")
    text = pc.replace_substring_regex(text, r"^\((.*)\)$|^(.*)-$", r"-\1\2")
    _require(pc.match_substring_regex(text, r"^[+-]?[\d.,][^()]*$"), "is not a number. Correct it")
    return text


def _count(text: pa.ChunkedArray, pattern: str) -> int:
    return pc.sum(pc.match_substring_regex(text, pattern), min_count=0).as_py()


def _require(holds: pa.ChunkedArray, problem: str) -> None:
    index = pc.index(holds, False).as_py()
    if index >= 0:
        raise BadCell(index, problem)
