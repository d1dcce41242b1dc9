"""Choose which columns of a user's table become features, and say why the others do not."""

import numpy as np

from swarmkmeans.files import roles
from swarmkmeans.files.features import Vectors
from swarmkmeans.files.numbers import Ambiguous, NotNumbers
from swarmkmeans.files.parallel import each
from swarmkmeans.files.table import Table


def measurements(
    table: Table, names: list[str], missing: list[str], asked: bool
) -> tuple[Vectors, dict[str, str]]:
    """Of these columns, the values of those that measure something; for the others, a reason."""

    def read(name: str) -> np.ndarray | str | Ambiguous:
        try:
            return _measurement(table, name, missing, asked)
        except Ambiguous as doubt:
            return doubt

    found = dict(zip(names, each(read, names, len(table)), strict=True))
    doubts = {name: x for name, x in found.items() if isinstance(x, Ambiguous)}
    table.settle(doubts, [name for name, x in found.items() if isinstance(x, np.ndarray)])
    found |= {name: _measurement(table, name, missing, asked) for name in doubts}
    return (
        {name: x for name, x in found.items() if isinstance(x, np.ndarray)},
        {name: x for name, x in found.items() if isinstance(x, str)},
    )


def _measurement(table: Table, name: str, missing: list[str], asked: bool) -> np.ndarray | str:
    if name in table.declared and not asked:
        return table.declared[name]
    try:
        values = table.numbers(name, missing)
    except NotNumbers:
        if asked:
            raise
        return roles.describe_text(table.body(name))
    except ValueError:
        if not asked and roles.is_named_as_id(name):
            return "an id"
        raise
    present = values[~np.isnan(values)]
    if asked and len(present):
        return values
    return roles.why_not_a_feature(table, name, present) or values


def mostly_empty(numbers: Vectors) -> dict[str, str]:
    """The columns with under half as many values as the fullest, each with its reason."""
    counts = {name: np.count_nonzero(~np.isnan(values)) for name, values in numbers.items()}
    most = max(counts.values(), default=0)
    return {name: "mostly empty" for name, count in counts.items() if 2 * count < most}
