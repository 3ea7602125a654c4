"""Checking the scores of a confusion table: the accuracy, and each class's precision, recall and F1."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from dtnotes._api.results import Confusion
from dtnotes._messages import say, suggestion

from .key import AnswerKey
from .methods import quotient
from .paper import Paper, Span, papers, span_of
from .slips import Slip
from .verdict import Verdict, first_wrong, unreadable

ACCURACY = r"accura|^acc\b|准确率|正确率|精度"  # what students call it

_BY_CLASS = ("precision", "recall", "f1")


def accuracy_key(table: Confusion) -> AnswerKey:
    hits = float(table.counts.trace())
    rows = float(table.counts.sum())
    slips = [
        Slip("error_rate", 1 - hits / rows, variant="error_for_accuracy"),
        Slip("count", hits, variant="error_count"),
    ]
    return AnswerKey(hits / rows, lambda: slips, called=ACCURACY, is_share=True)


def _class_key(table: Confusion, score: str, at: int) -> AnswerKey:
    """The key to the precision, the recall or the F1 of the class at a position."""
    name = table.classes[at]
    counts = table.counts.astype(float)  # true class × predicted class
    rows = float(counts.sum())
    hits = counts.item(at, at)
    true = float(counts[at].sum())
    predicted = float(counts[:, at].sum())

    precision = quotient(hits, predicted)
    recall = quotient(hits, true)
    f1 = quotient(2 * hits, true + predicted)
    value = {"precision": precision, "recall": recall, "f1": f1}[score]

    def worded(slip: str, value: float) -> Slip:
        return Slip(slip, value, message=say(f"practice.slip_{slip}", name=name))

    def f1_by_hand() -> list[Span]:
        return span_of(_f1(precision, recall, paper) for paper in papers(["share", "product"]))

    accuracy = worded("overall_accuracy", float(counts.trace()) / rows)
    undefined = say("check.no_rows_to_share")
    if score == "f1":
        slips = [
            accuracy,
            Slip("plain_mean", (precision + recall) / 2),
            Slip("half_f1", value / 2),
            Slip("precision", precision, variant="precision_for_f1"),
            Slip("recall", recall, variant="recall_for_f1"),
        ]
        return AnswerKey(
            value,
            lambda: slips,
            from_rounded_parts=True,
            by_hand=f1_by_hand,
            is_share=True,
            undefined=undefined,
        )
    slips = [
        accuracy,
        worded("precision", precision),
        worded("recall", recall),
        worded("over_all_rows", hits / rows),
        worded("share_wrong", 1 - value),
    ]
    return AnswerKey(value, lambda: slips, is_share=True, undefined=undefined)


def _f1(precision: float, recall: float, paper: Paper) -> float:
    precision = paper.kept("share", precision)
    recall = paper.kept("share", recall)
    return quotient(paper.kept("product", 2 * precision * recall), precision + recall)


def check_scores(table: Confusion, answer: Mapping[object, object], decimals: int | None) -> Verdict:
    """`answer` is such as {"accuracy": 0.9, "f1": {"yes": 0.91}}."""
    return first_wrong(_verdicts(table, answer, decimals))


def _verdicts(
    table: Confusion, answer: Mapping[object, object], decimals: int | None
) -> Iterator[tuple[object, Verdict]]:
    """The verdict on each score, after a sentence that names it."""
    classes = [str(name) for name in table.classes]
    for typed, given in answer.items():
        score = str(typed).lower()
        if score == "accuracy":
            yield say("check.at_accuracy"), replace(accuracy_key(table), decimals=decimals).judge(given)
            continue
        if score not in _BY_CLASS or not isinstance(given, Mapping):
            yield None, unreadable(say("check.scores_example", name=classes[-1]))
            continue
        for name, value in given.items():
            if str(name) not in classes:
                yield None, unreadable(say("check.no_such_class", name=name), suggestion(name, classes))
                continue
            key = _class_key(table, score, classes.index(str(name)))
            yield say(f"check.at_{score}", name=name), replace(key, decimals=decimals).judge(value)
