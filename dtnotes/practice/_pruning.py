"""The problems about pruning a tree."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

from dtnotes._api.dataset import Dataset
from dtnotes._api.learners import id3
from dtnotes._api.measures import entropy
from dtnotes._api.results import measurement_of, steps_of
from dtnotes._api.tree import Tree
from dtnotes._checking.by_hand import spans_by_hand
from dtnotes._checking.evaluated import ACCURACY
from dtnotes._checking.key import AnswerKey
from dtnotes._checking.paper import Span
from dtnotes._checking.slips import Slip
from dtnotes._messages import say
from dtnotes._support.seeds import Dice
from dtnotes._working.steps import Heading, Paragraph, Step

from . import _fairness
from ._problem import A_SHARE, Posing, Problem
from ._stories import Story


def pruning_problem(dice: Dice, story: Story) -> Problem:
    drawn = _fairness.for_pruning(dice)
    data = story.table(drawn.rows, drawn.features)
    validation = story.table(drawn.validation, drawn.features, first=len(data) + 1)
    grown = id3(data)
    pruned = grown.prune("reduced_error", validation=validation)
    rows = len(validation)
    hits = round(pruned.score(validation) * rows)

    def slips() -> list[Slip]:
        values = {
            "unpruned": grown.score(validation),
            "over_pruned": id3(data, max_depth=0).score(validation),
            "training_accuracy": pruned.score(data),
            "error_rate": 1 - hits / rows,
            "count": hits,
        }
        return [Slip(name, value) for name, value in values.items()]

    key = AnswerKey(hits / rows, slips, hint=say("practice.pruning_start"), called=ACCURACY, is_share=True)
    task = say("practice.pruning", target=data.target)
    hints = partial(_pruning_hints, "pruning", pruned)
    posing = Posing(story.about(len(data) + rows), task, key, hints, A_SHARE, given=grown, result=pruned)
    return Problem("pruning", data, pruned.explain(), f"{hits / rows:.3f}", posing, validation)


def loss_problem(dice: Dice, story: Story) -> Problem:
    drawn, pruned = _fairness.for_loss(dice)
    data = story.table(drawn.rows, drawn.features)
    return pose_loss(data, story.about(len(data)), pruned.alpha, pruned.leaves)


def pose_loss(data: Dataset, story: object, alpha: float, leaves: list[list[int]]) -> Problem:
    """`leaves` are the tallies of those that are left."""
    grown = id3(data)
    pruned = grown.prune("loss", alpha=alpha)
    sizes = list(map(sum, leaves))
    entropies = [float(entropy(leaf)) for leaf in leaves]

    def fit(entropies: Iterable[float]) -> float:
        return sum(size * each for size, each in zip(sizes, entropies, strict=True))

    left = fit(entropies)
    penalty = alpha * len(leaves)
    slips = [
        Slip("no_penalty", left),
        Slip("one_penalty", left + alpha),
        Slip("unweighted_leaves", sum(entropies) + penalty),
        Slip("unweighted_leaves", left / len(data) + penalty),
        Slip("natural_log", left * math.log(2) + penalty),
        Slip("unpruned", alpha * grown.leaves, message=say("practice.slip_unpruned_loss")),
        Slip("over_pruned", len(data) * float(entropy(data)) + alpha, message=say("practice.slip_leaf_loss")),
    ]
    key = AnswerKey(
        left + penalty,
        lambda: slips,
        hint=say("practice.loss_start"),
        by_hand=partial(_losses_by_hand, leaves, penalty),
        called=r"loss|cost|^c(?![a-z])|损失",
    )
    task = say("practice.pruning_loss", target=data.target, alpha=f"{alpha:g}")
    hints = partial(_pruning_hints, "loss", pruned)
    posing = Posing(story, task, key, hints, given=grown, result=pruned)
    return Problem("pruning_loss", data, pruned.explain(), f"{key.value:.3f}", posing)


def _losses_by_hand(leaves: list[list[int]], penalty: float) -> list[Span]:
    """What is lost in an entropy that is kept to three decimals is multiplied by the leaf's rows."""
    low = high = penalty
    for leaf in leaves:
        measurement = measurement_of(entropy(leaf))
        spans = [span.written(3) for span in spans_by_hand(measurement.measure, measurement.partition)]
        low += sum(leaf) * min(span.low for span in spans)
        high += sum(leaf) * max(span.high for span in spans)
    return [Span(low, high)]


def _pruning_hints(method: str, pruned: Tree) -> Iterator[list[Step]]:
    """`method` begins the names of the hints in practice.toml."""
    yield [Paragraph(say(f"practice.{method}_start"))]
    yield [Paragraph(say(f"practice.{method}_lowest"))]
    steps = steps_of(pruned.explain())
    starts = [position for position, step in enumerate(steps) if isinstance(step, Heading)]
    # The last two sections, on the root and on the result, hold the answer.
    for start, end in pairwise(starts[:-1]):
        yield [Heading(step.text, 2) if isinstance(step, Heading) else step for step in steps[start:end]]
    yield [Paragraph(say(f"practice.{method}_last"))]
