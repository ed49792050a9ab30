"""Schedules in their plain form."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from outplay.core.errors import InputError, quoted
from outplay.core.result import plain
from outplay.files.document import Document, decode_json
from outplay.files.source import File, Source
from outplay.tournament._model.limits import GAMES, PLAYERS, STEPS
from outplay.tournament._model.schedule import Game, Schedule, Step, forward_order

_OTHER_OBJECTS = 100


class _Step(Struct):
    pair: tuple[int, int] | None = None
    then: tuple[int | None, ...] = ()
    champion: int | None = None


class _Schedule(Struct):
    players: Annotated[int, Meta(ge=1)]
    games: Annotated[int, Meta(ge=0)]
    steps: Annotated[list[_Step], Meta(min_length=1)]


class _Problem(Struct):
    p: Fraction | None = None


class _Saved(_Problem):
    schedule: _Schedule | None = None
    problem: _Problem | None = None


def read_schedule(saved: File | Mapping[str, object]) -> Schedule:
    """A schedule, with its `p`. A cycle, a missing branch or too long a path is refused.

    `saved` is a file that `solve` or `score` saved, its content, or a schedule's plain form.
    """
    if isinstance(saved, Mapping):
        content = saved if "schedule" in saved else {"schedule": saved}
        name, text = "the schedule", json.dumps(dict(content), default=plain)
    else:
        source = Source.of(saved)
        steps = source.data.count(b'"then"') + source.data.count(b'"champion"')
        objects = source.data.count(b"{") - _OTHER_OBJECTS
        STEPS.enforce(max(steps, objects), "schedule", place=source.name)  # Before it is parsed.
        name, text = source.name, Document.open(source).text
    found = decode_json(text, _Saved, name)
    if found.schedule is None:
        raise InputError(f"{name} holds no schedule", "schedule")
    return _checked(found.schedule, (found.problem or found).p, f"{name}, at schedule")


def _checked(saved: _Schedule, p: Fraction | None, place: str) -> Schedule:
    def at(index: int) -> str:
        return f"{place}.steps[{index}]"

    PLAYERS.enforce(saved.players, "schedule", place=place)
    GAMES.enforce(saved.games, "schedule", place=place)
    STEPS.enforce(len(saved.steps), "schedule", place=place)
    steps = tuple(_step(step, saved, at(index)) for index, step in enumerate(saved.steps))
    played = {0: 0}
    for index in forward_order(steps, at):
        if isinstance(step := steps[index], Game):
            if played[index] >= saved.games:
                cause = f"too many games: this can be game {saved.games + 1} of {saved.games}"
                raise InputError(f"{at(index)}: {cause}", "schedule")
            for child in step.then:
                played[child] = max(played.get(child, 0), played[index] + 1)
    return Schedule(saved.players, saved.games, steps, p)


def _step(step: _Step, saved: _Schedule, place: str) -> Step:
    players, steps = range(saved.players), range(len(saved.steps))
    match step:
        case _Step(None, _, int(champion)) if champion in players:
            return champion
        case _Step(None, _, int(champion)):
            cause = f"there is no player {quoted(champion)}"
        case _Step((a, b), _, None) if a not in players or b not in players:
            cause = f"there is no player {quoted(b if a in players else a)}"
        case _Step((a, b), _, None) if a == b:
            cause = f"player {a} cannot play against themself"
        case _Step((a, b), (int(won), int(lost)), None) if won in steps and lost in steps:
            return Game((a, b), (won, lost))
        case _Step((_, _), _, None):
            cause = f'a branch is missing: "then" needs a step below {len(steps)} for each winner'
        case _:
            cause = 'a step has either a "pair" or a "champion"'
    raise InputError(f"{place}: {cause}", "schedule")
