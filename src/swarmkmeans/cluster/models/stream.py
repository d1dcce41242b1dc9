"""Offline search with online refinement, over a sliding window (the RIME and WOA articles)."""

from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from swarmkmeans.cluster.base import CentreClusterer
from swarmkmeans.cluster.models.started import SEARCH_ROWS, plan_search
from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.cluster.validation import (
    Seed,
    check_count,
    check_n_clusters,
    check_positive,
    check_rng,
)
from swarmkmeans.kernels.assign import nearest, squared_distances
from swarmkmeans.kernels.lloyd import iterate, measure
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.state import State, unassigned
from swarmkmeans.search import Optimizer

DRIFT_ROWS = 200  # on fewer rows, chance alone would often pass the drift ratio
MAX_ITER = 300


class StreamingKMeans(CentreClusterer):
    """K-means for a stream: it searches once, follows with Lloyd, and searches again on drift.

    Drift is a mean squared error on the newest rows (the batch, or the last 200 if it is
    smaller) above `drift_ratio` times that of the last search. Older rows are then forgotten.
    A named optimizer starts that search warm, from the current centres.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, K.
    optimizer : str or Optimizer, default="auto"
        What finds the start. "auto" is a short RIME search with one agent at the centres of
        `MemeticKMeans`. One of `optimizer_names()`, or an `Optimizer`, searches unaided, as in
        the articles.
    max_evals : int, default=None
        The search's exact budget. None takes the optimizer's own, or 150 for "auto".
    random_state : int, Generator or RandomState, default=None
        A seed fixes the result.
    window : int, default=10000
        How many of the newest rows Lloyd refines on.
    drift_ratio : float, default=1.5
        By what factor the error must grow to set off a new search.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The current centres.
    labels_ : ndarray of shape (n_samples,)
        The nearest centre of each row of the last batch.
    inertia_ : float
        The last batch's sum of squared distances to the nearest centre (SSE).
    error_ratio_ : float
        The mean squared error on the newest rows, over `reference_error_`.
    drifted_ : bool
        Whether that ratio passed `drift_ratio`.
    reference_error_ : float
        The mean squared error after the last search.
    n_searches_ : int
        Searches so far.
    n_iter_ : int
        The last call's Lloyd iterations.
    n_passes_ : float
        The last call's cost, in passes over its rows.

    Examples
    --------
    >>> import numpy as np
    >>> from swarmkmeans import StreamingKMeans
    >>> batch = np.array([[0], [1], [10], [11]])
    >>> model = StreamingKMeans(2, random_state=0)
    >>> [model.partial_fit(rows).drifted_ for rows in (batch, batch, batch + 50)]
    [False, False, True]
    """

    _window: np.ndarray
    _state: State | None  # what Lloyd knows of the window

    def __init__(
        self,
        n_clusters: int = 8,
        optimizer: str | Optimizer = "auto",
        max_evals: int | None = None,
        random_state: Seed = None,
        *,
        window: int = 10_000,
        drift_ratio: float = 1.5,
    ) -> None:
        self.n_clusters = n_clusters
        self.optimizer = optimizer
        self.max_evals = max_evals
        self.random_state = random_state
        self.window = window
        self.drift_ratio = drift_ratio

    def _check_settings(self) -> None:
        check_count("n_clusters", self.n_clusters)
        check_count("window", self.window, minimum=self.n_clusters)
        check_positive("drift_ratio", self.drift_ratio)

    def fit(self, X: ArrayLike, y: None = None) -> Self:  # type: ignore[override]
        """The offline search, on all of X. It forgets any earlier stream."""
        self._check_settings()
        X = self._check_data(X, reset=True)
        check_n_clusters(self.n_clusters, len(X))
        self._rng: Generator = check_rng(self.random_state)
        self.n_searches_, self.error_ratio_, self.drifted_ = 0, 1.0, False
        self._search(X, None)
        self._label(X, None)
        return self

    def partial_fit(self, X: ArrayLike, y: None = None) -> Self:
        """Take in the next batch. The first one is the offline data, unless `fit` came before."""
        if not hasattr(self, "cluster_centers_"):
            return self.fit(X)
        self._check_settings()
        X = self._check_data(X, reset=False)
        seen = np.vstack([self._window, X])
        newest = seen[-max(len(X), DRIFT_ROWS, self.n_clusters) :]
        error = nearest(newest, self.cluster_centers_)[1].mean()
        with np.errstate(divide="ignore"):
            self.error_ratio_ = float(error and error / self.reference_error_)
        self.drifted_ = self.error_ratio_ > self.drift_ratio
        if self.drifted_:
            self._search(newest, self.cluster_centers_)
        else:
            self._follow(seen[-max(self.window, len(X)) :], len(X))
        self._label(X, None)
        return self

    def _follow(self, window: np.ndarray, n_new: int) -> None:
        """Run Lloyd. Rows that stay in the window keep their bounds, so few are measured again."""
        rows, n_old = Rows(window), len(window) - n_new
        state = unassigned(len(window), self.cluster_centers_)
        if n_old and self._state and np.array_equal(self._state.centres, state.centres):
            state.labels[:n_old] = self._state.labels[-n_old:]
            state.lower[:n_old] = self._state.lower[-n_old:]
            state.labels[n_old:] = nearest(window[n_old:], state.centres)[0]
            measure(rows, state)
        self.n_iter_ = min(iterate(rows, state, MAX_ITER)[0], MAX_ITER)
        self.cluster_centers_, self.n_passes_ = state.centres.copy(), float(self.n_iter_)
        self._window, self._state = window, state

    def _search(self, X: np.ndarray, centres: np.ndarray | None) -> None:
        plan = plan_search(self.optimizer, self.max_evals, Rows(X), self.n_clusters, self._rng)
        model = SwarmKMeans(
            self.n_clusters,
            plan.optimizer,
            max_evals=plan.max_evals,
            random_state=self._rng,
            initial_centers=centres if plan.agent is None else _in_order_of(centres, plan.agent),
            subsample=SEARCH_ROWS,
        ).fit(X)
        self.cluster_centers_ = model.cluster_centers_
        self.reference_error_ = model.inertia_ / len(X)
        self.n_passes_, self.n_iter_ = plan.passes + model.n_passes_, model.n_iter_
        self.n_searches_ += 1
        self._window, self._state = X[-self.window :].astype(float), None


def _in_order_of(old: np.ndarray | None, new: np.ndarray) -> np.ndarray:
    """Number the new centres after the old ones, so that a cluster that stays keeps its label."""
    if old is None:
        return new
    return new[linear_sum_assignment(np.sqrt(squared_distances(old, new)))[1]]
