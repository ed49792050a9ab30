"""Which columns of a sheet hold the castles, the names and the weights."""

import re
from collections import Counter

import numpy as np

from outplay.core.errors import InputError
from outplay.files.cells import is_numberish, key
from outplay.files.table import Table

_NAMES = ("name", "your name", "full name", "team", "team name", "entrant", "player", "nickname")
_LESSER_NAMES = ("username", "user", "student", "entry", "label", "email", "email address", "id")
WEIGHTS = ("weight", "weights", "probability")
_LISTS = ("deployment", "allocation", "strategy", "soldiers", "troops", "answer", "castles")
_NO_CASTLES = (
    *("total", "sum", "timestamp", "time", "date", "year", "age", "index", "no", "number"),
    *("rank", "row", "wins", "ties", "losses", "score", "points", "value", "count", "studentid"),
)
HEADINGS = (*_NAMES, *WEIGHTS, *_LISTS, "timestamp", *(f"castle {k}" for k in range(1, 11)))
"""Likely headings, for `read_table(expect=...)`."""
_CASTLE = re.compile(r"(?:castle|battlefield|field|front|tower|fort)[\W_]*(\d{1,6})", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*)(\d{1,6})\b.*", re.DOTALL)
_BETWEEN = re.compile(r"\s*[,;|/]\s*|\s+-\s+|(?<=\d)-|\s+")
_STAMP = re.compile(r"\d:\d\d|^\d{4}[-/]\d\d?[-/]\d\d?$|^\d\d?[-/]\d\d?[-/]\d{4}$")
SAMPLE = 200


def is_numbered(table: Table, soldiers: int) -> bool:
    """Whether the first row is no entry but the castles' numbers, under no other headings."""
    first = [cell for column in table.columns for cell in column[:1] if cell.isdecimal()]
    numbers = sorted(int(cell[:20]) for cell in first)
    return (
        len(numbers) > 1 and numbers == list(range(1, len(first) + 1)) and sum(numbers) != soldiers
    )


def castle_columns(table: Table, taken: set[int | None], soldiers: int) -> list[int]:
    """The columns of counts in the castles' order, or the one column of whole deployments."""
    free = [column for column in range(table.width) if column not in taken]
    numeric = [column for column in table.number_columns() if column in free]
    if labelled := _labelled(table, free, numeric):
        return labelled
    others = {key(heading) for heading in (*_NO_CASTLES, *_NAMES, *_LESSER_NAMES)}
    numeric = [column for column in numeric if key(table.heading(column)) not in others]
    lists = [column for column in free if holds_lists(table.columns[column])]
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
    sample = table.where(index < SAMPLE for index in range(len(table)))
    values = np.array([sample.floats(column)[0] for column in numeric])
    for part in (slice(None), slice(1, None), slice(-1), slice(1, -1)):
        with np.errstate(over="ignore", invalid="ignore"):
            whole = values[part].sum(axis=0) == soldiers
        if len(numeric[part]) > 1 and 2 * whole.sum() > len(sample):
            return numeric[part]
    return numeric


def split_list(cell: str) -> list[str]:
    return _BETWEEN.split(cell.strip("()[]{}\"' .,;\n"))


def holds_lists(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:: len(cells) // SAMPLE + 1] if cell]
    lists = [
        cell
        for cell in sample
        if is_numberish(cell) and split_list(cell)[1:] and not _STAMP.search(cell)
    ]
    return bool(lists) and 2 * len(lists) >= len(sample)


def names_column(table: Table, taken: set[int | None]) -> int | None:
    """A column headed as names are, or else one of short texts ahead of the counts."""
    free = [column for column in range(table.width) if column not in taken]
    headings = {column: table.heading(column).casefold() for column in free}
    matches = [column for name in _NAMES for column in free if key(headings[column]) == key(name)]
    matches += [column for column in free if re.search(r"name\b", headings[column])]
    matches += [c for name in _LESSER_NAMES for c in free if key(headings[c]) == key(name)]
    first_count = min(column for column in taken if column is not None)
    for column in free:
        sample = [cell for cell in table.columns[column][:SAMPLE] if cell]
        words = sum(len(c) <= 40 and not is_numberish(c) and not _STAMP.search(c) for c in sample)
        if column < first_count and 2 * words > len(sample):
            matches.append(column)
    return matches[0] if matches else None
