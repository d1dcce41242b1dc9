"""Progress that leaves no trace in a saved notebook."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(steps: Iterable[T], label: str, total: int, file: Path | None) -> Iterator[T]:
    """Count `steps` in a file that the study command watches, in a notebook, or on a terminal."""
    if file is not None:
        with file.open("a", encoding="utf-8", buffering=1) as lines:
            print(json.dumps({"label": label, "done": 0, "total": total}), file=lines)
            for done, step in enumerate(steps, start=1):
                print(json.dumps({"label": label, "done": done, "total": total}), file=lines)
                yield step
        return

    from IPython import display, get_ipython  # slow to import, and workers never need it

    if not hasattr(get_ipython(), "kernel"):
        yield from tqdm(steps, label, total, leave=False, disable=None)
        return
    bar = display.display(display.ProgressBar(total), display_id=True)
    try:
        for done, step in enumerate(steps, start=1):
            bar.update(display.HTML(f'<progress value="{done}" max="{total}"></progress>'))
            yield step
    finally:
        bar.update(display.HTML(""))
