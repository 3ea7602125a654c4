"""Formulas as MathML, which a browser typesets with no script and no style sheet.

A browser never breaks a line inside one `<math>` element. So a formula is cut before each of its signs into
several, which wrap as words do, and its result stays in view on a phone.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from latex2mathml.converter import convert

from dtnotes._working.steps import Equation

from .alignment import TEX_INDENT, unbroken_rows
from .tex import aligned_cells, at_signs, ems, starts_with_relation, with_plain_brackets

_ALIGNED = (
    "display:grid;grid-template-columns:max-content 1fr;align-items:baseline;"
    "gap:0.5em 0;padding:0.2em 0;overflow:auto hidden"
)
_WRAPPING = "display:flex;flex-wrap:wrap;align-items:baseline;gap:0.4em 0"
_HANGING = "padding-left:1.2em;text-indent:-1.2em"
_TALL = "line-height:2.9"

# Signs, as latex2mathml writes them.
_EQUALS, _APPROX, _BRACKET = "&#x0003D;", "&#x02248;", "&#x00028;"
_MINUS, _SLASH, _BAR = "&#x02212;", "&#x0002F;", "&#x0007C;"

_FUNCTION = "<mi>(?:ln|exp|sin)</mi>"
_THIN_SPACE = '<mspace width="0.17em"></mspace>'
_SHORTEST_START = 2.5  # ems; any less of a formula is not left by itself at the end of a line


def _with_spaced_functions(mathml: str) -> str:
    """A browser sets "ln x" as one word."""
    mathml = re.sub(f"(</(?:mi|mn|msub|mfrac)>)({_FUNCTION})", rf"\1{_THIN_SPACE}\2", mathml)
    return re.sub(f"({_FUNCTION})(?=<(?:mi|mn|msub|mfrac)>)", rf"\1{_THIN_SPACE}", mathml)


def _with_clear_accents(mathml: str) -> str:
    """As latex2mathml writes them, a bar shrinks to a dot, and a hat touches its letter."""
    mathml = mathml.replace('<mo stretchy="true">&#x000AF;</mo>', '<mo stretchy="false">&#x02013;</mo>')
    return mathml.replace("<mo>&#x0005E;</mo></mover>", '<mo stretchy="false">&#x002C6;</mo></mover>')


def _spaced_as_in_tex(mathml: str) -> str:
    """A browser's spacing is not TeX's around a leading minus, a slash, a bar and "log"."""
    for sign in (_EQUALS, _APPROX, _BRACKET):
        mathml = mathml.replace(f"{sign}</mo><mo>{_MINUS}", f'{sign}</mo><mo form="prefix">{_MINUS}')
    for sign in (_SLASH, _BAR):
        mathml = mathml.replace(f">{sign}</mo>", f' lspace="0" rspace="0">{sign}</mo>')
    return mathml.replace("<msub><mi>log</mi>", '<msub><mo lspace="0.17em" rspace="0.17em">log</mo>')


@lru_cache(maxsize=8192)
def _element(tex: str, *, displayed: bool) -> str:
    _, _, after_opening_tag = convert(with_plain_brackets(tex)).partition(">")
    opening_tag = '<math displaystyle="true">' if displayed else "<math>"
    spaced = _with_spaced_functions(_spaced_as_in_tex(after_opening_tag))
    return opening_tag + _with_clear_accents(spaced)


def _elements(terms: Sequence[str], *, displayed: bool) -> str:
    """An element for each term. An empty group before a sign keeps the space on its left."""
    elements = []
    for position, term in enumerate(terms):
        if position > 0 or starts_with_relation(term):
            term = "{}" + term
        elements.append(_element(term, displayed=displayed))
    return "".join(elements)


def inline_mathml(tex: str) -> str:
    """A formula within a sentence.

    >>> inline_mathml("H(D) - H(D|A) = 0.4").count("<math>")
    3
    >>> inline_mathml("x = 90").count("<math>")
    1
    """
    terms = at_signs(tex)
    if ems(terms[0]) < _SHORTEST_START:
        terms[:2] = [" ".join(terms[:2])]
    return _elements(terms, displayed=False)


def _side(terms: Sequence[str]) -> str:
    """What stands between one relation and the next. If it has to wrap, it hangs."""
    elements = _elements(terms, displayed=True)
    if len(terms) == 1:
        return f"<div>{elements}</div>"
    if any(r"\frac" in term for term in terms):
        return f'<div style="{_HANGING};{_TALL}">{elements}</div>'
    return f'<div style="{_HANGING}">{elements}</div>'


def _row(tex: str) -> str:
    """A row that is too long breaks at its relations, and only then at its other signs."""
    sides: list[list[str]] = []
    for term in at_signs(tex):
        if not sides or starts_with_relation(term):
            sides.append([])
        sides[-1].append(term)
    written = "".join(map(_side, sides))
    if len(sides) == 1:
        return written
    return f'<div style="{_WRAPPING}">{written}</div>'


def _aligned(rows: Iterable[tuple[str, str]]) -> str:
    """Rows of a symbol, which may be empty, and a formula.

    They are lined up by CSS, since Chromium ignores the alignment of a MathML table.
    """
    cells = []
    for symbol, formula in rows:
        left = _element(symbol, displayed=True) if symbol else ""
        cells.append(f'<div style="text-align:right">{left}</div>{_row(formula)}\n')
    return f'<div class="equations" style="{_ALIGNED}">\n{"".join(cells)}</div>'


def equations_mathml(equations: Sequence[Equation]) -> str:
    """Neighbouring equations, lined up at their first relations."""
    rows = []
    for equation in equations:
        first, *rest = unbroken_rows(equation)
        rows.append((equation.symbol.tex, first))
        rows += [("", row) for row in rest]
    return _aligned(rows)


def display_mathml(tex: str) -> str:
    """A displayed formula of a chapter, or an `aligned` block of them with one `&` in each row.

    It is for the book, which has only the TeX that stands in the notebooks.
    """
    rows = aligned_cells(tex)
    if rows is None:
        return f'<div class="equations" style="overflow:auto hidden;padding:0.2em 0">{_row(tex)}</div>'
    unbroken: list[tuple[str, str]] = []
    for symbol, formula in rows:
        if formula.startswith(TEX_INDENT) and unbroken:
            # A sum that was broken for paper is joined again, for the browser to break where it must.
            symbol, start = unbroken.pop()
            formula = start + formula.removeprefix(TEX_INDENT)
        unbroken.append((symbol, formula))
    return _aligned(unbroken)
