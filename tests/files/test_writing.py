import csv
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmkmeans.files.atomic import atomic_file, atomic_folder
from swarmkmeans.files.spreadsheet import write_csv


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def read_back(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def earlier(tmp_path):
    for name in ("a", "b", "thesis"):
        (tmp_path / name).write_text("old")
    return contents(tmp_path)


def test_a_failed_write_leaves_the_earlier_file(tmp_path, earlier):
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "a") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == earlier


def test_force_replaces_the_whole_result_and_nothing_else(tmp_path, earlier):
    with atomic_folder(tmp_path, ["a", "b"], force=True) as draft:
        (draft / "a").write_text("new")
    assert contents(tmp_path) == {"a": "new", "thesis": "old"}


def test_a_file_that_cannot_be_moved_leaves_the_earlier_result(tmp_path, earlier, monkeypatch):
    rename = Path.rename

    def locked(source, target):
        if source == tmp_path / "b":
            raise PermissionError("open in Excel")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(PermissionError), atomic_folder(tmp_path, ["a", "b"], force=True) as draft:
        (draft / "a").write_text("new")
    assert contents(tmp_path) == earlier


def test_formulas_become_text_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-2.5", "+1e3", "-", "<b>", "50%_a&b"]
    write_csv(tmp_path / "t.csv", pd.DataFrame({"=name": cells}))
    expected = ["'=name", *(f"'{cell}" for cell in cells[:5]), *cells[5:]]
    assert [row[0] for row in read_back(tmp_path / "t.csv")] == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text('=+-@1a花,"\n\r\t '), min_size=1, max_size=4))
def test_any_text_is_read_back_with_at_most_an_apostrophe_added(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    write_csv(path, pd.DataFrame({"n": 1, "text": cells}))
    written = [row[1] for row in read_back(path)[1:]]
    assert [cell.removeprefix("'") for cell in written] == cells
    assert not any(cell.startswith(("=", "@")) for cell in written)
