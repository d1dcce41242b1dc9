import re
import shutil
import subprocess
import warnings

import nbclient
import nbformat
import pandas as pd
import pytest

from swarmkmeans import RestartKMeans
from swarmkmeans.report import Report, plots, style, tables
from swarmkmeans.study import Dataset, datasets
from swarmkmeans.study.intervals import Interval

NAMES = ["=1+1", "<b>", "50%_a&b", "$x$", r"[\bad{~^#", "*σ ≥ T₀"]


@pytest.fixture
def report(computed):
    return Report("01_test", {"seed": 0})


def drawing(feature="length"):
    figure, (ax,) = plots.panels(["$^$"], height=1.5)
    plots.clusters(ax, Dataset("data", [[0, 1], [2, 3]], 2, features=[feature, "$_$"]), [0, 1])
    return figure


def test_a_table_keeps_its_intervals_and_marks_its_timings(report):
    table = pd.DataFrame(
        {"gap": [Interval(2, 1, 4)], "seconds": [0.5], "seconds, article": [3], "ratio": [2]},
        index=pd.Index(["RIME"], name="method"),
    )
    report.table("main", table, "Caption.", timed=["ratio"])
    report.close()
    path = report.folder / "tables" / "01_test-main.csv"

    assert list(pd.read_csv(path)) == [
        *("method", "gap", "gap, low", "gap, high"),
        *("seconds (timed)", "seconds, article", "ratio (timed)"),
    ]
    pd.testing.assert_frame_equal(tables.read_saved(path), table)


def test_names_stay_text_in_a_spreadsheet_and_a_page(report):
    table = pd.DataFrame({"<i>": NAMES})
    report.table("names", table, "")
    report.close()
    page = tables.Shown.of(table).to_html()

    assert "'=1+1" in (report.folder / "tables" / "01_test-names.csv").read_text("utf-8")
    assert "&lt;b&gt;" in page
    assert not any(markup in page for markup in ["<b>", "<i>", "$x$"])


def test_names_stay_text_in_latex():
    latex = tables.Shown.of(pd.DataFrame({"name": NAMES})).to_latex("100%", "a")
    assert all(text in latex for text in [r"50\%\_a\&b", r"\$x\$", r"\caption{100\%}"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_table_of_awkward_names_compiles(tmp_path):
    latex = tables.Shown.of(pd.DataFrame(dict.fromkeys(NAMES, NAMES))).to_latex(
        " ".join(NAMES), "a"
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "a.tex").write_text(f"{preamble}\n{latex}\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()


def test_a_figure_has_the_same_bytes_each_time_and_dollars_are_no_formula(report):
    for name in ("first", "second"):
        report.figure(name, drawing(), "")
    report.close()
    for kind in ("png", "pdf"):
        first, second = sorted((report.folder / "figures").glob(f"*.{kind}"))
        assert first.read_bytes() == second.read_bytes()
    assert b"CreationDate" not in first.read_bytes()


def test_a_chinese_name_is_drawn_or_else_numbered_with_a_notice():
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        figure = drawing("花萼长")
        figure.draw_without_rendering()
    assert (figure.axes[0].get_xlabel(), len(notices)) in [("花萼长", 0), ("feature 1", 1)]


def test_without_a_font_for_it_a_name_is_numbered(monkeypatch):
    monkeypatch.setattr(style, "_drawable", lambda: set(range(128)))
    with pytest.warns(UserWarning, match="font"):
        assert drawing("花萼长").axes[0].get_xlabel() == "feature 1"


def test_a_long_latex_table_goes_on_over_pages_with_its_headings_wrapped():
    table = pd.DataFrame({"mean gap before Lloyd (%)": range(81)})
    latex = tables.Shown.of(table).to_latex("Gaps.", "gaps")

    assert latex.count("mean gap \\\\\nbefore Lloyd \\\\\n(\\%) \\\\") == 3
    assert all(f"\n{row} \\\\" in latex for row in range(81))
    assert latex.count(r"\label{tab:gaps}") == 1


def test_the_best_cells_are_bold_and_an_articles_numbers_stay_whole(report):
    ours = pd.DataFrame({"SSE": [138.8884, 150.0]}, index=pd.Index(["a", "b"], name="method"))
    report.table("bold", ours, "", bold=ours < 140)
    report.table("beside", ours, "", formats=".1f", article=ours * 0 + 137.84)
    report.close()

    bold, beside = (report.folder / "tables" / f"01_test-{x}.tex" for x in ("bold", "beside"))
    assert "a & \\textbf{138.9} \\\\\nb & 150 " in bold.read_text("utf-8")
    assert "a & 137.84 & 138.9 " in beside.read_text("utf-8")


def test_earlier_output_stays_until_a_rerun_ends_and_then_never_mixes_with_it(report):
    other = Report("01_test_sweeps", {"seed": 0})
    for each in (report, other):
        each.run("old", datasets.iris(), {"once": RestartKMeans()}, 2, keep=["history"])
        assert each.load_all(["S1"]) == []
        each.close()
    before = {path: path.read_bytes() for path in report.folder.glob("*/*")}

    rerun = Report("01_test", {"seed": 1})
    rerun.run("new", datasets.iris(), {"once": RestartKMeans()}, 1)
    assert {path: path.read_bytes() for path in report.folder.glob("*/*")} == before

    rerun.close()
    left = sorted(
        path.name for kind in ("trials", "notes") for path in report.folder.glob(f"{kind}/*")
    )
    assert left == ["01_test-new.csv.gz", "01_test_sweeps-old.csv.gz", "01_test_sweeps.txt"]
    saved = pd.read_csv(report.folder / "trials" / left[1])
    assert {"seed", "sse", "seconds (timed)"} <= set(saved)
    assert "history" not in saved


def test_run_by_hand_a_notebook_shows_its_answer_first_and_no_progress_bar(
    computed, monkeypatch, tmp_path
):
    monkeypatch.delenv("SWARMKMEANS_PROGRESS")
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    cells = [
        "from swarmkmeans.report import Report\nfrom swarmkmeans.study import cached_map",
        "seed, quick = 0, True\nreport = Report('a', globals())",
        "(size,) = cached_map(abs, [(-7,)])",
        "report.answer(f'It is {size}.');",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.execute(notebook, cwd=tmp_path)
    _, top, *below = (
        [out["data"]["text/html"] for out in cell.outputs if "data" in out]
        for cell in notebook.cells
    )

    assert "Quick run" in top[0]
    assert "It is 7." in top[1]
    assert below == [[""], []]


def test_a_wide_latex_table_goes_on_in_parts_that_each_name_the_rows():
    table = pd.DataFrame({f"M{j}": [1.234e-100] for j in range(12)}).assign(problem="F1")
    latex = tables.Shown.of(table.set_index("problem").reset_index()).to_latex("Errors.", "errors")

    headings = re.findall(r"^problem & (.*) \\\\", latex, re.MULTILINE)
    assert headings == ["M0 & M1 & M2 & M3 & M4 & M5", "M6 & M7 & M8 & M9 & M10 & M11"]
    assert latex.count("\nF1 & ") == 2
