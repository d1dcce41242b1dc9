"""Run calls on this machine's cores or on a Dask cluster, one thread each."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import cloudpickle
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from swarmkmeans.study import fingerprint
from swarmkmeans.study.settings import Settings

CONNECT_SECONDS = 3


class ByValue:
    """Unpickles as `subject`, with the user's code inside: a worker cannot import that code."""

    def __init__(self, subject: Any, modules: set[ModuleType]) -> None:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            self.payload = cloudpickle.dumps(subject)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (self.payload,)

    def __repr__(self) -> str:
        return "ByValue"


def run_calls(calls: Sequence[Sequence[Any]], settings: Settings) -> Iterator[tuple[int, Any]]:
    """Yield (position, result) for each (function, *arguments), as soon as it is ready."""
    with ExitStack() as stack:
        if settings.scheduler:
            stack.enter_context(_connect(settings.scheduler))
            stack.enter_context(parallel_config(backend="dask", n_jobs=-1))
        else:
            config = parallel_config("loky", n_jobs=settings.jobs, inner_max_num_threads=1)
            stack.enter_context(config)
        core = fingerprint.CORE if settings.scheduler else None
        yield from Parallel(return_as="generator_unordered", batch_size=1)(
            delayed(_call)(position, core, *call) for position, call in enumerate(calls)
        )


def _call(position: int, core: str | None, *call: Any) -> tuple[int, Any]:
    if core not in (None, fingerprint.CORE):
        raise RuntimeError(
            "A Dask worker has other versions of swarmkmeans, Python or the numerical libraries "
            "than this machine. Install the same environment on every worker."
        )
    function: Callable[..., Any]
    # A call that stays in this process was never unpickled.
    function, *arguments = (
        cloudpickle.loads(part.payload) if isinstance(part, ByValue) else part for part in call
    )
    with threadpool_limits(1):
        return position, function(*arguments)


def check_scheduler(address: str) -> None:
    """Raise ConnectionError unless a Dask scheduler answers at `address`."""
    _connect(address).close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ConnectionError("A scheduler needs Dask: pip install 'dask[distributed]'") from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"No Dask scheduler answers at {address}: {error}") from None
