"""The linear constraints of the lower bound: Z ≥ 0, and a working set of triangle cuts."""

import numpy as np
from scipy.sparse import csr_array

NEW_CUTS_PER_ROW = 40
DUAL_STEPS = 10


class Polyhedron:
    """Symmetric Z ≥ 0 with Z_ij + Z_ik − Z_ii − Z_jk ≤ 0 for the triples (i, j, k) in use.

    Matrices are handled as vectors of their upper triangles.
    """

    multipliers: np.ndarray  # one per cut, never negative
    A: csr_array  # the cuts, as rows
    adjoint: csr_array
    step_size: np.ndarray

    def __init__(self, n: int) -> None:
        self.upper = np.triu_indices(n)
        self.position = np.zeros((n, n), dtype=np.intp)
        self.position[self.upper] = self.position.T[self.upper] = np.arange(len(self.upper[0]))
        # An off-diagonal coefficient is shared between the entry and its mirror image.
        self.share = np.where(self.upper[0] == self.upper[1], 1.0, 0.5)
        self._use(np.zeros(0, dtype=np.intp), np.zeros(0))

    def project(self, V: np.ndarray) -> np.ndarray:
        """Nearly the closest point to V: a few accelerated steps on the dual, warm-started."""
        v = V[self.upper]
        ahead = self.multipliers
        for step in range(DUAL_STEPS):
            violation = self.A @ np.maximum(v - self.adjoint @ ahead, 0)
            moved = np.maximum(ahead + self.step_size * violation, 0)
            ahead = moved + step / (step + 3) * (moved - self.multipliers)
            self.multipliers = moved
        return np.maximum(v - self.adjoint @ self.multipliers, 0)[self.position]

    def weighted_cuts(self) -> tuple[np.ndarray, np.ndarray]:
        """The cuts' matrices summed by their multipliers, and the same for absolute values."""
        total, size = self.adjoint @ self.multipliers, abs(self.adjoint) @ self.multipliers
        return total[self.position], size[self.position]

    def renew_cuts(self, Z: np.ndarray) -> None:
        """Drop the slack cuts, and add for each row i those that Z violates most."""
        n = len(Z)
        active = self.multipliers > 0
        found = []
        for i in range(n):
            near = np.flatnonzero(Z[i] > 1e-4 / n)
            excess = Z[i, near, None] + Z[i, near] - Z[i, i] - Z[np.ix_(near, near)]
            excess = np.triu(excess, 1).ravel()
            worst = np.flatnonzero(excess > 1e-6)
            if len(worst) > NEW_CUTS_PER_ROW:
                worst = worst[np.argpartition(excess[worst], -NEW_CUTS_PER_ROW)[-NEW_CUTS_PER_ROW:]]
            j, k = np.divmod(worst, len(near))
            found.append(np.ravel_multi_index((i, near[j], near[k]), (n, n, n)))
        new = np.setdiff1d(np.concatenate(found), self.triples[active], assume_unique=True)
        self._use(
            np.concatenate([self.triples[active], new]),
            np.concatenate([self.multipliers[active], np.zeros(len(new))]),
        )

    def _use(self, triples: np.ndarray, multipliers: np.ndarray) -> None:
        self.triples, self.multipliers = triples, multipliers
        m, at = len(triples), self.position
        i, j, k = np.unravel_index(triples, (len(at),) * 3)
        columns = np.column_stack([at[i, j], at[i, k], at[i, i], at[j, k]]).ravel()
        signs = np.tile([1.0, 1.0, -1.0, -1.0], m)
        self.A = csr_array((signs, columns, 4 * np.arange(m + 1)), shape=(m, len(self.share)))
        self.adjoint = csr_array(self.A.T.multiply(self.share[:, None]))
        # Gershgorin's bound on each row of the dual's Hessian gives a safe step per cut.
        self.step_size = 1 / (abs(self.A) @ (abs(self.adjoint) @ np.ones(m)))
