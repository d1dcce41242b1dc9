"""One look for all figures, and one colour, marker and dash pattern for each method."""

import io
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib import font_manager, rc_context, style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from PIL import Image

from swarmkmeans.files.atomic import atomic_file

DPI = 300
# Okabe and Ito's colours, then Paul Tol's.
PALETTE = [
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#999933", "#882255", "#44AA99", "#661100", "#AA4499"),
]
_DASH_DOT_DOT = (0, (4, 1.2, 1, 1.2, 1, 1.2))
# The variants of one method share its colour. No two share both marker and dashes, so that a
# figure can be read in grey.
_BUILT_IN: dict[str, tuple[str, str, Any]] = {
    "rime": ("#0072B2", "o", "-"),
    "rime-article": ("#0072B2", "s", "--"),
    "dragonfly": ("#009E73", "^", "-"),
    "dragonfly-article": ("#009E73", "v", "--"),
    "woa": ("#CC79A7", "D", "-"),
    "woa-article": ("#CC79A7", "P", "--"),
    "woa-staged": ("#CC79A7", "X", ":"),
    "bes": ("#E69F00", "s", "-"),
    "bes-article": ("#E69F00", "^", "--"),
    "pso": ("#56B4E9", "v", "-."),
    "ga": ("#999933", "<", "-."),
    "de": ("#882255", ">", "-."),
    "gwo": ("#332288", "p", "-."),
    "l-shade": ("#661100", "d", "--"),
    "cma-es": ("#114B4B", "h", ":"),
    "hho": ("#AA4499", "<", "--"),
    "ssa": ("#117733", ">", ":"),
    "dbo": ("#A67C52", "P", "-."),
    "random": ("#555555", "x", ":"),
    "random search": ("#555555", "x", ":"),
    "random swap": ("#5B6C8F", "d", "-."),
    "MemeticKMeans": ("#D55E00", "*", "-"),
    "k-means++ restarts": ("#222222", "+", "--"),
    "greedy k-means++ restarts": ("#222222", "x", "-"),
    "k-means++, best of 10": ("#888888", "D", "-."),
    "k-means++, once": ("#888888", "o", ":"),
    "K-means, once": ("#888888", "s", ":"),
}
# For all other names: colours that no built-in method has.
_SPARE = [
    *("#1F3BFF", "#4DAF1A", "#8E24D6", "#00B3C7"),
    *("#F0329B", "#7A4A00", "#FF7F0E", "#34495E"),
]
# "RIME, merged" has the colour of RIME, and the marker and dashes of its hybrid level.
_LEVELS = {
    "none": ("8", (0, (1, 3))),
    "final": ("H", (0, (3, 3))),
    "inside": ("X", (0, (6, 1.5, 1, 1.5))),
    "matched": ("h", _DASH_DOT_DOT),
    "merged": ("p", (0, (8, 1.5))),
}
_MARKERS = "Xos^*vDP<>d"
_DASHES = ["-", "--", _DASH_DOT_DOT, ":", "-."]
_CJK_FONTS = [
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN"),
    *("Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Heiti TC", "SimHei"),
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
    *("Noto Serif CJK SC", "Noto Serif CJK JP", "Noto Serif SC", "SimSun", "Arial Unicode MS"),
]
_MOST_COLOURS = 30_000  # more are a photograph's, which a palette would spoil


def _key(name: Any) -> str:
    """The same for a registry name and its title, as for "rime-article" and "RIME (article)"."""
    return re.sub(r"[ (),-]", "", str(name).lower())


_ARTICLES_NAMES = {
    "RIME-K-means": "rime-article",
    "DA-K-means": "dragonfly-article",
    "WOA-K-means++": "woa-article",
    "PSO-K-means": "pso",
    "k-means++": "k-means++ restarts",
    "K-means": "K-means, once",
}
_FIXED = {_key(name): look for name, look in _BUILT_IN.items()}
_FIXED |= {_key(name): _BUILT_IN[ours] for name, ours in _ARTICLES_NAMES.items()}
_given: dict[str, tuple[str, str, Any]] = {}  # the looks of all other names met so far
_highlighted: list[str] = []
_HIGHLIGHT = {"color": "#E41A1C", "marker": "P", "linestyle": "-", "linewidth": 2.0, "zorder": 3}


def use_style() -> None:
    """Make matplotlib draw as the report does, with a font for Chinese if one is installed.

    Examples
    --------
    >>> use_style()
    """
    style.use(["seaborn-v0_8-ticks", "seaborn-v0_8-paper"])
    style.use(
        {
            "font.family": _fonts(),
            "font.size": 9,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.linewidth": 0.8,
            **{f"{axis}tick.major.{key}": 3 for axis in "xy" for key in ("size", "pad")},
            **{f"{axis}tick.minor.size": 1.5 for axis in "xy"},
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.formatter.useoffset": False,
            "grid.color": "0.92",
            "legend.frameon": False,
            "lines.markersize": 4,
            "lines.markeredgewidth": 0.8,
            "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        }
    )


def colour(method: str) -> str:
    """The colour that `looks` gives a method.

    Parameters
    ----------
    method : str

    Returns
    -------
    str

    Examples
    --------
    >>> colour("RIME (article)")
    '#0072B2'
    """
    return looks([method])[method]["color"]


def looks(names: Iterable[Any]) -> dict[Any, dict[str, Any]]:
    """The colour, marker and dashes of each name, the same in every figure.

    Built-in methods have fixed looks. Any other name picks its look by its spelling, unless an
    earlier name has that colour, and keeps it from then on. To be sure of the same looks in
    several notebooks, call this with all your names at the top of each.

    Parameters
    ----------
    names : iterable
        Names of methods, or of anything else that gets a line of its own.

    Returns
    -------
    dict
        For each name, the keywords `color`, `marker` and `linestyle` of matplotlib's `plot`.

    Examples
    --------
    >>> looks(["Mine", "WOA"])["Mine"] == looks(["Yours", "Mine"])["Mine"]
    True
    """
    found = {}
    for name in names:
        if str(name) in _highlighted:
            found[name] = dict(_HIGHLIGHT)
            continue
        if _key(name) not in _FIXED and str(name) not in _given:
            _given[str(name)] = _new_look(str(name))
        look = _FIXED.get(_key(name)) or _given[str(name)]
        found[name] = dict(zip(("color", "marker", "linestyle"), look, strict=True))
    return found


def highlight(method: str | None) -> None:
    """Draw one method in all later figures as a thick red line, on top of the others.

    Parameters
    ----------
    method : str or None
        Its name in the trials. It takes the place of any that was highlighted before.

    Examples
    --------
    >>> highlight("Mine")
    >>> colour("Mine")
    '#E41A1C'
    >>> highlight(None)
    """
    _highlighted[:] = [] if method is None else [method]


def plain(text: Any, fallback: str = "unnamed") -> str:
    """A user's text for a plot: never a formula, and never a row of empty boxes.

    Parameters
    ----------
    text : object
    fallback : str, default "unnamed"
        What to draw, with a warning, if no installed font can draw the text.

    Returns
    -------
    str

    Examples
    --------
    >>> print(plain("from $5 to $8"))
    from \\$5 to \\$8
    """
    text = str(text)
    if not {ord(c) for c in text if not c.isspace()} <= _drawable():
        warnings.warn(
            "No installed font can draw some names, so the figures number them instead. "
            "Installing Noto Sans CJK adds Chinese, Japanese and Korean.",
            stacklevel=1,  # one place, so Python shows it once
        )
        return fallback
    return text.replace("$", r"\$")


def save_figure(figure: Figure, stem: Path) -> Path:
    """Write a PDF and a 300 dpi PNG, whose bytes depend on the drawing alone.

    Parameters
    ----------
    figure : Figure
    stem : Path
        The path of both files, without a suffix.

    Returns
    -------
    Path
        The PNG.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save_figure(Figure(), Path(folder, "empty")).name
    'empty.png'
    """
    png, pdf = (stem.with_name(f"{stem.name}.{kind}") for kind in ("png", "pdf"))
    canvas, dpi = figure.canvas, figure.dpi
    figure.set_dpi(DPI)
    drawing = FigureCanvasAgg(figure)
    drawing.draw()
    image = Image.fromarray(np.asarray(drawing.buffer_rgba())).convert("RGB")
    figure.set_canvas(canvas)
    figure.set_dpi(dpi)
    figure.set_layout_engine(None)  # lay out once, not again for the PDF
    with atomic_file(png) as draft:
        _with_palette(image).save(draft, "PNG", dpi=(DPI, DPI))
    with atomic_file(pdf) as draft, rc_context({"pdf.fonttype": _font_type(figure)}):
        figure.savefig(draft, format="pdf", dpi=DPI, metadata={"CreationDate": None})
    return png


def preview(png: Path) -> bytes:
    """A lighter copy of a saved figure, at half its resolution, for a notebook to embed.

    Parameters
    ----------
    png : Path
        From `save_figure`.

    Returns
    -------
    bytes
        A PNG.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     copy = preview(save_figure(Figure((2, 1)), Path(folder, "empty")))
    >>> Image.open(io.BytesIO(copy)).size
    (300, 150)
    """
    with Image.open(png) as image, io.BytesIO() as copy:
        _with_palette(image.convert("RGB").reduce(2)).save(copy, "PNG")
        return copy.getvalue()


def _new_look(name: str) -> tuple[str, str, Any]:
    """The least used spare colour, looking first where the name's checksum points."""
    method, _, level = name.rpartition(", ")
    if method and level in _LEVELS:
        return colour(method), *_LEVELS[level]
    used = Counter(color for color, *_ in _given.values())
    first = zlib.crc32(name.encode(errors="replace"))
    slots = [(first + step) % len(_SPARE) for step in range(len(_SPARE))]
    slot = min(slots, key=lambda slot: used[_SPARE[slot]])
    earlier = used[_SPARE[slot]]
    marker, dashes = (slot + 3 * earlier) % len(_MARKERS), (slot + earlier) % len(_DASHES)
    return _SPARE[slot], _MARKERS[marker], _DASHES[dashes]


def _font_type(figure: Figure) -> int:
    """42, as journals ask, unless the figure needs a font that matplotlib embeds wrongly so."""
    font = font_manager.get_font(font_manager.findfont(_fonts()[-1]))
    maxp = font.get_sfnt_table("maxp")
    if maxp and maxp["version"][0] == 1:  # TrueType; Noto Sans CJK has PostScript outlines
        return 42
    texts = "".join(text.get_text() for text in figure.findobj(Text))
    return 3 if any(east_asian_width(letter) in "WF" for letter in texts) else 42


def _with_palette(image: Image.Image) -> Image.Image:
    """The image in 256 colours, which makes its file a third of the size."""
    found = image.getcolors(_MOST_COLOURS)
    if found is None:
        return image
    colours = np.array([rgb for _, rgb in sorted(found)], np.uint8)  # the commonest last
    # Rare colours, such as a thin line's, survive this method; the default drops them.
    reduced = Image.fromarray(colours[None]).quantize(256, Image.Quantize.MAXCOVERAGE)
    entries = np.asarray(reduced)[0]
    # Each entry takes the commonest colour that it stands for, so that flat areas keep their tint.
    palette = np.zeros((256, 3), np.uint8)
    palette[entries] = colours
    entry_of = np.zeros(2**24, np.uint8)
    entry_of[colours @ np.array([1, 2**8, 2**16])] = entries
    codes = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
    indexed = Image.frombytes("P", image.size, entry_of[codes].tobytes())
    indexed.putpalette(palette.tobytes())
    return indexed


@cache
def _fonts() -> list[str]:
    if not set(_CJK_FONTS) & set(font_manager.get_font_names()):
        # Matplotlib lists the fonts once, and never sees one that is installed later.
        listed = {font.fname for font in font_manager.fontManager.ttflist}
        for file in sorted(set(font_manager.findSystemFonts()) - listed):
            with suppress(OSError, RuntimeError):  # a font that it cannot draw with
                font_manager.fontManager.addfont(file)
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]]


@cache
def _drawable() -> set[int]:
    files = (font_manager.findfont(name) for name in _fonts())
    return {code for file in files for code in font_manager.get_font(file).get_charmap()}
