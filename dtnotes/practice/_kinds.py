"""The kinds of problem, and what a seed gives. `_growing`, `_pruning` and `_bagging` have the longer ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from numbers import Integral
from statistics import fmean

from dtnotes._api.dataset import Dataset, load, table_of
from dtnotes._api.ensemble_learners import adaboost, gradient_boosting
from dtnotes._api.measures import entropy, gain_ratio, gini, information_gain, squared_error
from dtnotes._api.results import Calculation, Working
from dtnotes._checking.check import answer_key
from dtnotes._checking.key import AnswerKey
from dtnotes._checking.round_keys import prediction_key, weight_key
from dtnotes._checking.slips import Slip
from dtnotes._checking.thresholds import Thresholds
from dtnotes._exact import Exact, decimal_text, midpoint
from dtnotes._messages import InputError, Math, say
from dtnotes._model.numbers import decimals, figure_text
from dtnotes._support.arguments import one_of
from dtnotes._support.seeds import Dice
from dtnotes._tables import Column
from dtnotes._working.expressions import Figure, Over, Plus
from dtnotes._working.steps import Equation, Grid, Line, Paragraph, Step
from dtnotes._working.wording import book_symbols

from . import _bagging, _fairness, _growing, _pruning
from ._fairness import MARGIN, DrawnRows, Stump
from ._problem import A_SHARE, Posing, Problem, calculating, three_decimals
from ._stories import NUMERIC, STORIES, THREE_CLASSES, Story

_CLASSES = range(3)
_OPPOSITE = {"precision": "recall", "recall": "precision"}
_CALLED = {"precision": r"precision|^p\b|精确率|查准率", "recall": r"recall|^r\b|召回率|查全率"}
_MEASURES: dict[str, Callable[[Dataset, str], Calculation]] = {
    "gain": information_gain,
    "gain_ratio": gain_ratio,
    "gini": gini,
    "threshold": information_gain,
    "regression": squared_error,
}


def pose_entropy(data: Dataset, story: object) -> Problem:
    task = say("practice.entropy", target=data.target, **book_symbols())
    return calculating("entropy", data, entropy(data), story, task)


def pose_split(kind: str, data: Dataset, story: object, asked: int = 0, value: str | None = None) -> Problem:
    """About the feature at position `asked`. For a Gini index, `value` is set against the rest."""
    feature = str(data.features[asked])
    words = {"target": data.target, "feature": feature, **book_symbols()}
    if value is None:
        return calculating(
            kind, data, _MEASURES[kind](data, feature), story, say(f"practice.{kind}", **words)
        )
    task = say("practice.gini_of_value", value=value, **words)
    return calculating(kind, data, gini(data, feature, at=[value]), story, task)


def entropy_problem(dice: Dice, story: Story) -> Problem:
    drawn = _fairness.for_entropy(dice)
    return pose_entropy(story.table(drawn.rows, drawn.features, drawn.target), story.about(len(drawn.rows)))


def _split_problem(kind: str, story: Story, drawn: DrawnRows) -> Problem:
    data = story.table(drawn.rows, drawn.features, drawn.target)
    value = None
    if kind == "gini" and drawn.value is not None:
        value = story.values(drawn.features[drawn.asked])[drawn.value]
    return pose_split(kind, data, story.about(len(data)), drawn.asked, value)


def gain_problem(dice: Dice, story: Story) -> Problem:
    return _split_problem("gain", story, _fairness.for_split(dice, "information_gain"))


def gain_ratio_problem(dice: Dice, story: Story) -> Problem:
    return _split_problem("gain_ratio", story, _fairness.for_split(dice, "gain_ratio"))


def gini_problem(dice: Dice, story: Story) -> Problem:
    return _split_problem("gini", story, _fairness.for_split(dice, "gini"))


def threshold_problem(dice: Dice, story: Story) -> Problem:
    return _split_problem("threshold", story, _fairness.for_threshold(dice, story))


def regression_problem(dice: Dice, story: Story) -> Problem:
    return _split_problem("regression", story, _fairness.for_regression(dice, story))


def missing_problem(dice: Dice, story: Story) -> Problem:
    drawn = _fairness.for_missing(dice)
    data = story.table(drawn.rows, drawn.features)
    return pose_missing(data, story.about(len(data)), _fairness.gain_of(drawn.rows, 0))


def pose_missing(data: Dataset, story: object, as_value: float) -> Problem:
    """About the first feature. `as_value` is its gain if a gap is taken for one more value."""
    solution = information_gain(data, data.features[0])
    usual = answer_key(solution)
    slip = Slip("gap_as_value", as_value, message=say("practice.gap_as_value"))
    key = replace(usual, find_slips=lambda: [*usual.find_slips(), slip])
    task = say("practice.missing", target=data.target, feature=data.features[0])
    return calculating("missing", data, solution, story, task, key)


def _readings(lines: Sequence[Sequence[int]], asked: int) -> dict[str, Fraction]:
    """The answer, read along line `asked`, and each misreading. Any change here moves the seeds."""
    hits = lines[asked][asked]
    total = sum(map(sum, lines))
    return {
        "answer": Fraction(hits, sum(lines[asked])),
        "crosswise": Fraction(hits, sum(line[asked] for line in lines)),
        "overall_accuracy": Fraction(sum(lines[each][each] for each in _CLASSES), total),
        "over_all_rows": Fraction(hits, total),
        "share_wrong": 1 - Fraction(hits, sum(lines[asked])),
    }


def _draw(dice: Dice, asked: int) -> list[list[int]]:
    """Counts in which neighbouring classes are confused most, and no two readings are near each other."""
    ranges = [(9, 40), (1, 12), (0, 4)]
    while True:
        lines = [[dice.between(*ranges[abs(one - other)]) for other in _CLASSES] for one in _CLASSES]
        values = _readings(lines, asked).values()
        if all(abs(one - other) > MARGIN for one, other in combinations(values, 2)):
            return lines


def _confusion_data(story: Story, counts: Sequence[Sequence[int]]) -> Dataset:
    """A line for each true class and each prediction, with its count."""
    target = story.heading(THREE_CLASSES)
    classes = story.values(THREE_CLASSES)
    predicted = str(say("practice.predicted"))
    rows = str(say("practice.row_count"))
    cells = list(product(_CLASSES, repeat=2))
    columns: dict[str, Sequence[object]] = {
        predicted: [classes[guess] for _, guess in cells],
        rows: [counts[true][guess] for true, guess in cells],
        target: [classes[true] for true, _ in cells],
    }
    return load(
        columns, target=target, index=False, count=rows, ordered={predicted: classes, target: classes}
    )


def _confusion_grid(classes: Sequence[str], counts: Sequence[Sequence[int]]) -> Grid:
    header = [say("evaluation.true_class"), *(say("evaluation.predicted", name=name) for name in classes)]
    return Grid(header, [[name, *line] for name, line in zip(classes, counts, strict=True)])


def confusion_problem(dice: Dice, story: Story) -> Problem:
    measure = dice.choice(["precision", "recall"])
    asked = dice.below(len(_CLASSES))
    lines = _draw(dice, asked)
    counts = lines
    if measure == "precision":  # which is read down a column
        counts = [list(column) for column in zip(*lines, strict=True)]
    data = _confusion_data(story, counts)
    classes = story.values(THREE_CLASSES)

    readings = _readings(lines, asked)
    value = readings.pop("answer")
    readings[_OPPOSITE[measure]] = readings.pop("crosswise")
    words = {"target": data.target, "name": classes[asked]}
    slips = [
        Slip(name, float(each), message=say(f"practice.slip_{name}", **words))
        for name, each in readings.items()
    ]
    hints = [say(f"practice.{measure}_hint", **words), say("practice.confusion_hint", **words)]
    key = AnswerKey(float(value), lambda: slips, hint=hints[0], called=_CALLED[measure], is_share=True)
    posing = Posing(
        story.about(len(data)),
        say(f"practice.{measure}", **words),
        key,
        hints=lambda: ([Paragraph(hint)] for hint in hints),
        form=A_SHARE,
        table=_confusion_grid(classes, counts),
    )
    solution = Working(partial(_working, measure, classes[asked], lines[asked], asked))
    return Problem("confusion", data, solution, three_decimals(key), posing)


def _working(measure: str, name: str, line: Sequence[int], asked: int, full: bool) -> Iterator[Step]:
    hits = Figure.of(line[asked])
    figure, is_rounded = decimals(Exact.of(Fraction(line[asked], sum(line))), 3)
    yield Paragraph(say(f"practice.{measure}_working", name=name, hits=line[asked], n=sum(line)))
    forms = [Over(hits, Plus(*map(Figure.of, line))), Over(hits, Figure.of(sum(line)))]
    result = Line("≈" if is_rounded else "=", Figure.of(figure, rounded=is_rounded))
    yield Equation(Math(measure[0].upper()), [*(Line("=", form) for form in forms), result])


def _hints(kind: str, **words: object) -> Iterator[list[Step]]:
    for step in ("start", "stump", "last"):
        yield [Paragraph(say(f"practice.{kind}_{step}", **words))]


def _numbers(column: Column) -> list[float]:
    return [float(column.value_at(row) or 0) for row in range(len(column.cells))]


def _threshold(data: Dataset, cut: int) -> str:
    """The one that has the first `cut` of these ordered rows below it."""
    numbers = _numbers(table_of(data).columns[0])
    return decimal_text(midpoint(numbers[cut - 1], numbers[cut]))


def _stump_thresholds(data: Dataset, cut: int) -> Thresholds:
    numbers = _numbers(table_of(data).columns[0])
    return Thresholds(str(data.features[0]), numbers, lambda at: numbers[cut - 1] <= at < numbers[cut])


def adaboost_problem(dice: Dice, story: Story) -> Problem:
    rows, weights, stump = _fairness.for_adaboost(dice, story)
    data = story.table(rows, [NUMERIC], weights=[weight / 100 for weight in weights])
    heavier = max(stump.missed, key=weights.__getitem__)
    return pose_adaboost(data, story.about(len(data)), weights, stump, heavier)


def pose_adaboost(data: Dataset, story: object, weights: Sequence[int], stump: Stump, asked: int) -> Problem:
    """The rows are in order, and their `weights` in hundredths. `asked` is one that the stump misses."""
    weighted = [(weight / 100, at in stump.missed) for at, weight in enumerate(weights)]
    usual = weight_key(weights[asked] / 100, stump.error / 100, missed=True, rows=weighted)
    thresholds = _stump_thresholds(data, stump.cut)
    key = replace(usual, hint=say("practice.adaboost_start"), thresholds=thresholds)
    words = {"target": data.target, "feature": data.features[0], "row": asked + 1}
    hints = partial(
        _hints, "adaboost", cut=_threshold(data, stump.cut), missed=[row + 1 for row in stump.missed], **words
    )
    posing = Posing(story, say("practice.adaboost", **words), key, hints)
    return Problem("adaboost", data, adaboost(data, rounds=1).explain(at=1), three_decimals(key), posing)


def boosting_problem(dice: Dice, story: Story) -> Problem:
    drawn, rate, asked = _fairness.for_boosting(dice, story)
    data = story.table(drawn.rows, drawn.features, drawn.target)
    return pose_boosting(data, story.about(len(data)), drawn.value or 0, rate, asked)


def pose_boosting(data: Dataset, story: object, cut: int, rate: float, asked: int) -> Problem:
    """The rows are in order, with `cut` of them below the best threshold. `asked` is the position of one."""
    amounts = _numbers(table_of(data).outcome)
    start = fmean(amounts)
    in_same_leaf = amounts[:cut] if asked < cut else amounts[cut:]
    leaf_mean = fmean(in_same_leaf)
    usual = prediction_key(start, leaf_mean - start, rate)
    of_targets = Slip("no_residuals", start + rate * leaf_mean, message=say("practice.slip_no_residuals"))
    key = replace(
        usual,
        find_slips=lambda: [*usual.find_slips(), of_targets],
        hint=say("practice.boosting_start"),
        thresholds=_stump_thresholds(data, cut),
    )
    words = {"target": data.target, "feature": data.features[0], "row": asked + 1, "rate": f"{rate:g}"}
    hints = partial(_hints, "boosting", cut=_threshold(data, cut), start=figure_text(start), **words)
    posing = Posing(story, say("practice.boosting", **words), key, hints)
    solution = gradient_boosting(data, rounds=1, rate=rate, max_depth=1).explain(at=1)
    return Problem("boosting", data, solution, three_decimals(key), posing)


# A kind's position picks its story, so a new kind goes at the end.
_MAKERS: dict[str, Callable[[Dice, Story], Problem]] = {
    "entropy": entropy_problem,
    "gain": gain_problem,
    "gain_ratio": gain_ratio_problem,
    "gini": gini_problem,
    "id3": _growing.id3_problem,
    "threshold": threshold_problem,
    "pruning": _pruning.pruning_problem,
    "pruning_loss": _pruning.loss_problem,
    "missing": missing_problem,
    "regression": regression_problem,
    "confusion": confusion_problem,
    "adaboost": adaboost_problem,
    "boosting": boosting_problem,
    "forest": _bagging.forest_problem,
}
KINDS = tuple(_MAKERS)


def problem(kind: str, *, seed: int) -> Problem:
    """A problem of one of the `KINDS`, in the current language.

    A seed gives the same numbers on every machine, in every release and in both languages. Every choice in
    the solution is clear, and every known slip leads away from the answer.

    Parameters
    ----------
    kind
        What is asked, such as "entropy", "gain" or "id3".
    seed
        Any whole number. It picks the story and the table.

    Examples
    --------
    >>> problem("entropy", seed=0).data.target
    'transport'
    """
    kind = one_of("kind", kind, KINDS)
    if not isinstance(seed, Integral) or isinstance(seed, bool):
        raise InputError(say("practice.bad_seed", seed=repr(seed)))
    # Neighbouring seeds have different stories, and so have neighbouring kinds under one seed.
    story = STORIES[(int(seed) + 3 * KINDS.index(kind)) % len(STORIES)]
    return _MAKERS[kind](Dice(kind, int(seed)), story)
