"""Text in pictures: the width of a line, and line breaks in any script.

Widths come from a table of DejaVu Sans, which `tools/font_widths.py` writes, and not from the fonts of the
machine. So a picture is laid out alike everywhere.
"""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from dtnotes._messages import plain

SIZE = 10  # of the type in a figure, in points
SMALL = 9

_UNITS_PER_EM = 2048  # of the table
# For what DejaVu Sans lacks, in ems. Chinese is square, and the letters of Thai or Hindi average less.
_SQUARE = 1.0
_BROAD = 1.4
# Emoji, and the scripts whose letters average more than a square: Tamil to Sinhala, Burmese and Khmer.
_BROAD_CHARACTERS = re.compile("[\u0b80-\u0dff\u1000-\u109f\u1780-\u17ff\u2300-\u2bff\U0001f000-\U0001faff]")
_AS_EMOJI = "\N{VARIATION SELECTOR-16}"  # it turns the sign before it, such as ☀, into a wider one in colour

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING = "（《「『【“"
_CLOSING = "，。、：；！？）》」』】”"
_WORD = rf"[-_/]*(?:\d/\d|[^-_/ {_CHINESE}])+[-_/]*"  # a fraction stays whole
# A line may end after a Chinese character, a space or a joining mark, but punctuation stays with its word,
# and so does the sign of a comparison.
_PIECE = re.compile(rf"(?:[≤≥<>=] )?[{_OPENING}]*(?:[{_CHINESE}]|{_WORD}|.)[{_CLOSING}]*(?: :(?= ))? *")
_LONGEST_WORD = 1.6  # in line widths; a line is stretched this far before a word is broken
_LONGEST_LABEL = 2000  # characters; more than any picture has lines for


@cache
def _widths(bold: bool) -> dict[str, float]:
    """The width of each character of DejaVu Sans, in ems."""
    table = json.loads(Path(__file__).with_name("widths.json").read_text(encoding="utf-8"))
    widths = {}
    for first_code, run in table["bold" if bold else "regular"].items():
        for code, units in enumerate(run, int(first_code)):
            widths[chr(code)] = units / _UNITS_PER_EM
    widths[_AS_EMOJI] = 0.6
    return widths


def _width(character: str, bold: bool) -> float:
    widths = _widths(bold)
    if character in widths:
        return widths[character]
    return _BROAD if _BROAD_CHARACTERS.match(character) else _SQUARE


@lru_cache(maxsize=4096)
def ems(text: str, bold: bool = False) -> float:
    """The width of one line, in units of the font size."""
    return sum(_width(character, bold) for character in text)


def _letters(word: str) -> list[str]:
    """The characters of a word, each with the accents and vowel signs that are written on it."""
    letters: list[str] = []
    for character in word:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _pieces(paragraph: str, width: float, bold: bool) -> Iterator[str]:
    """The parts between which a line may end."""
    for piece in _PIECE.findall(paragraph):
        if ems(piece.rstrip(), bold) <= _LONGEST_WORD * width:
            yield piece
        else:
            yield from _letters(piece)


def _filled(pieces: list[str], width: float, bold: bool) -> list[str]:
    """Lines that each take as many of the pieces as fit."""
    lines = [""]
    used = 0.0  # ems of the last line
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
        even = _filled(pieces, narrower, bold)
        if len(even) == len(lines):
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
    if most_lines == 1:
        return (f"{lines[0]}…",)
    return (*lines[: most_lines - 1], f"…{lines[-1]}")


def fitted(label: object, width: float, lines: int = 1) -> str:
    """A label in at most so many lines of `width` ems, with an ellipsis where it had to be cut."""
    text = plain(label)
    if not text.strip():
        return text
    return "\n".join(_clipped(line, width) for line in wrap(text, width, lines))


def _clipped(line: str, width: float) -> str:
    if ems(line) <= width:
        return line
    while line and ems(f"{line}…") > width:
        line = line[:-1]
    return f"{line.rstrip('…')}…"
