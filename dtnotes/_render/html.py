"""HTML: with MathML, which a browser typesets unaided, or with TeX, for a notebook's MathJax."""

import html
import re
from collections.abc import Sequence

from dtnotes._messages import Math
from dtnotes._working.steps import Curve, Equation

from .curves import image
from .equations import as_tex
from .writer import Writer


def escape(text: str) -> str:
    """MathJax looks for `$` and `\\` in the finished page, but never across the edge of an element."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False)).replace("\n", "<br>")


class MathJaxWriter(Writer):
    def escape(self, text: str) -> str:
        return escape(text)

    def strong(self, written: str) -> str:
        return f"<strong>{written}</strong>"

    def code(self, text: str) -> str:
        return f"<code>{html.escape(text)}</code>"

    def math(self, math: Math) -> str:
        return rf"\({html.escape(math.tex)}\)"

    def heading(self, written: str, level: int) -> str:
        return f"<h{level + 2}>{written}</h{level + 2}>"

    def paragraph(self, written: str) -> str:
        return f"<p>{written}</p>"

    def bullets(self, items: Sequence[str]) -> str:
        return "<ul>\n" + "".join(f"<li>{item}</li>\n" for item in items) + "</ul>"

    def grid(self, rows: Sequence[Sequence[str]], labels: int) -> str:
        def row_of(tag: str, cells: Sequence[str]) -> str:
            sides = ["left"] * labels + ["right"] * len(cells)
            written = (
                f'<{tag} style="text-align:{side}">{cell}</{tag}>'
                for side, cell in zip(sides, cells, strict=False)
            )
            return f"<tr>{''.join(written)}</tr>\n"

        body = "".join(row_of("td", row) for row in rows[1:])
        return f"<table>\n<thead>{row_of('th', rows[0])}</thead>\n<tbody>\n{body}</tbody>\n</table>"

    def equations(self, equations: Sequence[Equation]) -> str:
        return f'<div class="equations">\\[{html.escape(as_tex(equations))}\\]</div>'

    def curve(self, curve: Curve) -> str:
        return f"<p>{image(curve)}</p>"


class HtmlWriter(MathJaxWriter):
    def math(self, math: Math) -> str:
        from latex2mathml.converter import convert

        return convert(math.tex)

    def equations(self, equations: Sequence[Equation]) -> str:
        from latex2mathml.converter import convert

        return f'<div class="equations">{convert(as_tex(equations, "align*"), display="block")}</div>'
