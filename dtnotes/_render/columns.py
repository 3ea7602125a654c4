"""Fitting a table to the width of a sheet of paper, which LaTeX leaves to the author."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from dtnotes._messages import plain
from dtnotes._working.steps import Grid

LONGEST_WORD = 20  # characters; a longer one may be broken anywhere

_PAGE = 455.0  # points: 16 cm
_PADDING = 12.0
_SIZES = {"": 10.95, r"\small": 10.0, r"\footnotesize": 9.0}
_COMFORTABLE = 12.0  # ems; a narrower column of phrases is harder to read than smaller type


@dataclass(frozen=True)
class Piece:
    """Some of a table's columns. A width is a share of the line, or None for a column that does not wrap."""

    size: str
    widths: dict[int, float | None]


def _ems(text: str) -> float:
    """A little more than the width in Latin Modern."""

    def em(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW…→—%@":
            return 1.0
        if character in " ,.:;()[]'|iljftr":
            return 0.38
        return 0.54 if character.islower() or character.isdigit() else 0.8

    return sum(map(em, text))


def _narrowest(cell: str) -> float:
    words = re.findall(r"[\u2e80-\ud7ff]{1,3}|[^\s\u2e80-\ud7ff]+", cell)
    return max((_ems(word if len(word) <= LONGEST_WORD else word[:10]) for word in words), default=0)


def pieces(grid: Grid) -> list[Piece]:
    """Whole, in smaller type or with wrapped cells; or else in parts that repeat the first column."""
    columns = [[plain(cell) for cell in column] for column in zip(grid.header, *grid.rows, strict=True)]
    natural = [max(map(_ems, column)) for column in columns]
    # A number stays on one line, though its heading need not.
    least = [
        max(
            _narrowest(column[0]),
            *map(_narrowest if position < grid.labels else _unbroken, column[1:] or [""]),
        )
        for position, column in enumerate(columns)
    ]

    def piece(positions: Sequence[int], size: str, floor: float) -> Piece | None:
        room = (_PAGE - _PADDING * (len(positions) - 1)) / _SIZES[size]
        if sum(natural[at] for at in positions) <= room:
            return Piece(size, dict.fromkeys(positions))
        widths = {at: max(least[at], min(natural[at], floor)) for at in positions}
        spare, wanted = room - sum(widths.values()), sum(natural[at] - widths[at] for at in positions)
        if spare < 0:
            return None
        shares = {at: each + (natural[at] - each) * spare / wanted for at, each in widths.items()}
        return Piece(
            size,
            {at: None if widths[at] == natural[at] else shares[at] * _SIZES[size] / _PAGE for at in shares},
        )

    def best(positions: Sequence[int]) -> Piece | None:
        tries = (piece(positions, size, floor) for floor in (_COMFORTABLE, 0) for size in _SIZES)
        return next(filter(None, tries), None)

    found, positions = [], [0]
    for position in range(1, len(columns)):
        if len(positions) > 1 and best([*positions, position]) is None:
            found.append(positions)
            positions = [0]
        positions.append(position)
    return [best(each) or Piece("", dict.fromkeys(each, 0.45)) for each in [*found, positions]]


def _unbroken(cell: str) -> float:
    return _ems(cell) if len(cell) <= LONGEST_WORD else _narrowest(cell)
