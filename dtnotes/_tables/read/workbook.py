"""Tables in Excel and OpenDocument workbooks. Cells become the text that a CSV file would hold."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, TypeAlias
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dtnotes._messages import say, suggestion
from dtnotes._tables.cells import scalar
from dtnotes._tables.limits import check_bytes, check_sheet
from dtnotes._tables.numerals import DecimalMark, evident_mark
from dtnotes._tables.raw import RawTable

from .file import File, Format
from .grid import read_grid
from .header import HEAD, find_header
from .surroundings import CellGrid

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # (top, left), (bottom, right)

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_workbook(content: bytes | str) -> bool:
    return isinstance(content, bytes) and content.startswith((_ZIP, _OLD_EXCEL))


def _read(file: File) -> RawTable:
    cells, merges = _open(file, least_width=2)
    rows = [[_as_text(cell) for cell in row] for row in cells]
    header = _unmerge(rows, merges, file.source)
    if any(bottom > header for _, (bottom, _) in merges):
        file.notes.add(say("tables.merged"))
    return read_grid(CellGrid(rows, _decimal_mark(cells), lettered=True), file)


def _rows(file: File) -> list[list[str]]:
    return [[_as_text(cell) for cell in row] for row in _open(file, least_width=1)[0]]


def _open(file: File, least_width: int) -> tuple[Sequence[Sequence[object]], Sequence[Merge]]:
    """The cells of the sheet to read, and its merged areas."""
    content = file.content
    assert isinstance(content, bytes)
    try:
        if content.startswith(_ZIP):
            _check_archive(content, file.source)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet = _sheet(book, file, least_width)
            last_row, last_column = sheet.end or (0, 0)
            check_sheet(last_row + 1, last_column + 1, file.source)
            cells = sheet.to_python(skip_empty_area=False)
            try:
                merges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                merges = list(_open_document_merges(content, sheet.name))
    except PasswordError:
        raise file.error("password") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError):
        raise file.error("bad_workbook") from None
    return cells, merges


def _sheet(book: CalamineWorkbook, file: File, least_width: int) -> CalamineSheet:
    """The sheet with this name, else with this position from 0; by default the first that shows anything."""
    names = book.sheet_names
    wanted = file.options.sheet
    if wanted is not None:
        by_position = {str(position): name for position, name in enumerate(names)}
        name = wanted if wanted in names else by_position.get(str(wanted), str(wanted))
        if name not in names:
            raise file.error("unknown_sheet", sheet=wanted, suggestion=suggestion(wanted, names))
        return _named_sheet(book, str(name))
    shown = [
        each.name
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
    ]
    for name in shown:
        sheet = _named_sheet(book, name)
        if sheet.width >= least_width:
            if len(shown) > 1:
                file.notes.add(say("tables.sheet", sheet=sheet.name, sheets=shown))
            return sheet
    raise file.error("no_sheet")


def _named_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # as in ods
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(scalar(cell))


def _decimal_mark(cells: Sequence[Sequence[object]]) -> DecimalMark | None:
    """How numbers stored as text write their decimals. Beside true fractions it cannot be a comma."""
    mark = evident_mark([cell for row in cells[:HEAD] for cell in row if isinstance(cell, str)])
    fractions = (cell for row in cells for cell in row if isinstance(cell, float) and not cell.is_integer())
    return None if mark == "," and any(fractions) else mark


def _unmerge(rows: list[list[str]], merges: Iterable[Merge], source: object) -> int:
    """Copy each merged cell into the cells that it covers, and return the position of the header.

    A title, a heading over several columns and a footnote are merged sideways too, and must stay lone cells.
    """
    inside = [((top, left), end) for (top, left), end in merges if top < len(rows) and left < len(rows[0])]
    for (top, left), (bottom, _) in inside:
        for row in rows[top : bottom + 1]:
            row[left] = rows[top][left]
    header = find_header(rows, source)
    for (top, left), (bottom, right) in inside:
        for row in rows[max(top, header + 1) : bottom + 1]:
            if sum(map(bool, row)) > 1:
                row[left : right + 1] = [row[left]] * len(row[left : right + 1])
    return header


def _check_archive(content: bytes, source: object) -> None:
    """calamine holds the whole rectangle of a sheet, so one stray cell far away could take all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), source)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    check_sheet(*_extent(sheet), source)


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The rows and columns up to the last filled cell, from a sheet's XML."""
    rows = 0
    letters = {b"A"}
    tail = b""  # of the block before, in case it ends within a tag
    while block := sheet.read(1 << 22):
        cells = _FILLED_CELL.findall(tail + block)
        rows = max([rows, *(int(row) for _, row in cells)])
        letters.update(column for column, _ in cells)
        tail = block[-200:]
    last = max(letters, key=lambda column: (len(column), column))
    columns = 0
    for letter in last:
        columns = 26 * columns + letter - ord("A") + 1
    return rows, columns


def _open_document_merges(content: bytes, sheet: str) -> Iterator[Merge]:
    """The merged areas of an ods sheet, which calamine does not report."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" not in archive.namelist():
            return
        xml = archive.read("content.xml")
    if b"-spanned" not in xml:
        return
    current_sheet = None
    top = 0
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            current_sheet = element.get(f"{_TABLE}name")
            top = 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            if current_sheet == sheet:
                yield from _merges_in(element, top)
            top += _count(element, "rows-repeated")
            element.clear()


def _merges_in(row: ElementTree.Element, top: int) -> Iterator[Merge]:
    left = 0
    for cell in row:
        height = _count(cell, "rows-spanned")
        width = _count(cell, "columns-spanned")
        if height * width > 1:
            yield (top, left), (top + height - 1, left + width - 1)
        left += _count(cell, "columns-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


WORKBOOK = Format(lambda file: is_workbook(file.content), _read, _rows)
