"""Pieces that the working of every ensemble shares: a member's splits, its rivals, its rules and its rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.criteria import Sums
from dtnotes._engine.examine import Examination, candidate_at
from dtnotes._engine.flow import endings
from dtnotes._engine.grow import threshold_of
from dtnotes._engine.nodes import Nodes, majority
from dtnotes._engine.settle import Candidate
from dtnotes._exact import Exact
from dtnotes._messages import Joined, Math, Strong, say
from dtnotes._model.numbers import digits_for, score_text
from dtnotes._model.schema import Schema, sides
from dtnotes._model.training import Training
from dtnotes._tables import Table

from .dataset import cell_text
from .expressions import Shown
from .lines import concluded
from .rules import rules_of
from .steps import Bullets, Equation, Grid, Line, Paragraph, Step
from .wording import anchor_of, and_more

MOST_LINES = 20  # of the table, in a round
MOST_RIVALS = 10
MOST_RULES = 8
MOST_FEATURES = 2  # a table with more than this shows none of them beside a round's numbers


def some(count: int, most: int, full: bool) -> range:
    return range(count if full else min(count, most))


def first_lines(count: int, full: bool) -> range:
    """The lines of a table that are listed. One that must be cut is cut well short of the limit."""
    if full or count <= MOST_LINES:
        return range(count)
    return range(MOST_LINES // 2)


def chained(symbol: str, lines: Sequence[Line], value: Exact, digits: int) -> Equation:
    """The lines and their result, with signs that hold from each line to the next.

    A result may be exact although the rounded figures above it only come near it. It then follows by "≈".
    """
    chain: list[Line] = []
    for line in concluded(lines, value, digits):
        if chain and line.relation == "=" and _only_near(chain[-1], line):
            line = replace(line, relation="≈")
        chain.append(line)
    return Equation(Math(symbol), chain)


def _only_near(above: Line, below: Line) -> bool:
    if above.relation == "=" or not isinstance(above.formula, Shown) or not isinstance(below.formula, Shown):
        return False
    return bool(above.formula.doit() != below.formula.doit())


def root_text(schema: Schema, nodes: Nodes) -> object:
    """A tree's first question, such as "x ≤ 2.5"."""
    return say("ensemble.one_leaf") if nodes.is_leaf[0] else schema.condition(nodes, 1)


def node_anchor(tree: int, nodes: Nodes, node: int) -> str:
    """The id of the working of a member's node, such as "tree-3-node-2-1"."""
    return f"tree-{tree + 1}-{anchor_of(nodes, node)}"


def leaves_anchor(tree: int) -> str:
    return f"tree-{tree + 1}-leaves"


def at_node(schema: Schema, tree: int, nodes: Nodes, node: int) -> Paragraph:
    """What opens the working of a member's node."""
    place = schema.place(nodes, node)
    return Paragraph(Strong(say("boosting.at_node", place=place)), node_anchor(tree, nodes, node))


def lower_splits(
    schema: Schema, tree: int, nodes: Nodes, rivals_at: Callable[[int], Iterable[Step]], full: bool
) -> Iterator[Step]:
    """The choice at each split below the root or, in brief, how many there are."""
    splits = np.flatnonzero(~nodes.is_leaf).tolist()[1:]
    if not full:
        yield from and_more("forest.more_splits", len(splits))
        return
    for node in splits:
        yield at_node(schema, tree, nodes, node)
        yield from rivals_at(node)


def rule_bullets(schema: Schema, nodes: Nodes, full: bool) -> Iterator[Step]:
    rules = rules_of(nodes)
    shown = rules if full else rules[:MOST_RULES]
    yield Bullets(
        [
            Joined([rule.conditions(schema), " → ", Strong(schema.prediction(nodes, rule.leaf))])
            for rule in shown
        ]
    )
    yield from and_more("ensemble.more_leaves", len(rules) - len(shown))


def place_of_row(schema: Schema, nodes: Nodes, cells: Floats) -> object:
    """Where one row ends in a tree."""
    ends = endings(nodes, cells).node
    if len(ends) > 1:
        return say("ensemble.several_leaves", n=len(ends))
    return schema.place(nodes, int(ends[0]))


def _split_text(training: Training, candidate: Candidate) -> object:
    schema, feature = training.schema, candidate.split.feature
    threshold = threshold_of(training.matrix, training.settings, candidate.split)
    if threshold is None:
        return schema.among(feature, candidate.groups()[0])
    return Joined([schema.name(feature), sides(threshold)[0]], " ")


def rival_steps(
    training: Training,
    found: Examination,
    taken: tuple[Nodes, int],
    column: object,
    score: Callable[[Candidate], Exact],
    full: bool,
    *,
    with_sides: bool = False,
) -> Iterator[Step]:
    """The best splits at a node, on all features together, with the one that the tree has in bold.

    `with_sides` adds the class that each side of a split would say as a leaf.
    """
    searches = [search for search in found.searches if search.best]
    if not searches:
        return
    criterion = training.settings.criterion
    nodes, node = taken
    own = None
    if not nodes.is_leaf[node]:
        own = candidate_at(found.sample, nodes, node, criterion)
    gains = np.concatenate([search.gains for search in searches])  # of every split, feature by feature
    ranked = np.argsort(-gains, kind="stable")
    if not full:
        ranked = ranked[:MOST_RIVALS]

    options = [(search, option) for search in searches for option in range(len(search.gains))]  # as `gains`
    listed = []
    for position in sorted(ranked.tolist()):
        search, option = options[position]
        listed.append(found.sample.candidate(search.options.split(option), criterion))
    if own is not None and not any(_divide_alike(own, candidate) for candidate in listed):
        listed[-1] = own  # the tree's own split is always listed
    listed.sort(key=lambda each: (each.split.feature, each.split.between or ()))

    scores = [score(candidate) for candidate in listed]
    digits = digits_for(*scores, tolerance=max(found.tolerance, 1e-12))
    as_fraction = not criterion.regression and not found.tolerance
    rows = []
    for candidate, value in zip(listed, scores, strict=True):
        cells = [_split_text(training, candidate)]
        if with_sides:
            cells += _classes_of_sides(training.schema, candidate)
        cells.append(score_text(value, digits, as_fraction=as_fraction))
        if own is not None and _divide_alike(own, candidate):
            cells = [Strong(cell) for cell in cells]
        rows.append(cells)
    labels = [say("ensemble.split")]
    if with_sides:
        labels += [say("adaboost.if_so"), say("adaboost.if_not")]
    yield Grid([*labels, column], rows, labels=len(labels))
    yield from and_more("choice.more_options", len(options) - len(listed))

    tolerance = 1e-9 * abs(gains).max()
    tied = int(np.count_nonzero(gains >= gains.max() - tolerance))
    if own is not None and tied > 1:
        key = "ensemble.highest_tie" if criterion.sums is Sums.GRADIENTS else "ensemble.lowest_tie"
        yield Paragraph(say(key, n=tied))


def _classes_of_sides(schema: Schema, candidate: Candidate) -> list[object]:
    """Each side's heavier class, once the rows with a gap have been shared between the sides."""
    known = np.array(candidate.branches, dtype=float)  # sides × classes
    gaps = np.array(candidate.sample.tally, dtype=float) - known.sum(axis=0)  # by class
    side_shares = known.sum(axis=1) / known.sum()
    counts = known + np.outer(side_shares, gaps)
    return [schema.classes[code] for code in majority(counts, 0).tolist()]


def _divide_alike(one: Candidate, other: Candidate) -> bool:
    return one.split.feature == other.split.feature and np.array_equal(one.branch, other.branch)


def line_grid(
    table: Table, header: Sequence[object], cells: Callable[[int], Sequence[object]], full: bool
) -> Iterator[Step]:
    """The table's lines with their targets, and some `cells` of a round beside each."""
    columns = [table.outcome]
    if len(table.columns) <= MOST_FEATURES:
        columns = [*table.columns, table.outcome]
    own_header: list[object] = [say("ensemble.row"), *(column.name for column in columns)]
    if table.count is not None:
        own_header.append(say("ensemble.count"))

    rows = []
    for line in first_lines(len(table), full):
        row = [table.labels[line], *(cell_text(column, line) for column in columns)]
        if table.count is not None:
            row.append(table.count[line])
        rows.append([*row, *cells(line)])
    yield Grid([*own_header, *header], rows, labels=1 + len(columns))
    yield from and_more("ensemble.more_rows", len(table) - len(rows))
