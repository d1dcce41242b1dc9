"""The mean silhouette of a whole population, from pairwise distances computed once."""

import numpy as np
from numpy import ndarray

from .assign import population_nearest
from .compiled import kernel
from .lanes import WIDTH, add_product, load, root, splat, store
from .rows import Rows
from .threads import blocks, in_threads
from .tiles import empty_lanes, pack, tile_distances


class Silhouette:
    """Call with (P, K, D) centres to score their nearest-centre partitions. Holds n² distances.

    A row of weight w counts as w rows, and one alone in its cluster scores 0. A candidate that
    leaves a cluster empty scores NaN.
    """

    def __init__(self, rows: Rows) -> None:
        counted = rows.weights > 0
        self.X, self.weights = rows.X[counted].astype(np.float64), rows.weights[counted]
        n_rows, n_tiles = len(self.X), -(-len(self.X) // WIDTH)
        self.distances = empty_lanes(n_tiles * n_rows).reshape(n_tiles, n_rows, WIDTH)
        in_threads(
            lambda block: _pairwise(self.X, self.distances, *block),
            blocks(n_rows, self.X.size * n_rows),
        )

    def __call__(self, centres: ndarray) -> ndarray:
        n_candidates, n_clusters, _ = centres.shape
        labels, _ = population_nearest(self.X, centres)
        members = np.argsort(labels.astype(np.min_scalar_type(n_clusters)), kind="stable")  # radix
        job = self.distances, self.weights, labels, members, n_clusters
        shares = blocks(len(self.X), 4 * n_candidates * len(self.X) ** 2)
        sums = in_threads(lambda block: _silhouette_sums(*job, *block), shares)
        return np.sum(sums, axis=0) / self.weights.sum()


@kernel
def _pairwise(X: ndarray, distances: ndarray, start: int, stop: int) -> None:
    tile = empty_lanes(X.shape[1])
    for first in range(start, stop, WIDTH):
        out = distances[first // WIDTH]
        pack(X, first, tile)
        tile_distances(tile, X, out)
        for i in range(len(X)):
            store(out, i, root(load(out, i)))


@kernel
def _silhouette_sums(
    distances: ndarray,
    weights: ndarray,
    labels: ndarray,
    members: ndarray,
    n_clusters: int,
    start: int,
    stop: int,
) -> ndarray:
    """Σ w (b - a) / max(a, b) over the block's rows; `members` lists rows cluster by cluster."""
    n_candidates, n_rows = labels.shape
    mass, sizes = np.zeros((n_candidates, n_clusters)), np.zeros((n_candidates, n_clusters))
    for p in range(n_candidates):
        for i in range(n_rows):
            mass[p, labels[p, i]] += weights[i]
            sizes[p, labels[p, i]] += 1
    sums, to_cluster = np.zeros(n_candidates), empty_lanes(n_clusters)
    for first in range(start, stop, WIDTH):
        to_row = distances[first // WIDTH]  # stays in cache for all candidates
        for p in range(n_candidates):
            end = 0
            for k in range(n_clusters):
                begin, end = end, end + int(sizes[p, k])
                running = splat(0.0)
                for i in members[p, begin:end]:
                    running = add_product(running, splat(weights[i]), load(to_row, i))
                store(to_cluster, k, running)
                if end == begin:
                    sums[p] = np.nan
            for i in range(first, min(first + WIDTH, stop)):
                own, b = labels[p, i], np.inf
                for k in range(n_clusters):
                    if k != own:
                        b = min(b, to_cluster[k, i - first] / mass[p, k])
                others = mass[p, own] - min(weights[i], 1.0)
                a = to_cluster[own, i - first] / others
                if others > 0 and max(a, b) > 0:
                    sums[p] += weights[i] * (b - a) / max(a, b)
    return sums
