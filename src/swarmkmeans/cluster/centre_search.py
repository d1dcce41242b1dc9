"""One run of an optimizer over centres, with its cost counted in passes."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.encoding import Encoding
from swarmkmeans.kernels.lloyd import lloyd
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import kmeans_plusplus
from swarmkmeans.optimizers import minimize
from swarmkmeans.search import Optimizer

Fitness = Callable[[np.ndarray], np.ndarray]  # (P, K, D) centres to (P,) values; lower is better


class CentreSearch:
    """Joins a fitness to `minimize`, and supplies its two hooks: k-means++ and Lloyd.

    After `run`, `result` is the optimizer's `Result`; `passes` (over `rows`) and `seconds` hold
    the cost at each entry of its history.
    """

    def __init__(
        self, rows: Rows, fitness: Fitness, encoding: Encoding, max_iter: int = 300
    ) -> None:
        self.rows, self.fitness, self.encoding, self.max_iter = rows, fitness, encoding, max_iter
        self._seedings = 0
        self._costs: list[int] = []
        self._clock: list[float] = []

    def run(
        self,
        optimizer: str | Optimizer,
        rng: Generator,
        agent: np.ndarray | None = None,
        warm_start: np.ndarray | None = None,
        **options: Any,
    ) -> np.ndarray:
        """Return the best centres found. `options` go to `minimize`.

        The centres `agent` join the starting population. So do those of `warm_start`, which
        also stand in for k-means++.
        """
        began = perf_counter()
        given = [self.encoding.encode(c) for c in (warm_start, agent) if c is not None]
        self.result = minimize(
            self._evaluate,
            self.encoding.bounds,
            optimizer,
            random_state=rng,
            x0=given or None,
            start=self._seed if warm_start is None else lambda rng: given[0],
            refine=self._refine,
            **options,
        )
        spent = self.result.history_evals
        self.passes = spent + self._seedings
        self.seconds = np.interp(spent, np.cumsum(self._costs), self._clock) - began
        return self.encoding.decode(self.result.x)[0]

    def _evaluate(self, agents: np.ndarray) -> np.ndarray:
        values = self.fitness(self.encoding.decode(agents))
        self._costs.append(len(agents))
        self._clock.append(perf_counter())
        return values

    def _seed(self, rng: Generator) -> np.ndarray:
        self._seedings += 1
        return self.encoding.encode(kmeans_plusplus(self.rows, self.encoding.shape[1], rng))

    def _refine(self, agent: np.ndarray, max_cost: int | None) -> tuple[np.ndarray, int]:
        max_iter = self.max_iter if max_cost is None else min(self.max_iter, max_cost)
        partition = lloyd(self.rows, self.encoding.decode(agent)[0], max_iter)
        self._costs.append(partition.n_iter)
        self._clock.append(perf_counter())
        return self.encoding.encode(partition.centres), partition.n_iter
