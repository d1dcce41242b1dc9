"""Paired comparisons of two methods, or two settings, over several problems at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from swarmkmeans.files.scaling import SCALINGS
from swarmkmeans.study import intervals
from swarmkmeans.study.intervals import Interval

PROBLEM = ["dataset", "scaling", "k"]


def percent(trials: pd.DataFrame, column: str, a: Any, b: Any, by: str = "method") -> Interval:
    """By how many percent `column` is higher where `by` is a than where it is b.

    Problems count equally, whatever their units.
    """
    first, second = (_runs(trials, column, by, level) for level in (a, b))
    unit = second.mean()
    return intervals.change((first / unit).mean(axis=1), (second / unit).mean(axis=1), paired=True)


def points(trials: pd.DataFrame, column: str, a: Any, b: Any, by: str = "method") -> Interval:
    """As `percent`, but the plain difference: for gaps, accuracies and other unitless columns."""
    first, second = (_runs(trials, column, by, level).mean(axis=1) for level in (a, b))
    return intervals.difference(first, second, paired=True)


def by_problem(
    trials: pd.DataFrame, columns: Mapping[str, Callable[[pd.DataFrame], Any]]
) -> pd.DataFrame:
    """Each function of the trials, on each data set and scaling, and last on all together."""
    groups = dict(iter(trials.groupby(["dataset", "scaling"], sort=False)))
    rows = {f"{name}, {SCALINGS[scaling]}": group for (name, scaling), group in groups.items()}
    rows["all"] = trials
    cells = {name: [find(group) for group in rows.values()] for name, find in columns.items()}
    return pd.DataFrame(cells, index=pd.Index(list(rows), name="data"))


def by_repeat(trials: pd.DataFrame, by: Sequence[str] = ("method",)) -> pd.DataFrame:
    """Each repeat's mean over the problems. Unlike trials, these rows are independent."""
    return trials.groupby([*by, "repeat"], sort=False).mean(numeric_only=True).reset_index()


def _runs(trials: pd.DataFrame, column: str, by: str, level: Any) -> pd.DataFrame:
    """A row per repeat and a column per problem. Problems may share seeds; repeats never do."""
    chosen = trials[trials[by] == level]
    if chosen.empty:
        raise ValueError(f"No trial has {by} = {level!r}.")
    return chosen.pivot(index="repeat", columns=PROBLEM, values=column)
