"""Assign new rows to the clusters of a saved model, and report drift."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmkmeans.files.atomic import atomic_folder, write_json
from swarmkmeans.files.drift import Drift, measure_drift
from swarmkmeans.files.labels import label_series, note_series, write_labels
from swarmkmeans.files.model import Model
from swarmkmeans.files.provenance import provenance
from swarmkmeans.files.reader import Source, read_table
from swarmkmeans.files.row_states import FAR
from swarmkmeans.files.samples import Samples, match_samples
from swarmkmeans.files.table import Names, split_commas

OUTPUTS = ("labels.csv", "summary.json")
FORMAT_VERSION = 1


@dataclass(repr=False)
class Prediction:
    """The result of `predict_table`.

    Attributes
    ----------
    labels : pandas.Series
        The cluster of each row of the table; <NA> where it has none.
    drift : Drift
        Whether the rows differ from the fitted ones (`detected`), and how (`reasons`).
    summary : dict
        The content of summary.json.
    notes : list of str
        What the command prints.
    row_notes : pandas.Series
        For each row, why it has no cluster or that it lacks values; "" for most.
    """

    labels: pd.Series
    drift: Drift
    summary: dict[str, Any]
    notes: list[str]
    row_notes: pd.Series

    def __repr__(self) -> str:
        return "\n".join(self.notes)


def predict_table(
    model: str | Path | Model,
    source: Source,
    *,
    out: str | Path | None = None,
    force: bool = False,
    missing: Names = None,
    keep_far_rows: bool = False,
    **reading: Any,
) -> Prediction:
    """Assign the rows of a table to a model's clusters, matching its columns by name.

    Parameters
    ----------
    model : path or Model
        A model.json, the folder that holds it, or the `model` of a `Clustering`.
    source : path, array, or table of pandas, polars or pyarrow
    out : path, default=None
        The folder for the results. Without it, no file is written.
    force : bool, default=False
        Replace an earlier result in `out`.
    missing : str or list, default=None
        Codes for a missing value, besides the model's.
    keep_far_rows : bool, default=False
        Give a cluster also to rows far outside the range of the fitted ones.
    **reading
        `sheet`, `encoding`, `decimal` and `header_row`, where they differ from the fit's.

    Returns
    -------
    Prediction

    Examples
    --------
    >>> import pandas as pd
    >>> from swarmkmeans import cluster_table, predict_table
    >>> fit = cluster_table(pd.DataFrame({"width": [1.0, 1.2, 0.9, 8.0, 8.3]}), k=2)
    >>> predict_table(fit.model, pd.DataFrame({"width": [7.5, 1.1]})).labels.tolist()
    [1, 0]
    """
    inputs = [source] if isinstance(source, str | Path) else []
    if not isinstance(model, Model):
        path = Path(model) / "model.json" if Path(model).is_dir() else Path(model)
        inputs.append(path)
        model = Model.load(path)
    codes = [*model.missing, *split_commas(missing)]
    if out is None:
        return _predict(model, _read(model, source, codes, keep_far_rows, reading))[0]
    if (Path(out) / "model.json").exists():
        raise FileExistsError(f"{out} holds the results of a fit; choose another --out.")
    with atomic_folder(out, OUTPUTS, force=force, inputs=inputs) as draft:
        data = _read(model, source, codes, keep_far_rows, reading)
        prediction, labels = _predict(model, data)
        write_labels(draft / "labels.csv", data, {"cluster": labels})
        write_json(draft / "summary.json", prediction.summary)
    return prediction


def _read(
    model: Model, source: Source, codes: list[str], keep_far_rows: bool, reading: dict[str, Any]
) -> Samples:
    """Read the table as the fitted one was read, unless it was saved in another way."""

    def match(options: dict[str, Any]) -> Samples:
        table, columns = read_table(source, **options), model.columns
        if table.separator != model.separator or table.decimal:
            columns = [replace(column, decimal=None) for column in columns]
        return match_samples(table, columns, codes, keep_far_rows)

    given = {option: value for option, value in reading.items() if value is not None}
    if model.reading:
        with suppress(ValueError):
            return match(model.reading | given)
    return match(given)


def _predict(model: Model, data: Samples) -> tuple[Prediction, np.ndarray]:
    labels, distances = model.assign(data.X)
    n_far = int((data.states == FAR).sum())
    drift = measure_drift(model.baseline, data.features, data.X, labels, distances, n_far)
    summary = {
        "format_version": FORMAT_VERSION,
        **data.account(),
        "k": len(model.centres),
        "sse": float(distances.sum()),
        "cluster_sizes": np.bincount(labels, minlength=len(model.centres)).tolist(),
        "drift": asdict(drift),
        "platform": provenance(),
    }
    notes = [*data.notes(), *drift.notes()]
    return Prediction(label_series(data, labels), drift, summary, notes, note_series(data)), labels
