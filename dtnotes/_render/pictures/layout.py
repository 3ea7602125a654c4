"""Where the cards stand, and the branches between them.

Each level has three bands: one for the bends of the branches, one for their labels, and one for the cards.
A label stands squarely before its card and a branch bends only in its own band, so nothing can collide.
"Breadth" runs along a level and "depth" away from the root, whichever way the tree is turned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .cards import Card
from .shapes import Drawing, Point, Shape, Stroke, straight
from .style import Style
from .tidy import levels, squeezed, tidy

_CLEARANCE = 1.5  # between a label and the line on either side of it, in points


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
        self._cards, self._children, self._style = cards, children, style
        self._stub = 0.45 * style.size
        self._clearance = _CLEARANCE * (2 if style.sideways else 1)
        breadths = [max(self._breadth(card.body), self._breadth(card.label)) for card in cards]
        gap = style.size * (0.45 if style.sideways else 0.6 if style.tight else 1.2)
        if style.squeezed:
            # A hair less, so that an error in the last digit cannot make the result too wide.
            self._centres = squeezed(children, breadths, gap, width - 0.01)
        else:
            self._centres = tidy(children, breadths, gap)
        self._levels = self._stack_levels()
        breadth = max(centre + own / 2 for centre, own in zip(self._centres, breadths, strict=True))
        self.width, self.height = self._point(breadth, max(level.end for level in self._levels.values()))

    def _point(self, breadth: float, depth: float) -> Point:
        return (depth, breadth) if self._style.sideways else (breadth, depth)

    def _breadth(self, drawing: Drawing) -> float:
        return drawing.height if self._style.sideways else drawing.width

    def _depth(self, drawing: Drawing) -> float:
        return drawing.width if self._style.sideways else drawing.height

    def _label_depth(self, node: int) -> float:
        return self._depth(self._cards[node].label) + 2 * self._clearance + self._stub

    def _stack_levels(self) -> dict[int, _Level]:
        """The level of each node."""
        stacked = {0: _Level(0, 0, 0, self._depth(self._cards[0].body))}
        least, most = (1.4, 3) if self._style.tight else (2, 5)  # the depth of the bends, in ems
        if self._style.sideways:
            most *= 2
        for parents, nodes in pairwise(levels(self._children)):
            links = ((parent, child) for parent in parents for child in self._children[parent])
            swing = max(abs(self._centres[child] - self._centres[parent]) for parent, child in links)
            bends = stacked[parents[0]].end
            labels = bends + min(max(0.22 * swing, least * self._style.size), most * self._style.size)
            cards = labels + max(map(self._label_depth, nodes))
            end = cards + max(self._depth(self._cards[node].body) for node in nodes)
            stacked |= dict.fromkeys(nodes, _Level(bends, labels, cards, end))
        return stacked

    def _placed(self, drawing: Drawing, node: int, depth: float) -> list[Shape]:
        return drawing.at(*self._point(self._centres[node] - self._breadth(drawing) / 2, depth))

    def _branch(self, parent: int, child: int) -> list[Shape]:
        card, level = self._cards[child], self._levels[child]
        source, target = self._centres[parent], self._centres[child]
        start = self._levels[parent].cards + self._depth(self._cards[parent].body)
        halfway = (level.bends + level.labels) / 2
        stop = level.cards - (self._label_depth(child) if card.label.shapes else 0)
        route = [
            *straight((source, start), (source, level.bends)),
            *[(source, halfway), (target, halfway)],
            *straight((target, level.labels), (target, stop)),
        ]
        routes = [route, list(straight((target, level.cards - self._stub), (target, level.cards)))]
        strokes = (Stroke(tuple(self._point(*point) for point in way), card.pen, "branch") for way in routes)
        return [*strokes, *self._placed(card.label, child, stop + self._clearance)]

    def draw(self) -> Drawing:
        links = [(parent, child) for parent, family in enumerate(self._children) for child in family]
        # Branches share their first stretch, where a highlighted one has to lie on top.
        links.sort(key=lambda link: self._cards[link[1]].pen.width)
        shapes = [shape for link in links for shape in self._branch(*link)]
        for node, card in enumerate(self._cards):
            shapes += self._placed(card.body, node, self._levels[node].cards)
        return Drawing(self.width, self.height, tuple(shapes))
