"""What every public estimator promises, whether or not it is listed here."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import ClusterMixin, clone
from sklearn.datasets import load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
)
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

import swarmkmeans

IRIS = load_iris().data
PUBLIC = [getattr(swarmkmeans, name) for name in swarmkmeans.__all__]
ALL = [cls for cls in PUBLIC if isinstance(cls, type) and issubclass(cls, ClusterMixin)]
GIVEN_K = [cls for cls in ALL if "n_clusters" in cls().get_params()]
PREDICTING = [cls for cls in ALL if hasattr(cls, "predict")]
EUCLIDEAN = [cls for cls in GIVEN_K if hasattr(cls, "transform")]
EUCLIDEAN.remove(swarmkmeans.SphericalKMeans)
MINIMISING_SSE = [cls for cls in EUCLIDEAN if cls is not swarmkmeans.FuzzyCMeans]
WEIGHTED = [cls for cls in EUCLIDEAN if has_fit_parameter(cls(), "sample_weight")]


def small(cls, n_clusters=3, random_state=0):
    wanted = {"n_clusters": n_clusters, "random_state": random_state, "max_evals": 60}
    return cls(**{name: wanted[name] for name in wanted.keys() & cls().get_params()})


def test_the_estimators_are_found():
    assert {"SwarmKMeans", "MemeticKMeans", "KernelKMeans"} <= {cls.__name__ for cls in ALL}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("cls", ALL)
def test_all_scikit_learn_checks_pass(cls):
    model = small(cls, n_clusters=8 if cls in EUCLIDEAN else 3)
    results = check_estimator(model, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    check_dataframe_column_names_consistency(cls.__name__, model)


@pytest.mark.parametrize("cls", MINIMISING_SSE)
@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 1e6), (np.float64, 1.7e9)])
def test_two_pairs_far_from_the_origin_are_exact(cls, dtype, offset):
    X = (np.array([[0], [1], [10], [11]]) + offset).astype(dtype)
    model = small(cls, 2).fit(X)
    assert adjusted_rand_score([0, 0, 1, 1], model.labels_) == 1
    assert model.inertia_ == 1
    assert np.array_equal(model.predict(X), model.labels_)


@pytest.mark.parametrize("cls", EUCLIDEAN)
@pytest.mark.parametrize("copies", [5, 3000])
def test_too_few_distinct_rows_give_one_warning_and_no_error(cls, copies):
    X = np.repeat([[0.0, 0.0], [1.0, 1.0]], copies, axis=0)
    with pytest.warns(ConvergenceWarning, match="2 distinct rows") as caught:
        model = small(cls).fit(X)
    assert len(caught) == 1
    assert model.inertia_ == 0
    assert model.cluster_centers_.shape == (3, 2)


@pytest.mark.parametrize("cls", WEIGHTED)
def test_weights_count_as_repeats_and_zero_as_absent(cls):
    model = small(cls, 1).fit([[0], [4], [1000]], sample_weight=[3, 1, 0])
    if cls is not swarmkmeans.RobustKMeans:  # to which the 4 may be an outlier
        assert (model.cluster_centers_.item(), model.inertia_) == pytest.approx((1, 12))
    repeated = small(cls, 1).fit([[0], [4], [0], [0]])
    assert model.cluster_centers_ == repeated.cluster_centers_
    assert len(model.labels_) == 3


@pytest.mark.parametrize("cls", WEIGHTED)
def test_zero_weights_in_a_large_table_attract_no_centre(cls):
    X, y = make_blobs(3000, centers=[[0, 0], [20, 0], [500, 500]], random_state=0)
    model = small(cls, 2).fit(X, sample_weight=y < 2)
    assert np.sort(model.cluster_centers_[:, 0]) == pytest.approx([0, 20], abs=0.2)


@pytest.mark.parametrize("cls", EUCLIDEAN)
def test_attributes_and_methods_agree_with_scipy(cls):
    model = small(cls).fit(IRIS)
    distances = cdist(IRIS, model.cluster_centers_)
    assert np.array_equal(model.labels_, distances.argmin(axis=1))
    assert model.transform(IRIS) == pytest.approx(distances)
    assert model.inertia_ == pytest.approx((distances.min(axis=1) ** 2).sum())
    assert model.score(IRIS) == pytest.approx(-model.inertia_)


@pytest.mark.parametrize("cls", ALL)
def test_refits_and_clones_are_identical(cls):
    model = small(cls, 5)
    first = model.fit(IRIS).labels_
    for other in (model, model, clone(model)):
        assert np.array_equal(other.fit(IRIS).labels_, first)
    assert model.get_params() == small(cls, 5).get_params()


@pytest.mark.parametrize("cls", ALL)
def test_the_thread_count_changes_no_label(cls):
    X = make_blobs(600, 5, centers=4, cluster_std=3, random_state=0)[0]
    with threadpool_limits(1):
        alone = small(cls).fit(X)
    with threadpool_limits(2):
        assert np.array_equal(small(cls).fit(X).labels_, alone.labels_)


@pytest.mark.parametrize("cls", ALL)
@pytest.mark.parametrize(
    "make_seed", [np.random.default_rng, np.random.RandomState, lambda _: None]
)
def test_every_kind_of_seed_leaves_the_global_generator_alone(cls, make_seed):
    before = np.random.get_state()  # noqa: NPY002
    first, second = (small(cls, 6, make_seed(1)).fit(IRIS) for _ in range(2))
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002
    assert first.random_state is None or np.array_equal(first.labels_, second.labels_)


@pytest.mark.parametrize("cls", EUCLIDEAN)
@pytest.mark.parametrize(("scale", "shift"), [(1, 100), (1e100, 0), (1e-100, 0)])
def test_shifting_or_rescaling_keeps_the_partition(cls, scale, shift):
    moved = small(cls).fit(IRIS * scale + shift)
    assert adjusted_rand_score(small(cls).fit(IRIS).labels_, moved.labels_) == 1


@pytest.mark.parametrize("cls", GIVEN_K)
def test_as_many_clusters_as_rows_puts_each_row_alone(cls):
    assert len(set(small(cls, 6).fit(IRIS[::25]).labels_)) == 6


@pytest.mark.parametrize("cls", ALL)
def test_a_constant_feature_does_no_harm(cls):
    X, y = make_blobs(90, centers=[[9, 0], [0, 9], [-9, -9]], cluster_std=0.3, random_state=0)
    model = small(cls)
    if "max_evals" in model.get_params():
        model.set_params(max_evals=600)
    assert adjusted_rand_score(y, model.fit(np.column_stack([X, np.ones(90)])).labels_) == 1


@pytest.mark.parametrize("cls", ALL)
@pytest.mark.parametrize(
    ("value", "cause"), [(np.nan, "NaN"), (-np.inf, "infinity"), (1e200, "1e\\+200")]
)
def test_a_bad_cell_is_named_with_its_place(cls, value, cause):
    X = IRIS.copy()
    X[7, 2] = value
    with pytest.raises(ValueError, match=f"{cause} at row 7, column 2"):
        small(cls).fit(X)


@pytest.mark.parametrize("cls", ALL)
@pytest.mark.parametrize(
    ("X", "error", "cause"),
    [
        (csr_array(IRIS), TypeError, "densify"),
        (np.empty((0, 4)), ValueError, "0 sample"),
        (np.ma.masked_equal(IRIS, 5.1), ValueError, "NaN"),
        (pd.DataFrame({"a": pd.array([1, None, 3], "Int64")}), ValueError, "NaN"),
    ],
)
def test_unusable_tables_are_refused_with_the_cause(cls, X, error, cause):
    with pytest.raises(error, match=cause):
        small(cls).fit(X)


@pytest.mark.parametrize("cls", GIVEN_K)
@pytest.mark.parametrize(
    ("K", "cause"), [(151, "more clusters than rows"), (0, "n_cl"), (2.5, "n_cl")]
)
def test_an_impossible_k_is_refused(cls, K, cause):
    with pytest.raises(ValueError, match=cause):
        small(cls, K).fit(IRIS)


@pytest.mark.parametrize("cls", PREDICTING)
def test_two_columns_given_to_a_four_column_model_are_refused(cls):
    with pytest.raises(ValueError, match=r"2 features.*expecting 4"):
        small(cls).fit(IRIS).predict(IRIS[:, :2])


@pytest.mark.parametrize("cls", EUCLIDEAN)
def test_a_failed_refit_leaves_no_stale_centres(cls):
    model = small(cls).fit(IRIS)
    with pytest.raises(ValueError, match="more clusters than rows"):
        model.fit(IRIS[:2, :2])
    with pytest.raises(NotFittedError):
        model.predict(IRIS[:2, :2])


@pytest.mark.parametrize("cls", [cls for cls in ALL if "optimizer" in cls().get_params()])
@pytest.mark.parametrize("name", swarmkmeans.optimizer_names())
def test_every_optimizer_spends_the_exact_budget_in_every_estimator(cls, name):
    model = small(cls).set_params(optimizer=name, max_evals=100).fit(IRIS[::3])
    assert len(model.labels_) == 50
    if cls is not swarmkmeans.StreamingKMeans:
        assert getattr(model, "start_", model).n_evals_ == 100


@pytest.mark.parametrize("cls", [cls for cls in ALL if "optimizer" in cls().get_params()])
def test_a_misspelled_optimizer_names_the_nearest(cls):
    with pytest.raises(ValueError, match="Did you mean 'dragonfly'"):
        small(cls).set_params(optimizer="dragonfy").fit(IRIS)


@pytest.mark.filterwarnings("ignore::UserWarning")  # too few distinct rows; rows of zeros
@pytest.mark.parametrize("cls", ALL)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    X=arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=9),
        elements=st.sampled_from([1.0, -1.0, 0.0, 2.5, 1e3]),
    ),
    K=st.integers(1, 4),
)
def test_any_small_table_gets_valid_labels_and_finite_results(cls, X, K):
    assume(len(X) >= K and X.any())
    model = small(cls, K).fit(X)
    assert model.labels_.shape == (len(X),)
    assert model.labels_.max() < getattr(model, "n_clusters_", K)
    assert np.isfinite(getattr(model, "cluster_centers_", 0)).all()
    assert np.isfinite(getattr(model, "inertia_", 0))
