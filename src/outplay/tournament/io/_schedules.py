"""Readers of schedules."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from outplay.core.errors import quoted
from outplay.files.document import read_document
from outplay.files.node import Node
from outplay.files.source import Source
from outplay.tournament._model.limits import GAMES, PLAYERS, STEPS
from outplay.tournament._model.schedule import Game, Schedule, Step, forward_order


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
