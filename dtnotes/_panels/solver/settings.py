"""What the student has set, by hand or by answering a question."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from dtnotes._solution import PARAMETERS
from dtnotes._solution.nested import parsed_tree
from dtnotes._solution.parameters import COLUMN, COLUMNS, TREE, TREES, Given
from dtnotes._solution.typed_parts import parsed_trees
from dtnotes._tables import Name


@dataclass(frozen=True)
class Typed:
    """The text in a box. It is parsed only when it is needed, so that a slip in an unused box is harmless."""

    text: str


@dataclass(frozen=True)
class TakenChoice:
    """A choice that was taken, with the parameters that it `touched` and what they held `before`."""

    words: str
    touched: set[str]
    before: dict[str, Any]


def rivals(names: Iterable[str]) -> set[str]:
    """The parameters that set the same arguments as these, and so cannot stand beside them.

    >>> sorted(rivals(["no_index"]))
    ['index', 'no_index']
    """
    # J48's `prune` is not the pruning method, which comes at another stage.
    arguments = {(PARAMETERS[name].stage, PARAMETERS[name].argument) for name in names}
    return {each.name for each in PARAMETERS.values() if (each.stage, each.argument) in arguments}


@dataclass
class SolverSettings:
    """`values` goes by the name of the parameter. One that is left to its default is absent."""

    values: dict[str, Any] = field(default_factory=dict)
    answers: list[TakenChoice] = field(default_factory=list)

    def given(self, names: Collection[str]) -> Given:
        """The values of these parameters, as `tables_for` and `recipe_for` take them."""
        return {name: self._value(name) for name in PARAMETERS if name in names and name in self.values}

    def _value(self, name: str) -> object:
        parameter = PARAMETERS[name]
        value = self.values[name]
        if not isinstance(value, Typed):
            return value
        text = value.text.strip()
        if parameter.kind is TREE:
            return parsed_tree(text)
        if parameter.kind is TREES:
            return parsed_trees(text)
        if parameter.kind.many:  # a semicolon does what repeating a flag does
            return parameter.value_of(re.split("[;；]", text))
        return parameter.value_of(text)

    def change(self, names: Iterable[str], given: Given) -> None:
        """Put `given` in place of these parameters. An answer that is overruled has nothing left to undo."""
        touched = rivals(names)
        self._replace(touched, given)
        self.answers = [answer for answer in self.answers if not answer.touched & touched]

    def _replace(self, names: Collection[str], given: Given) -> None:
        self.values = {name: value for name, value in self.values.items() if name not in names}
        self.values.update(given)

    def answer(self, words: str, given: Given) -> None:
        """Add a choice to what is set. A column that it makes categorical is no longer numeric."""
        given = dict(given)
        if "categorical" in given and "numeric" in self.values:
            numeric = given.get("numeric", self.values["numeric"])
            given["numeric"] = [each for each in numeric if each not in given["categorical"]]
        touched = rivals(given)
        before = {name: value for name, value in self.values.items() if name in touched}
        self._replace(touched, {name: value for name, value in given.items() if value != []})
        self.answers.append(TakenChoice(words, touched, before))

    def undo_answer(self) -> None:
        answer = self.answers.pop()
        self._replace(answer.touched, answer.before)

    def take_declared(self, roles: Given) -> None:
        """Add what a source says of its columns, wherever the student has not said otherwise."""
        for name, role in roles.items():
            set_already = rivals([name]) & self.values.keys()
            if name == "ordered":
                self.values[name] = role | self.given([name]).get(name, {})
            elif PARAMETERS[name].kind is COLUMNS and set_already <= {name}:
                self.values[name] = list(dict.fromkeys([*self.values.get(name, []), *map(str, role)]))
            elif not set_already:
                self.values[name] = role

    def forget_columns(self, gone: Iterable[Name]) -> None:
        """Take these columns out of every menu and row of ticks."""
        texts = set(map(str, gone))
        for name, value in list(self.values.items()):
            kind = PARAMETERS[name].kind
            if kind is COLUMN and str(value) in texts:
                del self.values[name]
            elif kind is COLUMNS and isinstance(value, list) and texts.intersection(value):
                self.values[name] = [column for column in value if column not in texts]
                if not self.values[name]:
                    del self.values[name]

    def clear(self) -> None:
        """Forget everything but the algorithm and given trees, which may be typed before their rows."""
        self.change(PARAMETERS.keys() - {"algorithm", "tree", "given_trees", "weights", "stumps"}, {})
