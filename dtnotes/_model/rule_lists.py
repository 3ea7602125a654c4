"""Reading if-then rules, one to a line, and making their tree.

    IF Outlook = Sunny AND Humidity = High THEN Play = No
    如果 天气 = 晴 且 湿度 = 高，那么 否
    Outlook = Sunny, Humidity = High → No

The table that `Tree.rules` prints is read too.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from dtnotes._messages import say
from dtnotes._tables import Table, TableError
from dtnotes._tables.cells import folded

from .boxes import smallest_tree
from .branches import SIGN, has_second_condition, other_than, side_of, values_of
from .outlines import WHOLE_TREE, label_in, relation_in
from .typed_text import LONGEST_LINE, MOST_LINES, plain_lines

_NUMBERING = re.compile(r"(?i)^(?:(?:rule|r|规则)? ?\(?\d+(?:[.:]\s|[)：、])|[-*•]\s)\s*")
_IF = re.compile(r"(?i)^(?:(?:else )?if\b|如果|若)\s*")
_THEN = re.compile(r"(?i)[,，]?\s*(?:\bthen\b|那么|则|→|⇒|-+>|=> )\s*")
_OTHERWISE = re.compile(r"(?i)(?:else|otherwise|default|否则)[\s:：,，→]+(.+)")
_AND = re.compile(r"(?i)(\s+and\s+|\s*(?:∧|\^|&&?|并且|且|[,，])\s*)")
_RANGE = re.compile(r"(\S+?) *(<=|≤|<) *(.+?) *(<=|≤|<) *(\S+)")
_UNDERLINE = re.compile(r"-+(?:  -+){2,}")
_TURNED = {"<": ">", "<=": ">=", "≤": ">="}

Condition = tuple[str, str]  # a feature, and a branch of it


class WrittenRule(NamedTuple):
    conditions: Sequence[Condition]  # in the order written
    label: object


def read_rules(text: str) -> list[WrittenRule] | None:
    """None if the text is no list of rules. It may then be an outline.

    >>> read_rules("if a = 1 and b < 2 then yes\\notherwise no")[0]
    WrittenRule(conditions=[('a', '1'), ('b', '< 2')], label='yes')
    """
    lines = [line.strip() for _, line in plain_lines(text) if line.strip()]
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        return None
    lines = [_NUMBERING.sub("", line).rstrip(".;。；") for line in _from_our_table(lines)]
    rules = [rule for rule in map(_rule, lines) if rule is not None]
    if not rules or len(rules) < len(lines):
        return None
    # One test with its branches is the same either way, and an outline can have counts.
    if all(len(rule.conditions) == 1 for rule in rules) and _by_branch(rules) is not None:
        has_counts = lines[0].endswith((")", "）", "]"))
        if has_counts or not _IF.match(lines[0]):
            return None
    is_listed = any(map(_IF.match, lines)) or any(len(rule.conditions) > 1 for rule in rules)
    return rules if is_listed else None


def is_our_table(text: str) -> bool:
    return any(_UNDERLINE.fullmatch(line.strip()) for line in text.splitlines())


def _from_our_table(lines: list[str]) -> list[str]:
    """The rows of the table that `Tree.rules` prints, as sentences. Any other lines are kept."""
    for position, line in enumerate(lines):
        if _UNDERLINE.fullmatch(line):
            rows = [re.split(r" {2,}", row) for row in lines[position + 1 :]]
            if all(len(row) >= 3 for row in rows):
                return [f"if {row[1]} then {row[2]}" for row in rows]
    return lines


def _rule(line: str) -> WrittenRule | None:
    otherwise = _OTHERWISE.fullmatch(line)
    if otherwise is not None and not _IF.match(line):
        return WrittenRule([], _answer(otherwise[1]))
    halves = _THEN.split(_IF.sub("", line), maxsplit=1)
    if len(halves) != 2 or not halves[1]:
        return None
    conditions = [] if halves[0] in WHOLE_TREE else _conditions(halves[0])
    return None if conditions is None else WrittenRule(conditions, _answer(halves[1]))


def _answer(text: str) -> object:
    """From "No", or "Play = No"."""
    return label_in(re.sub(r"^[^<>=]+?(?: *= *| is )", "", text))


def _conditions(text: str) -> list[Condition] | None:
    """What follows a comma or an "and", and is no condition, belongs to the value before it."""
    parts = _AND.split(text)
    written = parts[:1]
    for joint, part in zip(parts[1::2], parts[2::2], strict=True):
        is_in_braces = written[-1].count("{") > written[-1].count("}")
        if is_in_braces or re.match(SIGN, part) or relation_in(part) is None:
            written[-1] += joint + part
        else:
            written.append(part)

    conditions = []
    for part in written:
        if part.startswith("(") and part.endswith(")"):
            part = part[1:-1].strip()
        between = _RANGE.fullmatch(part)
        relation = relation_in(part)
        if between is not None:
            low, first, feature, second, high = between.groups()
            conditions += [(feature, f"{_TURNED[first]} {low}"), (feature, f"{second} {high}")]
        elif relation is not None:
            conditions.append(relation)
        else:
            return None
    return conditions


def tree_of(rules: Sequence[WrittenRule], table: Table | None, *, fills_holes: bool = True) -> Any:
    """The nested dicts of the tree whose paths the rules are or, if there is none, of the smallest."""
    for number, rule in enumerate(rules, 1):
        if any(has_second_condition(key) for _, key in rule.conditions):
            raise TableError(say("outlines.rule_with_or", number=number))
    nested = as_paths(rules)
    if nested is not None:
        return nested
    names: dict[str, str] = {}
    boxes = []
    for rule in rules:
        keys: dict[str, list[str]] = {}
        for feature, key in rule.conditions:
            keys.setdefault(names.setdefault(folded(feature), feature), []).append(key)
        boxes.append(({name: _together(each) for name, each in keys.items()}, rule.label))
    return smallest_tree(boxes, table, fills_holes=fills_holes)


def _together(keys: Sequence[str]) -> object:
    """Several conditions on one feature, as the one that a box has."""
    if len(keys) == 1:
        return keys[0]
    if all(map(side_of, keys)):
        return tuple(keys)
    left_out = {folded(value): value for key in keys for value in other_than(key) or ()}
    listed = [key for key in keys if not other_than(key)]
    if not listed:
        return "≠ " + ", ".join(left_out.values())
    allowed = set.intersection(*(set(map(folded, values_of(key))) for key in listed)) - left_out.keys()
    return [value for value in values_of(listed[0]) if folded(value) in allowed]


def as_paths(rules: Sequence[WrittenRule]) -> Any:
    """The tree that asks the rules' conditions in the order written. None if they make no tree so."""
    if len(rules) == 1 and not rules[0].conditions:
        return rules[0].label
    groups = _by_branch(rules)
    if groups is None:
        return None
    branches = {key: as_paths(below) for key, below in groups.items()}
    if any(subtree is None for subtree in branches.values()):
        return None
    return {rules[0].conditions[0][0]: branches}


def _by_branch(rules: Sequence[WrittenRule]) -> dict[str, list[WrittenRule]] | None:
    """What is left of the rules on each branch, if their first conditions are the branches of one test."""
    if not all(rule.conditions for rule in rules):
        return None
    if len({folded(rule.conditions[0][0]) for rule in rules}) > 1:
        return None
    groups: dict[str, list[WrittenRule]] = {}
    for rule in rules:
        (_, key), *rest = rule.conditions
        groups.setdefault(key, []).append(WrittenRule(rest, rule.label))

    sides = [side for side in map(side_of, groups) if side is not None]
    if len(sides) == len(groups):
        is_one_test = len(sides) == 2 and len({side.number for side in sides}) == 1
    else:
        values = [folded(value) for value in chain.from_iterable(map(values_of, groups))]
        is_one_test = len(groups) > 1 and len(set(values)) == len(values)
    return groups if is_one_test else None
