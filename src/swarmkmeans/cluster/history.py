"""The record that every estimator keeps of its progress."""

import numpy as np

from swarmkmeans.kernels.clock import now

HISTORY = np.dtype([("sse", float), ("passes", float), ("seconds", float), ("objective", float)])
LINE_SECONDS = 2.0


class Progress:
    """Counts passes over the data (n × K distances each) and records the best SSE so far."""

    def __init__(self, verbose: bool = False) -> None:
        self.passes = 0.0
        self.verbose, self._next_line = verbose, LINE_SECONDS
        self.best = np.inf
        self._start = now()
        self._records: list[tuple[float, ...]] = []

    @property
    def seconds(self) -> float:
        return now() - self._start

    def record(self, sse: float) -> None:
        self.best = min(self.best, sse)
        self._records.append((self.best, self.passes, self.seconds, self.best))

    def show(self, share_done: float) -> None:
        """If verbose, print a line every few seconds."""
        if self.verbose and (seconds := self.seconds) >= self._next_line:
            self._next_line = seconds + LINE_SECONDS
            best = f", lowest SSE {self.best:.7g}" if self._records else ""
            print(f"{seconds:.0f} s: {min(share_done, 1):.0%} of the budget{best}", flush=True)

    def end_on(self, sse: float) -> None:
        """Add the result's own record, and lift any that rounding has put below it."""
        self._records = [(max(r[0], sse), *r[1:3], max(r[0], sse)) for r in self._records]
        self.best = sse
        self.record(sse)

    @property
    def history(self) -> np.ndarray:
        return np.array(self._records, dtype=HISTORY)
