"""Markdown that reads the same in JupyterLab, in the book and on GitHub."""

import re
from collections.abc import Sequence

from dtnotes._messages import Math
from dtnotes._working.steps import Curve, Equation

from . import html
from .curves import sparkline
from .equations import as_tex
from .writer import Writer

_MARKUP = re.compile(
    r"""
      [`*\[\]|~#&$\\@\n]
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore, unless it is inside a word
    | <(?!\ )                      # a tag
    | ^> | ^[-+](?=\ |$)           # a quotation or a list,
    | (?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)](?=\ |$)  # or a numbered one
    | :(?=//|\w+:) | (?<=www)\.    # what GitHub would make a link or an emoji of
    """,
    re.VERBOSE,
)


def _literal(match: re.Match[str]) -> str:
    character = match[0]
    if character in "$\\@":
        # The entity hides it from the search for maths in the source, and the span from that in the page.
        return f"<span>&#{ord(character)};</span>"
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;", "\n": "<br>"}.get(character, "\\" + character)


class MarkdownWriter(Writer):
    def escape(self, text: str) -> str:
        return _MARKUP.sub(_literal, text)

    def strong(self, written: str) -> str:
        # Asterisks fail next to punctuation or Chinese, where a tag does not.
        return f"<b>{written}</b>"

    def code(self, text: str) -> str:
        return f"<code>{self.escape(text)}</code>" if re.search(r"[`|$\\\n]", text) else f"`{text}`"

    def math(self, math: Math) -> str:
        return "$" + math.tex.replace("|", r"\vert ").replace(r"\,", r"\thinspace ").strip() + "$"

    def heading(self, written: str, level: int) -> str:
        return f"{'#' * (level + 2)} {written}"

    def grid(self, rows: Sequence[Sequence[str]], labels: int) -> str:
        rule = [":--" if position < labels else "--:" for position in range(len(rows[0]))]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])

    def equations(self, equations: Sequence[Equation]) -> str:
        return f"$$\n{as_tex(equations)}\n$$"

    def curve(self, curve: Curve) -> str:
        # GitHub shows no image that is held in the file itself.
        return f"{self.inline(curve.description)}\n\n`{sparkline(curve)}`"


class NotebookWriter(MarkdownWriter):
    def heading(self, written: str, level: int) -> str:
        # A real heading would join the chapter's table of contents, and fold the cells after it.
        return f"<b>{written}</b>" if level > 1 else f"---\n\n<big><b>{written}</b></big>"

    def curve(self, curve: Curve) -> str:
        return html.MathJaxWriter().curve(curve)


def fenced(text: str, kind: str) -> str:
    """A block of code, in a fence longer than any run of backticks within it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{kind}\n{text}\n{fence}"
