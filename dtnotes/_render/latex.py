"""LaTeX, for XeLaTeX with the packages amsmath, amssymb, longtable, booktabs and tikz."""

import re
from collections.abc import Sequence

from dtnotes._messages import Math
from dtnotes._working.steps import Curve, Equation

from .curves import tikz
from .equations import as_tex
from .text import width
from .writer import Writer

_LITERAL = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "∈": r"$\in$", "−": "$-$", "→": r"$\to$"}
)
_LINE = 90  # characters that fit across the page


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_LITERAL))


class LatexWriter(Writer):
    def escape(self, text: str) -> str:
        return escape(text)

    def strong(self, written: str) -> str:
        return rf"\textbf{{{written}}}"

    def code(self, text: str) -> str:
        return rf"\texttt{{{escape(text)}}}"

    def math(self, math: Math) -> str:
        return f"${math.tex}$"

    def heading(self, written: str, level: int) -> str:
        return rf"\{'sub' * level}section*{{{written}}}"

    def bullets(self, items: Sequence[str]) -> str:
        return "\n".join([r"\begin{itemize}", *(rf"\item {item}" for item in items), r"\end{itemize}"])

    def grid(self, rows: Sequence[Sequence[str]], labels: int) -> str:
        widths = [
            max(width(re.sub(r"\\[a-z]+|[{}$]", "", cell)) for cell in column) + 2
            for column in zip(*rows, strict=True)
        ]
        columns = ["l" if position < labels else "r" for position in range(len(widths))]
        if sum(widths) > _LINE:
            widest = widths.index(max(widths))
            columns[widest] = rf"p{{{max(1 - (sum(widths) - widths[widest]) / _LINE, 0.2):.2f}\linewidth}}"
        header, *body = (" & ".join(row) + r" \\" for row in rows)
        opening = rf"\begin{{longtable}}[l]{{{''.join(columns)}}}"
        return "\n".join(
            [opening, r"\toprule", header, r"\midrule\endhead", *body, r"\bottomrule", r"\end{longtable}"]
        )

    def equations(self, equations: Sequence[Equation]) -> str:
        return as_tex(equations, "align*")

    def curve(self, curve: Curve) -> str:
        return tikz(curve, self.inline(curve.x_label), self.inline(curve.y_label))
