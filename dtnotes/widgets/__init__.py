"""The widgets of the course. Each takes `data`: a Dataset, a DataFrame or the name of a built-in table.

A widget is live in a running notebook, and leaves its first state behind for a reader with no kernel.
"""

from ._build import build
from ._counts import entropy, impurity
from ._edit import edit
from ._finer import gain_ratio
from ._gain import gain
from ._growth import growth
from ._path import path
from ._pruning import pruning
from ._quiz import quiz
from ._regions import regions
from ._resample import resample
from ._solver import solver
from ._threshold import threshold

__all__ = [
    "build",
    "edit",
    "entropy",
    "gain",
    "gain_ratio",
    "growth",
    "impurity",
    "path",
    "pruning",
    "quiz",
    "regions",
    "resample",
    "solver",
    "threshold",
]
