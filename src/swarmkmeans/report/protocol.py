"""The settings under which a notebook tests an article, and how a run departs from them.

They are recorded apart from the notebook, since users change its first cell in place.
`python -m swarmkmeans.report.protocol` records the notebooks' present defaults.
"""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from swarmkmeans.files.atomic import write_text
from swarmkmeans.report.defaults import assignments, default_parameters
from swarmkmeans.study.catalogue import load_data
from swarmkmeans.study.shipped import shipped

PROTOCOLS = shipped("data/protocols")


def changed_settings(notebook: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters whose values are not the recorded ones. A user's own notebook has none."""
    file = PROTOCOLS / f"{notebook}.json"
    recorded = json.loads(file.read_bytes()) if file.exists() else {}
    values = {name: as_json(variables.get(name)) for name in recorded if name != "quick"}
    changed = {name: value for name, value in values.items() if value != recorded[name]}
    data = None if "data" in changed else values.get("data")
    if (
        "k" in changed
        and isinstance(data, str)
        and changed["k"] == load_data(data, recorded["k"]).k
    ):
        del changed["k"]  # the default, spelt out
    return changed


def only_resamples(name: str) -> bool:
    """Whether a parameter changes which runs are made, and not what they test."""
    return name == "seed" or name.endswith(("repeats", "draws"))


def injected_names(variables: Mapping[str, Any]) -> set[str]:
    """The parameters that papermill has set, in the cell that it adds."""
    cells = [cell for cell in variables.get("In", []) if cell.startswith("# Parameters\n")]
    return {name for cell in cells for name in assignments(cell)}


def as_json(value: Any) -> Any:
    """A value as JSON would hold it."""

    def text(other: Any) -> str:
        return other.name if isinstance(other, PurePath) else str(other)

    return json.loads(json.dumps(value, default=text))


if __name__ == "__main__":
    import nbformat  # slow to import, and every notebook imports this file

    for path in shipped("notebooks").glob("[0-9]*.ipynb"):
        defaults = default_parameters(nbformat.read(path, as_version=4))
        lines = [f" {json.dumps(name)}: {json.dumps(x)}" for name, x in defaults.items()]
        write_text(PROTOCOLS / f"{path.stem}.json", "{\n" + ",\n".join(lines) + "\n}\n")
