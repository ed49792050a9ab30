"""A table of games that were played."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from outplay.core.errors import InputError, quoted
from outplay.core.reading import Reading, Rejected
from outplay.files.columns import Columns, Role
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File
from outplay.files.table import Table
from outplay.tournament._model.limits import GAMES

_WINNER = Role("winner", "winner_column", ("winner", "won", "winners", "winner name"), "text")
_LOSER = Role("loser", "loser_column", ("loser", "lost", "losers", "loser name"), "text")
_DRAW = Role("draw", "draw_column", ("draw", "drawn", "tie", "tied"), "any", "asked")
_COUNT = Role("count", "count_column", ("count", "times", "frequency"), "number", "asked")
_DRAWN = {"yes", "y", "true", "x", "draw", "drawn", "tie", "tied", "=", "½-½", "1/2-1/2"}
_WON = {"", "no", "n", "false", "-", "win", "won", "1-0", "0-1"}


class Outcome(NamedTuple):
    """A row of a table: `times` games that went alike."""

    winner: str
    loser: str
    draw: bool
    times: int
    place: str


@dataclass(frozen=True)
class Results:
    """The `outcomes` in a file, in its order, and how it was `read`."""

    outcomes: tuple[Outcome, ...]
    read: Reading


def read_results(
    file: File,
    *,
    winner_column: str | None = None,
    loser_column: str | None = None,
    draw_column: str | None = None,
    count_column: str | None = None,
) -> Results:
    """The games in a table. Rows that lack a name or a count are left out, and listed.

    Parameters
    ----------
    file : path or Source
    winner_column, loser_column : str, optional
        Their headings, if not `winner` and `loser`.
    draw_column, count_column : str, optional
        The columns that mark draws and that count a row's games; `"none"` if there is none.
    """
    said = {_WINNER: winner_column, _LOSER: loser_column, _DRAW: draw_column, _COUNT: count_column}
    expect = [heading for role in said for heading in (*role.headings, said[role]) if heading]
    table = read_table(file, expect=expect, vet=at_most(GAMES))
    GAMES.enforce(len(table), "results", place=table.name)
    columns = Columns(table)
    for role in sorted(said, key=lambda role: said[role] is None):
        columns.named(role, said[role])
    winners, losers = (_cells(table, columns.choose(role)) for role in (_WINNER, _LOSER))
    marked = [c for c in columns.spare() if _DRAWN.intersection(map(str.lower, table.columns[c]))]
    marks = _cells(table, columns.choose(_DRAW, among=marked))
    counted, ones = columns.choose(_COUNT), [Fraction(1)] * len(table)
    counts, rejected = (ones, []) if counted is None else table.fractions(counted)
    outcomes = []
    for index, (winner, loser, count) in enumerate(zip(winners, losers, counts, strict=True)):
        row, mark = table.rows[index], marks[index].lower().removesuffix(".0")
        if not winner or not loser:
            rejected.append(Rejected(row, f"has no {'loser' if winner else 'winner'}"))
        elif mark not in _DRAWN | _WON | {"0", "1"}:
            table.fail(index, f"a draw is marked yes or no, not {quoted(marks[index])}")
        elif count is not None and (count < 0 or count.denominator != 1):
            table.fail(index, f"a count of games is a whole number, not {quoted(count)}")
        elif count:
            drawn, place = mark in _DRAWN or mark == "1", f"{table.name}, row {row}"
            outcomes.append(Outcome(winner, loser, drawn, int(count), place))
    if rejected and not outcomes:
        raise InputError(f"{table.name}, row {rejected[0].row}: {rejected[0].reason}", "results")
    games = sum(outcome.times for outcome in outcomes)
    GAMES.enforce(games, "results", place=table.name)
    return Results(tuple(outcomes), columns.reading(rejected, games=games))


def _cells(table: Table, column: int | None) -> list[str]:
    return [""] * len(table) if column is None else table.columns[column]
