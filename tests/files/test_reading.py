import gzip

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmkmeans.files import limits
from swarmkmeans.files.samples import load_samples

X = np.array([[5.25, 1200.5], [-3.5, 980.0], [4.0, 15300.75], [0.125, 2.5], [7.5, 64.0]])
CLEAN = "a,b\n5.25,1200.5\n-3.5,980\n4,15300.75\n0.125,2.5\n7.5,64\n"
BODY = CLEAN.removeprefix("a,b\n")
FRAME = pd.DataFrame(X, columns=["a", "b"])
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(tmp_path):
    def load(text, name="table.csv", saved_as="utf-8", **options):
        content = text.encode(saved_as)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return load_samples(tmp_path / name, **options)

    return load


FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("4\t", "4\t\t"),
    "aligned with spaces": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200").replace("15300", "15.300"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200").replace("15300", "15 300"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-3.5", "(3.5)"),
    "currency": CLEAN.replace(",", ",$").replace("$b", "b"),
    "full-width digits": CLEAN.replace("5.25", "５．２５"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "stray spaces": CLEAN.replace(",", " , "),
    "title": "Survey of 2024, spring\n\n" + CLEAN,
    "export details": "Source,Lab\nRows,5\n\n" + CLEAN,
    "separator hint": "sep=;\n" + GERMAN,
    "groups above the names": "Size,\n" + CLEAN,
    "units below the names": "a,b\n(cm),kg\n" + BODY,
    "blank rows": CLEAN.replace("4,", "\n ,\n4,") + ",\n\n",
    "empty columns": CLEAN.replace(",", ",,").replace("\n", ",\n"),
    "joined exports": CLEAN.replace("4,", "a,b\n4,"),
    "side calculations": "a,b,,,,,\n" + BODY.replace("\n", ",,1,2.5,3,4\n"),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "R's row names": "a b\n" + "".join(f'"{i}" {a} {b}\n' for i, (a, b) in enumerate(X, 1)),
    "pandas' index": pd.DataFrame(X, [7, 2, 40, 11, 3], ["a", "b"]).to_csv(),
    "numbered names": "n\ta\tb\n" + "".join(f"P {i}\t{a}\t{b}\n" for i, (a, b) in enumerate(X)),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_as_people_save_it_reads_like_the_clean_file(load, form):
    data = load(FORMS[form])
    assert (data.features, len(data.table)) == (["a", "b"], 5)
    np.testing.assert_array_equal(data.X, X)


@pytest.mark.parametrize("name", ["t.csv", "t.txt.gz"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_chinese_names_survive_every_encoding(load, name, encoding):
    data = load("花萼长,花萼宽\n" + BODY, name, encoding)
    assert data.features == ["花萼长", "花萼宽"]
    np.testing.assert_array_equal(data.X, X)


def test_a_named_encoding_is_used_and_a_wrong_one_is_named(load):
    assert load("Длина,b\n" + BODY, saved_as="cp1251", encoding="cp1251").features[0] == "Длина"
    with pytest.raises(ValueError, match="--encoding"):
        load("Длина,b\n" + BODY, saved_as="cp1251", encoding="utf-8")


def test_a_file_without_header_keeps_its_first_row(load):
    np.testing.assert_array_equal(load(BODY).X, X)
    np.testing.assert_array_equal(load("My data\n" + BODY).X, X)


@pytest.mark.parametrize("header", ["2019,2020", "0,1"])
def test_years_and_column_numbers_are_names(load, header):
    data = load(f"{header}\n{BODY}")
    assert data.features == header.split(",")
    np.testing.assert_array_equal(data.X, X)


@pytest.mark.parametrize("names", [[1, 2, 3], [400, 402, 404], np.geomspace(9, 99, 12).round(1)])
def test_wavelengths_and_item_numbers_are_names(load, names):
    values = np.random.default_rng(0).random((6, len(names)))
    frame = pd.DataFrame(values, pd.Index(list("uvwxyz"), name="name"), names)
    np.testing.assert_array_equal(load(frame.to_csv()).X, values)


def test_header_row_overrides_the_guess(load):
    assert load("17,4\n" + BODY, header_row=1).features == ["17", "4"]
    assert len(load("0,1\n" + BODY, header_row=0).X) == 6


def test_one_column_with_decimal_commas_is_not_split(load):
    assert load("a\n1,5\n2,25\n7,5\n").X.ravel().tolist() == [1.5, 2.25, 7.5]


@pytest.mark.parametrize("cell", ["?", "NA", "", "#DIV/0!", "inf", "-999", "-999.0", "lost"])
def test_a_row_with_a_missing_value_keeps_its_place(load, cell):
    data = load(CLEAN.replace("980", cell), missing="-999,lost")
    assert data.usable.tolist() == [True, False, True, True, True]
    assert "No cluster for 1 row with no usable value in b (1)." in data.notes()


@pytest.mark.parametrize("footer", ["Total,13.375,17547.75", "Source: our lab"])
def test_totals_and_footnotes_get_no_cluster(load, footer):
    data = load("name,a,b\n" + "".join(f"p,{line}\n" for line in BODY.split()) + footer)
    assert data.usable.tolist() == [True] * 5 + [False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN.replace("980", "high"), r"row 5, column 'b': 'high' is not a number"),
        ('a,b\n"1,200",4\n"3,400",9\n', r"row 2, column 'a': '1,200'.*--decimal"),
        ("a;b\n950;4\n3.400;9\n", r"row 3, column 'a': '3.400'.*--decimal"),
        (GERMAN.replace("2,5\n", "2.5\n"), r"row 5, column 'b': '2.5'.*decimal comma"),
        (CLEAN.replace("980", "98%"), r"row 3, column 'b'.*unit"),
        (CLEAN.replace("980", "1e200"), r"row 3, column 'b'.*too large"),
        (CLEAN.replace("980", "9,80"), "row 3 has 3 cells"),
        (CLEAN.replace(",", " ").replace(" 980", ""), "row 3 has 1 cell"),
        (CLEAN.replace("980", '"980'), "row 3 opens a quotation mark"),
        ("a,b\n1,5,2,5\n3,5,4,25\n3,1,4,2\n", "names 2 columns"),
        ("name,a\np,absent\nq,2.5\nr,7\ns,4\n", "row 2, column 'a': 'absent'"),
        ("site,a,b\nS0,<0.1,<0.2\nS1,1,2\nS2,3,4\nS3,5,6\n", "row 2, column 'a': '<0.1'"),
        ("site,a,b\nS0,lost,lost\nS1,1,2\nS2,3,4\nS3,5,6\n", "row 2, column 'a': 'lost'"),
        ("price;pH\n0,10;6.247\n1,11;7.289\n", r"column 'pH': '6.247'.*--decimal"),
        ("price\tpH\n0.10\t6,247\n1.11\t7,289\n", r"column 'pH': '6,247'.*--decimal"),
        ("a\tb\n950\t4\n3.401\t9\n", r"row 3, column 'a': '3.401'.*--decimal"),
        ("@relation r\n@attribute a real\n@data\n{0 1.5}\n", "sparse ARFF"),
        ("a,b\n", "no rows"),
        ("", "empty"),
        ("a,b\nx,y\nz,w\n", "no column of measurements"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize(("decimal", "value"), [("point", 1200), ("comma", 1.2)])
def test_the_decimal_option_settles_ambiguous_numbers(load, decimal, value):
    assert load('a,b\n"1,200",4\n"3,400",9\n', decimal=decimal).X[0, 0] == value


@pytest.mark.parametrize("late", ["x,1,2", '"x\ny",1,2', "\nx,1,2", "x,1,2,,", "é,1,2"])
def test_an_irregular_row_far_down_a_long_file_is_read(load, late):
    data = load("name,a,b\n" + "p,1.5,2.5\n" * 30_000 + late + "\nq,3,4\n")
    assert data.X[-3:].tolist() == [[1.5, 2.5], [1, 2], [3, 4]]
    assert len(data.table) == 30_002


def test_a_workbook_is_read_from_its_data_sheet(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Collected in", 2024]}).to_excel(book, sheet_name="Notes")
        frame = pd.DataFrame(X, columns=["a", "b"]).assign(day=pd.date_range("2024", periods=5))
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        frame[:3].to_excel(book, sheet_name="Pilot", index=False)
    np.testing.assert_array_equal(load_samples(path).X, X)
    np.testing.assert_array_equal(load_samples(path, sheet="Pilot").X, X[:3])
    with pytest.raises(ValueError, match="no sheet 'Dta', only 'Notes', 'Data'"):
        load_samples(path, sheet="Dta")


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("t.npy", lambda path: np.save(path, X.astype(">f4"))),
        ("t.parquet", lambda path: pd.DataFrame(X, [9, 2, 7, 30, 4], ["a", "b"]).to_parquet(path)),
        ("t.mat", lambda path: scipy.io.savemat(path, {"X": X, "v": [[3], [1], [4], [1], [5]]})),
        ("t.mat", lambda path: scipy.io.savemat(path, {"s": {"data": X, "note": "text"}})),
        ("t.mat", lambda path: scipy.io.savemat(path, {"a": X[:, 0], "b": X[:, 1]})),
        ("t.mat", lambda path: scipy.io.savemat(path, {"X": scipy.sparse.csc_array(X)})),
        ("t.xlsx", lambda path: pd.DataFrame(X).to_excel(path, header=False, index=False)),
        ("t.json", lambda path: FRAME.to_json(path, orient="records")),
        ("t.json", lambda path: FRAME.to_json(path, orient="split")),
        ("t.json", lambda path: FRAME.to_json(path)),
        ("t.jsonl", lambda path: FRAME.to_json(path, orient="records", lines=True)),
        ("t.sav", lambda path: pyreadstat.write_sav(FRAME, str(path))),
        ("t.dta", lambda path: FRAME.to_stata(path)),
        ("t.csv.gz", lambda path: pd.DataFrame(X).to_csv(path)),
    ],
)
def test_each_format_gives_the_matrix_and_is_named_when_cut_short(tmp_path, name, save):
    path = tmp_path / name
    save(path)
    np.testing.assert_array_equal(load_samples(path).X, X)
    path.write_bytes(path.read_bytes()[: -130 if name == "t.dta" else -37])
    with pytest.raises(ValueError, match=name):
        load_samples(path)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_a_table_past_a_limit_is_refused(load, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(ValueError, match="limit"):
        load(CLEAN, "table.csv.gz")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    rows=st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 3), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
)
def test_any_numbers_survive_any_separator_and_decimal_mark(tmp_path_factory, rows, marks):
    frame = pd.DataFrame([(0.5, 1.25, -2.5), *rows], columns=["a", "b", "c"])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    np.testing.assert_array_equal(load_samples(path, columns="a:c").X, frame)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ('said,a\n"4,7",1.128\n"2,8",1.223\n', {"drop": "said"}, [1.128, 1.223]),
        ("said\ta\n4,7\t1.128\n2,8\t1.223\n", {"drop": "said"}, [1.128, 1.223]),
        ('said,a\n"4,7",1.128\n"2,8",1.223\n', {}, [1.128, 1.223]),
        ("a\n812\n14.120\n726\n905\n", {}, [812, 14120, 726, 905]),
        ("a\n812\n14,120\n726\n905\n", {}, [812, 14120, 726, 905]),
        ("b,a\n5,1.120\n7,-999\n", {"keep_far_rows": True}, [1.12, -999]),
        ("b;a\n0,5;12\n1,5;1.234\n", {}, [12, 1234]),
        ("b\ta\n0.5\t45,000\n1.5\t61,250\n", {}, [45000, 61250]),
        ("b;a\n0,10;6.247\n1,11;7.289\n", {"decimal": "point"}, [6.247, 7.289]),
    ],
)
def test_a_column_is_read_by_its_own_cells_first(load, text, options, expected):
    assert load(text, **options).X[:, -1].tolist() == expected


def test_a_workbooks_true_numbers_are_never_in_doubt(tmp_path):
    frame = pd.DataFrame({"typed": ["4,7", "2,8"], "true": [1.128, 1.223]})
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    assert load_samples(tmp_path / "t.xlsx").X.tolist() == [[4.7, 1.128], [2.8, 1.223]]


GROWTH = np.random.default_rng(0).random((12, 4)).cumsum(axis=1).round(3) + 1e-4


@pytest.mark.parametrize(
    ("header", "features"),
    [
        ("gene,0,0.5,2,24", ["0", "0.5", "2", "24"]),
        (
            "Site,Rain,,Wind,\n,2021,2022,2021,2022",
            ["Rain 2021", "Rain 2022", "Wind 2021", "Wind 2022"],
        ),
        ("Site,A,A,B,B\n,1,2,1,2", ["A 1", "A 2", "B 1", "B 2"]),
    ],
)
def test_times_and_years_under_groups_are_names(load, header, features):
    data = load(header + "\n" + pd.DataFrame(GROWTH, list("abcdefghijkl")).to_csv(header=False))
    assert data.features == features
    np.testing.assert_allclose(data.X, GROWTH)


@pytest.mark.parametrize("counts", ["12 4", "12", "12 4 3", "4 12"])
def test_a_first_line_of_counts_is_no_row(load, counts):
    body = pd.DataFrame(GROWTH).to_csv(sep=" ", header=False, index=False)
    np.testing.assert_allclose(load(f"{counts}\n{body}").X, GROWTH)


def test_arff_with_strings_quotes_comments_and_gaps(load):
    text = """% Made up
        @RELATION 'my parts'
        @ATTRIBUTE name STRING
        @ATTRIBUTE 'net width' NUMERIC % cm
        @ATTRIBUTE grade {1,2,3}
        @ATTRIBUTE 类 {甲,乙}
        @DATA
        'bolt, 5% zinc',1.125,1,甲
        % a comment
        nut, ?, 2, 乙
        pin, 2.5, 3, 乙
    """
    data = load(text, "t.arff", label="类")
    assert (data.features, data.X.tolist()) == (["net width"], [[1.125], [2.5]])
    assert data.classes.tolist() == ["甲", "乙"]


def test_keel_names_its_own_class_column(load):
    head = "@relation r\n@attribute k integer[1,2]\n@attribute a real [0.0, 9.0]\n"
    data = load(head + "@inputs a\n@outputs k\n@data\n1, 0.5\n2, <null>\n2, 7.0\n", "t.dat")
    assert data.X.tolist() == [[0.5], [7]] and "classes" in data.left_out["k"]


def test_spss_keeps_rating_scales_but_not_categories_or_declared_codes(tmp_path):
    frame = pd.DataFrame({"q1": [1, 1, 3, 8], "q2": [3, 1, 2, 2], "town": [1, 2, 3, 1]})
    scale = {1: "no", 2: "maybe", 3: "yes"}
    labels = {"q1": scale, "q2": scale, "town": {1: "Ulm", 2: "Graz", 3: "Linz"}}
    path = tmp_path / "t.sav"
    pyreadstat.write_sav(frame, str(path), variable_value_labels=labels, missing_ranges={"q1": [8]})
    assert load_samples(path.rename(tmp_path / "问卷.sav")).X.tolist() == [[1, 3], [1, 1], [3, 2]]


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table])
def test_polars_and_pyarrow_tables_read_like_a_dataframe(make):
    columns = {"a": [1.5, None, 3.0], "on": [True, True, False], "kind": ["x", "y", None]}
    data = load_samples(make(columns), label="kind")
    assert (data.X.tolist(), data.classes.tolist()) == ([[1.5, 1], [3, 0]], ["x", None])
