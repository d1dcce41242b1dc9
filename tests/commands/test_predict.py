import json

import numpy as np
import pandas as pd
import pytest

from swarmkmeans import cluster_table, predict_table


def customers(n, seed, shares=(0.5, 0.3, 0.2)):
    rng = np.random.default_rng(seed)
    values = 8 * np.eye(3)[rng.choice(3, n, p=shares)] + rng.normal(size=(n, 3))
    frame = pd.DataFrame(values * [1, 100, 0.01] + 1000, columns=["a", "b", "c"])
    return frame.assign(town=rng.choice(["Ulm", "Graz"], n))


@pytest.fixture(scope="module")
def model():
    return cluster_table(customers(300, 0), 3, method="kmeans", missing=-1).model


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "minmax", "one_hot": "town"},
        {"scale": "robust", "pca": 2},
        {"scale": "none", "pca": 0.9},
        {"outlier_weights": True},
    ],
)
def test_a_saved_model_repeats_the_fit_with_columns_in_any_order(tmp_path, options):
    frame = customers(100, 0)
    frame.loc[3, "a"] = -1
    fit = cluster_table(frame, 4, method="kmeans", missing="-1", **options)
    fit.model.save(tmp_path / "model.json")
    frame.iloc[:, ::-1].rename(columns=str.upper).to_csv(tmp_path / "new.csv", sep=";", decimal=",")
    prediction = predict_table(tmp_path, tmp_path / "new.csv", out=tmp_path / "new")
    written = pd.read_csv(tmp_path / "new/labels.csv", dtype={"cluster": "Int64"})
    pd.testing.assert_series_equal(written.cluster, fit.labels)
    np.testing.assert_allclose(written.B, frame.b)
    assert prediction.summary["sse"] == pytest.approx(fit.summary["sse"])
    assert not prediction.drift.detected


@pytest.mark.parametrize("scale", ["zscore", "minmax", "robust", "none"])
def test_each_centre_in_the_users_units_is_at_distance_zero_from_its_cluster(scale):
    fit = cluster_table(customers(100, 0), 3, method="kmeans", scale=scale, pca=2)
    prediction = predict_table(fit.model, fit.centres)
    assert prediction.labels.tolist() == [0, 1, 2]
    assert prediction.summary["sse"] == pytest.approx(0, abs=1e-12)


def test_an_unknown_category_gets_no_cluster():
    fit = cluster_table(customers(50, 0), 2, method="kmeans", one_hot="town")
    labels = predict_table(fit.model, customers(2, 1).assign(town=["Ulm", "Linz"])).labels
    assert labels.isna().tolist() == [False, True]


@pytest.mark.parametrize("n", [1, 10, 100, 5000])
def test_fresh_rows_from_the_same_source_show_no_drift(model, n):
    assert not any(predict_table(model, customers(n, seed)).drift.detected for seed in range(1, 6))


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (customers(200, 1).eval("b = b + 300"), "mean has moved in b"),
        (customers(200, 1, (0.1, 0.1, 0.8)), "shares have changed"),
        (customers(200, 1).assign(a=lambda x: x.a + [-3, 3] * 100), "further from the centres"),
    ],
)
def test_planted_drift_is_named(model, frame, reason):
    assert reason in "; ".join(predict_table(model, frame).drift.reasons)


def test_a_missing_column_is_named(model):
    with pytest.raises(ValueError, match="missing the model's column 'b'"):
        predict_table(model, customers(5, 1).drop(columns="b"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"centres"', '"centers"'), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"centres": [[0, 0, 0]]}), "damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer"),
        (lambda text: "[]", "not a model"),
    ],
)
def test_a_damaged_or_newer_model_is_named(tmp_path, model, change, message):
    path = tmp_path / "model.json"
    model.save(path)
    path.write_text(change(path.read_text()))
    with pytest.raises(ValueError, match=message):
        predict_table(path, customers(5, 1))


def test_the_model_does_not_grow_with_the_rows(tmp_path):
    cluster_table(customers(3000, 0), 3, method="kmeans").model.save(tmp_path / "model.json")
    assert (tmp_path / "model.json").stat().st_size < 2000
