"""Box-bounded minimisation: the accounting that all optimizers share. No clustering here."""

from .optimizer import Optimizer
from .result import Result
from .search import Search

__all__ = ["Optimizer", "Result", "Search"]
