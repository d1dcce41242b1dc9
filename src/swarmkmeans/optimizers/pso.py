"""Particle swarm optimization with a falling inertia weight."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..search import Optimizer, Search
from ..search.settings import Count, NonNegative
from ._moves import keep_better


@dataclass
class ParticleSwarm(Optimizer):
    """Each particle is pulled towards its own best position and the swarm's."""

    n_agents: Count = 30
    n_iter: Count = 100
    inertia: NonNegative = 0.9
    inertia_decay: NonNegative = 0.5  # how far the inertia falls over the run
    cognitive: NonNegative = 2.0
    social: NonNegative = 2.0
    max_speed: NonNegative = 0.2  # as a share of the box's width

    def __call__(self, search: Search, rng: Generator) -> None:
        n = self.n_agents
        X, f = search.evaluate(search.sample(n, rng))
        own_best, own_value, V = X.copy(), f.copy(), np.zeros_like(X)
        high = np.tile(self.max_speed * search.width, (n, 1))
        low = -high

        for tau in search.schedule(self.n_iter, n):
            U = rng.random((2, n, search.dim))
            V *= self.inertia - self.inertia_decay * tau
            V += self.cognitive * U[0] * (own_best - X) + self.social * U[1] * (search.best - X)
            V = np.minimum(np.maximum(V, low), high)

            X, f = search.evaluate(X + V)
            keep_better(own_best, own_value, X, f)
            search.record(X, f)
