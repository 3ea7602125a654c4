"""The working of proximities: each row's leaf in each tree, and the share of trees in which two agree."""

from collections.abc import Iterator

from dtnotes._messages import say
from dtnotes._model.numbers import count_text, figure_text
from dtnotes._model.proximity import Proximity

from .members import some
from .steps import Grid, Paragraph, Step
from .wording import and_more

MOST_ROWS = 10
MOST_TREES = 10


def proximity_steps(found: Proximity, full: bool) -> Iterator[Step]:
    trees = len(found.model.nodes)
    rows = some(len(found.labels), MOST_ROWS, full)
    labels = [found.labels[row] for row in rows]

    shown = some(trees, MOST_TREES, full)
    yield Paragraph(say("proximity.leaves"))
    leaves = [[tree + 1, *_leaves(found, tree, rows)] for tree in shown]
    yield Grid([say("proximity.tree_by_row"), *labels], leaves)
    yield from and_more("ensemble.more_trees", trees - len(shown))

    yield Paragraph(say("proximity.share", n=trees))
    grid = [[found.labels[one], *(_share(found, one, other) for other in rows)] for one in rows]
    yield Grid([say("ensemble.row"), *labels], grid)
    if (found.together != found.together.round()).any():
        yield Paragraph(say("proximity.gaps"))
    yield from and_more("ensemble.more_rows", len(found.labels) - len(rows))


def _leaves(found: Proximity, tree: int, rows: range) -> list[object]:
    """The number of each row's leaf, or of its leaves if it has a gap, in the order printed."""
    nodes = found.model.nodes[tree]
    ends = found.endings(tree)
    cells: list[object] = []
    for row in rows:
        numbers = nodes.leaf_number[ends.node[ends.row == row]]
        own = sorted(numbers[numbers > 0].tolist())
        cells.append(own or say("proximity.no_leaf"))
    return cells


def _share(found: Proximity, one: int, other: int) -> str:
    together = found.together.item(one, other)
    if one == other:
        return "1"
    if together.is_integer():
        return f"{count_text(together)}/{len(found.model.nodes)}"
    return figure_text(found.of(one, other))
