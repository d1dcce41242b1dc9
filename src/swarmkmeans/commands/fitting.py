"""Fit a clustering to a user's data set, choosing K if it is not given."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from swarmkmeans.cluster.base import CentreClusterer
from swarmkmeans.cluster.distinct import distinct_rows
from swarmkmeans.cluster.scan import KScan, scan_k
from swarmkmeans.files.drift import Baseline
from swarmkmeans.files.gaps import fill_gaps, settle_centres
from swarmkmeans.files.model import Model, assign
from swarmkmeans.files.preprocessing import Preprocessing
from swarmkmeans.files.row_states import GAPS
from swarmkmeans.files.samples import Samples
from swarmkmeans.files.scaling import fit_table_scaling
from swarmkmeans.files.table import counted

MAX_K = 1000
SCAN_ROWS = 5000
SCAN_LIMITS = (10, 20, 40)  # the scan goes on to the next while the peak is at its end
STRAYS = 2  # a cluster of so few rows is no group


@dataclass
class Fit:
    data: Samples
    Z: np.ndarray  # the rows after preprocessing, with their gaps filled
    estimator: CentreClusterer
    model: Model
    labels: np.ndarray  # clusters are numbered from the largest
    sse: float
    centres: np.ndarray  # in the user's units
    scan: KScan | None
    variance_kept: float | None  # by PCA

    @property
    def k(self) -> int:
        return len(self.centres)

    @property
    def sizes(self) -> np.ndarray:
        return self.model.baseline.cluster_sizes


def fit_samples(
    data: Samples,
    k: int | None,
    template: CentreClusterer,
    scale: str,
    pca: float | None,
    seed: int,
) -> Fit:
    preprocessing = Preprocessing(*fit_table_scaling(data.X, scale, data.is_one_hot))
    Z = preprocessing.rescale(data.X)
    if has_gaps := GAPS in data.states:
        fill_gaps(Z, seed)
    variance_kept = None if pca is None else preprocessing.add_pca(Z, pca, scale != "none", seed)
    Z = preprocessing.project(Z)
    scan = None
    if k is None:
        scan = _scan(Z[sample_rows(len(Z), SCAN_ROWS, seed)], template, seed)
        k = choose_k(scan)
    elif (n_distinct := len(distinct_rows(Z, k))) < k:
        raise ValueError(
            f"-k {k} is more than the {counted(n_distinct, 'distinct usable row')} "
            f"of {data.table.name}."
        )
    if scan and len(Z) <= SCAN_ROWS:
        estimator = scan.models[k]
    else:
        estimator = clone(template).set_params(n_clusters=k).fit(Z)

    centres = estimator.cluster_centers_
    are_means = getattr(estimator, "hybrid", "") != "none" and not hasattr(estimator, "outliers_")
    if has_gaps and pca is None and are_means:
        centres = settle_centres(preprocessing.rescale(data.X), centres)

    # Any method or seed that finds this partition then gives it the same numbers.
    labels, distances = assign(data.X, preprocessing, centres)
    first_rows = np.full(k, len(Z))
    np.minimum.at(first_rows, labels, np.arange(len(Z)))
    centres = centres[np.lexsort([first_rows, -np.bincount(labels, minlength=k)])]
    labels, distances = assign(data.X, preprocessing, centres)  # a tie goes to the first centre
    baseline = Baseline.of(data.X, labels, distances, k)
    model = Model(data.columns, data.missing, preprocessing, centres, baseline)
    sse, in_own_units = float(distances.sum()), preprocessing.restore(centres)
    return Fit(data, Z, estimator, model, labels, sse, in_own_units, scan, variance_kept)


def choose_k(scan: KScan) -> int:
    """The K of the highest silhouette, but none that only adds clusters of stray rows."""
    sizes = [np.bincount(model.labels_) for model in scan.models.values()]
    n_groups = np.array([np.count_nonzero(x > STRAYS) for x in sizes])
    if n_groups.max() < 2 or sizes[0].sum() < 10 * STRAYS:
        return scan.best_silhouette
    best = np.where(n_groups > 1, np.nan_to_num(scan.silhouette, nan=-1), -np.inf).argmax()
    return int(scan.k[n_groups == n_groups[best]][0])


def sample_rows(n_rows: int, size: int, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).choice(n_rows, min(size, n_rows), replace=False))


def _scan(Z: np.ndarray, template: CentreClusterer, seed: int) -> KScan:
    most = min(len(distinct_rows(Z, SCAN_LIMITS[-1])), len(Z) // 2)
    if most < 2:
        raise ValueError("There are too few distinct rows to choose K from; give -k.")
    parts: list[KScan] = []
    first = 1
    for last in SCAN_LIMITS:
        parts.append(scan_k(Z, template, range(first, min(last, most) + 1), random_state=seed))
        scan = KScan(
            np.concatenate([part.k for part in parts]),
            np.concatenate([part.sse for part in parts]),
            np.concatenate([part.silhouette for part in parts]),
            {k: model for part in parts for k, model in part.models.items()},
        )
        if last >= most or choose_k(scan) < last - 1:
            break
        first = last + 1
    return scan
