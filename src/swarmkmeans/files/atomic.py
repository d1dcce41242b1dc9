"""Write files and result folders whole or not at all."""

import json
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a draft path with the same suffix, which replaces `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 text with the same line ends on every platform."""
    with atomic_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: str | Path, content: object) -> None:
    """Write strict JSON: NaN and infinity are errors."""
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


@contextmanager
def atomic_folder(
    folder: str | Path,
    names: Sequence[str],
    *,
    force: bool = False,
    inputs: Iterable[str | Path] = (),
) -> Iterator[Path]:
    """Yield an empty draft folder, whose entries `names` move into `folder` on success.

    Entering refuses, before any work, to replace one of `inputs`, or an earlier result
    without `force`. Earlier entries called `names` all go, so two results never mix.
    Whatever else `folder` holds is left alone.
    """
    folder = Path(folder)
    _refuse_to_overwrite(folder, names, force, inputs)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # Inside the folder, so that every move is a rename on one file system.
        scratch = Path(tempfile.mkdtemp(prefix=".draft-", dir=folder))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error
    draft, earlier = scratch / "new", scratch / "earlier"
    try:
        draft.mkdir()
        earlier.mkdir()
        yield draft
        _move_all(
            [(folder / name, earlier / name) for name in names if (folder / name).exists()]
            + [(draft / name, folder / name) for name in names if (draft / name).exists()]
        )
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _refuse_to_overwrite(
    folder: Path, names: Sequence[str], force: bool, inputs: Iterable[str | Path]
) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileExistsError(f"{folder} is a file; --out must name a folder.")
    taken = [folder / name for name in names if (folder / name).exists()]
    for source in inputs:
        if any(Path(source).resolve().is_relative_to(path.resolve()) for path in taken):
            raise FileExistsError(f"The results would replace {source}; choose another --out.")
    if taken and not force:
        raise FileExistsError(
            f"{folder} already holds {taken[0].name}; choose another --out, "
            "or replace the earlier result with --force."
        )


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Rename each source to its target, or undo them all."""
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.rename(source)
        raise
