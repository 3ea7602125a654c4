"""Messages give their advice in Python. Away from Python, it has to name a flag or a control instead."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from dtnotes._messages import Code, Joined, Text, say, spans
from dtnotes._working.steps import Bullets, Paragraph, Step

_OPTIONS = "target|categorical|numeric|ordered|ignore|index|encoding|sheet|alpha|validation"
_ARGUMENT = re.compile(
    rf"""
      "[^"]*" | “[^”]*”   # a user's own words, to be passed over
    | (?<![A-Za-z])(?P<option>{_OPTIONS})=(?:\[?(?P<value>"[^"]*")\]?)?
    | prune\("(?P<method>\w+)"\)
    """,
    re.VERBOSE,
)
_FLAGS = {
    "max_depth": "--max-depth",
    "min_gain": "--min-gain",
    "min_leaf": "--min-leaf",
    "prefer": "--prefer",
    "strict=True": "--strict",
}
# Each of these says that something was left out, and how Python would show it.
_CUTS = {
    "tree.more_nodes": "solve.more_nodes",
    "working.ask_for_all": None,
    "working.table_cut": "solve.table_cut",
    "working.columns_cut": "solve.columns_cut",
}


def in_flags(text: str) -> str:
    """A message, or a piece of code in one, as the command line would put it.

    >>> in_flags('"a=b" is no number. Pass categorical=["age"], or choose another target=.')
    '"a=b" is no number. Pass --categorical "age", or choose another --target.'
    """

    def flag(match: re.Match[str]) -> str:
        if match["method"]:
            return f"--prune {match['method']}"
        return (
            " ".join(filter(None, [f"--{match['option']}", match["value"]])) if match["option"] else match[0]
        )

    return _FLAGS.get(text) or _ARGUMENT.sub(flag, text)


def reworded(steps: Iterable[Step], code: Callable[[str], str], for_all: object) -> Iterator[Step]:
    """`code` rewrites each piece of code. `for_all` is the sentence that says how to see what is left out."""

    def line(content: object) -> object:
        if isinstance(content, Joined):
            return Joined([line(part) for part in content.parts], content.separator)
        if isinstance(content, Text) and content.key in _CUTS:
            key = _CUTS[content.key]
            return for_all if key is None else say(key, **content.values, for_all=for_all)
        return Joined([Code(code(span.text)) if isinstance(span, Code) else span for span in spans(content)])

    for step in steps:
        if isinstance(step, Paragraph):
            yield replace(step, text=line(step.text))
        elif isinstance(step, Bullets):
            yield replace(step, items=[line(item) for item in step.items])
        else:
            yield step
