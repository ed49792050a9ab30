"""A field from the sheet that a web form gives.

The counts stand in a column for each castle, in any order, or all in one cell. Beside them may
be a time stamp, names, weights, a total and free text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from outplay.blotto.columns import (
    SAMPLE,
    WEIGHTS,
    castle_columns,
    holds_lists,
    is_numbered,
    names_column,
    split_list,
)
from outplay.blotto.field import HEAVIEST, Field, admit, enforce_size
from outplay.blotto.rules import Rules, as_worths
from outplay.core.arrays import Array
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number, as_float
from outplay.files.table import Table

_BRACKETED = re.compile(r'[(\["]+ ?[-\d.]+,?|[-\d.]+ ?[)\]"]+')


def read_field(
    table: Table,
    *,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    columns: Sequence[str] | None = None,
    name_column: str | None = None,
    weight_column: str | None = None,
) -> Field:
    """The entries in `table`. Without `castles`, k castles are worth 1 to k.

    `columns` names the castles' columns in order, or the one that holds whole deployments.
    As one text, the names are set apart by commas.
    """
    worths = None if castles is None else as_worths(castles)
    table = replace(table, columns=list(map(_without_lone_brackets, table.columns)))
    if table.header is None and is_numbered(table, Rules.of(soldiers).soldiers):
        table = table.headed()
    if not len(table):
        raise InputError(f"{table.name} has no rows under its headings")
    weight = table.require(weight_column) if weight_column else table.find(*WEIGHTS)
    name = table.require(name_column) if name_column else None
    if columns and isinstance(columns, str):
        whole = table.find(columns) is not None
        columns = [columns] if whole else [heading.strip() for heading in columns.split(",")]
    if columns:
        chosen = [table.require(heading) for heading in columns]
    else:
        chosen = castle_columns(table, {weight, name}, Rules.of(soldiers).soldiers)
    if len(chosen) == 1 and holds_lists(table.columns[chosen[0]]):
        counts, faults = _from_lists(table, chosen[0], None if worths is None else len(worths))
    else:
        counts, faults = _from_columns(table, chosen)
    rules = Rules.of(soldiers, worths, ties, allow_unused, width=counts.shape[1])
    weights = None if weight is None else _weights(table, weight, faults)
    name = names_column(table, {weight, *chosen}) if name is None else name
    names = None if name is None or not any(table.columns[name]) else table.columns[name]
    field = admit(rules, counts, np.array(table.rows), faults, names, weights, table.name)
    return replace(field, rejected=tuple(sorted({*field.rejected, *table.set_aside})))


def _without_lone_brackets(cells: list[str]) -> list[str]:
    """The first or last column of lists such as `(20, 30, 50)` that were cut into cells."""
    if not any(map(_BRACKETED.fullmatch, cells[:SAMPLE])):
        return cells
    return [cell.strip('()[]", ') if _BRACKETED.fullmatch(cell) else cell for cell in cells]


def _from_columns(table: Table, columns: list[int]) -> tuple[Array, dict[int, str]]:
    enforce_size(len(table), len(columns), table.name)
    counts, faults = np.empty((len(table), len(columns))), dict[int, str]()
    for castle, column in enumerate(columns):
        counts[:, castle], rejected = table.floats(column)
        for fault in rejected:
            faults.setdefault(fault.row, fault.reason)
    return counts, faults


def _from_lists(table: Table, column: int, castles: int | None) -> tuple[Array, dict[int, str]]:
    cells = table.columns[column]
    if castles is None:
        lengths = Counter(
            len(split_list(cell)) for cell in cells[:: len(cells) // 5000 + 1] if cell
        )
        castles = max(lengths, key=lambda length: (lengths[length], length))
    enforce_size(len(table), castles, table.name)
    counts, faults = np.full((len(table), castles), np.nan), dict[int, str]()
    for index, (row, cell) in enumerate(zip(table.rows, cells, strict=True)):
        try:
            counts[index] = _parse_list(cell, castles)
        except InputError as error:
            faults[row] = str(error)
    return counts, faults


def _parse_list(cell: str, castles: int) -> list[float]:
    if not cell:
        raise InputError("the deployment is blank")
    parts = split_list(cell)
    if len(parts) != castles:
        raise InputError(f"{quoted(cell)} is not a list of {castles} numbers")
    return [
        float(part) if part.isdecimal() else as_float(part, f"castle {castle}")
        for castle, part in enumerate(parts, 1)
    ]


def _weights(table: Table, column: int, faults: dict[int, str]) -> Array:
    """The column's weights. Rows without a usable one are added to `faults`."""
    weights, rejected = table.floats(column)
    for fault in rejected:
        faults.setdefault(fault.row, fault.reason)
    for index in np.flatnonzero((weights < 0) | (weights > HEAVIEST)):
        faults.setdefault(table.rows[index], f"its weight is not from 0 to {HEAVIEST:g}")
    return weights
