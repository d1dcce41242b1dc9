"""The `swarmkmeans` command. Heavy imports stay inside the commands, so that help is quick."""

import io
import os
import sys
from collections.abc import Sequence

import typer

from swarmkmeans.cli.cluster import cluster
from swarmkmeans.cli.compare import compare
from swarmkmeans.cli.new import new
from swarmkmeans.cli.predict import predict
from swarmkmeans.cli.study import StudyCommand, study
from swarmkmeans.study.settings import collect_garbage_seldom

app = typer.Typer(
    help="Cluster your own tables, compare swarm optimizers on them, or rerun the study.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(cluster)
app.command()(predict)
app.command()(compare)
app.command()(new)
app.command(cls=StudyCommand)(study)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Any failure ends in one line on standard error and a non-zero exit."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show every name
    try:
        status = app(arguments, prog_name="swarmkmeans", standalone_mode=False)
    except Exception as error:
        if os.environ.get("SWARMKMEANS_DEBUG"):
            raise
        typer.echo(f"Error: {' '.join(_explain(error).split())}", err=True)
        status = getattr(error, "exit_code", 1)
    sys.exit(status or 0)


def _explain(error: Exception) -> str:
    if hasattr(error, "format_message"):  # a mistake on the command line
        return error.format_message()
    if isinstance(error, PermissionError) and error.filename and os.name == "nt":
        return f"No access to {error.filename}. Close what has it open, such as Excel or Word."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "Out of memory. Try fewer rows or columns."
    if isinstance(error, ValueError | OSError | RuntimeError):
        return str(error)
    return f"{type(error).__name__}: {error} (set SWARMKMEANS_DEBUG=1 for the traceback)"
