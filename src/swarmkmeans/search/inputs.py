"""Checks of what the caller gives to a search."""

import numpy as np
from numpy.typing import ArrayLike

from .settings import Count, NonNegative, check_setting


def check_bounds(bounds: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Split (low, high) pairs into the box's two corners."""
    box = np.asarray(bounds, dtype=float)
    if box.ndim != 2 or box.shape[1] != 2 or not len(box):
        raise ValueError(
            f"bounds must hold one (low, high) pair per coordinate, not shape {box.shape}."
        )
    if not np.isfinite(box).all():
        raise ValueError("bounds must be finite, but contain NaN or infinity.")
    lb, ub = box.T.copy()
    if (lb > ub).any():
        j = (lb > ub).argmax()
        raise ValueError(f"bounds of coordinate {j} have low {lb[j]} above high {ub[j]}.")
    return lb, ub


def check_points(x0: ArrayLike, dim: int) -> np.ndarray:
    """Return one point or several as rows."""
    points = np.atleast_2d(np.asarray(x0, dtype=float))
    if points.shape[1:] != (dim,):
        raise ValueError(f"x0 must be points of {dim} coordinates, not shape {points.shape}.")
    if not np.isfinite(points).all():
        raise ValueError("x0 must be finite, but contains NaN or infinity.")
    return points


def check_limits(
    max_evals: int | None, max_iter: int | None, early_stop: tuple[int, float] | None
) -> None:
    for name, limit in (("max_evals", max_evals), ("max_iter", max_iter)):
        if limit is not None:
            check_setting(name, limit, Count)
    if early_stop is not None:
        if np.shape(early_stop) != (2,):
            raise ValueError(f"early_stop must be (iterations, tolerance), not {early_stop!r}.")
        check_setting("early_stop's number of iterations", early_stop[0], Count)
        check_setting("early_stop's tolerance", early_stop[1], NonNegative)
