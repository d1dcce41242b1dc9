"""One trial: fit a method with a seed, time it, and score the partition."""

import sys
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numba.core import event
from sklearn import metrics
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from swarmkmeans.cluster import scores
from swarmkmeans.cluster.scores import cluster_means, partition_sse
from swarmkmeans.study.clock import timed
from swarmkmeans.study.datasets import Dataset

Measure = Callable[[Any, Dataset], Mapping[str, Any]]

_ATTRIBUTES = {
    "inertia": "inertia_",
    "search_sse": "search_inertia_",
    "objective": "objective_",
    "search_objective": "search_objective_",
    "passes": "n_passes_",
    "evals": "n_evals_",
    "lloyd_iterations": "n_iter_",
}


def _centroid_index(data: Dataset, labels: np.ndarray) -> float:
    if data.classes is None or data.classes.max() + 1 != data.k:  # so too if one is NaN
        return np.nan
    return scores.centroid_index(cluster_means(data.X, labels), cluster_means(data.X, data.classes))


def _against_classes(score: Callable[..., float]) -> Callable[[Dataset, np.ndarray], float]:
    def scored(data: Dataset, labels: np.ndarray) -> float:
        if data.classes is None:
            return np.nan
        known = scores.has_class(data.classes)
        return score(data.classes[known], labels[known])

    return scored


def _of_rows(score: Callable[..., float]) -> Callable[[Dataset, np.ndarray], float]:
    return lambda data, labels: score(data.X, labels) if labels.any() else np.nan


SCORES = {
    "accuracy": _against_classes(scores.matched_accuracy),
    "ari": _against_classes(metrics.adjusted_rand_score),
    "nmi": _against_classes(metrics.normalized_mutual_info_score),
    "f_measure": _against_classes(scores.f_measure),
    "purity": _against_classes(scores.purity),
    "centroid_index": _centroid_index,
    "silhouette": _of_rows(scores.silhouette),
    "calinski_harabasz": _of_rows(metrics.calinski_harabasz_score),
    "davies_bouldin": _of_rows(metrics.davies_bouldin_score),
}


def final_step(model: Any) -> Any:
    return final_step(model[-1]) if isinstance(model, Pipeline) else model


def seeder(method: BaseEstimator) -> Callable[[int], BaseEstimator]:
    """A function from a seed to a fresh copy of `method`, with every `random_state` set to it."""
    blank = clone(method)
    parts = {"": blank} | blank.get_params()
    paths = [name.rpartition("__") for name in parts]
    owners = [parts[owner] for owner, _, setting in paths if setting == "random_state"]

    def seeded(seed: int) -> BaseEstimator:
        for owner in owners:
            owner.random_state = seed
        return deepcopy(blank)  # clone and set_params would take as long as a small fit

    return seeded


def run_block(
    data: Dataset,
    method: BaseEstimator,
    seeds: Sequence[int],
    score_names: Sequence[str],
    keep: Sequence[str],
    measure: Measure | None,
) -> list[dict[str, Any]]:
    """A row for each seed."""
    rows, seeded = [], seeder(method)
    scored: dict[bytes, dict[str, float]] = {}  # most runs end in one of a few partitions
    for seed in seeds:
        model, labels, seconds = _timed_fit(data, seeded, seed)
        labels = _in_order_of_appearance(labels)
        if (partition := labels.tobytes()) not in scored:
            scored[partition] = {
                "sse": partition_sse(data.X, labels),
                "n_found": int(labels.max()) + 1,
                **{name: float(SCORES[name](data, labels)) for name in score_names},
            }
        last = final_step(model)
        rows.append(
            {
                "seed": seed,
                **scored[partition],
                **{column: getattr(last, name, np.nan) for column, name in _ATTRIBUTES.items()},
                "seconds": seconds,
                **{name: _kept(last, name) for name in keep},
                **(measure(model, data) if measure else {}),
            }
        )
    return rows


def _kept(model: Any, name: str) -> Any:
    if name == "diagnostics":
        return model.search_.diagnostics if hasattr(model, "search_") else None
    return getattr(model, f"{name}_", None)


def _timed_fit(
    data: Dataset, seeded: Callable[[int], BaseEstimator], seed: int
) -> tuple[Any, np.ndarray, float]:
    """A fit that had to compile or import something is repeated, and the second one timed."""
    for _ in range(2):
        model, n_modules = seeded(seed), len(sys.modules)
        with event.install_recorder("numba:compiler_lock") as compilations:
            labels, seconds = timed(model.fit_predict, data.X)
        if not compilations.buffer and len(sys.modules) == n_modules:
            break
    return model, labels, seconds


def _in_order_of_appearance(labels: np.ndarray) -> np.ndarray:
    """The same array for the same partition, however its clusters were numbered."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
