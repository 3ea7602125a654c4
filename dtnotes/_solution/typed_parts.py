"""The parts of an ensemble as they are typed: several trees, their outputs, or which rows are right."""

import re
from fractions import Fraction
from typing import Any

from dtnotes._messages import InputError, excerpt, message_of, say
from dtnotes._model.wrong_rows import wrong_rows

from .nested import parsed_list, parsed_tree, require_small

_SEPARATOR = "[,，、;；]"
_RIGHT = ("1", "true", "t", "right", "correct", "yes", "y", "✓", "对", "正确")
_WRONG = ("0", "false", "f", "wrong", "incorrect", "no", "n", "✗", "错", "错误")


def parsed_trees(text: str) -> list[Any]:
    """A list in JSON or Python; or else trees with an empty line between them, or with one line each.

    >>> parsed_trees("x < 2: a; x >= 2: b\\nM1, M2\\n\\nx < 5: b\\nx >= 5: a")
    ['x < 2: a\\nx >= 2: b', 'M1', 'M2', 'x < 5: b\\nx >= 5: a']
    """
    require_small(text)
    if re.match(r"""\s*(\w+\s*=\s*)?\[\s*[{\["']""", text):
        return parsed_list(text)
    trees: list[Any] = []
    try:
        for block in filter(str.strip, re.split(r"\n[^\S\n]*\n", text)):
            lines = [line.strip() for line in block.strip().splitlines()]
            if not all(map(_is_whole, lines)):
                trees.append(parsed_tree(block))
                continue
            for line in lines:
                trees += _trees_in_a_line(line)
    except InputError as error:
        problem = message_of(error)
        raise InputError(say("given_ensemble.in_tree", number=len(trees) + 1, problem=problem)) from None
    return trees


def are_several_outlines(text: str) -> bool:
    """Whether it falls into parts that each have two branches or more at their root."""

    def is_whole_outline(tree: object) -> bool:
        return isinstance(tree, str) and len(re.findall(r"(?m)^\S", tree)) > 1

    try:
        trees = parsed_trees(text)
    except InputError:
        return False
    return len(trees) > 1 and all(map(is_whole_outline, trees))


def _is_names(line: str) -> bool:
    """Of columns or classes."""
    return not re.search(r"[:：→=<>≤≥{}\[\]]", line)


def _is_dict(line: str) -> bool:
    return line.startswith("{") and line.count("{") == line.count("}")


def _is_whole(line: str) -> bool:
    return _is_names(line) or _is_dict(line) or wrong_rows(line) is not None or bool(re.search("[;；]", line))


def _trees_in_a_line(line: str) -> list[Any]:
    if _is_dict(line):
        return [parsed_tree(line.removesuffix(","))]
    if _is_names(line):
        return _cut(line, _SEPARATOR)
    branches = _cut(line, "[;；]")  # of one outline
    return ["\n".join(branches)]


def _cut(text: str, separator: str) -> list[str]:
    """The parts that are not blank, without the spaces around them."""
    return [part.strip() for part in re.split(separator, text) if part.strip()]


def _words(text: str) -> list[str]:
    """A list, cut at its commas or, if it has none, at its spaces."""
    text = text.strip().strip("[]()")
    words = _cut(text, _SEPARATOR) if re.search(_SEPARATOR, text) else text.split()
    return [word.strip("'\"") for word in words]


def _number(word: str) -> float | Fraction | None:
    word = word.replace("−", "-")
    if re.fullmatch(r"[-+]?\d{1,30}", word):
        return int(word)
    if re.fullmatch(r"[-+]?\d{1,15}/[1-9]\d{0,14}", word):
        return Fraction(word)
    found = re.fullmatch(r"([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d\d?)?) ?([%％]?)", word)
    if found is None:
        return None
    digits, percent_sign = found.groups()
    if percent_sign:
        return float(Fraction(digits) / 100)
    return float(Fraction(digits))


def parsed_share(text: str) -> float | Fraction:
    """
    >>> parsed_share("20%"), parsed_share("1/3")
    (0.2, Fraction(1, 3))
    """
    number = _number(text.strip())
    if number is None:
        raise InputError(say("solve.bad_number", value=excerpt(text)))
    return number


def parsed_weights(text: str) -> list[float | Fraction]:
    return [parsed_share(word) for word in _words(text)]


def parsed_outputs(text: str) -> list[Any]:
    """Numbers if all of them are, and else classes.

    >>> parsed_outputs("+1 -1 -1"), parsed_outputs("yes, no")
    ([1, -1, -1], ['yes', 'no'])
    """
    words = _words(text)
    numbers = [_number(word) for word in words]
    if None not in numbers:
        return numbers
    if any(isinstance(number, float) for number in numbers):  # a slip among decimals is no class
        raise InputError(say("solve.bad_number", value=excerpt(words[numbers.index(None)])))
    spellings: dict[str, str] = {}
    return [spellings.setdefault(word.casefold(), word) for word in words]


def parsed_right(text: str) -> object:
    """What `adaboost_round` takes.

    >>> parsed_right("1, 0, right"), parsed_right("right=429, wrong=143"), parsed_right("75%")
    ([True, False, True], {True: 429, False: 143}, 0.75)
    """
    words = _words(re.sub(r" ?[=＝] ?", "=", text))
    counted = [re.fullmatch(r"(\w+)=(\d{1,15})", word) for word in words]
    if len(words) == 2 and all(counted):
        counts = {_is_right(found[1]): int(found[2]) for found in counted if found}
        if len(counts) == 2:
            return counts
    accuracy = _number(text.strip())
    if accuracy is not None and 0 <= accuracy <= 1:
        return accuracy
    return [_is_right(word) for word in words]


def _is_right(word: str) -> bool:
    if word.casefold() not in _RIGHT + _WRONG:
        raise InputError(say("solve.bad_right", value=excerpt(word)))
    return word.casefold() in _RIGHT
