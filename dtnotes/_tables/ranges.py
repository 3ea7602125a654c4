"""Cutting a numeric column into ordered ranges."""

import math
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import say

from .cells import scalar
from .column import MISSING, Column, all_whole, code_type
from .errors import TableError
from .names import listed
from .numerals import number

_FEW_RANGES = 10
_MOST_RANGES = 100


def binned(column: Column, given: Sequence[object]) -> Column:
    """Edges that enclose all the data are its ends. Otherwise there is an open range beyond each."""
    if column.kind != "numeric":
        raise TableError(say("tables.bin_needs_numbers", column=column.name))
    edges = _checked(given)
    if len(edges) < 3 or ((column.cells < edges[0]) | (column.cells > edges[-1])).any():
        edges = sorted({-math.inf, *edges, math.inf})
    whole = all_whole(column.cells) and all(math.isinf(edge) or edge.is_integer() for edge in edges)
    labels = tuple(_label(low, high, whole=whole, first=low == edges[0]) for low, high in pairwise(edges))
    codes = range_codes(edges, column.cells)
    return Column(column.name, "ordered", codes, labels, tuple(edges), gaps=column.gaps)


def edges_meant(column: Column, given: object) -> list[object]:
    """The edges that an argument of `bin` means. A lone whole number is an edge, or else how many ranges."""
    known = column.cells[column.known()]
    if column.kind != "numeric" or not isinstance(given, Integral) or not len(known):
        return listed(given)
    ranges = int(given)
    could_be_edge = known.min() <= ranges < known.max()
    most_ranges = _FEW_RANGES if could_be_edge else _MOST_RANGES
    if not 2 <= ranges <= most_ranges or not np.ptp(known):
        return [given]
    edges = np.linspace(known.min(), known.max(), ranges + 1)[1:-1]
    if all_whole(known):
        edges = np.unique(np.floor(edges))  # the same ranges, under plainer names
    even: list[object] = [float(f"{edge:.12g}") for edge in edges]
    if could_be_edge:
        raise TableError(say("tables.edge_or_number", n=ranges, edges=[f"{edge:.6g}" for edge in edges]))
    return even


def range_codes(edges: Sequence[float], cells: NDArray[np.float64]) -> NDArray[Any]:
    """The range of each number. One on an edge goes to the low side, and one beyond an end to that end."""
    codes = np.searchsorted(edges[1:-1], cells, side="left").astype(code_type(len(edges)))
    codes[np.isnan(cells)] = MISSING
    return codes


def _checked(given: Sequence[object]) -> list[float]:
    numbers = [number(scalar(each)) for each in given]
    edges = [edge for edge in numbers if edge is not None]
    rising = all(low < high for low, high in pairwise(edges))
    if len(edges) < len(given) or not rising or not any(map(math.isfinite, edges)):
        raise TableError(say("tables.bad_edges", edges=given))
    return edges


def _label(low: float, high: float, *, whole: bool, first: bool) -> str:
    if math.isinf(low):
        return f"≤ {_shown(high)}"
    if math.isinf(high):
        return f"{'≥' if first else '>'} {_shown(low)}"
    if not whole:
        return f"{'[' if first else '('}{_shown(low)}, {_shown(high)}]"
    least = low if first else low + 1
    if least == high:
        return _shown(high)
    # A dash beside a minus sign is hard to read.
    return f"{_shown(least)}{' … ' if least < 0 else '–'}{_shown(high)}"


def _shown(edge: float) -> str:
    return repr(edge + 0.0).removesuffix(".0").replace("-", "−")
