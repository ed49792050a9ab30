"""The sheets of a workbook (xlsx, ods, xls) as cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from outplay.core.errors import InputError, Limit, quoted
from outplay.files.cell_formats import column_number, formats_of
from outplay.files.cells import CELLS, Cells, NumberCell, gather
from outplay.files.source import Source

UNPACKED_BYTES = Limit("bytes in a workbook once unpacked", 400_000_000)

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>')
_BLOCK = 1 << 22


def read_sheets(source: Source) -> dict[str, Cells]:
    """The sheet that the source names (or numbers, from 1); or else all that are visible."""
    with _damage_named(source):
        _enforce_size(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        names = [
            about.name
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
            and (source.sheet is not None or about.visible == SheetVisibleEnum.Visible)
        ]
        wanted = names if source.sheet is None else [_named(source.sheet, names, source)]
        return {name: _cells(book.get_sheet_by_name(name), source) for name in wanted}


def _cells(sheet: CalamineSheet, source: Source) -> Cells:
    rows = sheet.to_python(skip_empty_area=False)
    percents, merged = formats_of(source.data, sheet.name)
    merged += [(*first, *last) for first, last in sheet.merged_cell_ranges or ()]
    height, width = len(rows), len(rows[0]) if rows else 0
    covered = sum(
        len(range(top, min(bottom + 1, height))) * len(range(left, min(right + 1, width)))
        for top, left, bottom, right in percents + merged
    )
    CELLS.enforce(covered, place=source.name)
    for top, left, bottom, right in percents:
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = map(_as_percent, row[left : right + 1])
    cells = gather((list(map(_cell, row)) for row in rows), None, source.name)
    return replace(cells, merged=merged)


def _named(sheet: str, names: list[str], source: Source) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)}
    choices |= {name.strip().casefold(): name for name in names}
    if sheet.strip().casefold() not in choices:
        listed = ", ".join(map(quoted, names))
        raise InputError(f"{source.name} has no sheet {quoted(sheet)}; it has {listed}", "sheet")
    return choices[sheet.strip().casefold()]


def _enforce_size(source: Source) -> None:
    """A small file can unpack to a vast one, or span a vast range with two far cells."""
    if not source.data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        parts = archive.infolist()
        UNPACKED_BYTES.enforce(sum(part.file_size for part in parts), place=source.name)
        for part in (part for part in parts if "worksheets/" in part.filename):
            height = width = 0
            with archive.open(part) as xml:
                while block := xml.read(_BLOCK):
                    if found := _FILLED_CELL.findall(block):
                        height = max(height, int(found[-1][1]))
                        letters = {cell[0] for cell in found}
                        width = max(width, *(column_number(each.decode()) for each in letters))
                    CELLS.enforce(height * width, place=source.name)


def _as_percent(value: Any) -> Any:
    """What was typed, which is no number: 22% may mean 22 or 0.22."""
    return f"{value * 100:.12g}%" if type(value) in (int, float) else value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else NumberCell(value)
    return str(value).strip()


@contextmanager
def _damage_named(source: Source) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the compiled reader is no `Exception`.
        cause = "is not a workbook (xlsx, xls or ods), or is damaged or locked"
        raise InputError(f"{source.name} {cause}") from None
