"""An event in a file that several programs may use at once."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outplay.core.errors import InputError, quoted
from outplay.core.names import name_key
from outplay.files.document import read_document, write_document
from outplay.files.node import Node
from outplay.files.source import Source
from outplay.files.write import Guard
from outplay.tournament._event.event import Event
from outplay.tournament._model.limits import GAMES, NAME_LENGTH, PLAYERS
from outplay.tournament._model.rules import MODELS
from outplay.tournament.io import _locking

KIND = "tournament event"


class StaleError(InputError):
    """The event has changed since the writer last saw it."""


@dataclass(frozen=True)
class EventFile:
    """Writers take turns, by a lock file beside it, and replace the file whole."""

    path: str | Path

    def create(self, event: Event[str], *, replace: bool = False) -> None:
        """Save a new event. An existing file is refused, unless `replace` is set.

        Even then it is never a file that the event was read from, a checkpoint or a read-only file.
        """
        _check_names(event)
        guard = Guard(command=KIND, replace=True, inputs=event.read.inputs)
        with self._locked(guard):
            if os.path.exists(self.path) and not replace:
                cause = f"{self.path} already exists; choose another name, or give `replace=True`"
                raise InputError(cause, "replace")
            write_document(self.path, KIND, _plain(event), guard)

    def read(self) -> Event[str]:
        return read_event(self.source())

    def source(self) -> Source:
        """The file as it is now."""
        with _locking.reading(self.path):
            return Source.open(self.path)

    @contextmanager
    def edit(
        self, *, revision: int | None = None, played: int | None = None
    ) -> Iterator[Event[str]]:
        """Lock and read the event, and save it if the block ends without an error.

        With `revision` or `played`, raises `StaleError` unless the event is still as they say.
        """
        if not os.path.isfile(self.path):
            raise InputError(f"{self.path}: there is no such file")
        with self._locked(Guard(command=KIND, replace=True)):
            event = read_event(Source.open(self.path))
            if revision not in (None, event.revision) or played not in (None, event.played):
                raise StaleError(
                    f"the event has changed in the meantime: {event.played:,} games are now played"
                )
            yield event
            write_document(self.path, KIND, _plain(event))

    def _locked(self, guard: Guard) -> AbstractContextManager[None]:
        if str(self.path) == "-":
            raise InputError("an event needs a file of its own, not standard input", "path")
        guard.check(self.path)
        return _locking.writing(self.path)


def _check_names(event: Event[str]) -> None:
    seen: dict[str, str] = {}
    for name in event.names:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"a saved event's names must be text, not {quoted(name)}", "names")
        NAME_LENGTH.enforce(len(name), "names", place=quoted(name))
        if seen.setdefault(name_key(name), name) != name:
            other = quoted(seen[name_key(name)])
            raise InputError(f"{other} and {quoted(name)} are the same name", "names")


def _plain(event: Event[str]) -> dict[str, Any]:
    history = [
        {"win": {"winner": first, "loser": second}, "draw": {"draw": [first, second]}}.get(
            kind, {"withdrawn": first}
        )
        for kind, first, second in event.history
    ]
    return {
        "names": event.names,
        "games": event.games,
        "model": event.model,
        "p": str(event.p),
        "confidence": event.confidence,
        "seed": event.seed,
        "revision": event.revision,
        "history": history,
    }


def read_event(source: Source) -> Event[str]:
    """The event in a saved file, with its history played through again."""
    GAMES.enforce(source.data.count(b'"winner":'), place=source.name)
    document = read_document(source, KIND)
    names, history = document["names"], document["history"]
    for node, limit in ((names, PLAYERS.most), (history, GAMES.most + PLAYERS.most)):
        if isinstance(node.value, list) and len(node.value) > limit:
            (PLAYERS if node is names else GAMES).enforce(len(node.value), place=node.place)
    listed = [name.text() for name in names.items()]
    settings: dict[str, Any] = {
        "games": document["games"].whole(0),
        "model": document["model"].text(*MODELS),
        "p": document["p"].fraction(0, 1),
        "confidence": document["confidence"].number(0, 1) if "confidence" in document else None,
        "seed": document["seed"].whole(0),
    }
    with _at(document):
        event = Event(listed, **settings)
        _check_names(event)
    for line in history.items():
        if "withdrawn" in line:
            name = line["withdrawn"].text()
            with _at(line):
                event.withdraw(name)
        else:
            sides = line["draw"].items(2) if "draw" in line else (line["winner"], line["loser"])
            first, second = (side.text() for side in sides)
            with _at(line):
                event.tell(first, second, draw="draw" in line)
    event.revision = document.get("revision", event.revision).whole(0)
    return event


@contextmanager
def _at(node: Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{node.place}: {error}") from None
