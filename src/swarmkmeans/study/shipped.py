"""Where the notebooks and data are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = _PACKAGE / "_shipped"

CHECKOUT = None if _IN_WHEEL.is_dir() else _PACKAGE.parents[1]


def shipped(name: str) -> Path:
    """The path of a file or folder of the repository that is also packed into the wheel."""
    return (CHECKOUT or _IN_WHEEL) / name
