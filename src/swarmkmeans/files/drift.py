"""Do new rows look like those that a model was fitted on?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2_contingency

from swarmkmeans.files.scaling import moments
from swarmkmeans.files.table import counted, listing

# A change is drift only if it is both beyond chance and large enough to matter.
STANDARD_ERRORS = 4.0
P_VALUE = 1e-4
MEAN_SHIFT = 0.25  # standard deviations
DISTANCE_RATIO = 1.25
SHARE_MOVED = 0.1


@dataclass
class Baseline:
    """Summaries of the fitted rows. Distances are squared, to the nearest centre."""

    cluster_sizes: np.ndarray
    feature_means: np.ndarray
    feature_deviations: np.ndarray
    distance_mean: float
    distance_deviation: float
    distance_99th_percentile: float

    @classmethod
    def of(cls, X: np.ndarray, labels: np.ndarray, distances: np.ndarray, k: int) -> "Baseline":
        return cls(
            np.bincount(labels, minlength=k),
            *moments(X),
            float(distances.mean()),
            float(distances.std()),
            float(np.quantile(distances, 0.99)),
        )


@dataclass
class Drift:
    detected: bool
    reasons: list[str]
    distance_ratio: float | None  # None if every fitted row lay on a centre
    n_far_rows: int
    share_moved: float  # of rows, between clusters
    mean_shifts: dict[str, float]  # in standard deviations of the fitted rows

    def notes(self) -> list[str]:
        verdict = f"Drift: {'; '.join(self.reasons)}." if self.detected else "No drift found."
        far = counted(self.n_far_rows, "row")
        return [verdict, f"Further from their centre than 99% of the fitted rows: {far}."]


def measure_drift(
    baseline: Baseline,
    features: list[str],
    X: np.ndarray,
    labels: np.ndarray,
    distances: np.ndarray,
    n_set_aside: int,
) -> Drift:
    """Compare the rows that got a cluster. `n_set_aside` more lay too far out to get one."""
    reasons = []
    if n_set_aside > SHARE_MOVED * (len(X) + n_set_aside):
        reasons.append(f"{counted(n_set_aside, 'row')} far outside the range of the fitted ones")
    if not len(X):
        return Drift(bool(reasons), reasons, None, 0, 0.0, {})
    before = baseline.cluster_sizes
    after = np.bincount(labels, minlength=len(before))
    n, k = before.sum(), len(before)
    chance = STANDARD_ERRORS * np.sqrt(1 / n + 1 / len(X))

    # Centres sit closer to the rows that they were fitted on than to fresh ones.
    expected = baseline.distance_mean * (n + k) / max(n - k, 1)
    mean = float(distances.mean())
    ratio = mean / baseline.distance_mean if baseline.distance_mean else None
    if mean > max(DISTANCE_RATIO * expected, expected + chance * baseline.distance_deviation):
        size = f" ({ratio:,.1f} times the mean squared distance)" if ratio else ""
        reasons.append(f"rows lie further from the centres{size}")

    deviations = np.where(baseline.feature_deviations > 0, baseline.feature_deviations, 1)
    counts = np.count_nonzero(~np.isnan(X), axis=0)
    shifts = np.where(counts, moments(X)[0] - baseline.feature_means, 0) / deviations
    least = np.maximum(MEAN_SHIFT, STANDARD_ERRORS * np.sqrt(1 / n + 1 / np.maximum(counts, 1)))
    moved = [j for j in np.argsort(-abs(shifts)) if abs(shifts[j]) > least[j]]
    if moved:
        named = [f"{features[j]} ({shifts[j]:+,.1f} SD)" for j in moved]
        reasons.append(f"the mean has moved in {listing(named, 5)}")

    share_moved = float(abs(after / after.sum() - before / n).sum() / 2)
    counts = np.array([before, after])[:, before + after > 0]
    if share_moved > SHARE_MOVED and chi2_contingency(counts).pvalue < P_VALUE:
        reasons.append(f"the clusters' shares have changed by {share_moved:.0%} of the rows")

    n_far = int((distances > baseline.distance_99th_percentile).sum())
    by_name = dict(zip(features, shifts.tolist(), strict=True))
    return Drift(bool(reasons), reasons, ratio, n_far, share_moved, by_name)
