"""Rows as coloured dots, before and after a split. Lengths are in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.criteria import ENTROPY, Count
from dtnotes._engine.examine import search_feature, whole
from dtnotes._engine.settings import Settings
from dtnotes._messages import Joined, a_few, plain, say
from dtnotes._model.numbers import count_text, recognised
from dtnotes._model.partition import Symbols
from dtnotes._model.training import training_for
from dtnotes._tables import Name, Table
from dtnotes._working.dataset import cell_text
from dtnotes._working.wording import makeup, rows_text

from .canvas import Picture
from .cards import class_bar, flowed
from .fonts import SIZE, SMALL, ems, fitted
from .painting import Drawn
from .palette import FAINT, INK, LINE, MUTED, PAPER, WASH, colours_of, is_light
from .shapes import (
    Block,
    Drawing,
    Label,
    Pen,
    Shape,
    Stroke,
    column,
    dot,
    lettering,
    padded,
    polyline,
    row,
)

_WIDEST = 648
_DOT = 22  # from one dot to the next
_PAD = 4  # inside a group's frame
_GAP = 10  # between groups
_MOST_DOTS = 40  # a larger table is drawn as bars
_MOST_GROUPS = 24
_MOST_IN_KEY = 6  # classes
_MOST_DESCRIBED = 6  # groups, in the alt text


def line_counts(table: Table) -> Ints:
    """How many rows each line stands for."""
    return np.ones(len(table), dtype=np.int64) if table.count is None else table.count


def line_weights(table: Table) -> Floats:
    """The weight of each of a line's rows."""
    return np.ones(len(table)) if table.weight is None else table.weight


@dataclass(frozen=True, eq=False)
class RowGroup:
    """Some lines of a table, by position, and how many rows of each are in the group."""

    name: object
    lines: Ints
    counts: Ints | Floats

    @staticmethod
    def of(name: object, table: Table, lines: Ints) -> "RowGroup":
        return RowGroup(name, lines, line_counts(table)[lines])

    @property
    def size(self) -> Count:
        return recognised(self.counts.sum().item())

    def tally(self, table: Table) -> tuple[Count, ...]:
        """The weight of each class."""
        weights = self.counts * line_weights(table)[self.lines]
        sums = np.bincount(table.outcome.cells[self.lines], weights, len(table.outcome.values))
        return tuple(int(each) if each.is_integer() else recognised(each) for each in sums.tolist())


def divide(table: Table, feature: Name) -> list[RowGroup]:
    """A group for each value, or each side of the best threshold; then the rows with no value, if any."""
    position = table.position(feature)
    values = table.columns[position]
    training = training_for(table, Settings(ENTROPY))
    sample = whole(training.matrix)
    best = search_feature(sample, training.settings, position).best
    parts: list[tuple[object, Ints]] = []  # each group's name and lines
    if best:
        split = best[0]
        names = training.partition(sample, split, Symbols()).names
        for branch, name in enumerate(names):
            parts.append((name, np.sort(sample.flow.row[split.branch == branch])))
    elif values.known().any():  # the feature has one value
        known = np.flatnonzero(values.known())
        parts.append((cell_text(values, known[0]), known))
    parts.append((say("common.missing"), np.flatnonzero(~values.known())))
    return [RowGroup.of(name, table, lines) for name, lines in parts if len(lines)]


def _words(text: object, width: float, lines: int = 1, colour: str = INK, size: float = SMALL) -> Drawing:
    return lettering(fitted(text, width, lines).split("\n"), size, colour)


def _dots(table: Table, group: RowGroup, most_columns: int) -> Drawing:
    """A dot for each row, sorted by class. Its area goes by the row's weight."""
    lines = np.repeat(group.lines, np.ceil(group.counts).astype(int))  # the line of each dot
    lines = lines[np.argsort(table.outcome.cells[lines], kind="stable")]
    # The fewest ranks of dots that will do, filled as evenly as they can be.
    ranks = math.ceil(len(lines) / most_columns)
    columns = math.ceil(len(lines) / ranks)
    weights = line_weights(table)
    class_colour = colours_of(table.outcome)
    labels_fit = max(ems(str(label)) for label in table.labels) <= 2.2

    shapes: list[Shape] = []
    for place, line in enumerate(lines.tolist()):
        down, across = divmod(place, columns)
        x = (across + 0.5) * _DOT
        y = (down + 0.5) * _DOT
        colour = class_colour(int(table.outcome.cells[line]))
        radius = 0.45 * _DOT * max(math.sqrt(weights[line] / weights.max()), 0.15)
        shapes.append(dot(x, y, radius, colour))
        if labels_fit and radius > 0.25 * _DOT:
            ink = INK if is_light(colour) else PAPER
            shapes.append(Label(x, y + 2.9, str(table.labels[line]), 8, ink))
    return Drawing(columns * _DOT, ranks * _DOT, tuple(shapes))


def _tray(table: Table, group: RowGroup, most_columns: int) -> Drawing:
    """A group's rows in a rounded frame: as dots, or as one bar if the table is large."""
    if table.size <= _MOST_DOTS:
        rows = _dots(table, group, most_columns)
    else:
        width = _DOT * min(most_columns, 3 + most_columns // 4)
        counts = [float(count) for count in group.tally(table)]
        rows = class_bar(counts, width, _DOT - 2 * _PAD, colours_of(table.outcome))
    frame = Block(0, 0, rows.width + 2 * _PAD, rows.height + 2 * _PAD, WASH, Pen(FAINT, 1), 6)
    return Drawing(frame.width, frame.height, (frame, *rows.at(_PAD, _PAD)))


def _tally(table: Table, group: RowGroup) -> Drawing:
    counts = group.tally(table)
    if 1 < len(counts) <= 4:
        text = " : ".join(count_text(count, weighted=table.weight is not None) for count in counts)
    else:
        text = plain(rows_text(group.size))
    return lettering([text], SMALL, MUTED)


def _branches(table: Table, groups: Sequence[RowGroup], widest: float) -> Drawing:
    """As many groups as fit, side by side, under lines that fork from one point."""
    most_columns = 6 if len(groups) <= 3 else 3
    candidates = groups[:_MOST_GROUPS]
    titles = [_words(group.name, 9, 2) for group in candidates]
    trays = [column([_tray(table, group, most_columns), _tally(table, group)], 3) for group in candidates]
    widths = [max(title.width, tray.width) + _GAP for title, tray in zip(titles, trays, strict=True)]
    # The right edge of each group that fits. The first is drawn even if it does not.
    ends = [end for end in accumulate(widths) if end <= widest] or widths[:1]

    tray_top = 32 + max(title.height for title in titles)
    shapes: list[Shape] = []
    for title, tray, width, end in zip(titles, trays, widths, ends, strict=False):
        centre = end - width / 2
        fork = polyline([(ends[-1] / 2, 0), (centre, 22), (centre, tray_top - title.height - 4)])
        shapes.append(Stroke(fork, Pen(LINE, 1)))
        shapes += title.at(centre - title.width / 2, tray_top - title.height - 2)
        shapes += tray.at(centre - tray.width / 2, tray_top)
    height = tray_top + max(tray.height for tray in trays[: len(ends)])
    forked = Drawing(ends[-1], height, tuple(shapes))

    hidden = len(groups) - len(ends)
    if hidden:
        return column([forked, _words(say("pictures.more_branches", n=hidden), 20, colour=MUTED)], 3)
    return forked


def colour_key(table: Table, width: float) -> Drawing:
    """The target's name, and a dot for each class."""
    classes = table.outcome.values
    class_colour = colours_of(table.outcome)
    entries = [_words(say("pictures.legend_title", target=fitted(table.target, 9)), 11, colour=MUTED)]
    for position, name in enumerate(classes[:_MOST_IN_KEY]):
        swatch = Drawing(8, 8, (dot(4, 4, 4, class_colour(position)),))
        entries.append(row([swatch, _words(name, 9, colour=MUTED)], 4))
    hidden = len(classes) - _MOST_IN_KEY
    if hidden > 0:
        entries.append(_words(say("pictures.more_classes", n=hidden), 20, colour=MUTED))
    return flowed(entries, width, _GAP)


def draw_groups(
    table: Table,
    title: object,
    branches: Sequence[RowGroup],
    parent: RowGroup | None = None,
    widest: float = _WIDEST,
) -> Picture:
    """The rows of `parent`, or of the whole table, above the groups that the question `title` makes."""
    parent = parent or RowGroup.of("", table, np.arange(len(table)))
    tally = _tally(table, parent)
    tray = _tray(table, parent, min(20, int((widest - 2 * tally.width) / _DOT) - 1))
    # The tally hangs on the right, so the same room on the left keeps the rows above the fork.
    top = row([tray, tally], 6)
    parts = [Drawing(top.width + tally.width + 6, top.height, tuple(top.at(tally.width + 6, 0)))]
    if branches:
        parts += [_words(title, 24, size=SIZE), _branches(table, branches, widest)]
    content = column([column(parts, 3), colour_key(table, widest)], 8)
    return Drawn(padded(content, 6), plain(_description(table, title, parent, branches)))


def _description(table: Table, title: object, parent: RowGroup, branches: Sequence[RowGroup]) -> object:
    def held(group: RowGroup) -> object:
        return makeup(group.tally(table), table.outcome.values, weighted=table.weight is not None)

    words = [say("figures.rows", rows=rows_text(parent.size), makeup=held(parent))]
    if branches:
        parts = [
            say("figures.group", name=group.name, makeup=held(group))
            for group in branches[: _MOST_DESCRIBED + 1]
        ]
        words.append(say("figures.divided", feature=title, groups=a_few(parts, _MOST_DESCRIBED)))
    return Joined(words, say("common.space"))
