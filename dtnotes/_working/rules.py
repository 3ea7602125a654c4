"""One rule for each leaf: the conditions on its path, with those on the same feature merged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from dtnotes._engine.nodes import Nodes, StrictThreshold, float_cut
from dtnotes._exact import decimal_text
from dtnotes._messages import Joined, Strong, say
from dtnotes._model.numbers import over_text, quantity_text, share_text
from dtnotes._model.schema import Schema, branch_of, sides

from .steps import Grid, Paragraph, Step
from .wording import and_more

MOST_RULES = 40
_OPENINGS = {
    "accuracy": "rules.opening",
    "error": "rules.regression_opening",
    "spread": "rules.boosted_opening",
}

# The codes allowed, or the bounds above which and up to which a number may lie.
_Limit: TypeAlias = list[int] | tuple[Decimal | None, Decimal | None]


@dataclass(frozen=True)
class Rule:
    leaf: int
    limits: dict[int, _Limit]

    def conditions(self, schema: Schema) -> object:
        parts = [_condition(schema, feature, limit) for feature, limit in self.limits.items()]
        return Joined(parts, say("rules.and")) if parts else say("rules.always")


def _condition(schema: Schema, feature: int, limit: _Limit) -> object:
    if isinstance(limit, list):
        return schema.among(feature, limit)
    low, high = limit
    name = schema.name(feature)
    if high is None:
        assert low is not None
        _, above_low = sides(low)
        return Joined([name, above_low], " ")
    up_to_high, _ = sides(high)
    if low is None:
        return Joined([name, up_to_high], " ")
    sign = "≤" if isinstance(low, StrictThreshold) else "<"
    return Joined([decimal_text(low), sign, name, up_to_high], " ")


def rules_of(nodes: Nodes) -> list[Rule]:
    limits: dict[int, dict[int, _Limit]] = {0: {}}  # by node, and then by feature
    rules = []
    for node, _ in nodes.depth_first():
        if node != 0:
            parent, branch = branch_of(nodes, node)
            feature = int(nodes.questions.feature[parent])
            narrowed = _narrowed(nodes, parent, branch, limits[parent].get(feature))
            limits[node] = limits[parent] | {feature: narrowed}
        if nodes.is_leaf[node]:
            rules.append(Rule(node, limits.pop(node)))
    return rules


def _narrowed(nodes: Nodes, parent: int, branch: int, limit: _Limit | None) -> _Limit:
    """What is left of a feature's limit, if it had one, after one more branch."""
    if not nodes.questions.is_numeric(parent):
        # A given tree can have a branch for values that an earlier test has ruled out.
        return [code for code in nodes.questions.codes(parent, branch) if limit is None or code in limit]
    low, high = limit if isinstance(limit, tuple) else (None, None)
    threshold: Decimal = nodes.questions.threshold[parent]
    if branch == 0:
        high = threshold if high is None else min(threshold, high, key=float_cut)
    else:
        low = threshold if low is None else max(threshold, low, key=float_cut)
    return low, high


def shared_region(one: Rule, other: Rule) -> Rule | None:
    """The conditions of both rules together, or None if no row can meet them."""
    limits = dict(one.limits)
    for feature, limit in other.limits.items():
        limits[feature] = _both(limits.get(feature, limit), limit)
    for limit in limits.values():
        if isinstance(limit, list):
            is_empty = not limit
        else:
            low, high = limit
            is_empty = low is not None and high is not None and float_cut(low) >= float_cut(high)
        if is_empty:
            return None
    return Rule(one.leaf, limits)


def _both(one: _Limit, other: _Limit) -> _Limit:
    if isinstance(one, list) or isinstance(other, list):
        return [code for code in one if isinstance(code, int) and code in other]
    lows = [low for low, _ in (one, other) if low is not None]
    highs = [high for _, high in (one, other) if high is not None]
    return max(lows, key=float_cut, default=None), min(highs, key=float_cut, default=None)


def measure_of(nodes: Nodes) -> str:
    """What a rule is judged by. A Newton step is no mean, so the spread of its rows is not its error."""
    if nodes.error is None:
        return "accuracy"
    return "error" if nodes.cover is None else "spread"


def rule_steps(schema: Schema, nodes: Nodes, rules: Sequence[Rule], full: bool) -> Iterator[Step]:
    """A table of the rules or, of many, of those that cover the most rows."""
    if not nodes.has_rows:
        yield from _bare_rule_steps(schema, nodes, rules, full)
        return
    measure = measure_of(nodes)
    yield Paragraph(say(_OPENINGS[measure], n=len(rules)))
    listed = list(range(len(rules)))
    if not full:
        by_coverage = sorted(listed, key=lambda position: -nodes.weight[rules[position].leaf])
        listed = sorted(by_coverage[:MOST_RULES])

    rows = []
    for position in listed:
        rule = rules[position]
        prediction = Strong(schema.prediction(nodes, rule.leaf))
        coverage = over_text(float(nodes.weight[rule.leaf]), float(nodes.weight[0]))
        rows.append([position + 1, rule.conditions(schema), prediction, coverage, _quality(nodes, rule.leaf)])
    then = say("rules.then", target=schema.target.name)
    yield Grid(["", say("rules.if"), then, say("rules.coverage"), say(f"rules.{measure}")], rows, labels=3)
    yield from and_more("rules.more", len(rules) - len(rows))


def _bare_rule_steps(schema: Schema, nodes: Nodes, rules: Sequence[Rule], full: bool) -> Iterator[Step]:
    """With no rows, a rule has no coverage or accuracy."""
    yield Paragraph(say("alone.rules", n=len(rules)))
    rows = []
    for number, rule in enumerate(rules if full else rules[:MOST_RULES], 1):
        rows.append([number, rule.conditions(schema), Strong(schema.prediction(nodes, rule.leaf))])
    yield Grid(["", say("rules.if"), say("rules.then", target=schema.target.name)], rows, labels=3)
    yield from and_more("alone.more_rules", len(rules) - len(rows))


def _quality(nodes: Nodes, leaf: int) -> str:
    """A leaf's accuracy on its own rows, or the root of their mean squared error."""
    weight = float(nodes.weight[leaf])
    if not weight:
        return "–"
    if nodes.error is None:
        return share_text(float(nodes.right[leaf]), weight)
    return quantity_text(float(nodes.error[leaf] / weight) ** 0.5)
