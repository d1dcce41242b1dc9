"""Run any optimizer, by name or as an object, on any function."""

import numpy as np
from numpy.typing import ArrayLike

from ..search import Optimizer, Result, Search
from ..search.search import Objective, RefineHook, StartHook
from ._registry import get_optimizer


def minimize(
    objective: Objective,
    bounds: ArrayLike,
    optimizer: str | Optimizer = "rime",
    max_evals: int | None = None,
    random_state: int | np.random.Generator | None = None,
    *,
    max_iter: int | None = None,
    early_stop: tuple[int, float] | None = None,
    init: str | None = None,
    x0: ArrayLike | None = None,
    start: StartHook | None = None,
    refine: RefineHook | None = None,
    diagnostics: bool = False,
) -> Result:
    """Minimise a function over a box.

    Parameters
    ----------
    objective : maps a population (n, dim) to its values (n,). NaN ranks last.
    bounds : a (low, high) pair per coordinate. "woa-article" and "woa-staged" use the box only
        for their start, as their source does.
    optimizer : one of `optimizer_names()`, or an `Optimizer`.
    max_evals : spend exactly this many evaluations, in place of the optimizer's `n_iter`.
    random_state : a seed or a generator. NumPy's global generator is never used.
    max_iter : run this many iterations, in place of `n_iter`. Of two limits, the first ends it.
    early_stop : (m, tolerance). Stop once the last m iterations have improved the best value
        by no more than this fraction of it.
    init : "uniform", "tent", "logistic" or "jittered", in place of the optimizer's start rule.
    x0 : a point, or several, to put among the starting agents.
    start : `start(rng)` gives the point that "jittered" scatters; by default a uniform draw.
    refine : `refine(x, max_cost)` runs a local search and returns (x, cost), for optimizers
        that call for one. The cost counts as evaluations; `max_cost` is None without a budget.
    diagnostics : keep what the optimizer passes to `Search.record`.
    """
    search = Search(
        objective,
        bounds,
        max_evals=max_evals,
        max_iter=max_iter,
        early_stop=early_stop,
        init=init,
        x0=x0,
        start=start,
        refine=refine,
        diagnostics=diagnostics,
    )
    return search.run(get_optimizer(optimizer), np.random.default_rng(random_state))
