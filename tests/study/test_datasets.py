import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale, scale

from swarmkmeans import MemeticKMeans
from swarmkmeans.report import claim
from swarmkmeans.report.claims import claims
from swarmkmeans.study import Dataset, datasets, load_data, run_trials, synthetic
from swarmkmeans.study.optima import optima, published_optimum


@pytest.mark.parametrize(("scaling", "expected"), [("minmax", minmax_scale), ("zscore", scale)])
def test_scalings_agree_with_scikit_learn_and_can_be_undone(scaling, expected):
    digits = datasets.digits()  # has constant features
    scaled = digits.scaled("zscore-ddof1").scaled(scaling)

    np.testing.assert_allclose(scaled.X, expected(digits.X), atol=1e-9)
    np.testing.assert_allclose(scaled.unscale(scaled.X), digits.X, atol=1e-12)


def test_a_data_set_refuses_missing_values_and_stray_classes():
    with pytest.raises(ValueError, match="NaN"):
        Dataset("bad", [[np.nan]], 1)
    with pytest.raises(ValueError, match="2 rows but 1 classes"):
        Dataset("bad", [[0], [1]], 1, [0])


def test_mnist_has_500_images_of_each_digit():
    mnist = datasets.mnist()
    assert (mnist.X.shape, mnist.X.max()) == ((5000, 784), 1)
    assert list(np.bincount(mnist.classes)) == 10 * [500]


def test_g3_has_the_articles_sizes_and_means():
    g3 = synthetic.g3(0)
    means = [g3.X[g3.classes == j].mean(axis=0) for j in range(3)]

    assert list(np.bincount(g3.classes)) == [100, 90, 80]
    np.testing.assert_allclose(means, [(2, 2), (7, 7), (3, 8)], atol=0.25)


def test_the_ledger_has_all_70_claims():
    counts = {"R": 23, "D": 14, "W": 18, "B": 14, "X": 1}
    assert list(claims()) == [f"{a}{i + 1}" for a, n in counts.items() for i in range(n)]
    assert claim("R5")["percent"] == (10, 15)
    assert claim("R1").table.at["RIME-K-means", "mean SSE"] == 138.12


def test_every_optimum_of_iris_and_wine_is_found_by_its_rows():
    for data in (datasets.iris(), datasets.wine()):
        published = optima().query("dataset == @data.name")
        assert [published_optimum(data.with_k(k)) for k in published.k] == list(published.sse)
    assert published_optimum(datasets.iris().scaled("minmax")) is None


def write_shop(path):
    """Two clear groups, one row with a rare flag, and five rows without a class."""
    rng = np.random.default_rng(0)
    groups = np.repeat(["a", "b"], 100)
    shop = pd.DataFrame({"spend": rng.normal(10.0 * (groups == "b")), "flag": 0, "kind": groups})
    shop.loc[7, "flag"] = 1
    shop.loc[[0, 1, 2, 198, 199], "kind"] = None
    shop.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("scaling", ["zscore", "zscore-ddof1", "robust"])
def test_a_rare_flag_in_a_users_table_takes_no_cluster(tmp_path, scaling):
    data = load_data(write_shop(tmp_path / "shop.csv"), label="kind", scaling=scaling)

    assert np.ptp(data.X[:, 1]) == pytest.approx(1 / 0.3)
    assert np.bincount(MemeticKMeans(2, random_state=0).fit_predict(data.X)).tolist() == [100, 100]


def test_rows_without_a_class_are_clustered_but_neither_a_class_nor_scored(tmp_path):
    data = load_data(write_shop(tmp_path / "shop.csv"), label="kind", scaling="zscore")

    trials = run_trials(data, {"best": MemeticKMeans()}, 1, scores=["ari", "nmi", "purity"])

    assert (len(data.X), data.k) == (200, 2)
    assert trials[["accuracy", "ari", "nmi", "purity"]].iloc[0].tolist() == [1, 1, 1, 1]


def test_robust_scaling_of_a_mostly_constant_feature_does_not_depend_on_its_unit():
    X = np.array([[0.0]] * 17 + [[1], [2], [5]])

    metres, millimetres = (Dataset("", unit * X, 2).scaled("robust").X for unit in (1, 1000))

    assert millimetres == pytest.approx(metres)
