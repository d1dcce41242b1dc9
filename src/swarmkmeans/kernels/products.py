"""Approximate distances by float32 dot products: the fast loop for many centres and features.

|x - c|² = |x|² + |c|² - 2 x·c cancels far from the origin. So rows and centres are first shifted
to an origin among them and scaled to about 1, in float64. No copy of the data is kept.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import SINGLES, add_product, fence, if_less, least, load, prefetch, splat, store
from .tiles import empty_singles, pack, row_distance

GROUP = 6  # rows whose sums stay in registers together
BATCH = 48  # rows that meet each tile of centres while it is in the cache
CLIP = np.float32(1e15)  # on scaled values, whose squares must not overflow
FAR, TINY = np.float32(1e38), np.float32(1e-30)


class Panel(NamedTuple):
    """Centres, ready to be multiplied. Each tile holds SINGLES of them, transposed."""

    origin: ndarray  # (D,)
    scale: float
    tiles: ndarray  # (T, D, SINGLES)
    norms: ndarray  # (T × SINGLES,) |c|², and FAR in spare lanes
    factors: ndarray  # (T × SINGLES,) by which `closest` multiplies each centre's distances


@kernel
def make_panel(centres: ndarray, chosen: ndarray, origin: ndarray, scale: float) -> Panel:
    """The `chosen` centres, as (c - origin) × scale."""
    n_tiles, n_features = -(-len(chosen) // SINGLES), len(origin)
    tiles = empty_singles(n_tiles * n_features, SINGLES).reshape((n_tiles, n_features, SINGLES))
    shifted, numbers = empty_singles(SINGLES, n_features), empty_singles(2, n_tiles * SINGLES)
    panel = Panel(origin, scale, tiles, numbers[0], numbers[1])
    _fill(panel, centres, chosen, shifted)
    return panel


@inner
def _fill(panel: Panel, centres: ndarray, chosen: ndarray, shifted: ndarray) -> None:
    panel.norms.fill(FAR)
    panel.factors.fill(1)
    for t in range(len(panel.tiles)):
        some, norms = chosen[t * SINGLES : (t + 1) * SINGLES], panel.norms[t * SINGLES :]
        for lane in range(len(some)):
            norms[lane] = shift(centres[some[lane]], panel.origin, panel.scale, shifted[lane])
        pack(shifted[: len(some)], np.intp(0), panel.tiles[t])


@partial(inner, forceinline=True)
def fetch(X: ndarray, members: ndarray, place: int) -> None:
    """Start to load a row that is needed soon. The processor cannot foresee scattered rows."""
    if place < len(members):
        for j in range(0, min(X.shape[1], 128), 8 if X.itemsize == 8 else 16):
            prefetch(X, members[place], j)


@partial(inner, fastmath={"reassoc", "contract", "nnan", "nsz"}, forceinline=True)
def shift(row: ndarray, origin: ndarray, scale: float, out: ndarray) -> np.float32:
    """out = (row - origin) × scale, clipped. Returns |out|²."""
    norm = np.float32(0)
    for j in range(len(row)):
        value = np.float32((row[j] - origin[j]) * scale)
        value = min(max(value, -CLIP), CLIP)
        out[j] = value
        norm += value * value
    return norm


@inner
def multiply(rows: ndarray, first: int, tile: ndarray, out: ndarray) -> None:
    """out[r, lane] = rows[first + r] · tile[:, lane], for GROUP rows."""
    a, b, c = rows[first], rows[first + 1], rows[first + 2]
    d, e, f = rows[first + 3], rows[first + 4], rows[first + 5]
    s0 = s1 = s2 = s3 = s4 = s5 = splat(np.float32(0))
    for j in range(len(tile)):
        column = load(tile, j)
        s0, s1 = add_product(s0, splat(a[j]), column), add_product(s1, splat(b[j]), column)
        s2, s3 = add_product(s2, splat(c[j]), column), add_product(s3, splat(d[j]), column)
        s4, s5 = add_product(s4, splat(e[j]), column), add_product(s5, splat(f[j]), column)
    store(out, 0, s0)
    store(out, 1, s1)
    store(out, 2, s2)
    store(out, 3, s3)
    store(out, 4, s4)
    store(out, 5, s5)


@partial(inner, forceinline=True)
def expand(panel: Panel, t: int, norm: float, products: Any) -> Any:
    """|x|² + |c|² - 2 x·c for the centres of tile t."""
    return add_product(load(panel.norms, t) + splat(norm), splat(np.float32(-2)), products)


@kernel
def closest(X: ndarray, members: ndarray, panel: Panel) -> tuple[ndarray, ndarray]:
    """For each of the rows `members`: the panel's closest centre; and in a (3, n) array the
    squared distances to it, to the runner-up and to the origin, in the panel's scale."""
    labels, found = np.empty(len(members), np.intp), empty_singles(3, len(members))
    batch, memory = empty_singles(BATCH, X.shape[1]), empty_singles(3 * BATCH + GROUP + 1, SINGLES)
    _closest(X, members, panel, batch, memory, labels, found)
    return labels, found


@inner
def _closest(
    X: ndarray,
    members: ndarray,
    panel: Panel,
    batch: ndarray,
    memory: ndarray,
    labels: ndarray,
    found: ndarray,
) -> None:
    products, lane_numbers, running = memory[:GROUP], memory[GROUP], memory[GROUP + 1 :]
    for lane in range(SINGLES):
        lane_numbers[lane] = lane
    far = splat(FAR)
    for start in range(0, len(members), BATCH):
        size = min(BATCH, len(members) - start)
        for r in range(size):
            if start == 0:
                fetch(X, members, r + 8)
            found[2, start + r] = shift(X[members[start + r]], panel.origin, panel.scale, batch[r])
            for slot in range(3):
                store(running, 3 * r + slot, far)
        batch[size : size + GROUP - 1].fill(0)  # leftovers could be subnormal, and slow
        for t in range(len(panel.tiles)):
            numbers = load(lane_numbers, 0) + splat(np.float32(t * SINGLES))
            for first in range(0, size, GROUP):
                multiply(batch, first, panel.tiles[t], products)
                for r in range(first, min(first + GROUP, size)):  # each lane keeps its two best
                    if t == 0:
                        fetch(X, members, start + r + BATCH)
                    d = expand(panel, t, found[2, start + r], load(products, r - first))
                    d = d * load(panel.factors, t)
                    best, second = load(running, 3 * r), load(running, 3 * r + 1)
                    leader, loser = load(running, 3 * r + 2), if_less(best, d, d, best)
                    fence()  # or these become masked stores, which are slow on AMD's processors
                    store(running, 3 * r, if_less(d, best, d, best))
                    store(running, 3 * r + 1, if_less(loser, second, loser, second))
                    store(running, 3 * r + 2, if_less(d, best, numbers, leader))
        for r in range(size):
            best, numbers = load(running, 3 * r), load(running, 3 * r + 2)
            lowest = least(best)
            label = least(if_less(splat(lowest), best, far, numbers))
            gaps = numbers - splat(label)
            others = if_less(splat(np.float32(0)), gaps * gaps, best, load(running, 3 * r + 1))
            labels[start + r] = int(label)
            found[0, start + r], found[1, start + r] = lowest, least(others)


@kernel
def fill_distances(
    X: ndarray, centres: ndarray, panel: Panel, unit: float, out: ndarray, start: int, stop: int
) -> None:
    """out[i, k] = |X[i] - centres[k]| / unit, to about five digits."""
    batch, squares = empty_singles(BATCH, X.shape[1]), empty_singles(BATCH, len(panel.norms))
    norms, products = empty_singles(1, BATCH)[0], empty_singles(GROUP, SINGLES)
    for first in range(start, stop, BATCH):
        rows = X[first : min(first + BATCH, stop)]
        _squares(rows, panel, batch, norms, products, squares)
        _roots(rows, centres, panel, unit, norms, squares, out[first:])


@inner
def _squares(
    rows: ndarray, panel: Panel, batch: ndarray, norms: ndarray, products: ndarray, out: ndarray
) -> None:
    for r in range(len(rows)):
        norms[r] = shift(rows[r], panel.origin, panel.scale, batch[r])
    batch[len(rows) : len(rows) + GROUP - 1].fill(0)
    for t in range(len(panel.tiles)):
        for first in range(0, len(rows), GROUP):
            multiply(batch, first, panel.tiles[t], products)
            for r in range(first, min(first + GROUP, len(rows))):
                store(out[r], t, expand(panel, t, norms[r], load(products, r - first)))


@inner
def _roots(
    rows: ndarray,
    centres: ndarray,
    panel: Panel,
    unit: float,
    norms: ndarray,
    squares: ndarray,
    out: ndarray,
) -> None:
    factor, centre_norms = np.float32(1 / (panel.scale * unit)), panel.norms
    for r in range(len(rows)):
        norm, square, distance, n_unsure = norms[r], squares[r], out[r], 0
        for k in range(len(centres)):
            distance[k] = np.sqrt(square[k]) * factor
            n_unsure += _is_unsure(square[k], norm + centre_norms[k])
        for k in range(len(centres) if n_unsure else 0):
            if _is_unsure(square[k], norm + centre_norms[k]):
                distance[k] = np.sqrt(row_distance(rows[r], centres[k])) / unit


@partial(inner, forceinline=True)
def _is_unsure(square: float, norms: float) -> np.bool:
    """Whether a squared distance has lost its digits by cancelling, underflow or clipping."""
    return (square < norms * np.float32(1 / 64) + TINY) | (norms >= CLIP * CLIP)


def whole_panel(centres: ndarray) -> Panel:
    """All the centres, around an origin and at a scale that a few far ones do not sway."""
    few = centres[:: max(1, len(centres) // 9)]
    origin = np.sort(few, axis=0)[len(few) // 2]
    return make_panel(centres, np.arange(len(centres)), origin, typical_scale(few, origin))


def typical_scale(points: ndarray, origin: ndarray) -> float:
    """The factor that brings the median point's largest offset from `origin` to 1."""
    offsets = abs(points - origin).max(axis=1)
    offsets = np.sort(offsets[offsets > 1e-150])
    return 1 / float(offsets[len(offsets) // 2]) if len(offsets) else 1.0
