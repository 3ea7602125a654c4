"""Whether two editions of a chapter show the same numbers."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode

from .chapter import Problem

# A minus counts where it is a sign, and not where it joins words, as in "depth-2".
_NUMBER = re.compile(r"(?:(?<![A-Za-z0-9)}])[-−])?\d+(?:\.\d+)?")
_LAYOUT = re.compile(r"<style.*?</style>|</?[a-z][^<>]*>|\\\\\[[\d.]+em\]", re.DOTALL)


def _shown(output: NotebookNode) -> str:
    """Plain text comes last, since where pandas cuts or wraps it depends on the widths of the words."""
    data = output.get("data", {})
    if marked_up := data.get("text/markdown") or data.get("text/html"):
        return html.unescape(_LAYOUT.sub(" ", marked_up))
    return output.get("text") or data.get("text/plain", "")


def _numbers(cell: NotebookNode) -> Counter[str]:
    """In no order, since Chinese puts the parts of a sentence in another, and sorts words differently."""
    shown = " ".join(map(_shown, cell.get("outputs", [])))
    return Counter(number.replace("−", "-") for number in _NUMBER.findall(shown))


def differences(english: NotebookNode, chinese: NotebookNode) -> Iterator[Problem]:
    others = {cell.id: _numbers(cell) for cell in chinese.cells}
    for cell in english.cells:
        here, there = _numbers(cell), others.get(cell.id, Counter())
        if here != there:
            extra = [" ".join(each) or "nothing" for each in (here - there, there - here)]
            yield Problem(cell.id, f"only the English output has {extra[0]}; only the Chinese has {extra[1]}")
