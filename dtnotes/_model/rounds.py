"""The rounds of boosting, worked out again on request, since all of them together could fill the memory."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Round = TypeVar("Round")

# The rounds that are kept hold about this many lines in all, at up to 25 bytes a line.
MOST_LINES_KEPT = 2_000_000


class Rounds(Sequence[Round]):
    """`work` gives a round from its position and the round before it, which is None for the first.

    Of a small table every round is kept once it is worked. Of a large one the latest is, and others at even
    intervals, and a round is reached from the nearest of those before it.
    """

    def __init__(self, work: Callable[[int, Round | None], Round], count: int, lines: int) -> None:
        self._work = work
        self._count = count
        self._interval = math.ceil(count * lines / MOST_LINES_KEPT)
        self._kept: dict[int, Round] = {}
        self._latest = 0

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Round: ...

    @overload
    def __getitem__(self, index: slice) -> list[Round]: ...

    def __getitem__(self, index: int | slice) -> Round | list[Round]:
        positions = range(self._count)
        if isinstance(index, slice):
            return [self._round(position) for position in positions[index]]
        return self._round(positions[index])

    def _round(self, wanted: int) -> Round:
        nearest = wanted
        while nearest >= 0 and nearest not in self._kept:
            nearest -= 1
        for position in range(nearest + 1, wanted + 1):
            self._kept[position] = self._work(position, self._kept.get(position - 1))
            if self._latest % self._interval != 0:  # it was kept only for being the latest
                del self._kept[self._latest]
            self._latest = position
        return self._kept[wanted]
