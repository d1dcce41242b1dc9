"""Cluster a user's table, and write labels, centres, a model, a summary and a report."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmkmeans.cluster.validation import check_choice, check_count
from swarmkmeans.commands.evidence import gather_evidence
from swarmkmeans.commands.findings import describe, to_summary
from swarmkmeans.commands.fitting import MAX_K, Fit, fit_samples
from swarmkmeans.commands.methods import make_estimator
from swarmkmeans.commands.profiles import portraits
from swarmkmeans.files.atomic import atomic_folder, write_json, write_text
from swarmkmeans.files.labels import free_name, label_series, note_series, write_labels
from swarmkmeans.files.model import Model
from swarmkmeans.files.reader import Source
from swarmkmeans.files.samples import load_samples
from swarmkmeans.files.scaling import SCALINGS
from swarmkmeans.files.spreadsheet import write_csv
from swarmkmeans.search import Optimizer

OUTPUTS = ("labels.csv", "centres.csv", "model.json", "summary.json", "report.html")
REMEMBERED = ("sheet", "encoding", "header_row")


@dataclass(repr=False)
class Clustering:
    """The result of `cluster_table`.

    Attributes
    ----------
    labels : pandas.Series
        The cluster of each row of the table, from 0 for the largest; <NA> where it has none.
    centres : pandas.DataFrame
        Clusters by features, in the table's own units.
    model : Model
        What `predict_table` needs.
    summary : dict
        The content of summary.json.
    notes : list of str
        What the command prints.
    row_notes : pandas.Series
        For each row, why it has no cluster or that it lacks values; "" for most.
    """

    labels: pd.Series
    centres: pd.DataFrame
    model: Model
    summary: dict[str, Any]
    notes: list[str]
    row_notes: pd.Series

    def __repr__(self) -> str:
        return "\n".join(self.notes)


def cluster_table(
    source: Source,
    k: int | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    method: str | Optimizer = "memetic",
    hybrid: str | None = None,
    scale: str = "zscore",
    pca: float | None = None,
    outlier_weights: bool = False,
    seed: int = 0,
    tell: Callable[[list[str]], None] = lambda lines: None,
    **reading: Any,
) -> Clustering:
    """Cluster a table as `swarmkmeans cluster` does, with the same options.

    Parameters
    ----------
    source : path, array, or table of pandas, polars or pyarrow
    k : int, default=None
        The number of clusters. None scans for it.
    out : path, default=None
        The folder for the results. Without it, no file is written.
    force : bool, default=False
        Replace an earlier result in `out`.
    method : str or Optimizer, default="memetic"
        "memetic", "kmeans", an optimizer or its name, or "FILE.py:Class".
    hybrid : {"none", "final", "inside", "matched", "merged"}, default=None
        How a swarm works with K-means, as in `SwarmKMeans`. None means "final".
    scale : {"zscore", "minmax", "robust", "none"}, default="zscore"
    pca : float, default=None
        The number of principal components to keep, or a share of the variance such as 0.95.
    outlier_weights : bool, default=False
        Let outlying rows pull the centres less.
    seed : int, default=0
    tell : callable, default does nothing
        Is given lists of notes as they become known.
    **reading
        `columns`, `drop`, `label`, `one_hot`, `missing`, `sheet`, `encoding`, `decimal`,
        `header_row` and `keep_far_rows`, as docs/commands.md describes them.

    Returns
    -------
    Clustering

    Examples
    --------
    >>> import pandas as pd
    >>> from swarmkmeans import cluster_table
    >>> parts = pd.DataFrame({"width": [1.0, 1.2, 0.9, 8.0, 8.3], "mass": [5, 6, None, 20, 21]})
    >>> cluster_table(parts, k=2).labels.tolist()
    [0, 0, 0, 1, 1]
    """
    check_count("k", k, optional=True)
    check_count("seed", seed, minimum=0)
    check_choice("scale", scale, SCALINGS)
    if k is not None and k > MAX_K:
        raise ValueError(f"-k {k} is past the limit of {MAX_K:,} clusters.")
    estimator = make_estimator(method, hybrid, outlier_weights, seed)
    settings = {
        "method": str(method).replace("\\", "/").rpartition("/")[2],  # without a user's folders
        "hybrid": None if method in ("memetic", "kmeans") else hybrid or "final",
        "scale": scale,
        "pca": pca,
        "outlier_weights": outlier_weights,
        "seed": int(seed),
    }
    inputs = [source] if isinstance(source, str | Path) else []
    folder = None if out is None else atomic_folder(out, OUTPUTS, force=force, inputs=inputs)
    with folder or nullcontext() as draft:
        data = load_samples(source, keep_gaps=True, **reading)
        tell(data.notes())
        fit = fit_samples(data, k, estimator, scale, pca, seed)
        fit.model.reading = {x: reading[x] for x in REMEMBERED if reading.get(x) is not None}
        fit.model.separator = data.table.separator
        evidence = gather_evidence(fit, seed)
        findings = describe(fit, evidence, scale)
        tell(list(findings.values()))
        summary = to_summary(fit, evidence, settings | {"missing": data.missing})
        summary["cluster_descriptions"] = portraits(fit)
        centres = pd.DataFrame(fit.centres, columns=data.features).rename_axis("cluster")
        if draft:
            from swarmkmeans.commands.report import render_report  # loads matplotlib

            _write_tables(draft, fit, centres)
            fit.model.save(draft / "model.json")
            write_json(draft / "summary.json", summary)
            write_text(draft / "report.html", render_report(fit, evidence, findings, summary))
    notes = [*data.notes(), *findings.values()]
    labels = label_series(data, fit.labels)
    return Clustering(labels, centres, fit.model, summary, notes, note_series(data))


def _write_tables(folder: Path, fit: Fit, centres: pd.DataFrame) -> None:
    added = {"cluster": fit.labels}
    if hasattr(fit.estimator, "outliers_"):
        added = {"outlier": fit.estimator.outliers_.astype(np.int8)} | added
    write_labels(folder / "labels.csv", fit.data, added)
    renamed = {"cluster": free_name("cluster", {"cluster", *centres.columns})}
    write_csv(folder / "centres.csv", centres.rename(columns=renamed).reset_index())
