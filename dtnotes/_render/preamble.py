"""The XeLaTeX document around a page. It asks only for the fonts that the page's characters need."""

import re
import unicodedata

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


def document(body: str) -> str:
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
