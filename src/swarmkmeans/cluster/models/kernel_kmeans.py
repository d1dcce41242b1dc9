"""Kernel K-means (the BES article), for clusters that are not round."""

from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels
from sklearn.utils.validation import check_is_fitted

from swarmkmeans.cluster.distinct import effective_rows
from swarmkmeans.cluster.models.gram import KernelPartition, kernel_lloyd, leakage, spectral_labels
from swarmkmeans.cluster.models.similarity import median_distance, neighbours, rbf
from swarmkmeans.cluster.models.started import (
    SEARCH_ROWS,
    plan_search,
    warn_of_empty_clusters,
    weighted_means,
)
from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.cluster.validation import (
    Seed,
    check_choice,
    check_count,
    check_data,
    check_n_clusters,
    check_positive,
    check_rng,
    check_weights,
    draw_seed,
)
from swarmkmeans.kernels.lloyd import lloyd
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.threads import in_threads, one_blas_thread
from swarmkmeans.search import Optimizer

EXACT_ROWS = 3000
TUNING_ROWS, TUNING_ROWS_PER_CLUSTER = 600, 30
FEATURE_ROWS = 100_000  # their Nyström features take 400 MB
OCTAVES = np.arange(2, -6, -1)  # σ = median distance × 2^j, widest first
N_NEIGHBOURS = 10
TOO_NARROW = 0.25  # a rise in leakage after which no narrower width is tried
BLOCK = 256  # rows whose kernel values are held at once


class KernelKMeans(ClusterMixin, BaseEstimator):
    """K-means in a kernel's feature space, for clusters that are not round.

    It refines a Euclidean partition and, with the RBF kernel, also a spectral one, and keeps the
    lower SSE. It is exact up to 3,000 rows, and uses Nyström features beyond. Past 100,000 rows,
    the centres are fitted on a sample of that size.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, K.
    optimizer : str or Optimizer, default="auto"
        What finds the start. "auto" is a short RIME search with one agent at the centres of
        `MemeticKMeans`. One of `optimizer_names()`, or an `Optimizer`, searches unaided, as in
        the articles.
    max_evals : int, default=None
        The search's exact budget. None takes the optimizer's own, or 150 for "auto".
    random_state : int, Generator or RandomState, default=None
        A seed fixes the result.
    kernel : str, default="rbf"
        "rbf", or another name that scikit-learn's `pairwise_kernels` knows.
    sigma : float, default=None
        The RBF width. None tries the median distance between rows times 4, 2, ..., 1/32 on a
        sample, and takes the widest of those that best keep nearest neighbours together.
    kernel_params : dict, default=None
        Settings of a kernel other than the RBF.
    start : estimator, default=None
        A clusterer whose `predict` gives the only start. If it has outlier `weights_`, they are
        kept: `start=RobustKMeans(K, "bes-article", search_on="all")` is the BES article's method.
    n_components : int, default=500
        The number of Nyström features.
    max_iter : int, default=300
        The cap on reassignments.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster. The centres lie in feature space, so there is no `cluster_centers_`.
    inertia_ : float
        The weighted sum of squared distances to the nearest centre (SSE), in feature space.
    start_ : estimator
        The fitted clusterer that gave the Euclidean start.
    sigma_ : float or None
        The width used; None for other kernels.
    sigma_grid_ : structured ndarray
        Each `sigma` tried, and its `leakage`: the share of links between nearest neighbours that
        leave a cluster. The trials end early at a leakage of 0, or after a steep rise.
    n_iter_ : int
        Reassignments of the last refinement.

    Examples
    --------
    >>> from sklearn.datasets import make_circles
    >>> from swarmkmeans import KernelKMeans, matched_accuracy
    >>> X, rings = make_circles(300, noise=0.05, factor=0.5, random_state=0)
    >>> matched_accuracy(rings, KernelKMeans(2, random_state=0).fit_predict(X))
    1.0
    """

    def __init__(
        self,
        n_clusters: int = 8,
        optimizer: str | Optimizer = "auto",
        max_evals: int | None = None,
        random_state: Seed = None,
        *,
        kernel: str = "rbf",
        sigma: float | None = None,
        kernel_params: dict[str, Any] | None = None,
        start: BaseEstimator | None = None,
        n_components: int = 500,
        max_iter: int = 300,
    ) -> None:
        self.n_clusters = n_clusters
        self.optimizer = optimizer
        self.max_evals = max_evals
        self.random_state = random_state
        self.kernel = kernel
        self.sigma = sigma
        self.kernel_params = kernel_params
        self.start = start
        self.n_components = n_components
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find a start, choose the width, and refine."""
        self._check_settings()
        rng = check_rng(self.random_state)
        self.__dict__.pop("labels_", None)  # a fit that fails leaves the model unfitted
        X = check_data(X, self)
        sample_weight = check_weights(sample_weight, len(X))
        K = check_n_clusters(self.n_clusters, len(X))
        given = {} if sample_weight is None else {"sample_weight": sample_weight}
        self.start_ = self._starter(X, sample_weight, K, rng).fit(X, **given)
        weights = getattr(self.start_, "weights_", 1.0) * (
            np.ones(len(X)) if sample_weight is None else sample_weight
        )
        counted, counts = effective_rows(X, weights, K)
        with one_blas_thread():
            partition = self._refine(Rows(counted, counts), min(K, len(counted)), rng)
        if partition and counted is X:
            self.labels_, self.inertia_ = partition.labels.astype(np.int32), partition.sse
        else:
            self.labels_, errors = self._assign(X)
            self.inertia_ = float((weights * errors).sum())
        if len(counted) >= K:  # otherwise the start has said so
            warn_of_empty_clusters(self.labels_, K, "Try another kernel or width.")
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The cluster whose mean in feature space is nearest to each row."""
        check_is_fitted(self, "labels_")
        return self._assign(check_data(X, self, reset=False))[0]

    def _check_settings(self) -> None:
        check_choice("kernel", self.kernel, kernel_metrics())
        check_positive("sigma", self.sigma, optional=True)
        check_count("n_components", self.n_components)
        check_count("max_iter", self.max_iter)
        if self.kernel_params if self.kernel == "rbf" else self.sigma:
            raise ValueError("The 'rbf' kernel takes only sigma; the others only kernel_params.")

    def _starter(
        self, X: np.ndarray, weights: np.ndarray | None, K: int, rng: Generator
    ) -> BaseEstimator:
        if self.start is None:
            rows = Rows(*effective_rows(X, weights, K))
            plan = plan_search(self.optimizer, self.max_evals, rows, K, rng)
            return SwarmKMeans(
                K,
                plan.optimizer,
                max_evals=plan.max_evals,
                initial_centers=plan.agent,
                subsample=SEARCH_ROWS,
                random_state=draw_seed(rng),
            )
        starter = clone(self.start).set_params(n_clusters=K)
        if starter.get_params().get("random_state", 0) is None:
            starter.set_params(random_state=draw_seed(rng))
        return starter

    def _refine(self, rows: Rows, K: int, rng: Generator) -> KernelPartition | None:
        """Fit the centres. Return the partition of `rows` too, where that comes with them."""
        # These two kernels give the same partition wherever the origin is, and round less there.
        self._origin = rows.X.mean(axis=0) if self.kernel in ("rbf", "linear") else 0.0
        size = max(TUNING_ROWS, min(TUNING_ROWS_PER_CLUSTER * K, EXACT_ROWS), K)
        used = rows.subsample(FEATURE_ROWS, rng)
        sample = used.subsample(size, rng)
        partition = self._keep(sample.X, self._tune(sample, K, rng))
        if sample is used:
            return partition
        labels = self._assign(used.X)[0] if self.start is None else self.start_.predict(used.X)
        if len(used) <= EXACT_ROWS:
            G = self._gram(used.X, used.X)
            return self._keep(used.X, kernel_lloyd(G, used.weights, labels, K, self.max_iter))
        partition = self._keep(*self._refine_features(used, labels, K, rng))
        return partition if used is rows else None

    def _tune(self, rows: Rows, K: int, rng: Generator) -> KernelPartition:
        """Set `sigma_` and `sigma_grid_`, and return the partition at that width."""
        start = self.start_.predict(rows.X)
        widths, curved = [self.sigma], [self.kernel == "rbf"]
        if self.kernel == "rbf" and self.sigma is None:
            # A kernel as wide as the data is nearly linear, so a spectral start would add nothing.
            widths, curved = list(median_distance(rows.X) * 2.0**OCTAVES), list(OCTAVES < 0)
        near = neighbours(rows.X, N_NEIGHBOURS) if len(rows) > 1 else np.zeros((1, 1), int)
        partitions, leaks = [], []
        for self.sigma_, is_curved in zip(widths, curved, strict=True):
            G = self._gram(rows.X, rows.X)
            starts = [start]
            if self.start is None and is_curved:
                starts.append(spectral_labels(G, K, rng))
            runs = [kernel_lloyd(G, rows.weights, labels, K, self.max_iter) for labels in starts]
            # Rounding must not decide between two numberings of one partition.
            partitions.append(runs[-1] if runs[-1].sse < runs[0].sse * (1 - 1e-12) else runs[0])
            leaks.append(leakage(G, partitions[-1], near))
            if leaks[-1] == 0 or leaks[-1] > min(leaks) + TOO_NARROW:
                break
        grid = [(width or np.nan, leak) for width, leak in zip(widths, leaks, strict=False)]
        self.sigma_grid_ = np.array(grid, [("sigma", float), ("leakage", float)])
        best = self.sigma_grid_["leakage"].argmin()
        self.sigma_ = widths[best]
        return partitions[best]

    def _refine_features(
        self, rows: Rows, labels: np.ndarray, K: int, rng: Generator
    ) -> tuple[np.ndarray, KernelPartition]:
        """Lloyd on Nyström features. Returns their landmark rows, and the partition."""
        settings = {"gamma": 0.5 / self.sigma_**2} if self.sigma_ else self.kernel_params
        nystroem = Nystroem(
            self.kernel,
            kernel_params=settings,
            n_components=min(self.n_components, len(rows)),
            random_state=draw_seed(rng),
        ).fit(rows.X - self._origin)
        landmarks, basis = rows.X[nystroem.component_indices_], nystroem.normalization_.T
        features = np.empty((len(rows), len(basis)))

        def project(block: slice) -> float:
            """Returns the part of the SSE that lies outside the features' span."""
            F = np.dot(self._gram(rows.X[block], landmarks), basis, out=features[block])
            return rows.weights[block] @ (self._diagonal(rows.X[block]) - np.vecdot(F, F))

        outside = sum(in_threads(project, _blocks(len(rows))))
        means = weighted_means(features, rows.weights, labels, np.zeros((K, len(basis))))
        centres, labels, sse, n_iter = lloyd(Rows(features, rows.weights), means, self.max_iter)
        shares, norms = basis @ centres.T, (centres**2).sum(axis=1)
        return landmarks, KernelPartition(
            labels, shares, norms, float(max(0, sse + outside)), n_iter
        )

    def _keep(self, X: np.ndarray, partition: KernelPartition) -> KernelPartition:
        """Store the partition's centres, which are combinations of the rows X."""
        self._support, self._shares, self._norms = X.copy(), partition.shares, partition.norms
        self.n_iter_ = partition.n_iter
        return partition

    def _assign(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels, errors = np.empty(len(X), np.int32), np.empty(len(X))

        def assign(block: slice) -> None:
            distances = self._norms - 2 * (self._gram(X[block], self._support) @ self._shares)
            labels[block] = distances.argmin(axis=1)
            errors[block] = self._diagonal(X[block]) + distances.min(axis=1)

        with one_blas_thread():
            in_threads(assign, _blocks(len(X)))
        return labels, np.maximum(errors, 0)

    def _diagonal(self, X: np.ndarray) -> np.ndarray | float:
        return 1.0 if self.kernel == "rbf" else self._gram(X, X).diagonal()

    def _gram(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if self.sigma_:
            return rbf(A, B, self.sigma_)
        A, B = A - self._origin, B - self._origin
        return pairwise_kernels(A, B, metric=self.kernel, **(self.kernel_params or {}))


def _blocks(n_rows: int) -> list[slice]:
    return [slice(first, first + BLOCK) for first in range(0, n_rows, BLOCK)]
