"""A field from the sheet that a web form gives.

The counts stand in a column for each castle, in any order, or all in one cell. Beside them may
be a time stamp, names, weights, a total and free text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from outplay.blotto.field import HEAVIEST, Field, admit, enforce_size
from outplay.blotto.rules import Rules, as_worths
from outplay.core.arrays import Array
from outplay.core.errors import InputError, quoted
from outplay.core.numbers import Number, as_float
from outplay.files.cells import is_numberish, key
from outplay.files.table import Table

_NAMES = ("name", "your name", "full name", "team", "team name", "entrant", "player", "nickname")
_LESSER_NAMES = ("username", "user", "student", "entry", "label", "email", "email address", "id")
_WEIGHTS = ("weight", "weights", "probability")
_LISTS = ("deployment", "allocation", "strategy", "soldiers", "troops", "answer", "castles")
_NO_CASTLES = (
    *("total", "sum", "timestamp", "time", "date", "year", "age", "index", "no", "number"),
    *("rank", "row", "wins", "ties", "losses", "score", "points", "value", "count", "studentid"),
)
HEADINGS = (*_NAMES, *_WEIGHTS, *_LISTS, "timestamp", *(f"castle {k}" for k in range(1, 11)))
"""Likely headings, for `read_table(expect=...)`."""

_CASTLE = re.compile(r"(?:castle|battlefield|field|front|tower|fort)[\W_]*(\d{1,6})", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*)(\d{1,6})\b.*", re.DOTALL)
_BETWEEN = re.compile(r"\s*[,;|/]\s*|\s+-\s+|(?<=\d)-|\s+")
_BRACKETED = re.compile(r'[(\["]+ ?[-\d.]+,?|[-\d.]+ ?[)\]"]+')
_STAMP = re.compile(r"\d:\d\d|^\d{4}[-/]\d\d?[-/]\d\d?$|^\d\d?[-/]\d\d?[-/]\d{4}$")
_SAMPLE = 200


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
    if table.header is None and _is_numbered(table, Rules.of(soldiers).soldiers):
        table = table.headed()
    if not len(table):
        raise InputError(f"{table.name} has no rows under its headings")
    weight = table.require(weight_column) if weight_column else table.find(*_WEIGHTS)
    name = table.require(name_column) if name_column else None
    if columns and isinstance(columns, str):
        whole = table.find(columns) is not None
        columns = [columns] if whole else [heading.strip() for heading in columns.split(",")]
    if columns:
        chosen = [table.require(heading) for heading in columns]
    else:
        chosen = _castle_columns(table, {weight, name}, Rules.of(soldiers).soldiers)
    if len(chosen) == 1 and _holds_lists(table.columns[chosen[0]]):
        counts, faults = _from_lists(table, chosen[0], None if worths is None else len(worths))
    else:
        counts, faults = _from_columns(table, chosen)
    rules = Rules.of(soldiers, worths, ties, allow_unused, width=counts.shape[1])
    weights = None if weight is None else _weights(table, weight, faults)
    name = _name_column(table, {weight, *chosen}) if name is None else name
    names = None if name is None or not any(table.columns[name]) else table.columns[name]
    field = admit(rules, counts, np.array(table.rows), faults, names, weights, table.name)
    return replace(field, rejected=tuple(sorted({*field.rejected, *table.set_aside})))


def _without_lone_brackets(cells: list[str]) -> list[str]:
    """The first or last column of lists such as `(20, 30, 50)` that were cut into cells."""
    if not any(map(_BRACKETED.fullmatch, cells[:_SAMPLE])):
        return cells
    return [cell.strip('()[]", ') if _BRACKETED.fullmatch(cell) else cell for cell in cells]


def _is_numbered(table: Table, soldiers: int) -> bool:
    """Whether the first row is no entry but the castles' numbers, under no other headings."""
    first = [cell for column in table.columns for cell in column[:1] if cell.isdecimal()]
    numbers = sorted(int(cell[:20]) for cell in first)
    return (
        len(numbers) > 1 and numbers == list(range(1, len(first) + 1)) and sum(numbers) != soldiers
    )


def _castle_columns(table: Table, taken: set[int | None], soldiers: int) -> list[int]:
    """The columns of counts in the castles' order, or the one column of whole deployments."""
    free = [column for column in range(table.width) if column not in taken]
    numeric = [column for column in table.number_columns() if column in free]
    if labelled := _labelled(table, free, numeric):
        return labelled
    others = {key(heading) for heading in (*_NO_CASTLES, *_NAMES, *_LESSER_NAMES)}
    numeric = [column for column in numeric if key(table.heading(column)) not in others]
    lists = [column for column in free if _holds_lists(table.columns[column])]
    if lists and len(set(numeric) - set(lists)) < 2:
        named = [column for column in lists if key(table.heading(column)) in _LISTS]
        if len(named or lists) > 1:
            raise InputError(
                f"{table.name} has lists of numbers in {table.listing(lists)}; "
                "name the one with the deployments with --columns"
            )
        return named or lists
    if not numeric:
        raise InputError(
            f"{table.name} has no columns of soldiers; it has {table.listing()}; "
            "name them with --columns"
        )
    return _without_extras(table, numeric, soldiers)


def _labelled(table: Table, free: list[int], numeric: list[int]) -> list[int]:
    """The columns whose headings number the castles, in the order of those numbers."""
    headings = {column: table.header[column] for column in free} if table.header else {}
    numbers = {c: int(found[1]) for c, text in headings.items() if (found := _CASTLE.search(text))}
    if not set(numbers) & set(numeric):
        parts = {c: found for c in numeric if (found := _NUMBERED.fullmatch(headings.get(c, "")))}
        stems = Counter(key(found[1]) for found in parts.values())
        stem = max(stems, key=stems.__getitem__, default=None)
        numbers = {c: int(found[2]) for c, found in parts.items() if key(found[1]) == stem}
        if len(numbers) < 2 or len(set(numbers.values())) < len(numbers) or _has_gaps(numbers):
            return []
    counted = {numbers[column] for column in numeric if column in numbers}
    inside = range(min(counted), max(counted) + 1)
    numbers = {
        column: number
        for column, number in numbers.items()
        if column in numeric
        or (number not in counted and _is_spoilt(table, column, inside, number))
    }
    if len(set(numbers.values())) < len(numbers) or _has_gaps(numbers):
        raise InputError(
            f"{table.name} does not have one column for each castle: it has "
            f"{table.listing(list(numbers))}; name them in order with --columns"
        )
    return sorted(numbers, key=numbers.__getitem__)


def _is_spoilt(table: Table, column: int, inside: range, number: int) -> bool:
    """Whether a column with few numbers is still a castle's, and not a question about one."""
    return number in inside or _CASTLE.fullmatch(table.heading(column)) is not None


def _has_gaps(numbers: dict[int, int]) -> bool:
    return max(numbers.values()) - min(numbers.values()) >= len(numbers)


def _without_extras(table: Table, numeric: list[int], soldiers: int) -> list[int]:
    """Leave out a first column of serial numbers, or a last one of totals, if the sums say so."""
    sample = table.where(index < _SAMPLE for index in range(len(table)))
    values = np.array([sample.floats(column)[0] for column in numeric])
    for part in (slice(None), slice(1, None), slice(-1), slice(1, -1)):
        with np.errstate(over="ignore", invalid="ignore"):
            whole = values[part].sum(axis=0) == soldiers
        if len(numeric[part]) > 1 and 2 * whole.sum() > len(sample):
            return numeric[part]
    return numeric


def _split(cell: str) -> list[str]:
    return _BETWEEN.split(cell.strip("()[]{}\"' .,;\n"))


def _holds_lists(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if cell]
    lists = [
        cell
        for cell in sample
        if is_numberish(cell) and _split(cell)[1:] and not _STAMP.search(cell)
    ]
    return bool(lists) and 2 * len(lists) >= len(sample)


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
        lengths = Counter(len(_split(cell)) for cell in cells[:: len(cells) // 5000 + 1] if cell)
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
    parts = _split(cell)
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


def _name_column(table: Table, taken: set[int | None]) -> int | None:
    """A column headed as names are, or else one of short texts ahead of the counts."""
    free = [column for column in range(table.width) if column not in taken]
    headings = {column: table.heading(column).casefold() for column in free}
    matches = [column for name in _NAMES for column in free if key(headings[column]) == key(name)]
    matches += [column for column in free if re.search(r"name\b", headings[column])]
    matches += [c for name in _LESSER_NAMES for c in free if key(headings[c]) == key(name)]
    first_count = min(column for column in taken if column is not None)
    for column in free:
        sample = [cell for cell in table.columns[column][:_SAMPLE] if cell]
        words = sum(len(c) <= 40 and not is_numberish(c) and not _STAMP.search(c) for c in sample)
        if column < first_count and 2 * words > len(sample):
            matches.append(column)
    return matches[0] if matches else None
