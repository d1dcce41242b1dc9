"""The README says what the published run found."""

import re
from pathlib import Path

import nbformat
import pandas as pd

ROOT = Path(__file__).parents[2]
RUN = ROOT / "papermill_runs" / "published"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_headline_table_is_the_published_one():
    table = pd.read_csv(RUN / "tables" / "00_summary-headline.csv", index_col="method")
    shown = table[["mean gap (%)", "optimum found (%)", "passes"]]
    rows = [
        f"| {method} | {gap:.2f}% | {found:.0f}% | {passes:,.0f} |"
        for method, gap, found, passes in shown.itertuples()
    ]
    assert "\n".join(rows) in README


def test_the_count_of_verdicts_is_the_published_one():
    stated = re.search(r"Of the 70 claims, (.*?)\.", " ".join(README.split()))[1]
    counts = {word: int(n) for n, word in re.findall(r"(\d+) (?:are )?(.+?)(?:, | and |$)", stated)}
    assert counts == pd.read_csv(RUN / "verdicts.csv").verdict.value_counts().to_dict()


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
