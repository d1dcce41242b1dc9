"""An optimizer from a user's file, named on the command line as `file.py:Class`."""

import hashlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from swarmkmeans.optimizers import get_optimizer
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


def _run(file: Path) -> ModuleType:
    """Run the file as it is now; `import` could serve a copy from before the last edit."""
    source, path = file.read_bytes(), file.resolve()
    module = ModuleType(f"own_optimizer_{hashlib.sha256(source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:  # it may import its neighbours
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {f.lineno}" for f in frames if f.filename == str(path)][-1:])
        raise ValueError(f"{file}{line}: {type(error).__name__}: {error}") from error
    return module
