"""The working of a forest: each tree's sample and features, and the out-of-bag score."""

from collections.abc import Iterator

import numpy as np

from dtnotes._engine.examine import examine, features_tried, sample_at
from dtnotes._messages import Joined, Strong, a_few, say
from dtnotes._model.forest import Forest
from dtnotes._model.numbers import count_text, quantity_text, share_text
from dtnotes._model.scoring import score_of

from .members import at_node, first_lines, leaves_anchor, lower_splits, rival_steps, rule_bullets
from .steps import Grid, Paragraph, Step
from .wording import and_more, rows_text, sentences, votes_for

MOST_LABELS = 40  # a larger sample is described, and not listed
MOST_SPLITS = 7


def opening(forest: Forest) -> Paragraph:
    return sentences(
        say("forest.bootstrap" if forest.options["samples"] is None else "forest.given"),
        _features_tried(forest),
        say("forest.vote" if forest.schema.classes else "forest.mean"),
    )


def _features_tried(forest: Forest) -> object:
    if forest.own_features is not None:
        return say("forest.own_features")
    drawn = forest.settings.features_drawn
    if drawn is None:
        return say("forest.all_features")
    return say("forest.some_features", n=drawn, total=len(forest.schema.features))


def tree_steps(forest: Forest, tree: int, full: bool) -> Iterator[Step]:
    """One tree of the forest: its rows, the features drawn at its nodes, and its rules."""
    yield _sample(forest, tree, full)
    yield from _features_drawn(forest, tree, full)
    yield from _splits(forest, tree, full)
    yield Paragraph(say("ensemble.tree_says"), leaves_anchor(tree))
    yield from rule_bullets(forest.schema, forest.nodes[tree], full)


def _sample(forest: Forest, tree: int, full: bool) -> Paragraph:
    """The rows that were drawn for a tree and those left out: by their labels or, if many, by number."""
    table = forest.require_training().table
    bag = forest.bag
    drawn = forest.items(tree)  # positions in the bag, with repeats
    is_left_out = np.bincount(drawn, minlength=len(bag.line)) == 0
    if table.count is not None or (not full and len(drawn) > MOST_LABELS):
        size = rows_text(float(bag.rows[drawn].sum()))
        out_of_bag = share_text(float(bag.rows[is_left_out].sum()), table.size)
        return Paragraph(say("forest.sample_counted", rows=size, out=out_of_bag))

    listed = say("forest.sample_listed", labels=table.labels[np.sort(bag.line[drawn])].tolist())
    left_out = table.labels[np.sort(bag.line[is_left_out])].tolist()
    if not left_out:
        return sentences(listed, say("forest.none_out"))
    labels = left_out if full else a_few(left_out, MOST_LABELS)
    return sentences(listed, say("forest.out_listed", labels=labels))


def _features_drawn(forest: Forest, tree: int, full: bool) -> Iterator[Step]:
    schema = forest.schema
    nodes = forest.nodes[tree]
    training = forest.tree(tree).require_training()
    splits = np.flatnonzero(~nodes.is_leaf).tolist()
    if not training.settings.features_drawn or not splits:
        return
    rows = []
    for node in splits if full else splits[:MOST_SPLITS]:
        sample = sample_at(training.matrix, nodes, node)
        tried = features_tried(sample, training.settings, nodes, node) or ()
        test = schema.condition(nodes, int(nodes.first[node]))
        rows.append([schema.place(nodes, node), [schema.name(feature) for feature in tried], test])
    yield Grid([say("forest.node"), say("forest.drawn"), say("forest.best")], rows, labels=3)
    yield from and_more("forest.more_splits", len(splits) - len(rows))


def _splits(forest: Forest, tree: int, full: bool) -> Iterator[Step]:
    """How the splits that were tried score at each node. In brief, only at the root of given features."""
    nodes = forest.nodes[tree]
    has_own_features = forest.own_features is not None
    if not (full or has_own_features):
        return
    member = forest.tree(tree)
    training = member.require_training()
    settings = training.settings
    if has_own_features:
        yield Paragraph(say("forest.may_test", features=training.table.features))

    def rivals_at(node: int) -> Iterator[Step]:
        sample = sample_at(training.matrix, member.nodes, node)
        found = examine(sample, settings, features_tried(sample, settings, member.nodes, node))
        column = say(f"criteria.{settings.criterion.decrease_name}_column")
        return rival_steps(training, found, (member.nodes, node), column, lambda split: split.gain, full)

    if not nodes.is_leaf[0]:
        yield at_node(forest.schema, tree, nodes, 0)
        yield from rivals_at(0)
        yield from lower_splits(forest.schema, tree, nodes, rivals_at, full)


def out_of_bag_steps(forest: Forest, full: bool) -> Iterator[Step]:
    """What the trees that did not see a row say of it, and their score over all such rows."""
    count = len(forest.out_of_bag.line)
    if not count:
        yield Paragraph(say("ensemble.all_in_bag"))
        return
    has_classes = bool(forest.schema.classes)
    yield Paragraph(say("forest.out_of_bag" if has_classes else "forest.out_of_bag_mean"))

    rows = [_out_of_bag_row(forest, item) for item in first_lines(count, full)]
    header = [say("ensemble.row"), say("forest.voters")]
    if has_classes:
        header.append(say("forest.votes"))
    header += [say("forest.predicted"), say("forest.true")]
    yield Grid(header, rows, labels=len(header) if has_classes else 1)
    yield from and_more("ensemble.more_rows", count - len(rows))
    yield _out_of_bag_score(forest)


def _out_of_bag_row(forest: Forest, item: int) -> list[object]:
    """A row's label, how many trees left it out, and what they say. A wrong vote is in bold."""
    found = forest.out_of_bag
    classes = forest.schema.classes
    opening = [forest.require_training().table.labels[found.line[item]], found.voters[item]]
    truth = found.truth[item]
    predicted = found.predicted[item]
    if not classes:
        return [*opening, quantity_text(float(predicted)), quantity_text(float(truth))]

    counts = zip(found.votes[item].tolist(), classes, strict=True)
    votes = [votes_for(count_text(count), name) for count, name in counts if count]
    cells = [Joined(votes, say("common.comma")), classes[predicted], classes[truth]]
    if predicted != truth:
        return [*opening, *map(Strong, cells)]
    return [*opening, *cells]


def _out_of_bag_score(forest: Forest) -> Paragraph:
    found = forest.out_of_bag
    if forest.schema.classes:
        right = float(found.weight[found.truth == found.predicted].sum())
        result = say("forest.accuracy", accuracy=Strong(share_text(right, float(found.weight.sum()))))
    else:
        score = score_of(found.truth, found.predicted, found.weight, False)
        result = say("forest.r_squared", score=Strong(quantity_text(score)))
    never_out = forest.require_training().table.size - float(found.rows.sum())
    if never_out:
        return sentences(say("forest.never_out", n=count_text(never_out)), result)
    return sentences(result)
