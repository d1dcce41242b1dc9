"""What a fit may spend, and how much of it is gone."""

import math
from dataclasses import dataclass

from swarmkmeans.cluster.history import Progress
from swarmkmeans.kernels.clock import now


@dataclass
class Limits:
    progress: Progress
    effort: float = 1.0  # infinite if the clock decides
    max_passes: float = math.inf
    deadline: float = math.inf  # by `clock.now`

    @property
    def passes_left(self) -> float:
        return self.max_passes - self.progress.passes

    @property
    def seconds_left(self) -> float:
        return self.deadline - now()

    @property
    def is_late(self) -> bool:
        return now() > self.deadline

    @property
    def share_spent(self) -> float:
        """Of the passes or of the seconds, whichever is more."""
        seconds = self.progress.seconds
        by_clock = seconds / max(seconds + self.seconds_left, 1e-9)
        return max(by_clock, self.progress.passes / self.max_passes)

    def part(self, share: float) -> "Limits":
        """Limits that end when `share` of what is left now has been spent."""
        passes = self.progress.passes + share * self.passes_left
        return Limits(self.progress, self.effort, passes, now() + share * self.seconds_left)
