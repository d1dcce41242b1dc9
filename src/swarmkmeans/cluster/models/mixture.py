"""A Gaussian mixture whose EM starts from the partition that a swarm finds (the RIME article)."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.utils.validation import check_is_fitted

from swarmkmeans.cluster.fitness import PENALTY, Fitness, sse_fitness
from swarmkmeans.cluster.models import gaussians
from swarmkmeans.cluster.models.gaussians import TOLERANCE
from swarmkmeans.cluster.models.started import SwarmStarted, in_groups, warn_of_empty_clusters
from swarmkmeans.cluster.validation import check_data, check_n_clusters, check_rng
from swarmkmeans.kernels.assign import nearest, population_nearest
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import greedy_trials, kmeans_plusplus

FEWEST_ROWS = 500


class SwarmGaussianMixture(SwarmStarted, ClusterMixin, BaseEstimator):
    """A Gaussian mixture with full covariances, for stretched or unequal clusters.

    It searches for a partition by likelihood, then runs EM. An evaluation costs about K·D²·n
    operations, so with many features lower `max_evals` or put PCA first.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters, K.
    optimizer : str, Optimizer or None, default="auto"
        What finds the start. "auto" is a short RIME search with one agent at the centres of
        `MemeticKMeans`. One of `optimizer_names()`, or an `Optimizer`, searches unaided, as in
        the articles. None takes one k-means++ seeding.
    max_evals : int, default=None
        The search's exact budget. None takes the optimizer's own, or 150 for "auto".
    random_state : int, Generator or RandomState, default=None
        A seed fixes the result.
    coordinates : {"unit", "data"}, default="unit"
        Search the data's bounding box mapped to [0, 1], or in the data's own coordinates.
    subsample : int or None, default=2000
        The search sees at most this many rows, or all if None. Refinement sees all.
    max_iter : int, default=300
        The cap on refinement steps.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The components' means.
    labels_ : ndarray of shape (n_samples,)
        Each row's likeliest component.
    mixture_ : sklearn.mixture.GaussianMixture
        The fitted mixture, with its `weights_`, `covariances_`, `bic` and `sample`.
    search_centers_ : ndarray
        The centres that the search found, before refinement.
    search_inertia_ : float
        Their SSE.
    search_ : Result or None
        The optimizer's result, if there was a search.
    n_evals_, n_iter_ : int
        Evaluations of the search, and steps of the refinement.
    n_passes_ : float
        The whole cost, counting an evaluation or a step on all rows as one pass.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from swarmkmeans import SwarmGaussianMixture, matched_accuracy
    >>> X, species = load_iris(return_X_y=True)
    >>> labels = SwarmGaussianMixture(3, random_state=0).fit_predict(X)
    >>> round(matched_accuracy(species, labels), 2)
    0.97
    """

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Search, then run EM."""
        self._check_settings()
        rng = check_rng(self.random_state)
        self.__dict__.pop("labels_", None)  # a fit that fails leaves the model unfitted
        X = check_data(X, self)
        K = check_n_clusters(self.n_clusters, len(X))
        if len(X) == 1:
            raise ValueError("A mixture cannot be fitted to 1 sample.")
        rows = Rows(X)
        self._origin, self._unit = X[0].copy(), _spread_within_clusters(rows, K)
        starts = [self._start(rows, K, rng)]
        # The likelier start does not always lead EM to the likelier mixture, so "auto" tries both.
        if self._kmeans_centres is not None and not _same_partition(
            X, starts[0], self._kmeans_centres
        ):
            starts.append(self._kmeans_centres)
        runs = [self._em(X, centres) for centres in starts]
        mixture, history = max(runs, key=lambda run: run[1][-1])
        self.mixture_ = self._in_data_units(mixture, history)
        self.cluster_centers_, self.labels_ = self.mixture_.means_, self.mixture_.predict(X)
        self._count_steps(sum(len(history) for _, history in runs))
        if not self.mixture_.converged_:
            message = f"EM had not settled after max_iter={self.max_iter} steps. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        warn_of_empty_clusters(self.labels_, K, "The data may have fewer than n_clusters.")
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Each row's likeliest component."""
        X = self._check_new(X)
        return self.mixture_.predict(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each component for each row, as an (n_samples, n_clusters) array."""
        X = self._check_new(X)
        return self.mixture_.predict_proba(X)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log-likelihood of the rows."""
        X = self._check_new(X)
        return self.mixture_.score(X)

    def _check_new(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "labels_")
        return check_data(X, self, reset=False)

    def _standard(self, X: np.ndarray) -> np.ndarray:
        """Rows in units of a cluster's spread, so that the ridge is small in any unit."""
        return (X - self._origin) / self._unit

    def _fitness(self, rows: Rows) -> Fitness:
        """The negative log-likelihood of the mixture fitted to each nearest-centre partition.

        A cluster of D rows or fewer is penalised as if empty: its covariance is singular, which
        would make it likelier than any real cluster.
        """
        X, agent = rows.X, self._kmeans_centres
        if agent is not None:  # "auto" only looks for a second start, for which few rows do as well
            X = rows.subsample(
                max(FEWEST_ROWS, 10 * (agent.size + len(agent))), np.random.default_rng(0)
            ).X
        Z = self._standard(X)
        columns = Z.T.copy()

        def fitness(centres: np.ndarray) -> np.ndarray:
            labels = population_nearest(X, centres)[0]
            mixtures = gaussians.of_partitions(Z, labels, self._standard(centres))
            offsets = columns - mixtures.means[..., None]
            _, likelihood = gaussians.expectation(offsets, mixtures.shares, mixtures.whitening())
            return PENALTY * (mixtures.shares <= Z.shape[1] / len(Z)).sum(axis=1) - likelihood

        if agent is not None and fitness(agent[None])[0] > PENALTY / 2:
            return sse_fitness(rows)  # the penalty would drive the search off real, small clusters
        return in_groups(fitness, Z.size)

    def _em(self, X: np.ndarray, centres: np.ndarray) -> tuple[gaussians.Gaussians, list[float]]:
        Z, labels = self._standard(X), nearest(X, centres)[0]
        start = gaussians.of_partitions(Z, labels[None], self._standard(centres)[None])
        return gaussians.em(Z.T.copy(), gaussians.Gaussians(*(x[0] for x in start)), self.max_iter)

    def _in_data_units(self, mixture: gaussians.Gaussians, history: list[float]) -> GaussianMixture:
        """The result as scikit-learn's model, with the attributes that its own `fit` sets."""
        model = GaussianMixture(len(mixture.shares), tol=TOLERANCE, max_iter=self.max_iter)
        model.weights_, model.means_ = mixture.shares, mixture.means * self._unit + self._origin
        model.covariances_ = mixture.covariances * np.outer(self._unit, self._unit)
        model.precisions_cholesky_ = (mixture.whitening() / self._unit).mT
        model.precisions_ = model.precisions_cholesky_ @ model.precisions_cholesky_.mT
        model.lower_bounds_ = [value - np.log(self._unit).sum() for value in history]
        model.lower_bound_, model.n_iter_ = model.lower_bounds_[-1], len(history)
        model.converged_ = gaussians.has_converged(history)
        model.n_features_in_ = self.n_features_in_
        return model


def _same_partition(X: np.ndarray, centres: np.ndarray, others: np.ndarray) -> bool:
    return np.array_equal(nearest(X, centres)[0], nearest(X, others)[0])


def _spread_within_clusters(rows: Rows, n_clusters: int) -> np.ndarray:
    """Each column's root-mean-square distance from the nearest of K seeds.

    A column's own spread would not do: one far row, or one far cluster, can make it any size.
    """
    fixed = np.random.default_rng(0)  # so that all seeds and starts fit the same model
    seeds = kmeans_plusplus(rows, n_clusters, fixed, greedy_trials(n_clusters))
    offsets = rows.X - seeds[nearest(rows.X, seeds)[0]]
    spread = np.sqrt(np.einsum("ij,ij->j", offsets, offsets) / len(rows))
    if not spread.all():  # such a column is constant within clusters, or throughout
        spread = np.where(spread > 0, spread, np.ptp(rows.X, axis=0))
    return np.where(spread > 0, spread, abs(rows.X).max() or 1)
