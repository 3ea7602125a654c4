"""An ensemble: its trees, their weights, and the working of each round."""

from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from dtnotes._engine.arrays import Floats
from dtnotes._engine.forest import answers
from dtnotes._messages import InputError, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.fitted import TreeModel
from dtnotes._model.forest import Forest
from dtnotes._model.given_ensemble import GivenEnsemble
from dtnotes._model.given_parts import Ballot
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.proximity import MOST_ROWS, Proximity
from dtnotes._model.rows import Rows
from dtnotes._model.scoring import score_of
from dtnotes._render.markdown import bundle
from dtnotes._render.plaintext import TextWriter
from dtnotes._support.arguments import whole_number
from dtnotes._working.bagging import out_of_bag_steps
from dtnotes._working.ensembles import all_steps, round_steps, summary_steps, why_steps
from dtnotes._working.proximity import proximity_steps

from .dataset import RowsLike
from .predictor import Predictor, rows_of
from .results import Report, Working
from .tree import Tree

if TYPE_CHECKING:
    import pandas as pd


class Alpha(float):
    """AdaBoost's α, with the numbers that it is worked from, so that `check` can name a slip."""

    error: float
    classes: int
    rate: float

    def __new__(cls, value: float, error: float, classes: int, rate: float) -> Self:
        alpha = super().__new__(cls, value)
        alpha.error = error
        alpha.classes = classes
        alpha.rate = rate
        return alpha

    def __reduce__(self) -> tuple[type[float], tuple[float]]:
        return float, (float(self),)


class RoundWorking(Working):
    """The working of one round, which knows the round, so that `check` can judge an answer to it."""

    def __init__(self, model: EnsembleModel, round_: int) -> None:
        super().__init__(partial(round_steps, model, round_))
        self.model = model
        self.round = round_


class VoteWorking(Working):
    """The vote or the mean on one row, which knows what each tree says, so that `check` can judge it."""

    def __init__(self, model: EnsembleModel, cells: Floats) -> None:
        super().__init__(partial(why_steps, model, cells))
        self._model = model
        self._cells = cells

    @property
    def ballot(self) -> Ballot:
        classes = self._model.schema.classes
        said = [answers(nodes, self._cells).item() for nodes in self._model.nodes]
        weights = list(map(Fraction, self._model.weights))
        if not classes:
            return Ballot("quantities", list(map(Fraction, said)), weights, ())
        names = list(map(str, classes))
        return Ballot("classes", [names[code] for code in said], weights, names)


class ProximityReport(Report):
    """Its `frame` is rows by rows. For two rows, `float()` is their proximity."""

    def __init__(self, found: Proximity, rows: Rows) -> None:
        of_pair = found.of(0, 1) if len(found.labels) == 2 else None
        super().__init__(partial(proximity_steps, found), partial(_proximity_frame, found, rows), of_pair)
        self.found = found


class Member(Tree):
    """A tree of an ensemble. Its copy of the training rows is made when it is used, and is not kept."""

    def __init__(self, ensemble: EnsembleModel, tree: int) -> None:
        self._ensemble = ensemble
        self._tree = tree

    @property
    def _model(self) -> TreeModel:  # type: ignore[override]
        return self._ensemble.tree(self._tree)


class Ensemble(Predictor[EnsembleModel]):
    """Trees that answer together. The four learners of many trees make one, and so does `given_ensemble`.

    It predicts, scores and saves as a Tree does. Except in gradient boosting, `predict_proba` is each class's
    share of the vote.

    >>> import dtnotes as dt
    >>> boosted = dt.adaboost(dt.load("adaboost"), rounds=3)
    >>> len(boosted.trees), [round(alpha, 3) for alpha in boosted.weights]
    (3, [0.424, 0.65, 0.752])
    """

    def __init__(self, model: EnsembleModel) -> None:
        if not isinstance(model, EnsembleModel):
            raise TypeError(str(say("ensemble.not_made_directly", kind=type(model).__name__)))
        super().__init__(model)

    @property
    def trees(self) -> list[Tree]:
        """The members. Each one's `explain` works under its own sample, weights or residuals.

        Gradient boosting of three classes or more lists them round by round, with a tree for each class.
        """
        return list(self._trees)

    @cached_property
    def _trees(self) -> list[Tree]:
        return [Member(self._model, tree) for tree in range(len(self._model.nodes))]

    @property
    def weights(self) -> list[float]:
        """Each tree's say: 1 in a forest, α in AdaBoost, and the rate in gradient boosting."""
        model = self._model
        weights = list(model.weights)
        if isinstance(model, AdaBoost):
            for tree, error in enumerate(model.errors):
                if error > 0:  # a tree with no error does not get its weight from the formula
                    weights[tree] = Alpha(weights[tree], error, model.classes_held, model.rate)
        return weights

    def _round_number(self, argument: str, value: object) -> int:
        number = whole_number(argument, value, 1)
        most = self._model.round_count
        if number > most:
            key = "ensemble.past_the_end" if self._model.trees_per_round == 1 else "ensemble.past_the_rounds"
            raise InputError(say(key, argument=argument, value=value, n=most))
        return number

    def first(self, k: int) -> "Ensemble":
        """The ensemble as it was after its first `k` rounds. A forest's rounds are its trees.

        Parameters
        ----------
        k : int
            How many rounds to keep, from 1 to all of them.

        Examples
        --------
        >>> import dtnotes as dt
        >>> points = dt.load("adaboost")
        >>> [dt.adaboost(points, rounds=3).first(k).score(points) for k in (1, 2, 3)]
        [0.7, 0.7, 1.0]
        """
        return Ensemble(self._model.first(self._round_number("k", k)))

    def explain(self, at: int | None = None) -> Working:
        """The working of all the rounds, or of one. A forest's rounds are its trees.

        Parameters
        ----------
        at : int, optional
            The round, counting from 1.

        Examples
        --------
        >>> import dtnotes as dt
        >>> "11/108" in str(dt.adaboost(dt.load("adaboost"), rounds=3).explain(3))
        True
        """
        if not isinstance(self._model, GivenEnsemble):
            self._model.require_training()
        if at is None:
            return Working(partial(all_steps, self._model))
        return RoundWorking(self._model, self._round_number("at", at) - 1)

    def why(self, row: RowsLike) -> Working:
        """What each tree says of one row, and the vote or the sum.

        Parameters
        ----------
        row : dict, Series, DataFrame or Dataset
            One row, with a value for each feature that the trees ask of it.

        Examples
        --------
        >>> import dtnotes as dt
        >>> str(dt.adaboost(dt.load("adaboost"), rounds=3).why({"x": 7})).endswith("So y is 1.")
        True
        """
        rows = rows_of(row)
        if len(rows.labels) != 1:
            raise InputError(say("errors.one_row", n=len(rows.labels)))
        cells = self._model.cells(rows)
        if isinstance(self._model, GradientBoosting) or not self._model.nodes:
            return Working(partial(why_steps, self._model, cells))
        return VoteWorking(self._model, cells)

    def proximity(self, rows: RowsLike) -> Report:
        """For every two rows, the share of the trees in which they end in the same leaf.

        The `frame` is rows by rows.

        Parameters
        ----------
        rows : list of dicts, DataFrame or Dataset
            Up to 5,000 rows. They need no class.

        Examples
        --------
        >>> import dtnotes as dt
        >>> boosted = dt.adaboost(dt.load("adaboost"), rounds=3)
        >>> boosted.proximity([{"x": 0}, {"x": 4}]).frame.round(3).to_numpy().tolist()
        [[1.0, 0.667], [0.667, 1.0]]
        """
        given = rows_of(rows)
        if not self._model.nodes:
            raise InputError(say("proximity.no_trees"))
        if len(given.labels) > MOST_ROWS:
            raise InputError(say("proximity.too_many", most=f"{MOST_ROWS:,}", n=f"{len(given.labels):,}"))
        labels = given.labels.tolist()
        if labels == list(range(len(labels))):  # mere positions, which working counts from 1
            labels = list(range(1, len(labels) + 1))
        return ProximityReport(Proximity(self._model, self._model.cells(given), labels), given)

    def out_of_bag(self) -> Report:
        """A forest's score on its own training rows, each judged by the trees that did not draw it.

        `float()` gives the score, and `frame` each row's true and predicted value.

        >>> import dtnotes as dt
        >>> round(float(dt.forest(dt.load("iris")).out_of_bag()), 2)
        0.95
        """
        forest = self._model
        if not isinstance(forest, Forest):
            raise InputError(say("ensemble.no_bag", method=forest.method))
        found = forest.out_of_bag
        if not len(found.line):
            raise InputError(say("ensemble.all_in_bag"))
        score = score_of(found.truth, found.predicted, found.weight, bool(forest.schema.classes))
        return Report(partial(out_of_bag_steps, forest), partial(_out_of_bag_frame, forest), score)

    def __repr__(self) -> str:
        return TextWriter().document(summary_steps(self._model, full=False))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return bundle(list(summary_steps(self._model, full=False)))


def _out_of_bag_frame(forest: Forest) -> "pd.DataFrame":
    from dtnotes._frames.writing import by_row, predicted_cells

    found, target = forest.out_of_bag, forest.schema.target
    columns = {
        "true": predicted_cells(found.truth, target),
        "predicted": predicted_cells(found.predicted, target),
        "trees": found.voters,
    }
    return by_row(forest.require_training().table.take(found.line), columns)


def _proximity_frame(found: Proximity, rows: Rows) -> "pd.DataFrame":
    from dtnotes._frames.writing import by_row

    frame = by_row(rows, dict(enumerate(found.together / len(found.model.nodes))))
    return frame.set_axis(frame.index, axis="columns")
