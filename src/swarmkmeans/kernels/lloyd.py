"""Lloyd's algorithm, run until no label changes."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from .compiled import kernel
from .rows import Rows
from .state import RADIUS, SSE, State, recount, unassigned
from .steps import drift, move_centres, reassign
from .threads import blocks, in_threads


class Partition(NamedTuple):
    centres: ndarray
    labels: ndarray
    sse: float
    n_iter: int


def lloyd(rows: Rows, centres: ndarray, max_iter: int = 300) -> Partition:
    """Refine `centres`. As in scikit-learn, `n_iter` includes the step that changes nothing."""
    state = unassigned(len(rows), centres)
    n_iter, _ = iterate(rows, state, max_iter)
    return finish(rows, state, n_iter, max_iter)


def finish(rows: Rows, state: State, n_iter: int, max_iter: int) -> Partition:
    """Shed the rounding of the running sums, so that the centres are the means of their rows."""
    sse = measure(rows, state)
    if n_iter <= max_iter:
        n_iter += iterate(rows, state, max_iter - n_iter + 1)[0] - 2
        sse = measure(rows, state)
    return Partition(state.centres, state.labels, sse, min(n_iter, max_iter))


def iterate(rows: Rows, state: State, max_moves: int) -> tuple[int, int]:
    """Assign the rows, then move the centres and reassign, `max_moves` times at most.

    Returns the number of assignments, and of rows measured in them.
    """
    X, weights = rows.X, rows.weights
    shares = _blocks(rows, state)
    if len(shares) == 1:
        return converge(X, weights, state, max_moves)
    n_measured = 0
    for n_moves in range(max_moves + 1):  # `converge`, with the rows shared among threads
        if n_moves:
            move_centres(X, weights, state)
        drifts = drift(state)
        counts = _with_own_ledgers(partial(reassign, X, weights, state, drifts), state, shares)
        n_changed, measured = np.sum(counts, axis=0)
        n_measured += measured
        if n_moves and not n_changed:
            break
    return n_moves + 1, n_measured


@kernel
def converge(X: ndarray, weights: ndarray, state: State, max_moves: int) -> tuple[int, int]:
    """`iterate` in one thread."""
    n_measured = 0
    for n_moves in range(max_moves + 1):
        if n_moves:
            move_centres(X, weights, state)
        drifts = drift(state)
        n_changed, measured = reassign(X, weights, state, drifts, state.ledger, np.intp(0), len(X))
        n_measured += measured
        if n_moves and not n_changed:
            break
    return n_moves + 1, n_measured


def measure(rows: Rows, state: State) -> float:
    """The SSE, from direct differences."""
    state.ledger.fill(0.0)
    _with_own_ledgers(partial(recount, rows.X, rows.weights, state), state, _blocks(rows, state))
    return float(state.ledger[:, SSE].sum())


def _blocks(rows: Rows, state: State) -> list[tuple[int, int]]:
    # Bounds spare most distances, so a step is far less work than a pass.
    return blocks(len(rows), len(rows) * (100 + rows.X.shape[1] * (2 + len(state.centres) / 8)))


def _with_own_ledgers(
    job: Callable[..., Any], state: State, shares: list[tuple[int, int]]
) -> list[Any]:
    """Run job(ledger, start, stop) on each block, and add the ledgers to the state's in order."""
    ledgers = np.zeros((len(shares), *state.ledger.shape))
    results = in_threads(lambda b: job(ledgers[b], *shares[b]), range(len(shares)))
    state.ledger[:, :RADIUS] += ledgers[:, :, :RADIUS].sum(axis=0)
    state.ledger[:, RADIUS] = ledgers[:, :, RADIUS].max(axis=0)
    return results
