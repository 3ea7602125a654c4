"""Answer keys for the numbers in one round of boosting: first from those numbers, then from an ensemble."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.boosting import LOG_LOSS
from dtnotes._engine.forest import answers
from dtnotes._messages import InputError, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._support.foreign import is_series
from dtnotes._working.adaboost import weight_of_line

from .answers import is_blank
from .key import AnswerKey
from .methods import BY_HAND, quotient
from .paper import EXACT, Paper, Span, papers, span_of
from .slips import Slip, plain_slips
from .verdict import Verdict, first_wrong, unreadable

Sums = tuple[float, float]  # of a group's residuals (its negative gradients), and of its curvatures
WeightedRow = tuple[float, bool]  # its weight, and whether the tree missed it

LEAST_WEIGHT = 0.01  # that three decimals are enough for


# Patterns for what students call each number, in lower case.
_ALPHA = "alpha|α|say|系数"
_WEIGHT = r"weight(?!ed)|^w(?![a-z])|权[值重]"
_PREDICTION = r"predict|^f_?\(?[1-9]|^ŷ|预测"


def _key(
    value: float, slips: Sequence[Slip], called: str, by_hand: Callable[[], Iterable[Span]] = list
) -> AnswerKey:
    return AnswerKey(
        value, lambda: [*slips, *plain_slips(value)], from_rounded_parts=True, by_hand=by_hand, called=called
    )


def _alpha(error: float, classes: int, rate: float, paper: Paper = EXACT) -> float:
    kept_error = paper.kept("error", error)
    if abs(kept_error - error) < error / 100:  # nobody would carry a tiny error as 0.001
        error = kept_error
    odds = paper.kept("odds", (1 - error) * (classes - 1) / error)
    return paper.kept("alpha", rate * paper.kept("odds", math.log(odds)) / 2)


def _new_weights(
    weight: float, missed: bool, error: float, classes: int, rate: float, rows: Sequence[WeightedRow]
) -> Iterator[float]:
    """A row's new weight in each way of working it with three decimals."""
    for paper in papers(["error", "odds", "alpha", "weight", "factor", "product"]):
        alpha = _alpha(error, classes, rate, paper)
        # The books move all the rows by α, or only the wrong ones or the right ones by twice as much.
        for up, down in ((alpha, -alpha), (2 * alpha, 0), (0, -2 * alpha)):
            factors = {True: paper.kept("factor", math.exp(up)), False: paper.kept("factor", math.exp(down))}
            moved = paper.kept("product", paper.kept("weight", weight) * factors[missed])
            # The normaliser is added up row by row, or from the totals of the wrong rows and the right ones.
            for terms in (rows, [(error, True), (1 - error, False)]):
                products = (paper.kept("weight", each) * factors[is_wrong] for each, is_wrong in terms)
                yield quotient(moved, sum(paper.kept("product", product) for product in products))
            if classes == 2 and rate == 1 and up == -down:
                yield moved / paper.kept("product", 2 * math.sqrt(error * (1 - error)))


def _new_predictions(before: float, leaf: float, rate: float) -> Iterator[float]:
    """A row's new prediction in each way of working it with three decimals."""
    for paper in papers(["before", "leaf", "step"]):
        start = paper.kept("before", before)
        # The residuals are taken from the start as it was written down, and may each lose a last digit.
        for lost in (-0.001, 0, 0.001):
            mean_residual = paper.kept("leaf", leaf + before - start + lost)
            yield start + paper.kept("step", rate * mean_residual)


def alpha_key(error: float, classes: int = 2, rate: float = 1) -> AnswerKey:
    """AdaBoost's α = ½ ln((1 − e)/e) + ½ ln(K − 1), times the rate, for a weighted error between 0 and 1.

    >>> alpha_key(0.3).judge(0.424).correct, alpha_key(0.3).judge(0.847).mistake
    (True, 'no_half')
    """
    alpha = _alpha(error, classes, rate)
    slips = [
        Slip("no_rate", alpha / rate, message=say("ensemble_slips.alpha_no_rate")),
        Slip("no_half", 2 * alpha),
        Slip("log2", alpha / math.log(2)),
        Slip("log2", 2 * alpha / math.log(2), variant="log2_no_half"),
        Slip("log10", alpha / math.log(10), variant="log10_alpha"),
        Slip("sign", -alpha, variant="sign_alpha"),
        Slip("two_classes", _alpha(error, 2, rate)),
        Slip("unfinished", error, variant="error_for_alpha"),
    ]

    def by_hand() -> list[Span]:
        return span_of(_alpha(error, classes, rate, paper) for paper in papers(["error", "odds", "alpha"]))

    return _key(alpha, slips, _ALPHA, by_hand)


def weight_key(
    weight: float,
    error: float,
    missed: bool,
    classes: int = 2,
    rows: Sequence[WeightedRow] = (),
    rate: float = 1,
) -> AnswerKey:
    """A row's weight after a round of AdaBoost: w·exp(α)/Z if the tree `missed` it, and else w·exp(−α)/Z.

    `rows` are all of them, if they are few enough for Z to be added up by hand.

    >>> weight_key(0.1, 0.3, True).judge("1/6").correct, weight_key(0.1, 0.3, True).judge(0.153).mistake
    (True, 'not_normalised')
    """
    alpha = _alpha(error, classes, rate)
    direction = 1 if missed else -1

    def moved(by: float) -> float:
        return weight * math.exp(direction * by)

    def normaliser(by: float) -> float:
        return error * math.exp(by) + (1 - error) * math.exp(-by)

    slips = [
        Slip(
            "no_rate",
            moved(alpha / rate) / normaliser(alpha / rate),
            message=say("ensemble_slips.alpha_no_rate"),
        ),
        Slip("not_normalised", moved(alpha)),
        # Some books move only the rows that were missed, or only the others, and by twice as much.
        Slip("not_normalised", moved(2 * alpha)),
        Slip("wrong_way", moved(-alpha) / normaliser(-alpha)),
        Slip("wrong_way", moved(-alpha) / normaliser(alpha)),
        Slip("wrong_way", moved(-alpha), variant="wrong_way_not_normalised"),
        Slip("no_half", moved(2 * alpha) / normaliser(2 * alpha), variant="no_half_in_weights"),
        Slip("log2", moved(alpha / math.log(2)) / normaliser(alpha / math.log(2))),
        Slip("unchanged", weight, variant="old_weight"),
    ]

    def by_hand() -> list[Span]:
        if weight < LEAST_WEIGHT:
            return []
        return span_of(_new_weights(weight, missed, error, classes, rate, rows))

    return _key(moved(alpha) / normaliser(alpha), slips, _WEIGHT, by_hand)


def prediction_key(
    before: float,
    leaf: float,
    rate: float,
    other_leaves: Sequence[Slip] = (),
    link: Callable[[float], float] = float,
) -> AnswerKey:
    """A row's prediction after a round of gradient boosting: the one `before`, plus the rate times its leaf.

    `other_leaves` are slips in the leaf's value. `link` turns the sum into the prediction, as for log odds.

    >>> prediction_key(7, -2, 0.1).judge(6.8).correct, prediction_key(7, -2, 0.1).judge(5).mistake
    (True, 'no_rate')
    """
    after = before + rate * leaf
    sums = [
        Slip("no_rate", before + leaf),
        *(Slip(each.name, before + rate * each.value, variant=each.variant) for each in other_leaves),
        Slip("sign", before - rate * leaf, variant="sign_residual"),
        Slip("unchanged", before, variant="old_prediction"),
        Slip("step_alone", rate * leaf),
        Slip("step_alone", leaf),
        Slip("rate_on_all", rate * (before + leaf)),
    ]
    slips = [Slip(each.name, link(each.value), variant=each.variant) for each in sums]

    def by_hand() -> list[Span]:
        return span_of(map(link, _new_predictions(before, leaf, rate)))

    return _key(link(after), [*slips, Slip("log_odds", after)], _PREDICTION, by_hand)


def _similarity(sums: Sums, l2: float) -> float:
    return quotient(sums[0] ** 2, sums[1] + l2)


def split_gain_key(left: Sums, right: Sums, l2: float, gamma: float = 0) -> AnswerKey:
    """XGBoost's gain as the library has it: G²/(H + λ) of the two sides, less that of the node.

    >>> key = split_gain_key((-10.5, 1), (6.5, 3), l2=1)
    >>> key.judge(62.49).correct, key.judge(31.24).mistake, key.judge(120.33).mistake
    (True, 'paper_half', 'no_lambda')
    """
    node = (left[0] + right[0], left[1] + right[1])

    def gain(penalty: float) -> float:
        return _similarity(left, penalty) + _similarity(right, penalty) - _similarity(node, penalty)

    slips = [
        Slip("paper_half", gain(l2) / 2),
        Slip("paper_half", gain(l2) / 2 - gamma),
        Slip("no_lambda", gain(0)),
        Slip("gamma_subtracted", gain(l2) - gamma),
        Slip("node_left_out", gain(l2) + _similarity(node, l2)),
    ]
    return _key(gain(l2), slips, "gain|增益")


def round_key(model: EnsembleModel, round_: int) -> AnswerKey:
    """The key for a round's one number: AdaBoost's α, the gain at XGBoost's one root, or else the loss."""
    if isinstance(model, AdaBoost) and model.errors[round_] > 0:
        return alpha_key(model.errors[round_], model.classes_held, model.rate)
    if not isinstance(model, GradientBoosting):
        raise InputError(say("check.no_round_number"))
    booster = model.booster
    this = model.rounds[round_]
    if booster.gamma is None or model.trees_per_round > 1:
        rows = model.require_training().table.size
        unscaled = this.scores + (this.new_scores - this.scores) / booster.rate
        loss = model.loss(this.new_scores)
        slips = [
            Slip("no_rate", model.loss(unscaled)),
            Slip("unchanged", model.loss(this.scores), variant="old_loss"),
            Slip("mean_loss", loss / rows),
        ]
        return AnswerKey(loss, lambda: slips, from_rounded_parts=True, called="loss|损失")
    if this.grown[0].is_leaf[0]:
        raise InputError(say("check.no_round_number"))
    left, right = model.root_sums(round_)
    return split_gain_key(left, right, booster.l2, booster.gamma)


def _weight_keys(model: AdaBoost, tree: int, lines: Iterable[int]) -> list[AnswerKey]:
    this = model.rounds[tree]
    if this.new_weights is None:
        raise InputError(say("check.no_round_number"))

    def row(line: int) -> WeightedRow:
        return float(weight_of_line(this.weights, line)), bool(this.wrong[line])

    rows = []
    if len(this.wrong) <= BY_HAND:
        rows = [row(line) for line in range(len(this.wrong))]
    error = float(this.error)
    return [
        weight_key(weight, error, missed, model.classes_held, rows, model.rate)
        for weight, missed in map(row, lines)
    ]


def _leaves_with(model: GradientBoosting, tree: int, l2: float, cover_factor: float = 1) -> Floats:
    """Each line's value in a tree, had its leaves been worked with another λ or a multiple of their cover."""
    nodes = model.nodes[tree]
    if nodes.mean is not None and nodes.cover is not None:
        residuals = nodes.mean * (nodes.cover + model.booster.l2)
        nodes = replace(nodes, mean=residuals / np.maximum(nodes.cover * cover_factor + l2, 1e-300))
    return answers(nodes, model.matrix.cells)


def _probability_keys(model: GradientBoosting, round_: int) -> Callable[[int, int], AnswerKey]:
    """For three classes or more: the key to a class's probability after a round, from its code and a line."""
    booster = model.booster
    this = model.rounds[round_]
    softmax = booster.loss.prediction
    factor = booster.curvature_factor(model.trees_per_round)
    leaves = (this.new_scores - this.scores) / booster.rate

    def with_leaves(l2: float, cover_factor: float) -> Floats:
        others = [_leaves_with(model, tree, l2, cover_factor) for tree in model.trees_of(round_)]
        return softmax(this.scores + booster.rate * np.array(others))

    # Each slip comes with its values as classes × lines.
    slips = [
        (Slip("no_rate", 0), softmax(this.scores + leaves)),
        (Slip("no_lambda", 0), with_leaves(0, 1)),
        (
            Slip("no_class_factor", 0, message=say("ensemble_slips.no_class_factor", factor=str(factor))),
            with_leaves(booster.l2, float(1 / factor)),
        ),
        (Slip("sign", 0, variant="sign_residual"), softmax(this.scores - booster.rate * leaves)),
        (Slip("unchanged", 0, variant="old_prediction"), softmax(this.scores)),
        (Slip("log_odds", 0, message=say("ensemble_slips.no_softmax")), this.new_scores),
        (
            Slip("two_classes", 0, message=say("ensemble_slips.logistic")),
            LOG_LOSS.prediction(this.new_scores),
        ),
        (
            Slip("not_normalised", 0, message=say("ensemble_slips.softmax_not_normalised")),
            np.exp(np.minimum(this.new_scores, 700)),
        ),
    ]
    probabilities = softmax(this.new_scores)

    def key(code: int, line: int) -> AnswerKey:
        own = [replace(slip, value=values.item(code, line)) for slip, values in slips]
        return _key(probabilities.item(code, line), own, _PREDICTION)

    return key


def _line_keys(model: EnsembleModel, tree: int, lines: Iterable[int]) -> list[AnswerKey]:
    if isinstance(model, AdaBoost):
        return _weight_keys(model, tree, lines)
    if not isinstance(model, GradientBoosting):
        raise InputError(say("check.no_round_number"))
    booster = model.booster
    scores = model.rounds[tree].scores
    leaves = answers(model.nodes[tree], model.matrix.cells)
    plain = _leaves_with(model, tree, l2=0)

    def link(score: float) -> float:
        return float(booster.loss.prediction(np.array([score]))[0])

    return [
        prediction_key(
            scores.item(at), leaves.item(at), booster.rate, [Slip("no_lambda", plain.item(at))], link
        )
        for at in lines
    ]


def is_by_row(answer: object) -> bool:
    if isinstance(answer, np.ndarray):
        return answer.ndim > 0
    return isinstance(answer, list | tuple | Mapping) or is_series(answer)


def check_rows(model: EnsembleModel, tree: int, answer: object, decimals: int | None) -> Verdict:
    """`answer` lists a value for every row, or maps some rows' labels to theirs."""
    labels = list(model.require_training().table.labels)
    given = by_line(labels, answer)
    if isinstance(given, Verdict):
        return given
    if isinstance(model, GradientBoosting) and model.trees_per_round > 1:
        return first_wrong(_class_verdicts(model, tree, given, decimals))
    return check_lines(labels, given, _line_keys(model, tree, given), decimals)


def by_line(labels: Sequence[object], answer: Any) -> dict[int, object] | Verdict:
    """The values of a list or of a dict, by the position of their row; or why they cannot be matched."""
    if isinstance(answer, Mapping):
        positions = {str(label): line for line, label in enumerate(labels)}
        unknown = [label for label in answer if str(label) not in positions]
        if unknown:
            return unreadable(say("check.no_such_row", label=unknown[0]))
        return {positions[str(label)]: value for label, value in answer.items()}
    given = dict(enumerate(answer))
    if given and len(given) != len(labels):
        return unreadable(say("check.one_for_each_row", n=len(labels), given=len(given)))
    return given


def check_lines(
    labels: Sequence[object], given: Mapping[int, object], keys: Iterable[AnswerKey], decimals: int | None
) -> Verdict:
    """`keys` go with the values that are `given`."""
    return first_wrong(
        (say("check.at_row", label=labels[line]), replace(key, decimals=decimals).judge(value))
        for (line, value), key in zip(given.items(), keys, strict=True)
    )


def _class_verdicts(
    model: GradientBoosting, round_: int, given: Mapping[int, object], decimals: int | None
) -> Iterator[tuple[object, Verdict]]:
    """`given` has some lines' probabilities: a list with all the classes', or a dict with some."""
    classes = model.schema.classes
    codes = {str(name): code for code, name in enumerate(classes)}
    labels = model.require_training().table.labels
    key = _probability_keys(model, round_)
    for line, row in given.items():
        by_class = _by_class(row, list(codes))
        if by_class is None:
            yield (
                None,
                unreadable(say("ensemble_slips.one_for_each_class", n=len(classes), classes=list(classes))),
            )
            return
        for name, value in by_class.items():
            verdict = replace(key(codes[name], line), decimals=decimals).judge(value)
            yield say("ensemble_slips.at_class", label=labels[line], name=name), verdict


def _by_class(row: Any, classes: list[str]) -> dict[str, object] | None:
    """None unless it is a value for each class, or a dict from some of them."""
    if is_blank(row):
        return dict.fromkeys(classes)
    if isinstance(row, Mapping):
        named = {str(name): value for name, value in row.items()}
        return named if named.keys() <= set(classes) else None
    if is_by_row(row) and len(row) == len(classes):
        return dict(zip(classes, row, strict=True))
    return None
