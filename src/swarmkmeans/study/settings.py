"""Where and how a study runs. No setting here changes a result."""

import atexit
import gc
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from platformdirs import user_cache_path

_VARIABLES: dict[str, tuple[str, Any]] = {
    "folder": ("SWARMKMEANS_RUN", Path),
    "cache": ("SWARMKMEANS_CACHE", Path),
    "jobs": ("SWARMKMEANS_JOBS", int),
    "scheduler": ("SWARMKMEANS_SCHEDULER", str),
    "fresh_since": ("SWARMKMEANS_FRESH", float),
    "progress": ("SWARMKMEANS_PROGRESS", Path),
}


@dataclass(frozen=True)
class Settings:
    """Handed from the command line to a notebook's kernel in environment variables."""

    folder: Path = Path("notebook-output")
    cache: Path = field(default_factory=lambda: user_cache_path("swarmkmeans") / "results")
    jobs: int = -1  # all cores
    scheduler: str | None = None  # address of a Dask scheduler
    fresh_since: float | None = None  # results cached before this moment are computed again
    progress: Path | None = None  # a file that takes the place of the progress bar

    @classmethod
    def from_environ(cls) -> Self:
        return cls(
            **{
                name: parse(os.environ[variable])
                for name, (variable, parse) in _VARIABLES.items()
                if os.environ.get(variable)
            }
        )

    def to_environ(self) -> dict[str, str]:
        """Unset fields become empty strings, which override what the shell had set."""
        return {
            variable: "" if getattr(self, name) is None else str(getattr(self, name))
            for name, (variable, _) in _VARIABLES.items()
        }


def collect_garbage_seldom() -> None:
    """For a process of our own. By default, Python spends a third of a short job on this."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
