"""One table three ways: numbers in CSV, and text in HTML and booktabs LaTeX."""

import gzip
import json
import re
import textwrap
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass
from html import escape
from itertools import product
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pandas as pd

from swarmkmeans.files.atomic import atomic_file, write_text
from swarmkmeans.files.spreadsheet import without_formulas, write_csv
from swarmkmeans.study.intervals import Interval, exact, number

TIMED = " (timed)"  # in a CSV file, ends the heading of a column that differs from run to run

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # after a line break, these would be its options
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "−": "$-$", "→": r"$\to$"}
    | {"✓": r"$\surd$", "✗": r"$\times$", "○": r"$\circ$", "±": r"$\pm$", "×": r"$\times$"}
    | {"₀": "$_0$", "∞": r"$\infty$", "Δ": r"$\Delta$", "Θ": r"$\Theta$", "λ": r"$\lambda$"}
    | {letter: rf"$\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεηθκμπρστχ"}
)
_PAGE_ROWS = 40  # a LaTeX table cannot break across pages
_PAGE_LETTERS = 140  # a wider table would have to shrink below two thirds of its size
_LATEX_PREAMBLE = r"""% Needs \usepackage{booktabs}, and \usepackage{graphicx} to fit the page.
\ifdefined\tablebox\else\newsavebox{\tablebox}\fi
"""
# The table is measured in a saved box, since pandoc drops whatever stands inside \resizebox.
_LATEX_TABLE = Template(r"""\begin{table}[htbp]
\centering
\caption{$caption}
\label{tab:$label}
\begin{lrbox}{\tablebox}
\begin{tabular}{$sides}
\toprule
$head\midrule
$body\bottomrule
\end{tabular}
\end{lrbox}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\usebox{\tablebox}}
\end{table}
""")


def flat(table: pd.DataFrame, timed: Collection[str] | bool = ()) -> pd.DataFrame:
    """The index as columns, plain headings, and a mark on those that hold timings.

    These are the columns named in `timed`, or all if it is True, and any with "seconds" in
    its heading that is not the article's.
    """
    names = [", ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in table.columns]
    marked = set(names if timed is True else timed or ())
    if unknown := marked - set(names):
        raise ValueError(f"The table has no column {unknown.pop()!r} to mark as timed.")
    marked |= {name for name in names if "seconds" in name and "article" not in name}
    headings = [n + TIMED if n in marked and not n.endswith(TIMED) else n for n in names]
    table = table.set_axis(headings, axis="columns")
    if table.index.names == [None]:
        if pd.api.types.is_integer_dtype(table.index):
            return table.reset_index(drop=True)
        table = table.rename_axis("name")
    return table.reset_index(allow_duplicates=True)


def flat_mask(mask: pd.DataFrame | None, table: pd.DataFrame, flat: pd.DataFrame) -> Any:
    """A mask over the cells of `table`, widened to the columns that `flat` adds on the left."""
    if mask is None:
        return False
    cells = mask.reindex(table.index, columns=table.columns, fill_value=False).to_numpy(bool)
    return np.pad(cells, [(0, 0), (flat.shape[1] - table.shape[1], 0)])


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Each column of intervals as three of numbers, and all rounded to ten digits."""
    columns = []
    for heading, cells in table.items():
        name = str(heading).removesuffix(TIMED)
        mark = str(heading).removeprefix(name)
        if any(isinstance(cell, Interval) for cell in cells) and all(map(_is_number, cells)):
            spans = [cell if isinstance(cell, Interval) else exact(cell) for cell in cells]
            for suffix, end in [("", "value"), (", low", "low"), (", high", "high")]:
                values = [getattr(span, end) for span in spans]
                columns.append(pd.Series(values, name=name + suffix + mark, dtype=float))
        else:
            columns.append(cells.reset_index(drop=True))
    return pd.concat([column.map(_rounded) for column in columns], axis="columns")


def read_saved(path: Path) -> pd.DataFrame:
    """A table that `as_numbers` made, by its first column, with its intervals and no marks."""
    table = pd.read_csv(path, index_col=0).rename(columns=lambda name: name.removesuffix(TIMED))
    for name in [name for name in table if f"{name}, low" in table]:
        ends = table.pop(f"{name}, low"), table.pop(f"{name}, high")
        table[name] = list(map(Interval, table[name], *ends))
    return table


@dataclass(frozen=True)
class Shown:
    """A table as a reader sees it: the text of each cell, and how it is set."""

    headings: list[str]
    rows: list[list[str]]
    bold: list[list[bool]]
    sides: list[str]

    @classmethod
    def of(
        cls, table: pd.DataFrame, formats: Mapping[str, str] | str = "", bold: Any = False
    ) -> "Shown":
        """`formats` is one format, or one for each heading. An article's numbers stay whole."""
        headings = [str(heading).removesuffix(TIMED) for heading in table.columns]
        columns = [cells for _, cells in table.items()]
        texts = []
        for heading, cells in zip(headings, columns, strict=True):
            name = heading.removesuffix(", ours")
            spec = formats if isinstance(formats, str) else formats.get(name, "")
            texts.append([_text(x, ".10g" if name.endswith("article") else spec) for x in cells])
        sides = ["right" if all(map(_is_number, cells)) else "left" for cells in columns]
        mask = np.broadcast_to(bold, table.shape).tolist()
        return cls(headings, [list(row) for row in zip(*texts, strict=True)], mask, sides)

    def to_html(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            # Viewers that strip styles keep `align`; JupyterLab heeds only the style.
            return "".join(
                f'<{tag} align="{side}" style="text-align:{side}">{cell}</{tag}>'
                for cell, side in zip(cells, self.sides, strict=True)
            )

        def text(cell: str) -> str:  # a narrow column must not break an interval's brackets
            return re.sub(r"(\[[^ \]]+,) ", "\\1\u00a0", html_text(cell))

        head, *body = self._cells(text, "<b>{}</b>")
        rows = "".join(f"<tr>{row(cells, 'td')}</tr>\n" for cells in body)
        return (
            f"<table>\n<thead><tr>{row(head, 'th')}</tr></thead>\n<tbody>\n{rows}</tbody></table>"
        )

    def to_latex(self, caption: str, label: str) -> str:
        """Three-line tables of a page each, which shrink to its width if they must."""
        head, body = self._wrapped_headings(), self._cells(latex_text, r"\textbf{{{}}}")[1:]
        pages = product(range(0, max(1, len(body)), _PAGE_ROWS), self._column_groups())
        tables = [
            _LATEX_TABLE.substitute(
                caption=latex_text(caption) + " (Continued.)" * bool(page),
                label=f"{label}-{page + 1}" if page else label,
                sides="".join(self.sides[j][0] for j in columns),
                head=_latex_rows(head, columns),
                body=_latex_rows(body[first : first + _PAGE_ROWS], columns),
            )
            for page, (first, columns) in enumerate(pages)
        ]
        return _LATEX_PREAMBLE + "".join(tables)

    def _column_groups(self) -> list[list[int]]:
        """All columns; or, if they are many and wide, parts that each repeat the rows' names."""
        columns = zip(self.headings, *self.rows, strict=True)
        widths = [
            2 + max(min(12, len(heading)), 0, *map(len, cells)) for heading, *cells in columns
        ]
        n_names = max(1, self.sides.index("right")) if "right" in self.sides else 1
        names, others = list(range(n_names)), range(n_names, len(widths))
        room = max(1, _PAGE_LETTERS - sum(widths[:n_names]))
        n_parts = max(1, min(-(-sum(widths[n_names:]) // room), len(others) // 3))
        return [names + part.tolist() for part in np.array_split(others, n_parts)]

    def _wrapped_headings(self) -> list[list[str]]:
        """Rows of heading cells, so that no heading is much wider than its column's text."""
        columns = zip(self.headings, *self.rows, strict=True)
        lines = [
            textwrap.wrap(heading, max([12, *map(len, cells)]), break_long_words=False)
            for heading, *cells in columns
        ]
        height = max(1, *map(len, lines))
        padded = [[""] * (height - len(each)) + list(map(latex_text, each)) for each in lines]
        return [list(row) for row in zip(*padded, strict=True)]

    def _cells(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        body = [
            [
                bold.format(escape(x)) if is_bold else escape(x)
                for x, is_bold in zip(*row, strict=True)
            ]
            for row in zip(self.rows, self.bold, strict=True)
        ]
        return [list(map(escape, self.headings)), *body]


def save(stem: Path, table: pd.DataFrame, shown: Shown, number: str, caption: str) -> None:
    """Write the numbers as CSV, and the text as LaTeX and as JSON, from which Word's is made."""
    write_csv(Path(f"{stem}.csv"), as_numbers(table))
    write_text(f"{stem}.tex", shown.to_latex(caption, stem.name))
    content = {"number": number, "caption": caption, **asdict(shown)}
    write_text(f"{stem}.json", json.dumps(content, ensure_ascii=False) + "\n")


def save_trials(path: Path, trials: pd.DataFrame, timed: Collection[str] | bool) -> None:
    """Write compressed CSV, without the columns that hold arrays or follow from others."""
    plain = [c for c in trials if all(map(pd.api.types.is_scalar, trials[c].dropna()[:1]))]
    kept = trials[plain].drop(columns=["inertia", "gap", "search_gap"], errors="ignore")
    for name, twin in [("objective", "sse"), ("search_objective", "search_sse")]:
        if {name, twin} <= set(kept) and np.allclose(
            kept[name].fillna(kept[twin]), kept[twin], atol=0, equal_nan=True
        ):
            del kept[name]
    kept = flat(without_formulas(kept.round({"seconds": 6})), timed)
    text = kept.to_csv(index=False, float_format="%.9g", lineterminator="\n")
    with atomic_file(path) as draft:
        draft.write_bytes(gzip.compress(text.encode(), mtime=0))


def _latex_rows(rows: list[list[str]], columns: list[int]) -> str:
    return "".join(" & ".join(cells[j] for j in columns) + " \\\\\n" for cells in rows)


def latex_text(text: str) -> str:
    return text.translate(_LATEX)


def html_text(text: str) -> str:
    """Text that stays text: a dollar sign in an element of its own starts no formula."""
    return escape(text, quote=False).replace("$", "<span>$</span>")


def _is_number(cell: Any) -> bool:
    return isinstance(cell, Interval | int | float | np.number) and not isinstance(cell, bool)


def _rounded(cell: Any) -> Any:
    return float(f"{cell:.10g}") if isinstance(cell, float) else cell


def _text(cell: Any, spec: str) -> str:
    if isinstance(cell, Interval):
        return format(cell, spec)
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if pd.isna(cell) is True:
        return "–"
    return number(float(cell), spec) if isinstance(cell, float | np.floating) else str(cell)
