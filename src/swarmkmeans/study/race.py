"""The fair race: every method gets the same budget, and restarts are always among them.

`table` and `standings` summarise any trials with a `problem`, a `method` and a `repeat`, whether
of data sets or of test functions. The tests of significance are in `ranking`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from swarmkmeans.cluster.fitness import UserFitness
from swarmkmeans.cluster.memetic import MemeticKMeans
from swarmkmeans.cluster.random_swap import RandomSwapKMeans
from swarmkmeans.cluster.restarts import RestartKMeans
from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.cluster.validation import check_choice
from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.search import Optimizer
from swarmkmeans.study import intervals, ranking, uci
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.measuring import final_step
from swarmkmeans.study.trials import TIE, run_trials

Optimizers: TypeAlias = Iterable[str] | Mapping[str, str | Optimizer]

MEMETIC = "MemeticKMeans"
RESTARTS = "k-means++ restarts"
GREEDY_RESTARTS = "greedy k-means++ restarts"
RANDOM_SWAP = "random swap"
BEST_OF_TEN = "k-means++, best of 10"
ONCE = "k-means++, once"
RANDOM_ONCE = "K-means, once"
SSE = "SSE"

_BUDGETS = ("max_evals", "max_passes")
_TITLES = {
    "dragonfly": "Dragonfly",
    "random": "random search",
    "lshade": "L-SHADE",
    "cmaes": "CMA-ES",
}
_OBJECTIVES = {"sse": SSE, "distance": "sum of distances", "silhouette": "1/(1 + silhouette)"}


def title(name: str) -> str:
    """An optimizer's name as tables print it.

    Parameters
    ----------
    name : str
        One of `optimizer_names()`, or "mealpy:NAME", with any settings in brackets.

    Returns
    -------
    str

    Examples
    --------
    >>> title("rime-article"), title("mealpy:OriginalHHO")
    ('RIME (article)', 'OriginalHHO (mealpy)')
    """
    name, bracket, settings = name.partition("(")
    if bracket:
        return f"{title(name.strip())}, {settings.removesuffix(')')}".removesuffix(", ")
    if name.startswith("mealpy:"):
        return f"{name.removeprefix('mealpy:')} (mealpy)"
    family, _, variant = name.partition("-")
    family = _TITLES.get(family, family.upper())
    return f"{family} ({variant})" if variant else family


def swarms(optimizers: Optimizers, passes: int, **settings: Any) -> dict[str, BaseEstimator]:
    """A `SwarmKMeans` for each optimizer, all on one budget.

    Parameters
    ----------
    optimizers : list of str, or dict
        Built-in names, or names and optimizers by the titles that tables should print.
    passes : int
        The budget of each search. A final local search comes on top.
    **settings
        Further settings of `SwarmKMeans`, such as `fitness` and `hybrid`.

    Returns
    -------
    dict
        The estimators by title.

    Examples
    --------
    >>> list(swarms(["rime", "woa-article"], passes=1000))
    ['RIME', 'WOA (article)']
    """
    if not isinstance(optimizers, Mapping):
        optimizers = {title(name): name for name in optimizers}
    return {
        name: SwarmKMeans(optimizer=get_optimizer(optimizer), max_evals=passes, **settings)
        for name, optimizer in optimizers.items()
    }


def entrants(
    optimizers: Optimizers, passes: int, fitness: str | UserFitness = "sse", hybrid: str = "final"
) -> dict[str, BaseEstimator]:
    """The `swarms`, and the K-means baselines that they have to beat.

    Parameters
    ----------
    optimizers, passes
        As for `swarms`. Restarts, random swap and MemeticKMeans get the same budget.
    fitness : str or callable, default "sse"
        What all minimise, as in `SwarmKMeans`. Random swap and MemeticKMeans know only the SSE,
        and stay out of other races.
    hybrid : str, default "final"
        The swarms' level, as in `SwarmKMeans`.

    Returns
    -------
    dict
        The estimators by title.

    Examples
    --------
    >>> list(entrants(["rime"], passes=1000, fitness="distance"))[:2]
    ['RIME', 'k-means++ restarts']
    """
    restarts = partial(RestartKMeans, fitness=fitness)
    baselines: dict[str, BaseEstimator] = {
        RESTARTS: restarts(max_passes=passes),
        GREEDY_RESTARTS: restarts(init="greedy-k-means++", max_passes=passes),
        BEST_OF_TEN: restarts(n_init=10),
        ONCE: restarts(),
        RANDOM_ONCE: restarts(init="random"),
    }
    if fitness == "sse":
        baselines[RANDOM_SWAP] = RandomSwapKMeans(max_passes=passes)
        # With so much effort, only the budget stops it.
        baselines[MEMETIC] = MemeticKMeans(effort=1e6, max_passes=passes)
    searches = swarms(optimizers, passes, fitness=fitness, hybrid=hybrid)
    if taken := searches.keys() & baselines.keys():
        raise ValueError(f"{taken.pop()!r} is the name of a baseline; rename your optimizer.")
    return searches | baselines


def run(
    datasets: Sequence[Dataset],
    methods: Mapping[str, Any],
    repeats: int,
    seed: int,
    scores: Sequence[str] = (),
) -> pd.DataFrame:
    """Run each method on each data set, and measure how far above the best each run ends.

    If all methods have one `fitness`, they are judged by it; otherwise by the SSE.

    Parameters
    ----------
    datasets : list of Dataset
        The problems, each with its K.
    methods : dict
        Estimators by name, such as `entrants` gives.
    repeats : int
        Seeded runs of each method on each data set.
    seed : int
        The root of all seeds.
    scores : list of str, default ()
        Further scores of `run_trials`, such as "ari" or "f_measure".

    Returns
    -------
    DataFrame
        The columns of `run_trials` with each `history`, and: the `problem`; the name of what was
        `minimised`; its value before (`search_objective`) and after (`objective`) the local
        search; their `search_gap` and `gap`, in percent above `best_objective`; and `success`,
        for a gap of at most 0.01%.

    Examples
    --------
    >>> from swarmkmeans.study import datasets
    >>> trials = run([datasets.iris()], entrants(["rime"], passes=100), repeats=2, seed=0)
    >>> bool(trials[trials.method == RESTARTS].success.all())
    True
    """
    if len({_problem(data) for data in datasets}) < len(datasets):
        raise ValueError("Two data sets in the race have the same name and K; rename one.")
    scores = list(dict.fromkeys(["centroid_index", *scores]))
    trials = run_trials(datasets, methods, repeats, seed=seed, scores=scores, keep=["history"])
    trials.insert(0, "problem", [_problem(row) for row in trials.itertuples()])

    fitness = _shared_fitness(methods, datasets[0])
    trials["minimised"] = "objective" if callable(fitness) else _OBJECTIVES[fitness]
    if fitness == "sse":
        # The SSE of the centres found, which is above that of their labels if Lloyd never ran.
        own = trials.inertia.where(trials.lloyd_iterations == 0)
        trials["objective"], trials["search_objective"] = own.fillna(trials.sse), trials.search_sse
        best = trials.best_sse
    else:
        lowest = trials[["objective", "search_objective"]].min(axis="columns")
        best = lowest.groupby(trials.problem).transform("min")
        known = {_problem(data): uci.lowest_distance_sum(data) for data in datasets}
        recorded = trials.problem.map(known if fitness == "distance" else {}).astype(float)
        trials["reference"] = np.where(recorded <= best, "known before", "best found")
        best = np.fmin(best, recorded)
    best = best.to_numpy()
    gap = _gap(trials.objective, best).round(9) + 0
    search_gap = _gap(trials.search_objective, best).round(9) + 0
    return trials.assign(best_objective=best, gap=gap, search_gap=search_gap, success=gap <= TIE)


def run_at_equal_time(
    datasets: Sequence[Dataset],
    methods: Mapping[str, BaseEstimator],
    trials: pd.DataFrame,
    repeats: int,
    seed: int,
) -> pd.DataFrame:
    """Race again, with each budget scaled to the CPU time that the median method took.

    Parameters
    ----------
    datasets, methods, repeats, seed
        As for `run`. Methods without a budget are left out.
    trials : DataFrame
        An earlier `run` of these methods on these data sets, for their speeds.

    Returns
    -------
    DataFrame
        As from `run`, with `time_used`: the share of the allowed time that a trial took.

    Examples
    --------
    >>> from swarmkmeans.study import datasets
    >>> problems, methods = [datasets.iris()], swarms(["pso", "de"], passes=100)
    >>> first = run(problems, methods, repeats=1, seed=0)
    >>> len(run_at_equal_time(problems, methods, first, repeats=1, seed=0))
    2
    """
    budgeted = {name: method for name, method in methods.items() if budget_setting(method)}
    # Means, not medians: on Windows the clock ticks more slowly than a small fit takes.
    means = trials.groupby(["problem", "method"])[["seconds", "passes"]].mean()
    seconds = means.seconds.clip(lower=1e-4).unstack()[list(budgeted)]
    allowed = seconds.median(axis="columns")
    affordable = (means.passes.unstack()[list(budgeted)] / seconds).mul(allowed, axis="index")
    scaled = {name: partial(_with_budget, budgeted[name], affordable[name]) for name in budgeted}
    timed = run(datasets, scaled, repeats, seed)
    return timed.assign(time_used=timed.seconds / timed.problem.map(allowed))


def table(
    trials: pd.DataFrame,
    value: str = "gap",
    statistics: Sequence[str] = ("best", "mean", "worst", "sd"),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of problems and methods that a thesis prints, and which of its cells are best.

    Parameters
    ----------
    trials : DataFrame
        A row for each run.
    value : str, default "gap"
        The column to summarise.
    statistics : list of str, default ("best", "mean", "worst", "sd")
        Any of these and "median".

    Returns
    -------
    table : DataFrame
        A row for each problem and statistic, and a column for each method.
    bold : DataFrame
        True for the best of each row and all that tie with it, by `ranking.excess`. No deviation
        is marked, since a method can be steady and bad. Pass it to `Report.table`.

    Examples
    --------
    >>> trials = pd.DataFrame({"problem": "F1", "method": list("aabb"), "error": [1, 5, 2, 3]})
    >>> numbers, bold = table(trials, "error", ["best", "mean"])
    >>> numbers.to_numpy().tolist(), bold.to_numpy().tolist()
    ([[1.0, 2.0], [3.0, 2.5]], [[True, False], [False, True]])
    """
    best, worst = ("max", "min") if value in ranking.HIGHER_IS_BETTER else ("min", "max")
    rules: dict[str, Any] = {"best": best, "mean": "mean", "median": "median", "worst": worst}
    rules["sd"] = _deviation
    for name in statistics:
        check_choice("statistic", name, rules)
    parts = {name: ranking.per_problem(trials, value, rules[name]) for name in statistics}
    rows = pd.MultiIndex.from_product([parts[statistics[0]].index, statistics])
    numbers = pd.concat(parts).swaplevel().reindex(rows)
    numbers = numbers.rename_axis(index=["problem", "statistic"], columns=None)
    leaders = numbers.agg(best, axis="columns").to_numpy()[:, None]
    is_ranked = rows.get_level_values(1).to_numpy()[:, None] != "sd"
    bold = is_ranked & (ranking.excess(numbers, leaders, value) == 0)
    return numbers, pd.DataFrame(bold, numbers.index, numbers.columns)


def standings(trials: pd.DataFrame, value: str = "gap") -> pd.DataFrame:
    """A row for each method, led by its mean rank and its median, which no one problem drives.

    Parameters
    ----------
    trials : DataFrame
        A row for each run.
    value : str, default "gap"
        The column to rank by.

    Returns
    -------
    DataFrame
        Best first: the `mean rank` over the problems; the number that the method is `best on`,
        alone or tied; and its mean cost. For gaps also the median and the mean, over the problems,
        of its mean gap; the runs that found the optimum; and the median gap before the local
        search. Intervals show the error that the seeds leave.

    Examples
    --------
    >>> trials = pd.DataFrame({"problem": "F1", "method": ["a", "b"], "error": [1e-30, 1e-108]})
    >>> standings(trials, "error")["mean rank"].to_dict()
    {'b': 1.0, 'a': 2.0}
    """
    _, leads = table(trials, value, ["mean"])
    columns = {"mean rank": ranking.ranks(trials, value).mean(), "best on": leads.sum()}
    order = ["mean rank"]
    if value.endswith("gap"):
        found = (trials[value] <= TIE).groupby(trials.method)
        gaps = mean_over_problems(trials, value)
        columns |= {
            "median gap (%)": ranking.per_problem(trials, value).median(),
            "mean gap (%)": pd.Series({name: _mean_gap(gaps[name]) for name in gaps}),
            "optimum found (%)": pd.Series({name: 100 * intervals.share(x) for name, x in found}),
        }
        order.append("median gap (%)")
    if value == "gap" and "search_gap" in trials:
        columns["gap before refining (%)"] = ranking.per_problem(trials, "search_gap").median()
    costs = {"passes": "passes"} if "passes" in trials else {"evals": "evaluations"}
    for column, heading in (costs | {"seconds": "CPU seconds"}).items():
        if column in trials:
            columns[heading] = trials.groupby("method")[column].mean()
    found = pd.DataFrame(columns, index=leads.columns.rename("method"))
    return found.sort_values(order, kind="stable").dropna(axis="columns", how="all")


def mean_over_problems(trials: pd.DataFrame, value: str = "gap") -> pd.DataFrame:
    """The mean over all problems, for each repeat and method.

    Parameters
    ----------
    trials : DataFrame
        A row for each run.
    value : str, default "gap"
        The column to average.

    Returns
    -------
    DataFrame
        A row for each repeat and a column for each method. The rows are independent, so their
        spread is the error that the seeds leave on these problems.

    Examples
    --------
    >>> trials = pd.DataFrame({"problem": ["A", "B"], "method": "a", "repeat": 0, "gap": [1, 2]})
    >>> mean_over_problems(trials)["a"].tolist()
    [1.5]
    """
    return trials.pivot_table(value, "repeat", "method", sort=False, dropna=False)


def progress(trials: pd.DataFrame, value: str = "gap") -> list[np.ndarray]:
    """The best so far, at each record of each trial's `history`.

    Parameters
    ----------
    trials : DataFrame
        From `run`, or any trials with a `history`.
    value : str, default "gap"
        "gap", "objective", or a field of the history.

    Returns
    -------
    list of ndarray
        One for each trial.

    Examples
    --------
    >>> trials = pd.DataFrame({"history": [{"sse": np.array([150, 100])}], "best_sse": 100})
    >>> progress(trials)
    [array([50.,  0.])]
    """
    is_sse = "minimised" not in trials or (trials.minimised == SSE).all()
    field = value if value not in ("gap", "objective") else "sse" if is_sse else "objective"
    curves = [np.asarray(history[field], dtype=float) for history in trials.history]
    if value != "gap":
        return curves
    return list(map(_gap, curves, trials.best_sse if is_sse else trials.best_objective))


def cost_to_reach(trials: pd.DataFrame, gap: float, cost: str = "passes") -> pd.Series:
    """What each trial had spent when it first came within a gap of the best known value.

    Parameters
    ----------
    trials : DataFrame
        From `run`, or from `run_trials` with `keep=["history"]`.
    gap : float
        The target, in percent.
    cost : str, default "passes"
        Or "seconds".

    Returns
    -------
    Series
        Infinite for a trial that never got there.

    Examples
    --------
    >>> history = {"sse": np.array([150, 101]), "passes": np.array([30.0, 60.0])}
    >>> cost_to_reach(pd.DataFrame({"history": [history], "best_sse": 100}), gap=5).tolist()
    [60.0]
    """
    spent = [
        history[cost][gaps <= gap].min(initial=np.inf)
        for history, gaps in zip(trials.history, progress(trials), strict=True)
    ]
    return pd.Series(spent, trials.index)


def budget_setting(method: BaseEstimator) -> str | None:
    """The name of the setting that holds an estimator's budget.

    Parameters
    ----------
    method : estimator

    Returns
    -------
    str or None
        None if it has no budget.

    Examples
    --------
    >>> budget_setting(RestartKMeans(max_passes=100)), budget_setting(RestartKMeans(n_init=10))
    ('max_passes', None)
    """
    return next((name for name in _BUDGETS if getattr(method, name, None)), None)


def _gap(values: Any, best: Any) -> np.ndarray:
    """`intervals.gap`, also for a user's objective whose best value is negative."""
    return np.where(best < 0, -1, 1) * intervals.gap(values, best)


def _deviation(values: pd.Series) -> float:
    """The sample standard deviation, also of values whose squares are too small for a float."""
    spread = values - values.iloc[0]
    unit = spread.abs().max() or 1
    return float(unit * (spread / unit).std())


def _mean_gap(gaps: pd.Series) -> intervals.Interval:
    found = intervals.mean(gaps)
    return replace(found, low=max(found.low, min(found.value, 0)))  # a gap is not negative


def _shared_fitness(methods: Mapping[str, Any], data: Dataset) -> str | UserFitness:
    models = [m if hasattr(m, "get_params") else m(data) for m in methods.values()]
    first, *others = (getattr(final_step(model), "fitness", "sse") for model in models)
    return first if all(other == first for other in others) else "sse"


def _problem(data: Any) -> str:
    return f"{data.name if isinstance(data, Dataset) else data.dataset}, K = {data.k}"


def _with_budget(method: BaseEstimator, passes: pd.Series, data: Dataset) -> BaseEstimator:
    budget = max(1, round(passes[_problem(data)]))
    return clone(method).set_params(**{str(budget_setting(method)): budget})
