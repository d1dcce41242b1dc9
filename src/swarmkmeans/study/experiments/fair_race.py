"""The problems of the fair race, and its two side experiments."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator

from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.study import datasets, intervals, plots, race, synthetic
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.summaries import samples

IMPROVED_BES = race.title("bes-article")
_CHANGES = {
    "tent": "tent map",
    "levy": "Lévy flight",
    "annealing": "annealing",
    "refraction": "refraction",
}


def problems(seed: int) -> list[Dataset]:
    """The ten that need no download."""
    return [
        *(datasets.iris().with_k(k) for k in (3, 5, 8, 10)),
        *(datasets.wine(), datasets.wdbc(), datasets.digits()),
        *(synthetic.grid(seed), synthetic.unbalanced(seed), synthetic.overlapping(seed)),
    ]


def shifted(data: Dataset, shifts: Sequence[float]) -> list[Dataset]:
    """The same rows with their mean moved to each shift, in every feature."""
    centred = data.X - data.X.mean(axis=0)
    return [replace(data, name=f"shift {shift:g}", X=centred + shift) for shift in shifts]


def origin_table(trials: pd.DataFrame) -> pd.DataFrame:
    """The gap before Lloyd at the first and the last shift, and how much the shift adds."""
    gaps = samples(trials, "search_gap", ["method", "coordinates", "dataset"])
    near, far = trials.dataset.iloc[[0, -1]]
    rows = {
        name: {
            "gap at the origin (%)": intervals.mean(gaps[name, "data", near]),
            "added by the shift": intervals.difference(
                gaps[name, "data", far], gaps[name, "data", near]
            ),
            "added in the unit box": intervals.difference(
                gaps[name, "unit", far], gaps[name, "unit", near]
            ),
        }
        for name in trials.method.unique()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")


def origin_figure(table: pd.DataFrame) -> tuple[Figure, str]:
    titles = ["Searching the data's own coordinates", "Searching the unit box (the default)"]
    figure, axes = plots.panels(titles, height=1 + 0.2 * len(table), sharex=True, sharey=True)
    for ax, column in zip(axes, ["added by the shift", "added in the unit box"], strict=True):
        ax.axvline(0, color="0.4", linewidth=0.8)
        plots.estimates(ax, table[column], "gap before Lloyd added by the shift (points)")
    return figure, "What moving the data away from the origin costs, with 95% intervals."


def bes_variants(passes: int) -> dict[str, BaseEstimator]:
    """The improved BES, itself without each of its four changes, and the original."""
    without = {
        f"BES without {change}": get_optimizer("bes-article", **{switch: False})
        for switch, change in _CHANGES.items()
    }
    return race.swarms({IMPROVED_BES: "bes-article", **without, "BES": "bes"}, passes)


def ablation_table(trials: pd.DataFrame) -> pd.DataFrame:
    """Each variant's mean gap, and by how much it exceeds that of the improved BES."""
    columns = {}
    for stage, column in [("before", "search_gap"), ("after", "gap")]:
        gaps = race.by_repeat(trials, column)
        columns[f"gap {stage} Lloyd (%)"] = gaps.mean()
        columns[f"extra gap {stage} (points)"] = {
            name: intervals.difference(gaps[name], gaps[IMPROVED_BES], paired=True) for name in gaps
        }
    return pd.DataFrame(columns, index=gaps.columns)


def listing(names: Sequence[str] | pd.Index) -> str:
    return "; ".join(names) or "none"
