"""What `SwarmKMeans` can minimise. Each builder returns a function of (P, K, D) centres."""

import numpy as np

from swarmkmeans.cluster.centre_search import Fitness
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.silhouette import Silhouette
from swarmkmeans.kernels.sse import population_sse

PENALTY = 1e10
SILHOUETTE_ROWS = 2000
MAX_SILHOUETTE_ROWS = 15_000  # their distances take 1.8 GB


def sse_fitness(rows: Rows, empty_penalty: float = 0.0) -> Fitness:
    return lambda centres: population_sse(rows, centres, empty_penalty)


def silhouette_fitness(rows: Rows, empty_penalty: float = 0.0) -> Fitness:
    """1/(1 + s). Where that is undefined, as with an empty cluster, always 10¹⁰."""
    if len(rows) > MAX_SILHOUETTE_ROWS:
        raise ValueError(
            f"The silhouette fitness holds all pairwise distances: subsample must be at most "
            f"{MAX_SILHOUETTE_ROWS:,} rows, not {len(rows):,}."
        )
    silhouette = Silhouette(rows)
    return lambda centres: 1 / np.fmax(1 + silhouette(centres), 1 / PENALTY)


FITNESSES = {"sse": sse_fitness, "silhouette": silhouette_fitness}
