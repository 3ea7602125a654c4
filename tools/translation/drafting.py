"""Writing to a translation file. All that the translator typed stays, comments and layout included."""

import csv
import difflib
import subprocess
from collections import defaultdict
from collections.abc import Iterable

import nbformat
import tomlkit
from tomlkit.items import String

from dtnotes._support.files import DATA, write_atomically
from dtnotes._tables import BUILT_IN

from .chapter import Chapter, fingerprint, read, read_translation
from .phrases import phrases

_EMPTY = "# docs/translating.md describes this file.\n\n[strings]\n\n[comments]\n"


def glossary(tables: Iterable[str]) -> dict[str, set[str]]:
    """The Chinese for the column names and values of built-in tables, whose editions match cell for cell."""
    words = defaultdict(set)
    for table in tables:
        editions = ((DATA / edition / f"{table}.csv").read_text(encoding="utf-8") for edition in ("en", "zh"))
        for rows in zip(*(csv.reader(edition.splitlines()) for edition in editions), strict=True):
            for english, chinese in zip(*rows, strict=True):
                words[english].add(chinese)
    return words


def _proposal(text: str, loaded: dict[str, set[str]], others: dict[str, set[str]]) -> String:
    """Filled in only where the chapter's own tables leave no doubt."""
    sure = {text} if text in BUILT_IN else set()
    sure |= loaded.get(text, set())
    if len(sure) == 1:
        return tomlkit.string(sure.pop())
    blank = tomlkit.string("")
    if choices := sure or others.get(text):
        blank.comment(" or ".join(sorted(choices)))
        blank.trivia.comment_ws = "  "
    return blank


def _open(chapter: Chapter) -> tomlkit.TOMLDocument:
    read_translation(chapter)
    return tomlkit.parse(chapter.translation.read_text(encoding="utf-8-sig"))


def _save(chapter: Chapter, file: tomlkit.TOMLDocument) -> None:
    chapter.translation.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(chapter.translation, tomlkit.dumps(file).encode())


def start(chapter: Chapter) -> None:
    """Add an entry for each cell, string and comment that has none."""
    file = _open(chapter) if chapter.translation.exists() else tomlkit.parse(_EMPTY)
    entries, cells = file.unwrap().get("cells", {}), read(chapter.english).cells
    found = [
        (cell.id, phrase) for cell in cells if cell.cell_type == "code" for phrase in phrases(cell.source)
    ]
    loaded = glossary({phrase.text for _, phrase in found if phrase.kind == "strings"} & set(BUILT_IN))
    others = glossary(BUILT_IN)
    for cell_id, phrase in found:
        if phrase.needed and phrase.text not in entries.get(cell_id, {}).get(phrase.kind, {}):
            table = file.setdefault(phrase.kind, tomlkit.table())
            if phrase.text not in table:
                table[phrase.text] = _proposal(phrase.text, loaded, others)

    text = tomlkit.dumps(file).rstrip() + "\n"
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.strip() and cell.id not in entries:
            source = cell.source.strip()
            quoted = tomlkit.string(source).as_string() if "'''" in source else f"'''\n{source}\n'''"
            text += f'\n[cells.{cell.id}]\nenglish = "{fingerprint(source)}"\ntext = {quoted}\n'
    _save(chapter, tomlkit.parse(text))


def accept(chapter: Chapter, cell_ids: Iterable[str]) -> None:
    """Record that these cells' Chinese now says what their English does."""
    file = _open(chapter)
    prose = {cell.id: cell.source for cell in read(chapter.english).cells if cell.cell_type == "markdown"}
    for cell_id in cell_ids:
        if cell_id not in prose or cell_id not in file.get("cells", {}):
            raise ValueError(f"There is no translated Markdown cell {cell_id}.")
        file["cells"][cell_id]["english"] = fingerprint(prose[cell_id])
    _save(chapter, file)


def english_changes(chapter: Chapter, cell_id: str, translated_from: str) -> str:
    """A diff from the English that was translated, or all of today's if that was never committed."""

    def git(*arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.run(
            command, cwd=chapter.english.parent, capture_output=True, encoding="utf-8"
        ).stdout

    now = next(cell.source for cell in read(chapter.english).cells if cell.id == cell_id)
    for commit in git("log", "--format=%H", "--diff-filter=AM", "--", chapter.english.name).split():
        for cell in nbformat.reads(git("show", f"{commit}:./{chapter.english.name}"), as_version=4).cells:
            if fingerprint(cell.source) == translated_from:
                lines = difflib.unified_diff(cell.source.splitlines(), now.splitlines(), n=1, lineterm="")
                return "\n".join(list(lines)[2:])
    return now
