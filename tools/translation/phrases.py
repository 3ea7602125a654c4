"""The words in a code cell: its strings, comments and names, found as tokens."""

import ast
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import accumulate

KINDS = ("strings", "comments", "names")


@dataclass(frozen=True)
class Phrase:
    kind: str
    text: str  # as typed, without its quotes or its #
    start: int
    needed: bool  # whether a translation file must say what becomes of it


def _tokens(source: str) -> Iterator[tuple[int, int, int]]:
    """Each token's type, start and end. An f-string is one token, which from Python 3.12 it is not."""
    lines = [0, *accumulate(map(len, StringIO(source))), len(source)]
    opened: list[int] = []
    for token in tokenize.generate_tokens(StringIO(source).readline):
        start, end = (lines[line - 1] + column for line, column in (token.start, token.end))
        name = tokenize.tok_name[token.type]
        if name == "FSTRING_START":
            opened.append(start)
        elif name == "FSTRING_END":
            start = opened.pop()
        if not opened:
            yield tokenize.STRING if name == "FSTRING_END" else token.type, start, end


def _has_words(text: str, formatted: bool = False) -> bool:
    if formatted:
        # A field is code, but one with a string inside may name a column.
        text = re.sub(r"\{[^{}'\"]*\}", "", text)
    return bool(re.search(r"[A-Za-z]", re.sub(r"\\[nt]", "", text)))


def _in_string(literal: str, start: int) -> Iterator[Phrase]:
    """A string of several lines, such as a pasted table, is translated a line at a time."""
    parts = re.fullmatch(r"(\w*)('''|\"\"\"|'|\")(.*)\2", literal, re.DOTALL)
    assert parts
    prefix, _, body = parts.groups()
    for line in re.finditer(r"\S(?:.*\S)?" if "\n" in body else ".+", body):
        needed = _has_words(line[0], formatted="f" in prefix.lower())
        yield Phrase("strings", line[0], start + parts.start(3) + line.start(), needed)


def phrases(source: str) -> Iterator[Phrase]:
    for kind, start, end in _tokens(source):
        text = source[start:end]
        if kind == tokenize.STRING:
            yield from _in_string(text, start)
        elif kind == tokenize.COMMENT and (words := text.lstrip("# ").rstrip()):
            yield Phrase("comments", words, start + text.index(words), _has_words(words))
        elif kind == tokenize.NAME:
            yield Phrase("names", text, start, False)


def reworded(source: str, changes: Iterable[tuple[Phrase, str]]) -> str:
    """A ValueError if the new words change the code itself, as a stray quotation mark would."""
    result = source
    for phrase, words in sorted(changes, key=lambda change: -change[0].start):
        result = result[: phrase.start] + words + result[phrase.start + len(phrase.text) :]
    try:
        if [kind for kind, *_ in _tokens(result)] == [kind for kind, *_ in _tokens(source)]:
            return result
    except (tokenize.TokenError, SyntaxError):
        pass
    raise ValueError(f"a translation breaks the code; look for a quotation mark or a line break:\n{result}")


def speaking_chinese(source: str) -> str:
    """With the language set, if this is the cell that imports dtnotes. It goes after the cell's imports."""
    if not re.search(r"^import dtnotes as dt\b", source, re.MULTILINE):
        return source
    statements = ast.parse(source).body
    place = [ast.unparse(statement) for statement in statements].index("import dtnotes as dt")
    while place + 1 < len(statements) and isinstance(statements[place + 1], ast.Import | ast.ImportFrom):
        place += 1
    lines, end = source.split("\n"), statements[place].end_lineno
    return "\n".join([*lines[:end], "", 'dt.set_language("zh")', *lines[end:]])
