"""Find a data set by its built-in name, or read it from a user's table."""

from pathlib import Path
from typing import Any

import pandas as pd

from swarmkmeans.cluster.validation import check_choice
from swarmkmeans.files.samples import load_samples
from swarmkmeans.study import datasets, franti, synthetic, uci
from swarmkmeans.study.datasets import Dataset

_BUNDLED = ("iris", "wine", "wdbc", "digits", "mnist")
_GENERATED = ("g3", "moons", "rings", "blobs", "grid", "overlapping", "uneven")
_DOWNLOADED = {name.lower(): name for name in franti.NAMES}
DATA_NAMES = (*_BUNDLED, *uci.NAMES, *_GENERATED, *_DOWNLOADED)


class UnavailableError(ConnectionError):
    """A data set has to be downloaded, and could not be."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} is not available: {reason}.")
        self.name, self.reason = name, reason


def load_data(
    data: str | Path | Dataset,
    k: int | None = None,
    label: str | None = None,
    scaling: str = "none",
    *,
    seed: int = 0,
    **reading: Any,
) -> Dataset:
    """Load a built-in data set, or any table that `swarmkmeans cluster` reads.

    Parameters
    ----------
    data : str, Path or Dataset
        One of `DATA_NAMES`, in any case, or the path of a table.
    k : int, default=the number of classes
        The number of clusters.
    label : str, default=None
        The table's column of true classes. Built-in sets bring their own.
    scaling : {"none", "minmax", "zscore", "zscore-ddof1", "robust"}, default="none"
        How each feature is scaled.
    seed : int, default=0
        The draw of a generated set, such as "g3" or "moons".
    **reading
        Options for reading a table, as in `cluster_table`.

    Returns
    -------
    Dataset
        Its `notes` name the rows and columns of a table that were left out.

    Examples
    --------
    >>> from swarmkmeans.study import load_data
    >>> print(load_data("wine", scaling="zscore"))
    z-scored Wine, K = 3
    """
    if isinstance(data, Dataset):
        found = data
    elif str(data).lower() in DATA_NAMES or not (Path(data).suffix or Path(data).is_file()):
        found = _built_in(str(data).lower(), seed)
    else:
        found = read_data(Path(data), k, label=label, **reading)
    found = found if k is None else found.with_k(k)
    if found.k > len(found.X):
        raise ValueError(f"{found.name} has {len(found.X)} rows, too few for K = {found.k}.")
    return found.scaled(scaling)


def _built_in(name: str, seed: int) -> Dataset:
    check_choice("data set", name, DATA_NAMES)
    if name in _BUNDLED:
        return getattr(datasets, name)()
    if name in _GENERATED:
        return getattr(synthetic, name)(seed)
    if name in uci.NAMES:
        return uci.load_uci(name)
    found, missing = franti.load_franti([_DOWNLOADED[name]])
    for title, reason in missing.items():
        raise UnavailableError(title, reason)
    return found[0]


def read_data(path: Path, k: int | None, **reading: Any) -> Dataset:
    """The complete rows of a user's table, unscaled. `reading` goes to `load_samples`."""
    table = load_samples(path, **reading)
    if k is None:
        k = 0 if table.classes is None else pd.Series(table.classes).nunique()
        if k < 2:
            raise ValueError(
                f"{path.name} does not say how many clusters it has. Give -k, or --label with its "
                "column of classes; in a notebook, set k or label."
            )
    return Dataset(
        table.name,
        table.X,
        k,
        table.classes,
        table.features,
        notes=table.notes(),
        is_one_hot=table.is_one_hot,
    )
