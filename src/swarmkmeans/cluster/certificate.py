"""A proven lower bound on the SSE of every partition of a table.

A partition's SSE is ⟨C, Z⟩: C is half the squared-distance matrix, and Z_ij is 1/|cluster| for
rows that are together, else 0. Every such Z lies in two convex sets:

- spectral: symmetric, Z1 = 1, eigenvalues in [0, 1], trace K;
- polyhedral: Z ≥ 0 and Z_ij + Z_ik ≤ Z_ii + Z_jk.

Any non-negative multipliers of the polyhedral constraints turn C into an M with ⟨M, Z⟩ ≤ ⟨C, Z⟩,
and the least ⟨M, Z⟩ on the spectral set is a sum of eigenvalues. ADMM only proposes multipliers,
so the bound holds however badly it converges.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh

from swarmkmeans.cluster.cuts import Polyhedron
from swarmkmeans.cluster.memetic import MemeticKMeans
from swarmkmeans.cluster.subsets import look_alike_subsets
from swarmkmeans.cluster.validation import (
    check_count,
    check_data,
    check_n_clusters,
    check_positive,
)
from swarmkmeans.kernels.assign import squared_distances
from swarmkmeans.kernels.threads import in_threads, one_blas_thread

MAX_ROWS, AT_ONCE = 20_000, 600  # the time for one table grows as the cube of its rows
SUBSET_ROWS, SUBSET_ROUNDS = 140, 6  # for the largest table; smaller ones can afford more
SUBSET_TOL = 2e-3
STEPS_PER_ROUND = 20
PATIENCE = 15  # rounds
OVER_RELAXATION = 1.6


def lower_bound(
    X: ArrayLike, n_clusters: int, *, tol: float = 1e-4, max_rounds: int = 100
) -> float:
    """Return an SSE that no partition of X into `n_clusters` can beat.

    A fit is then within `inertia_ / lower_bound(X, K) - 1` of the optimum. Above 600 rows, the
    bounds of subsets are added up. That is as valid but less tight, most of all with many
    clusters or a few far rows.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        At most 20,000 rows.
    n_clusters : int
        The number of clusters, K.
    tol : float, default=1e-4
        Stop when the bound is this close (relative) to a partition found by `MemeticKMeans`, or
        has stopped rising by that much. Subsets use at least 0.002.
    max_rounds : int, default=100
        Stop after this many rounds of cuts. Subsets take fewer, the more of them there are.

    Returns
    -------
    float

    Examples
    --------
    The best partition of Iris into two clusters has an SSE of 152.35:

    >>> from sklearn.datasets import load_iris
    >>> from swarmkmeans import lower_bound
    >>> 150 < lower_bound(load_iris().data, 2, tol=0.01) < 152.35
    True
    """
    X = check_data(X)
    n, K = len(X), check_n_clusters(n_clusters, len(X))
    check_positive("tol", tol, zero=True)
    check_count("max_rounds", max_rounds)
    if n > MAX_ROWS:
        raise ValueError(f"lower_bound takes at most {MAX_ROWS:,} rows, not {n:,}.")
    with one_blas_thread():
        if n <= AT_ONCE:
            return _bound(X, K, tol, max_rounds)
        # Any partition of X also partitions each subset, at no less than the subset's optimum.
        size = min(AT_ONCE, max(SUBSET_ROWS * (MAX_ROWS / n) ** 0.35, 8 * K))
        rounds = min(max_rounds, int(SUBSET_ROUNDS * (MAX_ROWS / n) ** 0.3))
        labels = MemeticKMeans(K, random_state=0).fit(X).labels_
        subsets = look_alike_subsets(X, labels, math.ceil(n / size))
        job = partial(_bound, K=K, tol=max(tol, SUBSET_TOL), max_rounds=rounds)
        return math.fsum(in_threads(job, [X[rows] for rows in subsets]))


def _bound(X: np.ndarray, K: int, tol: float, max_rounds: int) -> float:
    if len(np.unique(X, axis=0)) <= K:
        return 0.0
    known = MemeticKMeans(K, random_state=0).fit(X).inertia_
    if known == 0:
        return 0.0

    # Lowering an entry of C keeps the bound valid. A pair at this cap alone costs more than the
    # known partition, so nothing is lost, and far outliers no longer swamp the rest.
    C = np.minimum(squared_distances(X, X) / (2 * known), len(X))
    return known * _raise_bound(C, K, X.shape[1], tol, max_rounds)


def _raise_bound(C: np.ndarray, K: int, n_features: int, tol: float, max_rounds: int) -> float:
    """ADMM between the two sets, adding cuts in rounds. C is scaled so that 1 is attainable."""
    polyhedron = Polyhedron(len(C))
    rho = np.linalg.norm(np.minimum(C, 1)) / 3
    Y, U = np.full_like(C, 1 / len(C)), np.zeros_like(C)
    bounds = [max(0.0, _proven_bound(C, U, U, K, n_features))]

    for done in range(max_rounds):
        stalled = done > PATIENCE and bounds[-1] - bounds[-PATIENCE] < tol
        if stalled or bounds[-1] > 1 - tol:
            break
        for _ in range(STEPS_PER_ROUND):
            Z = _project_spectral(Y - U - C / rho, K)
            V = OVER_RELAXATION * Z + (1 - OVER_RELAXATION) * Y + U
            Y = polyhedron.project(V)
            U = V - Y
        cuts, cut_sizes = polyhedron.weighted_cuts()
        signs = np.maximum(cuts - V, 0)  # the multipliers of Z ≥ 0
        bound = _proven_bound(C, rho * (cuts - signs), rho * (cut_sizes + signs), K, n_features)
        bounds.append(max(bounds[-1], bound))
        if done:  # the first round is too far from feasible to suggest useful cuts
            polyhedron.renew_cuts(Z)
    return float(bounds[-1])


def _proven_bound(
    C: np.ndarray, multipliers: np.ndarray, sizes: np.ndarray, K: int, n_features: int
) -> float:
    """The least ⟨C + multipliers, Z⟩ on the spectral set, less an allowance for rounding.

    `sizes` is the sum of the absolute values of the terms in each entry of `multipliers`.
    """
    n = len(C)
    M = C + multipliers
    M = (M + M.T) / 2
    scale = np.linalg.norm(C + sizes)
    least = M.sum() / n + np.linalg.eigvalsh(_off_ones(M, 2 * scale))[: K - 1].sum()
    # An entry of M sums n_features squares and at most n² cuts, and LAPACK's eigenvalues are
    # exact for a matrix within a small multiple of n²ε‖M‖. K such numbers are added.
    return least - 8 * K * (n * n + n_features) * np.finfo(float).eps * scale


def _project_spectral(V: np.ndarray, K: int) -> np.ndarray:
    """The nearest matrix of the spectral set, in single precision: it is only a proposal."""
    deflated = _off_ones(V, -np.linalg.norm(V) - 2).astype(np.float32)
    values, vectors = eigh(deflated, driver="evd", check_finite=False)
    values, vectors = values[1:].astype(float), vectors[:, 1:]
    # Shift the eigenvalues so that, clipped to [0, 1], they sum to K − 1.
    knots = np.sort(np.concatenate([values - 1, values]))
    traces = np.clip(values - knots[:, None], 0, 1).sum(axis=1)
    values = np.clip(values - np.interp(1 - K, -traces, knots), 0, 1)
    kept = vectors[:, values > 0].astype(float)
    return (kept * values[values > 0]) @ kept.T + 1 / len(V)


def _off_ones(M: np.ndarray, eigenvalue: float) -> np.ndarray:
    """M on the complement of the ones vector, which itself is given `eigenvalue`."""
    means = M.mean(axis=0)
    return M - means - means[:, None] + (means.mean() + eigenvalue / len(M))
