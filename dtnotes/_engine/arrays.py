"""Array types, and the few idioms for grouped data that NumPy lacks."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]


def starts(sizes: Ints) -> Ints:
    """Where each group begins, when groups of these sizes are laid end to end."""
    first: Ints = np.cumsum(sizes) - sizes
    return first


def ranges(first: Ints, sizes: Ints) -> Ints:
    """`range(first, first + size)` for each pair, end to end."""
    joined: Ints = np.repeat(first - starts(sizes), sizes) + np.arange(sizes.sum())
    return joined


def run_starts(values: Ints) -> Bools:
    """True where a run of equal values begins."""
    new = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """The sorted keys and their stable order. Sorting key and position as one integer beats argsort."""
    bits = len(keys).bit_length()
    packed = np.left_shift(keys, bits, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's position among them."""
    in_order, order = sort_with_order(keys)
    new = run_starts(in_order)
    position = np.empty(len(keys), dtype=np.int64)
    position[order] = np.cumsum(new) - 1
    return in_order[new], position
