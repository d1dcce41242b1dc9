"""One run of an optimizer over centres, with its cost counted in passes."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.encoding import Encoding
from swarmkmeans.cluster.fitness import Fitness
from swarmkmeans.cluster.hybrid import Repair
from swarmkmeans.cluster.objectives import Objective, SquaredError
from swarmkmeans.kernels.clock import now
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import kmeans_plusplus
from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.search import Optimizer, Search


class CentreSearch:
    """Joins a fitness to a `Search`, and supplies its hooks: k-means++, local search and repair.

    The local search, for optimizers that call for one, is `descent`'s; by default, Lloyd's.
    After `run`, `result` is the optimizer's `Result`; `passes` (over `rows`) and `seconds` hold
    the cost at each entry of its history.
    """

    def __init__(
        self,
        rows: Rows,
        fitness: Fitness,
        encoding: Encoding,
        max_iter: int = 300,
        descent: Objective | None = None,
        repair: Repair | None = None,
    ) -> None:
        self.rows, self.fitness, self.encoding, self.repair = rows, fitness, encoding, repair
        self.descent = descent or SquaredError(rows, max_iter)
        self._seedings = 0
        self._costs: list[float] = []
        self._clock: list[float] = []

    def run(
        self,
        optimizer: str | Optimizer,
        rng: Generator,
        agent: np.ndarray | None = None,
        warm_start: np.ndarray | None = None,
        **options: Any,
    ) -> np.ndarray:
        """Return the best centres found. `options` are those of `minimize`.

        The centres `agent` join the starting population. So do those of `warm_start`, which
        also stand in for k-means++.
        """
        began = now()
        given = [self.encoding.encode(c) for c in (warm_start, agent) if c is not None]
        self.result = Search(
            self._evaluate,
            self.encoding.bounds,
            x0=given or None,
            start=self._seed if warm_start is None else lambda rng: given[0],
            refine=self._refine,
            repair=self._repair if self.repair else None,
            **options,
        ).run(get_optimizer(optimizer), rng)
        spent = self.result.history_evals
        self.passes = spent + self._seedings
        self.seconds = np.interp(spent, np.cumsum(self._costs), self._clock) - began
        if self.repair and self.repair.best:
            return self.repair.best.centres  # free of the encoding's rounding
        return self.encoding.decode(self.result.x)[0]

    def _evaluate(self, agents: np.ndarray) -> np.ndarray:
        values = self.fitness(self.encoding.decode(agents))
        self._charge(len(agents))
        return values

    def _seed(self, rng: Generator) -> np.ndarray:
        self._seedings += 1
        return self.encoding.encode(kmeans_plusplus(self.rows, self.encoding.shape[1], rng))

    def _refine(self, agent: np.ndarray, max_cost: int | None) -> tuple[np.ndarray, int]:
        found = self.descent.descend(self.encoding.decode(agent)[0], max_cost or math.inf)
        self._charge(found.passes)
        return self.encoding.encode(found.centres), int(found.passes)

    def _repair(
        self, agent: np.ndarray, max_cost: float, is_start: bool
    ) -> tuple[np.ndarray, float, int]:
        assert self.repair
        found = self.repair(self.encoding.decode(agent)[0], max_cost, is_start)
        self._charge(found.passes)
        return self.encoding.encode(found.centres), found.value, int(found.passes)

    def _charge(self, passes: float) -> None:
        self._costs.append(passes)
        self._clock.append(now())
