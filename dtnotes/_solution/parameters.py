"""Each option of a solution as one record, from which its flag and its control in the solver are made.

A parameter's words are in the catalogue: `help_solve.<name>` for its flag, `solver.<name>` for its control.
"""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from dtnotes._api.pruning import METHODS
from dtnotes._messages import Code, InputError, Option, Reader, message_of, say
from dtnotes._model.notation import NOTATIONS
from dtnotes._tables.names import find

from .algorithms import ALGORITHMS
from .typed_parts import parsed_outputs, parsed_right, parsed_share, parsed_weights


def items(given: Iterable[str], whole: Sequence[Any] = ()) -> list[str]:
    """The texts cut at their commas, except any that as it stands is one of the names in `whole`.

    >>> items(['a, "b, c"', "d，e", "f, g"], whole=["f, g"])
    ['a', 'b, c', 'd', 'e', 'f, g']
    """
    found: list[str] = []
    for text in given:
        if find(text, whole) is not None:
            found.append(text)
            continue
        line = text.replace("，", ",").replace("\n", " ")
        cells = next(csv.reader([line], skipinitialspace=True), [])
        found += [cell.strip() for cell in cells if cell.strip()]
    return found


def _names(texts: Sequence[str]) -> list[str]:
    """The choices of a second question repeat the answer to the first, which may be there already."""
    return items(dict.fromkeys(texts))


def _number(text: str) -> float | Fraction:
    if re.fullmatch(r"\d{1,15}/[1-9]\d{0,14}", text):
        return Fraction(text)
    if re.fullmatch(r"(\d{1,30}\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text):
        return float(text)
    raise InputError(say("solve.bad_number", value=text))


def _signed(text: str) -> float | Fraction:
    if text.startswith(("-", "−")):
        return -_number(text[1:])
    return _number(text)


def _whole(text: str) -> int:
    if not re.fullmatch(r"[-+]?\d{1,30}", text):
        raise InputError(say("solve.bad_whole_number", value=text))
    return int(text)


def _lists(texts: Sequence[str]) -> list[list[str]]:
    """Lists of row labels. Each text holds one, or several with semicolons between them."""
    lists = []
    for text in texts:
        lists += [items([part]) for part in re.split("[;；]", text) if part.strip()]
    return lists


def _is_one_word(lists: list[list[str]]) -> bool:
    return len(lists) == 1 and len(lists[0]) == 1


def _folds(texts: Sequence[str]) -> int | list[list[str]]:
    """How many folds there are, or the row labels of each."""
    lists = _lists(texts)
    if _is_one_word(lists):
        return _whole(lists[0][0])
    return lists


def _features(texts: Sequence[str]) -> object:
    """How many features a forest draws, or each tree's own. The forest refuses a word that it lacks."""
    lists = _lists(texts)
    if not _is_one_word(lists):
        return lists
    word = lists[0][0].lower()
    if re.fullmatch(r"\d{1,9}", word):
        return int(word)
    return None if word == "all" else word


def _orders(texts: Sequence[str]) -> dict[str, list[str]]:
    """Each column and its values, from texts such as "age=young,middle,old"."""
    orders = {}
    for text in filter(str.strip, texts):
        column, _, values = text.partition("=")
        if not (column and values):
            raise InputError(say("solve.bad_ordered", value=text))
        orders[column.strip()] = items([values])
    return orders


def _rows(texts: Sequence[str]) -> list[dict[str, str | None]]:
    """Rows to predict, from texts such as "sky=sunny, wind=?"."""
    rows = []
    for text in filter(str.strip, texts):
        row = {}
        for cell in re.split("[,，](?=[^,，=]*=)", text):  # a comma in a value, as in 1,500, parts nothing
            feature, _, value = map(str.strip, cell.partition("="))
            if not (feature and value):
                raise InputError(say("solve.bad_row", value=text.strip()))
            row[feature] = None if value == "?" else value
        rows.append(row)
    return rows


def _as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _as_typed(typed: object) -> object:
    return typed


@dataclass(frozen=True, eq=False)
class Kind:
    """What is typed for a parameter. With `many`, the flag may be repeated, and `parse` takes a list."""

    metavar: str
    parse: Callable[[Any], object] = _as_typed
    many: bool = False
    is_long: bool = False  # whether one text holds a whole list


COLUMN = Kind("COLUMN")
COLUMNS = Kind("COLUMNS", many=True)
NAME = Kind("NAME")
FILE = Kind("FILE")
TREE = Kind("FILE")  # the command reads the dicts from a file, and the solver from a box
TREES = Kind("FILE")
NUMBER = Kind("NUMBER", _number)
WHOLE = Kind("N", _whole)
CHOICE = Kind("CHOICE")
SWITCH = Kind("SWITCH")

Given = Mapping[str, Any]  # the values that were set, by the name of their parameter
Stage = Literal["writing", "reading", "growing", "pruning"]


@dataclass(frozen=True)
class Parameter:
    """An option of `load`, a learner or `prune`, or the notation. Its flag is its name, with hyphens."""

    name: str
    stage: Stage
    kind: Kind
    choices: Sequence[str] = ()
    # For a switch that is named otherwise than its argument in Python: that argument, and its value.
    sets: tuple[str, bool] | None = None

    @property
    def flag(self) -> str:
        return _as_flag(self.name)

    def value_of(self, typed: object) -> object:
        """What was typed for it, as the value that Python takes."""
        try:
            return self.kind.parse(typed)
        except ValueError as error:
            raise InputError(say("solve.bad_value", option=self.span, problem=message_of(error))) from None

    @property
    def span(self) -> Option:
        """How a message names it."""
        return Option(f"{self.argument}=", self.argument, self.argument_value(None))

    @property
    def argument(self) -> str:
        """Its name in Python."""
        if self.sets is None:
            return self.name
        argument, _ = self.sets
        return argument

    def argument_value(self, given: Any) -> Any:
        """What the argument is in Python, when the parameter is `given` this."""
        if self.sets is None:
            return given
        _, value = self.sets
        return value


_CRITERIA = tuple(dict.fromkeys(name for each in ALGORITHMS.values() for name in each.criteria))

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("notation", "writing", CHOICE, tuple(NOTATIONS)),
        Parameter("target", "reading", COLUMN),
        Parameter("categorical", "reading", COLUMNS),
        Parameter("numeric", "reading", COLUMNS),
        Parameter("ignore", "reading", COLUMNS),
        Parameter("count", "reading", COLUMNS),
        Parameter("all_categorical", "reading", SWITCH, sets=("categorical", True)),
        Parameter("transpose", "reading", SWITCH),
        Parameter("header", "reading", SWITCH),
        Parameter("no_header", "reading", SWITCH, sets=("header", False)),
        Parameter("names", "reading", Kind("NAMES", _names, many=True)),
        Parameter("index", "reading", COLUMN),
        Parameter("no_index", "reading", SWITCH, sets=("index", False)),
        Parameter("weight", "reading", COLUMN),
        Parameter("ordered", "reading", Kind("COLUMN=A,B,C", _orders, many=True)),
        Parameter("encoding", "reading", NAME),
        Parameter("sheet", "reading", NAME),
        Parameter("part", "reading", WHOLE),
        Parameter("skip", "reading", Kind("ROWS", items, many=True)),
        Parameter("missing", "reading", Kind("VALUES", items, many=True)),
        Parameter("decimal", "reading", Kind("MARK")),
        Parameter("test_rows", "reading", Kind("LABELS", many=True)),
        Parameter("algorithm", "growing", CHOICE, tuple(ALGORITHMS)),
        Parameter("tree", "growing", TREE),
        Parameter("given_trees", "growing", TREES),
        Parameter("right", "growing", Kind("1,0,1", parsed_right, is_long=True)),
        Parameter("outputs", "growing", Kind("VALUES", parsed_outputs, is_long=True)),
        Parameter("weights", "growing", Kind("NUMBERS", parsed_weights, is_long=True)),
        Parameter("predict", "growing", Kind("A=1,B=2", _rows, many=True)),
        Parameter("criterion", "growing", CHOICE, _CRITERIA),
        Parameter("select", "growing", CHOICE, ("mean_gain", "ratio", "split_information")),
        Parameter("splits", "growing", CHOICE, ("subsets", "one_vs_rest")),
        Parameter("min_gain", "growing", NUMBER),
        Parameter("max_depth", "growing", WHOLE),
        Parameter("min_leaf", "growing", WHOLE),
        Parameter("min_split", "growing", WHOLE),
        Parameter("prefer", "growing", COLUMNS),
        Parameter("root", "growing", COLUMN),
        Parameter("unpruned", "growing", SWITCH, sets=("prune", False)),
        Parameter("trees", "growing", WHOLE),
        Parameter("features", "growing", Kind("N|sqrt|all|COLUMNS", _features, many=True)),
        Parameter("samples", "growing", Kind("LABELS", _lists, many=True)),
        Parameter("tree_error", "growing", Kind("NUMBER", parsed_share)),
        Parameter("rounds", "growing", WHOLE),
        Parameter("rate", "growing", NUMBER),
        Parameter("stumps", "growing", TREES),
        Parameter("start", "growing", Kind("NUMBER", _signed)),
        Parameter("l2", "growing", NUMBER),
        Parameter("gamma", "growing", NUMBER),
        Parameter("min_cover", "growing", NUMBER),
        Parameter("proximity", "growing", SWITCH),
        Parameter("prune", "pruning", CHOICE, tuple(METHODS)),
        Parameter("alpha", "pruning", NUMBER),
        Parameter("validation", "pruning", FILE),
        Parameter("validation_rows", "pruning", Kind("LABELS", many=True)),
        Parameter("leaves", "pruning", WHOLE),
        Parameter("depth", "pruning", WHOLE),
        Parameter("folds", "pruning", Kind("N|LABELS", _folds, many=True)),
        Parameter("one_se", "pruning", SWITCH),
        Parameter("seed", "pruning", WHOLE),
        Parameter("confidence", "pruning", NUMBER),
        Parameter("limit", "pruning", CHOICE, ("binomial", "normal")),
        Parameter("cost", "pruning", CHOICE, ("impurity", "error")),
        Parameter("strict", "pruning", SWITCH),
    )
}


def parameter_for(name: str, value: object) -> Parameter | None:
    """The parameter that gives Python's argument `name` this value, if there is one."""
    if isinstance(value, bool):  # 0 would equal False
        for parameter in PARAMETERS.values():
            if parameter.sets == (name, value):
                return parameter
    return PARAMETERS.get(name)


def _flag(option: Option) -> Code:
    parameter = parameter_for(option.name, option.value)
    flag = parameter.flag if parameter else _as_flag(option.name.lstrip("-"))
    if not isinstance(option.value, str):
        return Code(flag)
    if parameter and parameter.choices:  # they are our own words, which need no quotes
        return Code(f"{flag} {option.value}")
    return Code(f'{flag} "{option.value}"')


COMMAND_LINE = Reader(_flag, say("solve.ask_for_all"))
