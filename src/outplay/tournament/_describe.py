"""A schedule in words that a person can follow."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from outplay.tournament._model.rules import letter
from outplay.tournament._model.schedule import Game, Schedule

_MOST_TOLD_GAMES = 9


class _Path(NamedTuple):
    """One way that the games so far may have gone."""

    step: int
    roles: dict[int, list[str]]  # What each player who has played can be called, oldest first.
    firsts: tuple[bool, ...]  # Whether the player named first won each game.


def describe(schedule: Schedule) -> list[str]:
    """Lines such as "Game 3: the winner of game 1 plays D", indented under their conditions.

    A long `schedule` is given as numbered steps instead.

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.describe(tournament.solve(players=2, games=1).schedule)
    ['Game 1: A plays B.', 'The champion is the winner of game 1.']
    """
    reached = [schedule.steps[0]]
    for _ in range(_MOST_TOLD_GAMES):
        reached = [
            schedule.steps[i] for step in reached if isinstance(step, Game) for i in step.then
        ]
    if any(isinstance(step, Game) for step in reached):
        return list(_numbered(schedule))
    return list(_tell(schedule, [_Path(0, {}, ())], [], ""))


def _numbered(schedule: Schedule) -> Iterator[str]:
    def lead_to(index: int) -> str:
        step = schedule.steps[index]
        return f"go to step {index}" if isinstance(step, Game) else f"{letter(step)} is champion"

    if not isinstance(schedule.steps[0], Game):
        yield f"{lead_to(0)}."
    for index, step in enumerate(schedule.steps):
        if isinstance(step, Game):
            (a, b), (won, lost) = map(letter, step.pair), map(lead_to, step.then)
            yield f"Step {index}: {a} plays {b}. If {a} wins, {won}; if {b} wins, {lost}."


def _tell(schedule: Schedule, paths: list[_Path], firsts: list[str], indent: str) -> Iterator[str]:
    """Say one thing for all the paths if that can be done, and else part them by a result."""
    while (roles := _common_roles(schedule, paths)) is not None:
        if len(roles) == 1:
            yield f"{indent}The champion is {roles[0]}."
            return
        yield f"{indent}Game {len(firsts) + 1}: {roles[0]} plays {roles[1]}."
        firsts = [*firsts, roles[0]]
        paths = [after for path in paths for after in _play(schedule, path, roles[0])]
    splits = [
        (game, [[path for path in paths if path.firsts[game] == won] for won in (True, False)])
        for game in reversed(range(len(firsts)))
    ]
    game, halves = min(
        (split for split in splits if all(split[1])),
        key=lambda split: sum(_common_roles(schedule, half) is None for half in split[1]),
    )
    for half, went in zip(halves, ("won", "lost"), strict=True):
        lines = list(_tell(schedule, half, firsts, indent + "  "))
        condition = f"{indent}If {firsts[game]} {went} game {game + 1}"
        if len(lines) == 1:
            yield f"{condition}, t{lines[0].strip()[1:]}"
        else:
            yield from (f"{condition}:", *lines)


def _names(path: _Path, player: int) -> list[str]:
    return [letter(player), *sorted(path.roles.get(player, []), key=lambda role: "loser" in role)]


def _common_roles(schedule: Schedule, paths: list[_Path]) -> tuple[str, ...] | None:
    """What to call the next game's two players, or the champion, on every one of the paths."""
    common: list[tuple[str, ...]] | None = None
    for path in paths:
        step = schedule.steps[path.step]
        players = step.pair if isinstance(step, Game) else (step,)
        options = list(product(*(_names(path, player) for player in players)))
        fitting = {*options, *(roles[::-1] for roles in options)}
        common = options if common is None else [roles for roles in common if roles in fitting]
        if not common:
            return None
    return common[0] if common else None


def _play(schedule: Schedule, path: _Path, first: str) -> Iterator[_Path]:
    step, number = schedule.steps[path.step], len(path.firsts) + 1
    assert isinstance(step, Game)
    for (winner, loser), child in zip((step.pair, step.pair[::-1]), step.then, strict=True):
        roles = path.roles | {
            winner: [*path.roles.get(winner, []), f"the winner of game {number}"],
            loser: [*path.roles.get(loser, []), f"the loser of game {number}"],
        }
        yield _Path(child, roles, (*path.firsts, first in _names(path, winner)))
