"""Local search for wide data: rows move among neighbouring clusters, and centres relocate."""

from functools import partial

import numpy as np
from numpy.random import Generator

from swarmkmeans.cluster.memetic.dividing import STEPS, Parts, by_cluster, split
from swarmkmeans.cluster.memetic.limits import Limits
from swarmkmeans.kernels.assign import cluster_sums, nearest, own_errors, single_distances
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.sweeps import Clusters, find_rivals, move_rows
from swarmkmeans.kernels.threads import blocks, in_threads

NEIGHBOURS = 32  # centres with which a row is compared
WAVES = 8  # parts of a sweep; each sees the centres that the one before has left
MOMENTUM = 0.7  # of a centre's last step, by which it looks ahead
SPLIT_SHARE = 1 / 8  # of the clusters, for which a split is tried
AT_ONCE = 2**19  # distances between centres that a thread holds in memory


class Sweeper:
    """One partition of `rows`. Its distances are counted in `n_distances`."""

    def __init__(
        self, rows: Rows, parts: Parts, scale: float, rng: Generator, limits: Limits
    ) -> None:
        self.rows, self.scale, self.rng, self.limits = rows, scale, rng, limits
        self.centres, self.mass, self.labels = parts
        self.clusters = Clusters(*parts, self.labels.copy(), *np.zeros((2, len(rows))))
        self.n_distances = 0
        self._has_far_rows = False
        self._previous = self.centres.copy()  # before the last sweep
        shape = len(self.centres), min(NEIGHBOURS, len(self.centres) - 1)
        self._neighbours, self._gaps = np.zeros(shape, np.intp), np.zeros(shape)

    @property
    def round_cost(self) -> float:
        """A generous guess at the distances in a round of sweeps and a relocation."""
        n_rows, (K, n_neighbours) = len(self.rows), self._neighbours.shape
        return K * K + n_rows * (2 * n_neighbours + 10 + K / 4)

    def errors(self) -> np.ndarray:
        """Each row's exact share of the SSE."""
        self.n_distances += len(self.rows)
        self._has_far_rows |= abs(self.centres - self.centres[0]).max() * self.scale > 1e5
        if self._has_far_rows:  # they leave their rounding errors in every mean that they touch
            sums, mass = cluster_sums(self.rows.X, self.rows.weights, self.labels, len(self.mass))
            np.divide(sums, mass[:, None], out=self.centres, where=mass[:, None] > 0)
            self._previous = self.centres.copy()
        return self.rows.weights * own_errors(self.rows.X, self.centres, self.labels)

    def find_neighbours(self) -> None:
        """Note each centre's nearest others, and their squared distances."""
        K, count = self._neighbours.shape
        step = max(96, AT_ONCE // K)

        def search(start: int) -> None:
            if self.limits.is_late:
                return
            span = slice(start, start + step)
            distances = single_distances(self.centres[span], self.centres, 1 / self.scale)
            # A centre's own entry must sort last. NaN would too, but makes NumPy much slower.
            np.minimum(distances, np.finfo(np.float32).max, out=distances)
            np.fill_diagonal(distances[:, span], np.inf)
            near = self._neighbours[span] = distances.argpartition(count - 1, axis=1)[:, :count]
            scaled = np.take_along_axis(distances, near, 1).astype(float)
            self._gaps[span] = (scaled / self.scale) ** 2

        in_threads(search, range(0, K, step))
        self.n_distances += K * K

    def sweep(self, share: float, heat: float, look_ahead: bool) -> int:
        """Offer a move to that `share` of the rows which were closest to one. Returns the moves.

        With `heat`, about that share of all rows may also make a move that raises the SSE a little.
        """
        if self.limits.is_late:
            return 0
        clusters, n_rows = self.clusters, len(self.rows)
        margins = clusters.joining / (clusters.staying + abs(clusters.joining) / 1e9 + 1e-300)
        ranked = np.sort(margins[:: max(1, n_rows // 2000)])
        if share < 1:
            due = np.flatnonzero(margins <= ranked[int(share * len(ranked))])
            order, bounds = by_cluster(self.labels[due], len(self.centres))
            order = due[order]
        else:
            order, bounds = by_cluster(self.labels, len(self.centres))
        allowed = np.zeros(n_rows)
        if heat:
            slack = np.clip(ranked[int(heat * len(ranked))] - 1, 0, 1)
            allowed[order] = slack * clusters.staying[order] * self.rng.exponential(size=len(order))

        # Centres creep in one direction for many sweeps; looking ahead saves half of them.
        push = MOMENTUM * look_ahead * (self.centres - self._previous)
        self._previous, mass = self.centres.copy(), self.mass.copy()
        self.centres += push
        waves = np.array_split(self.rng.permutation(len(self.centres)), WAVES)
        n_moved = sum(self._wave(wave, order, bounds, allowed) for wave in waves)
        # Each move has scaled the push by the cluster's old weight over its new.
        self.centres -= push * (mass / np.where(self.mass > 0, self.mass, 1))[:, None]
        return n_moved

    def _wave(
        self, wave: np.ndarray, order: np.ndarray, bounds: np.ndarray, allowed: np.ndarray
    ) -> int:
        """Threads look for moves while the centres stand still; then one thread makes them."""
        if self.limits.is_late or not len(wave):
            return 0
        data = self.rows.X, self.rows.weights, self.clusters
        sizes = bounds[wave + 1] - bounds[wave]
        offsets = np.repeat(bounds[wave + 1] - sizes.cumsum(), sizes)
        members = order[offsets + np.arange(len(offsets))]  # the wave's clusters, end to end
        n_distances = len(members) * self._neighbours.shape[1]
        n_jobs = len(blocks(len(members), n_distances * self.rows.X.shape[1]))
        job = partial(find_rivals, *data, order, bounds, self._neighbours, self.scale)
        in_threads(job, np.array_split(wave, n_jobs) if n_jobs > 1 else [wave])
        self.n_distances += n_distances
        return move_rows(*data, members, allowed)

    def relocate(self, errors: np.ndarray, caution: float) -> int:
        """Dissolve the least useful clusters, and use their centres to split the worst.

        A split must gain `caution` times what the dissolving costs at first. Returns how many.
        """
        if self.limits.is_late:
            return 0
        order, bounds = by_cluster(self.labels, len(self.centres))
        costs, heirs = self._dissolving_costs()
        victims = iter(np.argsort(costs, kind="stable").tolist())
        is_needed, dissolved = np.zeros(len(costs), bool), set()
        for gain, k, (centres, mass, halves) in self._splits(errors, order, bounds):
            if k in dissolved:
                continue
            is_needed[k] = True
            victim = next((v for v in victims if not is_needed[v]), None)
            if victim is None or gain <= caution * costs[victim]:
                break
            dissolved.add(victim)
            is_needed[heirs[victim]] = True
            self.labels[order[bounds[victim] : bounds[victim + 1]]] = -1
            self.labels[order[bounds[k] : bounds[k + 1]]] = np.where(halves, victim, k)
            pair = [k, victim]
            self.centres[pair], self._previous[pair], self.mass[pair] = centres, centres, mass
        self.rehome(np.flatnonzero(self.labels < 0))
        return len(dissolved)

    def rehome(self, members: np.ndarray) -> None:
        """Offer the rows `members` the nearest of all centres. Those in no cluster take it."""
        if len(members) and not self.limits.is_late:
            self.clusters.rivals[members] = nearest(self.rows.X[members], self.centres)[0]
            self.clusters.joining[members] = 0
            self.n_distances += len(members) * len(self.centres)
            data = self.rows.X, self.rows.weights, self.clusters
            move_rows(*data, members, np.zeros(len(self.rows)))

    def _dissolving_costs(self) -> tuple[np.ndarray, np.ndarray]:
        """What each cluster saves, against joining a larger neighbour whole (Ward) or row by row;
        and the two neighbours that are the cheapest to join."""
        own, others, clusters = self.mass[:, None], self.mass[self._neighbours], self.clusters
        whole = self._gaps * (own * (others / np.maximum(own + others, 1e-300)))
        # The last row to leave a cluster saves nothing, so one row's mean error is added back.
        K, weights = len(self.centres), self.rows.weights
        joining = np.bincount(self.labels, weights * clusters.joining, K)
        staying = np.bincount(self.labels, weights * clusters.staying, K)
        sizes = np.maximum(np.bincount(self.labels, minlength=K), 1)
        costs = np.minimum(
            np.where(own <= others, whole, np.inf).min(axis=1), joining - staying * (1 - 1 / sizes)
        )
        return costs, np.take_along_axis(self._neighbours, whole.argsort(axis=1)[:, :2], 1)

    def _splits(
        self, errors: np.ndarray, order: np.ndarray, bounds: np.ndarray
    ) -> list[tuple[float, int, Parts]]:
        """Trial splits in two of clusters with a large SSE, the one that gains most first."""
        K = len(self.centres)
        # The noise gives every cluster its turn.
        claims = np.bincount(self.labels, errors, K) * self.rng.uniform(0.5, 1, K)
        tried = np.argsort(-claims, kind="stable")[: 2 + int(SPLIT_SHARE * K)]
        tried = tried[(claims[tried] > 0) & (np.diff(bounds)[tried] > 1)]

        def try_split(job: tuple[int, np.ndarray]) -> tuple[float, int, Parts] | None:
            k, (by_error, by_chance) = job
            if self.limits.is_late:
                return None
            members, middle = order[bounds[k] : bounds[k + 1]], self.centres[k]
            running = errors[members].cumsum()
            places = [running.searchsorted(by_error * running[-1]), int(by_chance * len(members))]
            centres, mass, _ = parts = split(
                self.rows, members, middle, members[places], self.scale
            )
            gain = (mass * ((centres - middle) ** 2).sum(axis=1)).sum()
            return (gain, k, parts) if mass.all() else None

        jobs = list(zip(tried.tolist(), self.rng.random((len(tried), 2)), strict=True))
        self.n_distances += 2 * (STEPS + 1) * int(np.diff(bounds)[tried].sum())
        return sorted(filter(None, in_threads(try_split, jobs)), key=lambda trial: -trial[0])
