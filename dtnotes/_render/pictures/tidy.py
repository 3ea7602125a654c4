"""Reingold and Tilford's tidy placement: subtrees are pushed together until their contours meet."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

Contour: TypeAlias = list[tuple[float, float]]  # the two ends of a subtree at each of its levels

_HARDEST_SQUEEZE = 0.68  # beyond this, branches lean so far that they are hard to follow


def _packed(contours: Sequence[Contour], gap: float) -> list[float]:
    """The position of each subtree when all are pushed towards the first."""
    positions, reach = [], list[float]()
    for contour in contours:
        # Cousins stand further apart than siblings, so that the eye groups each family.
        clearances = (
            end - low + (1.5 * gap if level else gap)
            for level, (end, (low, _)) in enumerate(zip(reach, contour, strict=False))
        )
        position = max(clearances, default=0.0)
        reach[: len(contour)] = [position + high for _, high in contour]
        positions.append(position)
    return positions


def _spread(contours: Sequence[Contour], gap: float) -> list[float]:
    """Positions about the parent. Packing from both ends shares the slack between two large subtrees."""
    mirrored = [[(-high, -low) for low, high in contour] for contour in reversed(contours)]
    forwards, backwards = _packed(contours, gap), _packed(mirrored, gap)[::-1]
    positions = [(forward - backward) / 2 for forward, backward in zip(forwards, backwards, strict=True)]
    middle = (positions[0] + positions[-1]) / 2
    # A branch that is nearly straight looks like a slip of the pen, so the parent moves to make it straight.
    middle = next((position for position in positions[1:-1] if abs(position - middle) < 1.5 * gap), middle)
    return [position - middle for position in positions]


def tidy(children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float) -> list[float]:
    """The centre of each node along its level, from an edge at 0. Parents are listed before their children.

    >>> tidy([[1, 2], [], []], [10, 10, 10], gap=2)
    [11.0, 5.0, 17.0]
    """
    contours: dict[int, Contour] = {}
    centres = [0.0] * len(children)
    for node in reversed(range(len(children))):
        below: Contour = []
        if children[node]:
            subtrees = [contours.pop(child) for child in children[node]]
            for child, contour, offset in zip(children[node], subtrees, _spread(subtrees, gap), strict=True):
                centres[child] = offset
                below[: len(contour)] = [
                    (below[level][0] if level < len(below) else low + offset, high + offset)
                    for level, (low, high) in enumerate(contour)
                ]
        contours[node] = [(-breadths[node] / 2, breadths[node] / 2), *below]

    centres[0] = -min(low for low, _ in contours[0])
    for node, family in enumerate(children):
        for child in family:
            centres[child] += centres[node]
    return centres


def _separated(wishes: Sequence[float], breadths: Sequence[float], gap: float, room: float) -> list[float]:
    """Centres near those wished for, in order, apart, and within the room, which must be enough for them."""
    # Less the room that its predecessors need, each centre has only to be no smaller than the one before.
    ends = accumulate(breadth + gap for breadth in breadths)
    least = [end - gap - breadth / 2 for end, breadth in zip(ends, breadths, strict=True)]
    spare = room - least[-1] - breadths[-1] / 2
    slack = [wish - centre for wish, centre in zip(wishes, least, strict=True)]
    rising, falling = accumulate(slack, max), reversed(list(accumulate(reversed(slack), min)))
    return [
        centre + min(max((high + low) / 2, 0), spare)
        for centre, high, low in zip(least, rising, falling, strict=True)
    ]


def levels(children: Sequence[Sequence[int]]) -> list[list[int]]:
    """The nodes at each depth, in order."""
    found = [[0]]
    while below := [child for parent in found[-1] for child in children[parent]]:
        found.append(below)
    return found


def squeezed(
    children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float, room: float
) -> list[float]:
    """The tidy placement, pressed into the room if it is a little too broad and no level is.

    Subtrees then lean into the space above and below their neighbours. Every level keeps its order, so
    branches still never cross.
    """
    centres = tidy(children, breadths, gap)
    ratio = room / max(centre + breadth / 2 for centre, breadth in zip(centres, breadths, strict=True))
    tiers = levels(children)
    fullest = max(sum(breadths[node] + gap for node in tier) - gap for tier in tiers)
    if not _HARDEST_SQUEEZE <= ratio < 1 or fullest > room:
        return centres
    for tier in reversed(tiers):
        wishes = [
            (centres[family[0]] + centres[family[-1]]) / 2
            if (family := children[node])
            else ratio * centres[node]
            for node in tier
        ]
        places = _separated(wishes, [breadths[node] for node in tier], gap, room)
        for node, centre in zip(tier, places, strict=True):
            centres[node] = centre
    edge = min(centre - breadth / 2 for centre, breadth in zip(centres, breadths, strict=True))
    return [centre - edge for centre in centres]
