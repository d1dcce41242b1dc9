"""The baselines: ordinary K-means, started once, several times, or until a budget is spent."""

import math

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.base import CentreClusterer
from swarmkmeans.cluster.history import Progress
from swarmkmeans.cluster.validation import Seed, check_choice, check_count, check_positive
from swarmkmeans.kernels.lloyd import lloyd
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import greedy_trials, kmeans_plusplus
from swarmkmeans.kernels.sse import population_sse

INITS = ("random", "k-means++", "greedy-k-means++")


class RestartKMeans(CentreClusterer):
    """Lloyd's algorithm from independent starts, keeping the best.

    Parameters
    ----------
    init : "random", "k-means++" or "greedy-k-means++"
        K distinct rows; one draw per centre by squared distance; or the best of several such
        draws per centre, which is what scikit-learn calls k-means++.
    n_init : int, optional
        The number of starts. Default: one, or as many as `max_passes` pays for.
    max_passes : float, optional
        Stop when this many passes are spent, seeding included, cutting the last run short.
        One seeding and one Lloyd iteration are always made.
    max_iter : int
        The cap on Lloyd iterations in each run.

    Attributes
    ----------
    search_centers_, search_inertia_ : the start of the best run, and its SSE before Lloyd.
    n_iter_ : Lloyd iterations of the best run.
    n_passes_ : passes over the data in all runs.
    history_ : structured array, a record per run: best `sse` so far, `passes`, `seconds`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str = "k-means++",
        n_init: int | None = None,
        max_passes: float | None = None,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_passes = max_passes
        self.max_iter = max_iter
        self.random_state = random_state

    def _check_settings(self) -> None:
        check_choice("init", self.init, INITS)
        check_count("n_init", self.n_init, optional=True)
        check_positive("max_passes", self.max_passes, optional=True)
        check_count("max_iter", self.max_iter)

    def _find_centres(self, rows: Rows, n_clusters: int, rng: Generator) -> np.ndarray:
        budget = self.max_passes or math.inf
        runs_left = self.n_init or (math.inf if self.max_passes else 1)
        trials = greedy_trials(n_clusters) if self.init == "greedy-k-means++" else 1
        # The first centre is a single draw, however many trials the others get.
        seeding = 0 if self.init == "random" else (1 + (n_clusters - 1) * trials) / n_clusters

        progress = Progress()
        while True:
            if self.init == "random":
                start = random_rows(rows, n_clusters, rng)
            else:
                start = kmeans_plusplus(rows, n_clusters, rng, trials=trials)
            progress.passes += seeding
            run = lloyd(rows, start, int(min(self.max_iter, max(1, budget - progress.passes))))
            progress.passes += run.n_iter
            if run.sse < progress.best:
                best, self.search_centers_ = run, start
            progress.record(run.sse)
            runs_left -= 1
            if not runs_left or progress.passes + seeding + 1 > budget:
                break

        self.search_inertia_ = float(population_sse(rows, self.search_centers_[None])[0])
        self.n_iter_ = best.n_iter
        self.n_passes_ = progress.passes
        self.history_ = progress.history
        return best.centres


def random_rows(rows: Rows, size: int, rng: Generator) -> np.ndarray:
    """Rows drawn by weight, without replacement."""
    chances = rows.weights / rows.weights.sum()
    return rows.X[rng.choice(len(rows.X), size, replace=False, p=chances)].astype(float)
