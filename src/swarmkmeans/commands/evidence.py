"""How good and how repeatable a clustering is. On large data, both are judged on a sample."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import kurtosis
from sklearn import metrics
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from swarmkmeans.cluster.restarts import RestartKMeans
from swarmkmeans.cluster.scores import matched_accuracy
from swarmkmeans.commands.fitting import Fit, sample_rows

SAMPLE_ROWS = 3000
N_SEEDS = 5
CLOUD_ROWS = 1000


@dataclass
class Evidence:
    rows: np.ndarray  # the sample
    silhouettes: np.ndarray | None  # of the sample's rows, where defined
    reruns: pd.DataFrame  # seed, sse and ari (against the result) of fits to the sample
    is_one_cloud: bool  # rows without clusters would split as well as these
    class_scores: dict[str, float]
    class_counts: pd.DataFrame | None  # clusters by classes

    @property
    def silhouette(self) -> float | None:
        return None if self.silhouettes is None else float(self.silhouettes.mean())


def gather_evidence(fit: Fit, seed: int) -> Evidence:
    rows = sample_rows(len(fit.Z), max(SAMPLE_ROWS, 5 * fit.k), seed)
    Z, labels = fit.Z[rows], fit.labels[rows]
    silhouettes = None
    if 1 < len(np.unique(labels)) < len(labels):
        silhouettes = metrics.silhouette_samples(Z - Z.mean(axis=0), labels)

    reruns = []
    for other in range(seed + 1, seed + 1 + N_SEEDS):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # a sample may lack rare rows
            rerun = clone(fit.estimator).set_params(random_state=other).fit(Z)
        ari = metrics.adjusted_rand_score(labels, rerun.labels_)
        reruns.append({"seed": other, "sse": rerun.inertia_, "ari": ari})
    is_one_cloud = silhouettes is not None and _is_one_cloud(fit, seed)
    return Evidence(rows, silhouettes, pd.DataFrame(reruns), is_one_cloud, *_against_classes(fit))


def _is_one_cloud(fit: Fit, seed: int) -> bool:
    """Whether K-means gains no more on the rows than on one cloud with the same covariance.

    This is the idea of the gap statistic (Tibshirani, Walther and Hastie, 2001). The clouds are
    bell-shaped, and also even if the features have no tails. The fitted K is tried, and the knee.
    """
    rows = sample_rows(len(fit.Z), max(CLOUD_ROWS, 10 * fit.k), seed)
    Z = fit.Z[rows] - fit.Z[rows].mean(axis=0)
    lengths = np.linalg.svd(Z, compute_uv=False)[: len(Z) - 1]
    if len(Z) < 4 * fit.k or not lengths.any():
        return False  # too few rows to tell
    rng, clouds = np.random.default_rng(seed), []
    is_flat = np.median(kurtosis(Z[:, np.ptp(Z, axis=0) > 0])) < -0.8  # an even spread has -1.2
    for draw in [rng.normal, rng.uniform if is_flat else rng.normal] * 2:
        cloud = draw(size=(len(Z), len(lengths)))
        clouds.append(np.linalg.qr(cloud - cloud.mean(axis=0))[0] * lengths)
    shares = lengths**2 / np.sum(lengths**2)
    scatter = np.sqrt(np.sum(shares**2) / len(Z))  # about that of a cloud's log SSE at K = 1

    def sse(X: np.ndarray, k: int) -> float:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            model = RestartKMeans(k, init="greedy-k-means++", n_init=3, random_state=seed)
            return model.fit(X).inertia_

    for k in {fit.k, max(2, fit.scan.knee) if fit.scan else fit.k}:
        if sse(Z, k) < np.exp(-0.01 - scatter * np.sqrt(k)) * min(sse(x, k) for x in clouds):
            return False
    return True


def _against_classes(fit: Fit) -> tuple[dict[str, float], pd.DataFrame | None]:
    classes = fit.data.classes
    if classes is None or not (known := pd.notna(classes)).any():
        return {}, None
    codes, names = pd.factorize(classes[known], sort=True)
    labels = fit.labels[known]
    scores = {
        "accuracy": matched_accuracy(codes, labels),
        "ari": float(metrics.adjusted_rand_score(codes, labels)),
        "nmi": float(metrics.normalized_mutual_info_score(codes, labels)),
    }
    counts = metrics.cluster.contingency_matrix(labels, codes)
    return scores, pd.DataFrame(counts, np.unique(labels), names)
