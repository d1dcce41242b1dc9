"""Lloyd's algorithm, run until no label changes."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from .compiled import kernel
from .rows import Rows
from .state import SSE, State, recount, unassigned
from .steps import drift, move_centres, reassign
from .threads import blocks, in_threads

HORIZON = 20  # steps, at the latest rate of descent, in which a run must get under its bar


class Partition(NamedTuple):
    centres: ndarray
    labels: ndarray
    sse: float
    n_iter: int


def lloyd(rows: Rows, centres: ndarray, max_iter: int = 300) -> Partition:
    """Refine `centres`. As in scikit-learn, `n_iter` includes the step that changes nothing."""
    state = unassigned(len(rows), centres)
    n_iter, _ = iterate(rows, state, max_iter)
    sse = measure(rows, state)
    if n_iter <= max_iter:  # repeat the last step on the fresh ledger, free of rounding
        n_iter += iterate(rows, state, max_iter - n_iter + 1)[0] - 2
        sse = measure(rows, state)
    return Partition(state.centres, state.labels, sse, min(n_iter, max_iter))


def iterate(
    rows: Rows, state: State, max_moves: int, bar: float = np.inf, deadline: float = np.inf
) -> tuple[int, int]:
    """Assign the rows, then move the centres and reassign, `max_moves` times at most.

    Gives up once the SSE falls too slowly to get under `bar`, or, on large data, when the
    `perf_counter` passes `deadline`. Returns the number of assignments and of rows measured.
    """
    X, weights = rows.X, rows.weights
    shares = step_blocks(rows, len(state.centres))
    if len(shares) == 1:
        return _iterate(X, weights, state, max_moves, bar)
    n_measured, sse = 0, np.inf
    for n_moves in range(max_moves + 1):  # `_iterate`, with the rows shared among threads
        if n_moves:
            move_centres(X, weights, state)
        job = partial(reassign, X, weights, state, drift(state))
        n_changed, measured = np.sum(_with_own_ledgers(job, state, shares), axis=0).tolist()
        n_measured += measured
        done, sse = _judge(state, n_moves, n_changed, sse, bar)
        if done or perf_counter() > deadline:
            break
    return n_moves + 1, n_measured


@kernel
def _iterate(
    X: ndarray, weights: ndarray, state: State, max_moves: int, bar: float
) -> tuple[int, int]:
    n_measured, sse = 0, np.inf
    for n_moves in range(max_moves + 1):
        if n_moves:
            move_centres(X, weights, state)
        drifts = drift(state)
        n_changed, measured = reassign(X, weights, state, drifts, state.ledger, np.intp(0), len(X))
        n_measured += measured
        done, sse = _judge(state, n_moves, n_changed, sse, bar)
        if done:
            break
    return n_moves + 1, n_measured


@kernel
def _judge(
    state: State, n_moves: int, n_changed: int, previous: float, bar: float
) -> tuple[bool, float]:
    """Whether to stop, and the running SSE."""
    sse = 0.0
    for entry in state.ledger:
        sse += entry[SSE]
    hopeless = sse - HORIZON * (previous - sse) > bar
    return n_moves > 0 and (n_changed == 0 or hopeless), sse


def measure(rows: Rows, state: State) -> float:
    """The SSE, from direct differences."""
    state.ledger.fill(0.0)
    job, shares = (
        partial(recount, rows.X, rows.weights, state),
        step_blocks(rows, len(state.centres)),
    )
    if len(shares) == 1:
        job(state.ledger, *shares[0])
    else:
        _with_own_ledgers(job, state, shares)
    return float(state.ledger[:, SSE].sum())


def step_blocks(rows: Rows, n_clusters: int) -> list[tuple[int, int]]:
    """How a step is shared out. Bounds spare most distances, so it is less work than a pass."""
    return blocks(len(rows), len(rows) * (100 + rows.X.shape[1] * (2 + n_clusters / 8)))


def _with_own_ledgers(
    job: Callable[..., Any], state: State, shares: list[tuple[int, int]]
) -> list[Any]:
    """Run job(ledger, start, stop) on each block, and add the ledgers to the state's in order."""
    ledgers = np.zeros((len(shares), *state.ledger.shape))
    results = in_threads(lambda b: job(ledgers[b], *shares[b]), range(len(shares)))
    state.ledger[:] += ledgers.sum(axis=0)
    return results
