"""A tabular or an array in LaTeX source. It is parsed, and never run.

The rows and cells are cut here, so that an error can name its line. pylatexenc gives each cell's text.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from dtnotes._messages import say
from dtnotes._tables.limits import NESTING, check_shape
from dtnotes._tables.raw import RawTable

from .file import File, Format
from .grid import read_grid
from .surroundings import CellGrid

_Rows = list[tuple[int, list[str]]]  # each with the line on which it starts

_GROUP = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPTIONAL = r"(?:\s*\[[^\]\n]*\])?"
_ENVIRONMENT = r"\{(?:tabular[xy*]?|array|longtable|tblr|tabu)\}"
_BEGIN = re.compile(rf"\\begin\s*(?:\{{(?:tabular[xy*])\}}{_GROUP}|{_ENVIRONMENT}){_OPTIONAL}(?:{_GROUP})?")
_TOKEN = re.compile(
    rf"\\(?:begin|end)\s*{_ENVIRONMENT}|\\\\\*?(?:\[-?[\d.]+ ?[a-z]{{2}}\])?|\\tabularnewline|\\.|[&{{}}]"
)
_COMMENT = re.compile(r"(\\.)|%.*")
_ROW_END = re.compile(r"\\\\\s*(\\[a-z]+\s*){0,3}$")
_UNSEEN = re.compile(
    rf"\\(?:[cC]line|cmidrule{_OPTIONAL}(?:\(\w*\))?|hhline|Xhline|noalign|label|caption|[hv]space\*?|[hv]?phantom"
    rf"|(?:row|cell|text|)color|rotatebox|raisebox|parbox|rule{_OPTIONAL}{_GROUP}){_OPTIONAL}{_GROUP}"
    rf"|\\(?:hline|(?:top|mid|bottom)rule{_OPTIONAL}|addlinespace{_OPTIONAL}|hdashline|end(?:first)?head|end(?:last)?foot"
    r"|bf|it|em|tt|sc|sf|rm|sl|[a-z]{2}(?:series|shape|family)|centering|tiny|small|(?:script|footnote|normal)size"
    r"|[lL]arge|left|right|displaystyle|strut)(?![a-zA-Z])"
    rf"|{_BEGIN.pattern}|\\end\s*{_ENVIRONMENT}"
)
_SPAN = re.compile(rf"\\multi(column|row){_OPTIONAL}\s*\{{(\d{{1,4}})\}}(?:\s*\*|{_GROUP})")
_SIGNS = {
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("quad", "qquad", "space", "newline", "\\"), " "),
    **{"lt": "<", "textless": "<", "gt": ">", "textgreater": ">", "sim": "~", "circ": "°", "cdots": "…"},
    "checkmark": "✓",
}
_COMMAND = re.compile(r"\\([a-zA-Z]+)(?![a-zA-Z])(?:\{\})?(\s*\{)?")
_WORDS = get_default_latex_context_db()
_WORDS.add_context_category(
    "signs", prepend=True, macros=[MacroTextSpec(name, sign) for name, sign in _SIGNS.items()]
)
_PRINTER = LatexNodes2Text(
    _WORDS, strict_latex_spaces={"between-macro-and-chars": False, "between-latex-constructs": True}
)


def _recognises(file: File) -> bool:
    if _BEGIN.search(file.top):
        # In a CSV file it would stand in one cell, and not at the start of a line.
        return re.search(r"(?m)^[\s${]*\\(?:begin|\[|centerline|resizebox)", file.top) is not None
    rows = [line for line in file.sample if "&" in line]
    return 2 * sum(bool(_ROW_END.search(row)) for row in rows) > max(1, len(rows))


def _read(file: File) -> RawTable:
    check_shape(file.text.count("\\\\"), 1, file.source)
    text = _COMMENT.sub(r"\1", file.text)
    rows = _chosen(_tables(text, file), file)
    file = replace(file, options=replace(file.options, part=None))
    lines, cells = zip(*rows, strict=True)
    plain = _spread(cells, file)
    header = _under_groups(cells[0], plain)
    if header:
        return read_grid(CellGrid([header, *plain[2:]], lines=lines[1:]), file)
    return read_grid(CellGrid(plain, lines=lines), file)


def _tables(text: str, file: File) -> list[_Rows]:
    tables = []
    begin = _BEGIN.search(text)
    while begin:
        rows, end = _cut(text, begin.end(), file)
        tables.append(rows)
        begin = _BEGIN.search(text, end)
    if not tables:  # the rows were copied without their environment
        rows, _ = _cut(f"{text}\n\\end{{array}}", 0, file)
        tables.append(rows)
    return tables


def _chosen(tables: Sequence[_Rows], file: File) -> _Rows:
    """The table to read. One of a row or two, beside a larger, holds an address or space for answers."""
    filled = [rows for rows in tables if rows]
    if not filled:
        raise file.error("empty")
    large = [rows for rows in filled if len(rows) > 2 and len(rows[1][1]) > 1]
    candidates = large or [max(filled, key=lambda rows: sum(len(cells) for _, cells in rows))]
    rows = candidates[file.chosen_table([rows[0][0] for rows in candidates])]
    if len(filled) > 1:
        file.notes.add(say("tables.table_read", row=rows[0][0]))
    return rows


def _under_groups(first: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str] | None:
    """One header out of two rows, if the first has a heading over several columns."""
    is_grouped = any(
        across == "column" and int(number) > 1 for across, number in _SPAN.findall("&".join(first))
    )
    if not is_grouped or len(first) < 2 or len(rows) < 3 or len(rows[0]) != len(rows[1]):
        return None
    return [lower or upper for upper, lower in zip(rows[0], rows[1], strict=True)]


def _cut(text: str, start: int, file: File) -> tuple[_Rows, int]:
    """The rows of the table that starts here, each with its line, and the position of its end."""
    rows: _Rows = []
    cells: list[str] = []
    opened: list[int] = []  # the positions of the braces and environments that are still open
    cell_start = start
    line = 1  # on which the row's first cell ends
    counted_to = 0

    def line_at(position: int) -> int:
        return text.count("\n", 0, position) + 1

    for token in _TOKEN.finditer(text, start):
        word = token[0]
        is_end = word.startswith("\\end")
        ends_row = is_end or word.startswith(("\\\\", "\\tabularnewline"))
        if word == "{" or word.startswith("\\begin"):
            opened.append(token.start())
            if len(opened) > NESTING:
                raise file.error("too_deep", row=line_at(token.start()), limit=NESTING)
        elif opened and (word == "}" or is_end):
            opening = opened.pop()
            if (text[opening] == "{") != (word == "}"):
                raise file.error("open_brace", row=line_at(opening))
        elif word == "}":
            raise file.error("open_brace", row=line_at(token.start()))
        elif not opened and (word == "&" or ends_row):
            if not cells:
                line += text.count("\n", counted_to, token.start())
                counted_to = token.start()
            cells.append(text[cell_start : token.start()])
            cell_start = token.end()
            if ends_row:
                if len(cells) > 1 or printed(cells[0]):
                    rows.append((line, cells))
                cells = []
            if is_end:
                return rows, token.end()
    if opened:
        raise file.error("open_brace", row=line_at(opened[0]))
    raise file.error("open_tabular", row=line_at(start))


def _spread(rows: tuple[list[str], ...], file: File) -> list[list[str]]:
    """Plain text in every cell. A value goes to each row that it spans, and to the first of its columns."""
    spread = []
    pending: dict[int, list[str]] = {}  # by column, the copies of a value that rows below have yet to take
    for row in rows:
        cells: list[str] = []
        for source in row:
            spans = {across: int(number) for across, number in _SPAN.findall(source)}
            column = len(cells)
            cell = printed(source)
            if pending.get(column):
                from_above = pending[column].pop()
                cell = cell or from_above
            if "row" in spans:
                pending[column] = [cell] * (spans["row"] - 1)
            cells.append(cell)
            cells += [""] * (spans.get("column", 1) - 1)
            check_shape(len(rows), len(cells), file.source)
        spread.append(cells)
    return spread


@lru_cache(maxsize=1024)
def printed(source: str) -> str:
    r"""A cell as it would be printed.

    >>> printed(r"\hline \textbf{$\leq$ 30\%}"), printed(r"\yes")
    ('≤ 30%', 'yes')
    >>> printed(r"$x_{1}$"), printed(r"$\frac{1}{6}$")
    ('x_1', '1/6')
    """
    text = _COMMAND.sub(_known_or_plain, _SPAN.sub("", _UNSEEN.sub("", source)))
    return " ".join(_PRINTER.latex_to_text(text).split())


def _known_or_plain(command: re.Match[str]) -> str:
    """pylatexenc drops a command that it has no text for, with its argument, which would merge values.

    Such a command styles its argument. One with none is the author's own word, as \\yes is.
    """
    name, brace = command.groups()
    known = _WORDS.get_macro_spec(name)
    is_font = name.startswith("math")  # pylatexenc would make \mathbf{x} another letter than x
    if known is not None and known.simplify_repl and not is_font:
        return command[0]
    return "{" if brace else name


LATEX = Format(_recognises, _read)
