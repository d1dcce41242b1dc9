from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics
from sklearn.datasets import load_iris

from swarmkmeans import (
    align_labels,
    centroid_index,
    cluster_scores,
    f_measure,
    matched_accuracy,
    purity,
)
from swarmkmeans.cluster.scores import silhouettes

IRIS, SPECIES = load_iris(return_X_y=True)
LABELS = arrays(int, 12, elements=st.integers(0, 3), fill=st.nothing())


@settings(max_examples=50, derandomize=True, deadline=None)
@given(LABELS, LABELS)
def test_accuracy_and_alignment_reach_the_best_of_all_relabellings(classes, labels):
    best = max((np.take(order, labels) == classes).mean() for order in permutations(range(4)))
    aligned = align_labels(labels, classes)
    assert matched_accuracy(classes, labels) == pytest.approx(best)
    assert (aligned == np.unique(classes, return_inverse=True)[1]).mean() == pytest.approx(best)
    assert metrics.adjusted_rand_score(labels, aligned) == 1


@settings(max_examples=15)
@given(LABELS, LABELS)
def test_purity_and_f_measure_follow_their_definitions(classes, labels):
    majorities = [np.bincount(classes[labels == k]).max() for k in set(labels)]
    best = {
        c: max(metrics.f1_score(classes == c, labels == k) for k in set(labels))
        for c in set(classes)
    }
    assert purity(classes, labels) == pytest.approx(sum(majorities) / 12)
    assert f_measure(classes, labels) == pytest.approx(np.mean([best[c] for c in classes]))


def test_labellings_with_different_k_get_their_own_silhouettes():
    labelings = [SPECIES, np.arange(150) % 7 - 1, SPECIES > 0]
    expected = [metrics.silhouette_score(IRIS, labels) for labels in labelings]
    assert silhouettes(IRIS, labelings) == pytest.approx(expected)


def test_classes_may_be_words():
    assert matched_accuracy(["a", "a", "b", "b"], [1, 1, 0, 2]) == 0.75


def test_the_centroid_index_counts_misplaced_centres_in_either_direction():
    truth, found = [[0], [10], [20], [30]], [[-1], [1], [11], [24]]
    assert centroid_index(found, truth) == centroid_index(truth, found) == 1
    assert centroid_index(np.add(truth, 2)[::-1], truth) == 0


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1, 1e7), (1e-12, 0)])
def test_scores_match_scikit_learns_whatever_the_unit_and_origin(unit, offset):
    labels = np.append(7, np.digitize(IRIS[1:, 0], [5.5, 6.5]))  # with a singleton
    assert cluster_scores(IRIS * unit + offset, labels, SPECIES) == pytest.approx(
        {
            "silhouette": metrics.silhouette_score(IRIS, labels),
            "calinski_harabasz": metrics.calinski_harabasz_score(IRIS, labels),
            "davies_bouldin": metrics.davies_bouldin_score(IRIS, labels),
            "accuracy": matched_accuracy(SPECIES, labels),
            "ari": metrics.adjusted_rand_score(SPECIES, labels),
            "nmi": metrics.normalized_mutual_info_score(SPECIES, labels),
        }
    )


def test_one_cluster_has_no_internal_scores():
    assert np.isnan(list(cluster_scores(IRIS, np.zeros(150)).values())).all()


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="one label per row"):
        matched_accuracy([0, 1], [0])


@pytest.mark.parametrize("classes", [["a", "a", None, "b", "b"], [1, 1, np.nan, 2, 2]])
def test_a_row_without_a_class_is_left_out_of_the_scores(classes):
    labels = [1, 1, 1, 0, 0]

    scores = cluster_scores([[0], [1], [2], [9], [10]], labels, classes)

    assert scores["accuracy"] == scores["ari"] == scores["nmi"] == 1
    assert purity(classes, labels) == f_measure(classes, labels) == 1
    assert align_labels(labels, classes).tolist() == [0, 0, 0, 1, 1]
