"""Fitting a tree into a given room: which nodes to show, in which style, with the legend below."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import TypeAlias

from dtnotes._messages import InputError, say
from dtnotes._render.sketch import Box, Sketch

from .cards import Card, caption, legend, listed_classes, node_card, surplus_card
from .placement import Layout
from .shapes import Drawing, Style, column, padded

# The children shown below each unfolded node. An inner node that is not a key is folded.
Unfolded: TypeAlias = Mapping[int, tuple[int, ...]]

# In points: a notebook's column of 900 pixels, and a height that takes little scrolling.
NOTEBOOK_WIDTH, NOTEBOOK_HEIGHT = 675, 780

_MOST_BOXES = 240  # more than this never fit at a legible size
_MOST_BRANCHES = 48
_FEW_BRANCHES = 4  # up to here, a node is better folded than shown with some of its branches

_MARGIN = 6.0
_FOOTER_WIDTH = 320  # points; a legend may be this wide below a narrower tree

# From the most comfortable down. A tree is turned before its type gets small, and shrunk before it is folded.
_WHOLE_STYLES = (
    Style(10, 14),
    Style(10, 9),
    Style(9, 8),
    Style(10, 14, sideways=True),
    Style(9, 14, sideways=True),
    Style(9, 8, sideways=True),
    Style(9, 8, squeezed=True),
    Style(8.5, 7, squeezed=True),
    Style(8, 7, squeezed=True),
    Style(8, 14, sideways=True),
    Style(8, 7, sideways=True),
    Style(7.5, 7, squeezed=True),
    Style(7.5, 10, squeezed=True),
    Style(7, 7, squeezed=True),
    Style(7, 10, squeezed=True),
    Style(7, 14, sideways=True),
    Style(7, 6, sideways=True),
)
_FOLDED_STYLES = (
    Style(8, 7, most_lines=4),
    Style(8, 14, sideways=True, most_lines=4),
    Style(8, 7, sideways=True, most_lines=4),
)
# Crowding is worth it for a tree that nearly fits. A large one would only become harder to read.
_NEARLY_WHOLE = Style(7.5, 7, squeezed=True, most_lines=4)
_FEW_LEAVES = 40
_LAST_RESORT = Style(7, 7, most_lines=2)
_UPRIGHT_BONUS = 1.3  # books draw trees from the top, so turning one has to show clearly more


def whole(sketch: Sketch) -> Unfolded | None:
    """Every node unfolded, or None if the tree is plainly too large for that."""
    if sketch.box(0).leaves > _MOST_BOXES // 2:
        return None
    unfolded = {}
    nodes = [0]
    for node in nodes:
        children = sketch.box(node).children
        if children:
            unfolded[node] = children
            nodes += children
        if len(nodes) > _MOST_BOXES:
            return None
    return unfolded


def _extremes(unfolded: Unfolded) -> tuple[list[int], list[int]]:
    """The nodes of the fullest level, and those of a longest path."""
    paths = [[0]]  # to each node of one level
    fullest = [0]
    while True:
        longer = [[*path, child] for path in paths for child in unfolded.get(path[-1], ())]
        if not longer:
            return fullest, paths[0]
        paths = longer
        if len(paths) > len(fullest):
            fullest = [path[-1] for path in paths]


def _urgency(box: Box) -> tuple[bool, float]:
    """Sorts first what is highlighted, then what holds the most rows, or in regression the most leaves."""
    size = sum(box.counts) if box.counts else box.leaves
    return not box.highlighted, -size


def _highlighted_child(sketch: Sketch, box: Box) -> int | None:
    if not box.highlighted:
        return None
    return next((child for child in box.children if sketch.box(child).highlighted), None)


def _open_path(sketch: Sketch, fits: Callable[[Unfolded], bool]) -> Unfolded:
    """The highlighted path as far as it fits, with as little as possible beside it."""
    unfolded: Unfolded = {}
    node = 0
    while True:
        box = sketch.box(node)
        child = _highlighted_child(sketch, box)
        if child is None:
            return unfolded
        shown = box.children if len(box.children) <= 2 else (child,)
        deeper = {**unfolded, node: shown}
        if not fits(deeper):
            return unfolded
        unfolded = deeper
        node = child


def _widened(sketch: Sketch, unfolded: Unfolded, node: int, fits: Callable[[Unfolded], bool]) -> Unfolded:
    """`unfolded`, with as many of one node's branches added as fit."""
    children = sketch.box(node).children
    complete = {**unfolded, node: children}
    if len(children) <= _MOST_BRANCHES and fits(complete):
        return complete
    if len(children) <= _FEW_BRANCHES and node != 0:
        return unfolded

    # Of thousands of branches only the first are weighed, since every box costs time to make.
    kept = unfolded.get(node, ())
    others = [child for child in children[:_MOST_BRANCHES] if child not in kept]
    ranked = [*kept, *sorted(others, key=lambda child: _urgency(sketch.box(child)))]
    places = {child: place for place, child in enumerate(children)}

    # Bisect for the most that fit. The card that stands for the others must replace at least two.
    fewest = 1 if node == 0 else 2
    low = max(len(kept) + 1, fewest)
    high = min(len(ranked), len(children) - 2)
    while low <= high:
        count = (low + high) // 2
        shown = sorted(ranked[:count], key=lambda child: places[child])
        trial = {**unfolded, node: tuple(shown)}
        if fits(trial):
            unfolded = trial
            low = count + 1
        else:
            high = count - 1
    return unfolded


def unfold(sketch: Sketch, fits: Callable[[Unfolded], bool]) -> Unfolded:
    """Open the highlighted path, and then the heaviest nodes, for as long as the picture fits."""
    unfolded = _open_path(sketch, fits)
    waiting = [(_urgency(sketch.box(0)), 0)] if sketch.box(0).children else []
    while waiting:
        _, node = heapq.heappop(waiting)
        unfolded = _widened(sketch, unfolded, node, fits)
        for child in unfolded.get(node, ()):
            if sketch.box(child).children:
                heapq.heappush(waiting, (_urgency(sketch.box(child)), child))
    return unfolded


@dataclass(frozen=True)
class _Plan:
    boxes: list[Box]
    layout: Layout
    footer: Drawing


class Page:
    """A tree in one style and room. It keeps its cards, since folding tries hundreds of variants."""

    def __init__(
        self, sketch: Sketch, style: Style, width: float, height: float, *, keyed: bool = True
    ) -> None:
        self.style = style
        self._sketch = sketch
        self._keyed = keyed  # whether it has a legend
        self._width = width - 2 * _MARGIN
        self._height = height - 2 * _MARGIN
        self._gap = 1.3 * style.size
        self._card = cache(self._new_card)
        self._legend = cache(lambda classes, states, width: legend(sketch, classes, states, style, width))

    def _new_card(self, node: int, folded: bool) -> Card:
        box = self._sketch.box(node)
        leaf = not box.children or (box.state != "pruned" and self._cut_off(box))
        return node_card(self._sketch, node, self.style, leaf=leaf, folded=folded)

    def _cut_off(self, box: Box) -> bool:
        """Whether all that lies below a node was pruned, which has made a leaf of it."""
        states = (self._sketch.box(child).state for child in box.children)
        return all(state in ("pruned", "absent") for state in states)

    def _plan(self, unfolded: Unfolded) -> _Plan:
        """The layout numbers the cards that are shown, breadth first. That number is a card's "place"."""
        cards: list[Card] = []
        children: list[list[int]] = []
        boxes = []
        hidden = 0  # leaves

        def add(card: Card, parent: int | None) -> int:
            if parent is not None:
                children[parent].append(len(cards))
            cards.append(card)
            children.append([])
            return len(cards) - 1

        def show(node: int, parent: int | None) -> tuple[int, int]:
            folded = bool(self._sketch.box(node).children) and node not in unfolded
            return node, add(self._card(node, folded), parent)

        queue = [show(0, None)]
        for node, place in queue:
            box = self._sketch.box(node)
            shown = unfolded.get(node, ())
            boxes.append(box)
            queue += [show(child, place) for child in shown]
            surplus = len(box.children) - len(shown)
            if surplus:
                leaves = box.leaves - sum(self._sketch.box(child).leaves for child in shown)
                hidden += leaves
                if shown:
                    add(surplus_card(surplus, leaves, self.style), place)

        layout = Layout(cards, children, self.style, self._width)
        return _Plan(boxes, layout, self._footer(boxes, hidden, layout.width))

    def _footer(self, boxes: list[Box], hidden: int, tree_width: float) -> Drawing:
        width = self._width if tree_width > _FOOTER_WIDTH else min(self._width, _FOOTER_WIDTH)
        parts = []
        if self._keyed:
            states = frozenset(box.state for box in boxes)
            parts.append(self._legend(listed_classes(self._sketch, boxes), states, width))
        if hidden:
            parts.append(caption(hidden, boxes[0].leaves, self.style, width))
        return column(parts, self.style.size / 2)

    def might_hold(self, level: Sequence[int], path: Sequence[int]) -> bool:
        """Whether there is room for one level's nodes abreast, and for one path's in a line.

        It makes few cards, where `fits` makes them all.
        """
        across, down = (path, level) if self.style.sideways else (level, path)
        widths = accumulate(self._card(node, False).body.width for node in across)
        heights = accumulate(self._card(node, False).body.height for node in down)
        return all(each <= self._width for each in widths) and all(each <= self._height for each in heights)

    def fits(self, unfolded: Unfolded) -> bool:
        plan = self._plan(unfolded)
        return (
            max(plan.layout.width, plan.footer.width) <= self._width
            and plan.layout.height + self._gap + plan.footer.height <= self._height
        )

    def draw(self, unfolded: Unfolded) -> Drawing:
        plan = self._plan(unfolded)
        return padded(column([plan.layout.draw(), plan.footer], self._gap), _MARGIN)


def _worth(sketch: Sketch, unfolded: Unfolded, style: Style) -> tuple[int, float]:
    """How much a folded tree shows: first of the highlighted path, and then of all its nodes."""
    shown = [child for children in unfolded.values() for child in children]
    highlighted = sum(sketch.box(node).highlighted for node in shown)
    bonus = 1 if style.sideways else _UPRIGHT_BONUS
    return highlighted, len(shown) * bonus


def fit(sketch: Sketch, width: float, height: float) -> Drawing:
    """The tree in at most this many points: whole if any style allows, else folded."""
    sketch = replace(sketch, box=cache(sketch.box))
    everything = whole(sketch)
    if everything is not None:
        extremes = _extremes(everything)
        for style in _WHOLE_STYLES:
            page = Page(sketch, style, width, height)
            if page.might_hold(*extremes) and page.fits(everything):
                return page.draw(everything)

    styles = list(_FOLDED_STYLES)
    if sketch.box(0).leaves <= _FEW_LEAVES:
        styles.append(_NEARLY_WHOLE)
    pages = [Page(sketch, style, width, height) for style in styles]
    attempts = {page: unfold(sketch, page.fits) for page in pages}
    options = {page: unfolded for page, unfolded in attempts.items() if unfolded}
    if options:
        best = max(options, key=lambda page: _worth(sketch, options[page], page.style))
        return best.draw(options[best])

    # There is hardly room for the root's branches: cut the labels short, and then do without the legend.
    for keyed in (True, False):
        page = Page(sketch, _LAST_RESORT, width, height, keyed=keyed)
        unfolded = unfold(sketch, page.fits)
        if page.fits(unfolded):
            return page.draw(unfolded)
    raise InputError(say("pictures.no_room", width=f"{width / 72:.1f}", height=f"{height / 72:.1f}"))
