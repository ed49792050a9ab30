"""A field from the sheet that a web form gives.

The counts stand in a column for each castle, in any order, or all in one cell. Beside them may
be a time stamp, names, rounds, weights, a total and free text.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from outplay.blotto._model.field import (
    EXACT_IN_FLOATS,
    HEAVIEST,
    Field,
    admit,
    enforce_size,
    unrounded,
)
from outplay.blotto._model.rules import Rules, castle_headings, lists_worths
from outplay.blotto.io._castles import DEPLOYMENT, find_castles, headed_worths, is_numbered
from outplay.blotto.io._files import ask_round
from outplay.blotto.io._lists import from_lists, holds_lists, named_lines, without_lone_brackets
from outplay.core.arrays import Array
from outplay.core.errors import AmbiguousError, Choice, InputError, Limit
from outplay.core.names import name_key
from outplay.core.numbers import Number
from outplay.files.columns import Columns, Role
from outplay.files.doubts import without_idle_doubts
from outplay.files.entrants import superseded
from outplay.files.privacy import Login, marked
from outplay.files.read_table import read_table
from outplay.files.source import Source
from outplay.files.table import Table

_NAMES = ("name", "your name", "full name", "user full name", "team", "team name", "entrant")
_TALLIES = ("count", "frequency")
_NAME = Role("name", "name_column", (*_NAMES, "player", "nickname"), kind="text", need="named")
_WEIGHT = Role(
    "weight", "weight_column", ("weight", "weights", "probability", *_TALLIES), need="asked"
)
_ROUND = Role("round_column", "round_column", ("round", "round number", "period"), "any", "named")
_EXPECTED = (
    *_NAME.headings,
    *_WEIGHT.headings,
    *DEPLOYMENT.headings,
    *castle_headings(10),
    "timestamp",
)
_STANDINGS = ("rank", "row", "name", "wins", "ties", "losses", "score")


def read_sheet(
    source: Source,
    round: str | int | None,
    *,
    soldiers: Number | None,
    castles: Iterable[Number] | None,
    ties: str | None,
    allow_unused: bool | None,
    columns: Sequence[str] | None,
    name_column: str | None,
    keep: str | None,
    round_column: str | None,
    weight_column: str | None,
    weighted: bool,
    apart: bool,
    limit: Limit | None,
) -> Field:
    """One file, under the options of `read_field`."""
    rules = Rules.of(soldiers, None, ties, allow_unused)
    said = {_NAME: name_column, _WEIGHT: weight_column, _ROUND: round_column}

    apart = apart and round is None

    def deployments(table: Table) -> tuple[Columns, list[int], Array, dict[int, str]]:
        chooser = _chooser(_tidied(table, rules.soldiers), said, "all" if apart else round)
        chosen = _castles(chooser, columns, rules)
        if len(chosen) == 1 and holds_lists(chooser.table.columns[chosen[0]]):
            width = len(list(castles)) if lists_worths(castles) else None
            return chooser, chosen, *from_lists(chooser.table, chosen[0], width)
        return chooser, chosen, *_from_columns(chooser.table, chosen, rules)

    def vet(head: Table, rows: int) -> None:
        enforce_size(rows, 1, head.name)
        enforce_size(rows, deployments(head)[2].shape[1], head.name)

    whole = named_lines(source) or read_table(source, expect=_EXPECTED, vet=vet)
    if limit is not None:
        limit.enforce(len(whole), place=whole.name)
    chooser, chosen, counts, faults = deployments(whole)
    table, origin = chooser.table, "the option"
    if castles is None:
        castles = headed_worths(table, chosen, rules.soldiers) if chosen[1:] else None
        origin = "their headings" if castles else "their places"
    rules = Rules.of(soldiers, castles, ties, allow_unused, width=counts.shape[1])
    column = chooser[_ROUND]
    names = _names(chooser, name_column, [column] if apart and column is not None else [])
    labels, rounds = [""] * len(table) if column is None else table.columns[column], None
    if apart and column is not None and any(labels):
        rounds = marked(table.heading(column), labels)
        blank = (row for row, label in zip(table.rows, labels, strict=True) if not label)
        faults = dict.fromkeys(blank, "its round is blank") | faults
    weights = _weights(chooser, weight_column, weighted, counts, faults)
    rows = np.array(table.rows)
    field = admit(rules, counts, rows, faults, names, weights, table.name, rounds)
    # An entry that breaks the rules is no rival to the same entrant's legal one.
    keys = {label: name_key(label) for label in set(labels)}
    contests: list[str | int] = [keys[label] for label in labels]
    for index in rows.searchsorted([fault.row for fault in field.rejected]).tolist():
        contests[index] = index
    advice = "; if they are different rounds, name their column with `round_column`"
    if repeats := superseded(chooser, names, keep, contests, advice=advice):
        faults |= {table.rows[index]: reason for index, reason in repeats.items()}
        field = admit(rules, counts, rows, faults, names, weights, table.name, rounds)
    facts = {"worths": ",".join(map(str, rules.castles)), "worths_from": origin}
    facts |= {
        name: str(fact) for name, fact in (("round", round), ("keep", keep)) if fact is not None
    }
    read = chooser.reading(field.rejected, **facts)
    return replace(field, rejected=read.rejected, read=read)


def _names(chooser: Columns, said: str | None, within: list[int]) -> list[str] | None:
    """The entrants' names, marked where they are logins, which a report withholds."""
    names = chooser.names(_NAME, said, within=within)
    if names is None:
        return None
    if chooser.names_are_logins:
        return list(map(Login, names))
    return marked(str(chooser.reading()[_NAME.name]), names)


def _tidied(table: Table, soldiers: int) -> Table:
    table = replace(table, columns=list(map(without_lone_brackets, table.columns)))
    named = any(name_key(cell) in _NAMES for column in table.columns for cell in column[:1])
    if table.header is None and (named or is_numbered(table, soldiers)):
        table = table.headed()
    if not len(table):
        raise InputError(f"{table.name} has no rows under its headings", "field")
    return table


def _chooser(table: Table, said: dict[Role, str | None], wanted: str | int | None) -> Columns:
    """The rows of the `wanted` round, with the roles that the user or a heading has filled."""
    chooser = Columns(table)
    for role, heading in said.items():
        if heading is not None and role is not _NAME:
            chooser.named(role, heading)
    if said[_NAME] is not None:
        chooser.names(_NAME, said[_NAME])
    otree = "subsession.round_number"
    column = chooser.named(_ROUND, said[_ROUND] or (otree if table.headed_as(otree) else None))
    if column is None:
        if wanted not in (None, "all"):
            cause = f"{table.name} has no column of rounds; name it with `round_column`"
            raise InputError(cause, "round")
        return chooser
    cells = table.columns[column]
    rounds = {name_key(cell): cell for cell in dict.fromkeys(cells)}
    if wanted == "all" or (wanted is None and len(rounds) == 1):
        return chooser
    if wanted is None or name_key(str(wanted)) not in rounds:
        ask_round(f"{table.name} holds", rounds.values())
    rows = table.where(name_key(cell) == name_key(str(wanted)) for cell in cells)
    return _chooser(rows, said, "all")


def _castles(chooser: Columns, said: Sequence[str] | None, rules: Rules) -> list[int]:
    table = chooser.table
    if isinstance(said, str):
        said = [said] if table.headed_as(said) else [part.strip() for part in said.split(",")]
    if said:
        chosen = [table.require(heading, "columns") for heading in said]
    else:
        taken = {chooser[role] for role in (_NAME, _WEIGHT, _ROUND)}
        taken.update(c for heading in _WEIGHT.headings for c in table.headed_as(heading))
        free = [
            column
            for column in range(table.width)
            if column not in taken
            and not (table.export and table.export.keeps(table.heading(column)))
        ]
        chosen = find_castles(chooser, free, rules)
    chooser.take(DEPLOYMENT.name, chosen)
    return chosen


def _from_columns(table: Table, columns: list[int], rules: Rules) -> tuple[Array, dict[int, str]]:
    enforce_size(len(table), len(columns), table.name)
    try:
        return _counts(table, columns)
    except AmbiguousError:
        return _counts(without_idle_doubts(table, columns, partial(_is_legal, rules)), columns)


def _is_legal(rules: Rules, cells: Sequence[str]) -> bool:
    sized = Rules.of(rules.soldiers, None, rules.ties, rules.allow_unused, width=len(cells))
    try:
        sized.deployment(cells)
    except InputError:
        return False
    return True


def _counts(table: Table, columns: list[int]) -> tuple[Array, dict[int, str]]:
    counts, faults = np.empty((len(table), len(columns))), dict[int, str]()
    for castle, column in enumerate(columns):
        counts[:, castle], rejected = table.floats(column)
        for fault in rejected:
            faults.setdefault(fault.row, fault.reason)
    return counts, faults


def _weights(
    chooser: Columns, said: str | None, weighted: bool, counts: Array, faults: dict[int, str]
) -> Array | None:
    """The entries' weights, if any. Rows without a usable one are added to `faults`."""
    table = chooser.table
    if not weighted and said is None:
        if tallies := [column for heading in _TALLIES for column in table.headed_as(heading)]:
            raise AmbiguousError(
                f"{table.name}: {table.listing(tallies)} may count entrants, but a contest needs "
                'a row for each; repeat the rows, or give `weight_column="none"` to ignore it',
                "weight_column",
                [Choice("none")],
            )
        return None
    # Neither the armies' totals nor the figures in saved standings could be weights.
    saved = _STANDINGS in ((table.header or ())[at:][: len(_STANDINGS)] for at in (0, 1))
    spare = [] if saved else chooser.spare("number")
    totals = np.nan_to_num(counts).sum(axis=1)
    column = chooser.choose(
        _WEIGHT, said, among=[c for c in spare if (table.floats(c)[0] != totals).mean() > 0.5]
    )
    if column is None:
        return None
    weights, rejected = table.floats(column)
    for fault in rejected:
        faults.setdefault(fault.row, fault.reason)
    for index in np.flatnonzero((weights < 0) | (weights > HEAVIEST)):
        faults.setdefault(table.rows[index], f"its weight is not from 0 to {HEAVIEST:g}")
    if (weights >= EXACT_IN_FLOATS).any():
        return unrounded(np.nan_to_num(weights), table.fractions(column)[0])
    return weights
