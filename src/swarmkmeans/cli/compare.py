"""`swarmkmeans compare`."""

from pathlib import Path
from typing import Annotated

import typer

from swarmkmeans.cli import options

Files = Annotated[list[Path], typer.Argument(help="One or more tables, read as `cluster` does.")]
K = Annotated[
    list[int],
    typer.Option("-k", "--k", help="The number of clusters: once, or once for each file.", min=2),
]
Methods = Annotated[
    list[str],
    typer.Option(
        help="Optimizers such as rime or woa-article, or your own FILE.py:Class, split by commas.",
        metavar="NAMES",
    ),
]
Passes = Annotated[int, typer.Option(help="Each method's budget of passes over the data.", min=10)]
Repeats = Annotated[int, typer.Option(help="Seeded runs of each method on each table.", min=2)]


def compare(
    files: Files,
    k: K,
    out: options.Out,
    methods: Methods = ["rime,dragonfly,woa,bes"],  # noqa: B006  (Typer copies it)
    passes: Passes = 3000,
    repeats: Repeats = 30,
    scale: options.Scale = "zscore",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    force: options.Force = False,
    columns: options.Columns = None,
    drop: options.Drop = None,
    label: options.Label = None,
    one_hot: options.OneHot = None,
    missing: options.Missing = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Race optimizers against K-means restarts on your tables, with results ready for a thesis."""
    from swarmkmeans.commands.compare import compare_tables
    from swarmkmeans.files.table import split_commas

    compare_tables(
        files,
        k,
        split_commas(methods),
        out,
        passes=passes,
        repeats=repeats,
        scale=scale,
        seed=seed,
        jobs=jobs,
        force=force,
        tell=options.say,
        columns=columns,
        drop=drop,
        label=label,
        one_hot=one_hot,
        missing=missing,
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
        header_row=header_row,
    )
    options.say([f"Report: {out / 'report' / 'index.html'}"])
