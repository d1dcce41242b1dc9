import numpy as np
import pandas as pd
import pytest

from swarmkmeans.files.samples import load_samples

N = 40
rng = np.random.default_rng(0)
SIZE = rng.normal(size=N)
SCATTERED = rng.choice(90_000, N, replace=False) + 1000
FEW = rng.integers(1, 4, N)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(N), "running number"),
        ("n", rng.permutation(N) + 101, "running number"),
        ("n", np.delete(np.arange(N + 5), [3, 9, 10, 22, 30]), "running number"),
        ("CustomerID", SCATTERED, "id"),
        ("patient_id", FEW, "id"),
        ("id", [*map(str, SCATTERED[1:]), "A17"], "id"),
        ("Sample code number", SCATTERED, "id"),
        ("EmployeeNumber", SCATTERED, "id"),
        ("Sample Number", np.arange(N) % 10, "id"),
        ("Tag Number", np.sort(SCATTERED), "id"),
        ("PASSENGERID", SCATTERED, "id"),
        ("vendorid", SCATTERED, "id"),
        ("storeid", FEW, "id"),
        ("SKU", SCATTERED, "id"),
        ("CUST_NO", FEW, "id"),
        ("学号", SCATTERED, "id"),
        ("matrikel", SCATTERED + 2024000000, "id"),
        ("area", [f"{x:06}" for x in SCATTERED], "id"),
        ("when", pd.date_range("2024-01-20", periods=N), "date"),
        ("when", pd.date_range("2024-01-20", periods=N).strftime("%Y%m%d").astype(int), "date"),
        ("order_date", 45_000 + SIZE, "date"),
        ("Year", 2000 + FEW, "date"),
        ("label", FEW, "classes"),
        ("Outcome", FEW, "classes"),
        ("y", FEW, "classes"),
        ("town", ["Ulm", "Graz"] * 20, "text"),
        ("batch", [7] * N, "constant"),
        ("spare", [np.nan] * N, "empty"),
    ],
)
def test_what_is_no_measurement_is_left_out_with_its_reason(name, values, reason):
    data = load_samples(pd.DataFrame({name: values, "size": SIZE}))
    assert data.features == ["size"]
    assert reason in data.left_out[name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", SCATTERED),
        ("income", np.sort(SCATTERED)),
        ("age", np.sort(rng.integers(18, 70, N))),
        ("rating", FEW),
        ("no_of_children", FEW),
        ("cell number", SCATTERED),
        ("price index", SCATTERED),
        ("uric acid", SCATTERED),
        ("lipid", SCATTERED),
        ("AT", SCATTERED + 10_000),
        ("freq_hz", SCATTERED + 2_400_000_000),
        ("NO", SCATTERED),
        ("time", SCATTERED),
        ("years", FEW),
        ("y", SCATTERED),
        ("sales to date", SCATTERED + 10_000),
        ("lines of code", SCATTERED),
    ],
)
def test_integer_measurements_are_features(name, values):
    assert load_samples(pd.DataFrame({name: values, "size": SIZE})).features == [name, "size"]


@pytest.mark.parametrize("classes", [FEW, np.where(FEW == 3, 5, FEW)])
def test_an_unnamed_last_column_in_blocks_is_taken_for_classes(classes):
    assert load_samples(np.column_stack([SIZE, np.sort(classes)])).features == ["x1"]


def test_an_unnamed_first_column_is_an_id_only_if_it_dwarfs_the_rest():
    assert load_samples(np.column_stack([SCATTERED * 17, SIZE])).features == ["x2"]
    assert len(load_samples(np.column_stack([SCATTERED, SCATTERED[::-1]]) * 17).features) == 2


FRAME = pd.DataFrame({"id": range(N), "a": SIZE, "b, c": SCATTERED, "kind": FEW})


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ({"columns": "id,A"}, ["id", "a"]),
        ({"columns": ["b, c"]}, ["b, c"]),
        ({"columns": "2:4", "drop": "3"}, ["a", "kind"]),
        ({"label": -1}, ["a", "b, c"]),
        ({"columns": "a", "one_hot": "kind"}, ["a", "kind=1", "kind=2", "kind=3"]),
    ],
)
def test_options_choose_columns_by_name_position_or_range(options, features):
    assert load_samples(FRAME, **options).features == features


def test_one_hot_marks_each_rows_category():
    np.testing.assert_array_equal(load_samples(FRAME, one_hot="kind").X[:, 2:], np.eye(3)[FEW - 1])


def test_classes_follow_the_usable_rows():
    data = load_samples(FRAME.assign(a=[np.nan, *SIZE[1:]]), label="kind")
    assert data.classes.tolist() == [str(kind) for kind in FEW[1:]]


def test_a_misspelled_column_names_the_nearest():
    with pytest.raises(ValueError, match=r"no column 'knd'\. Did you mean 'kind'"):
        load_samples(FRAME, drop="knd")


@pytest.mark.parametrize(
    ("last", "n_features"), [(2 * (FEW > 1) + 2, 3), (rng.integers(9, size=N), 4)]
)
def test_the_last_column_of_a_bare_file_is_classes_if_it_has_far_fewer_values(
    tmp_path, last, n_features
):
    np.savetxt(tmp_path / "t.data", np.column_stack([rng.integers(10, size=(N, 3)), last]), "%d")
    assert len(load_samples(tmp_path / "t.data").features) == n_features


def test_booleans_and_dummies_are_features(tmp_path):
    frame = pd.get_dummies(pd.DataFrame({"size": SIZE, "smoker": np.where(FEW > 1, "yes", "no")}))
    frame.to_csv(tmp_path / "t.csv", index=False)
    for source in [frame, frame.astype(float), tmp_path / "t.csv"]:
        np.testing.assert_array_equal(load_samples(source).X, frame.astype(float))


def test_a_mostly_empty_column_is_left_out_unless_asked_for():
    frame = FRAME.assign(discount=np.where(np.arange(N) < 5, SIZE, np.nan))
    data = load_samples(frame)
    assert (len(data.X), data.left_out["discount"]) == (N, "mostly empty")
    assert load_samples(frame, columns="a,discount").X.shape == (5, 2)


@pytest.mark.parametrize(("others", "unknown"), [(["EU", "SA"], 0), (["oak", "elm"], 8)])
def test_na_is_a_class_only_among_codes_like_it(others, unknown):
    data = load_samples(FRAME.assign(kind=["NA", *others, *others] * 8), label="kind")
    assert pd.isna(data.classes).sum() == unknown
    assert ("kind gives no class for 8 rows." in data.notes()) == bool(unknown)
