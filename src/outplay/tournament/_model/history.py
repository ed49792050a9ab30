"""The players of an event, and the lines of its history."""

from collections import Counter
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.tournament._model.limits import NAME_LENGTH, PLAYERS

Name = TypeVar("Name", bound=Hashable)


class Record(NamedTuple, Generic[Name]):
    """A line of an event's history. In a win the winner is first; a withdrawal has no second."""

    kind: Literal["win", "draw", "withdrawal"]
    first: Name
    second: Name | None = None


ChangeKind: TypeAlias = Literal["entry", "correction", "budget", "start", "cancellation", "end"]


class Change(NamedTuple, Generic[Name]):
    """Any other change to an event, made when its history had `at` lines, with what undoes it.

    An entry has the `name`. A correction has the game's `number`, what it `was`, and the `name` of
    who went first in that. A budget has the former `number` of games and `least`. The start,
    cancellation or end of a game under way has the `pair`.
    """

    kind: ChangeKind
    at: int
    name: Name | None = None
    number: int = 0
    was: Record[Name] | None = None
    least: int = 0
    pair: tuple[Name, Name] | None = None


def as_names(given: Iterable[Name]) -> tuple[Name, ...]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError("names must be a list of players, or the Path of one", "names")
    names = tuple(given.tolist() if hasattr(given, "tolist") else given)
    if not names:
        raise InputError("an event needs at least one player", "names")
    PLAYERS.enforce(len(names), "names")
    for name in names:
        if name is None or not isinstance(name, Hashable):
            raise InputError(f"{quoted(name)} cannot be a player's name", "names")
    repeated, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{quoted(repeated)} is listed {count} times", "names")
    return names


def check_saved_names(names: Iterable[object]) -> None:
    """The names in a file must be text that people can tell apart when they type it."""
    seen: dict[str, str] = {}
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"a saved event's names must be text, not {quoted(name)}", "names")
        NAME_LENGTH.enforce(len(name), "names", place=quoted(name))
        if (other := seen.setdefault(name_key(name), name)) != name:
            raise InputError(f"{quoted(other)} and {quoted(name)} are the same name", "names")


def nearest(name: object, names: Iterable[Name]) -> list[Name]:
    """Up to three of the `names` that a mistyped one may stand for."""
    known = {name_key(str(other)): other for other in names}
    typed = name_key(str(name)[: NAME_LENGTH.most])
    near = (
        [key for key in known if typed in key][:3]
        or get_close_matches(typed, known, cutoff=0.5)
        or get_close_matches(typed, known, cutoff=0)
    )
    return [known[key] for key in near]
