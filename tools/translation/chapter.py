"""One chapter's three files, and the Chinese notebook that two of them make."""

import hashlib
import re
import subprocess
import sys
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from .phrases import KINDS, phrases, reworded, speaking_chinese

ROOT = Path(__file__).resolve().parents[2]
_DECIMAL = re.compile(r"\d+\.\d+")


@dataclass(frozen=True)
class Chapter:
    name: str
    root: Path = ROOT

    @property
    def english(self) -> Path:
        return self.root / "notebooks" / f"{self.name}.ipynb"

    @property
    def chinese(self) -> Path:
        return self.root / "notebooks" / "zh" / f"{self.name}.ipynb"

    @property
    def translation(self) -> Path:
        return self.root / "translations" / "zh" / f"{self.name}.toml"


def chapters(root: Path = ROOT) -> list[Chapter]:
    return [Chapter(path.stem, root) for path in sorted((root / "notebooks").glob("*.ipynb"))]


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def fingerprint(english: str) -> str:
    """Wrapping the lines anew leaves it the same."""
    return hashlib.sha256(" ".join(english.split()).encode()).hexdigest()[:8]


def _check_shape(table: object, allowed: dict[str, type], where: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{where} should be a table.")
    for key, value in table.items():
        if not isinstance(value, allowed.get(key, ())):
            raise ValueError(f"{where} cannot hold {key} = {value!r}. It takes {', '.join(allowed)}.")
        for text, words in value.items() if key in KINDS else ():
            if not all(isinstance(each, str) for each in (words if isinstance(words, list) else [words])):
                raise ValueError(f"{where}: put {text!r} and its translation in quotation marks.")


def read_translation(chapter: Chapter) -> dict[str, Any]:
    if not chapter.translation.exists():
        raise ValueError(f"There is no translation. Run: python tools/translate.py start {chapter.name}")
    file = tomllib.loads(chapter.translation.read_text(encoding="utf-8-sig"))
    _check_shape(file, dict.fromkeys([*KINDS, "cells"], dict), "The file")
    for name, entry in file.get("cells", {}).items():
        _check_shape(entry, {"english": str, "text": str, **dict.fromkeys(KINDS, dict)}, f"[cells.{name}]")
    return file


@dataclass(frozen=True)
class Problem:
    cell: str  # its id, or "" for the file as a whole
    text: str
    outdated: str = ""  # where the English has changed: the fingerprint of what was translated

    def __str__(self) -> str:
        return f"cell {self.cell}: {self.text}" if self.cell else self.text


def _prose_problem(cell: NotebookNode, entry: dict[str, Any]) -> Problem | None:
    if not (chinese := entry.get("text", "").strip()):
        return Problem(cell.id, "no translation")
    if entry.get("english") != fingerprint(cell.source):
        return Problem(cell.id, "the English has changed since it was translated", entry.get("english", "?"))
    words = re.sub(r"\$\$.*?\$\$|```.*?```|<[^>]*>", "", cell.source, flags=re.DOTALL)
    if re.search(r"[a-z]{2}", words) and not re.search(r"[\u4e00-\u9fff]", chinese):
        return Problem(cell.id, "still in English")
    if odd := set(_DECIMAL.findall(cell.source)) ^ set(_DECIMAL.findall(chinese)):
        return Problem(cell.id, f"only one language has {', '.join(sorted(odd))}")
    return None


def _code(
    cell: NotebookNode, file: dict[str, Any], used: set[tuple[str, str, str]], problems: list[Problem]
) -> str:
    """`used` gathers the entries that served, so that the others can be reported."""
    own, found = file.get("cells", {}).get(cell.id, {}), list(phrases(cell.source))
    times, seen, changes = Counter((each.kind, each.text) for each in found), Counter(), []
    for phrase in found:
        kind, text = key = phrase.kind, phrase.text
        scope, words = (cell.id, own) if text in own.get(kind, {}) else ("", file)
        words = words.get(kind, {}).get(text)
        used.add((scope, *key))
        if isinstance(words, list):
            if len(words) != times[key]:
                problems.append(Problem(cell.id, f"{text!r} occurs {times[key]} times, not {len(words)}"))
                continue
            words, seen[key] = words[seen[key]], seen[key] + 1
        if words:
            changes.append((phrase, words))
        elif phrase.needed:
            problems.append(Problem(cell.id, f"no translation of {text!r} in [{kind}]"))
    try:
        return speaking_chinese(reworded(cell.source, changes))
    except ValueError as error:
        problems.append(Problem(cell.id, str(error)))
        return cell.source


def _leftovers(file: dict[str, Any], prose: set[str], used: set[tuple[str, str, str]]) -> list[Problem]:
    problems = []
    for scope, entry in {"": file, **file.get("cells", {})}.items():
        if "text" in entry and scope not in prose:
            problems.append(Problem(scope, "the English has no such Markdown cell; move or delete its entry"))
        problems += [
            Problem(scope, f"nothing uses {text!r} in [{kind}]; delete it")
            for kind in KINDS
            for text in entry.get(kind, {})
            if (scope, kind, text) not in used
        ]
    return problems


def _formatted(notebook: NotebookNode) -> NotebookNode:
    """Chinese changes the widths of lines, and with them where ruff breaks them."""
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", "chapter.ipynb"]
    done = subprocess.run(
        command, input=nbformat.writes(notebook), capture_output=True, encoding="utf-8", cwd=ROOT
    )
    if done.returncode:
        raise ValueError(done.stderr)
    return nbformat.reads(done.stdout, as_version=4)


def translated(chapter: Chapter) -> tuple[NotebookNode, list[Problem]]:
    """The Chinese notebook, not yet run, and whatever keeps it from being complete."""
    notebook, file = read(chapter.english), read_translation(chapter)
    used: set[tuple[str, str, str]] = set()
    problems: list[Problem] = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(source=_code(cell, file, used, problems), outputs=[], execution_count=None)
        elif cell.cell_type == "markdown" and cell.source.strip():
            entry = file.get("cells", {}).get(cell.id, {})
            problems += filter(None, [_prose_problem(cell, entry)])
            # The Chinese notebooks are one folder further from docs/.
            cell.source = entry.get("text", "").strip().replace("](../", "](../../")
    if not any("dt.set_language" in cell.source for cell in notebook.cells if cell.cell_type == "code"):
        problems.append(Problem("", "No cell has the line: import dtnotes as dt"))
    prose = {cell.id for cell in notebook.cells if cell.cell_type == "markdown"}
    return _formatted(notebook), list(dict.fromkeys(problems + _leftovers(file, prose, used)))


def is_built(chapter: Chapter, expected: NotebookNode) -> bool:
    """Whether the stored Chinese notebook has just these cells, outputs aside."""

    def inputs(notebook: NotebookNode) -> list[object]:
        return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    return chapter.chinese.exists() and inputs(read(chapter.chinese)) == inputs(expected)
