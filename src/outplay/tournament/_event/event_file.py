"""An event in a file that several programs may use at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.files.source import Source
from outplay.files.write import Guard
from outplay.tournament._event.event import Event
from outplay.tournament._model.history import check_saved_names
from outplay.tournament.io import _locking
from outplay.tournament.io._events import KIND, rewrite_event, write_event


class StaleError(InputError):
    """The event has changed since the writer last saw it."""


@dataclass(frozen=True)
class EventFile:
    """Writers take turns, by a lock file beside it, and replace the file whole."""

    path: str | Path

    def create(self, event: Event[str], *, replace: bool = False) -> None:
        """Save a new event. An existing file is refused, unless `replace` is set."""
        write_event(self.path, event.to_saved(), replace=replace, inputs=event.read.inputs)

    def fill(self, boards: Number) -> Event[str]:
        """The event, once its idle `boards` have games that the file remembers as under way."""
        with self.edit() as event:
            event.fill(boards)
        return event

    def read(self) -> Event[str]:
        """The event as it is now."""
        return Event.load(self.path)

    def read_bytes(self) -> bytes:
        """The file as it is now."""
        return _locking.read(self.path).data

    @contextmanager
    def edit(
        self, *, revision: int | None = None, played: int | None = None
    ) -> Iterator[Event[str]]:
        """Lock and read the event, and save it if the block ends without an error.

        With `revision` or `played`, raises `StaleError` unless the event is still as they say.
        """
        if not os.path.isfile(self.path):
            raise InputError(f"{self.path}: there is no such file", "path")
        with _locking.writing(self.path, Guard(command=KIND, replace=True)):
            event = Event.load(Source.open(self.path))
            if revision not in (None, event.revision) or played not in (None, event.played):
                raise StaleError(
                    f"the event has changed in the meantime: {event.played:,} games are now played"
                )
            yield event
            check_saved_names(event.names)
            rewrite_event(self.path, event.to_saved())
