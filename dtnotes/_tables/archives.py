"""What calamine does not tell about a zipped workbook: how far it reaches, and the merged cells of an ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, TypeAlias
from xml.etree import ElementTree

from .limits import check_bytes, check_sheet

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # (top, left), (bottom, right)

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_archive(content: bytes, source: object) -> None:
    """calamine holds the whole rectangle of a sheet, so one stray cell far away could take all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), source)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    check_sheet(*_extent(sheet), source)


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    rows, letters, tail = 0, {b"A"}, b""
    while block := sheet.read(1 << 22):
        cells = _FILLED_CELL.findall(tail + block)
        rows = max([rows, *(int(row) for _, row in cells)])
        letters.update(column for column, _ in cells)
        tail = block[-200:]
    last = max(letters, key=lambda column: (len(column), column))
    return rows, sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))


def open_document_merges(content: bytes, sheet: str) -> Iterator[Merge]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" not in archive.namelist() or b"-spanned" not in (xml := archive.read("content.xml")):
            return
    current, top = None, 0
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            current, top = element.get(f"{_TABLE}name"), 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            if current == sheet:
                yield from _merges_in(element, top)
            top += _count(element, "rows-repeated")
            element.clear()


def _merges_in(row: ElementTree.Element, top: int) -> Iterator[Merge]:
    left = 0
    for cell in row:
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            yield (top, left), (top + height - 1, left + width - 1)
        left += _count(cell, "columns-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
