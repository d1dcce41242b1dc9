"""Run methods on data sets, many times over, into one tidy table."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise, product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from swarmkmeans.cluster.memetic import MemeticKMeans
from swarmkmeans.cluster.scores import partition_sse
from swarmkmeans.cluster.validation import check_choice, check_count
from swarmkmeans.study.cache import cached, cached_map
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.fingerprint import array_digest
from swarmkmeans.study.intervals import gap
from swarmkmeans.study.measuring import SCORES, Measure, final_step, run_block, seeder
from swarmkmeans.study.optima import published_optimum

Method: TypeAlias = BaseEstimator | Callable[[Dataset], BaseEstimator]
Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]

TIE = 0.01  # a gap, in percent, up to which a trial has found the optimum


def run_trials(
    datasets: Dataset | Iterable[Dataset],
    methods: Mapping[str, Method],
    repeats: int,
    *,
    seed: int = 0,
    over: Grid | None = None,
    scores: Sequence[str] = (),
    keep: Sequence[str] = (),
    measure: Measure | None = None,
    label: str = "trials",
) -> pd.DataFrame:
    """Fit each method `repeats` times on each data set, in parallel and through the cache.

    Parameters
    ----------
    datasets : Dataset or list of Dataset
        Each brings its own K.
    methods : dict of str to estimator
        Estimators or Pipelines by name, or functions that make one from a data set.
    repeats : int
        Trials of each method on each data set.
    seed : int, default=0
        Every `random_state` is the trial's seed, which depends on this root, the rows and the
        repeat. So all methods meet the same seeds.
    over : dict or list of dict, default=None
        Settings to sweep: `{"optimizer__n_agents": [10, 20]}` for all combinations, or one dict
        for each combination. Each setting becomes a column, here `n_agents`.
    scores : list of str, default=()
        More columns, from `ari`, `nmi`, `f_measure`, `purity`, `centroid_index`, `silhouette`
        (on at most 5000 rows), `calinski_harabasz` and `davies_bouldin`.
    keep : list of str, default=()
        Fitted attributes to keep as columns, such as `history`, `labels` or `cluster_centers`;
        or the search's `diagnostics`.
    measure : callable, default=None
        A function of the fitted model and the data set that returns a dict of more columns.
    label : str, default="trials"
        What the progress bar calls this work.

    Returns
    -------
    DataFrame
        A row per trial: `dataset`, `scaling`, `k`, `method`, `estimator`, `repeat` and `seed`;
        the `sse` of the labels in the data set's own space, the `n_found` clusters and their
        `accuracy`; the estimator's `inertia`, `objective`, `passes`, `evals`, `lloyd_iterations`,
        and before Lloyd `search_sse` and `search_objective`; CPU `seconds` without compilation;
        `gap` and `search_gap`, in percent above `best_sse`, whose origin is in `reference`.

    Examples
    --------
    >>> from swarmkmeans import RestartKMeans
    >>> from swarmkmeans.study import load_data, run_trials
    >>> trials = run_trials(load_data("iris"), {"best of 20": RestartKMeans(n_init=20)}, 1)
    >>> trials.sse.round(2).tolist()
    [78.85]
    """
    check_count("repeats", repeats)
    check_count("seed", seed, minimum=0)
    for name in scores:
        check_choice("score", name, tuple(SCORES))
    datasets = [datasets] if isinstance(datasets, Dataset) else list(datasets)
    if not datasets or not methods:
        raise ValueError("Trials need at least one data set and one method.")
    extras = ("accuracy", *scores), tuple(keep), measure

    calls, headings = [], []
    for position, data in enumerate(datasets):
        seeds, size = trial_seeds(data, repeats, seed), _block_size(data)
        for (name, method), settings in product(methods.items(), _combinations(over)):
            model = _for(data, method).set_params(**settings)
            heading = {"dataset": data.name, "scaling": data.scaling, "k": data.k, "method": name}
            heading |= {key.split("__")[-1]: value for key, value in settings.items()}
            heading["estimator"] = _spelt_out(model)
            # The first trial stands alone, so that the cache can replay it cheaply.
            for first, end in pairwise([0, *range(1, repeats, size), repeats]):
                calls.append((data, model, seeds[first:end], *extras))
                headings.append((position, heading, first))

    rows: list[list[dict[str, Any]]] = [[] for _ in datasets]
    blocks = cached_map(run_block, calls, label)
    for (position, heading, first), block in zip(headings, blocks, strict=True):
        rows[position] += [heading | {"repeat": i} | row for i, row in enumerate(block, first)]
    tables = map(_with_gaps, datasets, map(pd.DataFrame, rows))
    return pd.concat(tables, ignore_index=True)


def fit(data: Dataset, method: Method, seed: int = 0) -> Any:
    """Fit a method as in its first trial, to draw or to inspect the model.

    Parameters
    ----------
    data : Dataset
    method : estimator, or a function that makes one from a data set
    seed : int, default=0
        The root seed, as in `run_trials`.

    Returns
    -------
    estimator

    Examples
    --------
    >>> from swarmkmeans import RestartKMeans
    >>> from swarmkmeans.study import fit, load_data
    >>> fit(load_data("iris"), RestartKMeans()).cluster_centers_.shape
    (3, 4)
    """
    model = seeder(_for(data, method))(trial_seeds(data, 1, seed)[0])
    return cached_map(_fit, [(data.X, model)])[0]


def best_known(data: Dataset) -> tuple[float, str]:
    """Find the SSE that gaps are measured from.

    Parameters
    ----------
    data : Dataset

    Returns
    -------
    sse : float
    reference : str
        "published", or "best found" if MemeticKMeans had to search for it.

    Examples
    --------
    >>> from swarmkmeans.study import best_known, load_data
    >>> best_known(load_data("iris"))
    (78.8514, 'published')
    """
    if published := published_optimum(data):
        return published, "published"
    return cached(_memetic_sse, data.X, data.k), "best found"


def trial_seeds(data: Dataset, repeats: int, seed: int) -> list[int]:
    """Make independent seeds that depend on the rows, not on their place in a list.

    Parameters
    ----------
    data : Dataset
    repeats : int
        How many seeds. More repeats extend the list, and keep its start.
    seed : int
        The root seed.

    Returns
    -------
    list of int

    Examples
    --------
    >>> from swarmkmeans.study import load_data
    >>> iris = load_data("iris")
    >>> trial_seeds(iris, 5, 0)[:2] == trial_seeds(iris, 2, 0)
    True
    """
    rows = int(array_digest(data.X), 16)
    streams = np.random.SeedSequence([seed, rows]).spawn(repeats)
    return [int(stream.generate_state(1)[0]) for stream in streams]


def _fit(X: np.ndarray, model: BaseEstimator) -> BaseEstimator:
    return model.fit(X)


def _memetic_sse(X: np.ndarray, k: int) -> float:
    model = MemeticKMeans(k, random_state=0)
    return partition_sse(X, model.fit_predict(X))


def _for(data: Dataset, method: Method) -> BaseEstimator:
    """A copy of the method with the data set's K."""
    model = clone(method if hasattr(method, "get_params") else method(data))
    last = final_step(model)
    for name in ("n_clusters", "n_components"):
        if name in last.get_params(deep=False):
            last.set_params(**{name: data.k})
            break
    return model


def _spelt_out(model: BaseEstimator) -> str:
    """The call that makes this model, on one line and without memory addresses."""
    return re.sub(r" at 0x\w+", "", " ".join(model.__repr__(N_CHAR_MAX=10**6).split()))


def _combinations(over: Grid | None) -> Sequence[Mapping[str, Any]]:
    if isinstance(over, Mapping):
        over = [dict(zip(over, values, strict=True)) for values in product(*over.values())]
    if any(name.endswith("n_clusters") for settings in over or () for name in settings):
        raise ValueError("K belongs to the data set: sweep it with a list of `data.with_k(k)`.")
    return over or [{}]


def _block_size(data: Dataset) -> int:
    """Trials per task and cache file: enough to hide the overhead, few enough to share out."""
    return int(np.clip(1e6 // (data.X.size * data.k), 1, 25))


def _with_gaps(data: Dataset, trials: pd.DataFrame) -> pd.DataFrame:
    best, reference = best_known(data)
    # A method that chose its own K can go below the optimum for this one.
    lowest = trials.sse[trials.n_found <= data.k].min()
    if reference != "published" and lowest < best:
        best = lowest
    gaps = {
        name: gap(trials[column], best).round(9) + 0
        for name, column in [("gap", "sse"), ("search_gap", "search_sse")]
    }
    return trials.assign(**gaps, best_sse=best, reference=reference)
