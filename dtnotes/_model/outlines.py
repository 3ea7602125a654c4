"""Reading a tree from an indented outline: ours, Weka's, R's, scikit-learn's, or one typed by hand.

Each has a line for every branch, and they differ only in how depth and leaves are marked:

    Outlook = Sunny → No (3 No, 0 Yes)            print(tree)
    |   humidity <= 75: yes (3.0/1.0)             Weka
      4) Start>=14.5 29 0 absent (1.00 0.00) *    rpart and tree
    |   |--- weights: [0.00, 9.00] class: 1       export_text, which gives a leaf a line of its own

The result is nested dicts, with a `Leaf` at each end.
"""

import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from dtnotes._messages import Notice, excerpt, say
from dtnotes._tables import TableError
from dtnotes._tables.cells import folded

from .branches import (
    SIGN,
    Leaf,
    as_number,
    as_test,
    bounds_of,
    has_second_condition,
    is_yes,
    opposite,
    other_than,
    side_of,
    values_of,
)
from .typed_text import LONGEST_LINE, MOST_LINES, is_whole_branch, plain_lines

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_COUNT = r"\d+(?:\.\d+)?"
_MARGIN = re.compile(r"(?:[\s|│├└─]|[-*+•](?=[-\s]+[^-\s(\[]))*")
# As knitr, or a comment in a program, quotes an output. "# of rooms" is a feature.
_COMMENT = re.compile(r"^ *(?:#[#>]?(?=[\s|]|$)(?! of )|//)")
_ARROW = re.compile(r"\s*(?:→|⇒|-+>|=>(?!\s*[-\d.]+\s*(?:$|:|→)))\s*")
_COLON = re.compile(r"(.*\S)\s*(?::\s+|：\s*)(\S.*)")
_TIGHT_COLON = re.compile(r"([^:]+):([^:]+)")
_RELATION = re.compile(rf"(.+?)\s*({SIGN}|!=|≠|∉|∈|==?|:|\sin\s|\sis\s)\s*(.+)")
_SPACED_RELATION = re.compile(rf"(.+?)\s+({SIGN}|!=|≠|∉|∈|==?)\s+(.+)")
_NOTE = re.compile(r"(.*?)\s*[(（\[{]([^(（\[{]*)[)）\]}]")
# A cut ends with its number. A list of values may hold numbers of its own, so it takes all that it can.
_R_LINE = (
    rf"\s*(?P<node>\d+)\) (?P<split>root|.+?[<>]=? ?{_NUMBER}|.*\S)\s+(?P<rows>\d+)\s+(?P<loss>{_NUMBER})\s+"
    rf"(?:(?P<mean>{_NUMBER})|(?P<label>\S.*?)\s*\((?P<shares>(?:\s*{_COUNT}(?:e-\d\d?)?(?![\d.]))+)\s*\))\s*\*?"
)
_EXPORTED_LEAF = re.compile(r"(?:weights: \[([\d., ]+)\] )?class: (.+)")
_EXPORTED_MEAN = re.compile(rf"value: \[({_NUMBER})\]")
_CLASS_COUNTS = (
    rf"“(?P<name>.+)”类? ?(?P<count>{_COUNT}) 个",
    rf"(?P<name>.+?)\s*[:=：]\s*(?P<count>{_COUNT})",
    rf"(?P<count>{_COUNT})(?: of class | *个 *| +|(?=[一-鿿]|(?:[-+−]|[^\W\d])$))(?P<name>.+)",
)
# Counts with no commas between them: "4 yes 1 no", and "yes: 4 no: 1".
_COUNT_FIRST = rf"{_COUNT} ?[^\d\s,，、;.]+"
_NAME_FIRST = rf"[^\d\s,，、;:：=]+ ?[:：=] ?{_COUNT}"
_OTHERWISE = ("else", "otherwise", "否则")
WHOLE_TREE = ("", "always", "所有样本", "root")


@dataclass
class _Line:
    """A branch, with what is under it. The root has no condition."""

    number: int
    depth: int
    condition: str = ""
    text: str = ""  # as it was typed, without its indent
    leaf: Leaf | None = None
    by_position: Sequence[float] = ()  # counts whose classes are not named
    tally: tuple[float, float] | None = None  # Weka's rows and errors
    below: list["_Line"] = field(default_factory=list)

    def error(self, key: str, **values: object) -> TableError:
        return TableError(say(key, line=self.number, **values))


def is_outline(text: str) -> bool:
    """Whether some text is more than the label of a tree that is one leaf."""
    text = "\n".join(line for _, line in plain_lines(text)).strip()
    return is_whole_branch(text) or "\n" in text or "→" in text or text.startswith((": ", "|--- "))


def read_outline(text: str, *, needs_counts: bool = True) -> Any:
    """The nested dicts of an outline. It raises TableError, which names the line at fault.

    >>> read_outline("x < 2: a\\nx >= 2: b")["x"]["< 2"].label
    'a'
    """
    numbered = _uncommented(plain_lines(text))
    if len(numbered) > MOST_LINES or any(len(line) > LONGEST_LINE for _, line in numbered):
        raise TableError(say("outlines.too_long", lines=f"{MOST_LINES:,}", length=f"{LONGEST_LINE:,}"))
    if any(re.match(r"\s*1\) root ", line) for _, line in numbered):
        lines = list(_lines_from_r(numbered))
    else:
        numbered = _without_wekas_report(numbered)
        _require_one_tree(numbered)
        lines = _lines_by_indent(numbered)
    if not lines:
        raise TableError(say("outlines.empty"))

    root = _hung(lines)
    _name_counts(lines)
    _count_pure_leaves(lines)
    _spell_out_counts(lines)
    leaves = [line for line in [root, *lines] if line.leaf is not None and not line.below]
    if not _count_wekas_rows(leaves) and needs_counts:
        warnings.warn(Notice(say("outlines.counts_unknown")), stacklevel=4)
    return _nested(root, lines)


def _uncommented(numbered: list[tuple[int, str]]) -> list[tuple[int, str]]:
    if all(line.startswith(" *") for _, line in numbered[1:] if line.strip()):  # as in a comment in Java
        numbered = [(number, re.sub(r"^ ?\*", "", line)) for number, line in numbered]
    return [(number, _COMMENT.sub("", line).rstrip()) for number, line in numbered]


def _require_one_tree(numbered: list[tuple[int, str]]) -> None:
    """Several trees are parted by empty lines or have a line each, and each has a whole test at its root."""
    lines = [_indented(number, text) for number, text in numbered]
    top = min((line.depth for line in lines if line.text), default=0)
    by_paragraph: list[list[_Line]] = [[]]
    by_number: dict[int, list[_Line]] = {}
    for line in lines:
        if not line.text:
            by_paragraph.append([])
        elif line.depth == top:
            by_paragraph[-1].append(line)
            by_number.setdefault(line.number, []).append(line)
    for roots in (list(filter(None, by_paragraph)), list(by_number.values())):
        if len(roots) > 1 and all(len(root) > 1 or root[0].text.endswith(("?", "？")) for root in roots):
            raise roots[1][0].error("outlines.several")


def _without_wekas_report(numbered: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Weka prints the tree between its underlined title and its size."""
    start = 0
    for position, (_, line) in enumerate(numbered):
        if re.fullmatch(r"\s*(J48 (un)?pruned tree|Id3|REPTree|RandomTree)", line):
            start = position + 1
            break
    kept = []
    for number, line in numbered[start:]:
        if re.match(r"\s*(Number of Leaves|Size of the tree|Time taken|=== )", line):
            break
        kept.append((number, re.sub(r"^\s*(?:-{3,}|={3,})(?=$|:)", "", line)))
    return kept


def _lines_from_r(numbered: list[tuple[int, str]]) -> Iterator[_Line]:
    """R numbers the children of node n as 2n and 2n + 1, so a lost indent does no harm."""
    for number, text in numbered:
        if not re.match(r"\s*\d+\) ", text):
            continue
        found = re.fullmatch(_R_LINE, text)
        if found is None or len(found["node"]) > 12:
            raise _Line(number, 0).error("outlines.unreadable", text=excerpt(text.strip()))
        node = int(found["node"])
        rows = int(found["rows"])
        split = re.sub(rf" > (?={_NUMBER}$)", " >= ", found["split"])  # as the package `tree` means it
        line = _Line(number, node.bit_length() - 1, "" if node == 1 else split)
        if found["mean"] is not None:
            line.leaf = Leaf(float(found["mean"]), rows=rows, error=float(found["loss"]), is_class=False)
        else:
            line.leaf = Leaf(as_number(found["label"]), is_class=True)
            line.by_position = _whole_counts(rows, found["shares"].split())
        yield line


def _whole_counts(rows: int, shares: Sequence[str]) -> list[int]:
    """The only counts that round to these shares. There may be none, as with priors, or several."""
    least = []
    most = []
    for share in map(Decimal, shares):
        # R drops the zeros from the end of 0.20, and writes a 0 only for no rows.
        last_place = min(int(share.as_tuple().exponent), -2)
        rounding = Decimal("0.5").scaleb(last_place) if share else 0
        least.append(math.ceil(rows * (share - rounding)))
        most.append(min(math.floor(rows * (share + rounding)), rows))
    if any(low > high for low, high in zip(least, most, strict=True)) or not sum(least) <= rows <= sum(most):
        return []
    # Each count is also bounded by what the others leave of the rows.
    counts = [max(low, rows - sum(most) + high) for low, high in zip(least, most, strict=True)]
    return counts if sum(counts) == rows else []


def _lines_by_indent(numbered: list[tuple[int, str]]) -> list[_Line]:
    lines = [_indented(number, text) for number, text in numbered]
    lines = [line for line in lines if line.text.strip("`")]
    for line, following in pairwise(lines):
        if following.depth > line.depth and _is_leaf_beside(line, following):
            following.depth = line.depth  # a stray space, or a tab among spaces
    for line, has_lines_below in zip(lines, _have_lines_below(lines), strict=True):
        noted = _NOTE.fullmatch(line.text)
        if has_lines_below and noted and (len(_counts(noted[2])) > 1 or _is_list_of_counts(noted)):
            line.text = noted[1]  # an inner node's counts are the sums of its leaves'
    lines = _questions_folded(lines)
    return list(map(_read, lines, _have_lines_below(lines)))


def _is_leaf_beside(line: _Line, following: _Line) -> bool:
    """Whether a line has an answer, and the following one is another branch of the same test."""
    condition, ending = _parted(line.text, has_lines_below=False)
    one = relation_in(condition)
    other = relation_in(_parted(following.text, has_lines_below=False)[0])
    if not ending or one is None or other is None or folded(one[0]) != folded(other[0]):
        return False
    side = side_of(one[1])
    other_side = side_of(other[1])
    if side is not None and other_side is not None:
        return side.number == other_side.number
    if other_than(one[1]) or other_than(other[1]):
        return opposite(one[1]) == other[1] or opposite(other[1]) == one[1]
    return set(values_of(one[1])).isdisjoint(values_of(other[1]))


def _have_lines_below(lines: Sequence[_Line]) -> list[bool]:
    depths = [*(line.depth for line in lines), 0]
    return [following > depth for depth, following in pairwise(depths)]


def _is_list_of_counts(noted: re.Match[str]) -> bool:
    """Whether a note is like [5, 1], and is not the value of a branch, as a range is in "age = [20, 30]"."""
    is_value = re.search(r"(?:[=∈]|\bin)$", noted[1])
    return not is_value and re.fullmatch(r"\d+(?:\s*[,，]\s*\d+)+", noted[2].strip()) is not None


def _indented(number: int, text: str) -> _Line:
    text = text.expandtabs(4)
    margin = _MARGIN.match(text)
    assert margin is not None
    return _Line(number, margin.end(), text=text[margin.end() :])


def _questions_folded(lines: list[_Line]) -> list[_Line]:
    """A tree is often copied with a question on one line, and its answers under it:

        age < 30?
            yes: student
                yes: buys

    Each answer is then made a whole branch, and the lines that only ask are dropped.
    """
    if len(lines) < 3 or any(line.depth <= lines[0].depth for line in lines[1:]):
        return lines
    copies = [replace(line, below=[]) for line in lines]
    waiting = [(line.text, line.below) for line in _hung(copies).below]
    branches = []
    for question, answers in waiting:
        for line in answers:
            key, *rest = re.split(rf"{_ARROW.pattern}|\s*[:：]\s*", line.text, maxsplit=1)
            ending = "".join(rest)
            if _SPACED_RELATION.fullmatch(key):
                return lines  # it is a whole branch already
            text = _as_branch(question, key)
            if len(line.below) == 1 and not ending:
                # What the answer leads to has a line of its own: a question, or a leaf.
                (following,) = line.below
                if following.below:
                    waiting.append((following.text, following.below))
                else:
                    text += f" → {following.text}"
            elif line.below:
                waiting.append((ending, line.below))
            elif ending:
                text += f" → {ending}"
            branches.append(_Line(line.number, line.depth, text=text))
    return sorted(branches, key=lambda line: line.number)


def _as_branch(question: str, key: str) -> str:
    question = question.rstrip("?？:： ")
    test = as_test(question, {"yes": True, "no": False})
    if test is not None and is_yes(key) is not None:
        question, sides = test
        key = next(side for side, answer in sides.items() if answer == is_yes(key))
    if side_of(key) or other_than(key):
        return f"{question} {key}"
    return f"{question} = {key.removeprefix('=').strip()}"


def _read(line: _Line, has_lines_below: bool) -> _Line:
    """The line, with the condition and the leaf that its text gives."""
    body = line.text
    if body.startswith("truncated branch"):
        raise line.error("outlines.truncated")

    exported = _EXPORTED_LEAF.fullmatch(body)
    mean = _EXPORTED_MEAN.fullmatch(body)
    if exported is not None:
        line.leaf = Leaf(as_number(exported[2]), is_class=True)
        line.by_position = [float(count) for count in re.findall(_COUNT, exported[1] or "")]
    elif mean is not None:
        line.leaf = Leaf(float(mean[1]), is_class=False)
    else:
        line.condition, ending = _parted(body, has_lines_below)
        if ending:
            _read_leaf(line, ending)
    return line


def _parted(body: str, has_lines_below: bool) -> tuple[str, str]:
    """A line's condition, and what it says of a leaf. Either may be empty."""
    otherwise = re.fullmatch(
        rf"({'|'.join(_OTHERWISE)})(?:{_ARROW.pattern}|\s*[:：]\s*|$)(?:return )?(.*)", body
    )
    if otherwise is not None:
        return otherwise[1], otherwise[2]
    body = re.sub(r"^(?:if|elif|else if) +|(?: +then|[:：])$|\breturn +", "", body, flags=re.IGNORECASE)
    arrow = _ARROW.search(body) or re.search(r"\s+then\s+|^: ", body)
    if arrow is not None:
        condition = body[: arrow.start()]
        if condition in WHOLE_TREE:
            condition = ""
        return condition, body[arrow.end() :]
    # A colon inside brackets belongs to the counts.
    unbracketed = re.sub(r"[(（\[{][^(（\[{]*[)）\]}]$", lambda note: "_" * len(note[0]), body)
    colon = _COLON.fullmatch(unbracketed)
    if colon is None and not has_lines_below:
        colon = _TIGHT_COLON.fullmatch(unbracketed)  # which could else be part of a value, as in 12:30
    if colon is not None and _RELATION.fullmatch(colon[1]):
        return colon[1], body[colon.start(2) :]
    if _RELATION.fullmatch(unbracketed):
        return body, ""
    return "", body


def _read_leaf(line: _Line, text: str) -> None:
    """A label, counts, or a label with a note in brackets."""
    text = re.sub(r"(?<=\)) \[[\d./]+\]$", "", text)  # REPTree's figures for the rows that it held out
    noted = _NOTE.fullmatch(text)
    named = [name for name, _ in _listed_counts(text if noted is None else noted[2].strip())]
    if len(set(named)) < len(named):
        raise line.error("outlines.counted_twice")
    if noted is None:
        counts = _counts(text)
        line.leaf = Leaf(counts=counts) if len(counts) > 1 else Leaf(label_in(text))
        return
    label = label_in(noted[1])
    note = noted[2].strip()
    tally = re.fullmatch(rf"({_COUNT})(?:/({_COUNT}))?", note)
    if tally is not None:
        line.leaf = Leaf(label)
        line.tally = float(tally[1]), float(tally[2] or 0)
    elif _is_list_of_counts(noted):
        line.leaf = Leaf(label, is_class=True)
        line.by_position = [float(count) for count in re.findall(_COUNT, note)]
    elif re.fullmatch(r"0 (rows|个样本)", note):
        line.leaf = Leaf(label)
        line.tally = 0, 0
    elif re.fullmatch(r"(mean of )?\S+ rows?|\S+ 个样本(的均值)?", note):
        line.leaf = Leaf(label, is_class=False)
    elif _counts(note) and not _is_amount(note, label):
        line.leaf = Leaf(label, _counts(note))
    elif re.match(rf"“|\d\S* |{_COUNT}%$", note):  # counts that were cut short, or a share
        line.leaf = Leaf(label)
    else:
        line.leaf = Leaf(label_in(text))


def _is_amount(note: str, label: object) -> bool:
    """A lone "80K" or "3岁" is no count, unless it counts the leaf's own class, as in "Yes (4Y)"."""
    amount = re.fullmatch(r"\d+([^\W\d]+)", note)
    return amount is not None and not folded(str(label)).startswith(folded(amount[1].removeprefix("个")))


def label_in(text: str) -> object:
    """Weka's Id3 says null for a branch that no row takes."""
    if text in ("", "null", "?"):
        return None
    return as_number(_unquoted(text))


def _unquoted(text: str) -> str:
    """The quotes around a range that Weka has made, as in '(-inf-2.5]', are part of its name."""
    if re.fullmatch("“[^“”]+”|‘[^‘’]+’", text):
        return text[1:-1]
    quoted = re.fullmatch(r"""(['"])(.+)\1""", text)
    if quoted is None or re.fullmatch(r"'\(.+-.+[)\]]'", text):
        return text
    return quoted[2]


def _counts(text: str) -> dict[object, float]:
    """From "4 yes, 1 no", "yes: 4, no: 1", "4Y, 1N" or "4+ 1-". It is empty for any other text."""
    return dict(_listed_counts(text))


def _listed_counts(text: str) -> list[tuple[object, float]]:
    text = re.sub(r"(?:^|(?<=, ))\d{1,3}(?:,\d{3})+(?= )", lambda count: count[0].replace(",", ""), text)
    parts = re.split(r"\s*[,，、;；]\s*", text)
    for one_count in (_COUNT_FIRST, _NAME_FIRST):
        if re.fullmatch(rf"(?>{one_count})(?:(?: +|(?<=[-+一-鿿]))(?>{one_count}))+", text):
            parts = re.findall(one_count, text)
    counts = []
    for part in parts:
        matches = (re.fullmatch(pattern, part) for pattern in _CLASS_COUNTS)
        found = next(filter(None, matches), None)
        if found is None:
            return []
        counts.append((label_in(found["name"]), float(found["count"])))
    return counts


def _hung(lines: list[_Line]) -> _Line:
    """The root, with each line put under the last one that is less deep."""
    root = _Line(lines[0].number, depth=-1)
    path = [root]
    for line in lines:
        while path[-1].depth >= line.depth:
            path.pop()
        path[-1].below.append(line)
        path.append(line)
    return root


def _name_counts(lines: Sequence[_Line]) -> None:
    """R and scikit-learn list counts with no names. A node's label names its greatest count."""
    names: dict[int, object] = {}
    counted = [(line, line.leaf) for line in lines if line.by_position and line.leaf is not None]
    # Both give a tie to the first class, so ties can name what nothing else has.
    for line, leaf in sorted(counted, key=lambda pair: _classes_in_lead(pair[0].by_position)):
        if leaf.label is not None and leaf.label not in names.values():
            names.setdefault(line.by_position.index(max(line.by_position)), leaf.label)
    for line, leaf in counted:
        by_class = {names.get(at, f"#{at + 1}"): count for at, count in enumerate(line.by_position)}
        line.leaf = replace(leaf, counts=by_class)


def _classes_in_lead(counts: Sequence[float]) -> int:
    return counts.count(max(counts))


def _count_pure_leaves(lines: Sequence[_Line]) -> None:
    """Beside a leaf of "1 yes, 3 no", one of "4 yes" is a count too."""
    counted = {name for line in lines if line.leaf is not None for name in line.leaf.counts or ()}
    for line in lines:
        if line.leaf is None or line.leaf.counts or line.leaf.label in counted:
            continue
        counts = _counts(str(line.leaf.label))
        if counts and counts.keys() <= counted:
            line.leaf = Leaf(counts=counts)


def _spell_out_counts(lines: Sequence[_Line]) -> None:
    """In "Yes [20Y, 10N]", a class is counted under its first letter, and in "Yes [9+, 5-]" under a sign."""
    labels = {line.leaf.label for line in lines if line.leaf is not None} - {None}
    initials = {label: str(label)[0].casefold() for label in labels}
    times_used = Counter(initials.values())
    by_initial = {initial: label for label, initial in initials.items() if times_used[initial] == 1}
    for label in labels:
        if is_yes(label) is not None:
            by_initial |= dict.fromkeys("+" if is_yes(label) else "-−", label)
    for line in lines:
        if line.leaf is None or not line.leaf.counts:
            continue
        counts = {by_initial.get(str(name).casefold(), name): n for name, n in line.leaf.counts.items()}
        if len(counts) == len(line.leaf.counts):
            line.leaf = replace(line.leaf, counts=counts)


def _count_wekas_rows(leaves: Sequence[_Line]) -> bool:
    """Turn rows and errors into counts. False if some counts are given and not all can be known."""
    labels = [line.leaf.label for line in leaves if line.leaf is not None]
    classes = [label for label in dict.fromkeys(labels) if label is not None]
    are_means = any(isinstance(label, float) for label in classes)
    for line in leaves:
        if line.tally is None or line.leaf is None or are_means:
            continue
        rows, wrong = line.tally
        line.leaf = replace(line.leaf, is_class=True)
        if not wrong or len(classes) == 2:  # with more classes, it is not known whose the errors are
            right = round(rows - wrong, 10)
            counts = {name: right if name == line.leaf.label else wrong for name in classes}
            line.leaf = replace(line.leaf, counts=counts)

    has_counts = [line.leaf is not None and line.leaf.counts is not None for line in leaves]
    are_any_given = any(has_counts) or any(line.tally for line in leaves)
    if all(has_counts) or are_means or not are_any_given:
        return True
    for line in leaves:
        if line.leaf is not None:
            line.leaf = replace(line.leaf, label=line.leaf.answer, counts=None)
    return False


def _nested(root: _Line, lines: Sequence[_Line]) -> Any:
    """Children come after their parents, so going backwards needs no recursion."""
    made: dict[int, Any] = {}
    for line in [*reversed(lines), root]:
        if not line.below:
            if line.leaf is None:
                raise line.error("outlines.no_leaf")
            made[id(line)] = line.leaf
        elif len(line.below) == 1 and not line.below[0].condition:
            made[id(line)] = made[id(line.below[0])]
        else:
            made[id(line)] = _test(line.below, [made[id(child)] for child in line.below])
    return made[id(root)]


def _test(branches: Sequence[_Line], subtrees: Sequence[Any]) -> dict[str, Any]:
    if len(branches) == 2 and branches[1].condition in _OTHERWISE:
        feature, key = _feature_and_key(branches[0])
        return {feature: {key: subtrees[0], opposite(key): subtrees[1]}}
    features, keys = zip(*map(_feature_and_key, branches), strict=True)
    for position, line in enumerate(branches):
        if features[position].casefold() != features[0].casefold():
            raise line.error("outlines.other_feature", feature=features[position], first=features[0])
        if keys[position] in keys[:position]:
            raise line.error("outlines.repeated")
    return {features[0]: dict(zip(keys, subtrees, strict=True))}


def _feature_and_key(line: _Line) -> tuple[str, str]:
    relation = relation_in(line.condition)
    if relation is None:
        raise line.error("outlines.no_condition")
    if has_second_condition(relation[1]):
        raise line.error("outlines.two_conditions")
    return relation


def relation_in(condition: str) -> tuple[str, str] | None:
    """The feature and the branch of a condition, such as "age" and "< 30"."""
    # A one-hot column's name may hold a sign of its own, as in "town = Leeds <= 0.50".
    cut = re.fullmatch(r"(.+ = .+?) +((?:<=|>) +[-\d.]+)", condition)
    if cut is not None and not side_of(cut[1].partition(" = ")[2]):
        return cut[1], cut[2]
    between = re.fullmatch(rf"[^<>≤≥=]+(?:{SIGN})([^<>≤≥=]+)(?:{SIGN})[^<>≤≥=]+", condition)
    if between is not None and bounds_of(condition):
        return between[1].strip(), condition
    found = _SPACED_RELATION.fullmatch(condition) or _RELATION.fullmatch(condition)
    if found is None:
        return None
    feature = _unquoted(found[1])
    sign = found[2].strip()
    value = _unquoted(found[3])
    if sign in ("=", "==", ":", "∈", "in", "is"):
        return feature, value
    return feature, f"{sign} {value}"
