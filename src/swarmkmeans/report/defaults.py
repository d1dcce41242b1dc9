"""Read a notebook's parameters from its source, without running it."""

import ast
import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbformat import NotebookNode


class Computed(str):
    """The source text of a default that only the notebook's kernel can work out."""


def default_parameters(notebook: "NotebookNode") -> dict[str, Any]:
    """The names that the cell tagged `parameters` assigns, with their values."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return assignments("\n".join(cell.source for cell in cells))


def assignments(source: str) -> dict[str, Any]:
    """The names that some code assigns at its top level, with their values."""
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                found.update(_assigned(target, node.value))
    return found


def _assigned(target: ast.expr, value: ast.expr) -> dict[str, Any]:
    if isinstance(target, ast.Tuple):
        values = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
        return {
            name: default
            for pair in zip(target.elts, values, strict=False)
            for name, default in _assigned(*pair).items()
        }
    if not isinstance(target, ast.Name):
        return {}
    try:
        default = with_lists(ast.literal_eval(value))
        json.dumps(default, allow_nan=False)  # it goes into the manifest
    except (ValueError, TypeError):
        default = Computed(ast.unparse(value))
    return {target.id: default}


def with_lists(value: Any) -> Any:
    """`value` with lists for its tuples, which papermill would inject as text."""
    if isinstance(value, dict):
        return {key: with_lists(item) for key, item in value.items()}
    return [with_lists(item) for item in value] if isinstance(value, list | tuple) else value
