"""Text such as "tea or coffee" and "Smith, John", which may be one value or a group of two.

A table settles which it is. With none, a branch is a group unless the tree shows otherwise, and a row that
has the whole text goes where its parts go. So both readings give the same prediction.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from dtnotes._engine.nodes import Nodes
from dtnotes._tables import Column, Value
from dtnotes._tables.cells import folded
from dtnotes._tables.matching import positions_in

from .branches import bounds_of, side_of, values_of

_JOINT = re.compile(r"(?i)\s+or\s+|或者?|[，、]|,(?!\d{3})")


def whole_values(tests: Sequence[Sequence[Any]]) -> list[str]:
    """Those branches of a feature's tests that look like groups, and are evidently one value each.

    No value takes two branches of one test. If some would, this feature's values have commas or "or" in them.

    >>> whole_values([["Smith, Ann", "Smith, John", "Doe, Jim"]]), whole_values([["a, b", "c"], ["a", "b"]])
    (['Smith, Ann', 'Smith, John', 'Doe, Jim'], [])
    """
    overlapping = [key for keys in tests for key in _overlapping(keys)]
    if not overlapping:
        return []
    all_keys = [key for keys in tests for key in keys]
    alone = {folded(key) for key in all_keys if not _may_be_whole(key)}
    whole = []
    for key in filter(_may_be_whole, all_keys):
        has_a_part_alone = not alone.isdisjoint(map(folded, values_of(key)))
        if key in overlapping or not has_a_part_alone:
            whole.append(key)
    return whole


def _may_be_whole(key: Any) -> bool:
    """Whether it is text that would be taken apart. Braces, like a tuple, always make a group."""
    return isinstance(key, str) and not key.startswith(("{", "≠", "!=", "∉")) and values_of(key) != [key]


def _overlapping(keys: Sequence[Any]) -> list[str]:
    """The branches of one test that, as groups, would share a value with another."""
    parts = {key: set(map(_spelling, values_of(key))) for key in keys}
    branches_with = Counter(part for key in keys for part in parts[key])
    return [key for key in keys if _may_be_whole(key) and any(branches_with[part] > 1 for part in parts[key])]


def _spelling(value: Value) -> str:
    """The same for "Tea" and "tea", though not for the grades or genes "A" and "a"."""
    return folded(value) if len(str(value)) > 2 else str(value)


def codes_of_parts(column: Column, value: Value) -> list[int]:
    """The codes of "tea" and "coffee", for "tea or coffee". There are none unless the column has both."""
    parts = values_of(value)
    if parts == [value]:
        return []
    codes = positions_in(column, parts)
    return codes if min(codes) >= 0 else []


def go_together(codes: Iterable[int], feature: int, trees: Iterable[Nodes]) -> bool:
    """Whether no test of these trees tells the values apart."""
    group = set(codes)
    for nodes in trees:
        questions = nodes.questions
        for node in (questions.feature == feature).nonzero()[0].tolist():
            for branch in range(questions.width.item(node)):
                taken = group.intersection(questions.codes(node, branch))
                if taken and taken != group:
                    return False
    return True


def value_with_part(column: Column, part: Value) -> Value | None:
    """A value such as "very low or low" that lists `part`, and so may have been meant as a group."""
    for value in column.values:
        if not isinstance(value, str) or side_of(value) or bounds_of(value):
            continue
        listed = [folded(each.strip()) for each in _JOINT.split(value)]
        if folded(part) in listed:
            return value
    return None
