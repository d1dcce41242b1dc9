"""The record that every estimator keeps of its progress."""

from time import perf_counter

import numpy as np

HISTORY = np.dtype([("sse", float), ("passes", float), ("seconds", float)])


class Progress:
    """Counts passes over the data (n × K distances each) and records the best SSE so far."""

    def __init__(self) -> None:
        self.passes = 0.0
        self.best = np.inf
        self._start = perf_counter()
        self._records: list[tuple[float, float, float]] = []

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start

    def record(self, sse: float) -> None:
        self.best = min(self.best, sse)
        self._records.append((self.best, self.passes, self.seconds))

    @property
    def history(self) -> np.ndarray:
        return np.array(self._records, dtype=HISTORY)


def search_history(
    fitness: np.ndarray,
    passes: np.ndarray,
    seconds: np.ndarray,
    is_sse: bool,
    final: tuple[float, float, float],
) -> np.ndarray:
    """A search's best fitness so far, then a `final` (sse, passes, seconds) after refinement."""
    history = np.empty(len(fitness) + 1, [("fitness", float), *HISTORY.descr])
    steps = history[:-1]
    steps["fitness"], steps["sse"] = fitness, fitness if is_sse else np.nan
    steps["passes"], steps["seconds"] = passes, seconds
    history[-1] = (fitness[-1], *final)
    return history
