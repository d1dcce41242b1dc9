"""Squared distances from a tile of rows to many centres: the loop under every kernel.

A tile is WIDTH rows, transposed, so that each row has a vector lane. Distances are sums of
squared differences. The expanded form |x|² - 2x·c + |c|² would cancel far from the origin.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import WIDTH, add_product, fence, if_less, load, root, splat, store, transpose_block

SAFETY = 1 - 1e-10  # on lower bounds, so that rounding cannot hide a tie


@kernel
def empty_lanes(n_rows: int) -> ndarray:
    """An (n_rows, WIDTH) array on a cache-line boundary; off it, every load touches two lines."""
    memory = np.empty(n_rows * WIDTH + 8)
    start = -np.intp(memory.ctypes.data) % 64 // 8
    return memory[start : start + n_rows * WIDTH].reshape((n_rows, WIDTH))


@kernel
def empty_singles(n_rows: int, n_columns: int) -> ndarray:
    """A float32 array on a cache-line boundary."""
    memory = np.empty(n_rows * n_columns + 16, np.float32)
    start = -np.intp(memory.ctypes.data) % 64 // 4
    return memory[start : start + n_rows * n_columns].reshape((n_rows, n_columns))


@kernel
def workspace(centres: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Room for a tile, its distances to `centres`, and three results per lane."""
    n_centres, n_features = centres.shape
    memory = empty_lanes(n_features + n_centres + 3)
    memory[:n_features].fill(0.0)  # leftovers in spare lanes could be subnormal, and slow
    return memory[:n_features], memory[n_features:-3], memory[-3:]


@inner
def pack(X: ndarray, start: int, tile: ndarray) -> None:
    """Transpose the rows from `start` into `tile`. Spare lanes repeat the last row."""
    for lane in range(0, tile.shape[1], 8):
        _transpose(X, _eight(start + lane, len(X) - 1), lane, tile, None)


@inner
def gather(X: ndarray, chosen: ndarray, tile: ndarray, origin: ndarray | None) -> None:
    """Transpose the `chosen` rows into `tile`, less `origin` if there is one."""
    for lane in range(0, len(chosen), 8):
        a, b, c, d, e, f, g, h = _eight(lane, len(chosen) - 1)
        low = chosen[a], chosen[b], chosen[c], chosen[d]
        _transpose(X, (*low, chosen[e], chosen[f], chosen[g], chosen[h]), lane, tile, origin)


@partial(inner, forceinline=True)
def _eight(i: int, last: int) -> tuple[int, ...]:
    low = min(i, last), min(i + 1, last), min(i + 2, last), min(i + 3, last)
    return (*low, min(i + 4, last), min(i + 5, last), min(i + 6, last), min(i + 7, last))


@partial(inner, forceinline=True)
def _transpose(
    X: ndarray, rows: tuple[int, ...], lane: int, tile: ndarray, origin: ndarray | None
) -> None:
    n_features = X.shape[1]
    if n_features >= 8:
        for j in range(0, n_features, 8):
            transpose_block(X, rows, lane, min(j, n_features - 8), tile, origin)
    else:
        for j in range(n_features):
            shift = X.dtype.type(0) if origin is None else origin[j]
            for offset in range(8):
                tile[j, np.uintp(lane + offset)] = X[np.uintp(rows[offset]), j] - shift


@inner
def tile_distances(tile: ndarray, centres: ndarray, out: ndarray) -> None:
    """out[k, lane] = |tile[:, lane] - centres[k]|²."""
    n_centres, n_features = centres.shape
    k, zero = 0, splat(tile.dtype.type(0))
    while k + 2 < n_centres:  # four centres share each load; of three, the last goes twice
        last = min(k + 3, n_centres - 1)
        c0, c1, c2, c3 = centres[k], centres[k + 1], centres[k + 2], centres[last]
        s0 = s1 = s2 = s3 = zero
        for j in range(n_features):
            x = load(tile, j)
            d0, d1, d2, d3 = x - splat(c0[j]), x - splat(c1[j]), x - splat(c2[j]), x - splat(c3[j])
            s0, s1 = add_product(s0, d0, d0), add_product(s1, d1, d1)
            s2, s3 = add_product(s2, d2, d2), add_product(s3, d3, d3)
            fence()  # or LLVM interleaves turns, runs out of AVX2's registers and halves the speed
        store(out, k, s0)
        store(out, k + 1, s1)
        store(out, k + 2, s2)
        store(out, last, s3)
        k += 4
    if k < n_centres:
        c0, c1 = centres[k], centres[n_centres - 1]
        s0 = s1 = zero
        for j in range(n_features):
            x = load(tile, j)
            d0, d1 = x - splat(c0[j]), x - splat(c1[j])
            s0, s1 = add_product(s0, d0, d0), add_product(s1, d1, d1)
            fence()
        store(out, k, s0)
        store(out, n_centres - 1, s1)


@partial(inner, forceinline=True)
def two_nearest(distances: ndarray, first: int, n_centres: int) -> tuple[Any, Any, Any]:
    """Per lane: the nearest of the centres from `first` on (the earliest of equals), its
    distance, and the runner-up's."""
    number = distances.dtype.type
    label, best, second = splat(number(0)), load(distances, first), splat(number(np.inf))
    for k in range(1, n_centres):
        d = load(distances, first + k)
        loser = if_less(best, d, d, best)
        second = if_less(loser, second, loser, second)
        label = if_less(d, best, splat(number(k)), label)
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


@inner
def survey(
    X: ndarray, chosen: ndarray, centres: ndarray, tile: ndarray, distances: ndarray, found: ndarray
) -> None:
    """For up to WIDTH `chosen` rows, fill `found` with the nearest centre, its distance (not
    squared), and a lower bound on the next one's."""
    gather(X, chosen, tile, None)
    tile_distances(tile, centres, distances)
    label, best, second = two_nearest(distances, 0, len(centres))
    store(found, 0, label)
    store(found, 1, root(best))
    store(found, 2, root(second) * splat(SAFETY))
