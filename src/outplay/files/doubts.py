"""Doubts over a decimal mark that need no question, as the row is illegal on either reading."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from outplay.core.errors import AmbiguousError
from outplay.files.table import Table


def without_idle_doubts(
    table: Table, columns: Sequence[int], is_legal: Callable[[Sequence[str]], bool]
) -> Table:
    """`table`, with `1,000` as `1000` in each row whose `columns` are legal under neither mark."""
    both = {column: _either_way(table, column) for column in columns}
    cells = [list(column) for column in table.columns]
    pointed, with_commas = (zip(*each, strict=True) for each in zip(*both.values(), strict=True))
    for index, (one, other) in enumerate(zip(pointed, with_commas, strict=True)):
        if one != other and not is_legal(one) and not is_legal(other):
            for column, first, second in zip(both, one, other, strict=True):
                if first != second:
                    cells[column][index] = second if "." in first else first
    return replace(table, columns=cells)


def _either_way(table: Table, column: int) -> list[list[str]]:
    """A column's numbers under a point and under a comma; the same twice, if it shows its mark."""
    try:
        return [table.plain_numbers(column)] * 2
    except AmbiguousError:
        return [replace(table, decimal=mark).plain_numbers(column) for mark in ".,"]
