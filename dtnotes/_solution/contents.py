"""What a solution holds, in order. Every format is written from this one list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtnotes._api.dataset import table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.predictor import model_of
from dtnotes._api.results import Report, Working
from dtnotes._api.tree import Tree
from dtnotes._engine.examine import sample_at
from dtnotes._messages import InputError, say
from dtnotes._model.fitted import TreeModel
from dtnotes._tables.table import RowToClassify
from dtnotes._working.ensembles import rounds_shown
from dtnotes._working.steps import Heading, Paragraph, Step

from .algorithms import ALGORITHMS
from .literals import arguments
from .predictions import answers_grid, rows_to_predict
from .recipe import Solution

# The full working is given unasked within all of these limits.
MOST_TREES = 10
MOST_LINES = 1000  # of the table, counted once for each tree, since a round lists them
MOST_BRANCHES = 400  # whose impurity is worked out
MOST_CUTS = 1500  # that are listed with their scores

MOST_PROXIMITIES = 50  # rows, of a table of proximities that is written out whole


class TreePosition(NamedTuple):
    """Which tree of an ensemble, and of which round. Both count from 0."""

    tree: int
    round: int


@dataclass(frozen=True)
class Result:
    """Something that is shown, and the Python that gives it. A page has the one, and a notebook both."""

    code: str
    value: Working | Tree
    member: TreePosition | None = None  # if it is a tree of an ensemble


def heading(name: str) -> Heading:
    return Heading(say(f"solve.{name}"), 0, anchor=name)


Sections = dict[str, list[Step | Result]]


def contents(solution: Solution, full: bool) -> Sections:
    """The sections that follow the tables, by name. The code calls them `data`, `validation` and `test`."""
    final = solution.final
    if isinstance(final, Report):
        return {"working": [_worked(_call(solution), final, full)]}
    if isinstance(final, Ensemble):
        variable = "model"
        sections = _of_ensemble(solution, final, full)
    else:
        variable = "tree"
        sections = _of_tree(solution, final, full)
    sections |= _scores(solution, variable, full)
    rows = rows_to_predict(solution)
    if rows:
        sections["questions"] = list(_answers(solution, rows, variable, full))
    if solution.recipe.proximity and isinstance(final, Ensemble):
        sections["proximity"] = _proximities(solution, final, full)
    return sections


def _scores(solution: Solution, variable: str, full: bool) -> Sections:
    """A grown tree's rules say how it does on its own rows, so only other models are scored on theirs."""
    final = solution.model
    tables = solution.tables
    sections: Sections = {}
    if isinstance(final, Tree) and not tables.has_training_rows:
        model = model_of(final)
        if model.nodes.has_rows and model.schema.classes:
            sections["counted_score"] = [_worked("tree.evaluate()", final.evaluate(), full)]
    elif tables.has_training_rows and (solution.is_given or isinstance(final, Ensemble)):
        sections["score"] = [_worked(f"{variable}.evaluate(data)", final.evaluate(tables.training), full)]
    if tables.test is not None:
        sections["test"] = [_worked(f"{variable}.evaluate(test)", final.evaluate(tables.test), full)]
    return sections


def _worked(code: str, working: Working, full: bool) -> Result:
    if full:
        return Result(f"{code}.full()", working.full())
    return Result(code, working)


def _of_tree(solution: Solution, tree: Tree, full: bool) -> Sections:
    recipe = solution.recipe
    grown = solution.grown
    assert isinstance(grown, Tree)
    growing = "given" if solution.is_given else "growing"
    # Validation rows go to the pruning method if there is one, and else to the learner.
    held_out = "" if solution.tables.validation is None else ", validation=validation"

    sections: Sections = {}
    if recipe.method is None:
        learn = _call(solution, held_out)
        sections[growing] = [_worked(f"tree = {learn}\ntree.explain()", tree.explain(), full)]
    else:
        learn = _call(solution)
        prune = f"grown.prune({recipe.method!r}{arguments(recipe.pruning)}{held_out})"
        sections[growing] = [_worked(f"grown = {learn}\ngrown.explain()", grown.explain(), full)]
        sections["unpruned"] = [Result("grown", grown)]
        sections["pruning"] = [_worked(f"tree = {prune}\ntree.explain()", tree.explain(), full)]
    sections["tree"] = [Result("tree", tree)]
    sections["rules"] = [_worked("tree.rules()", tree.rules(), full)]
    return sections


def _of_ensemble(solution: Solution, model: Ensemble, full: bool) -> Sections:
    learn = _call(solution)
    sections: Sections = {"rounds": [_worked(f"model = {learn}\nmodel.explain()", model.explain(), full)]}
    if not model.weights:  # AdaBoost's first tree may be no better than chance
        return sections
    # The trees that are drawn are those whose rounds are worked.
    ensemble = model_of(model)
    sections["trees"] = []
    for round_ in rounds_shown(ensemble, ensemble.round_count, full):
        for position, tree in enumerate(ensemble.trees_of(round_)):
            title = say("solve.tree_number", number=tree + 1, n=len(ensemble.nodes))
            if ensemble.trees_per_round > 1:
                title = say("softmax.member", number=round_ + 1, name=ensemble.schema.classes[position])
            picture = Result(f"model.trees[{tree}]", model.trees[tree], TreePosition(tree, round_))
            sections["trees"] += [Heading(title), picture]
    if solution.tables.has_training_rows:
        sections["importance"] = [_worked("model.importance()", model.importance(), full)]
    return sections


def _proximities(solution: Solution, model: Ensemble, full: bool) -> list[Step | Result]:
    """Of the rows to predict if there are several, and else of the table's."""
    rows = [row.cells for row in rows_to_predict(solution)]
    if len(rows) > 1:
        worked = _worked(f"model.proximity({rows!r})", model.proximity(rows), full)
        return [Paragraph(say("solve.numbered_pairs")), worked]
    if not solution.tables.has_training_rows:
        raise InputError(say("solve.no_pair"))
    training = solution.tables.training
    is_listed = full and len(table_of(training)) <= MOST_PROXIMITIES
    return [_worked("model.proximity(data)", model.proximity(training), is_listed)]


def _call(solution: Solution, more: str = "") -> str:
    """The Python that follows the recipe, up to any pruning. `more` is further arguments."""
    algorithm = ALGORITHMS[solution.recipe.algorithm]
    settings = arguments(algorithm.arguments(solution.recipe.growing))
    return algorithm.call(settings + more, on_data=solution.tables.has_training_rows)


def _answers(
    solution: Solution, rows: Sequence[RowToClassify], variable: str, full: bool
) -> Iterator[Step | Result]:
    """A table of the rows whose class was asked for, with their answers, and then how each is reached."""
    yield answers_grid(solution, rows)
    for row in rows:
        yield Heading(say("solve.row", label=row.label))
        yield _worked(f"{variable}.why({row.cells!r})", solution.model.why(row.cells), full)


def is_short(solution: Solution) -> bool:
    """Whether the full working is short enough to be given unasked."""
    grown = solution.grown
    if isinstance(grown, Report):
        return True  # it has no more lines than were typed, or than a majority has terms
    trees = grown.trees if isinstance(grown, Ensemble) else [grown]
    if not solution.tables.has_training_rows:
        return sum(tree.leaves for tree in trees) <= MOST_BRANCHES
    lines = len(table_of(solution.tables.training))
    if len(trees) > MOST_TREES or lines * max(len(trees), 1) > MOST_LINES:
        return False

    branches = cuts = 0
    for tree in trees:
        for values, is_two_way in _features_compared(model_of(tree)):
            if is_two_way:
                branches += 2
                cuts += values - 1
            else:
                branches += values
            if branches > MOST_BRANCHES or cuts > MOST_CUTS:
                return False
    return True


def _features_compared(tree: TreeModel) -> Iterator[tuple[int, bool]]:
    """Of each feature that varies at each split node: its number of values, and whether it is cut in two."""
    training = tree.require_training()
    for node in np.flatnonzero(~tree.grown.is_leaf).tolist():
        lines = sample_at(training.matrix, tree.grown, node).flow.row
        for column in training.table.columns:
            known = lines[column.known()[lines]]
            values = len(np.unique(column.cells[known]))
            if values > 1:
                yield values, column.kind == "numeric" or tree.settings.shape != "multiway"
