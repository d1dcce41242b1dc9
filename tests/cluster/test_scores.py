from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics
from sklearn.datasets import load_iris

from swarmkmeans import align_labels, centroid_index, cluster_scores, matched_accuracy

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


def test_classes_may_be_words():
    assert matched_accuracy(["a", "a", "b", "b"], [1, 1, 0, 2]) == 0.75


def test_the_centroid_index_counts_misplaced_centres_in_either_direction():
    truth, found = [[0], [10], [20], [30]], [[-1], [1], [11], [24]]
    assert centroid_index(found, truth) == centroid_index(truth, found) == 1
    assert centroid_index(np.add(truth, 2)[::-1], truth) == 0


@pytest.mark.parametrize("offset", [0, 1e7])
def test_scores_match_scikit_learns_even_far_from_the_origin(offset):
    labels = np.append(7, np.digitize(IRIS[1:, 0], [5.5, 6.5]))  # with a singleton
    assert cluster_scores(IRIS + offset, labels, SPECIES) == pytest.approx(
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
