"""A table of games that were played: as winners and losers, as votes, or as counts."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.names import name_key, spelt_alike
from outplay.core.numbers import as_choice, parse_number
from outplay.core.reading import Reading, Rejected
from outplay.files.cells import key
from outplay.files.columns import Columns, Role
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File
from outplay.files.table import Table
from outplay.tournament._model.limits import GAMES, NAME_LENGTH, PLAYERS, VOTES

_ORDERED = (
    *(("model a", "model b"), ("first", "second"), ("left", "right"), ("white", "black")),
    *(("home", "away"), ("home team", "away team")),
)
_SIDES = (
    *_ORDERED,
    ("a", "b"),
    *(
        (f"{noun} {a}", f"{noun} {b}")
        for noun in ("player", "team", "item")
        for a, b in ("ab", "12")
    ),
)
_A = Role("a", "a_column", tuple(a for a, _ in _SIDES), "text")
_B = Role("b", "b_column", tuple(b for _, b in _SIDES), "text")
_WINS_A = Role("wins_a", "wins_a_column", ("wins a", "a wins", "winner model a"))
_WINS_B = Role("wins_b", "wins_b_column", ("wins b", "b wins", "winner model b"))
_TIES = Role("ties", "draw_column", ("ties", "draws", "tie", "draw", "winner tie"), need="asked")
_WINNER = Role("winner", "winner_column", ("winner", "won", "winners", "winner name"), "text")
_VERDICT = Role("winner", "winner_column", (*_WINNER.headings, "result"), "any")
_LOSER = Role("loser", "loser_column", ("loser", "lost", "losers", "loser name"), "text")
_DRAW = Role("draw", "draw_column", ("draw", "drawn", "tie", "tied"), "any", "asked")
_COUNT = Role("count", "count_column", ("count", "times", "frequency"), "number", "asked")
_TIED = {"draw", "drawn", "tie", "tied", "=", "½-½", "1/2-1/2", "0.5-0.5"}
_DRAWN = _TIED | {"yes", "y", "true", "x"}
_WON = {"", "no", "n", "false", "-", "win", "won", "1-0", "0-1"}
_BOTH_BAD = {"tiebothbad", "bothbad"}
_SUSPECT_RUN = 10
_name_key, _key = lru_cache(PLAYERS.most)(name_key), lru_cache(PLAYERS.most)(key)

_Cells: TypeAlias = tuple[str, ...]
_Counts: TypeAlias = tuple[int, int, int]
"""The first side's wins, the second's, and ties."""


class Outcome(NamedTuple):
    """`times` games that went alike. `first` went first, if that is known."""

    winner: str
    loser: str
    draw: bool
    times: int
    place: str
    first: str | None = None


@dataclass(frozen=True)
class Results:
    """The `outcomes` in a file, in its order, and how it was `read`."""

    outcomes: tuple[Outcome, ...]
    read: Reading


class _UnusableError(Exception):
    """A row that is left out and listed."""


def read_results(
    file: File | Mapping[str, Sequence[object]],
    *,
    winner_column: str | None = None,
    loser_column: str | None = None,
    draw_column: str | None = None,
    count_column: str | None = None,
    a_column: str | None = None,
    b_column: str | None = None,
    wins_a_column: str | None = None,
    wins_b_column: str | None = None,
    ordered: bool | str | None = None,
    summed: bool = False,
) -> Results:
    """The games in a table. Rows that lack a name, a result or a count are left out, and listed.

    Its columns are `winner, loser`; or two sides and a verdict, as `model_a, model_b, winner`; or
    counts, as `a, b, wins_a, wins_b, ties`.

    Parameters
    ----------
    file : path, Source, DataFrame or mapping of columns
    winner_column, loser_column, a_column, b_column, wins_a_column, wins_b_column : str, optional
        Their headings, if they are not standard.
    draw_column, count_column : str, optional
        The columns that mark or count draws, and that count a row's games; `"none"` for none.
    ordered : bool, "yes" or "no", optional
        Whether side a went first. By default it did under such headings as `model_a` or `home`.
    summed : bool
        Add up rows that are alike, for `rank`, which takes far more games than an event.
    """
    said = {_A: a_column, _B: b_column, _WINS_A: wins_a_column, _WINS_B: wins_b_column}
    said |= {_WINNER: winner_column, _VERDICT: winner_column, _LOSER: loser_column}
    said |= {_DRAW: draw_column, _TIES: draw_column, _COUNT: count_column}
    limit = VOTES if summed else GAMES
    if hasattr(file, "keys"):
        table = _as_table(file)
    else:
        expect = [heading for role in said for heading in (*role.headings, said[role]) if heading]
        table = read_table(file, expect=expect, vet=at_most(limit))
    limit.enforce(len(table), "results", place=table.name)
    columns = Columns(table)
    cells, meaning = _layout(columns, said)
    times = Counter(zip(*cells, strict=True))
    counts, rejected = _interpreted(table, cells, times, meaning, summed)
    is_ordered = _is_ordered(columns, ordered, counts, times)
    written = list(dict.fromkeys(name for row in counts for name in row[:2]))
    NAME_LENGTH.enforce(max(map(len, written)), "results", place=table.name)
    spelt = dict(zip(written, spelt_alike(written), strict=True))
    rows = [(row, times[row], table.name) for row in counts]
    if not summed:
        places = (f"{table.name}, row {number}" for number in table.rows)
        listed = zip(zip(*cells, strict=True), places, strict=True)
        rows = [(row, 1, place) for row, place in listed if row in counts]
    outcomes = []
    for row, copies, place in rows:
        a, b = spelt[row[0]], spelt[row[1]]
        for game, count in zip(
            [(a, b, False), (b, a, False), (a, b, True)], counts[row], strict=True
        ):
            if count:
                outcomes.append(Outcome(*game, count * copies, place, a if is_ordered else None))
    games = sum(outcome.times for outcome in outcomes)
    limit.enforce(games, "results", place=table.name)
    facts = {} if columns[_A] is None else {"ordered": is_ordered}
    return Results(tuple(outcomes), columns.reading(rejected, **facts, games=games))


def _as_table(frame: Any) -> Table:
    def texts(column: Any) -> list[str]:
        values = column.tolist() if hasattr(column, "tolist") else list(column)
        spelt = {value: _text(value) for value in set(values)}
        same = all(text is value for value, text in spelt.items())
        return values if same else list(map(spelt.__getitem__, values))

    try:
        columns = [texts(frame[heading]) for heading in frame.keys()]  # noqa: SIM118
    except TypeError:
        columns = []
    if len(set(map(len, columns))) != 1 or not columns[0]:
        raise InputError("a table needs columns of one length, and some rows", "results")
    header = tuple(map(str, frame.keys()))
    return Table("the table", header, columns, list(range(1, len(columns[0]) + 1)), decimal=".")


def _text(value: object) -> str:
    missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))
    return "" if missing else str(value).strip()


def _layout(
    columns: Columns, said: Mapping[Role, str | None]
) -> tuple[list[list[str]], Callable[[_Cells], _Counts]]:
    """The columns that matter, the two of names first; and what a row of them means."""
    table = columns.table

    def given(role: Role) -> bool:
        return said[role] is not None or any(map(table.headed_as, role.headings))

    def cells(role: Role, among: list[int] | None = None, blank: str = "") -> list[str]:
        if (column := columns.choose(role, among=among)) is None:
            return [blank] * len(table)
        return table.plain_numbers(column) if role.kind == "number" else table.columns[column]

    def name(*roles: Role) -> None:
        for role in sorted(roles, key=lambda role: said[role] is None):
            columns.named(role, said[role])

    if given(_WINS_A) or given(_WINS_B):
        name(_A, _B, _WINS_A, _WINS_B, _TIES)
        return [*map(cells, (_A, _B, _WINS_A, _WINS_B)), cells(_TIES, blank="0")], _counts
    sided = said[_A] or said[_B] or (given(_A) and given(_B) and table.width > 2)
    if sided and not given(_LOSER):
        name(_A, _B, _VERDICT, _COUNT)
        found = [*map(cells, (_A, _B, _VERDICT)), cells(_COUNT, blank="1")]
        headings = [key(table.heading(columns[role] or 0)) for role in (_A, _B)]
        return found, lambda row: _vote(row, headings)
    name(_WINNER, _LOSER, _DRAW, _COUNT)
    found = [cells(_WINNER), cells(_LOSER)]
    marked = [c for c in columns.spare() if _DRAWN & set(map(str.lower, set(table.columns[c])))]
    return [*found, cells(_DRAW, marked), cells(_COUNT, blank="1")], _game


def _interpreted(
    table: Table,
    cells: list[list[str]],
    times: Counter[_Cells],
    meaning: Callable[[_Cells], _Counts],
    summed: bool,
) -> tuple[dict[_Cells, _Counts], list[Rejected]]:
    """What each distinct row means, and the rows that mean nothing."""
    counts, faults = {}, {}
    roles = ("winner", "loser") if meaning is _game else ("first name", "second name")
    for row in times:
        try:
            if not row[0] or not row[1]:
                raise _UnusableError(f"has no {roles[bool(row[0])]}")
            if summed and _name_key(row[0]) == _name_key(row[1]):
                raise _UnusableError(f"{quoted(row[0])} plays itself")
            counts[row] = meaning(row)
        except _UnusableError as reason:
            faults[row] = str(reason)
        except InputError as error:
            table.fail(list(zip(*cells, strict=True)).index(row), str(error))
    numbered = zip(table.rows, zip(*cells, strict=True), strict=True) if faults else ()
    rejected = [Rejected(number, faults[row]) for number, row in numbered if row in faults]
    if not counts:
        raise InputError(f"{table.name}, row {rejected[0].row}: {rejected[0].reason}", "results")
    return counts, rejected


def _count(cell: str) -> int:
    try:
        count = (
            int(cell)
            if cell.isascii() and cell.isdigit() and len(cell) < 20
            else parse_number(cell)
        )
    except InputError as error:
        raise _UnusableError(f"count: {error}" if cell else "a count is blank") from None
    if count < 0 or count.denominator != 1:
        raise InputError(f"a count of games is a whole number, not {quoted(count)}")
    return int(count)


def _counts(row: _Cells) -> _Counts:
    won, lost, tied = (_count(cell or "0") if any(row[2:4]) else _count(cell) for cell in row[2:])
    return won, lost, tied


def _game(row: _Cells) -> _Counts:
    mark = row[2].lower().removesuffix(".0")
    if mark not in _DRAWN | _WON | {"0", "1"}:
        raise InputError(f"a draw is marked yes or no, not {quoted(row[2])}")
    return (0, 0, _count(row[3])) if mark in _DRAWN or mark == "1" else (_count(row[3]), 0, 0)


def _vote(row: _Cells, headings: list[str]) -> _Counts:
    """A verdict is a side's name, its heading, its letter, a score such as 1-0, or a tie."""
    a, b, verdict = row[:3]
    if not verdict:
        raise _UnusableError("has no winner")
    word, count = _key(verdict), _count(row[3])
    named = [_name_key(verdict) == _name_key(name) for name in (a, b)]
    sided = [
        word in (heading, letter) or verdict == score
        for heading, letter, score in zip(headings, "ab", ("1-0", "0-1"), strict=True)
    ]
    if any(won := named if any(named) else sided):
        return count * won[0], count * won[1], 0
    if verdict.lower() in _TIED or word in _BOTH_BAD:
        return 0, 0, count
    raise InputError(f"the winner is {quoted(a)}, {quoted(b)} or 'tie', not {quoted(verdict)}")


def _is_ordered(
    columns: Columns, said: bool | str | None, counts: dict[_Cells, _Counts], times: Counter[_Cells]
) -> bool:
    if isinstance(said, str):
        said = as_choice(said, "ordered", ("yes", "no")) == "yes"
    table, side, wins = columns.table, columns[_A], columns[_WINS_A]
    if said is not None or side is None:
        return bool(said)
    if key(table.heading(side)) not in [key(a) for a, _ in _ORDERED]:
        return False
    if wins is not None and key(table.heading(wins)) != "winnermodela":  # Totals of both orders.
        return False
    won = [sum(counts[row][place] * times[row] for row in counts) for place in (0, 1)]
    if min(won) == 0 and max(won) >= _SUSPECT_RUN:
        raise AmbiguousError(
            f'{table.name}: the same side won all {max(won):,} games; give `ordered="no"` if '
            'the table was arranged so, or `ordered="yes"` if the judge always picks that side',
            "ordered",
            [Choice("no"), Choice("yes")],
        )
    return True
