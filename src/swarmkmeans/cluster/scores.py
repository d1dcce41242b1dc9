"""Measures of a clustering, against known classes, other centres, or the data alone."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from swarmkmeans.cluster.validation import Seed, check_data, check_rng
from swarmkmeans.kernels.assign import cluster_sums, nearest
from swarmkmeans.kernels.silhouette import mean_silhouettes

_BLOCK_ROWS = 2**12  # keeps temporary arrays small on a million rows


def cluster_means(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean of each cluster, for labels 0, 1, ... with none skipped."""
    sums, mass = cluster_sums(X, np.ones(len(X)), labels, int(labels.max()) + 1)
    return sums / mass[:, None]


def partition_sse(X: np.ndarray, labels: np.ndarray) -> float:
    """The SSE of any labelling, independent of what its estimator claims."""
    labels = _ranks(labels)
    means = cluster_means(X, labels)
    blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(X), _BLOCK_ROWS))
    return float(sum(np.square(X[rows] - means[labels[rows]]).sum() for rows in blocks))


def matched_accuracy(classes: ArrayLike, labels: ArrayLike) -> float:
    """The share of rows that are right under the best one-to-one matching of clusters to classes.

    Parameters
    ----------
    classes : array-like of shape (n_samples,)
        The true class of each row, as numbers or words. A row with None or NaN is left out.
    labels : array-like of shape (n_samples,)
        The cluster of each row. The rows of a cluster left without a class count as wrong.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from swarmkmeans import matched_accuracy
    >>> matched_accuracy(["a", "a", "b", "b"], [1, 1, 0, 2])
    0.75
    """
    table = _contingency(classes, labels)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def purity(classes: ArrayLike, labels: ArrayLike) -> float:
    """The share of rows that belong to the commonest class of their cluster.

    Several clusters may take the same class, so purity never falls when a cluster is split.
    Compare it only between clusterings with the same K.

    Parameters
    ----------
    classes : array-like of shape (n_samples,)
        The true class of each row, as numbers or words. A row with None or NaN is left out.
    labels : array-like of shape (n_samples,)
        The cluster of each row.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from swarmkmeans import purity
    >>> purity(["a", "a", "b", "b"], [1, 1, 0, 2])
    1.0
    """
    table = _contingency(classes, labels)
    return float(table.max(axis=0).sum() / table.sum())


def f_measure(classes: ArrayLike, labels: ArrayLike) -> float:
    """The F1 score of each class with the cluster that suits it best, averaged by class size.

    F = Σ_i (n_i / n) max_j 2 n_ij / (n_i + n_j), where class i has n_i rows, cluster j has n_j,
    and they share n_ij. Some papers give the same name to a score on pairs of rows.

    Parameters
    ----------
    classes : array-like of shape (n_samples,)
        The true class of each row, as numbers or words. A row with None or NaN is left out.
    labels : array-like of shape (n_samples,)
        The cluster of each row.

    Returns
    -------
    float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from swarmkmeans import f_measure
    >>> round(f_measure(["a", "a", "b", "b"], [1, 1, 0, 2]), 3)
    0.833
    """
    table = _contingency(classes, labels)
    class_sizes, cluster_sizes = table.sum(axis=1), table.sum(axis=0)
    f1 = 2 * table / (class_sizes[:, None] + cluster_sizes)
    return float(np.average(f1.max(axis=1), weights=class_sizes))


def align_labels(labels: ArrayLike, reference: ArrayLike) -> np.ndarray:
    """Renumber clusters to agree with a reference on most rows, so that colours agree in plots.

    Parameters
    ----------
    labels : array-like of shape (n_samples,)
        The cluster of each row.
    reference : array-like of shape (n_samples,)
        The classes, or another clustering.

    Returns
    -------
    ndarray of shape (n_samples,)
        The same partition. A cluster takes the rank of its match among the sorted reference
        values; clusters left without a match take the numbers that follow.

    Examples
    --------
    >>> from swarmkmeans import align_labels
    >>> align_labels([2, 2, 0, 1], ["a", "a", "b", "c"]).tolist()
    [0, 0, 1, 2]
    """
    table = _contingency(reference, labels).T
    square = np.pad(table, [(0, 0), (0, max(0, table.shape[0] - table.shape[1]))])
    return linear_sum_assignment(square, maximize=True)[1][_ranks(labels)]


def centroid_index(centres: ArrayLike, reference: ArrayLike) -> int:
    """How many centres lie in the wrong region.

    Each centre picks its nearest in the other set, and those never picked are counted. The
    index is the larger count of the two directions.

    Parameters
    ----------
    centres : array-like of shape (n_clusters, n_features)
        The centres found.
    reference : array-like of shape (n_true_clusters, n_features)
        The true centres, or those of another clustering.

    Returns
    -------
    int
        0 if both sets have the same structure.

    Examples
    --------
    >>> from swarmkmeans import centroid_index
    >>> centroid_index([[-1], [1], [14]], [[0], [10], [20]])
    1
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
    ranks = np.array([_ranks(labels) for labels in labelings])
    return np.where([_is_proper(labels) for labels in ranks], mean_silhouettes(X, ranks), np.nan)


def cluster_scores(
    X: ArrayLike, labels: ArrayLike, classes: ArrayLike | None = None
) -> dict[str, float]:
    """The usual scores of a clustering, by name.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The data, scaled as it was clustered.
    labels : array-like of shape (n_samples,)
        The cluster of each row.
    classes : array-like of shape (n_samples,), default=None
        The true class of each row. A row with None or NaN is not scored against it.

    Returns
    -------
    dict of str to float
        "silhouette" (on a fixed sample past 5,000 rows), "calinski_harabasz" and
        "davies_bouldin", which are NaN for one cluster or one per row. With `classes`, also
        "accuracy", "ari" and "nmi". Higher is better, except for "davies_bouldin".

    Examples
    --------
    >>> from swarmkmeans import cluster_scores
    >>> scores = cluster_scores([[0], [1], [10], [11]], [0, 0, 1, 1], classes=list("aabb"))
    >>> round(scores["silhouette"], 2), scores["accuracy"]
    (0.9, 1.0)
    """
    X, labels = _paired(check_data(X), labels)
    # scikit-learn's scores cancel far from the origin, and take distances below 1e-8 for zero.
    X = X - X.mean(axis=0)
    X /= abs(X).max() or 1
    proper = _is_proper(labels)
    scores = {
        "silhouette": silhouette(X, labels),
        "calinski_harabasz": metrics.calinski_harabasz_score(X, labels) if proper else np.nan,
        "davies_bouldin": metrics.davies_bouldin_score(X, labels) if proper else np.nan,
    }
    if classes is not None:
        classes, labels = _paired(classes, labels)
        known = has_class(classes)
        classes, labels = classes[known], labels[known]
        scores["accuracy"] = matched_accuracy(classes, labels)
        scores["ari"] = metrics.adjusted_rand_score(classes, labels)
        scores["nmi"] = metrics.normalized_mutual_info_score(classes, labels)
    return {name: float(value) for name, value in scores.items()}


def has_class(classes: np.ndarray) -> np.ndarray:
    """False for the rows whose class is None or NaN. No score counts them."""
    if classes.dtype.kind not in "fO":
        return np.ones(len(classes), bool)
    from pandas import notna  # slow to load

    if not (known := notna(classes).ravel()).any():
        raise ValueError("No row has a class: all are None or NaN.")
    return known


def _contingency(classes: ArrayLike, labels: ArrayLike) -> np.ndarray:
    """How many rows each class has in each cluster. Trials call this too often to go sparse."""
    classes, labels = _paired(classes, labels)
    columns = _ranks(labels)
    width = columns.max() + 1
    if not (known := has_class(classes)).all():
        classes, columns = classes[known], columns[known]
    rows = _ranks(classes)
    height = rows.max() + 1
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def _ranks(labels: ArrayLike) -> np.ndarray:
    """The labels as 0, 1, ..., in sorted order."""
    labels = np.asarray(labels).ravel()
    if labels.dtype.kind == "i" and 0 <= labels.min() <= labels.max() < len(labels):
        return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]  # the usual case needs no sort
    return np.searchsorted(np.unique(labels), labels)


def _is_proper(labels: np.ndarray) -> bool:
    return 1 < len(np.unique(labels)) < len(labels)


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    first, second = np.asarray(first), np.asarray(second)
    if len(first) != len(second) or not len(first):
        raise ValueError(f"Expected one label per row, but got {len(first)} and {len(second)}.")
    return first, second
