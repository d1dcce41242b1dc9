"""A clustering in words and as summary.json."""

from typing import Any

from swarmkmeans.commands.evidence import Evidence
from swarmkmeans.commands.fitting import SCAN_ROWS, Fit
from swarmkmeans.files.preprocessing import SCALES
from swarmkmeans.files.provenance import provenance
from swarmkmeans.files.table import counted, listing

FORMAT_VERSION = 1
CLEAR, WEAK = 0.5, 0.25  # mean silhouettes
STABLE = 0.9  # adjusted Rand index


def describe(fit: Fit, evidence: Evidence, scale: str) -> dict[str, str]:
    """A sentence for each finding that applies, by topic."""
    found = {}
    if scan := fit.scan:
        sample = f" on {SCAN_ROWS:,} sampled rows" if len(fit.Z) > SCAN_ROWS else ""
        knee = "agrees" if scan.knee == fit.k else f"is at K = {scan.knee}, also worth a look"
        found["k"] = (
            f"Chose K = {fit.k}: of K = {scan.k[0]} to {scan.k[-1]}{sample}, it has the highest "
            f"mean silhouette ({scan.silhouette[scan.k == fit.k][0]:.3f}). "
            f"The knee of the SSE curve {knee}."
        )
    space = f"the features {SCALES[scale]}"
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
        reading = "are well separated" if mean > CLEAR else "touch" if mean > WEAK else "overlap"
        found["silhouette"] = f"The mean silhouette is {mean:.3f}: the clusters {reading}."
    found["stability"] = _stability(fit, evidence)
    if scores := evidence.class_scores:
        found["classes"] = (
            f"Against the known classes: accuracy {scores['accuracy']:.1%}, "
            f"adjusted Rand index {scores['ari']:.3f}, NMI {scores['nmi']:.3f}."
        )
    return found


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


def summarise(fit: Fit, evidence: Evidence, settings: dict[str, Any]) -> dict[str, Any]:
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
        **evidence.class_scores,
        "stability": evidence.reruns.to_dict("records"),
        "k_scan": scan,
        "platform": provenance(),
    }
