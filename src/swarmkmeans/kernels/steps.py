"""The two halves of a Lloyd step: move the centres, then reassign the rows that bounds allow."""

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import SINGLES, WIDTH, if_less, load, root, splat, store
from .screen import make_screen, screen_rows
from .state import COUNT, MASS, SSE, State, centre_on_mean, transfer
from .tiles import SAFETY, pack, row_distance, tile_distances, workspace

CHUNK = 1024  # rows checked before the doubtful ones among them are measured
NEAR = 4.0  # centres within this many root-mean-square radii of a cluster are near it


@kernel
def move_centres(X: ndarray, weights: ndarray, state: State) -> None:
    """Move each centre to its mean; an empty cluster first takes the row farthest from its own."""
    for k in range(len(state.centres)):
        if state.totals[k, COUNT] == 0:
            _reseed(X, weights, state, k)
    for k in range(len(state.centres)):
        centre_on_mean(state, k)


@inner
def _reseed(X: ndarray, weights: ndarray, state: State, k: int) -> None:
    farthest, largest = -1, 0.0
    for i in range(len(X)):
        own = state.labels[i]
        if weights[i] > 0 and state.totals[own, COUNT] > 1 and state.upper[i] ** 2 >= largest:
            error = row_distance(X[i], state.centres[own])
            if error > largest:
                farthest, largest = i, error
    if farthest >= 0:  # otherwise every row sits on a centre already
        for j in range(X.shape[1]):
            state.centres[k, j] = X[farthest, j]
        state.totals[k].fill(0.0)
        transfer(X, weights, state, state.totals, farthest, k)
        state.step[k], state.upper[farthest], state.lower[farthest] = np.inf, 0.0, 0.0


@kernel
def drift(state: State) -> ndarray:
    """The `neighbourhoods` of the centres' steps, which are then forgotten."""
    drifts = neighbourhoods(state, state.step)
    state.step.fill(0.0)
    return drifts


@kernel
def neighbourhoods(state: State, values: ndarray) -> ndarray:
    """(K, 4), per cluster: its own value; the largest value among the centres near it; the
    distance to the closest other centre with a positive value; and to the closest of all.

    What counts as near affects only how tight the bounds built on this are.
    """
    centres, totals, n_clusters = state.centres, state.totals, len(values)
    tile, distances, found = workspace(centres)
    out = np.zeros((n_clusters, 4))
    for first in range(0, n_clusters, WIDTH):
        pack(centres, first, tile)
        tile_distances(tile, centres, distances)
        for k in range(first, min(first + WIDTH, n_clusters)):
            distances[k, k - first] = np.inf
            found[0, k - first] = NEAR**2 * totals[k, SSE] / totals[k, MASS]
        reach, largest, far, closest = load(found, 0), splat(0.0), splat(np.inf), splat(np.inf)
        for k in range(n_clusters):
            d = load(distances, k)
            closest = if_less(d, closest, d, closest)
            if values[k] > 0:
                near_value = if_less(d, reach, splat(values[k]), splat(0.0))
                largest = if_less(largest, near_value, near_value, largest)
                d = if_less(d, reach, far, d)
                far = if_less(d, far, d, far)
        store(found, 0, largest)
        store(found, 1, root(far) * splat(SAFETY))
        store(found, 2, root(closest) * splat(SAFETY))
        for k in range(first, min(first + WIDTH, n_clusters)):
            out[k, 0] = values[k]
            for column in range(3):
                out[k, 1 + column] = found[column, k - first]
    return out


@kernel
def reassign(
    X: ndarray,
    weights: ndarray,
    state: State,
    drifts: ndarray,
    totals: ndarray,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Give each row its nearest centre, adding the changes to `totals`.

    Returns how many rows changed cluster, and how many had to be measured.
    """
    centres, labels, upper, lower = state.centres, state.labels, state.upper, state.lower
    screen, exact = make_screen(centres, X[(start + stop) // 2]), workspace(centres)
    found, doubtful = screen.found, np.empty(CHUNK + SINGLES, np.uintp)
    n_changed = n_measured = n_doubtful = 0
    for chunk in range(start, stop, CHUNK):
        end = min(chunk + CHUNK, stop)
        n_doubtful = _loosen(state, drifts, chunk, end, doubtful, n_doubtful)
        ready = n_doubtful if end == stop else n_doubtful // SINGLES * SINGLES
        for first in range(0, ready, SINGLES):
            chosen = doubtful[first : min(first + SINGLES, ready)]
            screen_rows(X, chosen, centres, screen, exact)
            for lane in range(len(chosen)):
                i, k = chosen[lane], np.uint32(found[0, lane])
                upper[i], lower[i] = found[1, lane], found[2, lane]
                if k != labels[i]:
                    transfer(X, weights, state, totals, np.intp(i), np.intp(k))
                    n_changed += 1
        n_measured, n_doubtful = n_measured + ready, n_doubtful - ready
        for place in range(n_doubtful):  # too few for a tile: they wait for the next chunk
            doubtful[place] = doubtful[ready + place]
    return n_changed, n_measured


@inner
def _loosen(
    state: State,
    drifts: ndarray,
    start: int,
    stop: int,
    doubtful: ndarray,
    n_doubtful: int,
) -> int:
    """Update the rows' bounds by the triangle inequality, and list those whose bounds overlap."""
    labels, upper, lower = state.labels, state.upper, state.lower
    if labels[start] < 0:
        for row in range(start, stop):
            doubtful[n_doubtful + row - start] = row
        return n_doubtful + stop - start
    for row in range(start, stop):
        i = np.uintp(row)  # unsigned indices skip numba's wrap-around test
        k = np.uint32(labels[i])
        u = upper[i] + drifts[k, 0]
        by_near, by_far, by_closest = lower[i] - drifts[k, 1], drifts[k, 2] - u, drifts[k, 3] - u
        l = by_far if by_far < by_near else by_near
        l = by_closest if by_closest > l else l
        upper[i], lower[i] = u, l
        doubtful[np.uintp(n_doubtful)] = i
        n_doubtful += not u < l
    return n_doubtful
