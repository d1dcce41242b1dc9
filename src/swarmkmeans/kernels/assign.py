"""Rows against one set of centres: distances, nearest centres and sums by cluster."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from .compiled import kernel
from .lanes import SINGLES, WIDTH, load, root, store
from .products import TINY, closest, fill_distances, whole_panel
from .rows import as_centres, as_rows
from .screen import make_screen, screen_rows
from .threads import blocks, in_threads
from .tiles import empty_lanes, pack, row_distance, tile_distances, two_nearest, workspace

CACHED_CELLS = 2**19  # so many are still in the cache when they are read again


def nearest(X: ndarray, centres: ndarray) -> tuple[ndarray, ndarray]:
    """Each row's nearest centre (the first of equals) and its squared distance."""
    if products_pay(X, centres):
        return _nearest_by_products(as_rows(X, keep_float32=True), as_centres(centres))
    labels, errors = population_nearest(X, np.asarray(centres)[None])
    return labels[0], errors[0]


def nearest_labels(X: ndarray, centres: ndarray, limit: float) -> ndarray:
    """The labels of `nearest`, sooner. X may hold NaN: a row not within `limit` of any gets -1."""
    if products_pay(X, centres):
        labels, errors = nearest(X, centres)
        labels[~(errors < limit**2)] = -1
    else:
        _in_blocks(_labels, X, centres, labels := np.empty(len(X), np.int32), limit)
    return labels


def products_pay(X: ndarray, centres: ndarray) -> bool:
    """Whether dot products beat direct differences, and by enough to repay compiling them."""
    n_clusters, n_features = np.shape(centres)
    return n_clusters >= 32 and n_features >= 24 and len(X) * n_clusters * n_features >= 2**25


def _nearest_by_products(X: ndarray, centres: ndarray) -> tuple[ndarray, ndarray]:
    """The same labels as by direct differences, which settle whatever rounding leaves in doubt."""
    labels, errors, panel = np.empty(len(X), np.int32), np.empty(len(X)), whole_panel(centres)
    # At worst, a squared distance is off by this share of |x|² + |c|². Taking it off leaves a
    # lower bound. A row is settled if its error is below that bound for the runner-up.
    rounding = (X.shape[1] + 16) * 2.0**-23
    panel.norms[:] *= 1 - rounding
    size = max(1024, CACHED_CELLS // X.shape[1])

    def label(start: int) -> None:
        span = slice(start, start + size)
        rows, own, error = X[span], labels[span], errors[span]
        places, (_, second, norm) = closest(rows, np.arange(len(rows)), panel)
        own[:] = places.clip(0, len(centres) - 1)  # a row with NaN may point anywhere
        _errors(rows, centres, own, error, 0, len(rows))
        bound = (second - rounding * norm - TINY).astype(float) / panel.scale / panel.scale
        if len(doubtful := np.flatnonzero(error >= bound)):
            found = np.empty((1, len(doubtful)), np.int32), np.empty((1, len(doubtful)))
            _nearest(as_rows(rows[doubtful].astype(float)), centres[None], *found, 0, len(doubtful))
            own[doubtful], error[doubtful] = found[0][0], found[1][0]

    in_threads(label, range(0, len(X), size))
    return labels, errors


def own_errors(X: ndarray, centres: ndarray, labels: ndarray) -> ndarray:
    """Each row's squared distance to the centre that its label names."""
    X, errors = as_rows(X, keep_float32=True), np.empty(len(X))
    job = partial(_errors, X, as_centres(centres), labels, errors)
    in_threads(lambda block: job(*block), blocks(len(X), 8 * X.size))
    return errors


def single_distances(X: ndarray, centres: ndarray, unit: float = 1.0) -> ndarray:
    """(n, M) in float32: |x_i - c_m| / unit."""
    X, centres = as_rows(X, keep_float32=True), as_centres(centres)
    out = np.empty((len(X), len(centres)), np.float32)
    job = partial(fill_distances, X, centres, whole_panel(centres), unit, out)
    in_threads(lambda block: job(*block), blocks(len(X), len(X) * centres.size / 4))
    return out


def population_nearest(X: ndarray, centres: ndarray) -> tuple[ndarray, ndarray]:
    """`nearest` for each of the (P, K, D) `centres`, as two (P, n) arrays."""
    shape = len(centres), len(X)
    labels, errors = np.empty(shape, np.int32), np.empty(shape)
    _in_blocks(_nearest, X, centres, labels, errors)
    return labels, errors


def squared_distances(X: ndarray, centres: ndarray) -> ndarray:
    """(n, M): |x_i - c_m|²."""
    out = np.empty((len(X), len(centres)))
    _in_blocks(_distances, X, centres, out, False)
    return out


def euclidean_distances(X: ndarray, centres: ndarray, single: bool = False) -> ndarray:
    """(n, M): |x_i - c_m|, in float32 if `single`."""
    if single and products_pay(X, centres):
        return single_distances(X, centres)
    out = np.empty((len(X), len(centres)), np.float32 if single else float)
    _in_blocks(_distances, X, centres, out, True)
    return out


def cluster_sums(
    X: ndarray, weights: ndarray, labels: ndarray, n_clusters: int
) -> tuple[ndarray, ndarray]:
    """Σ w x (K, D) and Σ w (K,) over each cluster."""
    return _sums(
        as_rows(X, keep_float32=True), as_rows(weights), np.array(labels, np.int32), n_clusters
    )


def _in_blocks(function: Callable[..., None], X: ndarray, centres: ndarray, *out: Any) -> None:
    X, centres = as_rows(X, keep_float32=np.size(X) >= CACHED_CELLS), as_centres(centres)
    work = len(X) * (centres.size + 16 * X.shape[1] + 128)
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
def _labels(
    X: ndarray, centres: ndarray, labels: ndarray, limit: float, start: int, stop: int
) -> None:
    screen, exact = make_screen(centres, X[(start + stop) // 2]), workspace(centres)
    chosen, found = np.empty(SINGLES, np.uintp), screen.found
    for first in range(start, stop, SINGLES):
        for lane in range(SINGLES):
            chosen[lane] = first + lane
        own = labels[first : min(first + SINGLES, stop)]
        screen_rows(X, chosen[: len(own)], centres, screen, exact)
        for lane in range(len(own)):
            own[lane] = np.int32(found[0, lane]) if found[1, lane] < limit else np.int32(-1)


@kernel
def _distances(
    X: ndarray, centres: ndarray, out: ndarray, take_root: bool, start: int, stop: int
) -> None:
    tile, distances = empty_lanes(X.shape[1]), empty_lanes(64)
    for first in range(start, stop, WIDTH):
        pack(X, first, tile)
        for leader in range(0, len(centres), 64):
            some = centres[leader : leader + 64]
            tile_distances(tile, some, distances)
            for k in range(len(some) if take_root else 0):
                store(distances, k, root(load(distances, k)))
            for lane in range(min(WIDTH, stop - first)):
                row = out[first + lane, leader:]
                for k in range(len(some)):
                    row[k] = distances[k, lane]


@partial(kernel, _nrt=False)
def _errors(
    X: ndarray, centres: ndarray, labels: ndarray, out: ndarray, start: int, stop: int
) -> None:
    for i in range(start, stop):
        out[i] = row_distance(X[i], centres[labels[i]])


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
