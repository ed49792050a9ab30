"""An event's file."""

import hashlib
import os
from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, json, structs, to_builtins

from outplay.core.errors import InputError
from outplay.files.document import Document, write_document
from outplay.files.source import File, Source
from outplay.files.write import Guard
from outplay.tournament._model.history import Change, ChangeKind, Record, check_saved_names
from outplay.tournament._model.limits import GAMES, PLAYERS
from outplay.tournament.io import _locking

KIND = "tournament event"
_HEAD_BYTES = 4096
_UNSAID = {"pairing": 1, "top": 1, "least": 0, "ratings": {}, "under_way": [], "changes": []}
_Count: TypeAlias = Annotated[int, Meta(ge=0)]


class Line(Struct, omit_defaults=True):
    """A `Record` as a file holds it."""

    winner: str | None = None
    loser: str | None = None
    draw: tuple[str, str] | None = None
    withdrawn: str | None = None
    first: str | None = None

    def __post_init__(self) -> None:
        self.record()

    @classmethod
    def of(cls, record: Record[str], first: str | None = None) -> "Line":
        kind, a, b = record
        if b is None:
            return cls(withdrawn=a)
        return cls(draw=(a, b), first=first) if kind == "draw" else cls(a, b, first=first)

    def record(self) -> Record[str]:
        if self.withdrawn is not None:
            return Record("withdrawal", self.withdrawn)
        if self.draw is not None:
            return Record("draw", *self.draw)
        if self.winner is None or self.loser is None:
            raise ValueError('expected "winner" and "loser", "draw" or "withdrawn"')
        return Record("win", self.winner, self.loser)


class SavedChange(Struct, omit_defaults=True):
    """A `Change` as a file holds it."""

    kind: ChangeKind
    at: _Count
    name: str | None = None
    number: _Count = 0
    was: Line | None = None
    least: _Count = 0
    pair: tuple[str, str] | None = None

    @classmethod
    def of(cls, change: Change[str]) -> "SavedChange":
        kind, at, name, number, was, least, pair = change
        return cls(kind, at, name, number, Line.of(was) if was else None, least, pair)

    def change(self) -> Change[str]:
        was = self.was.record() if self.was else None
        return Change(self.kind, self.at, self.name, self.number, was, self.least, self.pair)


class SavedEvent(Struct, kw_only=True):
    """What an event's file holds, under its keys. `Event.load` plays it through."""

    names: list[str]
    games: Annotated[int, Meta(ge=0)]
    model: str
    p: Fraction
    confidence: float | None = None
    seed: int
    revision: Annotated[int, Meta(ge=0)] | None = None
    history: list[Line]
    pairing: Literal[1, 2] = 1
    top: int | Literal["all"] = 1
    least: Annotated[int, Meta(ge=0, le=GAMES.most)] = 0
    ratings: dict[str, float] = {}
    under_way: list[tuple[str, str]] = []
    changes: list[SavedChange] = []

    @property
    def digest(self) -> str:
        """Tells it from any other event, or state of this one. The `revision` does not count."""
        content = json.encode(structs.replace(self, revision=None), enc_hook=str)
        return hashlib.sha256(content).hexdigest()

    def checked_changes(self) -> list[Change[str]]:
        """The `changes`, if undoing them one by one would leave a sound event."""
        names, at = list(self.names), len(self.history)
        played = [0, *accumulate(line.withdrawn is None for line in self.history)]
        changes = [saved.change() for saved in self.changes]
        for change in reversed(changes):
            named = {change.name, *(change.pair or ()), *(change.was or ())[1:]} - {None}
            sound = change.at <= at and named <= set(names)
            if sound and change.kind == "entry":
                sound = change.name == names.pop() and bool(names)
            elif sound and change.kind == "budget":
                sound = played[change.at] <= change.number <= GAMES.most
            elif sound and change.kind == "correction":
                sound = bool(change.was and change.was.second)
                sound = sound and 0 < change.number <= played[change.at]
            elif sound:
                sound = len(set(change.pair or ())) == 2 and change.at >= (change.kind == "end")
            if not sound:
                raise InputError(f"a change of the kind {change.kind!r} does not fit the history")
            at = change.at - (change.kind == "end")
        return changes


def read_event(file: File) -> SavedEvent:
    """The content of an event's `file`. It waits a moment for any writer."""
    source = file if isinstance(file, Source) else _locking.read(file)
    games = source.data.count(b'"winner":') + source.data.count(b'"draw":')
    games -= source.data.count(b'"was":')
    GAMES.enforce(games, place=source.name)  # Before it is parsed.
    saved = Document.open(source, KIND).decode(SavedEvent)
    PLAYERS.enforce(len(saved.names), place=source.name)
    GAMES.enforce(sum(line.withdrawn is None for line in saved.history), place=source.name)
    return saved


def write_event(
    path: str | Path,
    event: SavedEvent,
    *,
    replace: bool = False,
    inputs: Collection[str | Path] = (),
) -> None:
    """Save `event` at `path`, taking turns with other writers.

    An existing file is refused unless `replace` is set. Even then it is never one of the `inputs`,
    a checkpoint or a read-only file.
    """
    check_saved_names(event.names)
    with _locking.writing(path, Guard(command=KIND, replace=True, inputs=inputs)):
        if os.path.exists(path) and not replace:
            cause = f"{path} already exists; choose another name, or give `replace=True`"
            raise InputError(cause, "replace")
        rewrite_event(path, event)


def rewrite_event(path: str | Path, event: SavedEvent) -> None:
    """For a writer who holds the lock."""
    body = to_builtins(event, enc_hook=str)
    body = {key: value for key, value in body.items() if _UNSAID.get(key, ...) != value}
    write_document(path, KIND, body, Guard(command=KIND, replace=True))


def is_event(path: str | Path) -> bool:
    """Whether the file at `path` starts as an event does."""
    try:
        with open(path, "rb") as file:
            return KIND.encode() in file.read(_HEAD_BYTES)
    except OSError:
        return False
