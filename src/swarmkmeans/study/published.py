"""What others have published: the articles' claims, and the lowest known SSE values."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from swarmkmeans.study.datasets import Dataset
from swarmkmeans.study.fingerprint import array_digest
from swarmkmeans.study.shipped import shipped

DATA = shipped("data")


@dataclass(frozen=True)
class Claim:
    """One statement of an article. `claim["name"]` is one of the article's numbers."""

    id: str
    article: str
    claim: str
    reported: str
    numbers: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        if name not in self.numbers:
            raise KeyError(f"{self.id} has no number {name!r}; it has {list(self.numbers)}.")
        value = self.numbers[name]
        return tuple(value) if isinstance(value, list) else value

    @property
    def table(self) -> pd.DataFrame:
        """The article's table, a row per method."""
        return pd.DataFrame.from_dict(self.numbers, orient="index").rename_axis("method")


@cache
def claims() -> dict[str, Claim]:
    rows = pd.read_csv(DATA / "claims.csv", keep_default_na=False)
    return {
        row.id: Claim(row.id, row.article, row.claim, row.reported, json.loads(row.numbers or "{}"))
        for row in rows.itertuples()
    }


def claim(id: str) -> Claim:
    return claims()[id]


def optima() -> pd.DataFrame:
    """Published SSE values for unscaled data: `digest` identifies the rows."""
    return pd.read_csv(DATA / "optima.csv")


def published_optimum(data: Dataset) -> float | None:
    """The published SSE for these very rows and this K, if there is one."""
    return _optima_by_rows().get((array_digest(data.X)[:16], data.k))


@cache
def _optima_by_rows() -> dict[tuple[str, int], float]:
    return {(row.digest, row.k): row.sse for row in optima().itertuples()}
