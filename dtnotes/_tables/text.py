"""Tables in text: CSV and its relatives, Markdown, and columns lined up with spaces."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._messages import say
from .cells import GAPS, clean
from .errors import TableError
from .layout import HEAD, Page, find_header, page_of, read_page
from .limits import check_shape
from .names import find
from .numerals import DecimalMark, number, reads_two_ways
from .raw import Notes, Options, RawTable
from .separators import find_separator, is_markdown, markdown_rows, spaced_rows, with_narrow_separators

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp950", "cp1252")
_GAPS_AMONG_NUMBERS = [*GAPS, "NA", "N/A", "None", "null", "NULL"]


def decode(content: bytes, encoding: str | None, source: object, notes: Notes) -> str:
    if encoding is None:
        import chardet

        found = chardet.detect(
            content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, compat_names=False
        )
        encoding = found["encoding"]
        if encoding is None:
            raise TableError(say("tables.not_text", source=source))
        if not encoding.startswith("utf-8") and not content.isascii():
            notes.add(say("tables.encoding", encoding=encoding))
    try:
        return content.decode(encoding)
    except LookupError:
        raise TableError(say("tables.unknown_encoding", encoding=encoding)) from None
    except UnicodeDecodeError as error:
        row = content.count(b"\n", 0, error.start) + 1
        raise TableError(say("tables.wrong_encoding", source=source, row=row, encoding=encoding)) from None


def read_text(text: str, options: Options, source: object, notes: Notes) -> RawTable:
    if "\0" in text:
        raise TableError(say("tables.not_text", source=source))
    if "\r" in text:
        text = (
            re.sub(r"\r+\n|\r", "\n", text)
            if "\r\r" in text
            else text.replace("\r\n", "\n").replace("\r", "\n")
        )
    text = text.removeprefix("\ufeff")
    check_shape(text.count("\n") - HEAD, 1, source)

    separator = "|" if is_markdown(text) else find_separator(text)
    if separator == " " or is_markdown(text):
        rows = spaced_rows(text) if separator == " " else markdown_rows(text)
        check_shape(len(rows) - HEAD, max(map(len, rows), default=0), source)
        page = page_of(rows, find_header(rows, source))
        return replace(read_page(page, source, notes), decimal_mark=_decimal_mark(rows[:HEAD], separator))

    text, separator = with_narrow_separators(text, separator)
    widths = _widths(text, separator, source)
    head = list(islice(_records(text, separator), HEAD))
    header = find_header(head, source)
    check_shape(len(widths) - header - 1, int(widths.max()), source)
    mark = _decimal_mark(head, separator)
    if len(widths) <= HEAD:
        page = page_of(head, header)
    else:
        numeric = _plainly_numeric(head[header], head[header + 1 :], mark, options)
        body = _parse(text, separator, header, int(widths.max()), numeric, mark)
        page = Page(head[: header + 1], body, widths[header + 1 :])
    return replace(read_page(page, source, notes), decimal_mark=mark)


def _lines(text: str) -> Iterator[str]:
    """One line at a time, with no copy of the whole."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)


def _widths(text: str, separator: str, source: object) -> NDArray[np.intp]:
    """The number of cells in each row. pandas pads a short row without a word, so they are counted here."""
    if '"' not in text and len(text) > csv.field_size_limit() > max(map(len, islice(_lines(text), HEAD))):
        return np.array([line.count(separator) + 1 for line in _lines(text)], dtype=np.intp)
    widths: list[int] = []
    # One more row, which a quotation mark that is never closed will swallow.
    try:
        for record in _records(text.removesuffix("\n") + "\n\n", separator):
            widths.append(len(record))
    except csv.Error:
        raise TableError(say("tables.open_quote", source=source, row=len(widths) + 1)) from None
    if widths[-1]:
        raise TableError(say("tables.open_quote", source=source, row=len(widths)))
    return np.array(widths[:-1], dtype=np.intp)


def _decimal_mark(head: Sequence[Sequence[str]], separator: str) -> DecimalMark | None:
    """How this file writes decimals, as far as its separator and its first rows show."""
    if separator == ",":
        return "."
    cells = [clean(cell) for row in head for cell in row if "," in cell or "." in cell]
    plain = [cell for cell in cells if not reads_two_ways(cell)]
    if any(number(cell, ",") is not None for cell in plain):
        return ","
    if any(number(cell, ".") is not None for cell in plain):
        return "."
    return "," if separator == ";" and any("," in cell and reads_two_ways(cell) for cell in cells) else None


def _plainly_numeric(
    names: Sequence[str], rows: Sequence[Sequence[str]], mark: DecimalMark | None, options: Options
) -> list[int]:
    """The columns that start with nothing but numbers, and whose spelling nobody asked to keep."""
    plain = re.compile(rf" *[-+]?[0-9]*[{mark or '.'}]?[0-9]+([eE][-+]?[0-9]+)? *")

    def starts_with_numbers(position: int) -> bool:
        cells = [
            row[position] for row in rows if position < len(row) and row[position] not in _GAPS_AMONG_NUMBERS
        ]
        return bool(cells) and all(map(plain.fullmatch, cells))

    spelled = options.spelled()
    return [at for at, name in enumerate(names) if find(name, spelled) is None and starts_with_numbers(at)]


def _parse(
    text: str, separator: str, header: int, width: int, numeric: Sequence[int], mark: DecimalMark | None
) -> list["pd.Series[Any]"]:
    """The columns of a long file. pandas parses the `numeric` ones, and leaves the rest as typed."""
    start = sum(map(len, islice(_lines(text), _lines_in(text, separator, header + 1))))
    # A first row of full width, since pandas takes the number of columns from it.
    content = (separator * (width - 1) + "\n" + text[start:]).encode("utf-8", "replace")
    try:
        frame = pd.read_csv(
            io.BytesIO(content),
            sep=separator,
            header=0,
            names=range(width),
            dtype={position: np.float64 if position in numeric else object for position in range(width)},
            na_values=dict.fromkeys(numeric, _GAPS_AMONG_NUMBERS),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            decimal=mark or ".",
            float_precision="round_trip",
        )
    except ValueError:
        if not numeric:
            raise
        # Something further down is no plain number. Read as text, it can be understood or pointed out.
        return _parse(text, separator, header, width, (), mark)
    return [cells for _, cells in frame.items()]


def _lines_in(text: str, separator: str, records: int) -> int:
    """How many lines the first records take up: a quoted cell may hold line breaks."""
    return sum(1 + "".join(record).count("\n") for record in islice(_records(text, separator), records))
