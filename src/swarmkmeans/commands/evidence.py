"""How good and how repeatable a clustering is. On large data, both are judged on a sample."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from swarmkmeans.cluster.scores import matched_accuracy
from swarmkmeans.commands.fitting import Fit, sample_rows
from swarmkmeans.files.dataset import UNKNOWN_CLASS

SAMPLE_ROWS = 3000
N_SEEDS = 5


@dataclass
class Evidence:
    rows: np.ndarray  # the sample
    silhouettes: np.ndarray | None  # of the sample's rows, where defined
    reruns: pd.DataFrame  # seed, sse and ari (against the result) of fits to the sample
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
    return Evidence(rows, silhouettes, pd.DataFrame(reruns), *_against_classes(fit))


def _against_classes(fit: Fit) -> tuple[dict[str, float], pd.DataFrame | None]:
    classes = fit.data.classes
    if classes is None or not (known := classes != UNKNOWN_CLASS).any():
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
