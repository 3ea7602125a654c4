"""Showing a Dataset."""

from dtnotes._tables import Dataset
from dtnotes._working.table import table_steps

from .bundle import bundle
from .text import TextWriter


def table_text(data: Dataset) -> str:
    return TextWriter().document(table_steps(data))


def table_bundle(data: Dataset) -> dict[str, str]:
    return bundle(list(table_steps(data)))
