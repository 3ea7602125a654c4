"""The working of a node: its rows, the comparison of the features, and the split or the reason for none."""

from collections.abc import Iterator

import numpy as np

from dtnotes._engine.criteria import Sums
from dtnotes._engine.examine import candidate_at, examine, features_tried, sample_at
from dtnotes._engine.nodes import Nodes, Stop
from dtnotes._engine.settle import Sample
from dtnotes._messages import Math, Strong, Text, a_few, say
from dtnotes._model import formulas
from dtnotes._model.numbers import count_text
from dtnotes._model.partition import Partition, Symbols
from dtnotes._model.schema import Schema, branch_of
from dtnotes._model.training import Training

from . import gradients
from .comparison import Comparison
from .j48 import J48Comparison
from .lines import shares
from .steps import Heading, Paragraph, Step
from .wording import anchor_of, makeup, rows_text, sentences

MOST_LABELS = 24
DEEPEST_SYMBOL = 3  # below this, a node's rows are called D again

_COMPARISONS = {"weka": J48Comparison}  # by selection rule, for those with a working of their own


def symbols_at(nodes: Nodes, node: int) -> Symbols:
    path = nodes.path(node)[1:]
    # A branch without rows is not in its parent's count table, so it takes no number.
    numbers = (np.count_nonzero(nodes.weight[step - branch_of(nodes, step)[1] : step + 1]) for step in path)
    return Symbols(tuple(map(int, numbers)) if len(path) <= DEEPEST_SYMBOL else ())


def node_steps(training: Training, nodes: Nodes, node: int, full: bool) -> Iterator[Step]:
    schema, settings, stop = training.schema, training.settings, Stop(nodes.stop[node])
    if settings.criterion.sums is Sums.GRADIENTS:
        yield from gradients.xgboost_node_steps(training, nodes, node, full)
        return
    if not nodes.weight[node]:
        yield Heading(schema.place(nodes, node), anchor=anchor_of(nodes, node))
        yield _unreached(schema, nodes, node)
        return
    symbols, sample = symbols_at(nodes, node), sample_at(training.matrix, nodes, node)
    yield Heading(
        say("tree.node", symbol=Math(symbols.rows), place=schema.place(nodes, node)),
        anchor=anchor_of(nodes, node),
    )
    rows, kind = _rows(training, sample), _COMPARISONS.get(settings.select, Comparison)
    if stop in (Stop.PURE, Stop.MAX_DEPTH, Stop.TOO_LIGHT, Stop.GIVEN):
        reason = kind.too_light(settings) if stop == Stop.TOO_LIGHT else _early_stop(training, stop)
        yield sentences(rows, reason, leaf_text(schema, nodes, node))
        return

    present = candidate_at(sample, nodes, node, settings.criterion) if stop == Stop.NOT else None
    if present is not None and not formulas.impurity(settings.criterion, sample.tally):
        tested = say("choice.present_alone", feature=Strong(schema.name(present.split.feature)))
        yield sentences(rows, _early_stop(training, Stop.PURE), say("tree.given_pure"), tested)
        return
    examination = examine(sample, settings, features_tried(sample, settings, nodes, node))
    comparison = kind(training, examination, symbols, present)
    yield Paragraph(rows)
    yield from _choice(comparison, full)
    if stop == Stop.NOT:
        if comparison.is_overruled:
            yield from comparison.present_beside_best(full)
        elif (nodes.stop == Stop.GIVEN).any() or (node == 0 and settings.root is not None):
            yield Paragraph(say("choice.present_is_best"))
        yield from _gaps_shared(comparison.present_partition)
    elif stop == Stop.MIN_GAIN and comparison.partitions:
        yield sentences(comparison.shortfall(), leaf_text(schema, nodes, node))
    else:
        key = "tree.inseparable" if comparison.is_inseparable else "tree.no_candidate"
        yield sentences(say(key), leaf_text(schema, nodes, node))


def _choice(comparison: Comparison, full: bool) -> Iterator[Step]:
    if not comparison.partitions:
        yield from () if comparison.is_inseparable else comparison.left_out()
        return
    yield from comparison.working(full)
    yield Heading(say("tree.choice", symbol=Math(comparison.symbols.rows)), 2)
    yield from comparison.grid(full)
    yield from comparison.verdict()


def _unreached(schema: Schema, nodes: Nodes, node: int) -> Paragraph:
    """A node with no rows: an empty branch of J48's, or part of a given tree."""
    if not nodes.is_leaf[node]:
        feature = Strong(schema.name(nodes.questions.feature[node]))
        return sentences(say("tree.unreached"), say("tree.unreached_test", feature=feature))
    reason = say("weka.empty" if nodes.stop[node] == Stop.EMPTY else "tree.unreached")
    return sentences(reason, say("tree.leaf", prediction=Strong(schema.prediction(nodes, node))))


def _rows(training: Training, sample: Sample) -> object:
    """Which rows are at a node, with any count and weight, and their classes or mean."""
    matrix, weighted = training.matrix, training.is_weighted
    described = makeup(sample.tally, training.schema.classes, weighted)
    note = say("tree.by_weight") if weighted else None
    if len(sample.flow) > MOST_LABELS:
        return sentences(say("tree.many_rows", rows=rows_text(sample.rows), makeup=described), note).text
    lines = sample.flow.row
    counts = np.ones(len(lines)) if matrix.count is None else matrix.count[lines]
    weights = [
        count_text(sample.weight(each), weighted) for each in (sample.relative_weights / counts).tolist()
    ]
    if weighted and len(set(weights)) == 1:
        note, weights = say("tree.equal_weights", weight=weights[0]), ["1"] * len(lines)
    labels = []
    for entry in np.argsort(lines, kind="stable").tolist():
        label = training.table.labels[lines[entry]]
        if counts[entry] != 1:
            label = say("tree.counted_row", label=label, count=int(counts[entry]))
        labels.append(
            label if weights[entry] == "1" else say("tree.part_of_row", share=weights[entry], label=label)
        )
    return sentences(say("tree.few_rows", n=int(counts.sum()), labels=labels, makeup=described), note).text


def _early_stop(training: Training, stop: Stop) -> Text:
    if stop == Stop.PURE:
        return say("tree.same_number" if training.regression else "tree.pure")
    if stop == Stop.MAX_DEPTH:
        return say("tree.max_depth", depth=training.settings.max_depth)
    return say("tree.given_end")


def leaf_text(schema: Schema, nodes: Nodes, node: int) -> object:
    """What a leaf predicts and, unless its rows agree, by which rule."""
    prediction, counts = Strong(schema.prediction(nodes, node)), nodes.counts[node]
    if nodes.cover is not None:
        return gradients.newton_leaf(nodes, node)
    if nodes.overruled[node]:
        by_rows = None
        if nodes.mean is None:
            by_rows = say("tree.overruled", prediction=schema.classes[int(counts.argmax())])
        return sentences(say("tree.given_leaf", prediction=prediction), by_rows).text
    if nodes.error is not None:
        return say("tree.mean_leaf" if nodes.error[node] else "tree.leaf", prediction=prediction)
    if np.count_nonzero(counts) <= 1:
        return say("tree.leaf", prediction=prediction)
    tied = [
        schema.classes[each] for each in np.flatnonzero(np.isclose(counts, counts.max(), rtol=1e-9, atol=0))
    ]
    if len(tied) > 1 and schema.prediction(nodes, node) != tied[0]:
        return say("tree.given_leaf", prediction=prediction)
    if len(tied) > 1:
        return say("tree.tied_leaf", classes=a_few(tied, 8), prediction=prediction)
    return say("tree.majority_leaf", prediction=prediction)


def _gaps_shared(partition: Partition | None) -> Iterator[Step]:
    if partition is not None and partition.missing:
        parts = [str(share) for share in shares(partition.sizes)]
        yield Paragraph(say("tree.gaps_shared", feature=partition.feature, shares=a_few(parts, 12)))


def comparison_steps(comparison: Comparison, full: bool) -> Iterator[Step]:
    """Every feature ranked, at the root."""
    training, sample = comparison.training, comparison.examination.sample
    described = makeup(sample.tally, training.schema.classes, training.is_weighted)
    yield sentences(
        say("choice.comparing", rows=rows_text(sample.rows), makeup=described),
        say("tree.by_weight") if training.is_weighted else None,
    )
    if full:
        yield from comparison.working(full, with_absent=False)
    if comparison.partitions:
        yield from comparison.grid(full)
    yield from comparison.left_out()
    yield from comparison.verdict()
