"""An event in a file that several programs may use at once."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.files.source import Source
from outplay.files.write import Guard, same_file
from outplay.tournament._event.event import Event
from outplay.tournament._model.history import check_saved_names
from outplay.tournament.io import _locking
from outplay.tournament.io._events import KIND, SavedEvent, rewrite_event, write_event

_GUARD = Guard(command=KIND, replace=True)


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
        self, *, revision: int | None = None, played: int | None = None, digest: str | None = None
    ) -> Iterator[Event[str]]:
        """Lock and read the event, and save it if the block ends without an error.

        With `revision`, `played` or `digest`, raises `StaleError` unless the event is still as
        they say. Only the digest, `event.to_saved().digest`, tells it from one that replaced it.
        """
        with self._held(revision, played, digest) as event:
            yield event
            check_saved_names(event.names)
            rewrite_event(self.path, event.to_saved())

    def restore(self, saved: SavedEvent, *, digest: str | None = None) -> None:
        """Put back what `to_saved` gave earlier, as a new revision. `digest` is as for `edit`."""
        with self._held(digest=digest) as event:
            rewrite_event(self.path, structs.replace(saved, revision=event.revision + 1))

    def rename(self, path: str | Path, *, digest: str | None = None) -> None:
        """Move the event to `path`, never over another file. `digest` is as for `edit`."""
        with self._held(digest=digest), ExitStack() as held:
            respelt = str(path).casefold() == str(self.path).casefold()
            if not (respelt and same_file(path, self.path)):
                _refuse_existing(path)  # Before waiting for its lock, and again once we have it.
                held.enter_context(_locking.writing(path, _GUARD))
                _refuse_existing(path)
            try:
                os.rename(self.path, path)
            except OSError as error:
                raise InputError(f"{path} cannot be written: {error.strerror}", "path") from None

    def delete(self, *, digest: str | None = None) -> None:
        """Delete the file, if it holds an event. `digest` is as for `edit`."""
        with self._held(digest=digest):
            try:
                os.unlink(self.path)
            except OSError as error:
                cause = f"{self.path} cannot be deleted: {error.strerror}"
                raise InputError(cause, "path") from None

    @contextmanager
    def _held(
        self, revision: int | None = None, played: int | None = None, digest: str | None = None
    ) -> Iterator[Event[str]]:
        if not os.path.isfile(self.path):
            raise InputError(f"{self.path}: there is no such file", "path")
        with _locking.writing(self.path, _GUARD):
            event = Event.load(Source.open(self.path))
            stale = revision not in (None, event.revision) or played not in (None, event.played)
            if stale or (digest is not None and digest != event.to_saved().digest):
                raise StaleError(
                    f"the event has changed in the meantime: {event.played:,} games are now played"
                )
            yield event


def _refuse_existing(path: str | Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name", "path")
