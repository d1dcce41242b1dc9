"""The scikit-learn face of the memetic search."""

import math

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.base import CentreClusterer
from swarmkmeans.cluster.history import Progress
from swarmkmeans.cluster.memetic.evolve import evolve
from swarmkmeans.cluster.validation import Seed, check_positive
from swarmkmeans.kernels.rows import Rows


class MemeticKMeans(CentreClusterer):
    """K-means that looks for the global optimum; a drop-in for scikit-learn's `KMeans`.

    It keeps a few local optima and breeds them by adding, merging and exchanging whole centres.
    It stops when it stagnates or has done a set amount of work, so a seed fixes the result.

    Parameters
    ----------
    effort : float
        Scales both the patience and the work allowed: 10 searches about ten times as long.
    max_passes : float, optional
        Stop sooner, after this many passes over the data (n × K distances each).
    time_budget : float, optional
        Search for this many seconds instead, whatever the effort. The result then depends on the
        machine. One complete solution is always made.

    Attributes
    ----------
    n_iter_ : the number of candidates tried.
    n_passes_ : passes over the data. A Lloyd step counts in full even where bounds spare work.
    history_ : structured array, a record per improvement and one at the end: `sse`, `passes`,
        `seconds`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        effort: float = 1.0,
        max_passes: float | None = None,
        time_budget: float | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.effort = effort
        self.max_passes = max_passes
        self.time_budget = time_budget
        self.random_state = random_state

    def _check_settings(self) -> None:
        check_positive("effort", self.effort)
        check_positive("max_passes", self.max_passes, optional=True)
        check_positive("time_budget", self.time_budget, optional=True)

    def _find_centres(self, rows: Rows, n_clusters: int, rng: Generator) -> np.ndarray:
        progress = Progress()
        effort = math.inf if self.time_budget else self.effort
        limits = effort, self.max_passes or math.inf, self.time_budget or math.inf
        centres, self.n_iter_ = evolve(rows, n_clusters, rng, progress, *limits)
        self.n_passes_, self.history_ = progress.passes, progress.history
        return centres
