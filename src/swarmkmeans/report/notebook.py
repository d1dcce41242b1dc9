"""A notebook's side of a run: it shows each result, and saves it in the run folder."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

import pandas as pd
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from swarmkmeans.files.atomic import write_json, write_text
from swarmkmeans.files.provenance import provenance
from swarmkmeans.report import protocol, tables
from swarmkmeans.report.claims import Claim, claim
from swarmkmeans.report.evidence import Evidence
from swarmkmeans.report.outputs import Outputs
from swarmkmeans.report.style import preview, save_figure, use_style
from swarmkmeans.report.tables import html_text
from swarmkmeans.report.verdicts import COLUMNS, tally
from swarmkmeans.study.catalogue import UnavailableError, load_data
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.settings import Settings
from swarmkmeans.study.summaries import beside
from swarmkmeans.study.trials import Method, run_trials

T = TypeVar("T")
Source = str | Path | Dataset

QUICK = "Quick run: not results."


class Report:
    """Shows a notebook's results and saves them. docs/notebooks.md describes each call.

    It alone knows whether the notebook runs under its article's protocol. On other settings it
    withholds the article's numbers, the verdicts and the written conclusions.

    Parameters
    ----------
    name : str
        The notebook's file name, without .ipynb. The names of its files start with it.
    variables : dict
        The notebook's `globals()`, with `seed`, `quick` and its other parameters.

    Attributes
    ----------
    folder : Path
        Where `close` puts the files.
    verdicts : dict of str to dict
        The row of verdicts.csv for each claim judged so far.

    Examples
    --------
    >>> from swarmkmeans import RestartKMeans
    >>> from swarmkmeans.report import Report
    >>> report = Report("mine", {"seed": 0, "quick": False})  # doctest: +ELLIPSIS
    {...
    >>> trials = report.run("main", report.load("iris"), {"once": RestartKMeans()}, repeats=3)
    >>> len(trials)
    3
    """

    def __init__(self, name: str, variables: dict[str, Any]) -> None:
        self.name, self.seed, self.quick = name, variables["seed"], bool(variables.get("quick"))
        self.folder = Settings.from_environ().folder
        self.outputs = Outputs(self.folder, name)
        self.verdicts: dict[str, dict[str, Any]] = {}
        self.changed = self._changed_settings(variables)
        self.on_protocol = all(map(protocol.only_resamples, self.changed))
        self._variables = variables
        self._shrunk: dict[str, Any] = {}
        self._notes: list[str] = []
        self._failed_checks: list[str] = []
        self._n_trials: dict[str, int] = {}
        self._numbers: dict[str, dict[str, int]] = {"Table": {}, "Figure": {}}
        use_style()
        if self.quick:
            _show("note", f"<b>{QUICK}</b> Few repeats on small data only test that the code runs.")
        if not self.on_protocol:
            _show(
                "note",
                f"<b>Your own settings:</b> {html_text(self._changes())}. These are not the "
                "protocol under which the claims are tested, so the article's numbers, the "
                "verdicts and our written conclusions are withheld. Tables and figures are yours.",
            )
        self._answer = _show("answer", "The answer appears here when all cells have run.")

    # Settings and data

    def shrink(self, **values: Any) -> None:
        """In a quick run, give parameters these values, unless the user has set them."""
        given = {*self.changed, *protocol.injected_names(self._variables)}
        if self.quick:
            self._shrunk |= {name: x for name, x in values.items() if name not in given}
            self._variables.update(self._shrunk)

    def size(self, full: T, quick: T) -> T:
        """`full`, or in a quick run `quick`: for a size that is no parameter."""
        return quick if self.quick else full

    def load(
        self, data: Source, k: int | None = None, label: str | None = None, scaling: str = "none"
    ) -> Dataset:
        """`load_data` with this notebook's seed, showing what was left out of a user's table."""
        if isinstance(data, list):
            raise ValueError(f"{self.name} works on one data set; give one name or file.")
        found = load_data(data, k, label, scaling, seed=self.seed)
        if found.notes:
            _show("text", html_text(f"{found.name}: {' '.join(found.notes)}"))
        return found

    def load_all(
        self, data: Source | Iterable[Source], *settings: Any, **named: Any
    ) -> list[Dataset]:
        """`load` one data set or several, leaving out with a note those that cannot be had."""
        found, missing = [], {}
        for source in [data] if isinstance(data, Source) else data:
            try:
                found.append(self.load(source, *settings, **named))
            except UnavailableError as error:
                missing[error.name] = f"{error.reason}."
        for reason in dict.fromkeys(missing.values()):
            self.note(f"Left out {', '.join(n for n in missing if missing[n] == reason)}: {reason}")
        return found

    def run(
        self,
        name: str,
        datasets: Dataset | Iterable[Dataset],
        methods: Mapping[str, Method],
        repeats: int,
        **options: Any,
    ) -> pd.DataFrame:
        """`run_trials` with this notebook's seed; the trials are saved under `name`."""
        trials = run_trials(datasets, methods, repeats, seed=self.seed, label=name, **options)
        self.trials(name, trials)
        return trials

    # Results

    def trials(self, name: str, trials: pd.DataFrame, timed: Collection[str] | bool = ()) -> None:
        """Save a row per trial, without the columns that hold arrays or follow from others."""
        path = self.outputs.path("trials", name, ".csv.gz")
        tables.save_trials(path, self._marked(trials), timed)
        self._n_trials[name] = len(trials)

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        *,
        formats: Mapping[str, str] | str = "",
        timed: Collection[str] | bool = (),
        bold: pd.DataFrame | None = None,
        article: pd.DataFrame | None = None,
    ) -> None:
        """Show a table, whose cells may be intervals, and save it as CSV, LaTeX and JSON.

        The columns of `article` stand beside ours of the same name, under the protocol only.
        """
        if article is not None and self.on_protocol:
            table = beside(table, article)
        stem, number = self.outputs.path("tables", name), self._number("Table", name)
        flat = tables.flat(table, timed)
        shown = tables.Shown.of(flat, formats, tables.flat_mask(bold, table, flat))
        tables.save(stem, self._marked(flat), shown, number, self._caption(caption))
        html = f"<p><b>Table {number}.</b> {html_text(caption)}</p>\n{shown.to_html()}"
        _show("table", html, stem=stem.name, number=number)

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Show a figure, and save it as PNG and PDF."""
        if self.quick:
            figure.text(1, 1, QUICK, ha="right", va="top", color="#D55E00", size=7)
        png = save_figure(figure, self.outputs.path("figures", name))
        self._show_figure(png, caption, figure.get_figwidth())

    def _show_figure(self, png: Path, caption: str, inches: float) -> None:
        number = self._number("Figure", png.stem)
        about = {"kind": "figure", "stem": png.stem, "number": number}
        image = {"alt": caption, "width": round(96 * inches)}
        bundle = {"image/png": preview(png), "text/plain": caption}
        display(bundle, raw=True, metadata={"swarmkmeans": about, "image/png": image})
        _show("caption", f"<b>Figure {number}.</b> {html_text(caption)}")

    def say(self, text: str) -> None:
        """Show a paragraph that is true of any run."""
        _show("text", html_text(text))

    def note(self, text: str) -> None:
        """Say that something was left out; the summary repeats it."""
        if text not in self._notes:
            self._notes.append(text)
        _show("note", html_text(text))

    # What holds only under the protocol. These decorate a function, and call it at once or never.

    def article_only(self, function: Callable[[], T]) -> T | None:
        """Run an experiment that means something on the article's data alone; keep its result."""
        if self.on_protocol:
            return function()
        _show("text", "<i>This part is left out on your settings.</i>")
        return None

    def claim(
        self, id: str, written_for: str, *, timed: bool = False
    ) -> Callable[[Callable[[Claim], Evidence]], None]:
        """Judge a claim by the `Evidence` that the function makes of it.

        The rules give the verdict. The evidence's sentence is shown only if that is the verdict
        it was `written_for`. `timed` marks a verdict that rests on timings.
        """

        def judge(function: Callable[[Claim], Evidence]) -> None:
            if not self.on_protocol:
                _show("text", f"<i>Claim {id} is not judged on your settings.</i>")
                return
            stated = claim(id)
            found = function(stated)
            is_true = not self.quick and found.verdict == written_for and bool(found.check)
            sentence = found.sentence if is_true else ""
            measured = sentence or f"{QUICK} " * self.quick + found.summary()
            row = id, stated.claim, stated.reported, measured, found.verdict.value, self.name
            rest = found.figures_verdict, found.rule(), timed
            self.verdicts[id] = dict(zip(COLUMNS, (*row, *rest), strict=True))
            html = found.to_html(stated, sentence, timed)
            _show("claim", html, id=id, verdict=found.verdict.value)
            if not is_true:
                self._withhold(f"our sentence on {id}")

        return judge

    def conclusion(self, function: Callable[[], str]) -> None:
        """Show the text that the function returns, unless one of its assertions fails."""
        if text := self._checked(function):
            _show("text", _paragraphs(text))

    def answer(self, measured: str) -> Callable[[Callable[[], str]], None]:
        """Put `measured`, which is true of any run, at the top of the notebook.

        Used as a decorator, it then puts a written `conclusion` in its place.
        """

        def fill(text: str) -> None:
            html = _paragraphs(text, "<b>Answer.</b> ") + tally(self.verdicts.values())
            _show("answer", html, self._answer)

        fill(f"{QUICK} " * self.quick + measured)
        return lambda function: fill(text) if (text := self._checked(function)) else None

    def close(self) -> None:
        """Show the seed, versions and platform, and put all that was saved into `folder`."""
        found = provenance()
        versions = ", ".join(f"{name} {version}" for name, version in found["packages"].items())
        blas = ", ".join(sorted({f"{b['internal_api']} {b['version']}" for b in found["blas"]}))
        n_trials = sum(self._n_trials.values())
        seeds = f"; trials/ holds the seed of each of the {n_trials:,} trials" if n_trials else ""
        platform = (
            f"Root seed {self.seed}{seeds}. Python {found['python']} on {found['os']}, "
            f"{found['cpu']}, {found['cores']} cores, {blas}. Packages: {versions}."
        )
        _show("text", f"<small>{html_text(platform)}</small>")
        if self._notes:
            write_text(self.outputs.path("notes", suffix=".txt"), "\n".join(self._notes) + "\n")
        run = {"seed": self.seed, "quick": self.quick, "changed": self._changes()}
        run |= {"on_protocol": self.on_protocol, "failed_checks": self._failed_checks}
        run["shrunk"] = protocol.as_json(self._shrunk)
        write_json(self.outputs.path("parameters", suffix=".json"), run)
        rows = pd.DataFrame(self.verdicts.values(), columns=COLUMNS)
        text = rows.to_csv(index=False, lineterminator="\n")
        write_text(self.outputs.path("verdicts", suffix=".csv"), text)
        self.outputs.keep()

    def _changed_settings(self, variables: dict[str, Any]) -> dict[str, Any]:
        return protocol.changed_settings(self.name, variables)

    def _checked(self, function: Callable[[], str]) -> str:
        if self.on_protocol and not self.quick:
            try:
                return function()
            except AssertionError:
                self._withhold(f"our conclusion on {function.__name__.replace('_', ' ')}")
        return ""

    def _withhold(self, what: str) -> None:
        if not self.quick:
            self._failed_checks.append(what)
            self.note(f"This run does not bear out {what}, which is left out.")

    def _changes(self) -> str:
        """In words, and without the folders of a user's files."""
        values = {
            name: PureWindowsPath(value).name if isinstance(value, str) else value
            for name, value in self.changed.items()
        }
        return ", ".join(f"{n} = {json.dumps(x, ensure_ascii=False)}" for n, x in values.items())

    def _number(self, kind: str, name: str) -> str:
        """Table 3.2 is the second of notebook 03, also when its cell is run again."""
        place = self._numbers[kind].setdefault(name, len(self._numbers[kind]) + 1)
        chapter = re.match(r"0*([1-9]\d*)", self.name)
        return f"{chapter[1]}.{place}" if chapter else str(place)

    def _caption(self, caption: str) -> str:
        return f"{caption} {QUICK}" if self.quick else caption

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(**{"quick run": True}) if self.quick else table


def _paragraphs(text: str, lead: str = "") -> str:
    first, *others = (html_text(" ".join(part.split())) for part in text.strip().split("\n\n"))
    return "".join(f"<p>{part}</p>\n" for part in [lead + first, *others])


def _show(kind: str, html: str, place: DisplayHandle | None = None, **about: str) -> Any:
    """Plain HTML, which reads well in a viewer that strips styles and scripts."""
    html = html if html.startswith("<p") else f"<p>{html}</p>"
    if kind in ("answer", "claim", "note"):
        html = f'<blockquote class="{kind}">{html}</blockquote>'
    options = {"raw": True, "metadata": {"swarmkmeans": {"kind": kind, **about}}}
    if place:
        return place.update({"text/html": html}, **options)
    return display({"text/html": html}, display_id=kind == "answer" or None, **options)
