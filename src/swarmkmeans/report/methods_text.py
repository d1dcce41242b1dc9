"""The methods paragraph of a race, written from what ran, with its references."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from swarmkmeans.cluster.swarm import SwarmKMeans
from swarmkmeans.files.atomic import write_text
from swarmkmeans.files.scaling import SCALINGS
from swarmkmeans.optimizers import get_optimizer
from swarmkmeans.report.notebook import Report
from swarmkmeans.report.tables import latex_text
from swarmkmeans.search import Optimizer
from swarmkmeans.study import race, ranking
from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.functions import Function
from swarmkmeans.study.shipped import shipped
from swarmkmeans.study.trials import TIE

_CITE = "\0"  # stands on both sides of a key; no name of a file or class can hold it
_NEARLY_ALL = 0.95  # of a budget: restarts stop when they cannot pay for one more

# The paper behind each family of optimizers, by its key in data/references.bib.
_PAPERS = {
    "rime": "su2023",
    "dragonfly": "mirjalili2016dragonfly",
    "woa": "mirjalili2016whale",
    "bes": "alsattar2020",
    "pso": "kennedy1995",
    "de": "storn1997",
    "gwo": "mirjalili2014",
    "hho": "heidari2019",
    "ssa": "xue2020",
    "dbo": "xue2022",
    "lshade": "tanabe2014",
    "cmaes": "hansen2001",
    "mealpy": "vanthieu2023",
}
_BASELINE_PAPERS = {race.RESTARTS: "arthur2007", race.RANDOM_SWAP: "franti2018swap"}
_GOALS = {
    "sse": "the sum of squared errors (SSE)",
    "distance": "the sum of the unsquared distances from the rows to their nearest centres",
    "silhouette": "1/(1 + s), where s is the mean silhouette",
}
_INSIDE = "Every candidate was refined by {} and written back, within the budget"
_MATCHED = "; the agents started from k-means++, with their centres ordered like the best agent's"
_MERGED = "; and each candidate was pooled with the best agent and merged down to K centres"
_LAST_RUN = ". One last run from the best centres was outside the budget."
_LEVELS = {
    "none": "No local search followed.",
    "final": "One run of {} then refined the best centres, outside the budget.",
    "inside": _INSIDE + _LAST_RUN,
    "matched": _INSIDE + _MATCHED + _LAST_RUN,
    "merged": _INSIDE + _MATCHED + _MERGED + _LAST_RUN,
}


def write_methods(
    report: Report,
    trials: pd.DataFrame,
    methods: Mapping[str, Any],
    budget: int,
    problems: Sequence[Dataset | Function] | None = None,
    name: str = "methods",
) -> None:
    """Show the methods paragraph of a race, and save it as text and as LaTeX.

    Parameters
    ----------
    report : Report
        Its folder gets NAME.txt, NAME.tex and references.bib, which holds all that we ever cite.
    trials : DataFrame
        From `race.run` or `run_functions`.
    methods : dict
        The estimators or optimizers that the race was given.
    budget : int
        Its passes or evaluations.
    problems : list of Dataset or Function, optional
        What it was given, for their sizes and rules. Default: only their names are stated.
    name : str, default "methods"
        Give each notebook of one run its own.

    Examples
    --------
    >>> write_methods(report, trials, methods, 3000, problems)  # doctest: +SKIP
    """
    parts = " ".join(_sentences(trials, methods, budget, problems or (), report.seed)).split(_CITE)
    texts, keys = parts[::2], parts[1::2]
    library = shipped("data/references.bib").read_text(encoding="utf-8")
    cited = list(zip(texts, keys, strict=False))
    plain = "".join(f"{text} [{_authors_and_year(library, key)}]" for text, key in cited)
    latex = "".join(rf"{latex_text(text)}~\cite{{{key}}}" for text, key in cited)
    write_text(report.folder / f"{name}.txt", plain + texts[-1] + "\n")
    write_text(report.folder / f"{name}.tex", latex + latex_text(texts[-1]) + "\n")
    write_text(report.folder / "references.bib", library)
    report.say(plain + texts[-1])


def unspent(trials: pd.DataFrame, methods: Mapping[str, Any], budget: int) -> str:
    """Say which methods stopped before 95% of their budget in any run, and what they spent.

    Parameters
    ----------
    trials, methods, budget
        As for `write_methods`.

    Returns
    -------
    str
        Empty if none did.

    Examples
    --------
    >>> unspent(pd.DataFrame({"method": "Mine", "evals": [35, 35]}), {"Mine": "pso"}, 80)
    'Not all spent their budget of 80: Mine stopped after 35 on average.'
    """
    # A search's `evals` leave out its final local search, which the budget does too.
    spent = trials.evals.fillna(trials.get("passes", trials.evals)).groupby(trials.method)
    lowest, mean = spent.min(), spent.mean()
    early = [
        f"{name} stopped after {mean[name]:,.0f} on average"
        + (f", and once after {lowest[name]:,.0f}" if lowest[name] < mean[name] - 1 else "")
        for name, method in methods.items()
        if name in lowest and _has_budget(method) and lowest[name] < _NEARLY_ALL * budget
    ]
    return f"Not all spent their budget of {budget:,}: {'; '.join(early)}." if early else ""


def _sentences(
    trials: pd.DataFrame, methods: Mapping[str, Any], budget: int, problems: Any, seed: int
) -> Iterator[str]:
    methods = {name: method for name, method in methods.items() if name in set(trials.method)}
    is_clustering = "passes" in trials
    yield from (_clustering if is_clustering else _functions)(trials, methods, budget, problems)
    if early := unspent(trials, methods, budget):
        yield early
    yield (
        f"Every method ran {trials.repeat.nunique()} times on each problem, with the same seeds, "
        f"derived from the root seed {seed}. On each problem we compared the methods with a "
        f"control by Wilcoxon's signed-rank test{_cite('wilcoxon1945')} on the runs that share a "
        f"seed, two-sided at the {ranking.ALPHA:.0%} level and without correction, and measured "
        f"the effect by A12{_cite('vargha2000')}."
    )
    if trials.problem.nunique() > 1:
        yield (
            "Across the problems we applied the same test to the "
            f"{'mean gaps' if is_clustering else 'relative differences of the mean errors'}, under "
            f"Holm's correction{_cite('holm1979')}, and ranked the means with Friedman's test and "
            f"Nemenyi's critical difference{_cite('demsar2006')}."
        )
    yield f"All runs used swarmkmeans {version('swarmkmeans')}{_cite('swarmkmeans')}."


def _functions(
    trials: pd.DataFrame, methods: Mapping[str, Any], budget: int, functions: Sequence[Function]
) -> Iterator[str]:
    sizes = "; ".join(
        f"{', '.join(names)} in {dim} dimensions"
        for dim, names in trials.groupby("dim", sort=False).problem.unique().items()
    )
    yield f"We minimised {sizes}."
    yield f"The optimizers were {'; '.join(map(_describe, methods, methods.values()))}."
    yield f"Each run had a budget of {budget:,} evaluations."
    yield "A run's error is its best value minus the function's optimum."
    tolerances = {function.tolerance for function in functions}
    for tolerance in sorted(tolerances - {0}):
        names = ", ".join(f.name for f in functions if f.tolerance == tolerance)
        where = f" on {names}" if len(tolerances) > 1 else ""
        yield f"Errors below {tolerance:g} count as zero{where}."


def _clustering(
    trials: pd.DataFrame, methods: Mapping[str, Any], budget: int, datasets: Sequence[Dataset]
) -> Iterator[str]:
    data = [
        f"{d.name} ({len(d.X):,} rows, {d.X.shape[1]} features, {SCALINGS[d.scaling]}, K = {d.k})"
        for d in datasets
    ]
    yield f"We clustered {'; '.join(data or trials.problem.unique())}."
    searches = {name: m for name, m in methods.items() if isinstance(m, SwarmKMeans)}
    for kind in dict.fromkeys((m.fitness, m.hybrid, m.max_evals) for m in searches.values()):
        alike = {n: m for n, m in searches.items() if (m.fitness, m.hybrid, m.max_evals) == kind}
        yield from _searches(alike, *kind)

    others = [name for name in methods if name not in searches]
    titles = {n: n + _cite(_BASELINE_PAPERS[n]) if n in _BASELINE_PAPERS else n for n in others}
    if equal := "; ".join(titles[name] for name in others if _has_budget(methods[name])):
        yield (
            f"These baselines had a budget of {budget:,} passes, seeding and local search "
            f"included: {equal}."
        )
    if cheap := "; ".join(titles[name] for name in others if not _has_budget(methods[name])):
        yield f"These ran without a budget: {cheap}."
    yield (
        f"A run's gap is the percentage by which its {trials.minimised.iloc[0]} exceeds the lowest "
        f"known, and gaps that differ by at most {TIE} points count as tied."
    )


def _searches(
    models: Mapping[str, SwarmKMeans], fitness: Any, hybrid: str, budget: int | None
) -> Iterator[str]:
    stated = {"n_clusters", "optimizer", "fitness", "hybrid", "max_evals", "random_state"}
    defaults, described = SwarmKMeans().get_params(deep=False), []
    for name, model in models.items():
        own = {k: v for k, v in model.get_params(deep=False).items() if k not in stated}
        changed = {k: v for k, v in own.items() if repr(v) != repr(defaults[k])}
        described.append(_describe(name, model.optimizer, changed))
    goal = _GOALS.get(fitness) or f"the function {getattr(fitness, '__name__', 'given')}"
    cost = f"a budget of {budget:,} passes over the data" if budget else "its own iterations"
    local = "Lloyd's algorithm" + _cite("lloyd1982")
    if fitness == "distance":
        local += " with Weiszfeld's steps toward each cluster's geometric median"
    yield f"The optimizers were {'; '.join(described)}."
    yield (
        f"Each searched for the K centres that minimise {goal}, with {cost}; scoring one "
        "candidate takes one pass."
    )
    yield _LEVELS[hybrid].format(local)


def _describe(name: str, method: str | Optimizer, more: Mapping[str, Any] | None = None) -> str:
    optimizer = get_optimizer(method)
    package, _, file = type(optimizer).__module__.rpartition(".")
    family, _, variant = file.lstrip("_").partition("_")
    if package == "swarmkmeans.optimizers" and family in _PAPERS:
        name += (f", a variant of {race.title(family)}" if variant else "") + _cite(_PAPERS[family])
    found = optimizer.get_params(deep=False)
    if family == "mealpy":
        found = {"n_agents": found["n_agents"]} | (found["settings"] or {})
    # Under a budget, n_iter has no effect; None leaves a setting to the optimizer.
    settings = [
        f"{key} = {value}"
        for key, value in (found | dict(more or {})).items()
        if key != "n_iter" and value is not None
    ]
    return f"{name} ({', '.join(settings)})" if settings else name


def _has_budget(method: Any) -> bool:
    return isinstance(method, str | Optimizer) or race.budget_setting(method) is not None


def _cite(key: str) -> str:
    return f"{_CITE}{key}{_CITE}"


def _authors_and_year(library: str, key: str) -> str:
    """How plain text cites an entry of our bibliography, such as "Su et al., 2023"."""
    entry = re.search(rf"{{{key},.*?author = (.*?)\n.*?year = {{(\d+)", library, re.DOTALL)
    assert entry
    authors = entry[1].replace(r"\"a", "ä").replace(r"\v{s}", "š")
    names = [re.sub("[{}]", "", name).partition(",")[0] for name in authors.split(" and ")]
    return f"{' and '.join(names) if len(names) < 3 else names[0] + ' et al.'}, {entry[2]}"
