import multiprocessing
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import silhouette_score

from swarmkmeans.kernels import rows as rows_module
from swarmkmeans.kernels import threads
from swarmkmeans.kernels.assign import cluster_sums, nearest, nearest_labels, squared_distances
from swarmkmeans.kernels.lloyd import iterate, lloyd
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import kmeans_plusplus
from swarmkmeans.kernels.silhouette import Silhouette
from swarmkmeans.kernels.sse import population_sse
from swarmkmeans.kernels.state import unassigned

quick = settings(max_examples=60, deadline=None, derandomize=True)
shapes = given(st.integers(1, 150), st.integers(1, 40), st.integers(1, 70), st.integers(0, 999))


def problem(n, d, k, seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)), rng.integers(0, 4, n) * 0.5, rng.normal(size=(5, k, d))


@quick
@shapes
def test_distances_and_labels_equal_scipys(n, d, k, seed):
    X, weights, (centres, *_) = problem(n, d, k, seed)
    expected = cdist(X, centres, "sqeuclidean")

    labels, errors = nearest(X, centres)
    sums, mass = cluster_sums(X, weights, labels, k)

    np.testing.assert_allclose(squared_distances(X, centres), expected)
    np.testing.assert_array_equal(labels, expected.argmin(axis=1))
    np.testing.assert_allclose(errors, expected.min(axis=1))
    np.testing.assert_allclose(sums, np.eye(k)[labels].T * weights @ X, atol=1e-12)
    np.testing.assert_allclose(mass, np.bincount(labels, weights, k))


@quick
@shapes
def test_population_sse_equals_scipys_and_charges_for_each_empty_cluster(n, d, k, seed):
    X, weights, population = problem(n, d, k, seed)
    distances = np.array([cdist(X, centres, "sqeuclidean") for centres in population])
    sse = distances.min(axis=2) @ weights
    n_empty = np.array([k - len(set(labels[weights > 0])) for labels in distances.argmin(axis=2)])

    np.testing.assert_allclose(population_sse(Rows(X, weights), population), sse)
    penalised = population_sse(Rows(X, weights), population, 1000.0)
    np.testing.assert_allclose(penalised, sse + 1000 * n_empty)


def test_silhouette_equals_scikit_learns_on_repeated_rows():
    rng = np.random.default_rng(0)
    X = np.vstack([load_iris().data, np.full(4, 30.0)])  # the last row may stand alone
    repeats = np.append(rng.integers(0, 4, 150), 1)
    population = X[[[0, 60, 120, 150], [3, 10, 55, 140]]]
    repeated = X.repeat(repeats, axis=0)

    expected = [silhouette_score(repeated, cdist(repeated, c).argmin(axis=1)) for c in population]

    np.testing.assert_allclose(Silhouette(Rows(X, repeats))(population), expected, rtol=1e-6)


def test_silhouette_of_a_partition_with_an_empty_cluster_is_nan():
    X = load_iris().data
    assert np.isnan(Silhouette(Rows(X))(np.array([[X[0], X[100], X[0] + 99]]))).all()


def test_kmeans_plusplus_draws_by_weight_and_squared_distance():
    rows, rng = Rows(np.array([[0.0], [1.0], [3.0], [9.0]]), [1, 1, 2, 0]), np.random.default_rng(0)
    pairs = [tuple(kmeans_plusplus(rows, 2, rng).ravel()) for _ in range(8000)]
    expected = {
        (0, 1): 1 / 4 * 1 / 19,
        (0, 3): 1 / 4 * 18 / 19,
        (1, 0): 1 / 4 * 1 / 9,
        (1, 3): 1 / 4 * 8 / 9,
        (3, 0): 1 / 2 * 9 / 13,
        (3, 1): 1 / 2 * 4 / 13,
    }

    assert {p: pairs.count(p) / 8000 for p in set(pairs)} == pytest.approx(expected, abs=0.015)


def test_greedy_seeding_keeps_the_best_of_its_draws():
    # Whichever end comes first, the middle of the other three lowers the SSE most.
    rows = Rows(np.array([[0.0], [1], [2], [100], [101], [102]]))
    seconds = {kmeans_plusplus(rows, 2, np.random.default_rng(s), 60)[1, 0] for s in range(20)}
    assert seconds == {1, 101}


@pytest.mark.parametrize("max_iter", [1, 3, 300])
@pytest.mark.parametrize(("n", "d", "k"), [(300, 2, 3), (5000, 2, 60), (3000, 30, 9), (9e4, 50, 5)])
def test_lloyd_follows_scikit_learn_from_the_same_start(n, d, k, max_iter):
    X, _ = make_blobs(int(n), d, centers=k, cluster_std=3.0, random_state=0)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    peer = KMeans(k, init=X[:k], tol=0, max_iter=max_iter).fit(X, sample_weight=weights)

    result = lloyd(Rows(X, weights), X[:k], max_iter)

    np.testing.assert_array_equal(result.labels, peer.labels_)
    np.testing.assert_allclose(result.centres, peer.cluster_centers_, atol=1e-9)
    assert (result.sse, result.n_iter) == (pytest.approx(peer.inertia_), peer.n_iter_)


@quick
@shapes
def test_lloyd_ends_on_a_fixed_point_without_empty_clusters_despite_ties(n, d, k, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (n, 1 + d % 14)).astype(float)

    centres, labels, sse, n_iter = lloyd(Rows(X), rng.normal(0, 50, (k, X.shape[1])))

    assert n_iter < 300
    assert len(set(labels)) == min(k, len(np.unique(X, axis=0)))
    np.testing.assert_array_equal(labels, nearest(X, centres)[0])
    assert sse == pytest.approx(cdist(X, centres, "sqeuclidean").min(axis=1).sum())
    for cluster in set(labels):
        np.testing.assert_allclose(centres[cluster], X[labels == cluster].mean(axis=0), atol=1e-12)


def test_lloyd_is_exact_far_from_the_origin():
    X = np.array([[0.0], [1], [10], [11]]) + 1.7e9
    result = lloyd(Rows(X), X[:2])
    assert (result.sse, list(result.labels)) == (1, [0, 0, 1, 1])


def everything(X, **options):
    rows, rng = Rows(X, **options), np.random.default_rng(0)
    population = np.array([kmeans_plusplus(rows, 10, rng, 3) for _ in range(4)])
    silhouettes = Silhouette(rows.subsample(1500, rng))(population)
    return [population_sse(rows, population, 1.0), silhouettes, *lloyd(rows, population[0], 8)]


@pytest.fixture(scope="module")
def large():
    return np.tile(load_digits().data, (50, 1)) + np.random.default_rng(0).integers(
        9, size=(89850, 1)
    )


@pytest.mark.parametrize("count", [2, 5])
def test_the_thread_count_changes_no_bit(large, count, monkeypatch):
    monkeypatch.setattr(threads, "n_threads", lambda: 1)
    alone = everything(large / 7)
    monkeypatch.setattr(threads, "n_threads", lambda: count)
    np.testing.assert_equal(everything(large / 7), alone)


def test_low_memory_changes_no_bit(large):
    np.testing.assert_equal(everything(large, low_memory=True), everything(large))


def test_large_float32_data_is_read_in_place(monkeypatch):
    monkeypatch.setattr(rows_module, "KEEP_FLOAT32_FROM", 1)
    X = load_iris().data.astype(np.float32)
    rows = Rows(X)

    assert np.shares_memory(rows.X, X)
    assert lloyd(rows, X[::60]).sse == pytest.approx(KMeans(3, init=X[::60]).fit(X).inertia_)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_work_in_a_forked_child(monkeypatch):
    monkeypatch.setattr(threads, "n_threads", lambda: 2)
    assert threads.in_threads(abs, [-1, -2]) == [1, 2]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threads.in_threads, (abs, [-3, -4])).get(30) == [3, 4]


@quick
@given(
    st.integers(1, 40),
    st.integers(2, 40),
    st.sampled_from([1e-100, 1e-20, 1.0, 1e17, 1e100]),
    st.sampled_from([0.0, 1e4, 1e9]),
    st.integers(0, 999),
)
def test_rows_a_hair_from_a_border_get_the_labels_of_float64(d, k, unit, apart, seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(k, d)) + apart * rng.integers(2, size=(k, 1))
    a, b = centres[rng.integers(k, size=(2, 200))]
    hair = rng.choice([-1, 1], (200, 1)) * 10.0 ** rng.integers(-9, 0, (200, 1))
    X, centres = unit * (a + (0.5 + hair) * (b - a)), unit * centres
    distances = cdist(X, centres)
    first, second = np.sort(distances)[:, :2].T
    state = unassigned(len(X), centres)

    iterate(Rows(X), state, 0)

    is_decided = second - first > 1e-13 * second
    for labels in (state.labels, nearest_labels(X, centres, np.inf)):
        np.testing.assert_array_equal(labels[is_decided], distances.argmin(axis=1)[is_decided])
    assert (state.upper >= first * (1 - 1e-14)).all()
    assert (state.lower <= second).all()


@pytest.mark.parametrize("shape", [(100, 3), (2**14, 64)])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e200])
def test_only_a_row_with_a_bad_value_is_left_without_a_label(shape, bad):
    X = np.random.default_rng(0).normal(size=shape)
    centres, place = X[:40].copy(), len(X) // 2
    expected = cdist(X, centres).argmin(axis=1)
    X[place, 1], expected[place] = bad, -1

    np.testing.assert_array_equal(nearest_labels(X, centres, 1e140), expected)
