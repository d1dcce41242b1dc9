"""`swarmkmeans new`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from swarmkmeans.cli import options


def new(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Start a thesis chapter: an optimizer to replace, its settings, and five notebooks."""
    from swarmkmeans.commands.new import new_project

    new_project(folder)
    typed = f'"{folder}"' if " " in str(folder) else folder
    command = os.environ.get("SWARMKMEANS_COMMAND", "swarmkmeans")
    options.say(
        [
            f"Wrote {folder}. Its README.md says what to edit.",
            f"Try it with: {command} study {typed} --quick",
        ]
    )
