"""A student's own number or tree, checked against the solution of their table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from dtnotes._api import measures
from dtnotes._api.dataset import Dataset, subset, table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.predictor import model_of
from dtnotes._api.results import Report
from dtnotes._api.tree import Tree
from dtnotes._checking.verdict import Verdict, unreadable
from dtnotes._engine.examine import sample_at
from dtnotes._messages import InputError, message_of, plain, say
from dtnotes._model.notation import written_as
from dtnotes._panels.elements import Element, Group, Menu, Note, TextBox
from dtnotes._panels.solver.words import notice_html
from dtnotes._solution import Solution
from dtnotes._solution.parameters import items
from dtnotes._solution.predictions import rows_to_predict
from dtnotes._tables import Name
from dtnotes._tables.numerals import number

from .exercise import AnswerBox, verdict_on

_MOST_LISTED = 100  # nodes or rounds


@dataclass(frozen=True)
class _Quantity:
    """Something to ask about. A `measure` is taken of a node's rows, and perhaps of a `feature`."""

    name: str
    measure: Callable[..., Any] | None = None
    feature: Literal["never", "optional", "always"] = "never"


_TREE = _Quantity("tree")
_ROUND = _Quantity("round")
_ROW_VOTE = _Quantity("row_vote")
_PROXIMITY = _Quantity("proximity")
_OF_CLASSES = (
    _Quantity("information_gain", measures.information_gain, "always"),
    _Quantity("entropy", measures.entropy),
    _Quantity("conditional_entropy", measures.conditional_entropy, "always"),
    _Quantity("split_information", measures.split_information, "always"),
    _Quantity("gain_ratio", measures.gain_ratio, "always"),
    _Quantity("gini", measures.gini, "optional"),
    _Quantity("classification_error", measures.classification_error, "optional"),
)
_OF_NUMBERS = (
    _Quantity("squared_error", measures.squared_error, "optional"),
    _Quantity("mean_squared_error", measures.mean_squared_error, "optional"),
    _Quantity("standard_deviation", measures.standard_deviation, "optional"),
)


def _quantities(solution: Solution) -> list[_Quantity]:
    final = solution.final
    if isinstance(final, Report):
        return [_Quantity(solution.recipe.algorithm)]
    of_rows: Sequence[_Quantity] = ()
    if solution.tables.has_training_rows:
        of_rows = _OF_NUMBERS if table_of(solution.tables.training).is_regression else _OF_CLASSES
    if isinstance(final, Tree):
        return [*of_rows, _TREE]
    if solution.recipe.algorithm in ("forest", "given_ensemble"):
        asked = len(rows_to_predict(solution))
        if asked > 1:
            return [_ROW_VOTE, _PROXIMITY, *of_rows]
        if asked == 1:
            return [_ROW_VOTE, *of_rows]
        return list(of_rows)
    if not final.weights:
        return list(of_rows)
    return [_ROUND, *of_rows]


def _places(solution: Solution) -> dict[int, object]:
    """The nodes whose rows can be asked about. Below a gap, a node may hold only a share of a row."""
    grown = solution.grown
    has_gaps = not all(column.known().all() for column in table_of(solution.tables.training).columns)
    if not isinstance(grown, Tree) or has_gaps:
        return {0: say("page.all_rows")}
    model = model_of(grown)
    inner = (node for node, _ in model.grown.depth_first() if node and not model.grown.is_leaf[node])
    below = {node: model.schema.place(model.grown, node) for node in islice(inner, _MOST_LISTED)}
    return {0: say("page.all_rows"), **below}


def _rows_at(solution: Solution, node: int) -> Dataset:
    if node == 0 or not isinstance(solution.grown, Tree):
        return solution.tables.training
    model = model_of(solution.grown)
    training = model.require_training()
    return subset(Dataset(training.table), sample_at(training.matrix, model.grown, node).flow.row)


class OwnAnswer:
    """What is asked about, and the answer. A choice is kept by its words for as long as it is on offer."""

    def __init__(self) -> None:
        self._solution: Solution | None = None
        self._chosen: dict[str, str] = {}  # the words of each menu's line, by the menu's name
        self._cut = ""
        self._are_nodes_listed = False  # their names give the tree away
        self._box = AnswerBox(self._judge)
        self._asked: Callable[[], object] = dict

    def _judge(self, typed: str) -> Verdict:
        assert self._solution is not None
        with written_as(self._solution.recipe.notation):
            try:
                return verdict_on(self._asked(), typed)
            except ValueError as error:
                return unreadable(message_of(error))

    def _menu(self, name: str, lines: Sequence[object]) -> tuple[Menu, int]:
        options = [plain(line) for line in lines]

        def choose(position: int) -> None:
            self._chosen[name] = options[position]
            self._box.forget_verdict()

        chosen = self._chosen.get(name)
        position = options.index(chosen) if chosen in options else 0
        return Menu(f"own-{name}", plain(say(f"page.own_{name}")), options, position, choose), position

    def _set_cut(self, text: str) -> None:
        self._cut = text
        self._box.forget_verdict()

    def elements(self, solution: Solution) -> list[Element]:
        if solution is not self._solution:
            self._solution = solution
            self._are_nodes_listed = False
            self._box.forget_verdict()
        quantities = _quantities(solution)
        if not quantities:
            return [Note("nothing-asked", notice_html(say("page.nothing_to_check")))]
        menu, position = self._menu("quantity", [say(f"page.of_{each.name}") for each in quantities])
        quantity = quantities[position]
        final = solution.final
        controls: list[Element] = [menu]
        if quantity.measure is not None:
            controls += self._ask_measure(solution, quantity.measure, quantity.feature)
        elif isinstance(final, Ensemble) and quantity is not _ROUND:
            controls += self._ask_about_rows(solution, final, quantity)
        elif isinstance(final, Ensemble):
            menu, index = self._menu("round", range(1, min(len(final.weights), _MOST_LISTED) + 1))
            controls.append(menu)
            self._asked = lambda: final.explain(index + 1)
        else:
            self._asked = lambda: final
        return [Group("asking", controls), *self._box.elements(quantity is _TREE)]

    def _ask_about_rows(self, solution: Solution, model: Ensemble, quantity: _Quantity) -> list[Element]:
        """The vote on one of the rows to predict, or the proximity of two."""
        rows = rows_to_predict(solution)[:_MOST_LISTED]
        menu, position = self._menu("row", [row.label for row in rows])
        one = rows.pop(position)
        if quantity is _ROW_VOTE:
            self._asked = lambda: model.why(one.cells)
            return [menu]
        other_menu, other = self._menu("other_row", [row.label for row in rows])
        self._asked = lambda: model.proximity([one.cells, rows[other].cells])
        return [menu, other_menu]

    def _ask_node(self, solution: Solution) -> tuple[Menu, int]:
        """The nodes below the root are listed only on request, and then the first is chosen."""
        places = _places(solution)
        lines = list(places.values())
        request = plain(say("page.lower_node"))
        if len(lines) > 1 and self._chosen.get("rows") == request:
            self._are_nodes_listed = True
            self._chosen["rows"] = plain(lines[1])
        if len(lines) > 1 and not self._are_nodes_listed:
            lines = [lines[0], request]
        menu, position = self._menu("rows", lines)
        return menu, list(places)[position]

    def _ask_measure(self, solution: Solution, measure: Callable[..., Any], takes: str) -> list[Element]:
        menu, node = self._ask_node(solution)
        controls: list[Element] = [menu]

        features: list[Name | None] = []
        if takes != "always":
            features.append(None)
        if takes != "never":
            features += solution.tables.training.features
        feature = None
        if any(each is not None for each in features):
            lines = [say("solver.none") if each is None else each for each in features]
            menu, position = self._menu("feature", lines)
            feature = features[position]
            controls.append(menu)
        if feature is None:
            self._asked = lambda: measure(_rows_at(solution, node))
            return controls

        table = table_of(solution.tables.training)
        is_numeric = table.columns[table.position(feature)].kind == "numeric"
        if is_numeric:
            label = say("page.own_threshold")
            usual = say("page.best_threshold")
        else:
            label = say("page.own_values")
            usual = say("page.every_value")
        controls.append(TextBox("own-cut", plain(label), self._cut, self._set_cut, plain(usual)))
        self._asked = lambda: measure(_rows_at(solution, node), feature, at=_at(self._cut, is_numeric))
        return controls


def _at(typed: str, is_numeric: bool) -> object:
    """A measure's `at`, from its box."""
    if not typed.strip():
        return None
    if not is_numeric:
        return items([typed])
    threshold = number(typed.strip())
    if threshold is None:
        raise InputError(say("solve.bad_number", value=typed))
    return threshold
