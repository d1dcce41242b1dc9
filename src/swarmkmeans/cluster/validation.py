"""Checks on data and settings, shared by every estimator."""

from numbers import Real

import numpy as np
from numpy.random import Generator, RandomState
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from swarmkmeans.search.settings import Rule, at_least, is_number
from swarmkmeans.search.settings import check_choice as check_choice

Seed = int | Generator | RandomState | None

# Squares of values in this range, and their sums over any table, are normal float64 numbers.
LARGEST, SMALLEST = 1e140, 1e-140


def check_data(
    X: ArrayLike,
    estimator: BaseEstimator | None = None,
    *,
    reset: bool = True,
    float32: bool = False,
) -> np.ndarray:
    """Return X as a finite, C-ordered float64 table; one that already is so is not copied.

    With an `estimator`, record its columns (`reset`) or compare them with those of the fit.
    With `float32`, such data stays as it is, for kernels that widen it as they read.
    """
    table = as_table(X, estimator, reset=reset, float32=float32)
    check_values(table, reset)
    return table


def as_table(
    X: ArrayLike, estimator: BaseEstimator | None, *, reset: bool, float32: bool
) -> np.ndarray:
    """`check_data` without a look at the values."""
    if issparse(X):
        raise TypeError("Sparse input is not supported: densify it first, with X.toarray().")
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        table = np.ascontiguousarray(X)  # check_array would be a tenth of a small fit
    else:
        dtype = [np.float64, np.float32] if float32 else np.float64
        table = check_array(X, dtype=dtype, order="C", ensure_all_finite=False, estimator=estimator)
    if estimator is not None and (reset or not _has_the_fitted_columns(X, estimator)):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
    return table


def check_values(table: np.ndarray, reset: bool = False) -> None:
    """Name the first value that is missing or too large; with `reset`, refuse tiny spreads too."""
    low, high = float(table.min()), float(table.max())
    if not (low >= -LARGEST and high <= LARGEST):
        row, column = np.unravel_index(np.argmin(abs(table) <= np.float64(LARGEST)), table.shape)
        value, place = table[row, column], f"row {row}, column {column} (counting from 0)"
        if np.isfinite(value):
            raise ValueError(
                f"X contains {value:.3g} at {place}: too large, since squared distances would "
                "overflow. Rescale the data, or remove the value if it is a missing-value code."
            )
        cause = "NaN" if np.isnan(value) else "infinity"
        raise ValueError(f"X contains {cause} at {place}. Drop or impute such values first.")
    if reset and 0 < high - low < SMALLEST:
        raise ValueError(
            f"The values of X differ by {high - low:.3g} at most: too small, since squared "
            "distances would underflow. Rescale the data."
        )


def _has_the_fitted_columns(X: ArrayLike, estimator: BaseEstimator) -> bool:
    """The usual case, for which `validate_data` would be a fifth of a small batch's time."""
    is_unnamed = type(X) is np.ndarray and not hasattr(estimator, "feature_names_in_")
    return is_unnamed and np.shape(X)[1] == getattr(estimator, "n_features_in_", None)


def check_weights(sample_weight: ArrayLike | None, n_samples: int) -> np.ndarray | None:
    """Return one finite, non-negative float64 weight per row, or None if none were given."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_samples, sample_weight)
    weights = check_array(
        sample_weight,
        dtype=np.float64,
        order="C",
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight has shape {weights.shape}; expected ({n_samples},).")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    return weights


def check_n_clusters(n_clusters: int, n_samples: int, name: str = "n_clusters") -> int:
    check_count(name, n_clusters)
    if n_clusters > n_samples:
        raise ValueError(
            f"n_samples={n_samples} should be >= {name}={n_clusters}: "
            "there cannot be more clusters than rows."
        )
    return int(n_clusters)


def check_count(name: str, value: object, minimum: int = 1, *, optional: bool = False) -> None:
    """Require a whole number from `minimum` up, or None if `optional`."""
    _require(name, value, at_least(minimum), optional)


def check_positive(name: str, value: object, *, zero: bool = False, optional: bool = False) -> None:
    """Require a finite number above zero; 0 passes if `zero`, and None if `optional`."""
    wording = "a number of at least 0" if zero else "a number above 0"
    rule = Rule(wording, lambda v: is_number(v) and (v >= 0 if zero else v > 0))
    _require(name, value, rule, optional)


def _require(name: str, value: object, rule: Rule, optional: bool) -> None:
    if not (optional and value is None) and not rule.holds(value):
        raise ValueError(f"{name} must be {rule.wording}, not {value!r}.")


def check_rng(random_state: Seed) -> Generator:
    """Return the stream of one fit. None means fresh entropy, never NumPy's global generator."""
    if isinstance(random_state, RandomState):
        return np.random.default_rng(random_state.randint(2**32, size=4, dtype=np.uint32))
    if not isinstance(random_state, Generator | np.random.SeedSequence):
        check_count("random_state", random_state, minimum=0, optional=True)
    return np.random.default_rng(random_state)


def draw_seed(rng: Generator) -> int:
    """An integer seed, for scikit-learn's own estimators, which take no Generator."""
    return int(rng.integers(2**32))
