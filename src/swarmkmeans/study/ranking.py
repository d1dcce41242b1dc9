"""Whether the differences in a race are more than chance: rank tests and effect sizes.

The tests compare methods within blocks. With enough problems a block is a problem, and a result
speaks of problems like these. With fewer it is one seed on one problem, and a result speaks of
these problems only.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from swarmkmeans.study import intervals
from swarmkmeans.study.race import by_repeat
from swarmkmeans.study.trials import TIE

ALPHA = 0.05
ENOUGH_PROBLEMS = 10  # with fewer, Wilcoxon's test can hardly survive Holm's correction


@dataclass(frozen=True)
class Friedman:
    """Friedman's test. It prints as a sentence."""

    ranks: pd.Series  # the mean rank of each method, best first
    statistic: float
    p: float
    critical_difference: float  # Nemenyi's: two mean ranks this far apart differ
    n_blocks: int
    block: str

    def __str__(self) -> str:
        finding = "the methods differ" if self.p < ALPHA else "no difference is shown"
        return (
            f"By Friedman's test over {self.n_blocks} {self.block}, {finding} "
            f"(χ² = {self.statistic:.1f}, p = {self.p:.2g}). The critical difference between "
            f"two mean ranks is {self.critical_difference:.2f}."
        )


def blocks(trials: pd.DataFrame) -> pd.DataFrame:
    """The gap, with a row for each block and a column for each method."""
    rows = ["problem"] if trials.problem.nunique() >= ENOUGH_PROBLEMS else ["problem", "repeat"]
    return _with_ties(trials).pivot_table("gap", rows, "method", sort=False).round(9)


def friedman(trials: pd.DataFrame) -> Friedman:
    gaps = blocks(trials)
    n, m = gaps.shape
    all_tied = (gaps.nunique(axis="columns") == 1).all()
    statistic, p = (0.0, 1.0) if all_tied else stats.friedmanchisquare(*gaps.to_numpy().T)
    q = stats.studentized_range.ppf(1 - ALPHA, m, np.inf)
    return Friedman(
        gaps.rank(axis="columns").mean().sort_values(kind="stable"),
        float(statistic),
        float(p),
        float(q * np.sqrt(m * (m + 1) / (12 * n))),
        n,
        "problems" if gaps.index.nlevels == 1 else "matched runs",
    )


def against(trials: pd.DataFrame, control: str) -> pd.DataFrame:
    """Each method against the `control`, best first: effect sizes, and Wilcoxon's test."""
    gaps, means = blocks(trials), by_repeat(trials)
    others = list(gaps.rank(axis="columns").mean().sort_values(kind="stable").index)
    others.remove(control)
    excess = gaps[others].sub(gaps[control], axis="index")
    p = holm([stats.wilcoxon(d).pvalue if d.any() else 1.0 for _, d in excess.items()])
    # The sign of the test's own statistic, which the mean need not share.
    signed_ranks = (excess.abs().where(excess != 0).rank() * np.sign(excess)).sum()
    runs = _with_ties(trials).pivot_table("gap", ["problem", "repeat"], "method", sort=False)
    problems = [runs.loc[problem] for problem in runs.index.unique("problem")]
    return pd.DataFrame(
        {
            "extra gap (points)": [
                intervals.difference(means[name], means[control], paired=True) for name in others
            ],
            "A12": [np.mean([a12(r[name], r[control]) for r in problems]) for name in others],
            "wins": (excess < 0).sum(),
            "ties": (excess == 0).sum(),
            "losses": (excess > 0).sum(),
            "p (Holm)": p,
            "result": np.select([p >= ALPHA, signed_ranks < 0], ["undecided", "better"], "worse"),
        },
        index=pd.Index(others, name="method"),
    )


def holm(p: ArrayLike) -> np.ndarray:
    """p-values adjusted for testing them all, by Holm's step-down rule."""
    p = np.asarray(p, dtype=float)
    order = p.argsort()
    adjusted = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)[order.argsort()]


def a12(a: ArrayLike, b: ArrayLike) -> float:
    """Vargha and Delaney's effect size: the chance that a run of a ends lower, ties being half."""
    return float(1 - np.sign(np.subtract.outer(np.asarray(a), np.asarray(b))).mean()) / 2


def _with_ties(trials: pd.DataFrame) -> pd.DataFrame:
    return trials.assign(gap=trials.gap.mask(trials.gap <= TIE, 0))
