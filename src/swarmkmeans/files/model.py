"""model.json: all that is needed to assign new rows, as plain JSON."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from swarmkmeans.files.atomic import write_json
from swarmkmeans.files.drift import Baseline
from swarmkmeans.files.features import Column
from swarmkmeans.files.gaps import has_gaps, nearest_with_gaps
from swarmkmeans.files.preprocessing import Preprocessing
from swarmkmeans.kernels.assign import nearest

FORMAT = "swarmkmeans-model"
FORMAT_VERSION = 2  # version 1 lacks the fields that have defaults, and reads as it is


@dataclass
class Model:
    columns: list[Column]
    missing: list[str]
    preprocessing: Preprocessing
    centres: np.ndarray  # after preprocessing
    baseline: Baseline
    reading: dict[str, Any] = field(default_factory=dict)  # sheet, encoding, header_row, if given
    separator: str | None = None  # of the fitted file

    def assign(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's cluster and its squared distance to that centre. X is in the user's units."""
        return assign(X, self.preprocessing, self.centres)

    def save(self, path: str | Path) -> None:
        content = json.loads(json.dumps(asdict(self), default=np.ndarray.tolist))
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _digest(content)}
        write_json(path, header | content)

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        try:
            content = json.loads(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path} is damaged, or is not a model.json: {error}.") from None
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise ValueError(f"{path} is not a model.json written by `swarmkmeans cluster`.")
        version, digest = content.pop("format_version", None), content.pop("sha256", None)
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(
                f"{path} has the newer format version {version}, and this swarmkmeans reads "
                f"version {FORMAT_VERSION}. Upgrade swarmkmeans."
            )
        if version not in (1, FORMAT_VERSION) or digest != _digest(content):
            raise ValueError(f"{path} is damaged: it has changed since it was written.")
        return cls(
            [Column(**column) for column in content["columns"]],
            content["missing"],
            Preprocessing(**_with_arrays(content["preprocessing"])),
            np.array(content["centres"], float),
            Baseline(**_with_arrays(content["baseline"])),
            content.get("reading", {}),
            content.get("separator"),
        )


def assign(
    X: np.ndarray, preprocessing: Preprocessing, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Labels and squared distances. A row with NaN is placed by the features that it has."""
    labels, distances = np.empty(len(X), np.int32), np.empty(len(X))
    unprojected = preprocessing.unproject(centres)
    for start in range(0, len(X), 16_384):  # in blocks, to need no copy of X
        Z = preprocessing.rescale(X[start : start + 16_384])
        gaps = has_gaps(Z)
        whole, partial = start + np.flatnonzero(~gaps), start + np.flatnonzero(gaps)
        if len(whole):
            labels[whole], distances[whole] = nearest(preprocessing.project(Z[~gaps]), centres)
        if len(partial):
            rows = Z[gaps]
            labels[partial], distances[partial] = nearest_with_gaps(rows, unprojected)
            if preprocessing.pca_components is not None:  # count only the components kept
                errors = np.nan_to_num(rows - unprojected[labels[partial]])
                distances[partial] = ((errors @ preprocessing.pca_components.T) ** 2).sum(axis=1)
    return labels, distances


def _digest(content: dict[str, Any]) -> str:
    """A checksum of the values, whatever the layout and whether 1.0 is written as 1."""
    values = json.loads(json.dumps(content), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _with_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array(x) if isinstance(x, list) else x for name, x in fields.items()}
