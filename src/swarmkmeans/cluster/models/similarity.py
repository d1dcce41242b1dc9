"""Measures of nearness that the kernel and spectral methods share."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from swarmkmeans.kernels.assign import squared_distances
from swarmkmeans.kernels.threads import in_threads

CELLS_AT_ONCE = 2**16  # so many stay in the cache


def rbf(A: np.ndarray, B: np.ndarray, sigma: float) -> np.ndarray:
    """exp(−‖a − b‖²/2σ²) for every pair of rows."""
    values, size = np.empty((len(A), len(B))), max(32, CELLS_AT_ONCE // len(B))

    def fill(first: int) -> None:
        block = squared_distances(A[first : first + size], B)
        with np.errstate(over="ignore"):  # a tiny σ gives −∞, rightly
            block /= -2 * sigma
            block /= sigma
        # Denormal numbers would slow every product that follows.
        np.exp(np.maximum(block, -200, out=block), out=values[first : first + size])

    in_threads(fill, range(0, len(A), size))
    return values


def median_distance(X: np.ndarray) -> float:
    """The median distance between unequal rows, on up to 500 evenly spaced ones; 1 if none."""
    sample = X[:: -(-len(X) // 500)]
    d2 = squared_distances(sample, sample)
    return float(np.sqrt(np.median(d2[d2 > 0]))) if d2.any() else 1.0


def neighbours(X: np.ndarray, count: int) -> np.ndarray:
    """(n, count) indices of each row's nearest other rows; fewer if the table is too short."""
    index = NearestNeighbors(n_neighbors=min(count, len(X) - 1)).fit(X - X.mean(axis=0))
    return index.kneighbors(return_distance=False)
