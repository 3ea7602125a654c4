"""HTML: with MathML, which a browser typesets unaided, or with TeX, for a notebook's MathJax."""

import html
import re
from collections.abc import Sequence
from functools import lru_cache

from dtnotes._messages import Math, plain
from dtnotes._working.steps import Curve, Equation, Grid

from .curves import image
from .equations import as_tex, tex_rows
from .text import width
from .writer import Writer

_SHORT_TABLE = 20  # rows, which are printed on one page
_WIDE_TABLE = 95  # characters, which are printed in smaller type
_ALIGNED = "display:grid;grid-template-columns:max-content 1fr;align-items:baseline;gap:0.5em 0;overflow:auto hidden;padding:0.2em 0"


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

    def grid(self, grid: Grid) -> str:
        def row_of(tag: str, cells: Sequence[str]) -> str:
            sides = ["left"] * grid.labels + ["right"] * len(cells)
            written = (
                f'<{tag} style="text-align:{side}">{cell}</{tag}>'
                for side, cell in zip(sides, cells, strict=False)
            )
            return f"<tr>{''.join(written)}</tr>\n"

        rows = self.cells(grid)
        body = "".join(row_of("td", row) for row in rows[1:])
        return f"<table>\n<thead>{row_of('th', rows[0])}</thead>\n<tbody>\n{body}</tbody>\n</table>"

    def equations(self, equations: Sequence[Equation]) -> str:
        return f'<div class="equations">\\[{html.escape(as_tex(equations))}\\]</div>'

    def curve(self, curve: Curve) -> str:
        return f"<p>{image(curve)}</p>"


@lru_cache(maxsize=4096)
def _mathml(tex: str, *, displayed: bool = False) -> str:
    from latex2mathml.converter import convert

    inside = convert(tex).partition(">")[2]
    # TeX leaves a thin space on either side of "log", and a browser none.
    inside = inside.replace("<msub><mi>log</mi>", '<msub><mo lspace="0.17em" rspace="0.17em">log</mo>')
    return ('<math displaystyle="true">' if displayed else "<math>") + inside


class HtmlWriter(MathJaxWriter):
    def math(self, math: Math) -> str:
        return _mathml(math.tex)

    def grid(self, grid: Grid) -> str:
        columns = zip(grid.header, *grid.rows, strict=True)
        wide = (
            sum(2 + min(max(width(plain(cell)) for cell in column), 20) for column in columns) > _WIDE_TABLE
        )
        kind = "grid" + " short" * (len(grid.rows) <= _SHORT_TABLE) + " wide" * wide
        return f'<div class="{kind}" style="overflow-x:auto">{super().grid(grid)}</div>'

    def equations(self, equations: Sequence[Equation]) -> str:
        """Lined up by CSS, since Chromium ignores the alignment of a MathML table."""
        cells = []
        for equation in equations:
            for position, row in enumerate(tex_rows(equation)):
                symbol = "" if position else _mathml(equation.symbol.tex, displayed=True)
                # The empty group keeps the space that a relation has between two things.
                formula = _mathml("{}" + row, displayed=True)
                cells.append(f'<div style="text-align:right">{symbol}</div><div>{formula}</div>\n')
        return f'<div class="equations" style="{_ALIGNED}">\n{"".join(cells)}</div>'
