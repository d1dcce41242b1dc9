"""A new project, adapted as docs/thesis.md says, gives a chapter."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from swarmkmeans.commands.new import new_project

GUIDE = (Path(__file__).parents[2] / "docs" / "thesis.md").read_text(encoding="utf-8")
OPTIMIZER = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]
SETTINGS = """
name, rivals, suites = "改进 50%", ["ssa"], ["classic", "shifted"]
data, tables = tables_in("data"), {"data/负荷.csv": {"label": "类别"}}
grids = {"n_agents": [5, 10], "gone": [1], "budget": [0.5, 1]}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """All five notebooks in one process, which is much quicker than a kernel for each."""
    folder = tmp_path_factory.mktemp("thesis")
    new_project(folder)
    (folder / "my_optimizer.py").write_text(OPTIMIZER, encoding="utf-8")
    with (folder / "settings.py").open("a", encoding="utf-8") as settings:
        settings.write(SETTINGS)
    # Two shapes of curve, each at very different levels.
    rng, kind = np.random.default_rng(0), np.arange(40) % 2
    curves = np.array([[1, 2, 5], [5, 2, 1]])[kind] * rng.uniform(1, 30, (40, 1))
    table = pd.DataFrame(curves * rng.uniform(0.95, 1, (40, 3)), columns=["早", "午", "晚"])
    table.assign(类别=kind).to_csv(folder / "data" / "负荷.csv", index=False)
    (folder / "data" / "~$负荷.xlsx").write_bytes(b"Excel's lock")
    Image.fromarray(rng.integers(256, size=(9, 9, 3), dtype=np.uint8)).save(folder / "data/图.png")

    code = []
    for path in sorted(folder.glob("*.ipynb")):
        first, *rest = (c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
        code += [first, 'quick, rows = True, "max"', *rest]
    (folder / "all.py").write_text("\n".join(code), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SWARMKMEANS_JOBS", "1")
        done = subprocess.run([sys.executable, "-Xutf8", "all.py"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return folder / "notebook-output"


def table(run, name):
    return pd.read_csv(run / "tables" / f"{name}.csv", index_col=0)


def test_a_pull_toward_the_origin_is_reported(run):
    pulled = table(run, "01_functions-origin").pulled
    assert (pulled["SSA"], pulled["random search"]) == (True, False)


def test_the_users_table_is_raced_at_its_own_k_beside_the_controls(run):
    after = table(run, "02_clustering-after")
    assert set(after.index) == {"负荷, K = 2"}
    assert {"改进 50%", "SSA", "random search", "k-means++ restarts"} < set(after)


def test_the_ablation_finds_the_switch(run):
    assert table(run, "03_ablation-variants").greedy.to_dict() == {
        "改进 50%": True,
        "without greedy": False,
    }


def test_a_grid_for_a_setting_that_is_gone_is_left_out_with_a_note(run):
    assert '"gone"' in (run / "notes" / "04_sensitivity.txt").read_text(encoding="utf-8")
    trials = pd.read_csv(run / "trials" / "04_sensitivity-n_agents-budget.csv.gz")
    assert trials.groupby(["n_agents", "budget"]).ngroups == 4


def test_scaled_rows_are_segmented_by_their_shape(run):
    rows = table(run, "05_application-rows").reset_index()
    assert list(rows) == ["早", "午", "晚", "类别", "segment"]
    assert pd.crosstab(rows.segment, rows["早"] > rows["晚"]).max().tolist() == [20, 20]
    assert rows.segment.nunique() == 2


def test_the_files_that_the_guides_latex_names_exist(run):
    for name in re.findall(r"\\run/([\w/-]+)", GUIDE):
        assert list(run.glob(f"{name}.*")), name
