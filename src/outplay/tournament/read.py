"""Readers of names, results and schedules."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.files.document import read_document
from outplay.files.node import Node
from outplay.files.source import Source
from outplay.files.table import Rejected, Table
from outplay.tournament.limits import GAMES, NAME_LENGTH, PLAYERS, STEPS
from outplay.tournament.schedule import Game, Schedule, Step, forward_order

if TYPE_CHECKING:
    from outplay.tournament.event import Event

NAME_HEADINGS = (
    *("name", "names", "player", "players", "player name", "full name", "team", "teams"),
    *("team name", "entry", "entrant", "item", "items", "design", "prompt", "model", "candidate"),
)
_WINNER, _LOSER = (
    ("winner", "won", "winners", "winner name"),
    ("loser", "lost", "losers", "loser name"),
)
_DRAW = ("draw", "drawn", "tie", "tied")
RESULT_HEADINGS = (*_WINNER, *_LOSER, *_DRAW)
_YES = {"yes", "y", "true", "1", "1.0", "x", "draw", "tie"}
_NO = {"", "no", "n", "false", "0", "0.0", "-"}


def read_names(table: Table, column: str | None = None) -> tuple[list[str], list[Rejected]]:
    """The players in a table read with `expect=NAME_HEADINGS, lone=True`."""
    PLAYERS.enforce(len(table), "names", place=table.name)
    if column is None and table.find(*NAME_HEADINGS) is None:
        table = _as_list(table)
    cells = table.columns[_name_column(table, column)]
    rows: dict[str, int] = {}
    for index, name in enumerate(cells):
        NAME_LENGTH.enforce(len(name), "names", place=f"{table.name}, row {table.rows[index]}")
        if name and rows.setdefault(name_key(name), index) != index:
            table.fail(
                index, f"{quoted(name)} is already in row {table.rows[rows[name_key(name)]]}"
            )
    blank = [
        Rejected(row, "has no name")
        for row, name in zip(table.rows, cells, strict=True)
        if not name
    ]
    return [name for name in cells if name], blank


def _as_list(table: Table) -> Table:
    """Undo what was read into a bare list: a heading that is a name, or commas within names."""
    if table.width == 1 and table.header is not None:
        cells, rows = [table.header[0], *table.columns[0]], [table.rows[0] - 1, *table.rows]
    elif table.header is None and len(table) == 1:
        cells, rows = [column[0] for column in table.columns], table.rows * table.width
    elif table.header is None and table.separator == "," and not table.number_columns():
        cells = [", ".join(filter(None, row)) for row in zip(*table.columns, strict=True)]
        rows = table.rows
    else:
        return table
    return replace(table, header=None, columns=[cells], rows=rows)


def _name_column(table: Table, column: str | None) -> int:
    if column is not None:
        return table.require(column)
    found = table.find(*NAME_HEADINGS)
    if found is not None:
        return found
    worded = sorted(set(range(table.width)) - set(table.number_columns())) or range(table.width)
    if len(worded) > 1:
        raise InputError(
            f"{table.name} has the columns {table.listing()}; pick the names with --column, "
            "or say --separator none if each line is one name",
            "names",
        )
    return worded[0]


def read_results(table: Table, event: "Event[str]") -> list[Rejected]:
    """Tell `event` the games in a table read with `expect=RESULT_HEADINGS`.

    Rows that lack a name are returned. Any other fault is an error that names the row.
    """
    GAMES.enforce(len(table), place=table.name)
    bare = table.header is None and table.width == 2
    winners = table.columns[0 if bare else table.require(*_WINNER)]
    losers = table.columns[1 if bare else table.require(*_LOSER)]
    column = table.find(*_DRAW)
    marks = [""] * len(table) if column is None else table.columns[column]
    rejected = []
    for index, (winner, loser, mark) in enumerate(zip(winners, losers, marks, strict=True)):
        if not winner or not loser:
            rejected.append(
                Rejected(table.rows[index], f"has no {'loser' if winner else 'winner'}")
            )
            continue
        if mark.lower() not in _YES | _NO:
            table.fail(index, f"a draw is marked yes or no, not {quoted(mark)}")
        try:
            event.tell(winner, loser, draw=mark.lower() in _YES)
        except InputError as error:
            table.fail(index, str(error))
    return rejected


def saved_schedule(source: Source) -> Schedule:
    """The schedule in a saved file. Its steps are counted before the file is parsed."""
    STEPS.enforce(
        source.data.count(b'"then"') + source.data.count(b'"champion"'), place=source.name
    )
    document = read_document(source)
    if "schedule" not in document:
        document.fail("it holds no schedule")
    return _with_its_p(document)


def as_schedule(given: Schedule | Mapping[str, Any]) -> Schedule:
    """Check a schedule, its plain form, or a saved file's content."""
    if isinstance(given, Schedule):
        return replace(read_schedule(Node(given.to_dict(), "the schedule")), p=given.p)
    return _with_its_p(Node(given, "the schedule"))


def _with_its_p(document: Node) -> Schedule:
    schedule = read_schedule(document.get("schedule", document.value))
    rules = document.get("problem", document.value)
    return replace(schedule, p=rules["p"].fraction(0, 1) if "p" in rules else None)


def read_schedule(node: Node) -> Schedule:
    """A schedule in its plain form. A cycle, a missing branch or too long a path is refused."""
    players, games = node["players"].whole(1), node["games"].whole(0)
    PLAYERS.enforce(players, place=node.place)
    GAMES.enforce(games, place=node.place)
    if isinstance(node["steps"].value, list):
        STEPS.enforce(len(node["steps"].value), place=node.place)
    listed = node["steps"].items()
    if not listed:
        node["steps"].fail("a schedule needs at least one step")
    steps = tuple(_read_step(step, players, len(listed)) for step in listed)
    played = {0: 0}
    for index in forward_order(steps, lambda index: listed[index].place):
        step = steps[index]
        if isinstance(step, Game):
            if played[index] >= games:
                listed[index].fail(f"too many games: this can be game {games + 1} of {games}")
            for child in step.then:
                played[child] = max(played.get(child, 0), played[index] + 1)
    return Schedule(players, games, steps)


def _read_step(step: Node, players: int, steps: int) -> Step:
    if "champion" in step:
        if "pair" in step:
            step.fail("a step is a game or a champion, not both")
        return _index(step["champion"], players, "there is no player")
    a, b = (_index(side, players, "there is no player") for side in step["pair"].items(2))
    if a == b:
        step.fail(f"player {a} cannot play against themself")
    branches = step.get("then", []).items()
    if len(branches) != 2 or None in (branches[0].value, branches[1].value):
        step.fail('a branch is missing: "then" needs the next step for each winner')
    won, lost = (
        _index(branch, steps, "a branch is missing: there is no step") for branch in branches
    )
    return Game((a, b), (won, lost))


def _index(node: Node, count: int, complaint: str) -> int:
    index = node.value if type(node.value) is int else node.whole()
    if not 0 <= index < count:
        node.fail(f"{complaint} {quoted(index)[1:-1]}")
    return int(index)
