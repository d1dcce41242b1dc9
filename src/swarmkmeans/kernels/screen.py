"""Nearest centres at twice the speed: in float32, and again in float64 wherever that is unsure.

The labels are always those of float64. The distances come back as bounds.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import SINGLES, WIDTH, if_less, least, load, root, splat, store
from .tiles import empty_singles, gather, survey, tile_distances, two_nearest

ROUNDING = 2.0**-23  # twice float32's relative error
TINY, HUGE = np.float32(1e-15), np.float32(1e18)  # beyond these, squares leave float32's range


class Screen(NamedTuple):
    """Centres as offsets from an origin among the rows, so that float32 keeps their digits."""

    origin: ndarray  # (D,)
    offsets: ndarray  # (K + 1, D); the last is the origin's own
    tile: ndarray  # (D, SINGLES)
    distances: ndarray  # (K + 1, SINGLES), squared
    bounds: ndarray  # (3, SINGLES): the nearest centre, and bounds on its distance and the next's
    found: ndarray  # the same in float64


@kernel
def make_screen(centres: ndarray, origin: ndarray) -> Screen:
    n_clusters, n_features = centres.shape
    offsets = np.zeros((n_clusters + 1, n_features), np.float32)
    for k in range(n_clusters):
        for j in range(n_features):
            offset = centres[k, j] - origin[j]
            offsets[k, j] = offset if abs(offset) > 1e-18 else 0.0  # subnormal squares are slow
    memory = empty_singles(n_features + n_clusters + 4, SINGLES)
    tile, distances, bounds = memory[:n_features], memory[n_features:-3], memory[-3:]
    tile.fill(0.0)
    return Screen(origin, offsets, tile, distances, bounds, np.empty((3, SINGLES)))


@partial(inner, forceinline=True)
def screen_rows(
    X: ndarray,
    chosen: ndarray,
    centres: ndarray,
    screen: Screen,
    exact: tuple[ndarray, ndarray, ndarray],
) -> None:
    """`survey` up to SINGLES rows into `screen.found`. `exact` is a `workspace`."""
    found = screen.found
    if _is_clear(X, chosen, screen):
        for result in range(3):
            for lane in range(SINGLES):
                found[result, lane] = screen.bounds[result, lane]
        return
    for first in range(0, len(chosen), WIDTH):
        survey(X, chosen[first : first + WIDTH], centres, *exact)
        for result in range(3):
            store(found[result], first // WIDTH, load(exact[2], result))


@partial(inner, forceinline=True)
def _is_clear(X: ndarray, chosen: ndarray, screen: Screen) -> bool:
    """Whether each row's nearest centre leads by more than rounding can explain.

    It fills the screen's `distances` and `bounds`.
    """
    n_clusters, n_features = len(screen.offsets) - 1, X.shape[1]
    tile, distances = screen.tile, screen.distances
    gather(X, chosen, tile, screen.origin)
    tile_distances(tile, screen.offsets, distances)
    label, best, second = two_nearest(distances, 0, n_clusters)

    # Rounding the offsets errs in proportion to the distance from the origin; summing the
    # squares, to the distance itself.
    slack = splat(np.float32(2 * ROUNDING)) * root(load(distances, n_clusters)) + splat(TINY)
    share = (n_features / 2 + 8) * ROUNDING
    best, second = root(best), root(second)
    upper = best * splat(np.float32(1 + share)) + slack
    lower = if_less(second, splat(HUGE), second, splat(HUGE)) * splat(np.float32(1 - share)) - slack
    store(screen.bounds, 0, label)
    store(screen.bounds, 1, upper)
    store(screen.bounds, 2, lower)
    # Spare lanes may cause a needless second look, but only once in a sweep.
    return least(if_less(upper, lower, splat(np.float32(1)), splat(np.float32(0)))) > 0
