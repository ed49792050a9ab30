"""A sheet's cells as text, held by column, before anything is known of their meaning."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, islice, zip_longest
from typing import TypeAlias

from outplay.core.errors import Limit

ROWS = Limit("rows in a table", 5_000_000)
COLUMNS = Limit("columns in a table", 20_000)
CELLS = Limit("cells in a table", 25_000_000)

Span: TypeAlias = tuple[int, int, int, int]
"""The top row, left column, bottom row and right column of a block of cells, counted from 0."""

_ROWS_AT_ONCE = 500
_NUMBERISH = re.compile(r"[\W_]*\d[\d\W_]*(?:[eE][+-]?\d+)?")


class NumberCell(str):
    """A workbook's number, in the shortest spelling that gives it back. No decimal mark applies."""

    __slots__ = ()


@dataclass(frozen=True)
class Cells:
    """`rows` holds the spreadsheet's number for each row; empty rows are left out.

    `separator` is the character that the cells were cut at, or None for a workbook. `widths` has
    the number of cells in each of the first rows, by the row's number.
    """

    columns: list[list[str]]
    rows: list[int]
    separator: str | None
    widths: dict[int, int]
    merged: Sequence[Span] = ()

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def follows_gap(self, index: int) -> bool:
        """Whether an empty row stands right above this one."""
        return index > 0 and self.rows[index] > self.rows[index - 1] + 1

    def fill_merged(self, header: int | None) -> None:
        """Repeat each merged cell's value over its span. A title or a heading runs no deeper."""
        for top, left, bottom, right in self.merged:
            first, end = bisect_left(self.rows, top + 1), bisect_left(self.rows, bottom + 2)
            if first == end or left >= len(self.columns):
                continue
            if header is not None and first <= header:
                end = first + 1
            value = self.columns[left][first]
            for column in self.columns[left : right + 1]:
                column[first:end] = [value] * (end - first)


def gather(records: Iterable[Sequence[str]], separator: str | None, name: str) -> Cells:
    """Turn rows into columns, a few at a time, so that only one copy is ever held.

    Cells cut from text are stripped; a workbook's come so.
    """
    columns: list[list[str]] = []
    widths: dict[int, int] = {}
    records, seen = iter(records), 0
    rows: list[int] = []
    while block := list(islice(records, _ROWS_AT_ONCE)):
        widths = widths or dict(enumerate(map(len, block), 1))
        added: list[Sequence[str]] = list(zip_longest(*block, fillvalue=""))
        numbers: Sequence[int] = range(seen + 1, seen + len(block) + 1)
        seen += len(block)
        if separator is not None:
            added = list(map(_stripped, added))
        if not any(map(all, added)):
            filled = list(map(any, zip(*added, strict=True)))
            added = [list(compress(cells, filled)) for cells in added]
            numbers = list(compress(numbers, filled))
        width = max(len(columns), len(added))
        ROWS.enforce(seen, place=name)
        COLUMNS.enforce(width, place=name)
        CELLS.enforce(width * (len(rows) + len(numbers)), place=name)
        columns.extend([""] * len(rows) for _ in range(width - len(columns)))
        for column, cells in zip_longest(columns, added, fillvalue=[""] * len(numbers)):
            column.extend(cells)
        rows.extend(numbers)
    return Cells(columns, rows, separator, widths)


def _stripped(cells: Sequence[str]) -> Sequence[str]:
    joined = "".join(cells)
    return cells if joined.split(maxsplit=1) == [joined] else list(map(str.strip, cells))


def is_numberish(cell: str) -> bool:
    """Whether a cell holds digits and no words: a number, a list of them, or a date."""
    return _NUMBERISH.fullmatch(cell[:1000]) is not None


def key(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, heading.casefold()))
