"""How an agent's coordinates stand for K centres."""

import numpy as np
from numpy.typing import ArrayLike

from swarmkmeans.search.inputs import check_bounds

COORDINATES = ("unit", "data")


class Encoding:
    """Centre after centre, K·D coordinates in all, within the data's bounding box or `bounds`.

    In "unit" coordinates the box is mapped to [0, 1], so that update rules which depend on the
    origin give the same partition wherever the data lies.
    """

    def __init__(
        self,
        X: np.ndarray,
        n_clusters: int,
        coordinates: str = "unit",
        bounds: ArrayLike | None = None,
    ) -> None:
        n_features = X.shape[1]
        if bounds is None:
            low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
        elif np.shape(bounds) in [(2,), (n_features, 2)]:
            low, high = check_bounds(np.broadcast_to(bounds, (n_features, 2)))
        else:
            raise ValueError(
                f"bounds must be one (low, high) pair, or a pair for each of the {n_features} "
                f"features, not shape {np.shape(bounds)}."
            )
        self.shape = (-1, n_clusters, n_features)
        self.is_unit = coordinates == "unit"
        self.low, self.width = np.tile(low, n_clusters), np.tile(high - low, n_clusters)
        box = np.tile([0.0, 1.0], (n_features, 1)) if self.is_unit else np.column_stack([low, high])
        self.bounds = np.tile(box, (n_clusters, 1))

    def decode(self, agents: np.ndarray) -> np.ndarray:
        """(P, K·D) agents as (P, K, D) centres in the data's units."""
        if self.is_unit:
            agents = agents * self.width
            agents += self.low
        return agents.reshape(self.shape)

    def encode(self, centres: np.ndarray) -> np.ndarray:
        """One set of (K, D) centres as an agent."""
        if not self.is_unit:
            return centres.ravel()
        return (centres.ravel() - self.low) / np.where(self.width > 0, self.width, np.inf)
