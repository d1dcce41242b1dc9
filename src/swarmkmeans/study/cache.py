"""Results on disk, under keys that cover the arguments and the code (see `fingerprint`)."""

import hashlib
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import cloudpickle

from swarmkmeans.files.atomic import atomic_file
from swarmkmeans.study.fingerprint import CORE, Fingerprint
from swarmkmeans.study.parallel import ByValue, run_calls
from swarmkmeans.study.progress import track
from swarmkmeans.study.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")

_MISSING: Any = object()
_CHECKSUM_BYTES = 32


def cached(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`function(*args, **kwargs)`, computed once, in this process and with all its threads.

    The result must depend on the arguments alone: pass data and seeds, not file names.
    """
    settings = Settings.from_environ()
    path = _entry(settings, [Fingerprint((function, args, kwargs))])
    result = _read(path, settings)
    if result is _MISSING:
        result = function(*args, **kwargs)
        _write(path, result)
    return result


def cached_map(
    function: Callable[..., T], arguments: Iterable[Sequence[Any]], label: str = ""
) -> list[T]:
    """`[function(*each) for each in arguments]`, in parallel, each call cached as it ends."""
    settings = Settings.from_environ()
    calls = [(function, *each) for each in arguments]
    parts = {id(part): part for call in calls for part in call}
    prints = {key: Fingerprint(part) for key, part in parts.items()}
    paths = [_entry(settings, [prints[id(part)] for part in call]) for call in calls]
    results = {path: _read(path, settings) for path in paths}

    missing = {p: call for p, call in zip(paths, calls, strict=True) if results[p] is _MISSING}
    if missing:
        for key, found in prints.items():
            if found.modules:
                parts[key] = ByValue(parts[key], found.modules)
        portable = [[parts[id(part)] for part in call] for call in missing.values()]
        order = list(missing)
        finished = run_calls(portable, settings)
        label = label or getattr(function, "__name__", "calls")
        for position, result in track(finished, label, len(order), settings.progress):
            results[order[position]] = result
            _write(order[position], result)
    return [results[path] for path in paths]


def _entry(settings: Settings, prints: list[Fingerprint]) -> Path:
    key = hashlib.sha256(repr([CORE, *(each.digest for each in prints)]).encode()).hexdigest()
    return settings.cache / key[:2] / key[2:]


def _read(path: Path, settings: Settings) -> Any:
    try:
        stored = path.read_bytes()
    except FileNotFoundError:
        return _MISSING
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return _MISSING
    written, result = pickle.loads(payload)
    return result if written >= (settings.fresh_since or 0) else _MISSING


def _write(path: Path, result: Any) -> None:
    payload = cloudpickle.dumps((time.time(), result))
    with atomic_file(path) as draft:
        draft.write_bytes(hashlib.sha256(payload).digest() + payload)
