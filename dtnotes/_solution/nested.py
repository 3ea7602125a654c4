"""A tree that is typed: an outline, or dicts or rules in JSON or Python. It is parsed, and never run."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from dtnotes._messages import InputError, say
from dtnotes._model.boxes import are_rules
from dtnotes._model.outlines import is_outline

MEGABYTES = 1


def parsed_tree(text: str) -> Any:
    """What `given_tree` takes, from text. Dicts and rules may have `name =` before them.

    >>> parsed_tree("mine = {'sky': {('sunny', 'cloudy'): 'yes', 'rainy': None}}")
    {'sky': {('sunny', 'cloudy'): 'yes', 'rainy': None}}
    """
    require_small(text)
    is_literal = re.match(r"""(\s*#.*\n)*\s*(\w+\s*=\s*)?(\{|\[\s*[(\[])""", text)
    if not is_literal and is_outline(text):
        return text
    tree = _parsed(text)
    if not isinstance(tree, dict) and not are_rules(tree):
        raise _unreadable(1)
    return tree


def require_small(text: str) -> None:
    if len(text) > MEGABYTES * 10**6:
        raise InputError(say("solve.tree_too_large", limit=MEGABYTES))


def parsed_list(text: str) -> list[Any]:
    """A list of trees in JSON or Python."""
    trees = _parsed(text)
    if not isinstance(trees, list):
        raise _unreadable(1)
    return trees


def _parsed(text: str) -> Any:
    if not re.search("['\"]", text):  # a word processor curls the quotation marks
        text = text.translate(str.maketrans("‘’“”", "''\"\""))
    try:
        with suppress(json.JSONDecodeError):
            return json.loads(text, object_pairs_hook=_without_repeats)
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text.strip()).body
    except SyntaxError as error:
        raise _unreadable(error.lineno or 1) from None
    except (MemoryError, RecursionError):
        raise _unreadable(1) from None
    if len(statements) != 1 or not isinstance(statements[0], ast.Assign | ast.Expr):
        raise _unreadable(statements[-1].lineno if statements else 1)
    return _value(statements[0].value)


def _value(node: ast.expr | None) -> Any:
    if isinstance(node, ast.Dict):
        return _without_repeats(zip(map(_literal, node.keys), map(_value, node.values), strict=True))
    if isinstance(node, ast.List):  # of trees, or of rules
        return [_value(each) for each in node.elts]
    # A tuple with a dict or a tuple in it is a rule, or several. Any other is the values of a branch.
    if isinstance(node, ast.Tuple) and any(isinstance(each, ast.Dict | ast.Tuple) for each in node.elts):
        return [_value(each) for each in node.elts]
    return _literal(node)


def _literal(node: Any) -> Any:
    try:
        value = ast.literal_eval(node)
        hash(value)  # a set, or a tuple that holds a list, can be no branch or label
    except (RecursionError, TypeError, ValueError):
        # The key of a dict's `**other` is None.
        raise _unreadable(1 if node is None else node.lineno) from None
    return value


def _without_repeats(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """A dict would keep the last of two branches of one name, and lose the other with no word."""
    pairs = list(pairs)
    for key, times in Counter(key for key, _ in pairs).most_common(1):
        if times > 1:
            raise InputError(say("solve.tree_repeats", name=key))
    return dict(pairs)


def _unreadable(line: int) -> ValueError:
    example = '{"sky": {"sunny": "yes", "rainy": "no"}}'
    return InputError(say("solve.bad_tree", line=line, example=example))
