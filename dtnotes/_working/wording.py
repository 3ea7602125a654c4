"""Phrases that many kinds of working share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dtnotes._engine.criteria import ENTROPY, Count, Moments, Tally, weight_of
from dtnotes._engine.nodes import Nodes
from dtnotes._messages import Joined, Math, Reader, Text, a_few, say
from dtnotes._model.notation import notation
from dtnotes._model.numbers import count_text, needs_decimals, quantity_text
from dtnotes._model.schema import branch_of

from .steps import Bullets, Paragraph, Step

MOST_CLASSES = 8


def sentences(*parts: object) -> Paragraph:
    """A paragraph of those parts that are not None."""
    return Paragraph(Joined([part for part in parts if part is not None], say("common.space")))


def rows_text(weight: Count, *, as_decimal: bool = False) -> Text:
    return say("common.rows", n=count_text(weight, as_decimal=as_decimal))


def counts_in_decimals(nodes: Nodes) -> bool:
    """Whether a whole tree shows its shares of rows as decimals, so that it has them in one form."""
    if nodes.row_counts is not None:
        return False  # these are weights, which keep their own digits
    counts = nodes.counts.ravel() if nodes.mean is None else nodes.weight
    return needs_decimals(map(float, counts[counts % 1 > 0]))


def mean_text(tally: Tally) -> str:
    return quantity_text(float(tally[1] / weight_of(tally)))


def makeup(
    tally: Tally, classes: Sequence[object], weighted: bool = False, *, as_decimal: bool = False
) -> object:
    """Such as "6 no, 3 yes", or a regression's mean."""
    if isinstance(tally, Moments):
        return say("working.mean_is", mean=mean_text(tally))
    if not classes:
        return a_few([count_text(count, weighted) for count in tally], 2 * MOST_CLASSES)
    counted = [
        _class_count(count_text(count, weighted, as_decimal=as_decimal), name)
        for count, name in zip(tally, classes, strict=True)
        if count or len(classes) <= 2
    ]
    return a_few(counted, MOST_CLASSES)


def _class_count(count: str, name: object) -> Text:
    key = "working.numbered_class_count" if _starts_like_a_number(name) else "working.class_count"
    return say(key, count=count, name=name)


def votes_for(votes: str, name: object) -> Text:
    """Such as "2 for yes", or "2 for class 1"."""
    key = "forest.votes_for_numbered" if _starts_like_a_number(name) else "forest.votes_for"
    return say(key, n=votes, name=name)


def _starts_like_a_number(name: object) -> bool:
    """Such a class is called a class, since "2 0, 3 1" would be unreadable."""
    return re.match(r"[-+−.]?\d", str(name)) is not None


def anchor_of(nodes: Nodes, node: int) -> str:
    """The id of a node's working, such as "node-2-1". It names the branches taken, so pruning keeps it."""
    parts = ["node"]
    for child in nodes.path(node)[1:]:
        _, branch = branch_of(nodes, child)
        parts.append(str(branch + 1))
    return "-".join(parts)


def and_more(key: str, hidden: int) -> Iterator[Step]:
    """Says what was left out, and how to ask for it."""
    if hidden > 0:
        yield sentences(say(key, n=hidden), say("working.ask_for_all"))


def addressed(steps: Iterable[Step], reader: Reader) -> Iterator[Step]:
    """The same steps, naming the reader's flags or controls where they named Python's arguments."""
    for step in steps:
        if isinstance(step, Paragraph):
            yield replace(step, text=reader.words(step.text))
        elif isinstance(step, Bullets):
            yield replace(step, items=[reader.words(item) for item in step.items])
        else:
            yield step


def book_symbols() -> dict[str, Math]:
    """The current notation's symbols for a message's placeholders, which are named as Li Hang has them."""
    book = notation()
    formulas = {"H": "impurity", "g": "decrease", "g_R": "ratio", "H_A": "split_information"}
    symbols = {name: book.symbol(each, ENTROPY, book.rows, book.feature) for name, each in formulas.items()}
    return {name: Math(tex) for name, tex in (symbols | {"A": book.feature}).items()}
