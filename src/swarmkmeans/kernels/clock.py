"""A clock that stands still while numba compiles, so that a first fit keeps its time budget."""

import threading
from time import perf_counter

from numba.core import event


class _Pauses(event.Listener):
    """Compilations nest, and several threads may wait for one."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.depth, self.began, self.total = 0, 0.0, 0.0

    def on_start(self, compilation: event.Event) -> None:
        with self.lock:
            self.began = self.began if self.depth else perf_counter()
            self.depth += 1

    def on_end(self, compilation: event.Event) -> None:
        with self.lock:
            self.depth -= 1
            self.total += 0 if self.depth else perf_counter() - self.began


_PAUSES = _Pauses()
event.register("numba:compiler_lock", _PAUSES)


def now() -> float:
    """Seconds since some fixed moment, without those spent on compiling."""
    with _PAUSES.lock:
        return (_PAUSES.began if _PAUSES.depth else perf_counter()) - _PAUSES.total
