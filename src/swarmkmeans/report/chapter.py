"""What the notebooks of a thesis project share: their inputs, and the usual tables of a race."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmkmeans.files.labels import write_labels
from swarmkmeans.files.samples import load_samples
from swarmkmeans.files.spreadsheet import write_csv
from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.report import race_plots
from swarmkmeans.report.notebook import Report
from swarmkmeans.report.style import highlight, looks
from swarmkmeans.search import Optimizer
from swarmkmeans.study import race, ranking
from swarmkmeans.study.catalogue import load_data
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.functions import Function, suite

FALLBACK_K = 3
SUITE_TITLES = {
    "classic": "classic functions",
    "shifted": "shifted functions",
    "cec2017": "CEC 2017 functions",
    "cec2022": "CEC 2022 functions",
}
_IMAGES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".gif"}
_NEITHER = {".md", ".names", ".pdf", ".doc", ".docx", ".py", ".ini", ".db"}
_PER_PAGE = 10  # problems in a table or a sheet of box plots, so that it fits a printed page


def line_up(name: str, optimizer: Optimizer, rivals: str | Iterable[str]) -> dict[str, Optimizer]:
    """Your optimizer, its rivals and random search, by the titles that tables print."""
    names = [*([rivals] if isinstance(rivals, str) else rivals), "random"]
    others = {race.title(each): get_optimizer(each) for each in names}
    if name in others:
        raise ValueError(f"{name!r} is the name of a rival; give your optimizer another.")
    highlight(name)
    looks(others)  # met in this order, each has the same colour in every notebook
    return {name: get_optimizer(optimizer)} | others


def tables_in(folder: str) -> list[str]:
    """The paths of the tables in a folder: all its files but images and documents."""
    return [path for path in _files(folder) if Path(path).suffix.lower() not in _IMAGES | _NEITHER]


def images_in(folder: str) -> list[str]:
    """The paths of the images in a folder."""
    return [path for path in _files(folder) if Path(path).suffix.lower() in _IMAGES]


def load_problems(
    report: Report,
    data: str | Iterable[str],
    tables: Mapping[str, Mapping[str, Any]],
    scaling: str = "none",
    **for_all: Any,
) -> list[Dataset]:
    """Load built-in sets and tables. `tables` has each file's `k`, `label` and reading options.

    Those of `for_all` that are not None come first. A quick run keeps two of the built-in sets.
    """
    sources = [data] if isinstance(data, str) else list(dict.fromkeys(data))
    if missing := [name for name in tables if not Path(name).is_file()]:
        raise ValueError(
            f"The settings describe the table {missing[0]}, but there is no such file."
        )
    spare = [name for name in sources if not Path(name).suffix][2:] if report.quick else []
    problems = []
    for source in (name for name in sources if name not in spare):
        own: dict[str, Any] = {"scaling": scaling} | _options(source, tables, **for_all)
        if Path(source).suffix and own.get("k") is None and own.get("label") is None:
            own["k"] = FALLBACK_K
            report.note(f"The settings give {source} no k and no label, so K = {FALLBACK_K}.")
        found = load_data(source, seed=report.seed, **own)
        problems.append(report.load(found, scaling=found.scaling))
    return problems


def save_rows(
    report: Report,
    source: str,
    tables: Mapping[str, Mapping[str, Any]],
    segments: pd.Series,
    label: str | None = None,
) -> None:
    """Save every row of a table that `load_problems` read, with all its columns and its segment."""
    path = report.outputs.path("tables", "rows", ".csv")
    if not Path(source).suffix:
        data = load_data(source, seed=report.seed)
        write_csv(path, pd.DataFrame(data.X, columns=data.features).assign(segment=segments))
        return
    own = _options(source, tables, label=label)
    reading = {name: value for name, value in own.items() if name not in ("k", "scaling")}
    write_labels(path, load_samples(source, **reading), {"segment": segments.to_numpy()})


def _options(
    source: str, tables: Mapping[str, Mapping[str, Any]], **for_all: Any
) -> dict[str, Any]:
    own = next((each for name, each in tables.items() if Path(name) == Path(source)), {})
    return dict(own) | {name: value for name, value in for_all.items() if value is not None}


def load_functions(
    report: Report, suites: str | Iterable[str], dim: int, cec_dim: int, only: Any = None
) -> dict[str, list[Function]]:
    """The functions of each suite, or `only` those such as "F9". A missing library gives a note."""
    found, wanted = {}, {only} if isinstance(only, str) else set(only or ())
    for name in [suites] if isinstance(suites, str) else suites:
        try:
            functions = suite(name, cec_dim if name.startswith("cec") else dim)
        except ImportError as error:
            report.note(f"Left out: {error}")
            continue
        if chosen := [f for f in functions if not wanted or wanted & set(f.name.split())]:
            found[name] = chosen
    if not found:
        raise ValueError(f"No function is left of the suites {suites} and the choice {only}.")
    return found


def show_results(
    report: Report,
    name: str,
    trials: pd.DataFrame,
    value: str,
    caption: str,
    statistics: Sequence[str] = ("best", "mean", "worst", "sd"),
    formats: str = ".4g",
) -> None:
    """Show `race.table`, in parts that fit a page. "rank" may be the last of the statistics."""
    for suffix, problems in _pages(trials):
        runs = trials[trials.problem.isin(problems)]
        table, bold = race.table(runs, value, [each for each in statistics if each != "rank"])
        if "sd" in statistics:
            # Runs that end on one solution differ by rounding, which is no deviation.
            is_sd = table.index.get_level_values(1) == "sd"
            noise = 1e-10 * ranking.per_problem(runs, value).abs().to_numpy()
            sd = table[is_sd].mask(table[is_sd] < noise, 0)
            table.loc[is_sd] = sd.map(lambda x: float(f"{x:.4g}"))
        if "rank" in statistics:
            ranks = pd.concat({"rank": ranking.ranks(runs, value)}).swaplevel()
            rows = pd.MultiIndex.from_product([problems, statistics], names=table.index.names)
            table = pd.concat([table, ranks]).reindex(rows)
        if len(statistics) == 1:
            table, bold = table.droplevel(1), bold.droplevel(1)
        text = f"{caption} Bold marks the best of each row, and any that tie with it."
        report.table(name + suffix, table, text, bold=bold, formats=formats)


def show_tests(
    report: Report, name: str, trials: pd.DataFrame, value: str, mine: str, where: str
) -> str:
    """Show Wilcoxon's and Friedman's tests, and return a sentence on where `mine` stands."""
    report.table(
        f"{name}-wilcoxon",
        ranking.signs(trials, mine, value),
        f"Each method against {mine} {where}: p-values of Wilcoxon's signed-rank test over the "
        f"seeds. + means that the method is better than {mine} at the 5% level, − that it is "
        "worse, and = that the test is undecided.",
    )
    test = ranking.friedman(trials, value)
    table = race.standings(trials, value)[["mean rank", "best on"]]
    across = ranking.against(trials, mine, value)[["A12", "p (Holm)", "across problems"]]
    report.table(
        f"{name}-ranks",
        table.join(across),
        f"Mean ranks {where}. {test} A12 is the chance that a run of the method beats one of "
        f"{mine}, and the last two columns test the two across the problems.",
        formats={"mean rank": ".2f", "A12": ".2f", "p (Holm)": ".2g"},
    )
    ranks = test.ranks
    place, level = 1 + (ranks < ranks[mine]).sum(), (ranks == ranks[mine]).sum() - 1
    sentence = f"{where[0].upper()}{where[1:]}, {mine} takes place {place} of {len(ranks)}"
    sentence += " by mean rank" + f", level with {level} of the others" * bool(level)
    return f"{sentence}; first is {ranks.index[0]}." if place > 1 else f"{sentence}."


def show_boxes(report: Report, name: str, trials: pd.DataFrame, value: str, where: str) -> None:
    """Show the box plots of all problems, on sheets that fit a page."""
    for suffix, problems in _pages(trials, 12):
        figure, caption = race_plots.boxes(trials, problems, value)
        report.figure(name + suffix, figure, caption.replace(".", f" {where}.", 1))


def show_convergence(report: Report, trials: pd.DataFrame, value: str) -> None:
    """Show a convergence figure for each problem."""
    for number, problem in enumerate(trials.problem.unique(), start=1):
        # LaTeX needs plain file names.
        words = "".join(c if c.isascii() and c.isalnum() else " " for c in problem).split()
        name = "-".join(["convergence", f"{number:02}", *words])
        report.figure(name, *race_plots.convergence(trials, [problem], value))


def _files(folder: str) -> list[str]:
    # Excel keeps a file "~$name" beside one that is open.
    return [path.as_posix() for path in sorted(Path(folder).glob("[!.~]*.*")) if path.is_file()]


def _pages(trials: pd.DataFrame, most: int = _PER_PAGE) -> Iterator[tuple[str, list[str]]]:
    problems = np.array(trials.problem.unique())
    pages = np.array_split(problems, -(-len(problems) // most))
    for number, page in enumerate(pages, start=1):
        yield f"-{number}" * (len(pages) > 1), page.tolist()
