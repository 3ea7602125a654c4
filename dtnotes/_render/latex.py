"""LaTeX for XeLaTeX: the writer, and the document around what it writes."""

import re
import unicodedata
from collections.abc import Sequence

from dtnotes._messages import Math
from dtnotes._working.steps import Curve, Equation, Grid

from .alignment import BETWEEN_EQUATIONS, as_tex
from .columns import EM, LONG_WORD, PAGE, SLIDE, STRETCH, Piece, pieces, widest_rows
from .curves import tikz
from .writer import Writer

_LITERAL = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"\0": r"\allowbreak{}"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "∈": r"$\in$", "−": "$-$", "→": r"$\to$"}
)
_INDENT = 1.5  # ems, before a displayed equation
_SHORT_EQUATION = 6  # rows
_SHORT_TABLE = 12  # rows, which are kept on one page

_OPENING = r"""% !TeX program = xelatex
% Compile with: xelatex FILE.tex
\documentclass[11pt, fleqn]{article}
\usepackage[a4paper, textwidth=16cm, textheight=24.5cm]{geometry}
\usepackage{fontspec, amsmath, amssymb, booktabs, longtable, parskip, tikz}
\allowdisplaybreaks
\raggedbottom
\setlength{\mathindent}{1.5em}
\AtBeginDocument{\setlength{\abovedisplayskip}{-0.5\baselineskip}}
\setlength{\emergencystretch}{4em}
\setlength{\LTpre}{\medskipamount}
\setlength{\LTpost}{\smallskipamount}"""

# On Linux, ctex's own choice lacks many traditional characters.
_CHINESE = r"""\IfFontExistsTF{Noto Serif CJK SC}{
  \usepackage[scheme=plain, fontset=none]{ctex}
  \setCJKmainfont{Noto Serif CJK SC}\setCJKsansfont{Noto Sans CJK SC}\setCJKmonofont{Noto Sans CJK SC}
}{\usepackage[scheme=plain]{ctex}}"""

# Left alone, TeX drops a character that its font lacks, and two labels could then look the same.
_BORROWING = r"""\usepackage{newunicodechar}
\IfFontExistsTF{DejaVuSans.ttf}{\newfontfamily\sparefont{DejaVuSans.ttf}[Scale=MatchLowercase]}{
  \IfFontExistsTF{Arial}{\newfontfamily\sparefont{Arial}}{\let\sparefont\relax}}
\NewDocumentCommand\borrow{m}{\iffontchar\font"#1 \symbol{"#1}\else
  {\sparefont\iffontchar\font"#1 \symbol{"#1}\else\fbox{\tiny U+#1}\fi}\fi}"""

_EAST_ASIAN = re.compile(
    "[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff]"
)
_PUNCTUATION = "‘’“”–—…"  # every text font has these, and ctex spaces them itself


def escape(text: str) -> str:
    breakable = LONG_WORD.sub(lambda word: "\0".join(re.findall(f".{{1,{STRETCH}}}", word[0])), text)
    # TeX would make a dash of two hyphens, and a quotation mark of two commas.
    return re.sub(r"([-,])(?=\1)", r"\1{}", breakable.translate(_LITERAL))


def _table(rows: Sequence[Sequence[str]], piece: Piece, grid: Grid) -> str:
    labels = grid.labels

    def cell(text: str, at: int) -> str:
        side = r"\raggedright " if at < labels else r"\raggedleft "
        return text if piece.widths[at] is None else side + text

    columns = "".join(
        ("l" if at < labels else "r") if share is None else rf"p{{{share:.3f}\linewidth}}"
        for at, share in piece.widths.items()
    )
    end = r" \tabularnewline" if any(piece.widths.values()) else r" \\"
    header, *body = (" & ".join(cell(row[at], at) for at in piece.widths) + end for row in rows)
    if len(rows) <= _SHORT_TABLE and not any(piece.widths.values()):
        opening, closing = r"\smallskip\noindent\begin{tabular}[b]", r"\end{tabular}\par\medskip"
        head = [r"\toprule", header, r"\midrule"]
    else:
        opening, closing = r"\begin{longtable}[l]", r"\end{longtable}"
        # An unseen row of the widest cells lines the header up with the body in a single run of LaTeX.
        widest = widest_rows(grid)
        gauge = " & ".join("" if share else rows[widest[at]][at] for at, share in piece.widths.items())
        head = [gauge + r" \kill", r"\toprule", header, r"\midrule\endhead"]
    begin = f"{{{piece.size}{opening}{{@{{}}{columns}@{{}}}}"
    return "\n".join([begin, *head, *body, r"\bottomrule", f"{closing}}}"])


class LatexWriter(Writer):
    width = PAGE

    def escape(self, text: str) -> str:
        return escape(text)

    def strong(self, written: str) -> str:
        return rf"\textbf{{{written}}}"

    def code(self, text: str) -> str:
        return rf"\texttt{{{escape(text)}}}"

    def math(self, math: Math) -> str:
        return f"${math.tex}$"

    def heading(self, written: str, level: int) -> str:
        return rf"\{'sub' * min(level, 2)}section*{{\raggedright {written}}}"

    def bullets(self, items: Sequence[str]) -> str:
        return "\n".join([r"\begin{itemize}", *(rf"\item {item}" for item in items), r"\end{itemize}"])

    def grid(self, grid: Grid) -> str:
        rows = self.cells(grid)
        return "\n\n".join(_table(rows, piece, grid) for piece in pieces(grid, self.width))

    def equations(self, equations: Sequence[Equation]) -> str:
        return as_tex(equations, "align*", self.width / EM - _INDENT)

    def curve(self, curve: Curve) -> str:
        return tikz(curve, self.inline(curve.x_label), self.inline(curve.y_label))


class SlideWriter(LatexWriter):
    """LaTeX to paste into a document of any class. The narrowest is Beamer's, so it is set to that width."""

    width = SLIDE

    def heading(self, written: str, level: int) -> str:
        # Inside a frame, a sectioning command prints nothing.
        size = r"\large" if level <= 1 else ""
        return (
            rf"\medskip\noindent{{{size}\bfseries\boldmath\raggedright {written}\par}}\nopagebreak\smallskip"
        )

    def equations(self, equations: Sequence[Equation]) -> str:
        # A slide may end after any equation, but inside one only if it is long.
        blocks = [
            block.replace(r"\\[", r"\\*[") if block.count(r"\\[") < _SHORT_EQUATION else block
            for block in super().equations(equations).split(BETWEEN_EQUATIONS)
        ]
        return f"\\begingroup\\allowdisplaybreaks\n{BETWEEN_EQUATIONS.join(blocks)}\n\\endgroup"


def latex_document(body: str) -> str:
    """A whole file. It asks only for the fonts that the body's characters need."""
    rare = [
        character
        for character in sorted(set(body))
        if character > "\xff"
        and character not in _PUNCTUATION
        and not _EAST_ASIAN.match(character)
        and not unicodedata.combining(character)
    ]
    lines = [
        _OPENING,
        *([_CHINESE] if _EAST_ASIAN.search(body) else []),
        *([_BORROWING] if rare else []),
        *(rf"\newunicodechar{{{character}}}{{\borrow{{{ord(character):04X}}}}}" for character in rare),
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
