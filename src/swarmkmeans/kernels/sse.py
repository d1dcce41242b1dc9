"""The SSE of a whole population in one sweep over the data."""

import numpy as np
from numpy import ndarray

from .compiled import kernel
from .lanes import WIDTH, load, store, total
from .rows import Rows, as_centres
from .threads import in_threads
from .tiles import empty_lanes, pack, tile_distances, two_nearest

CENTRES_AT_ONCE = 64  # their distances to a tile stay in the first-level cache
_UNWATCHED = np.zeros((0, 0), np.bool_)


def population_sse(rows: Rows, centres: ndarray, empty_penalty: float = 0.0) -> ndarray:
    """Σ_x w_x min_k |x - c_k|² for each of the (P, K, D) `centres`, plus a penalty for every
    cluster that no row of positive weight falls in."""
    centres = as_centres(centres)
    n_candidates, n_clusters, _ = centres.shape
    used = np.zeros((n_candidates, n_clusters), np.bool_) if empty_penalty else _UNWATCHED
    job = rows.X, rows.tiles, rows.tile_weights, centres, used
    blocks = rows.blocks(n_candidates * n_clusters)
    if len(blocks) == 1:  # an asynchronous optimizer comes here once per candidate
        sse = _block_sse(*job, *blocks[0])
    else:
        sse = np.sum(in_threads(lambda block: _block_sse(*job, *block), blocks), axis=0)
    if empty_penalty and np.count_nonzero(used) < used.size:
        sse += empty_penalty * (~used).sum(axis=1)
    return sse


@kernel
def _block_sse(
    X: ndarray,
    tiles: ndarray,
    weights: ndarray,
    centres: ndarray,
    used: ndarray,
    start: int,
    stop: int,
) -> ndarray:
    n_candidates, n_clusters, n_features = centres.shape
    stacked = centres.reshape((n_candidates * n_clusters, n_features))
    group = max(1, CENTRES_AT_ONCE // n_clusters)
    memory = empty_lanes(1 + n_features + min(group, n_candidates) * n_clusters)
    labels, tile, distances = memory[0], memory[1 : 1 + n_features], memory[1 + n_features :]
    sse = np.zeros(n_candidates)
    for first in range(start, stop, WIDTH):
        if len(tiles):
            tile = tiles[first // WIDTH]
        else:
            pack(X, first, tile)
        w = load(weights, first // WIDTH)
        for leader in range(0, n_candidates, group):
            end = min(leader + group, n_candidates)
            tile_distances(tile, stacked[leader * n_clusters : end * n_clusters], distances)
            for p in range(leader, end):
                offset = (p - leader) * n_clusters
                sse[p] += total(w * two_nearest(distances, offset, n_clusters)[1])
                if len(used):
                    store(labels, 0, two_nearest(distances, offset, n_clusters)[0])
                    for lane in range(WIDTH):
                        if weights[first + lane] > 0:
                            used[p, int(labels[lane])] = True
    return sse
