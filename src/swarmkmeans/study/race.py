"""The fair race: every method gets the same budget, and restarts are always among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from swarmkmeans.cluster.memetic import MemeticKMeans
from swarmkmeans.cluster.restarts import RestartKMeans
from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.search import Optimizer
from swarmkmeans.study import intervals
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.summaries import summarise
from swarmkmeans.study.trials import TIE, run_trials

MEMETIC = "MemeticKMeans"
RESTARTS = "k-means++ restarts"
GREEDY_RESTARTS = "greedy k-means++ restarts"
BEST_OF_TEN = "k-means++, best of 10"
ONCE = "k-means++, once"
RANDOM_ONCE = "K-means, once"
BASELINES = (RESTARTS, GREEDY_RESTARTS, BEST_OF_TEN, ONCE, RANDOM_ONCE)

_BUDGETS = ("max_evals", "max_passes")


def title(name: str) -> str:
    """An optimizer's name as tables print it: "rime-article" is "RIME (article)"."""
    family, _, variant = name.partition("-")
    family = {"dragonfly": "Dragonfly", "random": "random search"}.get(family, family.upper())
    return f"{family} ({variant})" if variant else family


def swarms(
    optimizers: Iterable[str] | Mapping[str, str | Optimizer], passes: int
) -> dict[str, BaseEstimator]:
    """Searches of `passes` evaluations each. Their final Lloyd run comes on top."""
    if not isinstance(optimizers, Mapping):
        optimizers = {title(name): name for name in optimizers}
    return {
        name: SwarmKMeans(optimizer=get_optimizer(optimizer), max_evals=passes)
        for name, optimizer in optimizers.items()
    }


def entrants(
    optimizers: Iterable[str] | Mapping[str, str | Optimizer], passes: int
) -> dict[str, BaseEstimator]:
    """The `swarms`, the `BASELINES` and MemeticKMeans, on a budget of `passes`."""
    return swarms(optimizers, passes) | {
        RESTARTS: RestartKMeans(max_passes=passes),
        GREEDY_RESTARTS: RestartKMeans(init="greedy-k-means++", max_passes=passes),
        BEST_OF_TEN: RestartKMeans(n_init=10),
        ONCE: RestartKMeans(),
        RANDOM_ONCE: RestartKMeans(init="random"),
        # With so much effort, only the budget stops it.
        MEMETIC: MemeticKMeans(effort=1e6, max_passes=passes),
    }


def run(
    datasets: Sequence[Dataset], methods: Mapping[str, Any], repeats: int, seed: int
) -> pd.DataFrame:
    """`run_trials` with histories and centroid indices, and a `problem`: the data set and K."""
    if len({_problem(data) for data in datasets}) < len(datasets):
        raise ValueError("Two data sets in the race have the same name and K; rename one.")
    trials = run_trials(
        datasets, methods, repeats, seed=seed, scores=["centroid_index"], keep=["history"]
    )
    trials.insert(0, "problem", [_problem(row) for row in trials.itertuples()])
    return trials.assign(success=trials.gap <= TIE)


def run_at_equal_time(
    datasets: Sequence[Dataset],
    methods: Mapping[str, BaseEstimator],
    trials: pd.DataFrame,
    repeats: int,
    seed: int,
) -> pd.DataFrame:
    """Race again, with each budget scaled to the CPU time that the median method took in `trials`.

    Methods without a budget are left out. `time_used` is the share of that time a trial took.
    """
    budgeted = {name: method for name, method in methods.items() if _budget(method)}
    # Means, not medians: on Windows the clock ticks more slowly than a small fit takes.
    means = trials.groupby(["problem", "method"])[["seconds", "passes"]].mean()
    seconds = means.seconds.clip(lower=1e-4).unstack()[list(budgeted)]
    allowed = seconds.median(axis="columns")
    affordable = (means.passes.unstack()[list(budgeted)] / seconds).mul(allowed, axis="index")
    scaled = {name: partial(_with_budget, budgeted[name], affordable[name]) for name in budgeted}
    timed = run(datasets, scaled, repeats, seed)
    return timed.assign(time_used=timed.seconds / timed.problem.map(allowed))


def by_repeat(trials: pd.DataFrame, column: str = "gap") -> pd.DataFrame:
    """The mean over all problems: a row for each repeat, a column for each method.

    The rows are independent, so their spread is the error that seeds leave on these problems.
    """
    return trials.pivot_table(column, "repeat", "method", sort=False, dropna=False)


def standings(trials: pd.DataFrame) -> pd.DataFrame:
    """A row per method, lowest mean gap first."""
    table = summarise(
        trials,
        "method",
        {
            "gap before Lloyd (%)": ("search_gap", "mean"),
            "optimum found (%)": ("success", lambda found: 100 * intervals.share(found)),
            "centroid index": ("centroid_index", "mean"),
            "passes": ("passes", "mean"),
            "CPU seconds": ("seconds", "mean"),
        },
    )
    gaps = by_repeat(trials)
    table.insert(1, "mean gap (%)", [_mean_gap(gaps[name]) for name in table.index])
    order = gaps.mean().round(9).sort_values(kind="stable").index
    return table.loc[order].dropna(axis="columns", how="all")


def cost_to_reach(trials: pd.DataFrame, gap: float, cost: str = "passes") -> pd.Series:
    """What each trial had spent when it first came within `gap` percent; infinite if never."""
    spent = [
        history[cost][history["sse"] <= best * (1 + gap / 100)].min(initial=np.inf)
        for history, best in zip(trials.history, trials.best_sse, strict=True)
    ]
    return pd.Series(spent, trials.index)


def _mean_gap(gaps: pd.Series) -> intervals.Interval:
    found = intervals.mean(gaps)
    return replace(found, low=max(found.low, min(found.value, 0)))  # a gap is not negative


def _problem(data: Any) -> str:
    return f"{data.name if isinstance(data, Dataset) else data.dataset}, K = {data.k}"


def _budget(method: BaseEstimator) -> str | None:
    return next((name for name in _BUDGETS if getattr(method, name, None)), None)


def _with_budget(method: BaseEstimator, passes: pd.Series, data: Dataset) -> BaseEstimator:
    return clone(method).set_params(**{str(_budget(method)): max(1, round(passes[_problem(data)]))})
