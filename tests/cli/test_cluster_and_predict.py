import json
import subprocess
import sys
from pathlib import Path

import pytest

from swarmkmeans.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SWARMKMEANS_DEBUG", raising=False)
    rows = ["1;a;0,5;7", "2;a;0,7;8", "3;b;9,5;7", "4;b;9,9;6", "5;b;-200;7"]
    Path("t.csv").write_text("\n".join(["no;[red]kind;x;w", *rows]))

    def run(line):
        with pytest.raises(SystemExit) as end:
            main(line.split())
        return end.value.code, *capsys.readouterr()

    return run


def test_cluster_says_what_it_left_out_and_predict_repeats_it(run):
    status, printed, _ = run("cluster t.csv -k 2 --out fit --missing -200 --label 2 --drop w")
    assert status == 0
    assert "Left out no: a running number." in printed
    assert "Left out [red]kind: the class column." in printed
    assert "No cluster for 1 row" in printed
    assert json.loads(Path("fit/summary.json").read_bytes())["accuracy"] == 1

    assert run("predict fit/model.json t.csv --out new")[0] == 0
    assert Path("new/labels.csv").read_text() == Path("fit/labels.csv").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cluster absent.csv --out o", "absent.csv"),
        ("cluster t.csv", "--out"),
        ("cluster t.csv --out o -k 0", "-k"),
        ("cluster t.csv --out o --label knd", "knd"),
        ("cluster t.csv --out t.csv", "is a file"),
        ("predict t.csv t.csv --out o", "not a model"),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing_behind(run, line, cause):
    status, _, error = run(line)
    assert status != 0
    assert error.count("\n") == 1 and cause in error
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-c", "import sys, swarmkmeans.cli; print('numpy' in sys.modules)"]
    assert subprocess.check_output(command, text=True).strip() == "False"
