"""A clustering in words and as summary.json."""

from typing import Any

import numpy as np

from swarmkmeans.commands.evidence import Evidence
from swarmkmeans.commands.fitting import SCAN_ROWS, STRAYS, Fit
from swarmkmeans.files.provenance import provenance
from swarmkmeans.files.scaling import SCALINGS
from swarmkmeans.files.table import counted, listing

FORMAT_VERSION = 1
CLEAR, WEAK = 0.5, 0.25  # mean silhouettes
STABLE = 0.9  # adjusted Rand index
LOPSIDED = 0.9  # of the rows, in one cluster


def describe(fit: Fit, evidence: Evidence, scale: str) -> dict[str, str]:
    """A sentence for each finding that applies, by topic."""
    found = {}
    if fit.scan:
        found["k"] = _choice_of_k(fit)
    if trust := _trust_in_k(fit, evidence):
        found["trust"] = trust
    if hint := _two_valued_hint(fit):
        found["hint"] = hint
    space = f"the features {SCALINGS[scale]}"
    if fit.variance_kept is not None:
        components = counted(fit.Z.shape[1], "principal component")
        space += f" and reduced to {components} ({fit.variance_kept:.0%} of the variance)"
    sizes = listing([f"{size:,}" for size in fit.sizes])
    if fit.k > 8:
        sizes = f"{fit.sizes.min():,} to {fit.sizes.max():,}"
    found["result"] = (
        f"{counted(fit.k, 'cluster')} of {sizes} rows. The SSE is {number(fit.sse)}, with {space}."
    )
    if hasattr(fit.estimator, "outliers_"):
        outliers = counted(int(fit.estimator.outliers_.sum()), "outlying row")
        found["outliers"] = f"Gave less weight to {outliers}; labels.csv marks them."
    if (mean := evidence.silhouette) is not None:
        found["silhouette"] = f"The mean silhouette is {mean:.3f}{_reading(fit, evidence, mean)}."
    found["stability"] = _stability(fit, evidence)
    if scores := evidence.class_scores:
        found["classes"] = (
            f"Against the known classes: accuracy {scores['accuracy']:.1%}, "
            f"adjusted Rand index {scores['ari']:.3f}, NMI {scores['nmi']:.3f}."
        )
    return found


def _choice_of_k(fit: Fit) -> str:
    assert fit.scan is not None
    scan = fit.scan
    sample = f" on {SCAN_ROWS:,} sampled rows" if len(fit.Z) > SCAN_ROWS else ""
    passed_over = (
        f", apart from K = {scan.best_silhouette}, which only adds clusters of stray rows"
        if scan.best_silhouette != fit.k
        else ""
    )
    return (
        f"Chose K = {fit.k}: of K = {scan.k[0]} to {scan.k[-1]}{sample}, it has the highest "
        f"mean silhouette ({scan.silhouette[scan.k == fit.k][0]:.3f}){passed_over}."
    )


def _trust_in_k(fit: Fit, evidence: Evidence) -> str | None:
    if evidence.is_one_cloud:
        return (
            f"The data shows no clusters{'' if fit.scan else f' at K = {fit.k}'}: one cloud of "
            "random rows with the same spread splits as well. Take these as slices of one group."
        )
    if not fit.scan:
        return None
    if fit.scan.knee != fit.k:
        return (
            f"The two rules disagree: the knee of the SSE curve is at K = {fit.scan.knee}. "
            f"Take K as a guess, and compare with -k {fit.scan.knee}."
        )
    if (evidence.silhouette or 0) > CLEAR:
        return "The knee of the SSE curve agrees, so this K is well supported."
    return "The knee of the SSE curve agrees, but with no wide gaps another K may serve as well."


def _two_valued_hint(fit: Fit) -> str | None:
    """Name a column such as a coded gender if it, and not the measurements, draws the borders."""
    X, labels = fit.data.X[:SCAN_ROWS], fit.labels[:SCAN_ROWS]
    if fit.k < 2 or len(fit.data.columns) < 2:
        return None
    owners = [column.name for column in fit.data.columns for _ in column.features]
    for name, x in zip(owners, X.T, strict=True):
        known = ~np.isnan(x)
        if len(values := np.unique(x[known])) == 2:
            low, high = (set(labels[x == value]) for value in values)
            if not low & high and (fit.k == 2 or min(len(low), len(high)) > 1):
                return (
                    f"The column {name} has only two values and no cluster mixes them, so it may "
                    "just split each group in two. To see the groups without it, --drop it."
                )
    return None


def _reading(fit: Fit, evidence: Evidence, mean: float) -> str:
    """A few rows far from the rest give a high silhouette, however the others lie."""
    n, largest = fit.sizes.sum(), fit.sizes.max()
    if mean > WEAK and largest >= LOPSIDED * n:
        return f", mostly because all rows but {n - largest:,} are in one cluster"
    if mean > WEAK and n >= 10 * STRAYS and (strays := fit.sizes[fit.sizes <= STRAYS].sum()):
        return f", but {counted(strays, 'stray row')} took a cluster; check labels.csv"
    if mean > CLEAR and evidence.is_one_cloud:
        return ", which slices of one group also reach"
    reading = "are well separated" if mean > CLEAR else "touch" if mean > WEAK else "overlap"
    return f": the clusters {reading}"


def _stability(fit: Fit, evidence: Evidence) -> str:
    lowest = evidence.reruns.ari.min()
    reruns = f"{len(evidence.reruns)} other seeds"
    if len(evidence.rows) < len(fit.Z):
        reruns += f", on {len(evidence.rows):,} sampled rows,"
    if lowest == 1:
        return f"{reruns} all give the same clusters."
    reading = "nearly the same clusters" if lowest >= STABLE else "clusters that differ from these"
    return f"{reruns} give {reading} (lowest adjusted Rand index {lowest:.3f})."


def number(value: float) -> str:
    """Four significant digits or more, and no exponent at everyday sizes."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e13 else f"{value:,.5g}"


def to_summary(fit: Fit, evidence: Evidence, settings: dict[str, Any]) -> dict[str, Any]:
    scan = fit.scan and {
        "k": fit.scan.k.tolist(),
        "sse": fit.scan.sse.tolist(),
        "silhouette": [x if x == x else None for x in fit.scan.silhouette.tolist()],
        "knee": fit.scan.knee,
    }
    return {
        "format_version": FORMAT_VERSION,
        **fit.data.account(),
        **settings,
        "k": fit.k,
        "sse": fit.sse,
        "cluster_sizes": fit.sizes.tolist(),
        "n_rows_sampled": len(evidence.rows),
        "silhouette": evidence.silhouette,
        "shows_no_clusters": evidence.is_one_cloud,
        **evidence.class_scores,
        "stability": evidence.reruns.to_dict("records"),
        "k_scan": scan,
        "platform": provenance(),
    }
