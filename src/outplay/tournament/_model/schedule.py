"""A schedule as a decision graph, and its plain form."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

from outplay.core.errors import InputError
from outplay.tournament._model.rules import Pair

State = TypeVar("State", bound=Hashable)


class Game(NamedTuple):
    """Two players meet. Play goes on at step `then[0]` if the first wins, else at `then[1]`."""

    pair: Pair
    then: tuple[int, int]


Step: TypeAlias = Game | int
"""A game, or the champion."""


@dataclass(frozen=True, repr=False)
class Schedule:
    """Play starts at `steps[0]` and takes at most `games` games. Players count from 0.

    `p` is the one that it was solved for or saved with, if any: `score` uses it by default.
    """

    players: int
    games: int
    steps: tuple[Step, ...]
    p: Fraction | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        steps = [
            {"pair": list(step.pair), "then": list(step.then)}
            if isinstance(step, Game)
            else {"champion": step}
            for step in self.steps
        ]
        return {"players": self.players, "games": self.games, "steps": steps}

    def __repr__(self) -> str:
        return f"<Schedule: {self.players} players, {self.games} games, {len(self.steps)} steps>"


def unfold(
    start: State,
    decide: Callable[[State], Pair | int],
    follow: Callable[[State, int, int], State],
    *,
    drop_idle: bool = True,
) -> tuple[Step, ...]:
    """The smallest graph of a strategy.

    `decide(state)` gives a pair or the champion, and `follow(state, winner, loser)` the next
    state. Steps with the same future are merged. A game is idle if its result changes nothing.
    """
    number_of: dict[Step, int] = {}
    solved: dict[State, int] = {}
    waiting: list[tuple[State, tuple[Pair, State, State] | None]] = [(start, None)]
    while waiting:
        state, opened = waiting.pop()
        if opened is not None:
            pair, won, lost = opened
            step: Step = Game(pair, (solved[won], solved[lost]))
            idle = drop_idle and solved[won] == solved[lost]
            solved[state] = solved[won] if idle else number_of.setdefault(step, len(number_of))
        elif state not in solved:
            choice = decide(state)
            if isinstance(choice, int):
                solved[state] = number_of.setdefault(choice, len(number_of))
            else:
                won, lost = follow(state, *choice), follow(state, choice[1], choice[0])
                waiting += [(state, (choice, won, lost)), (lost, None), (won, None)]
    return _in_reading_order(list(number_of), solved[start])


def _in_reading_order(steps: list[Step], root: int) -> tuple[Step, ...]:
    """Number the steps round by round, so that every game leads only to later steps."""
    depth = {root: 0}
    for index in range(root, -1, -1):  # `unfold` numbers each step after those it leads to.
        step = steps[index]
        if index in depth and isinstance(step, Game):
            for child in step.then:
                depth[child] = max(depth.get(child, 0), depth[index] + 1)
    order = sorted(depth, key=lambda i: (not isinstance(steps[i], Game), depth[i], i))
    place = {index: place for place, index in enumerate(order)}
    return tuple(
        Game(step.pair, (place[step.then[0]], place[step.then[1]]))
        if isinstance(step, Game)
        else step
        for step in (steps[index] for index in order)
    )


def mirrored(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """With wins and losses exchanged: what is optimal at p becomes optimal at 1 - p."""
    return tuple(
        Game(step.pair, (step.then[1], step.then[0])) if isinstance(step, Game) else step
        for step in steps
    )


def forward_order(
    steps: tuple[Step, ...], place: Callable[[int], str] = "step {}".format
) -> list[int]:
    """The steps that play can reach, each before all those that it leads to."""
    finished: dict[int, None] = {}
    path, on_path = [0], {0}
    while path:
        step = steps[path[-1]]
        ahead = (
            [child for child in step.then if child not in finished]
            if isinstance(step, Game)
            else []
        )
        if not ahead:
            on_path.remove(path[-1])
            finished[path.pop()] = None
        elif ahead[0] in on_path:
            raise InputError(f"{place(path[-1])}: a cycle: play returns to step {ahead[0]}")
        else:
            path.append(ahead[0])
            on_path.add(ahead[0])
    return list(reversed(finished))
