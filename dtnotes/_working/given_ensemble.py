"""The working of an ensemble of given trees: each one's rules, and what they all say of each row."""

from collections.abc import Iterator

from dtnotes._engine.forest import answers
from dtnotes._messages import Strong, say
from dtnotes._model.given_ensemble import GivenEnsemble
from dtnotes._model.numbers import quantity_text

from .gradients import decimal
from .members import line_grid, rule_bullets, some
from .steps import Paragraph, Step
from .wording import and_more, sentences

MOST_TREES = 8  # that have a column in the table of answers


def opening(model: GivenEnsemble) -> Iterator[Step]:
    if model.schema.classes:
        rule = say("given_ensemble.weighted_vote" if model.has_weighted_vote else "forest.vote")
    else:
        rule = say("given_ensemble.weighted_mean" if model.has_weighted_vote else "given_ensemble.mean")
    yield sentences(say("given_ensemble.opening"), rule)


def tree_steps(model: GivenEnsemble, tree: int, full: bool) -> Iterator[Step]:
    weight = None
    if model.has_weighted_vote:
        weight = say("given_ensemble.weight", weight=decimal(model.weights[tree]))
    yield sentences(weight, say("ensemble.tree_says"))
    yield from rule_bullets(model.schema, model.nodes[tree], full)


def answer_steps(model: GivenEnsemble, full: bool) -> Iterator[Step]:
    """For each row of the table, each tree's answer and then the ensemble's."""
    training = model.require_training()
    classes = model.schema.classes
    cells = training.matrix.cells
    shown = some(len(model.nodes), MOST_TREES, full)
    said = [answers(model.nodes[tree], cells) for tree in shown]
    decided = model.decided(model.totals(cells))

    def text(answer: float) -> object:
        return classes[int(answer)] if classes else quantity_text(answer)

    def row(line: int) -> list[object]:
        by_tree = [text(each.item(line)) for each in said]
        return [*by_tree, Strong(text(decided.item(line)))]

    header = [say("given_ensemble.tree_column", number=tree + 1) for tree in shown]
    header.append(say("given_ensemble.vote_column" if classes else "given_ensemble.mean_column"))
    yield Paragraph(say("given_ensemble.answers"))
    yield from line_grid(training.table, header, row, full)
    yield from and_more("ensemble.more_trees", len(model.nodes) - len(shown))
