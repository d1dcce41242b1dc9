"""The README says what the published run found, and what docs/performance.md measured."""

import json
import re
from pathlib import Path

import nbformat
import pandas as pd

ROOT = Path(__file__).parents[2]
RUN = ROOT / "papermill_runs" / "published"
README = (ROOT / "README.md").read_text(encoding="utf-8")
PERFORMANCE = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
PROSE = " ".join(README.split())


def answer(notebook):
    cells = nbformat.read(RUN / "notebooks" / f"{notebook}.ipynb", 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    (found,) = [
        o for o in outputs if o.get("metadata", {}).get("swarmkmeans", {}).get("kind") == "answer"
    ]
    return re.sub("<.*?>", "", found.data["text/html"]).replace("&#x27;", "'")


def test_the_findings_open_with_the_summarys_checked_answer():
    paragraphs = answer("00_summary").removeprefix("Answer. ").strip().splitlines()

    assert len(paragraphs) == 3
    assert [text for text in paragraphs if text not in PROSE.replace("**", "")] == []


def test_the_count_of_published_optima_is_the_notebooks():
    counts = re.search(
        r"Of (\d+) problems .*? reaches (\d+)\. .*? reaches (\d+),", answer("10_published_optima")
    )
    total, ours, theirs = counts.groups()
    assert f"On {total} problems with a published optimum, `MemeticKMeans` reaches {ours}" in PROSE
    assert f"and scikit-learn's `KMeans(n_init=10)` {theirs}." in PROSE


def test_the_size_of_the_race_is_the_published_one():
    settings = json.loads((RUN / "manifest.json").read_bytes())["parameters"]["09_fair_race"]
    n_problems = len(pd.read_csv(RUN / "tables" / "09_fair_race-problems.csv"))
    assert f"{settings['passes']:,} passes over the data, on {n_problems} problems" in PROSE
    assert f"with {settings['repeats']} seeds" in PROSE


def test_every_speed_is_one_that_the_manual_measured():
    measured = " ".join(PERFORMANCE.split())
    speeds = re.findall(r"[\d.]+(?: to [\d.]+)?(?:×| minutes| seconds)", PROSE)

    assert speeds
    assert [speed for speed in speeds if speed not in measured] == []


def test_the_figures_are_the_published_ones():
    published, shown = (
        {path.name: path.read_bytes() for path in (folder / "figures").iterdir()}
        for folder in (RUN, ROOT)
    )
    assert "(figures/00_summary-headline.png)" in README
    assert shown == published


def test_the_published_notebooks_have_the_current_sources():
    def sources(path):
        cells = nbformat.read(path, 4).cells
        return [c.source for c in cells if "injected-parameters" not in c.metadata.get("tags", [])]

    for path in (ROOT / "notebooks").glob("*.ipynb"):
        assert sources(RUN / "notebooks" / path.name) == sources(path), path.name


def test_what_it_says_of_faiss_is_what_the_manual_measured():
    def column(heading):
        table = next(t for t in PERFORMANCE.split("\n\n") if f"| {heading} |" in t.split("\n")[0])
        head, _, *rows = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
        return [float(row[head.index(heading)].strip("%×")) for row in rows]

    assert "ends lower than faiss, and reaches faiss's error sooner, on all six inputs" in PROSE
    assert [change < 0 for change in column("faiss")] == [True] * 6
    assert [ratio > 1 for ratio in column("Sooner than faiss")] == [True] * 6
