"""Run calls on this machine's cores or on a Dask cluster, one thread each."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, lru_cache, partial
from traceback import walk_tb
from types import TracebackType
from typing import Any

import psutil
from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import ThreadpoolController

from swarmkmeans.study import fingerprint, sources
from swarmkmeans.study.settings import Settings, collect_garbage_seldom

CONNECT_SECONDS = 3
_IDLE_SECONDS = 300  # after which a worker gives its memory back
_IN_WORKERS = {
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "SWARMKMEANS_JOBS": "1",
}


def run_calls(calls: Sequence[Sequence[Any]], settings: Settings) -> Iterator[tuple[int, Any]]:
    """Yield (position, result) for each (function, *arguments), as soon as it is ready."""
    release = fingerprint.WHOLE if settings.scheduler else None
    # Arguments are bound: Dask would take loose lists and tuples apart, in search of tasks.
    tasks = [partial(_call, position, release, *call) for position, call in enumerate(calls)]
    jobs = effective_n_jobs(settings.jobs)
    if settings.scheduler:
        yield from _on_cluster(tasks, settings.scheduler)
    elif jobs > 1 and len(tasks) > 1:
        yield from _on_cores(tasks, jobs)
    else:
        yield from (task() for task in tasks)


def _on_cluster(tasks: Sequence[Callable[[], Any]], address: str) -> Iterator[Any]:
    check_scheduler(address)
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        executor = client.get_executor(pure=False)
        yield from _as_finished(executor, tasks, lambda: sum(client.nthreads().values()))


def _on_cores(tasks: Sequence[Callable[[], Any]], jobs: int) -> Iterator[Any]:
    pool = _pool(jobs)
    try:
        yield from _as_finished(pool, tasks, lambda: jobs)
    except BaseException:  # what still runs is no longer wanted
        _pool.cache_clear()
        pool.shutdown(kill_workers=True)
        raise


@cache
def _pool(jobs: int) -> ProcessPoolExecutor:
    """Workers take seconds to start, so they are kept for the next calls.

    joblib's `Parallel` would add a temporary folder, and fails if its path is not ASCII.
    """
    return ProcessPoolExecutor(
        jobs, timeout=_IDLE_SECONDS, env=_IN_WORKERS, initializer=_prepare, initargs=(os.getpid(),)
    )


def _as_finished(
    executor: Executor, tasks: Sequence[Callable[[], Any]], n_workers: Callable[[], int]
) -> Iterator[Any]:
    """Submit only a few tasks ahead of the workers, since each carries a copy of its data."""
    waiting = list(reversed(tasks))
    pending: set[Future[Any]] = set()
    while waiting or pending:
        room = 2 * max(1, n_workers()) - len(pending)
        pending |= {executor.submit(waiting.pop()) for _ in range(min(room, len(waiting)))}
        done, pending = wait(pending, timeout=5, return_when=FIRST_COMPLETED)  # workers may join
        yield from (future.result() for future in done)


def _prepare(parent_id: int) -> None:
    collect_garbage_seldom()
    _end_with(parent_id)


def _end_with(parent_id: int) -> None:
    """A worker would otherwise outlive a run that is killed, and hold on to its memory."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _call(
    position: int, release: str | None, function: Callable[..., Any], *arguments: Any
) -> tuple[int, Any]:
    if release not in (None, fingerprint.WHOLE):
        raise RuntimeError(
            "A Dask worker has other versions of swarmkmeans, Python or the numerical libraries "
            "than this machine. Install the same environment on every worker."
        )
    try:
        with _thread_pools(len(sys.modules)).limit(limits=1):
            return position, function(*arguments)
    except SystemExit as stop:
        error = RuntimeError(f"the code called exit({stop.code!r}); use return instead")
        raise _with_place(error, stop.__traceback__) from stop
    except Exception as error:
        _with_place(error, error.__traceback__)
        raise


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding them takes as long as a small trial, so it is repeated only after an import."""
    return ThreadpoolController()


def _with_place(error: Exception, trace: TracebackType | None) -> Exception:
    """Note the last line of a user's module that ran: code sent to a worker loses its file name."""
    places = [(frame.f_globals.get("__name__", "__main__"), n) for frame, n in walk_tb(trace)]
    if own := [(name, n) for name, n in places if name != "__main__" and sources.is_users(name)]:
        module, line = own[-1]
        error.add_note(f"File {module.replace('.', '/')}.py:{line}")
    return error


def check_scheduler(address: str) -> None:
    """Raise ConnectionError unless a Dask scheduler answers at `address`."""
    try:
        from distributed import Security, rpc
    except ImportError:
        raise ConnectionError("A scheduler needs Dask: pip install 'dask[distributed]'") from None
    logging.getLogger("distributed").setLevel(logging.ERROR)

    async def ask() -> None:
        # A Client's own timeout does not cover a port that accepts and then stays silent.
        async with (
            asyncio.timeout(CONNECT_SECONDS),
            rpc(address, connection_args=Security().get_connection_args("client")) as scheduler,
        ):
            await scheduler.identity()

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
            thread.submit(asyncio.run, ask()).result()
    except (OSError, ValueError) as error:
        reason = str(error) or f"no reply in {CONNECT_SECONDS} s"
        raise ConnectionError(f"No Dask scheduler answers at {address}: {reason}") from None
