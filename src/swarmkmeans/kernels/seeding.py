"""k-means++ (Arthur and Vassilvitskii, 2007), plain and greedy."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from .clock import now
from .compiled import inner, kernel
from .lanes import WIDTH, if_less, load, store, total
from .rows import Rows
from .threads import BLOCK_WORK
from .tiles import distances_at, empty_lanes


def greedy_trials(n_clusters: int) -> int:
    """As many candidates per centre as scikit-learn tries."""
    return 2 + int(np.log(n_clusters))


def kmeans_plusplus(
    rows: Rows, n_clusters: int, rng: Generator, trials: int = 1, deadline: float = np.inf
) -> ndarray:
    """(K, D) rows, each drawn with probability ∝ weight × squared distance to the nearest one
    so far. Of `trials` such draws, the one that lowers the SSE most is kept.

    Once the clock passes `deadline`, the rest are drawn uniformly.
    """
    draws, n_tiles = rng.random((n_clusters, trials)), len(rows.tile_weights) // WIDTH
    centres = np.zeros((n_clusters, rows.X.shape[1]))
    # Row c * n_tiles + t of the errors: those of tile t, weighted, if candidate c is taken.
    memory = empty_lanes(trials * n_tiles), np.zeros((trials, n_tiles)), np.zeros(trials)
    step = n_clusters if deadline == np.inf else 1 + BLOCK_WORK // (rows.X.size * trials)
    best = 0
    for start in range(0, n_clusters, step):
        if start and now() > deadline:
            centres[start:] = rows.X[rng.choice(len(rows), n_clusters - start, replace=False)]
            break
        data = rows.X, rows.tiles, rows.tile_weights
        best = _seed(*data, draws[: start + step], centres, *memory, start, best)
    return centres


@inner
def pick(shares: ndarray, amount: float) -> tuple[int, float]:
    """The index at which the running sum of `shares` passes `amount`, and what is left of it."""
    last = 0
    for i in range(len(shares)):
        if shares[i] > 0:
            if amount < shares[i]:
                return i, amount
            last, amount = i, amount - shares[i]
    return last, shares[last]  # rounding overshot the end


@kernel
def _seed(
    X: ndarray,
    tiles: ndarray,
    weights: ndarray,
    draws: ndarray,
    centres: ndarray,
    errors: ndarray,
    tile_sse: ndarray,
    sse: ndarray,
    start: int,
    best: int,
) -> int:
    """Choose the centres from `start` on. `best` is the candidate taken last, before and after."""
    n_clusters, n_trials = draws.shape
    n_tiles, n_features = len(weights) // WIDTH, X.shape[1]
    candidates = np.zeros((n_trials, n_features))
    spare, distances = empty_lanes(n_features), empty_lanes(n_trials)
    for t in range(0 if start else n_tiles):  # the first centre is drawn by weight alone
        store(errors, t, load(weights, t))
        tile_sse[0, t] = total(load(weights, t))
        sse[0] += tile_sse[0, t]
    for k in range(start, n_clusters):
        tried = n_trials if k else 1
        for c in range(tried):
            t, rest = pick(tile_sse[best], draws[k, c] * sse[best])
            row = t * WIDTH + pick(errors[best * n_tiles + t], rest)[0]
            for j in range(n_features):
                candidates[c, j] = X[row, j]
        for c in range(tried):
            sse[c] = 0.0
        for t in range(n_tiles):
            distances_at(X, tiles, t * WIDTH, candidates[:tried], spare, distances)
            old = load(errors, best * n_tiles + t)
            for c in range(tried):
                new = load(weights, t) * load(distances, c)
                if k:
                    new = if_less(new, old, new, old)
                store(errors, c * n_tiles + t, new)
                tile_sse[c, t] = total(new)
                sse[c] += tile_sse[c, t]
        best = 0
        for c in range(tried):
            if sse[c] < sse[best]:
                best = c
        for j in range(n_features):
            centres[k, j] = candidates[best, j]
    return best
