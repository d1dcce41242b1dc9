"""Each fitness with the local search that suits it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.fitness import Fitness, distance_fitness, sse_fitness
from swarmkmeans.cluster.memetic.descent import Descent
from swarmkmeans.kernels.lloyd import iterate, lloyd, measure
from swarmkmeans.kernels.medians import thin_out, weiszfeld
from swarmkmeans.kernels.reshape import inherit, with_far_rows
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.state import COUNT, State, unassigned

# Weiszfeld's steps never end by themselves. They stop at a relative gain below these.
SEARCHING, FINISHING = 1e-6, 1e-12
MOST_EXTRA = 16  # dropping more centres than this at once spoils one region as it mends another
SHAKE = 0.2  # the largest, as a share of the rows' mean distance to their centres


class Refined(NamedTuple):
    centres: np.ndarray
    value: float
    passes: float


class Objective:
    """A fitness on some rows, and the ways to improve centres under it.

    None of them spends more than `max_passes`. `score` costs a pass for each set of centres.
    """

    score: Fitness

    def __init__(self, rows: Rows, max_iter: int) -> None:
        self.rows, self.max_iter = rows, max_iter

    def on(self, rows: Rows) -> "Objective":
        """The same objective on all the rows, of which this one may have a sample."""
        return self if rows is self.rows else type(self)(rows, self.max_iter)

    def descend(self, start: np.ndarray, max_passes: float = math.inf) -> Refined:
        """One run of the local search."""
        raise NotImplementedError

    def restart(self, start: np.ndarray, max_passes: float) -> Refined:
        """`descend` as one of many independent runs."""
        return self.descend(start, max_passes)

    def finish(self, start: np.ndarray) -> Refined:
        """`descend` as the last run of a fit, to full precision."""
        return self.descend(start)

    def refine(self, start: np.ndarray, max_passes: float) -> Refined:
        """`descend` within a search, where it may draw on the earlier runs."""
        return self.descend(start, max_passes)

    def merge(self, best: Refined, extra: np.ndarray, max_passes: float, rng: Generator) -> Refined:
        """Pool `extra` centres with the best ones, come back down to K, and descend."""
        raise NotImplementedError


class SquaredError(Objective):
    """The SSE, under Lloyd's algorithm. Runs start from the distance bounds of the best so far."""

    def __init__(self, rows: Rows, max_iter: int) -> None:
        super().__init__(rows, max_iter)
        self.score = sse_fitness(rows)
        self._best: State | None = None
        self._lowest = math.inf

    def descend(self, start: np.ndarray, max_passes: float = math.inf) -> Refined:
        run = lloyd(self.rows, start, int(min(self.max_iter, max_passes)))
        return Refined(run.centres, run.sse, run.n_iter)

    def refine(self, start: np.ndarray, max_passes: float) -> Refined:
        state = self._state(start)
        passes, _ = iterate(self.rows, state, int(min(self.max_iter, max_passes - 1)))
        if passes > 1 and self._best and state.labels.tobytes() == self._best.labels.tobytes():
            return Refined(self._best.centres, self._lowest, passes)  # as most of a late swarm do
        return self._remember(state, measure(self.rows, state), passes)

    def merge(self, best: Refined, extra: np.ndarray, max_passes: float, rng: Generator) -> Refined:
        assert self._best
        rows, K = self.rows, len(best.centres)
        pool = self._state(np.vstack([best.centres, extra]))
        iterate(rows, pool, 0)
        if len(empty := np.flatnonzero(pool.totals[:, COUNT] == 0)):
            centres = pool.centres.copy()
            draws = rng.random(len(empty))
            centres[empty] = with_far_rows(rows.X, rows.weights, self._best, draws)[K:]
            pool = inherit(pool, centres)
        descent = Descent(rows, K, pool, best.value)
        descent.charge(1, len(rows))
        solution = descent.run(max_passes, math.inf)
        sse = solution.sse if solution else measure(rows, descent.state)
        return self._remember(descent.state, sse, descent.passes)

    def _state(self, centres: np.ndarray) -> State:
        if self._best is None:
            return unassigned(len(self.rows), centres)
        return inherit(self._best, centres.copy())

    def _remember(self, state: State, sse: float, passes: float) -> Refined:
        if sse < self._lowest:
            self._best, self._lowest = state, sse
        return Refined(state.centres, sse, passes)


class DistanceSum(Objective):
    """The sum of unsquared distances, under Weiszfeld's steps."""

    def __init__(self, rows: Rows, max_iter: int) -> None:
        super().__init__(rows, max_iter)
        self.score, self._lowest = distance_fitness(rows), math.inf
        self._chances = np.cumsum(rows.weights)

    def descend(self, start: np.ndarray, max_passes: float = math.inf) -> Refined:
        return self._run(start, max_passes, SEARCHING)

    def restart(self, start: np.ndarray, max_passes: float) -> Refined:
        """Only a run that leads is worth full precision."""
        run = self.descend(start, max_passes)
        if run.value < self._lowest and (left := max_passes - run.passes) >= 2:
            rest = self._run(run.centres, left, FINISHING)
            run, self._lowest = rest._replace(passes=run.passes + rest.passes), rest.value
        return run

    def finish(self, start: np.ndarray) -> Refined:
        return self._run(start, math.inf, FINISHING)

    def merge(self, best: Refined, extra: np.ndarray, max_passes: float, rng: Generator) -> Refined:
        K, total_weight = len(extra), self._chances[-1]
        some = rng.permutation(extra)[: 1 + rng.integers(min(K, MOST_EXTRA))]
        pool = np.vstack([best.centres, some])
        refills = self._chances.searchsorted(total_weight * rng.random(len(pool)))
        # Without some luck, the same centres would be dropped every time.
        biases = rng.lognormal(0, rng.random(), len(pool))
        centres, spent = thin_out(self.rows, pool, K, refills, biases)
        found = self._run(centres, max_passes - spent - 1, SEARCHING, best.value)
        spent += found.passes

        # Many optima differ in only a few rows' clusters, and a shake leads from one to another.
        leader = found if found.value < best.value else best
        size = SHAKE * rng.random() * leader.value / total_weight
        shaken = self._run(
            rng.normal(leader.centres, size), max_passes - spent, SEARCHING, leader.value
        )
        kept = shaken if shaken.value < leader.value else found
        return kept._replace(passes=spent + shaken.passes)

    def _run(
        self, start: np.ndarray, max_passes: float, tolerance: float, to_beat: float = math.inf
    ) -> Refined:
        max_passes = int(min(self.max_iter, max_passes))
        return Refined(*weiszfeld(self.rows, start, max_passes, tolerance, to_beat))


class Borrowing(Objective):
    """A fitness with no local search of its own: K-means proposes, and the fitness decides."""

    def __init__(self, rows: Rows, max_iter: int, score: Fitness) -> None:
        super().__init__(rows, max_iter)
        self.score, self._kmeans = score, SquaredError(rows, max_iter)

    def on(self, rows: Rows) -> Objective:
        """The score stays as it is: a silhouette of all rows would cost n² distances."""
        return Borrowing(rows, self.max_iter, self.score)

    def descend(self, start: np.ndarray, max_passes: float = math.inf) -> Refined:
        run = self._kmeans.descend(start, max_passes)
        return run._replace(value=self.score(run.centres[None]).item())

    def restart(self, start: np.ndarray, max_passes: float) -> Refined:
        return self.refine(start, max_passes)

    def refine(self, start: np.ndarray, max_passes: float) -> Refined:
        if max_passes < 3:
            return self._best_of([start], 0)
        run = self._kmeans.refine(start, max_passes - 2)
        return self._best_of([run.centres, start], run.passes)

    def merge(self, best: Refined, extra: np.ndarray, max_passes: float, rng: Generator) -> Refined:
        # A higher SSE may have the better fitness, so no run is given up.
        run = self._kmeans.merge(best._replace(value=math.inf), extra, max_passes - 2, rng)
        return self._best_of([run.centres, extra], run.passes)

    def _best_of(self, choices: list[np.ndarray], passes: float) -> Refined:
        values = self.score(np.array(choices))
        i = values.argmin()
        return Refined(choices[i], values.item(i), passes + len(choices))
