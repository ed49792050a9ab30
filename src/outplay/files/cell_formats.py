"""What python-calamine does not tell of a sheet: its percent cells, and in ods its merged ones."""

import io
import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

from outplay.files.cells import Span

_BUILT_IN_PERCENTS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def formats_of(book: bytes, sheet: str) -> tuple[list[Span], list[Span]]:
    """The blocks of cells that are shown as percentages, and those that are merged."""
    if not book.startswith(b"PK"):
        return _xls_percents(book, sheet), []
    with ZipFile(io.BytesIO(book)) as archive:
        if "content.xml" in archive.namelist():
            return _ods_formats(archive.read("content.xml"), sheet)
        return _xlsx_percents(archive, sheet), []


def column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    return sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))


def _is_percent(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def _xls_percents(data: bytes, name: str) -> list[Span]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    percent = [_is_percent(book.format_map[xf.format_key].format_str or "") for xf in book.xf_list]
    sheet = book.sheet_by_name(name)
    places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.ncols))
    return [(*place, *place) for place in places if percent[sheet.cell_xf_index(*place)]]


def _xlsx_percents(archive: ZipFile, name: str) -> list[Span]:
    def part(path: str) -> ElementTree.Element:
        return ElementTree.fromstring(archive.read(path))

    entry = next(
        s for s in part("xl/workbook.xml").iterfind(".//{*}sheet") if s.get("name") == name
    )
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = part("xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_PERCENTS | {
        f.get("numFmtId") for f in own if _is_percent(f.attrib["formatCode"])
    }
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    percent = {str(index) for index, xf in formats if xf.get("numFmtId") in codes}
    if not percent:
        return []
    link = next(value for attribute, value in entry.items() if attribute.endswith("}id"))
    targets = {each.get("Id"): each.attrib["Target"] for each in part("xl/_rels/workbook.xml.rels")}
    found, row = [], 0
    with archive.open(posixpath.join("/xl", targets[link]).lstrip("/")) as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                    if cell.get("s", "0") in percent:
                        found.append((row - 1, column - 1, row - 1, column - 1))
                element.clear()
    return found


def _ods_formats(content: bytes, name: str) -> tuple[list[Span], list[Span]]:
    percents: list[Span] = []
    merged: list[Span] = []
    if b'"percentage"' not in content and b"-spanned" not in content:
        return percents, merged

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    sheet, top = None, 0
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            sheet, top = element.get(f"{_TABLE}name"), 0
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            height, left = count(element, "rows-repeated"), 0
            for cell in element if sheet == name else ():
                width = count(cell, "columns-repeated")
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if cell.get(_VALUE_TYPE) == "percentage":
                    percents.append((top, left, top + height - 1, left + width - 1))
                if down * across > 1:
                    merged.append((top, left, top + down - 1, left + across - 1))
                left += width
            top += height
            element.clear()
    return percents, merged
