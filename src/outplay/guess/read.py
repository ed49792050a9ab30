"""Guesses from a table: a bare list, a form's export, or oTree's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import compress
from math import ceil, log10, nan
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key, spelt_alike
from outplay.core.numbers import NUMBER_LENGTH, parse_number
from outplay.files.table import Rejected, Table
from outplay.guess import columns, limits, otree
from outplay.guess.guesses import Guesses, outside
from outplay.guess.rules import Exact, Rules, shown

_MANY_OUTSIDE = 0.1
_SAMPLE = 20_000
_HUGE = 10**300


@dataclass(frozen=True)
class Sheet:
    """The usable guesses, and for each its label under the headings in `by`.

    `rounds` is each guess's round, if the table has such a column. `notes` are advice.
    """

    guesses: Guesses
    column: str | None
    by: dict[str, list[str]]
    rounds: list[str] | None
    notes: tuple[str, ...]


def read_guesses(
    table: Table,
    rules: Rules,
    *,
    column: str | None = None,
    names: str | None = None,
    by: Sequence[str] = (),
    where: Sequence[str] = (),
) -> Sheet:
    """`column`, `names` and `by` are headings; `where` holds conditions `HEADING=VALUE`.

    oTree's export is split by session, round and group, unless `by` says otherwise.
    """
    conditions = [_condition(text) for text in where]
    long = otree.lengthen(table, column, [*by, *dict(conditions), *filter(None, [names])])
    table = _select(long or _upright(table), conditions)
    if long:
        column, by = "guess", _otree_headings(table, by)
    grouping = list(dict.fromkeys(table.require(heading, option="--by") for heading in by))
    taken = {*grouping, *(table.require(heading) for heading, _ in conditions)}
    place = table.require(column) if column else columns.guess_column(table, taken)
    named = table.columns[table.require(names)] if names else None
    named = named or columns.names_in(table, {place, *grouping})
    exact, floats, faults = _parse(table.plain_numbers(place))
    advice = _reject_outside(exact, floats, rules, faults)
    for blank in grouping:
        reason = f"{quoted(table.heading(blank))} is blank"
        faults = {i: reason for i, cell in enumerate(table.columns[blank]) if not cell} | faults
    if len(faults) == len(table):
        first = f"row {table.rows[0]}: {faults[0]}"
        raise InputError("; ".join([f"{table.name} has no usable guess ({first})", *advice]))
    keep = np.ones(len(table), np.bool_)
    keep[list(faults)] = False

    def kept(cells: list[Any]) -> list[Any]:
        return list(compress(cells, keep.tolist())) if faults else cells

    rows, rejected = np.array(table.rows)[keep], _rejected(table, faults, bool(long))
    guesses = Guesses(kept(exact), floats[keep], rows, named and kept(named), rejected)
    rounds = [c for c in range(table.width) if columns.is_round(table.heading(c)) and c != place]
    return Sheet(
        guesses,
        column=table.heading(place) if table.header else None,
        by={table.heading(c): kept(spelt_alike(table.columns[c])) for c in grouping},
        rounds=kept(spelt_alike(table.columns[rounds[0]])) if rounds else None,
        notes=tuple(advice),
    )


def pooling_notes(table: Table, sheet: Sheet, where: Sequence[str] = ()) -> list[str]:
    """Advice for a sheet that is scored as one contest but looks like several."""
    if sheet.by:
        return []
    for column in range(table.width):
        heading = table.heading(column)
        if not where and columns.is_grouping(heading) and len(set(table.columns[column])) > 1:
            return [f"all rows count as one contest; --by {quoted(heading)} scores them apart"]
    names = sheet.guesses.names or []
    if len(names) < 10_000 and (twice := [n for n, k in Counter(names).items() if n and k > 1]):
        return [f"{quoted(twice[0])} entered more than once; every entry counts"]
    return []


def _upright(table: Table) -> Table:
    """A list typed on one line, as a column; its rows are then the places in the list."""
    if table.header or len(table) > 1 or len(table.number_columns()) < 3:
        return table
    cells = [column[0] for column in table.columns]
    return replace(table, columns=[cells], rows=list(range(1, len(cells) + 1)))


def _otree_headings(table: Table, by: Sequence[str]) -> list[str]:
    if by:
        return list(by) if any(map(columns.is_round, by)) else ["round", *by]
    several = len(set(table.columns[table.require("session")])) > 1
    return ["session"] * several + ["round", "group"]


def _condition(text: str) -> tuple[str, str]:
    heading, equals, value = text.partition("=")
    if not equals or not heading.strip():
        raise InputError(f"--where takes COLUMN=VALUE, not {quoted(text)}", "where")
    return heading.strip(), value.strip()


def _select(table: Table, conditions: list[tuple[str, str]]) -> Table:
    """The rows that meet a condition on every column named."""
    allowed: dict[int, list[str]] = {}
    for heading, value in conditions:
        allowed.setdefault(table.require(heading), []).append(value)
    for column, values in allowed.items():
        cells, wanted = dict.fromkeys(table.columns[column]), set(map(_meaning, values))
        matching = {cell for cell in cells if _meaning(cell) in wanted}
        if not matching:
            some = ", ".join(map(quoted, list(cells)[:15])) + "…" * (len(cells) > 15)
            asked = f"{quoted(table.heading(column))} is {quoted(values[0])}"
            raise InputError(f"{table.name} has no row where {asked}; it holds {some}", "where")
        table = table.where(cell in matching for cell in table.columns[column])
    return table


def _meaning(cell: str) -> str:
    return name_key(cell).removesuffix(".0")


def _parse(cells: list[str]) -> tuple[list[Exact], Floats, dict[int, str]]:
    """Exact values, floats, and a fault for each place that holds no number.

    A cell that `float` reads as an ordinary size is an ordinary decimal. Only the others, once
    for each spelling, need the careful parser.
    """
    limits.GUESSES.enforce(len(cells))
    try:
        floats = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        floats = np.fromiter(map(_rough, cells), np.float64, len(cells))
    ordinary = (np.abs(floats) > 1e-200) & (np.abs(floats) < 1e200)
    if max(map(len, cells)) > NUMBER_LENGTH.most:
        ordinary &= np.array([len(cell) <= NUMBER_LENGTH.most for cell in cells])
    odd, plain, faults = np.flatnonzero(~ordinary).tolist(), cells.copy(), {}
    for place in odd:
        plain[place] = "0"
    repetitive = 2 * len(set(cells[:_SAMPLE])) < _SAMPLE
    exact: list[Exact] = list(map(cache(Decimal) if repetitive else Decimal, plain))
    careful = cache(_careful)
    for place in odd:
        if isinstance(found := careful(cells[place]), str):
            faults[place], floats[place] = found, nan
        else:
            exact[place], floats[place] = found, min(max(found, -_HUGE), _HUGE)
    return exact, floats, faults


def _rough(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return nan


def _careful(cell: str) -> Exact | str:
    """The cell's value, or the reason that it has none."""
    if not cell:
        return "the guess is blank"
    try:
        value = parse_number(cell)
        if "/" in cell:
            limits.DENOMINATOR.enforce(value.denominator, place=quoted(cell))
            return value
    except InputError as error:
        return str(error)
    return Decimal(cell.replace("−", "-")) if value else 0


def _reject_outside(
    exact: list[Exact], floats: Floats, rules: Rules, faults: dict[int, str]
) -> list[str]:
    """Add the guesses outside the range to `faults`. Returns advice, if they are many."""
    numbers, places, span = len(exact) - len(faults), outside(exact, floats, rules), str(rules)
    faults.update((place, f"{quoted(exact[place])[1:-1]} is outside {span}") for place in places)
    if len(places) < _MANY_OUTSIDE * numbers or len(places) < min(2, numbers) or not places:
        return []
    typical = float(np.median(floats[places]))
    size = Fraction(10) ** min(ceil(log10(max(abs(typical), 1e-9))), 100)
    option = f"--high {size}" if typical > rules.high else "--low"
    many = f"{shown(len(places))} of {shown(numbers)} guesses are outside {span}"
    return [f"{many}: if the contest allowed them, give its range, as with {option}"]


def _rejected(table: Table, faults: dict[int, str], by_round: bool) -> tuple[Rejected, ...]:
    """One entry for each row, which in oTree's export may hold faults of several rounds."""
    rounds = table.columns[table.require("round")] if by_round else None
    reasons = {aside.row: aside.reason for aside in table.set_aside}
    for place in sorted(faults):
        reason = f"round {rounds[place]}: {faults[place]}" if rounds else faults[place]
        row = table.rows[place]
        reasons[row] = f"{reasons[row]}; {reason}" if row in reasons else reason
    return tuple(Rejected(row, reasons[row]) for row in sorted(reasons))
