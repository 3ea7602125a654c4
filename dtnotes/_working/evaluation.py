"""How a tree does on rows whose answers are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._messages import Strong, say
from dtnotes._model.numbers import count_text, figure_text, quantity_text, share_text
from dtnotes._model.scoring import r_squared, squared_error

from .steps import Grid, Paragraph, Step
from .wording import and_more, rows_text, sentences

MOST_CLASSES = 12
MOST_FOLDS = 20
MOST_LABELS = 8


def confusion_steps(
    model: object, size: int, classes: Sequence[object], counts: Floats, baseline: int | None, full: bool
) -> Iterator[Step]:
    """`counts` has the weight of `size` rows, by true class down the side and predicted class across.

    `baseline` is the commonest class in training, if the model has had any training rows.
    """
    counts = counts.astype(float)
    rows = float(counts.sum())
    right = float(sum(np.diag(counts).tolist()))
    accuracy = Strong(share_text(right, rows))
    to_beat = None
    if baseline is not None:
        by_guessing = share_text(float(counts[baseline].sum()), rows)
        to_beat = say("evaluation.baseline", name=classes[baseline], accuracy=by_guessing)
    yield sentences(say("evaluation.accuracy", model=model, rows=rows_text(size), accuracy=accuracy), to_beat)
    yield from _confusion_grid(classes, counts, full)
    yield Paragraph(say("evaluation.reading", model=model))


def _confusion_grid(classes: Sequence[object], counts: Floats, full: bool) -> Iterator[Step]:
    """The counts, with recall beside them and precision and F1 below. Of many classes, the commonest."""
    # These three are by class.
    right = np.diag(counts).tolist()
    actual = counts.sum(axis=1)
    predicted = counts.sum(axis=0)
    commonest = np.argsort(-actual, kind="stable").tolist()
    shown = sorted(commonest if full else commonest[:MOST_CLASSES])

    def rate(part: float, total: float) -> str:
        return share_text(part, float(total)) if total else "–"

    def cell(true: int, said: int) -> object:
        text = count_text(counts.item(true, said))
        return Strong(text) if said == true else text

    grid: list[list[object]] = []
    for true in shown:
        cells = [cell(true, said) for said in shown]
        recall = rate(right[true], actual[true])
        grid.append([classes[true], *cells, recall])
    precisions = [rate(right[said], predicted[said]) for said in shown]
    f1_scores = [rate(2 * right[said], actual[said] + predicted[said]) for said in shown]
    grid.append([say("evaluation.precision"), *precisions, ""])
    grid.append(["F1", *f1_scores, ""])
    header = [say("evaluation.predicted", name=classes[said]) for said in shown]
    yield Grid([say("evaluation.true_class"), *header, say("evaluation.recall")], grid)
    yield from and_more("evaluation.more", len(classes) - len(shown))


def regression_steps(
    model: object, size: int, truth: Floats, predicted: Floats, weights: Floats, full: bool
) -> Iterator[Step]:
    rows = float(weights.sum())
    mean = float(np.average(truth, weights=weights))
    error = squared_error(truth, predicted, weights)
    spread = squared_error(truth, mean, weights)
    yield Paragraph(say("evaluation.regression", model=model, rows=rows_text(size)))
    values = {
        "tree_error": error,
        "mean_error": spread,
        "root_mean_square": (error / rows) ** 0.5,
        "r_squared": r_squared(truth, predicted, weights),
    }
    grid = [[say(f"evaluation.{name}", model=model), quantity_text(value)] for name, value in values.items()]
    yield Grid([say("evaluation.quantity"), say("evaluation.value")], grid)


@dataclass(frozen=True, eq=False)
class Fold:
    """Lines that were held out, with each one's true and predicted class code or number."""

    labels: Sequence[object]  # none, if a line's rows may be in several folds
    rows: int
    truth: Floats
    predicted: Floats
    weights: Floats  # on one scale for all the folds

    @property
    def accuracy(self) -> float:
        return float(np.average(self.truth == self.predicted, weights=self.weights))

    @property
    def squared_error(self) -> float:
        return squared_error(self.truth, self.predicted, self.weights)

    @property
    def r_squared(self) -> float:
        return r_squared(self.truth, self.predicted, self.weights)


def pooled(folds: Sequence[Fold]) -> Fold:
    """All the rows that were held out, each with the prediction from its own fold."""
    return Fold(
        labels=(),
        rows=sum(fold.rows for fold in folds),
        truth=np.concatenate([fold.truth for fold in folds]),
        predicted=np.concatenate([fold.predicted for fold in folds]),
        weights=np.concatenate([fold.weights for fold in folds]),
    )


def accuracy_fold_steps(folds: Sequence[Fold], full: bool) -> Iterator[Step]:
    """A cross-validation's accuracy on each fold, and their mean."""
    scores = np.array([fold.accuracy for fold in folds])
    cells = [share_text(round(fold.accuracy * fold.rows, 9), fold.rows) for fold in folds]
    last_row = [say("folds.mean"), "", Strong(_percent(float(scores.mean())))]
    yield from _fold_grid(folds, say("folds.accuracy"), cells, last_row, full)
    if len(folds) > 1:
        deviation = float(scores.std(ddof=1))
        error = deviation / len(folds) ** 0.5
        yield Paragraph(say("folds.spread", deviation=_percent(deviation), error=_percent(error)))


def regression_fold_steps(folds: Sequence[Fold], full: bool) -> Iterator[Step]:
    """A cross-validation's squared error on each fold, and the R² of all their predictions together."""
    together = pooled(folds)
    error = quantity_text(together.squared_error)
    cells = [quantity_text(fold.squared_error) for fold in folds]
    yield from _fold_grid(folds, say("folds.squared_error"), cells, [say("common.total"), "", error], full)

    mean = float(np.average(together.truth, weights=together.weights))
    spread = quantity_text(squared_error(together.truth, mean, together.weights))
    score = Strong(figure_text(together.r_squared))
    if np.ptp(together.truth) == 0:
        yield Paragraph(say("folds.no_spread", score=score))
    else:
        yield Paragraph(say("folds.pooled", error=error, spread=spread, score=score))


def _percent(share: float) -> str:
    return f"{figure_text(100 * share, 1)}%"


def _fold_grid(
    folds: Sequence[Fold], heading: object, cells: Sequence[str], last_row: Sequence[object], full: bool
) -> Iterator[Step]:
    """Each fold's rows, by label if they are few, and its cell under `heading`."""
    yield Paragraph(say("folds.opening", rows=rows_text(sum(fold.rows for fold in folds)), n=len(folds)))
    by_label = all(0 < len(fold.labels) <= MOST_LABELS for fold in folds)
    rows = []
    for position, fold in enumerate(folds if full else folds[:MOST_FOLDS]):
        held_out = fold.labels if by_label else fold.rows
        rows.append([position + 1, held_out, cells[position]])
    header = [say("folds.fold"), say("folds.held_out"), heading]
    yield Grid(header, [*rows, last_row], labels=2 if by_label else 1)
    yield from and_more("folds.more", len(folds) - len(rows))
