import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from swarmkmeans import RestartKMeans, SwarmKMeans, get_optimizer, optimizer_names
from swarmkmeans.cluster.distinct import effective_rows

IRIS = load_iris().data
IRIS_OPTIMUM = 78.8514


def sse(X, centres):
    return cdist(X, centres, "sqeuclidean").min(axis=1).sum()


def test_the_fit_is_scikit_learns_lloyd_from_the_searchs_centres():
    model = SwarmKMeans(3, random_state=0).fit(IRIS)
    reference = KMeans(3, init=model.search_centers_, tol=0).fit(IRIS)
    assert np.array_equal(model.labels_, reference.labels_)
    assert model.n_iter_ == reference.n_iter_
    assert model.search_inertia_ == pytest.approx(sse(IRIS, model.search_centers_))
    assert model.inertia_ == pytest.approx(IRIS_OPTIMUM, rel=1e-4)


@pytest.mark.parametrize(("name", "seedings"), [("pso", 0), ("woa-article", 1), ("woa-staged", 1)])
def test_passes_are_evaluations_seeding_and_lloyd(name, seedings):
    model = SwarmKMeans(3, name, max_evals=900, random_state=0).fit(IRIS)
    assert model.n_passes_ == 900 + seedings + model.n_iter_
    history = model.history_
    assert (np.diff(history["sse"]) <= 1e-9).all()
    assert (np.diff(history["passes"]) > 0).all() and (np.diff(history["seconds"]) >= 0).all()
    assert history["sse"][-2:] == pytest.approx([model.search_inertia_, model.inertia_])


def test_a_subsample_is_charged_by_its_share_and_all_rows_are_refined():
    X, y = make_blobs(5000, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    model = SwarmKMeans(3, max_evals=600, subsample=500, random_state=0).fit(X)
    assert model.n_passes_ == pytest.approx(60 + model.n_iter_)
    assert model.inertia_ == pytest.approx(sse(X, [X[y == k].mean(axis=0) for k in range(3)]))


def test_silhouette_fitness_is_the_articles_formula():
    model = SwarmKMeans(3, "woa-article", "silhouette", 300, 0).fit(IRIS)
    labels = cdist(IRIS, model.search_centers_).argmin(axis=1)
    assert model.search_.value == pytest.approx(1 / (1 + silhouette_score(IRIS, labels)))


@pytest.mark.parametrize("name", optimizer_names())
def test_no_optimizer_minds_a_shift_by_100(name):
    here, there = (SwarmKMeans(5, name, "sse", 300, 1).fit(X) for X in (IRIS, IRIS + 100))
    assert adjusted_rand_score(here.labels_, there.labels_) == 1


@pytest.mark.parametrize("coordinates", ["unit", "data"])
def test_bounds_are_in_the_datas_units(coordinates):
    model = SwarmKMeans(3, "random", "sse", 30, 0, bounds=(50, 60), coordinates=coordinates)
    centres = model.fit(IRIS).search_centers_
    assert ((centres >= 50) & (centres <= 60)).all()
    assert np.array_equal(model.search_.x, centres.ravel()) == (coordinates == "data")
    assert len(set(model.labels_)) == 3


def test_the_penalty_is_paid_for_each_empty_cluster():
    model = SwarmKMeans(3, "random", "sse", 1, 0, bounds=(900, 1000), empty_penalty=1e10).fit(IRIS)
    assert model.search_.value - model.search_inertia_ == pytest.approx(2e10)


@pytest.mark.parametrize("name", ["rime", "woa-article"])
def test_a_warm_start_is_never_lost(name):
    known = KMeans(6, n_init=10, random_state=0).fit(IRIS)
    model = SwarmKMeans(6, name, "sse", 30, 0, initial_centers=known.cluster_centers_).fit(IRIS)
    assert model.search_inertia_ == pytest.approx(known.inertia_)


def test_the_mini_batch_start_beats_a_uniform_one_and_is_charged():
    X = make_blobs(3000, 10, centers=6, random_state=0)[0]
    cold, warm = (SwarmKMeans(6, "bes-article", "sse", 20, 0, init=i) for i in (None, "mini-batch"))
    assert warm.fit(X).search_inertia_ < cold.fit(X).search_inertia_ / 3
    assert warm.n_passes_ > 20 + warm.n_iter_ + 1


def test_a_memory_map_gives_the_same_bits_without_a_copy(tmp_path):
    X = make_blobs(20_000, 40, cluster_std=6, random_state=0)[0]
    np.save(tmp_path / "X.npy", X)
    whole = SwarmKMeans(3, "woa-article", max_evals=60, random_state=0).fit(X)
    for data, batch_size in [(np.load(tmp_path / "X.npy", mmap_mode="r"), None), (X, 1000)]:
        model = SwarmKMeans(3, "woa-article", max_evals=60, random_state=0, batch_size=batch_size)
        tracemalloc.start()
        model.fit(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert np.array_equal(model.cluster_centers_, whole.cluster_centers_)
        assert np.array_equal(model.search_.history, whole.search_.history)
        assert peak < X.nbytes / 2


def test_grid_search_reaches_the_optimizers_settings_through_a_pipeline():
    model = SwarmKMeans(3, get_optimizer("pso", n_iter=4), random_state=0)
    grid = {"swarmkmeans__optimizer__n_agents": [7]}
    search = GridSearchCV(make_pipeline(MinMaxScaler(), model), grid, cv=2).fit(IRIS)
    assert search.best_estimator_[-1].n_evals_ == 7 * 5


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"fitness": "silouette"}, "Did you mean 'silhouette'"),
        ({"init": "minibatch"}, "Did you mean 'mini-batch'"),
        ({"bounds": [(0, 1)] * 3}, "each of the 4 features"),
        ({"initial_centers": IRIS[:2]}, "expected \\(3, 4\\)"),
        ({"max_evals": 0}, "max_evals"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_a_bad_setting_is_named(setting, cause):
    with pytest.raises(ValueError, match=cause):
        SwarmKMeans(3, **setting).fit(IRIS)


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, -1, 1], "Negative"), ([1, np.nan, 1], "NaN"), ([1, 1], "shape")]
)
def test_bad_weights_are_named(weights, cause):
    with pytest.raises(ValueError, match=cause):
        RestartKMeans(2).fit(IRIS[:3], sample_weight=weights)


def test_values_whose_squares_underflow_are_refused():
    with pytest.raises(ValueError, match="underflow"):
        RestartKMeans(2).fit(IRIS * 1e-170)


@pytest.mark.parametrize(
    ("init", "seeding"), [("random", 0), ("k-means++", 1), ("greedy-k-means++", 7 / 3)]
)
def test_one_start_costs_its_seeding_and_its_iterations(init, seeding):
    model = RestartKMeans(3, init=init, random_state=0).fit(IRIS)
    assert model.n_passes_ == pytest.approx(seeding + model.n_iter_)
    assert (cdist(model.search_centers_, IRIS).min(axis=1) == 0).all()


@pytest.mark.parametrize("budget", [5, 37, 500])
def test_restarts_spend_the_budget_and_no_more(budget):
    model = RestartKMeans(5, max_passes=budget, random_state=0).fit(IRIS)
    assert budget - 2 < model.n_passes_ <= budget
    assert model.history_["sse"][-1] == pytest.approx(sse(IRIS, model.cluster_centers_))


def test_many_restarts_reach_the_certified_optimum():
    model = RestartKMeans(3, n_init=20, random_state=0).fit(IRIS)
    assert len(model.history_) == 20
    assert model.inertia_ == pytest.approx(IRIS_OPTIMUM, abs=1e-4)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    arrays(float, (12, 3), elements=st.sampled_from([0.0, -0.0, 1, 2])), st.sampled_from([1, 400])
)
def test_effective_rows_keep_the_sse_and_reveal_too_few_distinct_rows(table, copies):
    table = np.tile(table, (copies, 1))
    X, weights = table[:, :2].copy(), table[:, 2] + (np.arange(len(table)) == 0)
    rows, counts = effective_rows(X, weights, 4)
    centres = [[0.3, 0.1], [1.5, 2]]
    errors = [cdist(A, centres, "sqeuclidean").min(axis=1) for A in (X, rows)]
    assert errors[1] @ counts == pytest.approx(errors[0] @ weights)
    assert min(len(rows), 4) == min(len(set(map(tuple, X[weights > 0]))), 4)
