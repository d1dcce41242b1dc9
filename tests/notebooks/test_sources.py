"""The notebooks keep to the habits of docs/contributing.md, and their advice works."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from swarmkmeans.report.defaults import default_parameters
from swarmkmeans.report.protocol import PROTOCOLS

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
EXPERIMENTS = [path for path in NOTEBOOKS if path.stem != "00_summary"]


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_has_no_outputs_and_opens_with_its_commented_protocol(path):
    first, *_ = code = cells(path, "code")
    parameters = default_parameters(nbformat.read(path, 4))

    assert not any(cell.outputs for cell in code)
    assert first.metadata.tags == ["parameters"]
    assert first.source.count("# ") >= len(parameters)
    assert (parameters["seed"], parameters["quick"]) == (42, False)
    assert parameters == json.loads((PROTOCOLS / f"{path.stem}.json").read_bytes()), (
        "Record the new defaults: python -m swarmkmeans.report.protocol"
    )


@pytest.mark.parametrize("path", EXPERIMENTS, ids=lambda path: path.stem)
def test_the_advice_on_ones_own_data_works_word_for_word(path, tmp_path):
    X, classes = make_blobs(90, 3, centers=3, random_state=0)
    table = pd.DataFrame(X, columns=["depth", "宽度", "$mass"]).assign(group=classes)
    table.to_csv(tmp_path / "mine.csv", index=False)
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    (advice,) = re.findall(r"```sh\nswarmkmeans (.*?)\n```", prose.partition("Your own data")[2])

    command = [
        sys.executable,
        "-c",
        "from swarmkmeans.cli import main; main()",
        *shlex.split(advice),
    ]
    run = subprocess.run(
        [*command, "--quick", "--jobs", "1", "--out", "run"], cwd=tmp_path, capture_output=True
    )

    assert run.returncode == 0, run.stderr.decode(errors="replace")
    out = tmp_path / "run"
    assert pd.read_csv(out / "verdicts.csv").empty
    assert "Your own settings" in (out / "report" / f"{path.stem}.html").read_text("utf-8")
    tables = [json.loads(file.read_bytes()) for file in out.glob("tables/*.json")]
    assert not any(heading.endswith(", article") for t in tables for heading in t["headings"])
    trials = [pd.read_csv(file) for file in out.glob("trials/*.gz")]
    names = [set(each.dataset) for each in trials if "dataset" in each]
    ours = [each for each in names if any("mine" in name for name in each)]
    assert ours
    assert all("mine" in name for each in ours for name in each)
