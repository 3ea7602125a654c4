"""Breaking a label into lines, in any script."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from .fonts import ems

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING = "（《「『【“"
_CLOSING = "，。、：；！？）》」』】”"
_WORD = rf"[-_/]*(?:\d/\d|[^-_/ {_CHINESE}])+[-_/]*"  # a fraction stays whole
# A line may end after a Chinese character, a space or a joining mark, but punctuation stays with its word,
# and so does the sign of a comparison.
_PIECE = re.compile(rf"(?:[≤≥<>=] )?[{_OPENING}]*(?:[{_CHINESE}]|{_WORD}|.)[{_CLOSING}]*(?: :(?= ))? *")
_LONGEST_WORD = 1.6  # in line widths; a line is stretched this far before a word is broken
_LONGEST_LABEL = 2000  # characters; more than any picture has lines for


def _pieces(paragraph: str, width: float, bold: bool) -> Iterator[str]:
    for piece in _PIECE.findall(paragraph):
        if ems(piece.rstrip(), bold) <= _LONGEST_WORD * width:
            yield piece
        else:
            yield from piece


def _filled(pieces: list[str], width: float, bold: bool) -> list[str]:
    lines, used = [""], 0.0
    for piece in pieces:
        if lines[-1] and used + ems(piece.rstrip(), bold) > width:
            lines.append("")
            used = 0.0
        lines[-1] += piece
        used += ems(piece, bold)
    return [line.rstrip() for line in lines]


def _balanced(paragraph: str, width: float, bold: bool) -> list[str]:
    """The fewest lines, made about equally long, which gives the narrowest box."""
    length = ems(paragraph, bold)
    if length <= width:
        return [paragraph]
    pieces = list(_pieces(paragraph, width, bold))
    lines = _filled(pieces, width, bold)
    for narrower in range(math.ceil(length / len(lines)), math.ceil(width)):
        if len(even := _filled(pieces, narrower, bold)) == len(lines):
            return even
    return lines


@lru_cache(maxsize=4096)
def wrap(text: str, width: float, most_lines: int, bold: bool = False) -> tuple[str, ...]:
    """Lines of about `width` ems. Past `most_lines` the middle is left out, since labels differ at the ends.

    >>> wrap("adoption-of-the-budget-resolution", 7, 4)
    ('adoption-of-', 'the-budget-', 'resolution')
    """
    if len(text) > _LONGEST_LABEL:
        text = f"{text[: _LONGEST_LABEL // 2]}…{text[-_LONGEST_LABEL // 2 :]}"
    paragraphs = text.replace("\t", " ").splitlines()
    lines = [line for paragraph in paragraphs for line in _balanced(paragraph, width, bold)]
    if len(lines) <= most_lines:
        return tuple(lines)
    return (f"{lines[0]}…",) if most_lines == 1 else (*lines[: most_lines - 1], f"…{lines[-1]}")
