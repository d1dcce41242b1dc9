"""Scaling and PCA: fitted by scikit-learn, then kept as plain numbers."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from swarmkmeans.cluster.validation import check_choice

SCALES = {
    "zscore": "z-scored",
    "minmax": "scaled to [0, 1]",
    "robust": "scaled by median and interquartile range",
    "none": "unscaled",
}


@dataclass
class Preprocessing:
    """z = (x − offset) / scale, and with PCA then (z − pca_mean) · pca_componentsᵀ."""

    offset: np.ndarray
    scale: np.ndarray
    pca_mean: np.ndarray | None = None
    pca_components: np.ndarray | None = None

    def apply(self, X: np.ndarray) -> np.ndarray:
        Z = X - self.offset
        Z /= self.scale
        if self.pca_mean is None or self.pca_components is None:
            return Z
        Z -= self.pca_mean
        return Z @ self.pca_components.T


def make_scaler(scale: str) -> TransformerMixin:
    check_choice("scale", scale, list(SCALES))
    return {
        "zscore": StandardScaler(),
        "minmax": MinMaxScaler(),
        "robust": RobustScaler(),
        "none": StandardScaler(with_mean=False, with_std=False),
    }[scale]


def fit_preprocessing(
    X: np.ndarray, scale: str, pca: float | None, seed: int
) -> tuple[Pipeline, Preprocessing]:
    """The fitted steps and their numbers. `pca` is a count, or a share of the variance."""
    scaler = make_scaler(scale).fit(X)
    if scale == "none":
        numbers = Preprocessing(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    elif scale == "minmax":
        numbers = Preprocessing(scaler.data_min_, 1 / scaler.scale_)
    else:
        numbers = Preprocessing(
            scaler.mean_ if scale == "zscore" else scaler.center_, scaler.scale_
        )
    if pca is None:
        return Pipeline([("scale", scaler)]), numbers

    if not (0 < pca < 1 or (pca % 1 == 0 and 1 <= pca <= min(X.shape))):
        raise ValueError(
            f"--pca must be a number of components from 1 to {min(X.shape)}, "
            f"or a share of the variance such as 0.95, not {pca:g}."
        )
    # The default solver expands the squares, which cancels far from the origin.
    solver = "full" if scale == "none" else "auto"
    projection = PCA(pca if pca < 1 else int(pca), svd_solver=solver, random_state=seed)
    projection.fit(numbers.apply(X))
    numbers.pca_mean = projection.mean_
    numbers.pca_components = np.ascontiguousarray(projection.components_)
    return Pipeline([("scale", scaler), ("pca", projection)]), numbers
