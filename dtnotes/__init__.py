"""Decision trees, worked the way a textbook would, in exact fractions."""

from importlib import import_module
from types import ModuleType

from ._learners import c45, cart, id3, j48
from ._loading import load_tree
from ._measures import (
    compare,
    conditional_entropy,
    entropy,
    gain_ratio,
    gini,
    information_gain,
    split_information,
    squared_error,
)
from ._messages import set_language
from ._results import Calculation, Report, Working
from ._tables import Dataset, TableError, TableWarning, load
from ._tree import Tree

__all__ = [
    "Calculation",
    "Dataset",
    "Report",
    "TableError",
    "TableWarning",
    "Tree",
    "Working",
    "c45",
    "cart",
    "compare",
    "conditional_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "id3",
    "information_gain",
    "j48",
    "load",
    "load_tree",
    "set_language",
    "split_information",
    "squared_error",
]


def __getattr__(name: str) -> ModuleType:
    """These load on first use, since ipywidgets, matplotlib and SymPy are slow to import."""
    if name in ("figures", "practice", "widgets"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
