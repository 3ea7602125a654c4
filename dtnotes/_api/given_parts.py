"""Ensembles from given parts: given trees, or only what they say."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from dtnotes._exact import as_meant
from dtnotes._messages import InputError, excerpt, say
from dtnotes._model.alone import meaning_of
from dtnotes._model.given_ensemble import GivenEnsemble
from dtnotes._model.given_parts import HALF, Ballot, GivenRound
from dtnotes._model.majority import MOST_VOTERS, Majority
from dtnotes._support.arguments import as_list, is_list, is_number, size, whole_number
from dtnotes._tables.numerals import number
from dtnotes._working.given_parts import round_steps, vote_steps
from dtnotes._working.majority import majority_steps

from .dataset import Data, table_of
from .ensemble import Ensemble
from .given_members import listed_trees, members_alone, members_on
from .results import Report

if TYPE_CHECKING:
    import pandas as pd


class RoundReport(Report):
    """A given round of AdaBoost. `float()` is α, and `frame` has the new "weight" of a row."""

    def __init__(self, given: GivenRound) -> None:
        super().__init__(partial(round_steps, given), partial(_round_frame, given), given.alpha)
        self.given = given


class Vote(Report):
    """A vote among given outputs. `frame` lists them, and `float()` is their mean."""

    def __init__(self, ballot: Ballot) -> None:
        mean = float(ballot.mean) if ballot.has_mean else None
        super().__init__(partial(vote_steps, ballot), partial(_vote_frame, ballot), mean)
        self.ballot = ballot

    @property
    def majority(self) -> object:
        """The class with the most votes. For probabilities, True if that is their class."""
        return None if self.ballot.kind == "quantities" else self.ballot.winners[0]

    @property
    def mean(self) -> float | None:
        """The weighted mean of the outputs, if they are numbers."""
        return self._score

    @property
    def by_mean(self) -> bool | None:
        """For probabilities, True if their mean is above ½."""
        return self.ballot.mean > HALF if self.ballot.kind == "probabilities" else None


class MajorityReport(Report):
    """`float()` is the chance that the vote is wrong, and `frame` has that of each number of wrong trees."""

    def __init__(self, majority: Majority) -> None:
        steps = partial(majority_steps, majority)
        frame = partial(_majority_frame, majority)
        super().__init__(steps, frame, float(majority.value))
        self.majority = majority


def given_ensemble(
    trees: Iterable[Any], data: "Data | None" = None, *, weights: Iterable[float] | None = None
) -> Ensemble:
    """Trees that are given. They vote for a class, or their numbers are averaged.

    A tied vote goes to the first class.

    Parameters
    ----------
    trees : list
        Each is a Tree, or anything else that `given_tree` takes, or the name of a column of `data` that
        holds a model's predictions.
    data : Dataset or DataFrame, optional
        The rows to send down them. With none, the features, values and classes are those that they name.
    weights : list, optional
        Each tree's say, above 0. By default they are equal.

    Examples
    --------
    >>> sky = {"sky": {"sunny": "go", "rainy": "stay"}}
    >>> wind = {"wind": {"< 20": "go", ">= 20": "stay"}}
    >>> given_ensemble([sky, wind], weights=[1, 2]).predict({"sky": "sunny", "wind": 30}).item()
    'stay'
    """
    listed = listed_trees("trees", trees)
    tree_weights = [float(weight) for weight in given_weights(weights, len(listed))]
    if 0 in tree_weights:
        raise InputError(say("given_ensemble.no_say"))
    members = members_alone(listed) if data is None else members_on(listed, table_of(data))
    classifies = [bool(member.schema.classes) for member in members]
    if any(classifies) and not all(classifies):
        raise InputError(say("given_ensemble.two_tasks"))
    return Ensemble(GivenEnsemble.of(members, tree_weights))


def adaboost_round(
    right: Iterable[bool] | Mapping[bool, int] | float, *, weights: Iterable[float] | None = None
) -> RoundReport:
    """One round of AdaBoost, from which rows a classifier gets right: its error e, α, and the new weights.

    α = ½ ln((1 − e) / e). A wrong row's weight is multiplied by exp(α) and a right one's by exp(−α), and all
    are then scaled to add up to 1. `float()` gives α, and `frame` has the new "weight" of a row.

    Parameters
    ----------
    right : list, dict or float
        True or False for each row; or how many are of each, {True: 429, False: 143}; or the accuracy.
    weights : list, optional
        For a list of rows, their weights before the round. By default they are equal.

    Examples
    --------
    >>> first = adaboost_round([True, True, False, True])
    >>> round(float(first), 3), first.frame["weight"].round(3).tolist()
    (0.549, [0.167, 0.167, 0.5, 0.167])
    """
    if is_list(right):
        given = _round_of_rows(right, weights)
    elif weights is not None:
        raise InputError(say("vote.weights_need_rows"))
    elif isinstance(right, Mapping):
        given = _round_of_counts(right)
    else:
        given = _round_of_accuracy(right)
    # Either way α would be infinite.
    if given.error == 0:
        raise InputError(say("vote.all_right"))
    if given.error == 1:
        raise InputError(say("vote.all_wrong"))
    return RoundReport(given)


def _is_right(value: object) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise _not_right_or_wrong(value)
    return bool(value)


def _not_right_or_wrong(value: object) -> InputError:
    return InputError(say("vote.bad_right", value=excerpt(repr(value))))


def _round_of_rows(rows: Any, weights: object) -> GivenRound:
    right = [_is_right(row) for row in rows]
    if not right:
        raise _not_right_or_wrong(right)
    given = given_weights(weights, len(right))
    total = sum(given, Fraction(0))
    scaled = [weight / total for weight in given]
    given_total = None if weights is None else total
    return GivenRound("rows", right, count=[1] * len(right), weights=scaled, given_total=given_total)


def _round_of_counts(counts: Mapping[Any, Any]) -> GivenRound:
    given = {_is_right(key): whole_number("right", count, 0) for key, count in counts.items()}
    right = given.get(True, 0)
    wrong = given.get(False, 0)
    if right + wrong == 0:
        raise _not_right_or_wrong(counts)
    weight = Fraction(1, right + wrong)  # of each row
    return GivenRound("counts", [True, False], count=[right, wrong], weights=[weight, weight])


def _round_of_accuracy(accuracy: Any) -> GivenRound:
    if not is_number(accuracy) or not 0 <= accuracy <= 1:
        raise _not_right_or_wrong(accuracy)
    share = size("right", accuracy)
    weights = [share, 1 - share]
    return GivenRound("accuracy", [True, False], count=[1, 1], weights=weights, given_total=Fraction(1))


def given_weights(weights: Any, count: int) -> list[Fraction]:
    """So many weights, none below 0 and not all 0. None gives each a weight of 1."""
    if weights is None:
        return [Fraction(1)] * count
    listed = as_list(weights)
    if len(listed) != count:
        raise InputError(say("vote.weights_length", n=count))
    exact = [size("weights", weight) for weight in listed]
    if not any(exact):
        raise InputError(say("vote.no_weight"))
    return exact


def _round_frame(given: GivenRound) -> "pd.DataFrame":
    from dtnotes._frames.writing import labelled

    columns: dict[str, list[Any]] = {}
    if given.form == "rows":
        columns["right"] = list(given.right)
    elif given.form == "counts":
        columns["rows"] = list(given.count)
    columns["before"] = list(map(float, given.weights))
    columns["weight"] = list(map(float, given.new_weights))
    return labelled(columns, given.labels, "row" if given.form == "rows" else "right")


def vote(outputs: Iterable[object], *, weights: Iterable[float] | None = None) -> Vote:
    """Combine what several trees say of one row: by their majority and, for numbers, by their mean.

    The result has `majority`, `mean` and `by_mean`. For probabilities, True stands for their class, which
    needs more than ½. A tie among classes goes to the first in sorted order.

    Parameters
    ----------
    outputs : list
        Each tree's class, or its probability of one class, or the quantity that it predicts.
    weights : list, optional
        Each tree's say, such as its α. By default they are equal.

    Examples
    --------
    >>> both = vote([0.1, 0.6, 0.7])
    >>> both.majority, round(both.mean, 3), both.by_mean
    (True, 0.467, False)
    >>> vote(["yes", "no", "no"], weights=[1.2, 0.4, 0.5]).majority
    'yes'
    """
    listed = [each.item() if isinstance(each, np.generic) else each for each in as_list(outputs)]
    if not listed or not all(isinstance(each, str | bool) or is_number(each) for each in listed):
        raise InputError(say("vote.bad_outputs"))
    return Vote(_ballot(_spelled_alike(listed), given_weights(weights, len(listed))))


def _spelled_alike(outputs: list[Any]) -> list[Any]:
    """Numbers in quotation marks are numbers, and "Yes" and "yes" are one class."""
    texts = [each for each in outputs if isinstance(each, str)]
    if not texts:
        return outputs
    if len(texts) == len(outputs) and all(text.isdigit() for text in texts):
        return outputs  # the names of classes

    numbers: list[Any] = [number(each) if isinstance(each, str) else each for each in outputs]
    if all(map(is_number, numbers)):
        are_whole = all(each == int(each) for each in numbers)
        return list(map(int, numbers)) if are_whole else numbers

    first_spelling: dict[object, str] = {}
    for text in texts:
        first_spelling.setdefault(meaning_of(text), text)
    return [first_spelling[meaning_of(each)] if isinstance(each, str) else each for each in outputs]


def _ballot(outputs: list[Any], weights: list[Fraction]) -> Ballot:
    """Decide whether the outputs are classes, probabilities or quantities."""
    if all(isinstance(each, Integral) for each in outputs):
        # Numbers that all differ have no majority. Unless they are consecutive, they are no codes either.
        all_differ = len(set(outputs)) == len(outputs)
        leave_gaps = max(outputs) - min(outputs) >= len(outputs)
        if len(outputs) > 2 and all_differ and leave_gaps:
            return Ballot("quantities", list(map(Fraction, outputs)), weights, [])
        return Ballot("classes", outputs, weights, sorted(set(outputs)))
    if not all(map(is_number, outputs)):
        return Ballot("classes", outputs, weights, sorted(set(outputs), key=str))

    numbers = [each if isinstance(each, Fraction) else as_meant(float(each)) for each in outputs]
    if all(0 <= each <= 1 for each in numbers):
        return Ballot("probabilities", numbers, weights, [False, True])
    if all(each.denominator == 1 for each in numbers):  # 2.0 is read as 2 is
        return _ballot(list(map(int, numbers)), weights)
    return Ballot("quantities", numbers, weights, [])


def _vote_frame(ballot: Ballot) -> "pd.DataFrame":
    from dtnotes._frames.writing import labelled

    outputs = list(ballot.outputs)
    if ballot.kind != "classes":
        outputs = list(map(float, outputs))
    columns = {"output": outputs, "weight": list(map(float, ballot.weights))}
    return labelled(columns, range(1, len(outputs) + 1), "tree")


def majority_error(trees: int, error: float) -> MajorityReport:
    """The chance that a vote between two classes is wrong, if the trees err independently.

    It is Σ C(n, k) eᵏ (1 − e)ⁿ⁻ᵏ over k > n/2. A coin decides a tie, so k = n/2 counts by half.

    Parameters
    ----------
    trees : int
        How many vote, up to 1,000.
    error : float
        The chance that each is wrong.

    Examples
    --------
    >>> float(majority_error(3, 0.4))
    0.352
    """
    count = whole_number("trees", trees, 1)
    if count > MOST_VOTERS:
        raise InputError(say("majority.too_many", most=f"{MOST_VOTERS:,}", n=f"{count:,}"))
    if not is_number(error) or not 0 <= error <= 1:
        raise InputError(say("majority.bad_error", value=excerpt(repr(error))))
    # The powers of a longer fraction would have thousands of digits that nothing shows.
    return MajorityReport(Majority(count, size("error", error).limit_denominator(10**12)))


def _majority_frame(majority: Majority) -> "pd.DataFrame":
    from dtnotes._frames.writing import labelled

    counts = range(majority.trees + 1)
    return labelled({"chance": [float(majority.chance(wrong)) for wrong in counts]}, counts, "wrong")
