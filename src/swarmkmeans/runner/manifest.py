"""manifest.json: what made a run folder, and which files belong to it."""

import hashlib
import json
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from joblib import effective_n_jobs

from swarmkmeans.files.atomic import write_json
from swarmkmeans.files.provenance import provenance
from swarmkmeans.report.defaults import default_parameters
from swarmkmeans.runner.execute import Execution
from swarmkmeans.study.settings import Settings
from swarmkmeans.study.shipped import CHECKOUT

MANIFEST = "manifest.json"
FORMAT = "swarmkmeans-run"
FORMAT_VERSION = 1


def describe_run(
    executions: Sequence[Execution], settings: Settings, started: float
) -> dict[str, Any]:
    """The manifest but for its hashes. It names no host, user or absolute path."""
    parameters = {e.name: _parameters(e, settings.folder) for e in executions}
    notes = [path.read_text(encoding="utf-8") for path in sorted(settings.folder.glob("notes/*"))]
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "finished": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        "seconds": round(time.time() - started, 1),
        "quick": any(values.get("quick") for values in parameters.values()),
        "parameters": parameters,
        # Each trial's own seed stands in its row under trials/.
        "seeds": {name: values["seed"] for name, values in parameters.items() if "seed" in values},
        "left_out": list(dict.fromkeys(line for note in notes for line in note.splitlines())),
        "commit": _commit(),
        "jobs": effective_n_jobs(settings.jobs),
        "on_dask": bool(settings.scheduler),
        "platform": provenance(),
    }


def _parameters(execution: Execution, folder: Path) -> dict[str, Any]:
    """Only the notebook knows a seed that it computes, and the sizes of its quick run."""
    values = default_parameters(execution.notebook) | execution.parameters
    record = folder / "parameters" / f"{execution.name}.json"
    ran = json.loads(record.read_bytes()) if record.exists() else {}
    return (
        values
        | {name: ran[name] for name in ("seed", "quick") if name in ran}
        | ran.get("shrunk", {})
    )


def write_manifest(folder: Path, description: Mapping[str, Any]) -> None:
    """Write the description with the SHA-256 of every file in `folder`."""
    outputs = {
        name: sha256(folder / name)
        for name in files_in(folder, [entry.name for entry in folder.iterdir()])
    }
    write_json(folder / MANIFEST, {**description, "outputs": outputs})


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The manifest of a run folder; None for any other folder."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        return None
    if manifest["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{folder} was written by a newer swarmkmeans; upgrade to use it.")
    return manifest


def files_in(folder: Path, entries: Iterable[str]) -> list[str]:
    """The files at or under `entries`, as relative paths; hidden ones do not count."""
    paths = [path for entry in entries for path in (folder / entry, *(folder / entry).rglob("*"))]
    relative = [path.relative_to(folder) for path in paths if path.is_file()]
    return sorted(p.as_posix() for p in relative if not any(s.startswith(".") for s in p.parts))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _commit() -> str | None:
    if CHECKOUT is None or not (CHECKOUT / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=CHECKOUT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
