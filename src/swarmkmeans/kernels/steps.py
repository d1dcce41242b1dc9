"""The two halves of a Lloyd step: move the centres, then reassign the rows that bounds allow."""

import numpy as np
from numpy import ndarray

from .compiled import inner, kernel
from .lanes import WIDTH, if_less, load, root, splat, store
from .state import COUNT, RADIUS, State, centre_on_mean, transfer
from .tiles import empty_lanes, gather, pack, row_distance, tile_distances, two_nearest

CHUNK = 1024  # rows checked before the doubtful ones among them are measured
SAFETY = 1 - 1e-10  # on lower bounds, so that rounding cannot hide a tie
NEAR = 2.5  # centres within this many radii of a cluster's own wear down its lower bounds
TIGHTEN_FROM = 12  # features; with fewer, all K distances cost little more than the row's own


@kernel
def move_centres(X: ndarray, weights: ndarray, state: State) -> None:
    """Move each centre to its mean; an empty cluster first takes the row farthest from its own."""
    for k in range(len(state.centres)):
        if state.ledger[k, COUNT] == 0:
            _reseed(X, weights, state, k)
    for k in range(len(state.centres)):
        centre_on_mean(state, k)


@inner
def _reseed(X: ndarray, weights: ndarray, state: State, k: int) -> None:
    farthest, largest = -1, 0.0
    for i in range(len(X)):
        own = state.labels[i]
        if weights[i] > 0 and state.ledger[own, COUNT] > 1 and state.upper[i] ** 2 >= largest:
            error = row_distance(X[i], state.centres[own])
            if error > largest:
                farthest, largest = i, error
    if farthest >= 0:  # otherwise every row sits on a centre already
        for j in range(X.shape[1]):
            state.centres[k, j] = X[farthest, j]
        state.ledger[k].fill(0.0)
        transfer(X, weights, state, state.ledger, farthest, k)
        state.step[k], state.upper[farthest], state.lower[farthest] = np.inf, 0.0, 0.0


@kernel
def drift(state: State) -> ndarray:
    """(K, 4): how the centres' steps since the last call loosen each cluster's bounds.

    The columns: its own step; the longest step of a centre near it; the distance to the closest
    other centre that moved; the distance to the closest centre of all.
    """
    centres, step = state.centres, state.step
    n_clusters, n_features = centres.shape
    memory = empty_lanes(3 + n_features + n_clusters)
    found, tile, distances = memory[:3], memory[3 : 3 + n_features], memory[3 + n_features :]
    out = np.zeros((n_clusters, 4))
    for first in range(0, n_clusters, WIDTH):
        pack(centres, first, tile)
        tile_distances(tile, centres, distances)
        for k in range(first, min(first + WIDTH, n_clusters)):
            distances[k, k - first] = np.inf
            found[0, k - first] = (NEAR * (state.ledger[k, RADIUS] + step[k])) ** 2
        reach, longest, far, closest = load(found, 0), splat(0.0), splat(np.inf), splat(np.inf)
        for k in range(n_clusters):
            d = load(distances, k)
            closest = if_less(d, closest, d, closest)
            if step[k] > 0:
                near_step = if_less(d, reach, splat(step[k]), splat(0.0))
                longest = if_less(longest, near_step, near_step, longest)
                d = if_less(d, reach, far, d)
                far = if_less(d, far, d, far)
        store(found, 0, longest)
        store(found, 1, root(far) * splat(SAFETY))
        store(found, 2, root(closest) * splat(SAFETY))
        for k in range(first, min(first + WIDTH, n_clusters)):
            out[k, 0] = step[k]
            for column in range(3):
                out[k, 1 + column] = found[column, k - first]
    for k in range(n_clusters):
        step[k] = state.ledger[k, RADIUS] = 0.0
    return out


@kernel
def reassign(
    X: ndarray,
    weights: ndarray,
    state: State,
    drifts: ndarray,
    ledger: ndarray,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Give each row its nearest centre, booking the changes in `ledger`.

    Returns how many rows changed cluster, and how many had to be measured.
    """
    centres, labels, upper, lower = state.centres, state.labels, state.upper, state.lower
    n_clusters, n_features = centres.shape
    memory = empty_lanes(3 + n_features + n_clusters)
    found, tile, distances = memory[:3], memory[3 : 3 + n_features], memory[3 + n_features :]
    tile.fill(0.0)  # leftovers in spare lanes could be subnormal, and slow
    doubtful = np.empty(CHUNK + WIDTH, np.uint32)
    n_changed = n_measured = n_doubtful = 0
    for chunk in range(start, stop, CHUNK):
        end = min(chunk + CHUNK, stop)
        n_doubtful = _loosen(X, state, drifts, ledger, chunk, end, doubtful, n_doubtful)
        while n_doubtful >= WIDTH or (n_doubtful > 0 and end == stop):
            chosen = doubtful[max(0, n_doubtful - WIDTH) : n_doubtful]
            n_doubtful -= len(chosen)
            n_measured += len(chosen)
            gather(X, chosen, tile)
            tile_distances(tile, centres, distances)
            label, best, second = two_nearest(distances, 0, n_clusters)
            store(found, 0, label)
            store(found, 1, root(best))
            store(found, 2, root(second) * splat(SAFETY))
            for lane in range(len(chosen)):
                i, k = chosen[lane], np.uint32(found[0, lane])
                upper[i], lower[i] = found[1, lane], found[2, lane]
                if upper[i] > ledger[k, RADIUS]:
                    ledger[k, RADIUS] = upper[i]
                if k != labels[i]:
                    transfer(X, weights, state, ledger, np.intp(i), np.intp(k))
                    n_changed += 1
    return n_changed, n_measured


@inner
def _loosen(
    X: ndarray,
    state: State,
    drifts: ndarray,
    ledger: ndarray,
    start: int,
    stop: int,
    doubtful: ndarray,
    n_doubtful: int,
) -> int:
    """Update the rows' bounds by the triangle inequality, and list those whose bounds overlap."""
    labels, upper, lower = state.labels, state.upper, state.lower
    before = n_doubtful
    if labels[start] < 0:
        for i in range(start, stop):
            doubtful[before + i - start] = i
        return before + stop - start
    for row in range(start, stop):
        i = np.uint64(row)  # unsigned indices skip numba's wrap-around test
        k = np.uint32(labels[i])
        u = upper[i] + drifts[k, 0]
        l = max(min(drifts[k, 2] - u, lower[i] - drifts[k, 1]), drifts[k, 3] - u)
        upper[i], lower[i] = u, l
        doubtful[np.uint64(n_doubtful)] = i
        n_doubtful += not u < l
        if min(u, l) > ledger[k, RADIUS]:
            ledger[k, RADIUS] = min(u, l)
    if X.shape[1] >= TIGHTEN_FROM:
        listed, n_doubtful = n_doubtful, before
        for i in doubtful[before:listed]:
            if lower[i] > 0:
                upper[i] = np.sqrt(row_distance(X[i], state.centres[labels[i]]))
            doubtful[n_doubtful] = i
            n_doubtful += not upper[i] < lower[i]
    return n_doubtful
