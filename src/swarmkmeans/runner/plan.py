"""Choose the notebooks of a run and check their parameters, before any work."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat

from swarmkmeans.report.defaults import default_parameters, with_lists
from swarmkmeans.runner.execute import Execution
from swarmkmeans.runner.inputs import is_file, locate
from swarmkmeans.runner.parameters import check_kind, from_text
from swarmkmeans.search.settings import check_choice
from swarmkmeans.study.shipped import shipped

SUMMARY = "00_summary"


def choose_notebooks(only: Sequence[str] = (), folder: Path | None = None) -> list[Path]:
    """The notebooks of `folder` or of our study in reading order, or those that `only` names."""
    if folder is not None and not folder.is_dir():
        advice = "use --only for one notebook" if folder.exists() else "`swarmkmeans new` makes one"
        raise ValueError(f"{folder} is not a folder of notebooks; {advice}.")
    known = sorted((folder or shipped("notebooks")).glob("[!.]*.ipynb"))
    if not known:
        raise ValueError(f"{folder} holds no notebook.")
    chosen = {path.resolve(): path for path in ([_find(name, known) for name in only] or known)}
    if len({path.stem for path in chosen}) < len(chosen):
        raise ValueError("Two notebooks have the same name, so their results would collide.")
    return sorted(chosen.values(), key=lambda path: path.stem)


def _find(name: str, known: Sequence[Path]) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    stems = {path.stem: path for path in known}
    stem = next((s for s in stems if name in (f"{s}.ipynb", *s.split("_", 1))), name)
    check_choice("notebook", stem, stems)
    return stems[stem]


def is_ours(notebook: Path) -> bool:
    """Whether a notebook belongs to the study of the four articles."""
    return notebook.resolve().parent == shipped("notebooks").resolve()


def own_title(folder: Path) -> str:
    """The first heading of a folder's README, or else the folder's name."""
    readme = folder / "README.md"
    text = readme.read_text(encoding="utf-8-sig", errors="replace") if readme.exists() else ""
    heading = re.search(r"^# +(.+)", text, re.MULTILINE)
    return heading[1].strip() if heading else folder.resolve().name


def plan(
    paths: Iterable[Path], values: Mapping[str, Any], typed: Mapping[str, str] | None = None
) -> list[Execution]:
    """An execution for each notebook, with those settings that it has a parameter for.

    `values` are Python's own; `typed` is the text of `-p NAME VALUE`, and comes second.
    """
    executions, known, typed = [], {"quick"}, typed or {}
    for path in paths:
        try:
            notebook = nbformat.read(path, as_version=4)
            defaults = default_parameters(notebook)
        except (ValueError, SyntaxError, nbformat.ValidationError) as error:
            raise ValueError(f"Cannot read {path.name} and its parameters: {error}") from error
        known.update(defaults)
        given = {
            # A file's name may hold commas and brackets.
            name: repr(text) if is_file(text) else text
            for name, text in typed.items()
            if name in defaults
        }
        directory, located = locate(
            {name: from_text(name, text, defaults[name]) for name, text in given.items()},
            home=None if is_ours(path) else path.parent,
        )
        parameters = {name: with_lists(x) for name, x in values.items() if name in defaults}
        parameters |= located
        for name, value in parameters.items():
            check_kind(name, value, defaults[name])
        executions.append(Execution(path, notebook, parameters, directory))
    for name in [*values, *typed]:
        check_choice("parameter", name, sorted(known))
    return executions
