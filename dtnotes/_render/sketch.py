"""What a picture of a tree shows, with no word on how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .pictures.palette import class_colour


@dataclass(frozen=True, eq=False)
class Histogram:
    """The known values of a numeric feature at a node, each with its class and weight, and the cut."""

    values: NDArray[np.float64]
    classes: NDArray[np.intp]
    weights: NDArray[np.float64]
    threshold: float


@dataclass(frozen=True)
class Box:
    """One node. Every string is plain text, to be shown literally.

    A "pruned" box is greyed. An "absent" one stands for a value that no row at its parent has, and is
    dashed. An "open" one is a leaf that has yet to be looked at, in a tree that is still growing.
    """

    title: str  # the feature that an inner node questions, or what a leaf predicts
    edge: str  # the values on the branch that leads here; empty at the root
    counts: tuple[float, ...]  # by class; empty in a regression tree
    tally: str  # the counts in words, such as "6 : 9" or "12 rows"
    winner: int | None  # the position of the majority class; None in a regression tree
    children: tuple[int, ...] = ()
    leaves: int = 1  # in the subtree, for the caption of a folded node
    rows: str = ""  # the row labels, when there are few
    state: Literal["plain", "pruned", "absent", "open"] = "plain"
    highlighted: bool = False  # on a row's path, or changed by an edit
    histogram: Histogram | None = None


@dataclass(frozen=True)
class Sketch:
    """A tree whose root is box 0. Boxes are made on demand, since a large tree is drawn only in part."""

    target: str
    classes: tuple[str, ...]
    box: Callable[[int], Box]
    description: str  # the alt text
    colour: Callable[[int], str] = class_colour  # of a class, by its position
