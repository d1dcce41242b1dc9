"""Threads for large jobs. Blocks depend on the job alone, so the thread count changes nothing."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import joblib
import sklearn  # noqa: F401 (loads BLAS, and the OpenMP runtime whose limit we follow)
from threadpoolctl import ThreadpoolController

from .lanes import WIDTH

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_WORK = 8_000_000  # multiply-adds that repay waking a thread
MAX_BLOCKS = 16


@cache
def _runtimes() -> tuple[list[Any], int]:
    return ThreadpoolController().select(user_api="openmp").lib_controllers, joblib.cpu_count()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")  # finding them takes milliseconds


def one_blas_thread() -> AbstractContextManager[Any]:
    """For work that mixes our threads with matrix products, whose idle threads keep cores busy."""
    return _blas().limit(limits=1)


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="swarmkmeans")


if hasattr(os, "register_at_fork"):  # a forked child has none of the pool's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def n_threads() -> int:
    """As many as scikit-learn may use: OMP_NUM_THREADS, threadpoolctl and joblib all apply."""
    runtimes, n_cores = _runtimes()
    return min([n_cores, *(runtime.num_threads for runtime in runtimes)])


def blocks(n_rows: int, work: float) -> list[tuple[int, int]]:
    """Ranges of rows, in whole tiles, for a job of `work` multiply-adds."""
    if work < 2 * BLOCK_WORK:
        return [(0, n_rows)]
    n_tiles = -(-n_rows // WIDTH)
    count = min(2 ** int(work // BLOCK_WORK).bit_length() // 2, MAX_BLOCKS, n_tiles)
    return list(pairwise(min(n_rows, n_tiles * b // count * WIDTH) for b in range(count + 1)))


def in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """[function(item) for item in items], with the calling thread taking its share."""
    if len(items) == 1:
        return [function(items[0])]
    results: list[Any] = [None] * len(items)
    queue = iter(list(enumerate(items)))

    def work() -> None:
        for index, item in queue:
            results[index] = function(item)

    helpers = [_pool().submit(work) for _ in range(min(n_threads(), len(items)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():  # one that never started has nothing left to do
            helper.result()
    return results
