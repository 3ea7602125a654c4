"""What stands between the cells of a text table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from .cells import clean
from .numerals import DecimalMark, evident_mark, reads_two_ways

_MARKS = ("\t", ";", ",", "|", "；", "，", "、")
_NARROW = {"，": ",", "；": ";", "、": ","}
_WIDE = {",": "，", ";": "；"}

_QUOTED = r'"(?:[^"]|"")*"'
_SPACES = re.compile(r"[^\S\n\t]+")
_PADDING = re.compile(rf" ?([{''.join(_MARKS)}]) ?")
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:+\s]+")


def _sample(text: str) -> list[str]:
    return list(islice(filter(str.strip, text[:200_000].split("\n")), 24))


def find_separator(text: str) -> str:
    """One of the usual separators. A space stands for any run of spaces."""
    import clevercsv

    # Quoted text and padding are taken out, since they may hold anything.
    sample = re.sub(_QUOTED, "x", "\n".join(_sample(text)))
    lines = [_PADDING.sub(r"\1", _SPACES.sub(" ", line)).strip(" ") for line in sample.split("\n")]
    usual = [mark for mark in (*_MARKS, " ") if 2 * sum(mark in line for line in lines) >= len(lines)]
    if set(usual) <= {"\t", " "} and _lined_up_with_tabs(lines):
        return " "
    usual = usual or [","]
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=usual)
    return dialect.delimiter if dialect and dialect.delimiter in usual else usual[0]


def _lined_up_with_tabs(lines: Sequence[str]) -> bool:
    """Whether every line has as many words, with tabs and spaces typed between them as came to hand."""
    tabs = {line.count("\t") for line in lines if "\t" in line}
    words = {len(line.split()) for line in lines}
    uneven = len(tabs) > 1 or not all("\t" in line for line in lines)
    return uneven and len(words) == 1 and tabs != {min(words) - 1}


def with_narrow_separators(text: str, separator: str) -> tuple[str, str]:
    """Replace full-width separators, which a Chinese keyboard mixes freely with narrow ones.

    Where the narrow ones alone make an even table, the full-width ones are part of the labels.
    """
    narrow = _NARROW.get(separator, separator)
    wide = _WIDE.get(separator) if separator == narrow else separator
    if wide is None or wide not in text:
        return text, separator
    lines = [re.sub(_QUOTED, "", line) for line in _sample(text)]
    alone = _evenness(line.count(narrow) for line in lines)
    together = _evenness(line.count(narrow) + line.count(wide) for line in lines)
    if separator == narrow and alone >= together:
        return text, separator
    if separator == wide and _evenness(line.count(wide) for line in lines) >= together and narrow in text:
        # The same the other way round: it is the narrow ones that are in the labels.
        narrow = "\t"
    return re.sub(f"{_QUOTED}|{wide}", lambda found: narrow if found[0] == wide else found[0], text), narrow


def _evenness(counts: Iterable[int]) -> int:
    """How many lines agree on their number of separators."""
    return max(Counter(filter(None, counts)).values(), default=0)


def is_markdown(text: str) -> bool:
    return any(map(_is_rule, _sample(text)))


def _is_rule(line: str) -> bool:
    """Whether this is the line below a Markdown header, and not a row of dashes that mean "unknown"."""
    return bool(_MARKDOWN_RULE.fullmatch(line)) and re.search(r"--|:-|-:|^\s*\|-", line) is not None


def markdown_rows(text: str) -> list[list[str]]:
    """One row for each line, so that messages can count them. Rules are blank rows."""
    rows = []
    for line in map(str.strip, text.split("\n")):
        if line.startswith("+-") or _is_rule(line):
            line = ""
        cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
        rows.append([cell.replace(r"\|", "|") for cell in cells])
    return rows


def spaced_rows(text: str) -> list[list[str]]:
    """Cut at every gap or, if that gives a more even table, only at gaps of two spaces or more."""
    word = re.compile(rf"{_QUOTED}(?!\S)|\S+")
    phrase = re.compile(rf'{_QUOTED}(?!\S)|\S+(?: [^\s"]\S*)*')
    lines = _sample(text)
    cell = max(word, phrase, key=lambda each: _evenness(len(each.findall(line)) - 1 for line in lines))
    return [[_unquoted(each) for each in cell.findall(line)] for line in text.split("\n")]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, cell) else cell


def decimal_mark(head: Sequence[Sequence[str]], separator: str) -> DecimalMark | None:
    """How this file writes decimals, as far as its separator and its first rows show."""
    if separator == ",":
        return "."
    cells = [clean(cell) for row in head for cell in row if "," in cell or "." in cell]
    # Spreadsheets write semicolons because the comma is taken.
    european = separator == ";" and any("," in cell and reads_two_ways(cell) for cell in cells)
    return evident_mark(cells) or ("," if european else None)
