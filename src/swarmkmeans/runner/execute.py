"""Execute one notebook to its end, or say which cell stopped it."""

import logging
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

# Failures are raised with their cell; papermill would log them a second time.
logging.getLogger("papermill").addHandler(logging.NullHandler())

_AT_START = (
    "--IPKernelApp.exec_lines="
    "from swarmkmeans.study.settings import collect_garbage_seldom; collect_garbage_seldom()"
)
_KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


class NotebookError(RuntimeError):
    """A notebook did not reach its end. `notebook` holds what it showed until then."""

    def __init__(self, message: str, notebook: NotebookNode) -> None:
        super().__init__(message)
        self.notebook = notebook


@dataclass(eq=False)
class Execution:
    """One notebook on its way through papermill; another thread may watch or cancel it."""

    source: Path
    notebook: NotebookNode
    parameters: dict[str, Any]
    directory: Path  # where the kernel works
    cell_number: int = 0
    warnings: list[str] = field(default_factory=list)
    _cancelled: bool = False
    _kernel: AsyncKernelManager | None = None
    _cell: NotebookNode = field(default_factory=nbformat.v4.new_code_cell)

    @property
    def name(self) -> str:
        return self.source.stem

    def run(self, folder: Path, environment: Mapping[str, str]) -> None:
        """Replace `notebook` by its executed form, with `folder` as the working directory."""
        self.notebook.metadata.kernelspec = nbformat.from_dict(_KERNELSPEC)
        try:
            papermill.execute_notebook(
                self.notebook,
                None,
                self.parameters,
                progress_bar=False,
                start_timeout=300,
                kernel_manager_class=self._own_kernel(folder, environment),
                on_notebook_start=self._note_notebook,
                on_cell_start=self._note_cell,
                on_cell_executed=self._refuse_exit,
                record_timing=False,
            )
        except papermill.PapermillExecutionError as error:
            cause = f"{_place_in_own_code(error.traceback, folder)}{error.ename}: {error.evalue}"
            raise self._failure(cause.removesuffix(": ")) from error
        except DeadKernelError as error:
            raise self._failure("Python ended early, or ran out of memory") from error
        finally:
            self._kernel = None
            self._tidy()

    def cancel(self) -> None:
        """Make `run` fail soon, ending the kernel with its workers."""
        self._cancelled = True
        if self._kernel and (process := self._kernel.provisioner):
            with suppress(OSError):  # it has just ended
                run_sync(process.kill)()

    def _own_kernel(self, folder: Path, environment: Mapping[str, str]) -> type[AsyncKernelManager]:
        execution = self

        class OwnKernel(AsyncKernelManager):
            """This interpreter, whatever kernels the user has installed."""

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
                options["extra_arguments"] = [*options.get("extra_arguments", []), _AT_START]
                await super().start_kernel(
                    cwd=str(folder),
                    env={**os.environ, **environment},
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    **options,
                )
                execution._kernel = self

        return OwnKernel

    def _note_notebook(self, notebook: NotebookNode) -> None:
        self.notebook = notebook

    def _note_cell(self, cell: NotebookNode, cell_index: int) -> None:
        self._cell = cell
        # Counted as in the source, which is the file to mend.
        self.cell_number += "injected-parameters" not in cell.metadata.tags
        if self._cancelled:
            raise self._failure("the run was stopped")

    def _refuse_exit(self, execute_reply: dict[str, Any], **_: Any) -> None:
        """papermill would take sys.exit(0) or exit() for success."""
        reply = execute_reply["content"]
        requests = [payload["source"] for payload in reply.get("payload", [])]
        if reply.get("ename") == "SystemExit" or "ask_exit" in requests:
            raise self._failure("the notebook exited early")

    def _failure(self, cause: str) -> NotebookError:
        first_line = self._cell.source.strip().partition("\n")[0]
        place = f"cell {self.cell_number} ({first_line})"
        return NotebookError(f"{self.name} failed in {place}: {cause.rstrip('.')}.", self.notebook)

    def _tidy(self) -> None:
        """Take out what would differ from run to run, or name a path of this machine."""
        self.notebook.metadata.papermill = {"parameters": self.parameters}
        for index, cell in enumerate(self.notebook.cells):
            cell.id = f"cell-{index}"
            cell.metadata.pop("papermill", None)
            for output in [o for o in cell.get("outputs", []) if o.get("name") == "stderr"]:
                self.warnings.append(output.text)
                cell.outputs.remove(output)


def _place_in_own_code(traceback: Sequence[str], folder: Path) -> str:
    """The last line that a traceback names in a module beside the notebook, if there is one."""
    text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(traceback))  # without its colours
    for file, line in reversed(re.findall(r"^File (.+\.py):(\d+)", text, re.MULTILINE)):
        path = folder / Path(file).expanduser()
        if path.is_file() and folder in (path.parent, path.parent.parent):
            return f"{path.relative_to(folder).as_posix()}, line {line}: "
    return ""
