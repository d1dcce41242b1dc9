import numpy as np
import pytest

from swarmkmeans import get_optimizer, minimize


class Worksheet:
    """A small problem on which a test works a method out by hand, one agent at a time.

    The test draws from `rng` in the optimizer's order, so both see the same random numbers.
    `matches` then compares every point that the two evaluated.
    """

    N, T, D = 7, 10, 3
    lb, ub = np.array([-2.0, 0.0, 1.0]), np.array([6.0, 3.0, 5.0])

    def __init__(self, seed):
        self.seed, self.rng = seed, np.random.default_rng(seed)
        self.seen, self.b, self.f_b = [], None, np.inf

    def objective(self, X):
        return ((X - [1.0, 2.0, 2.5]) ** 2 * [1, 2, 3]).sum(axis=-1) + 1

    def f(self, z):
        self.seen.append(z.copy())
        if self.objective(z) < self.f_b:
            self.b, self.f_b = z.copy(), self.objective(z)
        return self.objective(z)

    def uniform(self):
        return [self.lb + (self.ub - self.lb) * self.rng.random(self.D) for _ in range(self.N)]

    def clip(self, z):
        return np.clip(z, self.lb, self.ub)

    def levy(self, *shape):
        u, v = self.rng.standard_normal((2, *shape))
        return 0.6965745025576967 * u / abs(v) ** (1 / 1.5)

    def matches(self, name, refine=None, **settings):
        seen = []

        def watched(X):
            seen.extend(X.copy())
            return self.objective(X)

        optimizer = get_optimizer(name, n_agents=self.N, n_iter=self.T, **settings)
        box = np.column_stack([self.lb, self.ub])
        result = minimize(watched, box, optimizer, None, self.seed, refine=refine, diagnostics=True)
        np.testing.assert_allclose(seen, self.seen, rtol=1e-8, atol=1e-8)
        return result


@pytest.fixture(params=range(4))
def sheet(request):
    return Worksheet(request.param)
