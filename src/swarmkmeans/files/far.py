"""Find the few values that would take over a column's scale: codes, fill values and slips.

docs/commands.md gives the rules in words. Each function takes a column's values in order.
"""

import re
from itertools import pairwise

import numpy as np

FEW = 0.1  # the largest share of a column that can be far
RATIO = 3  # a far value stretches the column's range at least this many times
TAIL = 20  # values from which the weight of a tail is judged

_NINES = re.compile(r"-?(9{1,8}[6-9]|9{2,8}\.9+)|-9")
_OTHER_CODES = re.compile(r"-[1-9]0{2,5}|-?(7{3,}|8{3,}|3276[78]|65535|214748364[78]|.*e\+[23]\d)")


def may_hold_codes(values: np.ndarray) -> bool:
    """A quick look at the extremes of values in any order."""
    return any(_is_code_like(end.reduce(values, initial=0)) for end in (np.fmin, np.fmax))


def missing_codes(columns: dict[str, np.ndarray]) -> dict[str, list[float]]:
    """For each column, the values such as -999 that stand for a missing one."""
    ends = {name: _code_like_ends(ordered) for name, ordered in columns.items()}
    found = {
        name: [x for x in ends[name][0] if _stands_apart(x, columns[name], ends[name][1])]
        for name in ends
    }
    proven = {code for codes in found.values() for code in codes}
    for name, (candidates, rest) in ends.items():
        # As the only negative value, -999 needs no distance; nor does a code proven elsewhere.
        if len(rest) and rest[0] >= 0:
            negative = [x for x in candidates if x < 0 and x not in found[name]]
            found[name] += [x for x in negative if x in proven or (x <= -99 and _is(_NINES, x))]
    return found


def _is(pattern: re.Pattern[str], value: float) -> bool:
    return bool(pattern.fullmatch(f"{value:.15g}"))


def _is_code_like(value: float) -> bool:
    return _is(_NINES, value) or _is(_OTHER_CODES, value)


def _code_like_ends(ordered: np.ndarray) -> tuple[list[float], np.ndarray]:
    """The values at either end that are written like codes, and the values between them."""
    ends = []
    for end, sign in [(0, -1), (-1, 1)]:
        while len(ordered) and sign * (x := float(ordered[end])) > 0:
            if not _is_code_like(x):
                break
            ends.append(x)
            ordered = ordered[ordered != x]
    return ends, ordered


def _stands_apart(code: float, ordered: np.ndarray, rest: np.ndarray) -> bool:
    if len(rest) < 4 or rest[0] == rest[-1]:
        return False
    if 0 < code < 1e5:  # 99 and 999 are also prices, in short lists or often
        is_price_list = rest[-1] > 10 and len(np.unique(rest)) < 5
        if is_price_list or (code < 1000 and np.mean(ordered == code) > 0.25):
            return False
    return max(rest[0] - code, code - rest[-1]) > (RATIO - 1) * (rest[-1] - rest[0])


def fences(ordered: np.ndarray, n_columns: int) -> list[float | None]:
    """The lowest and highest value that is not far; None where too few values vary to tell."""
    # More columns give chance more tries, so each must show more.
    surprise = 4.5 + np.log(n_columns)
    low, high = _upper_fence(-ordered[::-1], surprise), _upper_fence(ordered, surprise)
    return [None if low is None else -low, high]


def _upper_fence(ordered: np.ndarray, surprise: float) -> float | None:
    if len(ordered) < 10:
        return None
    base = ordered[int(FEW * len(ordered))]  # safe from far values at the other end
    heights = ordered[np.searchsorted(ordered, base, "right") :] - base
    n = len(heights)
    if n < 7:
        return None

    def reach(count: int) -> float:
        """How high the next value may be, after the lowest `count`.

        In a Pareto tail the i-th step from the top, in logarithms and times i, is exponential
        with one mean for all i (Hill's estimator). The largest step may part two clusters, so it
        is left out; if it clearly does, the lower cluster is no part of the tail either.
        """
        steps = np.diff(np.log(heights[count - 1 - min(TAIL, count // 2) : count]))[::-1]
        steps = steps * np.arange(1, len(steps) + 1)
        widest = int(steps.argmax())
        is_border = widest >= 4 and steps[widest] > 10 * steps[:widest].mean()
        weight = (steps[:widest] if is_border else np.delete(steps, widest)).mean()
        factor = max(RATIO, np.exp(min(1.2 * surprise * weight, 50)))
        least = 30 * heights[0]  # ties among small counts hide a tail
        return max(heights[count - 1] * factor, least)

    first = n - max(1, min(int(FEW * len(ordered)), n // 4))
    jumps = first + np.flatnonzero(heights[first:] > RATIO * heights[first - 1 : -1])
    edges = [*(i for i in jumps.tolist() if heights[i] > reach(i)), n]
    kept = [
        end for start, end in pairwise(edges) if _is_cluster(heights[start:end], heights[start - 1])
    ]
    return float(base + reach(max(kept, default=edges[0])))


def _is_cluster(group: np.ndarray, below: float) -> bool:
    """Whether values beyond a gap vary as measurements do. `below` is the range before the gap."""
    n_values = len(np.unique(group))
    is_tight = group[-1] - group[0] <= below
    is_other_unit = group[0] > 50 * below  # grams among kilograms
    return n_values >= (3 if is_tight else 10 if is_other_unit else 5)


def outside(values: np.ndarray, fence: list[float | None] | None) -> np.ndarray:
    low, high = fence or (None, None)
    low, high = -np.inf if low is None else low, np.inf if high is None else high
    return (values < low) | (values > high)


def stand_together(rows: np.ndarray, others: list[np.ndarray]) -> bool:
    """Whether rows that are far in one column are also a group of their own in another."""
    for values in others if rows.sum() >= 3 else []:
        own, rest = values[rows], values[~rows & ~np.isnan(values)]
        is_apart = len(rest) and (own.min() > rest.max() or own.max() < rest.min())
        if is_apart and len(np.unique(own)) >= 3:
            return True
    return False
