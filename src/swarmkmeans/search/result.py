"""What a finished search hands back."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Result:
    """The outcome of one run.

    Attributes
    ----------
    x, value : the best point ever evaluated, and its value (infinite if all were NaN).
    n_evals : the budget spent: candidates scored, plus `refine_cost`.
    refine_cost : the part of `n_evals` that the refine hook reported.
    n_iter : iterations begun.
    history : the best value so far, after the starting population and after each iteration.
    history_evals : `n_evals` at each entry of `history`.
    diagnostics : an array per name, with one entry per `Search.record` call; empty when off.
    """

    x: np.ndarray
    value: float
    n_evals: int
    refine_cost: int
    n_iter: int
    history: np.ndarray = field(repr=False)
    history_evals: np.ndarray = field(repr=False)
    diagnostics: dict[str, np.ndarray] = field(repr=False)
