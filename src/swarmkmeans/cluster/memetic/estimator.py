"""The scikit-learn face of the memetic search."""

import math
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from swarmkmeans.cluster.base import CentreClusterer
from swarmkmeans.cluster.distinct import distinct_rows
from swarmkmeans.cluster.history import Progress
from swarmkmeans.cluster.memetic.limits import Limits
from swarmkmeans.cluster.memetic.ways import search, wideness
from swarmkmeans.cluster.validation import Seed, check_positive
from swarmkmeans.kernels.assign import own_errors
from swarmkmeans.kernels.clock import now
from swarmkmeans.kernels.rows import Rows


class MemeticKMeans(CentreClusterer):
    """K-means that looks for the global optimum; a drop-in for scikit-learn's `KMeans`.

    It keeps a few local optima and breeds them by adding, merging and exchanging whole centres.
    With many clusters in many dimensions it improves one solution by cheap sweeps instead, and
    with one feature it finds the exact optimum. It stops when it stagnates or has done a set
    amount of work, so a seed fixes the result.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, K.
    effort : float, default=1.0
        Scales both the patience and the work allowed: 10 searches about ten times as long.
    max_passes : float, default=None
        Stop sooner, after this many passes over the data (n × K distances each).
    time_budget : float, default=None
        Search for this many seconds instead, whatever the effort, and then label the rows. The
        result then depends on the machine. There are always K centres, however short the time.
        Compiling, which happens once, does not count.
    verbose : bool, default=False
        Print the time, the share of the budget spent and the lowest SSE every two seconds.
    random_state : int, Generator or RandomState, default=None
        The seed. None gives a new one at each fit.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres.
    labels_ : ndarray of shape (n_samples,)
        Each row's nearest centre; always equal to `predict` on the same rows.
    inertia_, objective_ : float
        The weighted sum of squared distances to the nearest centre (SSE).
    n_iter_ : int
        The number of candidates tried. A round of sweeps counts as one.
    n_passes_ : float
        Passes over the data. A Lloyd step counts in full even where bounds spare work.
    history_ : structured ndarray
        `sse`, `objective` (the same), `passes` and `seconds` at each improvement on all rows.
        The last record is the result.

    Examples
    --------
    The SSE of Iris in ten clusters has been proved to be at least this:

    >>> from sklearn.datasets import load_iris
    >>> from swarmkmeans import MemeticKMeans
    >>> model = MemeticKMeans(10, random_state=0).fit(load_iris().data)
    >>> round(model.inertia_, 3)
    25.834
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        effort: float = 1.0,
        max_passes: float | None = None,
        time_budget: float | None = None,
        verbose: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.effort = effort
        self.max_passes = max_passes
        self.time_budget = time_budget
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. A row of weight 2 counts as two rows; one of weight 0 as none."""
        progress = self._progress = Progress(self.verbose)  # checking the data takes time too
        try:
            super().fit(X, y, sample_weight)
        finally:
            del self._progress
        progress.end_on(self.inertia_)
        self.objective_ = self.inertia_
        self.n_passes_, self.history_ = progress.passes, progress.history
        return self

    def _check_settings(self) -> None:
        check_positive("effort", self.effort)
        check_positive("max_passes", self.max_passes, optional=True)
        check_positive("time_budget", self.time_budget, optional=True)

    def _make_rows(self, X: np.ndarray, weights: np.ndarray | None) -> Rows:
        if wideness(len(X), X.shape[1], self.n_clusters) > 0.8:
            return Rows(X, weights, low_memory=True, keep_float32=True)
        return super()._make_rows(X, weights)

    def _find_centres(self, rows: Rows, n_clusters: int, rng: Generator) -> np.ndarray:
        limits = Limits(self._progress, self.effort, float(self.max_passes or math.inf))
        if self.time_budget:
            limits.effort = math.inf
            limits.deadline = now() + self.time_budget - self._progress.seconds
        centres, self.n_iter_ = search(rows, n_clusters, rng, limits)
        return centres

    def _label(self, X: np.ndarray, weights: np.ndarray | None) -> None:
        """A search that was cut short may leave a centre without rows. It takes a far one."""
        super()._label(X, weights)
        centres = self.cluster_centers_
        while self.inertia_:
            empty = np.flatnonzero(np.bincount(self.labels_, weights, len(centres)) == 0)
            if not len(empty):
                break
            errors = own_errors(X, centres, self.labels_) * (1 if weights is None else weights > 0)
            farthest = np.argsort(-errors, kind="stable")[: np.count_nonzero(errors)]
            taken = distinct_rows(X[farthest[: 64 * len(empty)]], len(empty))[: len(empty)]
            centres[empty[: len(taken)]] = taken
            super()._label(X, weights)
