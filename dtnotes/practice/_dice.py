"""Chance from SHA-256. No library's random stream is used, so a seed means the same for good."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import count
from typing import TypeVar

_Thing = TypeVar("_Thing")


class Dice:
    """
    >>> Dice("gain", 1).shuffled("abc") == Dice("gain", 1).shuffled("abc")
    True
    """

    def __init__(self, *key: object) -> None:
        self._key, self._throws = "/".join(map(str, key)), count()

    def below(self, limit: int) -> int:
        return int.from_bytes(sha256(f"{self._key}/{next(self._throws)}".encode()).digest()) % limit

    def between(self, low: int, high: int) -> int:
        """Either end may come up."""
        return low + self.below(high - low + 1)

    def choice(self, things: Sequence[_Thing]) -> _Thing:
        return things[self.below(len(things))]

    def shuffled(self, things: Iterable[_Thing]) -> list[_Thing]:
        return sorted(things, key=lambda _: self.below(2**64))
