"""Tables: reading them, deciding what kind each column is, and the Dataset that results.

A source (`text`, `workbook`, `frames`, `built_in`) gives a RawTable of cleaned cells. `build` picks
its target and row labels, has `kinds` settle each column, and returns the Dataset.
"""

from .built_in import BUILT_IN
from .column import MISSING, UNSEEN, Column, Name, Value
from .dataset import Dataset
from .display import text_frame
from .errors import TableError, TableWarning
from .loading import load
from .matching import match

__all__ = [
    "BUILT_IN",
    "MISSING",
    "UNSEEN",
    "Column",
    "Dataset",
    "Name",
    "TableError",
    "TableWarning",
    "Value",
    "load",
    "match",
    "text_frame",
]
