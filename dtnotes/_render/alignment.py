"""Laying equations out in rows, for text and for TeX."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dtnotes._messages import Math, plain, say
from dtnotes._working.steps import Equation, Line

from .tex import at_signs, ems

WIDTH = 72  # characters of text, which typeset fit a notebook
ROW_END = r"\\[0.2em]"
EQUATION_END = r"\\[0.7em]"

# What stands before the rest of a line that was broken, and how wide that is.
_TEXT_INDENT = "   "
_INDENT_CHARACTERS = 4
TEX_INDENT = r"\qquad {}"
_INDENT_EMS = 2

Measured = tuple[str, float]  # a term, and its width


@dataclass
class EquationRow:
    """What stands to the right of an equation's symbol, on one row."""

    terms: list[str] = field(default_factory=list)
    width: float = 0
    continues: bool = False  # whether it goes on with a line that was broken

    def written(self, indent: str) -> str:
        if self.continues:
            return " ".join([indent, *self.terms])
        return " ".join(self.terms)


def _terms(line: Line, tex: bool) -> list[str]:
    """A line, in the parts between which it may be broken."""
    if isinstance(line.formula, Math):
        terms = [line.formula.tex if tex else str(line.formula)]
    else:
        terms = list(line.formula.terms(tex))
    relation = r"\approx" if tex and line.relation == "≈" else line.relation
    return [f"{relation} {terms[0]}", *terms[1:]]


def _filled(
    lines: Sequence[Sequence[Measured]], stacked: bool, room: float, indent: float
) -> list[EquationRow]:
    """Short lines share a row unless they are `stacked`, and a long one is broken between its terms."""
    rows = [EquationRow()]
    for terms in lines:
        line_width = sum(width for _, width in terms)
        if rows[-1].terms and (stacked or rows[-1].width + line_width > room):
            rows.append(EquationRow())
        for position, (term, width) in enumerate(terms):
            if position > 0 and rows[-1].width + width > room:
                rows.append(EquationRow(width=indent, continues=True))
            rows[-1].terms.append(term)
            rows[-1].width += width
    return rows


def _rows_by_characters(equation: Equation, tex: bool) -> list[EquationRow]:
    """The rows as the length of their text decides them, so that text and TeX break alike."""
    lines = []
    for line in equation.lines:
        text = _terms(line, tex=False)
        written = _terms(line, tex=True) if tex else text
        lengths = [len(term) + 1 for term in text]
        lines.append(list(zip(written, lengths, strict=True)))
    return _filled(lines, equation.stacked, WIDTH, _INDENT_CHARACTERS)


def as_text(equation: Equation, spelled: Callable[[str], str] = str) -> str:
    """`spelled` puts text into the characters that a terminal can show."""
    symbol = spelled(str(equation.symbol))
    symbol_width = sum(not unicodedata.combining(character) for character in symbol)
    new_row = "\n" + " " * (symbol_width + 1)
    rows = [row.written(_TEXT_INDENT) for row in _rows_by_characters(equation, tex=False)]
    text = f"{symbol} {new_row.join(rows)}"
    if equation.unit is not None:
        text += f" {plain(equation.unit)}"
    if equation.exactly is not None:
        text += f"    ({say('working.exactly')} {equation.exactly.as_text()})"
    return spelled(text)


def _tex_ending(equation: Equation) -> str:
    """The unit and the closed form. The only words in them are the catalogue's own."""
    ending = ""
    if equation.unit is not None:
        ending += rf"\ \text{{{plain(equation.unit)}}}"
    if equation.exactly is not None:
        ending += rf" \qquad \left(\text{{{say('working.exactly')}}}\ {equation.exactly.as_tex()}\right)"
    return ending


def _tex_rows(equation: Equation, room: float | None) -> list[EquationRow]:
    """Broken as the text is, or else to fit a `room` in ems."""
    if room is None:
        rows = _rows_by_characters(equation, tex=True)
        rows[-1].terms[-1] += _tex_ending(equation)
        return rows
    lines = [" ".join(_terms(line, tex=True)) for line in equation.lines]
    lines[-1] += _tex_ending(equation)
    measured = [[(term, ems(term)) for term in at_signs(line)] for line in lines]
    return _filled(measured, equation.stacked, room, _INDENT_EMS)


def unbroken_rows(equation: Equation) -> list[str]:
    """Its rows in TeX with no line broken, for a browser to break where it must."""
    rows: list[list[str]] = []
    for row in _tex_rows(equation, None):
        if not row.continues:
            rows.append([])
        rows[-1] += row.terms
    return [" ".join(terms) for terms in rows]


def aligned_rows(equations: Sequence[Equation], width: float | None = None) -> list[list[str]]:
    """The rows of each equation in TeX, with an `&` where they line up. `width` is in ems."""
    room = None
    if width is not None:
        room = width - max(ems(equation.symbol.tex) for equation in equations)
    blocks = []
    for equation in equations:
        rows = [f"&{row.written(TEX_INDENT)}" for row in _tex_rows(equation, room)]
        rows[0] = f"{equation.symbol.tex} {rows[0]}"
        blocks.append(rows)
    return blocks


def joined(rows: Sequence[str], end: str) -> str:
    """Rows of TeX, with the command that ends each but the last."""
    return f" {end}\n".join(rows)


def environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"


def as_tex(equations: Sequence[Equation], row_end: str = ROW_END, equation_end: str = EQUATION_END) -> str:
    """Neighbouring equations as one `aligned` block, broken as their text is."""
    blocks = [joined(rows, row_end) for rows in aligned_rows(equations)]
    return environment("aligned", joined(blocks, equation_end))
