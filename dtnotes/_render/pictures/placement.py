"""Where the cards stand, and the branches between them.

Cards are placed as Reingold and Tilford do: subtrees are pushed together until their contours meet.
Each level has three bands: one for the bends of the branches, one for their labels, and one for the cards.
A label stands squarely before its card and a branch bends only in its own band, so nothing can collide.
"Breadth" runs along a level and "depth" away from the root, whichever way the tree is turned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeAlias

from .cards import Card
from .shapes import Drawing, Pen, Point, Shape, Stroke, Style, straight

Contour: TypeAlias = list[tuple[float, float]]  # the two ends of a subtree at each of its levels

_HARDEST_SQUEEZE = 0.68  # beyond this, branches lean so far that they are hard to follow

_CLEARANCE = 1.5  # between a label and the line on either side of it, in points


def _packed(contours: Sequence[Contour], gap: float) -> list[float]:
    """The position of each subtree when all are pushed towards the first."""
    positions = []
    reach: list[float] = []  # at each level, the far end of the subtrees placed so far
    for contour in contours:
        least_positions = []  # that keep it clear of them, at each level that both have
        for level, (end, (low, _)) in enumerate(zip(reach, contour, strict=False)):
            # Cousins stand further apart than siblings, so that the eye groups each family.
            space = gap if level == 0 else 1.5 * gap
            least_positions.append(end - low + space)
        position = max(least_positions, default=0.0)
        reach[: len(contour)] = [position + high for _, high in contour]
        positions.append(position)
    return positions


def _spread(contours: Sequence[Contour], gap: float) -> list[float]:
    """Positions about the parent. Packing from both ends shares the spare room between two large subtrees."""
    mirrored = [[(-high, -low) for low, high in contour] for contour in reversed(contours)]
    forwards = _packed(contours, gap)
    backwards = _packed(mirrored, gap)[::-1]  # these run the other way, so they are subtracted
    positions = [(forward - backward) / 2 for forward, backward in zip(forwards, backwards, strict=True)]
    middle = (positions[0] + positions[-1]) / 2
    # A branch that is nearly straight looks like a slip of the pen, so the parent moves to make it straight.
    for position in positions[1:-1]:
        if abs(position - middle) < 1.5 * gap:
            middle = position
            break
    return [position - middle for position in positions]


def _joint_contour(contours: Sequence[Contour], positions: Sequence[float]) -> Contour:
    """Of subtrees side by side. A level starts with the first that reaches it, and ends with the last."""
    joint: Contour = []
    for contour, position in zip(contours, positions, strict=True):
        for level, (low, high) in enumerate(contour):
            if level < len(joint):
                start, _ = joint[level]
                joint[level] = (start, high + position)
            else:
                joint.append((low + position, high + position))
    return joint


def tidy(children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float) -> list[float]:
    """The centre of each node along its level, from an edge at 0. Parents are listed before their children.

    >>> tidy([[1, 2], [], []], [10, 10, 10], gap=2)
    [11.0, 5.0, 17.0]
    """
    # From the leaves up, each node is placed about its parent.
    contours: dict[int, Contour] = {}  # of the subtrees that await their parent, each about its own root
    centres = [0.0] * len(children)
    for node in reversed(range(len(children))):
        below: Contour = []
        if children[node]:
            subtrees = [contours.pop(child) for child in children[node]]
            offsets = _spread(subtrees, gap)
            for child, offset in zip(children[node], offsets, strict=True):
                centres[child] = offset
            below = _joint_contour(subtrees, offsets)
        contours[node] = [(-breadths[node] / 2, breadths[node] / 2), *below]

    # From the root down, those offsets become distances from the edge.
    centres[0] = -min(low for low, _ in contours[0])
    for node, family in enumerate(children):
        for child in family:
            centres[child] += centres[node]
    return centres


def _separated(wishes: Sequence[float], breadths: Sequence[float], gap: float, room: float) -> list[float]:
    """Centres near those wished for, in order, apart, and within the room, which must be enough for them."""
    # Each centre is at its least when all are pushed to the edge. They then stay apart, however far each is
    # shifted from there, so long as none is shifted less than the one before.
    ends = accumulate(breadth + gap for breadth in breadths)
    least = [end - gap - breadth / 2 for end, breadth in zip(ends, breadths, strict=True)]
    spare = room - least[-1] - breadths[-1] / 2
    wished_shifts = [wish - centre for wish, centre in zip(wishes, least, strict=True)]

    # Two ways to make the shifts rise: each pushes on those after it, or pushes back those before it.
    pushed_on = accumulate(wished_shifts, max)
    pushed_back = list(accumulate(reversed(wished_shifts), min))[::-1]
    centres = []
    for centre, on, back in zip(least, pushed_on, pushed_back, strict=True):
        shift = max((on + back) / 2, 0)
        centres.append(centre + min(shift, spare))
    return centres


def levels(children: Sequence[Sequence[int]]) -> list[list[int]]:
    """The nodes at each depth, in order."""
    found = []
    level = [0]
    while level:
        found.append(level)
        level = [child for parent in level for child in children[parent]]
    return found


def _far_edge(centres: Sequence[float], breadths: Sequence[float]) -> float:
    return max(centre + breadth / 2 for centre, breadth in zip(centres, breadths, strict=True))


def squeezed(
    children: Sequence[Sequence[int]], breadths: Sequence[float], gap: float, room: float
) -> list[float]:
    """The tidy placement, pressed into the room if it is a little too broad and no level is.

    Subtrees then lean into the space above and below their neighbours. Every level keeps its order, so
    branches still never cross.
    """
    centres = tidy(children, breadths, gap)
    ratio = room / _far_edge(centres, breadths)
    tiers = levels(children)
    fullest = max(sum(breadths[node] + gap for node in tier) - gap for tier in tiers)
    if not _HARDEST_SQUEEZE <= ratio < 1 or fullest > room:
        return centres
    for tier in reversed(tiers):
        wishes = []
        for node in tier:
            family = children[node]
            if family:  # a parent would stand midway over its children
                wishes.append((centres[family[0]] + centres[family[-1]]) / 2)
            else:
                wishes.append(ratio * centres[node])
        places = _separated(wishes, [breadths[node] for node in tier], gap, room)
        for node, centre in zip(tier, places, strict=True):
            centres[node] = centre
    edge = min(centre - breadth / 2 for centre, breadth in zip(centres, breadths, strict=True))
    return [centre - edge for centre in centres]


@dataclass(frozen=True)
class _Level:
    """The depths at which the bands of a level begin, and at which it ends."""

    bends: float
    labels: float
    cards: float
    end: float


class Layout:
    """Measures at once and draws on request, since most layouts are tried and thrown away."""

    def __init__(
        self, cards: Sequence[Card], children: Sequence[Sequence[int]], style: Style, width: float
    ) -> None:
        self._cards = cards
        self._children = children
        self._style = style
        self._stub = 0.45 * style.size  # the piece of a branch between its label and its card
        self._clearance = 2 * _CLEARANCE if style.sideways else _CLEARANCE

        breadths = [max(self._breadth(card.body), self._breadth(card.label)) for card in cards]
        if style.sideways:
            gap = 0.45 * style.size
        elif style.tight:
            gap = 0.6 * style.size
        else:
            gap = 1.2 * style.size
        if style.squeezed:
            # A hair less, so that an error in the last digit cannot make the result too wide.
            self._centres = squeezed(children, breadths, gap, width - 0.01)
        else:
            self._centres = tidy(children, breadths, gap)
        self._levels = self._stack_levels()
        depth = max(level.end for level in self._levels.values())
        self.width, self.height = self._point(_far_edge(self._centres, breadths), depth)

    def _point(self, breadth: float, depth: float) -> Point:
        return (depth, breadth) if self._style.sideways else (breadth, depth)

    def _breadth(self, drawing: Drawing) -> float:
        return drawing.height if self._style.sideways else drawing.width

    def _depth(self, drawing: Drawing) -> float:
        return drawing.width if self._style.sideways else drawing.height

    def _label_depth(self, node: int) -> float:
        return self._depth(self._cards[node].label) + 2 * self._clearance + self._stub

    def _bend_depth(self, swing: float) -> float:
        """The further a level's branches swing aside, the more room they get to bend in, within limits."""
        style = self._style
        least_ems = 1.4 if style.tight else 2
        most_ems = 3 if style.tight else 5
        if style.sideways:
            most_ems *= 2
        return min(max(0.22 * swing, least_ems * style.size), most_ems * style.size)

    def _stack_levels(self) -> dict[int, _Level]:
        """The level of each node."""
        stacked = {0: _Level(0, 0, 0, self._depth(self._cards[0].body))}
        for parents, nodes in pairwise(levels(self._children)):
            links = ((parent, child) for parent in parents for child in self._children[parent])
            swing = max(abs(self._centres[child] - self._centres[parent]) for parent, child in links)
            bends = stacked[parents[0]].end
            labels = bends + self._bend_depth(swing)
            cards = labels + max(map(self._label_depth, nodes))
            end = cards + max(self._depth(self._cards[node].body) for node in nodes)
            stacked |= dict.fromkeys(nodes, _Level(bends, labels, cards, end))
        return stacked

    def _placed(self, drawing: Drawing, node: int, depth: float) -> list[Shape]:
        return drawing.at(*self._point(self._centres[node] - self._breadth(drawing) / 2, depth))

    def _branch(self, parent: int, child: int) -> list[Shape]:
        """A line from the parent that bends towards the child, then the label, and a stub to the card."""
        card = self._cards[child]
        level = self._levels[child]
        # These two are breadths, and the next three are depths.
        source = self._centres[parent]
        target = self._centres[child]
        start = self._levels[parent].cards + self._depth(self._cards[parent].body)
        halfway = (level.bends + level.labels) / 2
        stop = level.cards
        if card.label.shapes:
            stop -= self._label_depth(child)

        to_label = [
            *straight((source, start), (source, level.bends)),
            (source, halfway),  # the two control points of the bend
            (target, halfway),
            *straight((target, level.labels), (target, stop)),
        ]
        stub = straight((target, level.cards - self._stub), (target, level.cards))
        return [
            self._stroke(to_label, card.pen),
            self._stroke(stub, card.pen),
            *self._placed(card.label, child, stop + self._clearance),
        ]

    def _stroke(self, route: Sequence[tuple[float, float]], pen: Pen) -> Stroke:
        points = tuple(self._point(breadth, depth) for breadth, depth in route)
        return Stroke(points, pen, "branch")

    def draw(self) -> Drawing:
        links = [(parent, child) for parent, family in enumerate(self._children) for child in family]
        # Branches share their first stretch, where a highlighted one has to lie on top.
        links.sort(key=lambda link: self._cards[link[1]].pen.width)
        shapes = [shape for link in links for shape in self._branch(*link)]
        for node, card in enumerate(self._cards):
            shapes += self._placed(card.body, node, self._levels[node].cards)
        return Drawing(self.width, self.height, tuple(shapes))
