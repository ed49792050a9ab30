"""An event's file."""

import os
from collections.abc import Collection
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from outplay.core.errors import InputError
from outplay.files.document import Document, write_document
from outplay.files.source import File, Source
from outplay.files.write import Guard
from outplay.tournament._model.history import Record, check_saved_names
from outplay.tournament._model.limits import GAMES, PLAYERS
from outplay.tournament.io import _locking

KIND = "tournament event"
_HEAD_BYTES = 4096


class Line(Struct, omit_defaults=True):
    """A `Record` as a file holds it."""

    winner: str | None = None
    loser: str | None = None
    draw: tuple[str, str] | None = None
    withdrawn: str | None = None

    def __post_init__(self) -> None:
        self.record()

    @classmethod
    def of(cls, record: Record[str]) -> "Line":
        kind, first, second = record
        if second is None:
            return cls(withdrawn=first)
        return cls(draw=(first, second)) if kind == "draw" else cls(first, second)

    def record(self) -> Record[str]:
        if self.withdrawn is not None:
            return Record("withdrawal", self.withdrawn)
        if self.draw is not None:
            return Record("draw", *self.draw)
        if self.winner is None or self.loser is None:
            raise ValueError('expected "winner" and "loser", "draw" or "withdrawn"')
        return Record("win", self.winner, self.loser)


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


def read_event(file: File) -> SavedEvent:
    """The content of an event's `file`. It waits a moment for any writer."""
    source = file if isinstance(file, Source) else _locking.read(file)
    games = source.data.count(b'"winner":') + source.data.count(b'"draw":')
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
    write_document(path, KIND, to_builtins(event, enc_hook=str), Guard(command=KIND, replace=True))


def is_event(path: str | Path) -> bool:
    """Whether the file at `path` starts as an event does."""
    try:
        with open(path, "rb") as file:
            return KIND.encode() in file.read(_HEAD_BYTES)
    except OSError:
        return False
