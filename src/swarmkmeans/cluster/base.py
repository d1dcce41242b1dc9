"""What all centre-based estimators share: input handling, prediction and scoring."""

import warnings
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from swarmkmeans.cluster.distinct import effective_rows
from swarmkmeans.cluster.validation import (
    LARGEST,
    Seed,
    as_table,
    check_data,
    check_n_clusters,
    check_rng,
    check_values,
    check_weights,
)
from swarmkmeans.kernels.assign import euclidean_distances, nearest, nearest_labels
from swarmkmeans.kernels.rows import Rows


class CentreClusterer(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """Base of the estimators whose model is a set of centres.

    A subclass stores `n_clusters` and `random_state`, checks its other settings in
    `_check_settings`, and implements `_find_centres`. Labels and SSE are exact in float64.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
        Each row's nearest centre; always equal to `predict` on the same rows.
    inertia_ : float
        The weighted sum of squared distances to the nearest centre (SSE).
    """

    n_clusters: int
    random_state: Seed

    def _check_settings(self) -> None:
        """Raise ValueError for a bad setting, before any work."""

    def _find_centres(self, rows: Rows, n_clusters: int, rng: Generator) -> np.ndarray:
        """Return (n_clusters, D) centres, and set the subclass's own fitted attributes.

        `rows` has positive weights and at least `n_clusters` distinct rows, not always in the
        user's order. `n_clusters` is below the setting if the data has too few distinct rows.
        """
        raise NotImplementedError

    def _make_rows(self, X: np.ndarray, weights: np.ndarray | None) -> Rows:
        return Rows(X, weights, low_memory=isinstance(X.base, np.memmap))

    def _check_data(self, X: ArrayLike, *, reset: bool) -> np.ndarray:
        if reset:  # a fit that fails must not leave old centres beside the new columns
            self.__dict__.pop("cluster_centers_", None)
        else:
            check_is_fitted(self, "cluster_centers_")
        return check_data(X, self, reset=reset, float32=True)

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. A row of weight 2 counts as two rows; one of weight 0 as none."""
        self._check_settings()
        rng = check_rng(self.random_state)
        X = self._check_data(X, reset=True)
        weights = check_weights(sample_weight, len(X))
        self.cluster_centers_ = self._fit_centres(X, weights, rng)
        self._label(X, weights)
        return self

    def _fit_centres(self, X: np.ndarray, weights: np.ndarray | None, rng: Generator) -> np.ndarray:
        K = check_n_clusters(self.n_clusters, len(X))
        rows = self._make_rows(*effective_rows(X, weights, K))
        n_distinct = len(rows.X)
        if n_distinct >= K:
            return self._find_centres(rows, K, rng)
        warnings.warn(
            f"X has only {n_distinct} distinct rows, fewer than n_clusters={K}. "
            "The surplus centres repeat others, and their clusters are empty.",
            ConvergenceWarning,
            stacklevel=3,
        )
        self._find_centres(rows, n_distinct, rng)  # for the subclass's attributes
        return rows.X[np.arange(K) % n_distinct].astype(float)

    def _label(self, X: np.ndarray, weights: np.ndarray | None) -> None:
        self.labels_, distances = nearest(X, self.cluster_centers_)
        self.inertia_ = weighted_sum(distances, weights)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The index of each row's nearest centre."""
        check_is_fitted(self, "cluster_centers_")
        table = as_table(X, self, reset=False, float32=True)
        labels = nearest_labels(table, self.cluster_centers_, LARGEST)
        if labels.min() < 0:  # checking the values first would take as long as labelling them
            check_values(table)
            return nearest(table, self.cluster_centers_)[0]
        return labels

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The distance from each row to each centre, in float32 if X is."""
        is_single = getattr(X, "dtype", None) == np.float32
        X = self._check_data(X, reset=False)
        return euclidean_distances(X, self.cluster_centers_, is_single)

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the SSE of X under the fitted centres, so that greater is better."""
        X = self._check_data(X, reset=False)
        distances = nearest(X, self.cluster_centers_)[1]
        return -weighted_sum(distances, check_weights(sample_weight, len(X)))

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def weighted_sum(values: np.ndarray, weights: np.ndarray | None) -> float:
    # Not a BLAS dot product, whose rounding depends on the number of threads.
    return float((values if weights is None else values * weights).sum())
