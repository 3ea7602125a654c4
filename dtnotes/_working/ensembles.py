"""An ensemble's working: its summary, its rounds, and why it gives one row its answer."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.forest import answers
from dtnotes._messages import Math, Strong, a_few, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.forest import Forest
from dtnotes._model.given_ensemble import GivenEnsemble
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.numbers import count_text, figure_text, quantity_text

from . import adaboost, bagging, given_ensemble, gradients, softmax
from .members import place_of_row, root_text, some
from .steps import Grid, Heading, Paragraph, Step
from .wording import and_more, sentences, votes_for

ALL_ROUNDS = 6  # an ensemble with more than this shows only its first rounds
FIRST_ROUNDS = 3
MOST_TREES = 10  # in a table


Columns: TypeAlias = list[tuple[object, Sequence[object]]]  # each with its heading, and a cell for each tree


def _adaboost_columns(model: AdaBoost) -> Columns:
    alphas = [figure_text(alpha) for alpha in model.weights]
    if model.training is None:
        return [(Math(r"\alpha"), alphas)]
    errors = [adaboost.number_text(each.error) for each in model.rounds]
    wrong = [count_text(rows) for rows in model.training_errors()]
    return [(Math("e"), errors), (Math(r"\alpha"), alphas), (say("adaboost.wrong"), wrong)]


def _given_columns(model: GivenEnsemble) -> Columns:
    if not model.has_weighted_vote:
        return []
    return [(say("vote.weight"), list(map(gradients.decimal, model.weights)))]


def _gradient_columns(model: GradientBoosting) -> Columns:
    if model.training is None:
        return []
    cells = [""] * len(model.nodes)
    for round_, this in enumerate(model.rounds):
        last_tree = model.trees_of(round_)[-1]  # a round's loss stands beside it
        cells[last_tree] = gradients.decimal(model.loss(this.new_scores))
    return [(say(f"boosting.{model.booster.loss.name}_column"), cells)]


@dataclass(frozen=True)
class _Kind:
    """How one kind of ensemble is worked."""

    member: str  # what a member is called, in the catalogue
    opening: Callable[[Any], Iterable[Step]]
    round: Callable[[Any, int, bool], Iterable[Step]]
    columns: Callable[[Any], Columns]  # of the summary


_KINDS = {
    Forest: _Kind("tree", lambda model: [bagging.opening(model)], bagging.tree_steps, lambda model: []),
    AdaBoost: _Kind(
        "round", lambda model: [adaboost.opening(model)], adaboost.round_steps, _adaboost_columns
    ),
    GivenEnsemble: _Kind("tree", given_ensemble.opening, given_ensemble.tree_steps, _given_columns),
    GradientBoosting: _Kind("round", gradients.opening, gradients.round_steps, _gradient_columns),
}


_SOFTMAX = _Kind("round", softmax.opening, softmax.round_steps, _gradient_columns)


def _kind(model: EnsembleModel) -> _Kind:
    return _SOFTMAX if model.trees_per_round > 1 else _KINDS[type(model)]


def _tree_names(model: EnsembleModel, tree: int) -> list[object]:
    """The cells that say which tree it is: its number, or its round and its class."""
    round_, position = divmod(tree, model.trees_per_round)
    if model.trees_per_round == 1:
        return [round_ + 1]
    return [round_ + 1, model.schema.classes[position]]


def _naming_header(model: EnsembleModel, member: str) -> list[object]:
    if model.trees_per_round == 1:
        return [say(f"ensemble.{member}")]
    return [say("ensemble.round"), say("softmax.class")]


def rounds_shown(model: EnsembleModel, count: int, full: bool) -> range:
    """Those of so many rounds whose working is given."""
    if count * model.trees_per_round <= ALL_ROUNDS:
        return range(count)
    first_few = max(FIRST_ROUNDS // model.trees_per_round, 1)
    return some(count, first_few, full)


def summary_steps(model: EnsembleModel, full: bool) -> Iterator[Step]:
    """A line for each tree: of a long ensemble, the first few and the last."""
    kind = _kind(model)
    count = len(model.nodes)
    yield Paragraph(say(f"ensemble.{model.method}", n=count, target=model.schema.target.name))
    if not count:
        has_stumps = isinstance(model, AdaBoost) and model.stumps
        yield Paragraph(say("adaboost.no_stump" if has_stumps else "ensemble.no_trees"))
        return
    columns = kind.columns(model)

    def cells(tree: int) -> list[object]:
        nodes = model.nodes[tree]
        return [
            *_tree_names(model, tree),
            root_text(model.schema, nodes),
            int(nodes.is_leaf.sum()),
            *(each[tree] for _, each in columns),
        ]

    labels = [*_naming_header(model, kind.member), say("ensemble.first_split")]
    header = [*labels, say("ensemble.leaves"), *(name for name, _ in columns)]
    if full or count <= MOST_TREES:
        rows = [cells(tree) for tree in range(count)]
    else:
        rows = [cells(tree) for tree in range(_first_trees(model))]
        rows.append(["…"] * len(header))
        rows.append(cells(count - 1))
    yield Grid(header, rows, labels=len(labels))


def _first_trees(model: EnsembleModel) -> int:
    """How many trees open a summary that is cut short. They end with a round, unless rounds are long."""
    wanted = MOST_TREES // 2
    if model.trees_per_round > wanted:
        return wanted
    rounds = math.ceil(wanted / model.trees_per_round)
    return rounds * model.trees_per_round


def round_steps(model: EnsembleModel, round_: int, full: bool) -> Iterator[Step]:
    kind = _kind(model)
    yield Heading(say(f"ensemble.{kind.member}_heading", number=round_ + 1), anchor=f"round-{round_ + 1}")
    if round_ == 0:
        yield from kind.opening(model)
    yield from kind.round(model, round_, full)


def all_steps(model: EnsembleModel, full: bool) -> Iterator[Step]:
    count = model.round_count
    if isinstance(model, AdaBoost):
        count = len(model.rounds)  # a round whose tree was dropped is worked too
    shown = rounds_shown(model, count, full)
    for round_ in shown:
        yield from round_steps(model, round_, full)
    yield Heading(say("ensemble.together"))
    if len(shown) < count:
        key = "ensemble.more_rounds" if model.trees_per_round == 1 else "softmax.more_rounds"
        yield sentences(say(key, n=count - len(shown), at=len(shown) + 1), say("working.ask_for_all"))
    yield from summary_steps(model, full)
    if isinstance(model, Forest):
        yield Heading(say("forest.out_of_bag_heading"))
        yield from bagging.out_of_bag_steps(model, full)
    elif isinstance(model, GivenEnsemble) and model.training is not None:
        yield from given_ensemble.answer_steps(model, full)
    elif isinstance(model, AdaBoost):
        yield from adaboost.closing(model, last_is_shown=len(shown) == count)


def why_steps(model: EnsembleModel, cells: Floats, full: bool) -> Iterator[Step]:
    """`cells` is one row, as features × 1."""
    said = [answers(nodes, cells).item() for nodes in model.nodes]
    if said:
        yield from _answer_grid(model, cells, said, full)
    if isinstance(model, GradientBoosting) and model.trees_per_round > 1:
        yield from softmax.sum_steps(model, said)
    elif isinstance(model, GradientBoosting):
        yield from gradients.sum_steps(model, sum(said))
    elif model.schema.classes:
        yield _vote(model, model.totals(cells))
    else:
        yield _mean(model, model.totals(cells))


def _answer_grid(model: EnsembleModel, cells: Floats, said: list[Any], full: bool) -> Iterator[Step]:
    """Where the row ends in each tree, and what that tree says."""
    schema = model.tree_schema
    header = [*_naming_header(model, "tree"), say("why.ends_at"), say("ensemble.says")]
    labels = len(header)
    if not schema.classes:
        labels -= 1  # what a tree says is then a number
    if model.has_weighted_vote:
        header.append(Math(r"\alpha") if isinstance(model, AdaBoost) else say("vote.weight"))
    rows = []
    for tree in some(len(said), MOST_TREES, full):
        answer = schema.classes[said[tree]] if schema.classes else quantity_text(said[tree])
        row = [*_tree_names(model, tree), place_of_row(schema, model.nodes[tree], cells), answer]
        if model.has_weighted_vote:
            row.append(figure_text(model.weights[tree]))
        rows.append(row)
    yield Grid(header, rows, labels=labels)
    yield from and_more("ensemble.more_trees", len(said) - len(rows))


def _mean(model: EnsembleModel, totals: Floats) -> Paragraph:
    predicted = quantity_text(model.decided(totals).item())
    total = quantity_text(totals.item())
    if model.has_weighted_vote:
        division = say("given_ensemble.mean_of", total=total, weight=gradients.decimal(sum(model.weights)))
    else:
        division = say("forest.mean_of", total=total, n=len(model.nodes))
    return sentences(
        division,
        say("ensemble.so", target=model.schema.target.name, prediction=Strong(predicted)),
    )


def _vote(model: EnsembleModel, totals: Floats) -> Paragraph:
    """`totals` is 1 × classes."""
    classes = model.schema.classes
    votes = [
        votes_for(figure_text(total), name)
        for total, name in zip(totals[0].tolist(), classes, strict=True)
        if total or len(classes) == 2
    ]
    tied = np.isclose(totals[0], totals.max(), rtol=1e-9, atol=0).sum() > 1
    predicted = classes[model.decided(totals).item()]
    if isinstance(model, AdaBoost):
        key = "adaboost.vote_is"
    elif model.has_weighted_vote:
        key = "vote.weighted_vote"
    else:
        key = "forest.vote_is"
    return sentences(
        say(key, votes=a_few(votes, 12)),
        say("ensemble.tied_vote") if tied else None,
        say("ensemble.so", target=model.schema.target.name, prediction=Strong(predicted)),
    )
