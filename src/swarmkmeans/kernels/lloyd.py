"""Lloyd's algorithm, run until no label changes."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from .clock import now
from .compiled import kernel, when_compiled
from .rows import Rows
from .state import SSE, State, recount, running_sse, unassigned
from .steps import drift, move_centres, reassign
from .threads import BLOCK_WORK, blocks, in_threads

HORIZON = 20  # steps, at the latest rate of descent, in which a run must reach the SSE to beat
UNTIMED_WORK = 1_000_000  # steps this small take microseconds, so a run of them needs no clock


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
    if n_iter <= max_iter:  # repeat the last step on recounted totals, free of rounding
        n_iter += iterate(rows, state, max_iter - n_iter + 1)[0] - 2
        sse = measure(rows, state)
    return Partition(state.centres, state.labels, sse, min(n_iter, max_iter))


def iterate(
    rows: Rows, state: State, max_moves: int, sse_to_beat: float = np.inf, deadline: float = np.inf
) -> tuple[int, int]:
    """Assign the rows, then move the centres and reassign, `max_moves` times at most.

    Gives up once the SSE falls too slowly to get under `sse_to_beat`, or, on large data, when the
    clock passes `deadline`. Returns the number of assignments and of rows measured.
    """
    return run_steps(rows.X, rows.weights, state, max_moves, sse_to_beat, deadline)


def is_small(X: ndarray, n_clusters: int, deadline: float) -> bool:
    """Whether a whole run can be left to compiled code, which has one thread and no clock."""
    work = _step_work(X, n_clusters)
    if deadline < np.inf:
        return work + n_clusters**2 * X.shape[1] < UNTIMED_WORK
    return work < 2 * BLOCK_WORK


@when_compiled(
    lambda X, weights, state, max_moves, sse_to_beat, deadline: steps(
        X, weights, state, max_moves, sse_to_beat, deadline
    )
)
def run_steps(
    X: ndarray, weights: ndarray, state: State, max_moves: int, sse_to_beat: float, deadline: float
) -> tuple[int, int]:
    """`iterate` on plain arrays."""
    loop = steps if is_small(X, len(state.centres), deadline) else steps.py_func
    return loop(X, weights, state, max_moves, sse_to_beat, deadline)


@kernel
def steps(
    X: ndarray, weights: ndarray, state: State, max_moves: int, sse_to_beat: float, deadline: float
) -> tuple[int, int]:
    """`iterate`'s loop. Large data runs it uncompiled, with threads and a clock."""
    n_measured, sse = 0, np.inf
    for n_moves in range(max_moves + 1):
        if n_moves:
            move_centres(X, weights, state)
        n_changed, measured = _reassign_all(X, weights, state, drift(state))
        n_measured += measured
        previous, sse = sse, running_sse(state)
        hopeless = sse - HORIZON * (previous - sse) > sse_to_beat
        if (n_moves > 0 and (n_changed == 0 or hopeless)) or is_late(deadline):
            break
    return n_moves + 1, n_measured


@when_compiled(lambda deadline: False)
def is_late(deadline: float) -> bool:
    return now() > deadline


@when_compiled(
    lambda X, weights, state, drifts: reassign(
        X, weights, state, drifts, state.totals, np.intp(0), len(X)
    )
)
def _reassign_all(X: ndarray, weights: ndarray, state: State, drifts: ndarray) -> tuple[int, int]:
    counts = _in_blocks(partial(reassign, X, weights, state, drifts), X, state)
    return tuple(np.sum(counts, axis=0).tolist())


def measure(rows: Rows, state: State) -> float:
    """The SSE, from direct differences."""
    state.totals.fill(0.0)
    recount_all(rows.X, rows.weights, state)
    return float(state.totals[:, SSE].sum())


@when_compiled(
    lambda X, weights, state: recount(X, weights, state, state.totals, np.intp(0), len(X))
)
def recount_all(X: ndarray, weights: ndarray, state: State) -> None:
    """Fill the state's empty totals from the rows."""
    _in_blocks(partial(recount, X, weights, state), X, state)


def step_blocks(X: ndarray, n_clusters: int) -> list[tuple[int, int]]:
    """How a step is shared among threads."""
    return blocks(len(X), _step_work(X, n_clusters))


def _step_work(X: ndarray, n_clusters: int) -> float:
    """Bounds spare most distances, so a step is less work than a pass."""
    return len(X) * (100 + X.shape[1] * (2 + n_clusters / 8))


def _in_blocks(job: Callable[..., Any], X: ndarray, state: State) -> list[Any]:
    """Run job(totals, start, stop) on each block, and add their totals to the state's in order."""
    shares = step_blocks(X, len(state.centres))
    if len(shares) == 1:
        return [job(state.totals, *shares[0])]
    totals = np.zeros((len(shares), *state.totals.shape))
    results = in_threads(lambda b: job(totals[b], *shares[b]), range(len(shares)))
    state.totals[:] += totals.sum(axis=0)
    return results
