"""An optimizer from a user's file, named on the command line as `file.py:Class`."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import numpy as np

from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.optimizers import check_optimizer, get_optimizer
from swarmkmeans.search import Optimizer
from swarmkmeans.search.settings import check_choice


def own_file(method: str) -> Path | None:
    """The file that `method` names, if it is not a built-in one."""
    file, _, _ = method.rpartition(":")
    if method.endswith(".py"):
        raise ValueError(f"Name the class too, as in {method}:MyOptimizer.")
    return Path(file) if file else None


def load_optimizer(method: str) -> Optimizer:
    """The optimizer of a built-in name or of `file.py:Class`, with its default settings."""
    file = own_file(method)
    if file is None:
        return get_optimizer(method)
    name = method.rpartition(":")[2]
    classes = {
        key: value
        for key, value in vars(_run(file)).items()
        if isinstance(value, type) and issubclass(value, Optimizer) and value is not Optimizer
    }
    check_choice(f"subclass of Optimizer in {file.name}", name, classes)
    try:
        return get_optimizer(classes[name]())
    except TypeError as error:
        raise ValueError(f"Give every setting of {name} a default: {error}") from error


def vet_optimizer(method: str) -> list[str]:
    """Try a user's optimizer out: a crash is an error, and a broken promise a line of warning."""
    optimizer = load_optimizer(method)
    if file := own_file(method):
        with _blaming(file):
            rows = np.random.default_rng(0).random((20, 2))
            SwarmKMeans(3, optimizer, max_evals=500, random_state=0).fit(rows)
        try:
            check_optimizer(optimizer)
        except Exception as broken:  # its awkward problems may never come up in a race
            return [f"Warning: check_optimizer({type(optimizer).__name__}()) fails: {broken}"]
    return []


def _run(file: Path) -> ModuleType:
    """Run the file as it is now; `import` could serve a copy from before the last edit."""
    source, path = file.read_bytes(), file.resolve()
    module = ModuleType(f"own_optimizer_{hashlib.sha256(source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:  # it may import its neighbours
        sys.path.append(str(path.parent))
    with _blaming(file):
        exec(compile(source, path, "exec"), vars(module))
    return module


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    """Turn an error in the user's code into one line that names the place."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if f.filename == str(file.resolve())]
        raise ValueError(f"{file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
