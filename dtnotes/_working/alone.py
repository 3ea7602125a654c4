"""The working of a given tree that has no table: what can be worked out from the counts at its leaves."""

from collections.abc import Iterator
from fractions import Fraction

from dtnotes._engine.criteria import Count, Moments, Tally, pooled
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settings import Settings
from dtnotes._exact import as_typed
from dtnotes._messages import Math, Strong, plain, say
from dtnotes._model import formulas
from dtnotes._model.fitted import TreeModel
from dtnotes._model.numbers import count_text, digits_for, quantity_text, recognised, share_text
from dtnotes._model.partition import Partition
from dtnotes._model.schema import Schema

from . import equations
from .growth import leaf_text, symbols_at
from .steps import Grid, Heading, Paragraph, Step
from .wording import anchor_of, and_more, makeup, rows_text, sentences

MOST_NODES = 40


def tree_alone_steps(model: TreeModel, full: bool) -> Iterator[Step]:
    nodes = model.grown
    if nodes.has_rows:
        yield Paragraph(say("alone.opening", rows=rows_text(float(nodes.weight[0]))))
    else:
        yield Paragraph(say("alone.no_rows_opening"))
    shown = len(nodes) if full else min(len(nodes), MOST_NODES)
    for node, _ in nodes.depth_first(below=shown):
        yield from node_alone_steps(model, node, full)
    yield from and_more("pruning.more_nodes", len(nodes) - shown)
    if nodes.has_rows:
        yield Heading(say("pruning.result"))
        yield _overall(nodes)


def node_alone_steps(model: TreeModel, node: int, full: bool) -> Iterator[Step]:
    schema = model.schema
    nodes = model.grown
    place = schema.place(nodes, node)
    anchor = anchor_of(nodes, node)
    if not nodes.weight[node]:
        yield Heading(place, anchor=anchor)
        yield sentences(say("tree.unreached") if nodes.has_rows else None, _role(schema, nodes, node))
        return

    symbols = symbols_at(nodes, node)
    tally = _tally(nodes, node)
    size = rows_text(float(nodes.weight[node]))
    rows = say("tree.many_rows", rows=size, makeup=makeup(tally, schema.classes))
    yield Heading(say("tree.node", symbol=Math(symbols.rows), place=place), anchor=anchor)
    if nodes.is_leaf[node]:
        number = say("alone.leaf_number", number=nodes.leaf_number.item(node))
        yield sentences(rows, leaf_text(schema, nodes, node), number)
        if node == 0:
            whole = Partition(tally, None, schema.classes, symbols=symbols)
            yield from equations.group_equations(model.settings.criterion, whole, general=True, full=full)
        return

    children = [child for child in nodes.children(node) if nodes.weight[child]]
    branches = tuple(_tally(nodes, child) for child in children)
    partition = Partition(
        whole=pooled(branches),
        branches=branches,
        classes=schema.classes,
        symbols=symbols,
        feature=schema.name(nodes.questions.feature[node]),
        names=tuple(schema.edge(nodes, child) for child in children),
    )
    yield sentences(rows, _role(schema, nodes, node))
    yield _branch_grid(schema, partition)
    yield from _split_equations(model.settings, partition, general=node == 0, full=full)


def _role(schema: Schema, nodes: Nodes, node: int) -> object:
    if not nodes.is_leaf[node]:
        return say("alone.tests", feature=Strong(schema.name(nodes.questions.feature[node])))
    prediction = Strong(schema.prediction(nodes, node))
    return say("alone.leaf", number=nodes.leaf_number.item(node), prediction=prediction)


def _tally(nodes: Nodes, node: int) -> Tally:
    """A node's exact counts or, in a regression, the sums that its leaves' means and errors stand for."""
    if nodes.mean is None or nodes.error is None:
        return tuple(map(recognised, nodes.counts[node].tolist()))
    sums = []
    for leaf in nodes.leaves_under(node, nodes.is_leaf) or [node]:
        rows: Count = recognised(nodes.weight.item(leaf))
        mean = as_typed(nodes.mean.item(leaf))
        squares = as_typed(nodes.error.item(leaf)) + Fraction(rows) * mean**2
        sums.append(Moments(rows, Fraction(rows) * mean, squares))
    return pooled(tuple(sums))


def _branch_grid(schema: Schema, partition: Partition) -> Grid:
    rows = []
    for branch, (name, tally) in enumerate(zip(partition.names, partition.parts, strict=True)):
        size = count_text(partition.sizes[branch])
        rows.append([Math(partition.symbols.part(branch)), plain(name), makeup(tally, schema.classes), size])
    return Grid(["", partition.feature, schema.target.name, say("common.total")], rows, labels=3)


def _split_equations(
    settings: Settings, partition: Partition, *, general: bool, full: bool
) -> Iterator[Step]:
    """The impurity before, that of each branch, the decrease and, if the tree goes by it, the ratio."""
    criterion = settings.criterion
    digits = digits_for(formulas.decrease(criterion, partition))
    # They are built from the end, since each says how many decimals it needs of those before it.
    ratio = None
    reused = 0
    if settings.uses_ratio and len(partition.parts) > 1:
        ratio = equations.ratio(partition, digits, general=general)
        reused = ratio.input_digits
    decrease = equations.decrease_equation(
        criterion, partition, digits, general=general, reused_digits=reused
    )
    inputs = decrease.input_digits

    yield from equations.group_equations(
        criterion, partition, general=general, full=full, reused_digits=inputs
    )
    yield from equations.branch_equations(
        criterion, partition, digits, general=general, full=full, reused_digits=inputs
    )
    yield decrease
    if ratio is not None:
        yield equations.split_information(partition, digits, general=general, full=full, reused_digits=reused)
        yield ratio


def _overall(nodes: Nodes) -> Paragraph:
    """How the whole tree does on the rows that it counts."""
    if nodes.error is not None:
        error = float(nodes.error[nodes.is_leaf].sum())
        return Paragraph(say("alone.squared_error", error=quantity_text(error)))
    rows = float(nodes.weight[0])
    wrong = float((nodes.weight - nodes.right)[nodes.is_leaf].sum())
    accuracy = share_text(rows - wrong, rows)
    return Paragraph(say("alone.errors", error=share_text(wrong, rows), accuracy=accuracy))
