"""Measures of a clustering, against known classes, other centres, or the data alone."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

from swarmkmeans.cluster.validation import Seed, check_data, check_rng
from swarmkmeans.kernels.assign import cluster_sums, nearest, squared_distances

_BLOCK_ROWS = 2**12  # keeps temporary arrays small on a million rows


def cluster_means(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean of each cluster, for labels 0, 1, ... with none skipped."""
    sums, mass = cluster_sums(X, np.ones(len(X)), labels, int(labels.max()) + 1)
    return sums / mass[:, None]


def partition_sse(X: np.ndarray, labels: np.ndarray) -> float:
    """The SSE of any labelling, independent of what its estimator claims."""
    labels = np.unique(labels, return_inverse=True)[1]
    means = cluster_means(X, labels)
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(X), _BLOCK_ROWS))
    return float(sum(np.square(X[rows] - means[labels[rows]]).sum() for rows in blocks))


def matched_accuracy(classes: ArrayLike, labels: ArrayLike) -> float:
    """The share of rows right under the best one-to-one matching of clusters to classes."""
    table = contingency_matrix(*_paired(classes, labels))
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def align_labels(labels: ArrayLike, reference: ArrayLike) -> np.ndarray:
    """Renumber `labels` to agree with `reference` on most rows, so that colours agree in plots.

    A cluster takes the rank of its match among the sorted reference values; clusters left
    without a match take the numbers that follow.
    """
    labels, reference = _paired(labels, reference)
    table = contingency_matrix(labels, reference)
    square = np.pad(table, [(0, 0), (0, max(0, table.shape[0] - table.shape[1]))])
    numbers = linear_sum_assignment(square, maximize=True)[1]
    return numbers[np.unique(labels, return_inverse=True)[1]]


def centroid_index(centres: ArrayLike, reference: ArrayLike) -> int:
    """How many centres lie in the wrong region; 0 means the same structure as `reference`.

    Each centre picks its nearest in the other set, and those never picked are counted. The
    index is the larger count of the two directions.
    """
    A, B = check_data(centres, reset=False), check_data(reference, reset=False)
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"The centres have {A.shape[1]} features, the reference {B.shape[1]}.")
    return max(len(to) - len(np.unique(nearest(of, to)[0])) for of, to in [(A, B), (B, A)])


def silhouette(
    X: ArrayLike, labels: ArrayLike, *, sample_size: int = 5000, random_state: Seed = 0
) -> float:
    """The mean silhouette, on `sample_size` rows if there are more; NaN where it is undefined."""
    X, labels = _paired(X, labels)
    if len(X) > sample_size:
        sample = check_rng(random_state).choice(len(X), sample_size, replace=False)
        X, labels = X[sample], labels[sample]
    return float(silhouettes(check_data(X), [labels])[0])


def silhouettes(X: np.ndarray, labelings: list[np.ndarray]) -> np.ndarray:
    """The mean silhouette of each labelling, from one sweep over the pairwise distances.

    scikit-learn's repeats the sweep for each, and expands the squares, which cancels far from
    the origin.
    """
    codes = [np.unique(labels, return_inverse=True)[1] for labels in labelings]
    members = np.hstack([code[:, None] == np.arange(code.max() + 1) for code in codes]).astype(
        float
    )
    totals = np.vstack(
        [np.sqrt(squared_distances(X[i : i + 64], X)) @ members for i in range(0, len(X), 64)]
    )
    ends = np.cumsum([code.max() + 1 for code in codes])
    return np.array([*map(_mean_silhouette, codes, np.hsplit(totals, ends[:-1]))])


def _mean_silhouette(labels: np.ndarray, totals: np.ndarray) -> float:
    """`totals` holds each row's summed distance to each cluster. A row alone scores 0."""
    if not _is_proper(labels):
        return np.nan
    own, sizes = (np.arange(len(labels)), labels), np.bincount(labels)
    a = totals[own] / np.maximum(sizes[labels] - 1, 1)
    means = totals / sizes
    means[own] = np.inf
    b = means.min(axis=1)
    counted = (sizes[labels] > 1) & (a + b > 0)
    return float(((b - a)[counted] / np.maximum(a, b)[counted]).sum() / len(labels))


def cluster_scores(
    X: ArrayLike, labels: ArrayLike, classes: ArrayLike | None = None
) -> dict[str, float]:
    """All scores by name: three of the data alone, and three more if `classes` are known."""
    X, labels = _paired(check_data(X), labels)
    X = X - X.mean(axis=0)
    proper = _is_proper(labels)
    scores = {
        "silhouette": silhouette(X, labels),
        "calinski_harabasz": metrics.calinski_harabasz_score(X, labels) if proper else np.nan,
        "davies_bouldin": metrics.davies_bouldin_score(X, labels) if proper else np.nan,
    }
    if classes is not None:
        scores["accuracy"] = matched_accuracy(classes, labels)
        scores["ari"] = metrics.adjusted_rand_score(classes, labels)
        scores["nmi"] = metrics.normalized_mutual_info_score(classes, labels)
    return {name: float(value) for name, value in scores.items()}


def _is_proper(labels: np.ndarray) -> bool:
    return 1 < len(np.unique(labels)) < len(labels)


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    first, second = np.asarray(first), np.asarray(second)
    if len(first) != len(second) or not len(first):
        raise ValueError(f"Expected one label per row, but got {len(first)} and {len(second)}.")
    return first, second
