import io
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from PIL import Image

from swarmkmeans import optimizer_names
from swarmkmeans.report import plots, race_plots, style
from swarmkmeans.study import race

BUILT_IN = list(race.entrants(optimizer_names(), passes=100))


@pytest.fixture(autouse=True)
def no_names_met(monkeypatch):
    monkeypatch.setattr(style, "_given", {})
    monkeypatch.setattr(style, "_highlighted", [])


def test_a_method_keeps_its_look_in_any_company():
    names = ["Mine", "Yours", "RIME", "RIME, 50 agents", "RIME (article)"]
    first = style.looks(names)

    assert {name: style.looks([name])[name] for name in reversed(names)} == first
    assert style.looks(["rime-article"])["rime-article"] == first["RIME (article)"]
    assert style.colour("Mine, merged") == first["Mine"]["color"]


def test_an_own_method_has_its_colour_in_another_notebook_too():
    code = "from swarmkmeans.report.style import colour; print(colour('Mine'))"
    elsewhere = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert style.looks(["RIME", "Mine", "Yours"])["Mine"]["color"] == elsewhere


def test_variants_get_colours_of_their_own_and_all_differ_in_grey():
    variants = style.looks(f"BES without part {i}" for i in range(8)).values()
    built_in = style.looks(BUILT_IN).values()

    assert len({look["color"] for look in variants} - {look["color"] for look in built_in}) == 8
    in_grey = [(look["marker"], look["linestyle"]) for look in [*variants, *built_in]]
    assert len(set(in_grey)) == len(in_grey)


def test_a_highlighted_method_is_thicker_and_on_top_in_curves_and_sweeps():
    style.highlight("Mine")
    _, (curves, sweeps, rows) = plots.panels(3)
    plots.bands(curves, [1, 2], {"Mine": [[1, 2]], "RIME": [[1, 2]]})
    plots.sweep(sweeps, pd.DataFrame({"method": ["Mine", "RIME"], "k": 2, "gap": 1.0}), "k")
    plots.estimates(rows, {"Mine": 1.0}, "gap")

    for mine, other in [curves.lines, [bars[0] for bars in sweeps.containers]]:
        assert mine.get_linewidth() > other.get_linewidth()
        assert mine.zorder > other.zorder
        assert mine.get_color() == rows.lines[0].get_color() != other.get_color()


def test_a_saved_png_has_300_dpi_and_the_colours_that_were_drawn(tmp_path):
    figure, (ax,) = plots.panels()
    plots.bands(ax, [1, 2], {"RIME": [[1, 2], [2, 4]]})
    png = style.save_figure(figure, tmp_path / "a.b")

    with Image.open(png) as image:
        assert (image.size, round(image.info["dpi"][0])) == ((1950, 900), 300)
        assert {(255, 255, 255), (0, 114, 178)} <= {c for _, c in image.convert("RGB").getcolors()}
    assert Image.open(io.BytesIO(style.preview(png))).size == (975, 450)
    assert (tmp_path / "a.b.pdf").read_bytes().startswith(b"%PDF")


def test_a_font_installed_after_matplotlib_made_its_list_is_found(monkeypatch):
    new = Path(matplotlib.get_data_path(), "fonts", "ttf", "STIXGeneral.ttf")
    listed = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", listed)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(new), __file__])
    monkeypatch.setattr(style, "_CJK_FONTS", ["STIXGeneral"])

    assert style._fonts.__wrapped__() == ["DejaVu Sans", "STIXGeneral"]


@pytest.mark.parametrize(
    "errors", [[0, 0], [0, 5e-324, 1e9], [1e-108, 1e-30], [-3, 4], [0, 0.3, 488], [2, np.inf]]
)
def test_all_values_lie_on_an_axis_with_a_few_ticks(errors):
    trials = pd.DataFrame({"problem": "F1", "method": range(len(errors)), "error": errors})
    figure, _ = race_plots.boxes(trials, value="error")
    figure.draw_without_rendering()
    (ax,) = figure.axes
    low, high = ax.get_xlim()

    assert all(low <= error <= high for error in errors if np.isfinite(error))
    assert 2 <= sum(low <= tick <= high for tick in ax.get_xticks()) <= 8


def test_a_heat_map_has_a_colour_bar_and_shades_10_and_488_apart():
    figure, (ax,) = plots.panels()
    plots.heatmap(ax, pd.DataFrame([[0, 10], [np.nan, 488]]), "gap (%)", log=True)
    shade = ax.collections[0].norm

    assert figure.axes[1].get_ylabel() == "gap (%)"
    assert shade(488) - shade(10) > 0.3
    assert [text.get_text() for text in ax.texts] == ["0", "10", "488"]
