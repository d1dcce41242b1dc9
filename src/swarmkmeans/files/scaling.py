"""The ways to scale features, as z = (x − origin) / unit. NaN marks a missing value."""

import numpy as np

from swarmkmeans.search.settings import check_choice

SCALINGS = {
    "none": "unscaled",
    "minmax": "min-max scaled",
    "zscore": "z-scored",
    "zscore-ddof1": "z-scored (ddof 1)",  # by the sample deviation, as MATLAB's zscore does
    "robust": "robustly scaled",  # by the median and the interquartile range
}
LEAST_UNIT = 0.3  # of a two-valued feature, in steps: its deviation if a tenth had the rarer value


def fit_scaling(X: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's origin and unit, by the textbook. A constant feature becomes 0."""
    check_choice("scaling", scaling, SCALINGS)
    if scaling == "none":
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    if scaling == "minmax":
        origin, unit = low, high - low
    elif scaling == "robust":
        first, origin, third = np.nanpercentile(X, [25, 50, 75], axis=0)
        unit = np.where(third > first, third - first, moments(X)[1])
    else:
        origin, unit = moments(X, ddof=int(scaling == "zscore-ddof1"))
    varies = high - low > 1e-14 * abs(high)  # by more than rounding
    return np.where(varies, origin, np.nan_to_num(low)), np.where(varies, unit, 1)


def fit_table_scaling(
    X: np.ndarray, scaling: str, is_one_hot: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`fit_scaling` for a user's table, in which no rare category may outweigh the measurements.

    The z-score of a rare 1 is so large that a single row would take a cluster.
    """
    origin, unit = fit_scaling(X, scaling)
    if scaling != "none":
        unit = np.maximum(unit, [LEAST_UNIT * _step(values) for values in X.T])
    return np.where(is_one_hot, 0, origin), np.where(is_one_hot, 1, unit)


def _step(values: np.ndarray) -> float:
    """The difference between a feature's values if it has two, else 0."""
    for part in (values[:20], values):  # most features show a third value at once
        if len(distinct := np.unique(part[~np.isnan(part)])) > 2:
            return 0
    return float(np.diff(distinct).sum())


def moments(X: np.ndarray, ddof: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation without its NaNs, and without a copy of X."""
    blocks = np.array_split(X, 1 + X.size // 2**17)
    counts = np.maximum(len(X) - sum(np.isnan(block).sum(axis=0) for block in blocks), 1)
    means = sum(np.nansum(block, axis=0) for block in blocks) / counts
    # fmax turns NaN into 0.
    squares = sum(np.fmax((block - means) ** 2, 0).sum(axis=0) for block in blocks)
    return means, np.sqrt(squares / np.maximum(counts - ddof, 1))
