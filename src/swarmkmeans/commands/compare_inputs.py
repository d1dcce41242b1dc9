"""The data sets and optimizers of a comparison, from built-in names and a user's files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from swarmkmeans.commands.own_optimizer import load_optimizer, own_file
from swarmkmeans.optimizers import parse_spec
from swarmkmeans.search import Optimizer
from swarmkmeans.study import race
from swarmkmeans.study.catalogue import load_data, read_data
from swarmkmeans.study.datasets import Dataset


def is_file(source: str | Path) -> bool:
    """Whether `source` means a file, and not a built-in data set."""
    path = Path(source)
    return bool(path.suffix) or len(path.parts) > 1 or path.is_file()


def load_problems(
    sources: Sequence[str | Path], k: Sequence[int], scale: str, reading: Mapping[str, Any]
) -> tuple[list[Dataset], list[str]]:
    """A scaled data set for each file or built-in name, and notes on what was left out.

    `k` holds one number for all, one for each, or none for the numbers of their classes.
    `reading` goes to `load_samples`.
    """
    if len(k) not in (0, 1, len(sources)):
        raise ValueError(f"Give -k once, or once for each of the {len(sources)} data sets.")
    counts = np.broadcast_to(np.array(k or None), len(sources)).tolist()
    problems: dict[tuple[Any, int], Dataset] = {}
    for source, clusters in zip(sources, counts, strict=True):
        if is_file(source):
            origin = str(Path(source).resolve())
            data = read_data(Path(source), clusters, **reading).scaled(scale)
        else:
            origin, data = str(source).lower(), load_data(source, clusters, scaling=scale)
        if (origin, data.k) in problems:
            raise ValueError(f"{source} is named twice, and would count twice in the tests.")
        if len(np.unique(data.X, axis=0)) <= data.k:
            raise ValueError(f"A race at K = {data.k} needs more distinct rows than {source} has.")
        if any(data.name == other.name and origin != key[0] for key, other in problems.items()):
            data = replace(data, name=f"{data.name} ({len(problems) + 1})")
        problems[origin, data.k] = data
    return list(problems.values()), [note for data in problems.values() for note in data.notes]


def load_optimizers(methods: Sequence[str]) -> dict[str, Optimizer]:
    """The optimizers by the names that tables print: the user's own first, under their class's."""
    methods = list(dict.fromkeys(methods))
    built_in = {race.title(m): load_optimizer(m) for m in methods if not own_file(m)}
    own: dict[str, Optimizer] = {}
    for method in filter(own_file, methods):
        spec = parse_spec(method)
        settings = [f"{setting}={value}" for setting, value in spec.settings.items()]
        name = ", ".join([spec.name.rpartition(":")[2], *settings])
        is_taken = name in (*own, *built_in, race.MEMETIC)
        own[method if is_taken else name] = load_optimizer(method)
    return own | built_in
