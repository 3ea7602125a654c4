"""What stands between the cells of a text table."""

import re
from collections import Counter

_SEPARATORS = (",", "\t", ";", "|", "，", "；", "、", " ")
_NARROW = {"，": ",", "；": ";", "、": ","}
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_LINES = 20

_QUOTED = r'"(?:[^"]|"")*"'
_SPACES = re.compile(r"[^\S\n\t]+")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:+\s]+")


def _sample(text: str) -> list[str]:
    lines = [line for line in text[:_SAMPLE_CHARACTERS].split("\n", 5 * _SAMPLE_LINES)[:-1] if line.strip()]
    if text.count("\n", 0, _SAMPLE_CHARACTERS) < 5 * _SAMPLE_LINES:
        lines = [line for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    return lines


def find_separator(text: str) -> str:
    """One of the usual separators; a space stands for any run of spaces."""
    import clevercsv

    # The end of the sample is clear of any title.
    lines = [_SPACES.sub(" ", line).strip(" ") for line in _sample(text)[-_SAMPLE_LINES:]]
    usual = [mark for mark in _SEPARATORS if 2 * sum(mark in line for line in lines) >= len(lines)]
    # Beside another separator, spaces belong to the labels.
    candidates = [mark for mark in usual if mark != " "] or usual or [","]
    if len(candidates) == 1:
        return candidates[0]
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=candidates)
    return dialect.delimiter if dialect and dialect.delimiter else candidates[0]


def with_narrow_separators(text: str, separator: str) -> tuple[str, str]:
    """Replace full-width separators, which a Chinese keyboard mixes freely with narrow ones.

    Where the narrow ones alone make an even table, the full-width ones are part of the labels.
    """
    narrow = _NARROW.get(separator, separator)
    wide = separator if separator in _NARROW else {",": "，", ";": "；"}.get(separator)
    if wide is None or wide not in text:
        return text, separator
    lines = [re.sub(_QUOTED, "", line) for line in _sample(text)]
    alone = _evenness([line.count(narrow) for line in lines])
    together = _evenness([line.count(narrow) + line.count(wide) for line in lines])
    if separator == narrow and alone >= together:
        return text, separator
    return re.sub(f"{_QUOTED}|{wide}", lambda found: narrow if found[0] == wide else found[0], text), narrow


def _evenness(counts: list[int]) -> int:
    """How many lines agree on their number of separators."""
    return max(Counter(filter(None, counts)).values(), default=0)


def is_markdown(text: str) -> bool:
    return any(
        _RULE.fullmatch(line) and "--" in line.replace(":", "-") for line in _sample(text)[:_SAMPLE_LINES]
    )


def markdown_rows(text: str) -> list[list[str]]:
    """One row for each line, so that messages can count them. The rule below the header is a blank one."""
    rows: list[list[str]] = []
    for line in map(str.strip, text.split("\n")):
        if line.startswith("```") or (_RULE.fullmatch(line) and "--" in line.replace(":", "-")):
            line = ""
        cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
        rows.append([cell.replace(r"\|", "|") for cell in cells])
    return rows


def spaced_rows(text: str) -> list[list[str]]:
    """Cut at every gap, or, if that gives a more even table, only at gaps of two spaces or more."""
    narrow = re.compile(rf"{_QUOTED}(?!\S)|\S+")
    wide = re.compile(rf"{_QUOTED}(?!\S)|\S+(?: \S+)*")
    lines = _sample(text)
    cell = max(narrow, wide, key=lambda each: _evenness([len(each.findall(line)) - 1 for line in lines]))
    return [[_unquoted(each) for each in cell.findall(line)] for line in text.split("\n")]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, cell) else cell
