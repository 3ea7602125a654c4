"""The names behind a tree's codes, and finding a node by the names of its branches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from dtnotes._engine.criteria import Moments, Tally
from dtnotes._engine.nodes import Nodes, StrictThreshold
from dtnotes._exact import decimal_text
from dtnotes._messages import InputError, Joined, a_few, say, suggestion
from dtnotes._tables import Column, Name, match
from dtnotes._tables.cells import is_scalar
from dtnotes._tables.table import Table

from .numbers import quantity_text

_MOST_STEPS = 5
# In a tree with no table, the value that stands for all those that a branch such as "≠ red" leaves unnamed.
ANY_OTHER = "…"


@dataclass(frozen=True, eq=False)
class Schema:
    """A table's columns without their cells. A regression's target is numeric, and so has no values."""

    features: tuple[Column, ...]
    target: Column
    # The columns that counted and weighed the training rows. They do the same for rows to be scored.
    count: Name | None = None
    weight: Name | None = None
    from_tree: bool = False  # whether a given tree named the features, there being no table

    @staticmethod
    def of(data: Table, regression: bool) -> "Schema":
        features = tuple(_without_cells(column) for column in data.columns)
        target = _without_cells(data.outcome)
        if regression:
            target = replace(target, kind="numeric", values=())
        return Schema(features, target, data.count_name, data.weight_name)

    @property
    def classes(self) -> tuple[object, ...]:
        return self.target.values

    def require_classes(self, what: object) -> None:
        """Raise a ValueError that names `what`, if the target is a number."""
        if not self.classes:
            raise InputError(say("errors.needs_classes", what=what))

    def name(self, feature: int) -> object:
        return self.features[feature].name

    def values(self, feature: int, codes: Sequence[int]) -> list[object]:
        return [self.features[feature].values[code] for code in codes]

    def among(self, feature: int, codes: Sequence[int]) -> object:
        """Such as "age = young", "age ∈ {young, old}" or "age ≠ old"."""
        all_but = self._all_but(feature, codes)
        if all_but is not None:
            return Joined([self.name(feature), all_but], " ")
        values = self.values(feature, codes)
        if len(values) == 1:
            return Joined([self.name(feature), " = ", values[0]])
        return Joined([self.name(feature), " ∈ {", values, "}"])

    def _all_but(self, feature: int, codes: Sequence[int]) -> object:
        """Such as "≠ old", if the codes take in the values that a tree with no table leaves unnamed."""
        if not self.from_tree or ANY_OTHER not in self.values(feature, codes):
            return None
        left_out = [value for code, value in enumerate(self.features[feature].values) if code not in codes]
        if len(left_out) == 1:
            return Joined(["≠ ", left_out[0]])
        return Joined(["∉ {", left_out, "}"])

    def edge(self, nodes: Nodes, child: int) -> object:
        """What is written on the branch that leads to a node."""
        parent, branch = branch_of(nodes, child)
        if nodes.questions.is_numeric(parent):
            return sides(nodes.questions.threshold[parent])[branch]
        feature = nodes.questions.feature[parent]
        codes = nodes.questions.codes(parent, branch)
        return self._all_but(feature, codes) or self.values(feature, codes)

    def condition(self, nodes: Nodes, child: int) -> object:
        parent, branch = branch_of(nodes, child)
        feature = nodes.questions.feature[parent]
        if nodes.questions.is_numeric(parent):
            return Joined([self.name(feature), self.edge(nodes, child)], " ")
        return self.among(feature, nodes.questions.codes(parent, branch))

    def place(self, nodes: Nodes, node: int) -> object:
        """The conditions that lead to a node; of a long path, the last few."""
        if node == 0:
            return say("tree.root")
        path = nodes.path(node)[1:]
        conditions = [self.condition(nodes, step) for step in path[-_MOST_STEPS:]]
        return ["…", *conditions] if len(path) > _MOST_STEPS else conditions

    def prediction(self, nodes: Nodes, node: int) -> object:
        if nodes.mean is None:
            return self.classes[nodes.majority[node]]
        return quantity_text(float(nodes.mean[node]))

    def sides(self, feature: int, groups: Sequence[Sequence[int]]) -> tuple[object, ...]:
        return tuple(a_few(self.values(feature, codes), 12) for codes in groups)


def _without_cells(column: Column) -> Column:
    return replace(column, cells=column.cells[:0].copy())  # a view would keep them all in memory


def signs(threshold: Decimal) -> tuple[str, str]:
    """Of its low side and its high side."""
    return ("<", "≥") if isinstance(threshold, StrictThreshold) else ("≤", ">")


def sides(threshold: Decimal) -> tuple[str, str]:
    low, high = signs(threshold)
    text = decimal_text(threshold)
    return f"{low} {text}", f"{high} {text}"


def in_ascii(side: str) -> str:
    """A sign or a side in the characters of a keyboard."""
    return side.replace("≤", "<=").replace("≥", ">=")


def branch_of(nodes: Nodes, child: int) -> tuple[int, int]:
    """A node's parent, and which of the parent's branches leads to it."""
    parent = int(nodes.parent[child])
    return parent, int(child - nodes.first[parent])


def tally_of(nodes: Nodes, node: int) -> Tally:
    """A node's stored counts. For a regression, enough to give its mean."""
    if nodes.mean is not None:
        weight = nodes.counts.item(node, 0)
        return Moments(weight, weight * nodes.mean.item(node), 0)
    return tuple(nodes.counts[node].tolist())


def _side(step: object, threshold: Decimal) -> int | None:
    """The branch that a sign names: alone, or with the threshold after it, as the outline prints it."""
    without_spaces = "".join(str(step).split())
    typed = in_ascii(without_spaces).removesuffix(decimal_text(threshold))
    for branch, sign in enumerate(signs(threshold)):
        if typed == in_ascii(sign):
            return branch
    return None


def node_at(schema: Schema, nodes: Nodes, path: Sequence[object]) -> int:
    """A branch is named by its sign, such as "<=", or by any value that takes it."""
    if not isinstance(path, list | tuple) or not all(map(is_scalar, path)):
        raise TypeError(str(say("errors.bad_path")))
    questions = nodes.questions
    node = 0
    for step in path:
        if nodes.is_leaf[node]:
            raise InputError(say("errors.past_leaf", value=step, place=schema.place(nodes, node)))
        column = schema.features[questions.feature[node]]
        if questions.is_numeric(node):
            branch = _side(step, questions.threshold[node])
            choices: list[object] = list(map(in_ascii, signs(questions.threshold[node])))
        else:
            branch_by_code: dict[int, int] = {}
            for each in range(questions.width[node]):
                branch_by_code |= dict.fromkeys(questions.codes(node, each), each)
            branch = branch_by_code.get(match(column, [step]).item())
            choices = schema.values(questions.feature[node], list(branch_by_code))
        if branch is None:
            place = schema.place(nodes, node)
            hint = say("common.choices", choices=choices) if len(choices) <= 6 else suggestion(step, choices)
            raise InputError(
                say("errors.no_branch", place=place, feature=column.name, value=step, suggestion=hint)
            )
        node = nodes.children(node)[branch]
    return node
