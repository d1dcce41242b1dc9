"""Find optimizers by the names of this folder's files."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from sklearn.base import clone

from ..search import Optimizer
from ..search.settings import check_choice


def optimizer_names() -> list[str]:
    """Return every name that `optimizer=` accepts, in alphabetical order."""
    return list(_classes())


def get_optimizer(optimizer: str | Optimizer, **settings: Any) -> Optimizer:
    """Return the optimizer of that name, or the object given; with settings, a changed copy."""
    if isinstance(optimizer, str):
        check_choice("optimizer", optimizer, _classes())
        optimizer = _classes()[optimizer](**settings)
    elif not isinstance(optimizer, Optimizer):
        raise TypeError(
            "optimizer must be a name, such as 'rime', or an instance of a subclass of "
            f"Optimizer, such as Rime(), not {optimizer!r}."
        )
    elif settings:
        optimizer = clone(optimizer).set_params(**settings)
    assert isinstance(optimizer, Optimizer)
    optimizer.check_settings()
    return optimizer


@cache
def _classes() -> dict[str, type[Optimizer]]:
    classes = {}
    for file in iter_modules([str(Path(__file__).parent)]):
        if file.name.startswith("_"):
            continue
        module = import_module(f".{file.name}", __package__)
        own = [v for v in vars(module).values() if isinstance(v, type) and issubclass(v, Optimizer)]
        own = [cls for cls in own if cls.__module__ == module.__name__]
        if own:  # the last, since any before it are its bases
            classes[file.name.replace("_", "-")] = own[-1]
    return classes
