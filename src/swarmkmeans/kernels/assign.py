"""Rows against one set of centres: distances, nearest centres and sums by cluster."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

from .compiled import kernel
from .lanes import WIDTH, store
from .rows import as_centres, as_rows
from .threads import blocks, in_threads
from .tiles import empty_lanes, pack, tile_distances, two_nearest, workspace


def nearest(X: ndarray, centres: ndarray) -> tuple[ndarray, ndarray]:
    """Each row's nearest centre (the first of equals) and its squared distance."""
    labels, errors = population_nearest(X, np.asarray(centres)[None])
    return labels[0], errors[0]


def population_nearest(X: ndarray, centres: ndarray) -> tuple[ndarray, ndarray]:
    """`nearest` for each of the (P, K, D) `centres`, as two (P, n) arrays."""
    shape = len(centres), len(X)
    labels, errors = np.empty(shape, np.int32), np.empty(shape)
    _in_blocks(_nearest, X, centres, labels, errors)
    return labels, errors


def squared_distances(X: ndarray, centres: ndarray) -> ndarray:
    """(n, M): |x_i - c_m|²."""
    out = np.empty((len(X), len(centres)))
    _in_blocks(_distances, X, centres, out)
    return out


def cluster_sums(
    X: ndarray, weights: ndarray, labels: ndarray, n_clusters: int
) -> tuple[ndarray, ndarray]:
    """Σ w x (K, D) and Σ w (K,) over each cluster."""
    return _sums(as_rows(X), as_rows(weights), np.array(labels, np.int32), n_clusters)


def _in_blocks(function: Callable[..., None], X: ndarray, centres: ndarray, *out: ndarray) -> None:
    X, centres = as_rows(X), as_centres(centres)
    work = len(X) * (centres.size + 16 * X.shape[1])
    in_threads(lambda block: function(X, centres, *out, *block), blocks(len(X), work))


@kernel
def _nearest(
    X: ndarray, centres: ndarray, labels: ndarray, errors: ndarray, start: int, stop: int
) -> None:
    n_candidates, n_clusters, _ = centres.shape
    tile, distances, found = workspace(centres[0])
    for first in range(start, stop, WIDTH):
        pack(X, first, tile)
        for p in range(n_candidates):
            tile_distances(tile, centres[p], distances)
            label, best, _ = two_nearest(distances, 0, n_clusters)
            store(found, 0, label)
            store(found, 1, best)
            for lane in range(min(WIDTH, stop - first)):
                labels[p, first + lane] = int(found[0, lane])
                errors[p, first + lane] = found[1, lane]


@kernel
def _distances(X: ndarray, centres: ndarray, out: ndarray, start: int, stop: int) -> None:
    tile, distances = empty_lanes(X.shape[1]), empty_lanes(64)
    for first in range(start, stop, WIDTH):
        pack(X, first, tile)
        for leader in range(0, len(centres), 64):
            some = centres[leader : leader + 64]
            tile_distances(tile, some, distances)
            for lane in range(min(WIDTH, stop - first)):
                row = out[first + lane, leader:]
                for k in range(len(some)):
                    row[k] = distances[k, lane]


@kernel
def _sums(
    X: ndarray, weights: ndarray, labels: ndarray, n_clusters: int
) -> tuple[ndarray, ndarray]:
    sums, mass = np.zeros((n_clusters, X.shape[1])), np.zeros(n_clusters)
    for i in range(len(X)):
        k, w = labels[i], weights[i]
        mass[k] += w
        for j in range(X.shape[1]):
            sums[k, j] += w * X[i, j]
    return sums, mass
