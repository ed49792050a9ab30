"""Deployments typed as lists: in one cell of a sheet, or after a name on a line of text."""

import re
from collections import Counter

import numpy as np

from outplay.blotto._model.field import enforce_size
from outplay.core.arrays import Array
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_float
from outplay.files.cells import is_numberish
from outplay.files.source import Source
from outplay.files.table import Table

SAMPLE = 200

_LONGEST_TYPED = 1 << 20
_BETWEEN = re.compile(r"\s*[,;|/]\s*|\s+-\s+|(?<=\d)-|\s+")
_STAMP = re.compile(r"\d:\d\d|^\d{4}[-/.]\d\d?[-/.]\d\d?$|^\d\d?[-/.]\d\d?[-/.]\d{4}$")
_BRACKETED = re.compile(r'[(\["]+ ?[-\d.]+,?|[-\d.]+ ?[)\]"]+')
_NAMED_LINE = re.compile(
    r"([^,;|\t:]{1,100}):(?!\d\d\b[:,;])\s*([(\[]?-?\d[^:]*)"
    r"|([^,;|\t:]{0,100}[^\W\d]\.?)(?: [-–=])? +(\d[-\d. ]*)"
)


def named_lines(source: Source) -> Table | None:
    """Lines such as `Old Elm: 20 30 50` as a table; None if the text is not of that kind."""
    if source.is_workbook or source.separator or len(source.data) > _LONGEST_TYPED:
        return None
    lines = {row: line.strip() for row, line in enumerate(source.text().split("\n"), 1)}
    found = {row: _NAMED_LINE.fullmatch(line) for row, line in lines.items() if line}
    named = {row: (m[1] or m[3], m[2] or m[4]) for row, m in found.items() if m}
    # Without colons, a first line of another kind holds headings.
    headed = min(found) not in named and not any(m and m[1] for m in found.values())
    if headed or 2 * len(named) <= len(found) or not holds_lists([n[1] for n in named.values()]):
        return None
    cells = [named.get(row, ("", lines[row])) for row in found]
    columns = [[cell.strip() for cell in column] for column in zip(*cells, strict=True)]
    return Table(source.name, ("name", "deployment"), columns, list(found), path=source.path)


def without_lone_brackets(cells: list[str]) -> list[str]:
    """The first or last column of lists such as `(20, 30, 50)` that were cut into cells."""
    if not any(map(_BRACKETED.fullmatch, cells[:SAMPLE])):
        return cells
    return [cell.strip('()[]", ') if _BRACKETED.fullmatch(cell) else cell for cell in cells]


def holds_lists(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:: len(cells) // SAMPLE + 1] if cell]
    lists = [
        cell
        for cell in sample
        if is_numberish(cell) and _split(cell)[1:] and not _STAMP.search(cell)
    ]
    return bool(lists) and 2 * len(lists) >= len(sample)


def from_lists(table: Table, column: int, castles: int | None) -> tuple[Array, dict[int, str]]:
    """The soldiers in a column of lists, and the fault of each row that has no such list."""
    cells = table.columns[column]
    if castles is None:
        lengths = Counter(len(_split(cell)) for cell in cells[:: len(cells) // 5000 + 1] if cell)
        castles = max(lengths, key=lambda length: (lengths[length], length), default=1)
    enforce_size(len(table), castles, table.name)
    counts, faults = np.full((len(table), castles), np.nan), dict[int, str]()
    for index, (row, cell) in enumerate(zip(table.rows, cells, strict=True)):
        try:
            counts[index] = _parse(cell, castles)
        except InputError as error:
            faults[row] = str(error)
    return counts, faults


def _split(cell: str) -> list[str]:
    return _BETWEEN.split(cell.strip("()[]{}\"' .,;\n"))


def _parse(cell: str, castles: int) -> list[float]:
    if not cell:
        raise InputError("the deployment is blank")
    parts = _split(cell)
    if len(parts) != castles:
        raise InputError(f"{quoted(cell)} is not a list of {castles} numbers")
    return [
        float(part) if part.isdecimal() else as_float(part, f"castle {castle}")
        for castle, part in enumerate(parts, 1)
    ]
