"""Run calls on this machine's cores or on a Dask cluster, one thread each."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from types import ModuleType
from typing import Any

import cloudpickle
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from swarmkmeans.study import fingerprint
from swarmkmeans.study.settings import Settings

CONNECT_SECONDS = 3


class ByValue:
    """`subject` with the user's code inside, which a worker could not import.

    It stays bytes until the call: a Dask scheduler would pickle the code again, by name.
    """

    def __init__(self, subject: Any, modules: set[ModuleType]) -> None:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            self.payload = cloudpickle.dumps(subject)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def run_calls(calls: Sequence[Sequence[Any]], settings: Settings) -> Iterator[tuple[int, Any]]:
    """Yield (position, result) for each (function, *arguments), as soon as it is ready."""
    with ExitStack() as stack:
        if settings.scheduler:
            stack.enter_context(_connect(settings.scheduler))
            stack.enter_context(parallel_config(_dask_backend(), n_jobs=-1))
        else:
            config = parallel_config(
                "loky",
                n_jobs=settings.jobs if len(calls) > 1 else 1,
                inner_max_num_threads=1,
                initializer=_end_with,
                initargs=(os.getpid(),),
            )
            stack.enter_context(config)
        release = fingerprint.WHOLE if settings.scheduler else None
        # Arguments are bound: Dask would store loose arrays on one worker, and lose them with it.
        yield from Parallel(return_as="generator_unordered", batch_size=1)(
            delayed(partial(_call, position, release, *call))()
            for position, call in enumerate(calls)
        )


def _dask_backend() -> Any:
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: int) -> int:
            """Given 1, joblib would leave the cluster idle and do the work here."""
            return max(2, super().effective_n_jobs(n_jobs))

        def submit(self, func: Any, callback: Any = None) -> Any:
            """joblib would wait for ever on a task that Dask gives up for killing its workers."""
            future = super().submit(func, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

    return Backend()


def _end_with(parent: int) -> None:
    """A worker would otherwise outlive a run that is killed, and hold on to its memory."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _call(position: int, release: str | None, *call: Any) -> tuple[int, Any]:
    if release not in (None, fingerprint.WHOLE):
        raise RuntimeError(
            "A Dask worker has other versions of swarmkmeans, Python or the numerical libraries "
            "than this machine. Install the same environment on every worker."
        )
    function: Callable[..., Any]
    function, *arguments = (
        cloudpickle.loads(part.payload) if isinstance(part, ByValue) else part for part in call
    )
    with threadpool_limits(1):
        return position, function(*arguments)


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


def _connect(address: str) -> Any:
    check_scheduler(address)
    from distributed import Client

    return Client(address)
