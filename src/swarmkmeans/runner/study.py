"""Run a study: execute its notebooks, then gather verdicts, report and manifest."""

import dataclasses
import time
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from joblib import effective_n_jobs
from nbformat import NotebookNode

from swarmkmeans.files.atomic import write_text
from swarmkmeans.report.verdicts import VERDICTS, read_verdicts
from swarmkmeans.report.word import FILE as WORD_FILE
from swarmkmeans.report.word import write_word
from swarmkmeans.runner.execute import Execution
from swarmkmeans.runner.folder import run_folder, write_notebook
from swarmkmeans.runner.inputs import input_files
from swarmkmeans.runner.manifest import describe_run, sha256, write_manifest
from swarmkmeans.runner.pages import write_report
from swarmkmeans.runner.plan import SUMMARY, is_ours
from swarmkmeans.runner.published import check_publishable, compare_runs
from swarmkmeans.runner.schedule import execute_all
from swarmkmeans.runner.update import keep
from swarmkmeans.study.parallel import check_scheduler
from swarmkmeans.study.settings import Settings

_VERDICT_COLUMNS = ["id", "claim", "reported", "measured", "verdict", "notebook", "figures"]


def run_study(
    executions: Sequence[Execution],
    settings: Settings,
    *,
    title: str | None = None,
    published: Path | None = None,
    unchanged: Sequence[Path] = (),
) -> list[str]:
    """Fill `settings.folder`, and return the findings as lines.

    `title` is that of a user's own study. The run is compared with `published`, or replaces it
    if that is its folder. The notebooks `unchanged` keep the results that the folder holds.
    """
    started, folder = time.time(), settings.folder
    to_publish = folder == published
    if settings.scheduler:
        check_scheduler(settings.scheduler)
    inputs = {
        name: path
        for execution in executions
        for name, path in input_files(execution, not is_ours(execution.source)).items()
    }
    digests = {name: sha256(path) for name, path in inputs.items()}

    entries = ["notebooks", "verdicts.csv", WORD_FILE]
    with run_folder(folder, entries, inputs=[*inputs.values()]) as draft:
        settings = dataclasses.replace(settings, folder=draft)
        kept = keep(unchanged, folder, draft)
        _execute(executions, settings)
        for execution in executions:
            _fold_code(execution.notebook)
            write_notebook(draft / "notebooks" / f"{execution.name}.ipynb", execution.notebook)

        verdicts = read_verdicts(draft)
        if title is None or len(verdicts):
            table = verdicts.reindex(columns=_VERDICT_COLUMNS)
            write_text(draft / "verdicts.csv", table.to_csv(index=False, lineterminator="\n"))
        write_word(draft)
        comparison = compare_runs(draft, published) if published else []
        manifest = kept.added_to(describe_run(executions, settings, started)) | {"inputs": digests}
        notebooks = kept.notebooks | {e.name: e.notebook for e in executions}
        # A run that becomes the published one has no other to refer its readers to.
        write_report(draft, notebooks, title, manifest, verdicts, [] if to_publish else comparison)
        write_manifest(draft, manifest)
        if to_publish:
            check_publishable(draft)

    return [
        *(f"Left out: {note}" for note in manifest["left_out"]),
        *kept.remarks,
        *_score(verdicts),
        *comparison,
    ]


def _fold_code(notebook: NotebookNode) -> None:
    """So that it reads as a report in JupyterLab too. A click opens a cell."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True


def _score(verdicts: pd.DataFrame) -> list[str]:
    counts = verdicts.verdict.value_counts()
    score = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if verdict in counts)
    return [f"Claims: {score}."] if score else []


def _execute(executions: Sequence[Execution], settings: Settings) -> None:
    """The summary reads what the others wrote, so it goes last.

    Quick notebooks are over before workers would have started, so they share out the
    cores among themselves instead; one that times parallel work asks to be left alone.
    """
    together = [e for e in executions if e.parameters.get("quick") and not _runs_alone(e)]
    if len(together) < 2:
        together = []
    execute_all(together, dataclasses.replace(settings, jobs=1), effective_n_jobs(settings.jobs))
    rest = [execution for execution in executions if execution not in together]
    execute_all(sorted(rest, key=lambda execution: execution.name == SUMMARY), settings)


def _runs_alone(execution: Execution) -> bool:
    alone = execution.notebook.metadata.get("swarmkmeans", {}).get("alone", False)
    return alone or execution.name == SUMMARY
