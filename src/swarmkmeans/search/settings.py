"""Types of settings that carry their own rule, and the errors for those that break it."""

import math
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import numpy as np


class Rule(NamedTuple):
    """What a setting must be, in words and as a test."""

    wording: str
    holds: Callable[[Any], bool]


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def at_least(low: int) -> Rule:
    return Rule(
        f"an integer of at least {low}",
        lambda v: is_number(v) and isinstance(v, Integral) and int(v) >= low,
    )


Count = Annotated[int, at_least(1)]
Number = Annotated[float, Rule("a finite number", is_number)]
NonNegative = Annotated[float, Rule("a number of at least 0", lambda v: is_number(v) and v >= 0)]
Share = Annotated[float, Rule("a number from 0 to 1", lambda v: is_number(v) and 0 <= v <= 1)]


def check_choice(kind: str, value: object, valid: Iterable[str]) -> None:
    """Refuse a name that is not among the valid ones, and point to the nearest."""
    names = list(valid)
    if isinstance(value, str) and value in names:
        return
    nearest = get_close_matches(str(value).lower(), names, n=1, cutoff=0.4)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise ValueError(f"Unknown {kind} {value!r}.{hint} Choose from: {', '.join(names) or 'none'}.")


def check_setting(name: str, value: object, annotation: object) -> None:
    """Hold a value to its annotation, if that is `bool`, a `Literal` of names or has a `Rule`."""
    options = get_args(annotation)
    if get_origin(annotation) is Literal and all(isinstance(option, str) for option in options):
        check_choice(name, value, options)
    if annotation is bool and not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    for rule in options:
        if isinstance(rule, Rule) and not rule.holds(value):
            raise ValueError(f"{name} must be {rule.wording}, not {value!r}.")
