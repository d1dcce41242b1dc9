"""Random search: the control that any optimizer should beat."""

from dataclasses import dataclass

from numpy.random import Generator

from ..search import Optimizer, Search
from ..search.settings import Count


@dataclass
class RandomSearch(Optimizer):
    """The best of N·T uniform draws."""

    n_agents: Count = 30
    n_iter: Count = 100

    def __call__(self, search: Search, rng: Generator) -> None:
        n = self.n_agents
        for _ in search.schedule(self.n_iter, n):
            if search.iteration == 1:
                X = search.sample(n, rng)
            else:
                X = search.lb + search.width * rng.random((n, search.dim))
            search.record(*search.evaluate(X))
