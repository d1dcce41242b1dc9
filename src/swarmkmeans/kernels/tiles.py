"""Squared distances from a tile of rows to many centres: the loop under every kernel.

A tile is WIDTH rows, transposed, so that each row has a vector lane. Distances are sums of
squared differences. The expanded form |x|² - 2x·c + |c|² would cancel far from the origin.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import WIDTH, add_product, if_less, load, splat, store


@kernel
def empty_lanes(n_rows: int) -> ndarray:
    """An (n_rows, WIDTH) array on a cache-line boundary; off it, every load touches two lines."""
    memory = np.empty(n_rows * WIDTH + 8)
    start = -np.intp(memory.ctypes.data) % 64 // 8
    return memory[start : start + n_rows * WIDTH].reshape((n_rows, WIDTH))


@inner
def gather(X: ndarray, chosen: ndarray, tile: ndarray) -> None:
    """Transpose the `chosen` rows into `tile`. Spare lanes keep what they held."""
    for lane in range(len(chosen)):
        row = X[chosen[lane]]
        for j in range(len(row)):
            tile[j, lane] = row[j]


@inner
def pack(X: ndarray, start: int, tile: ndarray) -> None:
    """Transpose the rows from `start` into `tile`. Spare lanes repeat the last row."""
    for lane in range(WIDTH):
        row = X[min(start + lane, len(X) - 1)]
        for j in range(len(row)):
            tile[j, lane] = row[j]


@inner
def tile_distances(tile: ndarray, centres: ndarray, out: ndarray) -> None:
    """out[k, lane] = |tile[:, lane] - centres[k]|²."""
    n_centres, n_features = centres.shape
    k = 0
    while k + 2 < n_centres:  # four centres share each load; of three, the last goes twice
        last = min(k + 3, n_centres - 1)
        c0, c1, c2, c3 = centres[k], centres[k + 1], centres[k + 2], centres[last]
        s0 = s1 = s2 = s3 = splat(0.0)
        for j in range(n_features):
            x = load(tile, j)
            d0, d1, d2, d3 = x - splat(c0[j]), x - splat(c1[j]), x - splat(c2[j]), x - splat(c3[j])
            s0, s1 = add_product(s0, d0, d0), add_product(s1, d1, d1)
            s2, s3 = add_product(s2, d2, d2), add_product(s3, d3, d3)
        store(out, k, s0)
        store(out, k + 1, s1)
        store(out, k + 2, s2)
        store(out, last, s3)
        k += 4
    if k < n_centres:
        c0, c1 = centres[k], centres[n_centres - 1]
        s0 = s1 = splat(0.0)
        for j in range(n_features):
            x = load(tile, j)
            d0, d1 = x - splat(c0[j]), x - splat(c1[j])
            s0, s1 = add_product(s0, d0, d0), add_product(s1, d1, d1)
        store(out, k, s0)
        store(out, n_centres - 1, s1)


@partial(inner, forceinline=True)
def two_nearest(distances: ndarray, first: int, n_centres: int) -> tuple[Any, Any, Any]:
    """Per lane: the nearest of the centres from `first` on (the earliest of equals), its
    distance, and the runner-up's."""
    label, best, second = splat(0.0), load(distances, first), splat(np.inf)
    for k in range(1, n_centres):
        d = load(distances, first + k)
        loser = if_less(best, d, d, best)
        second = if_less(loser, second, loser, second)
        label = if_less(d, best, splat(k), label)
        best = if_less(d, best, d, best)
    return label, best, second


@partial(inner, fastmath={"reassoc", "contract"}, forceinline=True)
def row_distance(a: ndarray, b: ndarray) -> float:
    """|a - b|² for one pair, summed in whatever order vectorises."""
    distance = 0.0
    for j in range(len(a)):
        difference = a[j] - b[j]
        distance += difference * difference
    return distance


@partial(inner, forceinline=True)
def distances_at(
    X: ndarray, tiles: ndarray, start: int, centres: ndarray, spare: ndarray, out: ndarray
) -> None:
    """`tile_distances` for the rows from `start`, by way of `spare` if no tiles are stored."""
    if len(tiles):
        tile_distances(tiles[start // WIDTH], centres, out)
    else:
        pack(X, start, spare)
        tile_distances(spare, centres, out)
