"""The values that `-p NAME VALUE` gives to a notebook's parameters."""

import ast
import re
from typing import Any

from swarmkmeans.report.defaults import Computed, with_lists

_WORDS = {"true": True, "false": False}
# An item of a list: anything but commas, unless they stand in brackets or quotes.
_ITEM = re.compile(r"""(?:\([^)]*\)|\[[^\]]*\]|"[^"]*"|'[^']*'|[^,，])+""")


def from_text(name: str, text: str, default: Any) -> Any:
    """The value that a user means by `text`, for a parameter whose default is `default`.

    Shells eat quotes, so a list may be written `iris,wine` or `[10, 20]`, and a parameter
    that holds a list also takes a single item.
    """
    value = _literal(text)
    # `data` is one table in some notebooks and several in others; both take either.
    # `label` names a column, even one called 2024.
    if name == "label" or (type(default) is str and name != "data"):
        return value if value is None or isinstance(value, str) else text
    if isinstance(value, str) and value == text:
        in_brackets = text.startswith("[") and text.endswith("]")
        items = _ITEM.findall(text[1:-1] if in_brackets else text)
        if in_brackets or len(items) > 1:
            value = [_literal(item.strip()) for item in items]
    if isinstance(default, list) and value is not None:
        grid = bool(default) and all(isinstance(item, list) for item in default)
        value = value if isinstance(value, list) else [value]
        if grid and not any(isinstance(item, list) for item in value):
            value = [value]
    return value


def _literal(text: str) -> Any:
    try:
        return with_lists(ast.literal_eval(text))
    except (ValueError, SyntaxError, TypeError):
        return _WORDS.get(text.lower(), text)


def check_kind(name: str, value: Any, default: Any) -> None:
    """Refuse a value that cannot stand for the default, such as a word for a number."""
    is_count = name in ("seed", "repeats") and type(default) is int
    if not (type(value) is int if is_count else name == "data" or _fits(value, default)):
        raise ValueError(f"Parameter {name} needs a value like {default!r}, not {value!r}.")


def _fits(value: Any, default: Any) -> bool:
    if default is None or isinstance(default, Computed):
        return True
    if value is None:  # "let the data decide", which makes no sense for a switch
        return not isinstance(default, bool)
    if isinstance(default, list) and isinstance(value, list):
        return not default or all(any(_fits(item, like) for like in default) for item in value)
    return type(value) is type(default) or {type(value), type(default)} == {int, float}
