"""Choose the way to search from the data's shape, and pass from one to the next gradually."""

import math

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.distinct import has_many_repeats, merge_repeats
from swarmkmeans.cluster.memetic.evolve import CHILD_PASSES, evolve, work_allowed
from swarmkmeans.cluster.memetic.limits import Limits
from swarmkmeans.cluster.memetic.line import solve_line
from swarmkmeans.cluster.memetic.wide import default_rounds, search_wide
from swarmkmeans.kernels.descent import pass_work
from swarmkmeans.kernels.rows import Rows

EXTRA_ROUNDS = 20  # of sweeps, where they are cheap beside the population's work
MANY_FEATURES = 128
SWEEPS_FROM = 1.5e6  # the work of a pass from which sweeps give the first solution


def wideness(n_rows: int, n_features: int, n_clusters: int) -> float:
    """From 0, where a population does all the searching, to 1, where sweeps do."""

    def ramp(value: float, low: float, high: float) -> float:
        return min(1.0, max(0.0, math.log(value / low) / math.log(high / low)))

    cells = n_clusters * min(n_features, 64)
    return ramp(cells, 1024, 8192) * ramp(n_rows, 2000, 30_000) * ramp(n_features, 4, 16)


def search(rows: Rows, n_clusters: int, rng: Generator, limits: Limits) -> tuple[np.ndarray, int]:
    """The best centres found, and the number of candidates tried."""
    n_features = rows.X.shape[1]
    if n_features == 1 and (centres := solve_line(rows, n_clusters, limits)) is not None:
        return centres, 1
    wide = wideness(len(rows), n_features, n_clusters)
    if not limits.is_late and has_many_repeats(rows.X, rng):
        X, weights = merge_repeats(rows.X, rows.weights, most=len(rows) * 2 // 3)
        rows = rows if X is rows.X else Rows(X, weights, keep_float32=rows.keep_float32)

    centres, n_rounds, one_pass = None, 0, pass_work(rows.X, n_clusters)
    is_costly = n_features > 4 and n_clusters >= 16 and one_pass > SWEEPS_FROM
    if (wide > 0.5 or is_costly) and len(rows) > n_clusters:
        rounds = default_rounds(len(rows), n_clusters) + EXTRA_ROUNDS * min(wide, 1 - wide)
        if wide > 0.5:
            centres, n_rounds = search_wide(rows, n_clusters, rng, limits, rounds * limits.effort)
        else:
            rounds *= min(1, limits.effort)
            centres, n_rounds = search_wide(rows, n_clusters, rng, limits.part(0.5), rounds)

    max_work = limits.effort * (1 - wide) ** 2 * work_allowed(rows, n_clusters) if wide < 1 else 0
    if centres is not None:  # with hundreds of features, children seldom beat the sweeps
        max_work *= min(1, (MANY_FEATURES / n_features) ** 0.5)
    is_spent = max_work < CHILD_PASSES * one_pass or limits.passes_left < CHILD_PASSES
    if centres is not None and (is_spent or limits.is_late):
        return centres, n_rounds
    centres, n_children = evolve(rows, n_clusters, rng, limits, max_work or one_pass, centres)
    return centres, n_rounds + n_children
