"""Choosing test rows. It uses no library's random stream, so a seed means the same for good."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def held_out(classes: NDArray[Any], wanted: int, seed: int) -> NDArray[np.bool_]:
    """Mark `wanted` rows, each class giving its share."""
    sizes = np.bincount(classes)
    shares, remainders = np.divmod(sizes * wanted, len(classes))
    shares[np.argsort(-remainders, kind="stable")[: wanted - shares.sum()]] += 1

    order = np.lexsort((_lots(len(classes), seed), classes))
    rank_in_class = np.arange(len(classes)) - np.repeat(sizes.cumsum() - sizes, sizes)
    chosen = np.zeros(len(classes), dtype=bool)
    chosen[order] = rank_in_class < np.repeat(shares, sizes)
    return chosen


def _lots(rows: int, seed: int) -> NDArray[np.uint64]:
    """The first outputs of the SplitMix64 generator, one for each row."""
    state = np.uint64(seed % 2**64) + np.arange(1, rows + 1, dtype=np.uint64) * _GOLDEN_RATIO
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(state ^ (state >> np.uint64(31)), dtype=np.uint64)
