"""Where a formula in TeX may be broken, and how wide it is."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from dtnotes._messages.tex import Atom, Bracketed, is_stretched, parse, tokens

_ROW_END = r"\\"
_RELATIONS = {"=", "<", ">", r"\approx", r"\le", r"\leq", r"\ge", r"\geq", r"\qquad"}
_SIGNS = _RELATIONS | {"+", "-"}

# Widths in ems, with the space that TeX puts around each.
_WIDTHS = {
    **dict.fromkeys([*_SIGNS, r"\times"], 1.34),
    **{r"\log": 1.65, r"\sum": 1.65, r"\qquad": 2.0, r"\cdot": 0.75, r"\mid": 0.85, r"\sqrt": 1.0},
    **{r"\left(": 0.85, r"\right)": 0.85, "(": 0.4, ")": 0.4, ".": 0.28, ",": 0.45, "|": 0.3, r"\ ": 0.35},
    **dict.fromkeys(["", "{", "}", "_", "^", " ", r"\mathrm", r"\text", r"\tilde", r"\bar"], 0.0),
}
_LOWERCASE_WIDTH, _CAPITAL_WIDTH, _CHINESE_WIDTH = 0.52, 0.85, 1.0
_FRACTION_MARGIN = 0.25


def _written(atoms: Sequence[Atom]) -> str:
    return "".join(tokens(atoms))


def _stretches_needlessly(atom: Bracketed) -> bool:
    """Whether these are stretched round brackets with nothing tall in them."""
    if (atom.opening, atom.closing) != (r"\left(", r"\right)"):
        return False
    return not any(token == r"\frac" or is_stretched(token, r"\left") for token in tokens(atom.inside))


def with_plain_brackets(tex: str) -> str:
    r"""The formula with no brackets stretched that need not be. A browser sets space around those.

    >>> print(with_plain_brackets(r"\left(1 - p\right)^{2} \left(\frac{1}{2}\right)"))
    {(1 - p)}^{2} \left(\frac{1}{2}\right)
    """

    def plain(atom: Atom) -> Atom:
        if isinstance(atom, str):
            return atom
        if _stretches_needlessly(atom):
            return Bracketed("{(", atom.inside, ")}")
        return Bracketed(atom.opening, [plain(each) for each in atom.inside], atom.closing)

    return _written([plain(atom) for atom in parse(tex)])


def _opened(atoms: Sequence[Atom]) -> list[Atom]:
    """The atoms, with loose tokens in place of the stretched brackets inside which a line may be broken."""
    opened: list[Atom] = []
    for position, atom in enumerate(atoms):
        if isinstance(atom, str):
            opened.append(atom)
            continue
        has_exponent = "^" in atoms[position + 1 : position + 2]
        if _stretches_needlessly(atom) and not has_exponent and r"\text" not in tokens(atom.inside):
            opened += ["(", " ", *atom.inside, ")", " "]
        else:
            opened.append(Bracketed(atom.opening, _opened(atom.inside), atom.closing))
    return opened


def at_signs(tex: str) -> list[str]:
    r"""A formula cut before each relation, plus and minus that is not inside a fraction or a symbol.

    >>> at_signs(r"g(D, A) = -\frac{1 - p}{2} + f(a - b)")
    ['g(D, A)', '= -\\frac{1 - p}{2}', '+ f(a - b)']
    """
    terms: list[list[Atom]] = [[]]
    awaits_operand = True  # a minus is then a number's own sign, and stays with what is before it
    for atom in _opened(parse(tex)):
        is_sign = isinstance(atom, str) and atom in _SIGNS
        if is_sign and not awaits_operand:
            terms.append([])
        terms[-1].append(atom)
        if not (isinstance(atom, str) and atom.isspace()):
            awaits_operand = is_sign
    return [_written(term).strip() for term in terms]


def aligned_cells(tex: str) -> list[tuple[str, str]] | None:
    r"""What stands before and after the `&` in each row of an `aligned` block. None for any other formula.

    >>> aligned_cells(r"\begin{aligned} H &= 1 - p \\[0.2em] &= 0.5 \end{aligned}")
    [('H', '= 1 - p'), ('', '= 0.5')]
    """
    match parse(tex.strip()):
        case [Bracketed(r"\begin", [name, *body]), _name_after_end] if _written([name]) == "{aligned}":
            return [_two_cells(row) for row in _rows(body) if _written(row).strip()]
    return None


def _rows(body: Sequence[Atom]) -> list[list[Atom]]:
    rows: list[list[Atom]] = [[]]
    for previous, atom in pairwise(["", *body]):
        is_extra_space = previous == _ROW_END and isinstance(atom, Bracketed) and atom.opening == "["
        if atom == _ROW_END:
            rows.append([])
        elif not is_extra_space:
            rows[-1].append(atom)
    return rows


def _two_cells(row: Sequence[Atom]) -> tuple[str, str]:
    if "&" not in row:
        return "", _written(row).strip()
    cut = row.index("&")
    return _written(row[:cut]).strip(), _written(row[cut + 1 :]).strip()


def starts_with_relation(tex: str) -> bool:
    first = next(tokens(parse(tex)), "")
    return first in _RELATIONS


@lru_cache(maxsize=4096)
def ems(tex: str) -> float:
    """A little more than the width of a typeset formula."""
    return _width(parse(tex))


def _width(atoms: Sequence[Atom]) -> float:
    width = 0.0
    remaining = iter(atoms)
    for atom in remaining:
        if isinstance(atom, Bracketed):
            width += _token_width(atom.opening) + _width(atom.inside) + _token_width(atom.closing)
        elif atom == r"\frac":
            top = next(remaining)
            bottom = next(remaining)
            width += _FRACTION_MARGIN + max(_width([top]), _width([bottom]))
        else:
            width += _token_width(atom)
    return width


def _token_width(token: str) -> float:
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token.isdigit() or token.islower():
        return _LOWERCASE_WIDTH
    return _CAPITAL_WIDTH if token.isascii() else _CHINESE_WIDTH
