"""Many clusters in many dimensions, on tables small enough to be quick."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

from swarmkmeans import MemeticKMeans
from swarmkmeans.cluster import history
from swarmkmeans.cluster.memetic import limits, ways
from swarmkmeans.kernels import assign, threads

DIGITS = load_digits().data + np.random.default_rng(0).random((1797, 64))
BLOBS, TRUTH = make_blobs(4000, 32, centers=100, random_state=0)


@pytest.fixture
def sweeps_only(monkeypatch):
    monkeypatch.setattr(ways, "wideness", lambda *shape: 1.0)


def sse_of(X, labels):
    return sum(((X[labels == k] - X[labels == k].mean(axis=0)) ** 2).sum() for k in set(labels))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.integers(1, 70),
    st.integers(1, 70),
    st.sampled_from([(1, 0), (1, 1e9), (1e-120, 0), (1e120, 0)]),
    st.sampled_from([1, 1e6, 1e18]),
    st.integers(0, 999),
)
def test_dot_products_give_the_exact_labels_and_close_distances(d, k, frame, far, seed):
    rng, (unit, origin) = np.random.default_rng(seed), frame
    X = rng.integers(3, size=(130, d)) + (seed % 2) * 1e-7 * rng.random((130, d))  # many ties
    X[::17] *= far
    X = X * unit + origin
    centres = X[rng.integers(130, size=k)]
    expected = assign.nearest(X, centres)

    labels, errors = assign._nearest_by_products(assign.as_rows(X), centres)

    np.testing.assert_array_equal(labels, expected[0])
    np.testing.assert_allclose(errors, cdist(X, centres, "sqeuclidean").min(axis=1), rtol=1e-12)
    distances = assign.single_distances(X, centres, unit)
    np.testing.assert_allclose(distances, cdist(X, centres) / unit, rtol=5e-5)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1, 1e9), (1e-100, 0), (1e100, 0)])
def test_sweeps_find_every_blob_at_any_unit_and_origin(sweeps_only, unit, origin):
    model = MemeticKMeans(100, effort=2, random_state=0).fit(BLOBS * unit + origin)
    assert adjusted_rand_score(TRUTH, model.labels_) == 1
    assert model.inertia_ / unit**2 == pytest.approx(sse_of(BLOBS, TRUTH))


@pytest.mark.parametrize("code", [-9999, 9.97e36])
def test_far_rows_get_their_own_clusters_and_spoil_no_other(sweeps_only, code):
    X, truth = BLOBS.copy(), TRUTH.copy()
    X[[5, 9]], truth[[5, 9]] = [[code], [-code]], [100, 101]
    assert (
        adjusted_rand_score(truth, MemeticKMeans(102, effort=2, random_state=0).fit_predict(X)) == 1
    )


def test_a_sample_of_many_rows_misses_no_far_one(sweeps_only):
    X, truth = make_blobs(40_000, 8, centers=4, center_box=(-50, 50), random_state=0)
    X[:3], truth[:3] = X[:3] + 1e4, 4
    assert (
        adjusted_rand_score(truth, MemeticKMeans(5, effort=2, random_state=0).fit_predict(X)) == 1
    )


def test_sweeps_beat_scikit_learn_and_gain_from_effort(sweeps_only):
    short, long = (MemeticKMeans(100, effort=e, random_state=0).fit(DIGITS) for e in (1, 8))
    assert long.inertia_ < short.inertia_ < 0.99 * KMeans(100, random_state=0).fit(DIGITS).inertia_
    assert short.history_["sse"][-1] == short.inertia_
    assert all(np.diff(short.history_["sse"]) <= 0)


def test_sweeps_follow_the_weights(sweeps_only):
    weights = np.random.default_rng(0).lognormal(0, 2, len(DIGITS))
    model = MemeticKMeans(60, effort=3, random_state=0).fit(DIGITS, sample_weight=weights)
    assert model.inertia_ < KMeans(60, random_state=0).fit(DIGITS, sample_weight=weights).inertia_


def test_the_thread_count_changes_no_bit_of_the_sweeps(sweeps_only, monkeypatch):
    monkeypatch.setattr(threads, "BLOCK_WORK", 10_000)
    results = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "n_threads", lambda count=count: count)
        results.append(MemeticKMeans(70, random_state=0).fit(DIGITS).cluster_centers_)
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("wide", [0.0, 0.3, 1.0])
def test_time_may_run_out_at_any_point(wide, monkeypatch):
    """The clock ticks once whenever it is read, so the budgets end in one phase after another."""
    monkeypatch.setattr(ways, "wideness", lambda *shape: wide)
    monkeypatch.setattr(ways, "SWEEPS_FROM", 0 if wide else np.inf)
    ticks = itertools.count()
    for module in (
        "cluster.history",
        "cluster.memetic.estimator",
        "kernels.lloyd",
        "kernels.seeding",
    ):
        monkeypatch.setattr(f"swarmkmeans.{module}.now", ticks.__next__)
    monkeypatch.setattr(limits, "now", ticks.__next__)
    X = BLOBS[:, :8].round(-1) + (np.arange(4000) % 2)[:, None] * BLOBS[:, 8:16]  # with repeats

    for budget in [*range(1, 40), *range(40, 200, 9)]:
        model = MemeticKMeans(20, time_budget=budget, random_state=budget).fit(X)

        assert len(set(model.labels_)) == 20
        assert model.history_["sse"][-1] == model.inertia_
        assert model.history_["seconds"][-1] < budget + 50


def test_a_long_fit_can_show_its_progress(sweeps_only, monkeypatch, capsys):
    monkeypatch.setattr(history, "LINE_SECONDS", 0)
    MemeticKMeans(50, random_state=0).fit(DIGITS)
    assert not capsys.readouterr().out
    MemeticKMeans(50, verbose=True, random_state=0).fit(DIGITS)
    assert "100% of the budget, lowest SSE" in capsys.readouterr().out
