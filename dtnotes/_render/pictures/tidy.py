"""Reingold and Tilford's tidy placement: subtrees are pushed together until their contours meet."""

from collections.abc import Sequence
from typing import TypeAlias

Contour: TypeAlias = list[tuple[float, float]]  # the two ends of a subtree at each of its levels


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
