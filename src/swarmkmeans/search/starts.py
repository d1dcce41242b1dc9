"""Sequences on (0, 1) that place the starting agents in the box."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator


def uniform(size: int, rng: Generator) -> np.ndarray:
    return rng.random(size)


def tent(size: int, rng: Generator) -> np.ndarray:
    """The skew tent map with its peak at 0.7."""
    return _orbit(lambda x: x / 0.7 if x < 0.7 else 10 / 3 * (1 - x), size, rng)


def logistic(size: int, rng: Generator) -> np.ndarray:
    """The logistic map x <- 4x(1 - x)."""
    return _orbit(lambda x: 4 * x * (1 - x), size, rng)


def _orbit(step: Callable[[float], float], size: int, rng: Generator) -> np.ndarray:
    values, x = [], 0.0
    for _ in range(size):
        while not 0 < x < 1:  # the first value, or an orbit that rounding has pushed out
            x = rng.random()
        values.append(x)
        x = step(x)
    return np.array(values)


SEQUENCES = {"uniform": uniform, "tent": tent, "logistic": logistic}
START_RULES = (*SEQUENCES, "jittered")
