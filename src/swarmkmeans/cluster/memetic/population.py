"""A few distinct local optima on one set of rows, and how they breed."""

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.memetic import moves
from swarmkmeans.cluster.memetic.descent import Descent, Solution
from swarmkmeans.kernels.descent import pass_work
from swarmkmeans.kernels.lloyd import step_blocks
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import kmeans_plusplus
from swarmkmeans.kernels.state import unassigned
from swarmkmeans.kernels.threads import in_threads

SIZE = 8
SAME = 1e-9  # relative difference in SSE below which two solutions count as one
PROGRESS = 1e-6  # relative gain below which the search counts as standing still
RESTART = 3  # children without progress, per cluster, after which the members are replaced
SEEDING_TRIALS = 2
TINY = 40  # rows; so few that k-means++ would keep choosing the same, and blind starts do better
FEW_PER_CLUSTER, MANY_PER_CLUSTER = 8, 100  # rows
BROOD, BROOD_WORK = 4, 250_000  # children made at once, if each is work enough to repay a thread


class Population:
    """`below` is the population on the next smaller summary, whose finds are tried here."""

    def __init__(self, rows: Rows, n_clusters: int, below: "Population | None") -> None:
        self.rows, self.n_clusters, self.below = rows, n_clusters, below
        self.is_tiny = len(rows) <= TINY
        self.members: list[Solution] = []  # best first
        self.best: Solution | None = None  # ever, restarts included
        self.start: np.ndarray | None = None  # centres for the next founder
        self.seeds: np.ndarray | None = None  # the last founder's first K, if time runs out
        self.n_children = 0
        self.work = 0.0
        self.idle = 0  # children since `best` improved
        self._stuck = 0  # children since the first member did
        self._n_founders = 0
        self._n_admitted = 0  # children that were a new local optimum
        self._imported: float | None = None  # the SSE of the last solution taken from below

    @property
    def has_news(self) -> bool:
        """Whether the best solution below has yet to be tried here."""
        return bool(self.below and self.below.best and self.below.best.sse != self._imported)

    @property
    def is_unanimous(self) -> bool:
        """Whether many candidates, a full set of founders among them, have all ended alike."""
        return self.n_children > 3 * SIZE and self._n_admitted == 1 and not self.is_tiny

    @property
    def claim(self) -> float:
        """The level with the lowest goes next. A first import waits for as much work below."""
        return self.work + (10 * pass_work(self.rows.X, self.n_clusters) if self.below else 0)

    def breed(self, rng: Generator, max_passes: float, deadline: float) -> float:
        """Try one child, or a brood at once. Returns the passes spent."""
        size = BROOD if self._threads_pay() and max_passes > 100 * BROOD else 1
        brood = [self._conceive(rng, deadline) for _ in range(size)]
        children = in_threads(lambda pair: pair[0].run(max_passes / size, deadline), brood)
        for (descent, parent), child in zip(brood, children, strict=True):
            self.work += descent.work
            self.idle += 1
            self._stuck += 1
            if child:
                self._admit(child, parent)
        if self._stuck > RESTART * (self.n_clusters + 5):
            self._restart()
        return sum(descent.passes for descent, _ in brood)

    def _threads_pay(self) -> bool:
        return (
            self.n_children >= SIZE
            and self.work > BROOD_WORK * self.n_children
            and len(step_blocks(self.rows.X, self.n_clusters)) == 1  # else Lloyd has the threads
        )

    def _conceive(self, rng: Generator, deadline: float) -> tuple[Descent, Solution | None]:
        """The next candidate, and the member that it competes with, if any."""
        self.n_children += 1
        members, is_full = self.members, len(self.members) == SIZE
        # Founders come between other children, so that the first members improve meanwhile.
        if not members or self.has_news or (self._n_founders < SIZE and self.n_children % 3 == 0):
            self._n_founders += 1
            return self._founder(rng, deadline), None
        first, second, other, which = rng.random(4).tolist()
        rank = int(min(first, second) * len(members))  # a tournament of two
        parent = members[rank]
        mate = members[(rank + 1 + int(other * (len(members) - 1))) % len(members)]
        n_moves = len(moves.MOVES) - (TINY < len(self.rows) < MANY_PER_CLUSTER * self.n_clusters)
        move = moves.MOVES[int(which * n_moves) if mate is not parent else 0]
        # Until all are in, a child can only replace its parent: one family must not fill the room.
        rival = members[-1] if is_full else parent
        state = move(self.rows, parent.state, mate.state, rng)
        return Descent(self.rows, self.n_clusters, state, rival.sse), None if is_full else parent

    def _founder(self, rng: Generator, deadline: float) -> Descent:
        """The given start, the best from below if it is new here, or twice K k-means++ seeds."""
        rows, K = self.rows, self.n_clusters
        if (start := self.start) is not None:
            self.start = None
            return Descent(rows, K, unassigned(len(rows), start))
        if self.has_news and self.below and (source := self.below.best):
            self._imported = source.sse
            return Descent(rows, K, unassigned(len(rows), source.state.centres))
        if self.best and self.is_tiny:
            seeds = rows.X[rng.permutation(len(rows))[: K + rng.integers(2)]]
            return Descent(rows, K, unassigned(len(rows), seeds))
        count = min(len(rows), 2 * K)
        if self.best and len(rows) < FEW_PER_CLUSTER * K:
            # Merging down from most of the rows would end in the same place every time.
            count = int(rng.integers(K, count + 1))
        seeds = kmeans_plusplus(rows, count, rng, SEEDING_TRIALS, deadline)
        self.seeds = seeds[:K]
        descent = Descent(rows, K, unassigned(len(rows), seeds))
        descent.charge(SEEDING_TRIALS, SEEDING_TRIALS * len(rows))
        return descent

    def _admit(self, child: Solution, parent: Solution | None) -> None:
        members = self.members
        if parent and child.sse > parent.sse:
            return
        if any(abs(child.sse - member.sse) <= SAME * member.sse for member in members):
            return
        self._n_admitted += not self.best or abs(child.sse - self.best.sse) > SAME * child.sse
        if not members or child.sse < members[0].sse * (1 - PROGRESS):
            self._stuck = 0
        if not self.best or child.sse < self.best.sse * (1 - PROGRESS):
            self.idle = 0
        if not self.best or child.sse < self.best.sse:
            self.best = child
        others = (member for member in members if member is not parent)
        self.members = sorted([child, *others], key=lambda member: member.sse)[:SIZE]

    def _restart(self) -> None:
        """Start afresh, but first let a population that never reached the best breed with it."""
        if self.best and self.best.sse < self.members[0].sse * (1 - SAME):
            self.members = [self.best, *self.members][:SIZE]
            self._stuck //= 2
        else:
            self.members, self._n_founders, self._stuck = [], 0, 0
