"""What is to be grown and pruned, and the tree or ensemble that comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dtnotes._api.dataset import Dataset, table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.pruning import METHODS
from dtnotes._api.results import Report
from dtnotes._api.tree import Tree
from dtnotes._messages import InputError, Joined, Option, say
from dtnotes._model.notation import notation_name
from dtnotes._tables import TableError
from dtnotes._tables.column import has_quantities

from .algorithms import ALGORITHMS, chosen_algorithm
from .parameters import COLUMNS, PARAMETERS, Given, Parameter, items
from .reading import Tables
from .typed_parts import are_several_outlines

# These say which calls are made, and on which rows. The rest are their arguments.
_NO_ARGUMENTS = ("notation", "algorithm", "prune", "validation", "validation_rows", "predict", "proximity")


@dataclass(frozen=True)
class Recipe:
    """With no pruning `method`, validation rows go to the learner, which pre-prunes by them."""

    algorithm: str
    growing: Mapping[str, Any] = field(default_factory=dict)  # the learner's arguments
    method: str | None = None
    pruning: Mapping[str, Any] = field(default_factory=dict)  # those of `Tree.prune`
    notation: str = field(default_factory=notation_name)
    to_predict: Sequence[Mapping[Any, Any]] = ()  # rows, beside any whose class the table has as ?
    proximity: bool = False  # whether to show it


@dataclass(frozen=True)
class Solution:
    tables: Tables
    recipe: Recipe
    grown: Tree | Ensemble | Report  # a Report if the algorithm makes no model, as with a vote
    final: Tree | Ensemble | Report  # after pruning

    @property
    def model(self) -> Tree | Ensemble:
        assert not isinstance(self.final, Report)
        return self.final

    @property
    def title(self) -> object:
        algorithm = ALGORITHMS[self.recipe.algorithm]
        title = algorithm.title
        if "data" in algorithm.needs:
            title = say("solve.title", algorithm=title)
        name = table_of(self.tables.whole).name
        return say("solve.named_title", name=name, title=title) if name else title

    @property
    def is_given(self) -> bool:
        """Whether the tree was handed over, and not grown."""
        return "tree" in self.recipe.growing


def usual_algorithm(data: Dataset) -> str:
    """ID3, or CART for a quantity that has fractions or many values."""
    table = table_of(data)
    return "cart" if table.is_regression and has_quantities(table.outcome.values) else "id3"


def for_learner(parameter: Parameter, algorithm: str) -> bool:
    """Whether a parameter is a setting of this algorithm."""
    if parameter.name == "proximity":
        return algorithm in ("forest", "given_ensemble")
    return parameter.name not in _NO_ARGUMENTS and parameter.argument in ALGORITHMS[algorithm].takes


def _pruning_takes(method: str) -> set[str]:
    return {"strict"}.union(*METHODS[method].forms)


def for_pruning(parameter: Parameter, method: str | None) -> bool:
    """Whether a parameter is a setting of this pruning method."""
    return method is not None and parameter.name in _pruning_takes(method)


def takes_validation(algorithm: str, method: str | None) -> bool:
    """Whether validation rows can be used: by the pruning method, or with none, to pre-prune."""
    if method is None:
        return "validation" in ALGORITHMS[algorithm].takes
    return "validation" in _pruning_takes(method)


def recipe_for(tables: Tables, given: Given) -> Recipe:
    """Hand each setting to the learner or the pruning method. One that neither takes is refused."""
    algorithm = chosen_algorithm(given) or usual_algorithm(tables.whole)
    method = given.get("prune")
    _require_fitting(algorithm, tables, given)
    if ALGORITHMS[algorithm].is_ensemble and (method or tables.validation is not None):
        raise InputError(say("solve.no_pruning", algorithm=algorithm))
    growing, pruning = _arguments(algorithm, method, tables, given)
    _require_complete(algorithm, tables, growing)

    tree = growing.get("tree")
    if tables.has_training_rows and isinstance(tree, Tree):
        growing["tree"] = tree.to_nested()  # which a notebook can show
    if tables.validation is not None and method is None and not takes_validation(algorithm, None):
        raise InputError(say("solve.no_pre_pruning", algorithm=algorithm))
    return Recipe(
        algorithm,
        growing,
        method,
        pruning,
        notation=given.get("notation", notation_name()),
        to_predict=given.get("predict", ()),
        proximity="proximity" in given,
    )


def _arguments(
    algorithm: str, method: str | None, tables: Tables, given: Given
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the learner, and those of `prune`. One setting may go to both, as J48's confidence does."""
    growing = {}
    pruning = {}
    for name, value in given.items():
        parameter = PARAMETERS[name]
        if parameter.stage == "reading" or name in _NO_ARGUMENTS:
            continue
        if parameter.kind is COLUMNS:
            value = items(value, tables.whole.features)
        is_switched_off = parameter.stage == "pruning" and "unpruned" in given
        if for_learner(parameter, algorithm) and not is_switched_off:
            growing[parameter.argument] = parameter.argument_value(value)
        if for_pruning(parameter, method):
            pruning[name] = value
        elif parameter.argument not in growing:
            raise InputError(_not_taken(parameter, algorithm))
    return growing, pruning


def _require_complete(algorithm: str, tables: Tables, growing: Mapping[str, Any]) -> None:
    """Refuse to go on without a setting, or without rows, that the learner needs."""
    needs = ALGORITHMS[algorithm].needs
    for name in needs:
        if name != "data" and name not in growing:
            raise InputError(say(f"solve.no_{name}"))
    if tables.has_training_rows or "data" not in needs:
        return
    if tables.held_out:
        raise TableError(say("solve.no_rows_left", option=PARAMETERS["validation_rows"].span))
    if tables.test is not None:
        raise TableError(say("solve.no_rows_left", option=PARAMETERS["test_rows"].span))
    raise InputError(say("solve.needs_table", option=ALGORITHMS[algorithm].title))


def _require_fitting(algorithm: str, tables: Tables, given: Given) -> None:
    """Refuse trees, a table, rows to predict or proximities that the algorithm has no use for."""
    if isinstance(given.get("tree"), str) and are_several_outlines(given["tree"]):
        raise InputError(say("solve.several_trees"))
    if "proximity" in given and not for_learner(PARAMETERS["proximity"], algorithm):
        raise InputError(_not_taken(PARAMETERS["proximity"], algorithm))
    has_rows = tables.has_training_rows or tables.test is not None or "predict" in given
    if has_rows and "data" not in ALGORITHMS[algorithm].takes:
        raise InputError(say("solve.takes_no_rows", algorithm=algorithm))


def _not_taken(parameter: Parameter, algorithm: str) -> object:
    """The message that says what a parameter is for."""
    algorithms = [each for each in ALGORITHMS if for_learner(parameter, each)]
    methods = [each for each in PARAMETERS["prune"].choices if for_pruning(parameter, each)]
    if not methods:
        return say("solve.not_for_algorithm", flag=parameter.span, algorithm=algorithm, algorithms=algorithms)
    uses = [Option(f"prune({each!r})", "prune", each) for each in methods]
    uses += [Option(f"dt.{each}", "algorithm", each) for each in algorithms]
    return say("solve.not_for_method", flag=parameter.span, uses=Joined(uses, say("solve.or")))


def solve(tables: Tables, recipe: Recipe) -> Solution:
    algorithm = ALGORITHMS[recipe.algorithm]
    arguments = algorithm.arguments(recipe.growing)
    if tables.has_training_rows:
        arguments["data"] = tables.training
    held_out = {} if tables.validation is None else {"validation": tables.validation}
    if recipe.method is None:
        grown = final = algorithm.learner(**arguments, **held_out)
    else:
        grown = algorithm.learner(**arguments)
        final = grown.prune(recipe.method, **recipe.pruning, **held_out)
    return Solution(tables, recipe, grown, final)
