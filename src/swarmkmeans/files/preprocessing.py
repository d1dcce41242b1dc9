"""A model's scaling and PCA, kept as plain numbers."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA


@dataclass
class Preprocessing:
    """z = (x − offset) / scale, and with PCA then (z − pca_mean) · pca_componentsᵀ."""

    offset: np.ndarray
    scale: np.ndarray
    pca_mean: np.ndarray | None = None
    pca_components: np.ndarray | None = None

    def apply(self, X: np.ndarray) -> np.ndarray:
        return self.project(self.rescale(X))

    def rescale(self, X: np.ndarray) -> np.ndarray:
        Z = X - self.offset
        Z /= self.scale
        return Z

    def project(self, Z: np.ndarray) -> np.ndarray:
        if self.pca_mean is None or self.pca_components is None:
            return Z
        return (Z - self.pca_mean) @ self.pca_components.T

    def unproject(self, points: np.ndarray) -> np.ndarray:
        """From principal components back to scaled features."""
        if self.pca_mean is None or self.pca_components is None:
            return points
        return points @ self.pca_components + self.pca_mean

    def restore(self, points: np.ndarray) -> np.ndarray:
        """Back to the user's units."""
        return self.unproject(points) * self.scale + self.offset

    def add_pca(self, Z: np.ndarray, pca: float, is_scaled: bool, seed: int) -> float:
        """Fit `pca` components, or that share of the variance; return the share that is kept."""
        if not (0 < pca < 1 or (pca % 1 == 0 and 1 <= pca <= min(Z.shape))):
            raise ValueError(
                f"--pca must be a number of components from 1 to {min(Z.shape)}, "
                f"or a share of the variance such as 0.95, not {pca:g}."
            )
        # The default solver expands the squares, which cancels far from the origin.
        solver = "auto" if is_scaled else "full"
        fitted = PCA(pca if pca < 1 else int(pca), svd_solver=solver, random_state=seed).fit(Z)
        self.pca_mean, self.pca_components = fitted.mean_, np.ascontiguousarray(fitted.components_)
        return float(fitted.explained_variance_ratio_.sum())
