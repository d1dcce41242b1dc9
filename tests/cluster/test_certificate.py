from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.preprocessing import minmax_scale, scale

from swarmkmeans import lower_bound

IRIS = load_iris().data


def enumerated_optimum(X, K):
    members = np.array(list(product(range(K), repeat=len(X))))[:, None] == np.arange(K)[:, None]
    means = members @ X / np.maximum(members.sum(axis=2), 1)[..., None]
    return (members * ((X - means[:, :, None]) ** 2).sum(axis=3)).sum(axis=(1, 2)).min()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    arrays(float, (7, 2), elements=st.integers(-9, 9), fill=st.nothing()),
    st.integers(1, 3),
    st.sampled_from([0, 1e9]),
    st.sampled_from([1, 2, 12]),
)
def test_the_bound_never_exceeds_the_enumerated_optimum(X, K, offset, rounds):
    optimum = enumerated_optimum(X, K)
    bound = lower_bound(X + offset, K, tol=0, max_rounds=rounds)
    assert 0 <= bound <= optimum
    assert rounds < 12 or bound >= 0.95 * optimum


@pytest.mark.parametrize("X", [IRIS, minmax_scale(IRIS), scale(IRIS)], ids=["raw", "minmax", "z"])
def test_iris_is_certified_within_a_thousandth(X):
    best = KMeans(3, n_init=50, random_state=0).fit(X).inertia_
    assert 0.999 * best < lower_bound(X, 3, tol=5e-4) <= best


def test_a_far_outlier_does_not_blunt_the_bound():
    X = np.vstack([IRIS[::5], np.full(4, 1e8)])
    best = KMeans(3, n_init=50, random_state=0).fit(X[:-1]).inertia_
    assert 0.99 * best < lower_bound(X, 4) <= best


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="at most 600 rows"):
        lower_bound(np.zeros((601, 2)), 2)
