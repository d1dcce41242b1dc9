"""One run's accounting: the box, the budget, the best point, the history and when to stop."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from .inputs import check_bounds, check_limits, check_points
from .optimizer import Optimizer
from .result import Result
from .settings import Count, check_choice, check_setting
from .starts import SEQUENCES, START_RULES

Objective = Callable[[np.ndarray], np.ndarray]
StartHook = Callable[[Generator], np.ndarray]
RefineHook = Callable[[np.ndarray, int | None], tuple[np.ndarray, int]]


class _BudgetSpent(BaseException):
    """Leaves the optimizer's loop wherever it stands, past any `except Exception`."""


class Search:
    """What an optimizer sees of a problem. `minimize` describes the arguments.

    Attributes
    ----------
    lb, ub, width : the box's corners and their difference, each of length `dim`.
    best, best_value : the best point evaluated so far, and its value.
    n_evals : the budget spent so far.
    iteration : the current iteration, counted from 1.
    """

    def __init__(
        self,
        objective: Objective,
        bounds: ArrayLike,
        *,
        max_evals: int | None = None,
        max_iter: int | None = None,
        early_stop: tuple[int, float] | None = None,
        init: str | None = None,
        x0: ArrayLike | None = None,
        start: StartHook | None = None,
        refine: RefineHook | None = None,
        diagnostics: bool = False,
    ) -> None:
        check_limits(max_evals, max_iter, early_stop)
        if init is not None:
            check_choice("start rule", init, START_RULES)
        self.lb, self.ub = check_bounds(bounds)
        self.width, self.dim = self.ub - self.lb, len(self.lb)
        self.max_evals, self.max_iter = max_evals, max_iter
        self.best, self.best_value = np.full(self.dim, np.nan), inf
        self.n_evals = self.refine_cost = self.iteration = 0
        self._objective, self._start, self._refine = objective, start, refine
        self._early_stop, self._init, self._recording = early_stop, init, diagnostics
        self._x0 = None if x0 is None else check_points(x0, self.dim)
        self._budget = inf if max_evals is None else max_evals
        self._history: list[float] = []
        self._history_evals: list[int] = []
        self._records: dict[str, list[float]] = defaultdict(list)

    def run(self, optimizer: Optimizer, rng: Generator) -> Result:
        """Let the optimizer work until it returns or the budget is spent."""
        optimizer.check_settings()
        with suppress(_BudgetSpent):
            optimizer(self, rng)
        if not self.n_evals:
            raise ValueError(f"{type(optimizer).__name__} never called search.evaluate.")
        self._extend_history()
        return Result(
            self.best,
            self.best_value,
            self.n_evals,
            self.refine_cost,
            self.iteration,
            np.array(self._history),
            np.array(self._history_evals),
            {name: np.array(values) for name, values in self._records.items()},
        )

    def sample(self, n: int, rng: Generator, rule: str = "uniform") -> np.ndarray:
        """Return n starting agents. The caller's `init` replaces `rule`; its `x0` come first."""
        check_setting("The number of agents", n, Count)
        rule = self._init or rule
        check_choice("start rule", rule, START_RULES)
        if rule == "jittered":
            c = self._start(rng) if self._start else self.lb + self.width * rng.random(self.dim)
            X = c * (1 + 0.1 * rng.standard_normal((n, self.dim)))
        else:
            X = self.lb + self.width * SEQUENCES[rule](n * self.dim, rng).reshape(n, self.dim)
        if self._x0 is not None:
            if len(self._x0) > n:
                raise ValueError(f"x0 has {len(self._x0)} points, but there are only {n} agents.")
            X[: len(self._x0)], self._x0 = self._x0, None
        return X

    def schedule(self, n_iter: int = 100, cost: int | None = None) -> Iterator[float]:
        """Yield t/T for the iterations t = 1..T, and stop early if the caller asked for that.

        T is the optimizer's `n_iter` unless the caller set a limit. Under `max_evals`, t/T is
        the share of the budget that will be gone after this iteration, which takes `cost`
        evaluations (by default, as many as the last). So N(T + 1) evaluations repeat the run of
        T iterations exactly.
        """
        T = self.max_iter or (n_iter if self.max_evals is None else inf)
        first, before, t, tau = self.n_evals, 0, 0, 0.0
        self._extend_history()
        while t < T and self.n_evals < self._budget and not self._has_stalled():
            spent = self.n_evals - first + (cost or self.n_evals - before)
            t, before = t + 1, self.n_evals
            tau = min(1.0, max(tau, t / T, spent / (self._budget - first)))
            self.iteration += 1
            yield tau
            if self.n_evals == before and inf == T:
                raise ValueError("An iteration evaluated nothing, so max_evals is out of reach.")
            self._extend_history()

    def clip(self, X: np.ndarray) -> np.ndarray:
        """Return the nearest points of the box."""
        X = np.maximum(X, self.lb)
        return np.minimum(X, self.ub, out=X)

    def evaluate(self, X: np.ndarray, clip: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Score a population (n, dim); return it, clipped to the box, and its values (n,).

        NaN comes back as infinity, so it ranks last. If the budget cannot pay for all rows, it
        pays for the first ones and the run ends here.
        """
        if X.shape[1:] != self.lb.shape:
            raise ValueError(f"search.evaluate needs shape (n, {self.dim}), not {X.shape}.")
        if len(X) > self._budget - self.n_evals:
            self.evaluate(X[: int(self._budget) - self.n_evals], clip)
            raise _BudgetSpent
        if not len(X):
            return X, np.empty(0)
        if clip:
            X = self.clip(X)
        f = np.fmin(self._objective(X), inf, dtype=float)
        if f.shape != (len(X),):
            raise ValueError(
                f"The objective must map shape (n, dim) to (n,), but it mapped {X.shape} to "
                f"{f.shape}. Score each row, as in (X**2).sum(axis=1)."
            )
        i = f.argmin()
        if f[i] < self.best_value or not self.n_evals:
            self.best, self.best_value = X[i].copy(), f.item(i)
        self.n_evals += len(X)
        return X, f

    def evaluate_one(self, x: np.ndarray) -> float:
        """Score one point as it stands: the quick path for an asynchronous loop."""
        if not 0 < self.n_evals < self._budget:
            return self.evaluate(x[None], clip=False)[1].item()
        value = float(self._objective(x[None])[0])
        self.n_evals += 1
        if value < self.best_value:
            self.best, self.best_value = x.copy(), value
        return value if value == value else inf

    def refine(self, X: np.ndarray) -> np.ndarray:
        """Pass each row through the refine hook, leaving enough budget to evaluate them all."""
        if self._refine is None:
            raise ValueError(
                "This optimizer refines its candidates by a local search: use it in "
                "SwarmKMeans, or give minimize a `refine` function."
            )
        X = X.copy()
        for x in X:
            spare = None if self.max_evals is None else self.max_evals - self.n_evals - len(X)
            if spare is not None and spare < 1:
                break
            x[:], cost = self._refine(x, spare)
            self.n_evals += cost
            self.refine_cost += cost
        return X

    def record(self, X: np.ndarray, f: np.ndarray, **extras: ArrayLike) -> None:
        """If diagnostics are on, describe the population and keep the mean of each extra.

        `spread` is the agents' standard deviation, averaged over the coordinates, and
        `on_bound` the share of coordinates that lie on a bound.
        """
        if not self._recording:
            return
        row = {
            "iteration": self.iteration,
            "n_evals": self.n_evals,
            "best": self.best_value,
            "iteration_best": f.min(),
            "spread": X.std(axis=0).mean(),
            "on_bound": np.mean((self.lb == X) | (self.ub == X)),
        } | {name: np.asarray(values).mean() for name, values in extras.items()}
        for name, value in row.items():
            self._records[name].append(value)

    def _extend_history(self) -> None:
        if self.n_evals > (self._history_evals[-1] if self._history else 0):
            self._history.append(self.best_value)
            self._history_evals.append(self.n_evals)

    def _has_stalled(self) -> bool:
        if self._early_stop is None or len(self._history) <= self._early_stop[0]:
            return False
        iterations, tolerance = self._early_stop
        earlier = self._history[-1 - iterations]
        return earlier - self.best_value <= tolerance * abs(earlier) < inf
