"""Events as files in the data folder, the same as the command line's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from outplay import InputError
from outplay.errors import blaming
from outplay.text import as_whole
from outplay.tournament import Change, Event, EventFile, Record, StaleError, Standing
from outplay.tournament.io import Players, SavedEvent, is_event, read_players
from outplay.web import limits
from outplay.web.exchange import Asked, Bench, Extended, File, Typed, download, extended
from outplay.web.folder import title_of
from outplay.web.refusals import Conflict, Missing
from outplay.web.schemas import gives

router = APIRouter(prefix="/api/tournament", tags=["tournament"])

_Pair = tuple[str, str]
_KEYS: dict[str, Any] = {
    "pair": _Pair | None,
    "pairs": list[_Pair],
    "under_way": list[_Pair],
    "champion": str | None,
    "best": list[str],
    "tied": list[str],
    "ranking": list[dict[str, str | float]],
    "withdrawn": list[str],
    "names": list[str],
    "history": list[dict[str, str | None]],
    "least": int,
    "undo": dict[str, Any] | None,
    "redo": dict[str, Any] | None,
}
STANDING = gives(Standing, event=str, title=str, path=str, changed=str, digest=str, **_KEYS)


class Undone(NamedTuple):
    step: Record[str] | Change[str]
    before: SavedEvent


class Redos:
    """What undoing took away, by the file and the digest of the event that it left."""

    def __init__(self) -> None:
        self._held = LRUCache[tuple[Path, str], Undone](limits.UNDONE_STEPS.most)
        self._lock = threading.Lock()

    def add(self, path: Path, digest: str, undone: Undone) -> None:
        with self._lock:
            self._held[path, digest] = undone

    def get(self, path: Path, digest: str) -> Undone | None:
        with self._lock:
            return self._held.get((path, digest))

    def move(self, path: Path, to: Path | None) -> None:
        """Follow a file to its new name, or forget it."""
        with self._lock:
            for key in [key for key in self._held if key[0] == path]:
                undone = self._held.pop(key)
                if to is not None:
                    self._held[to, key[1]] = undone


REDOS = Redos()


class AskedNames(Asked):
    names: File
    column: str | None = None
    header: bool | str | None = None
    footer: Typed | None = None
    rating_column: str | None = None

    def players(self, bench: Bench, rated: bool = True) -> Players:
        said = self.model_dump(include={"column", "header", "footer"})
        ratings = self.rating_column or (None if rated else "none")
        with blaming("names"):
            return read_players(bench.source(self.names), **said, rating_column=ratings)


class Named(Asked):
    event: str = Field(description="Its title, or the name of its file in the data folder.")

    def path(self, bench: Bench) -> Path:
        return bench.folder.titled(self.event, ".json", "event")

    def existing(self, bench: Bench) -> Path:
        path = self.path(bench)
        if is_event(path):
            return path
        if path.exists():
            raise Missing(f"{path} is damaged, or is not an event")
        raise Missing(f"there is no event {path.name} in {bench.folder.path}")


class Seen(Named):
    digest: str | None = Field(None, description="The one last seen: 409 if the event differs.")


class AskedStart(Named, AskedNames):
    games: Typed
    top: Typed = 1
    p: Typed | None = None
    model: str | None = None
    confidence: Typed | None = None
    least: Typed = 0
    boards: Typed = 1


class AskedImport(Named):
    file: File


class AskedRename(Seen):
    to: str


class Saved(BaseModel):
    event: str
    title: str
    changed: str = Field(description="Differs once the file has changed.")


@router.get("/events")
def events(bench: Bench) -> list[Saved]:
    """The events in the data folder, the latest changed first."""
    paths = bench.folder.files(".json")[: limits.EVENTS.most]
    return [_saved(path) for path in paths if is_event(path)]


@router.post("/start", **STANDING)
def start(asked: AskedStart, bench: Bench) -> Response:
    """Begin an event. One that exists is never replaced."""
    learned = asked.model == "learned" or (asked.model is None and asked.p is None)
    players = asked.players(bench, rated=learned)
    rules = asked.model_dump(include={"games", "top", "p", "model", "confidence", "least"})
    event = Event(players, ratings=players.ratings, **rules)
    keep_busy(event, asked.boards)
    return _create(asked, bench, event)


@router.post("/import", **STANDING)
def import_event(asked: AskedImport, bench: Bench) -> Response:
    """Copy an event file into the data folder."""
    with blaming("file"):
        event = Event.load(bench.source(asked.file))
    return _create(asked, bench, event)


@router.post("/export", response_class=Response)
def export_event(asked: Named, bench: Bench) -> Response:
    """An event's file."""
    return download(EventFile(asked.existing(bench)).read_bytes(), "event.json")


@router.post("/next", **STANDING)
def next_game(asked: Named, bench: Bench) -> Response:
    """The games to play, and how the players stand."""
    path = asked.existing(bench)
    return bench.answer("tournament next", lambda: standing(path))


@router.post("/rename", **STANDING)
def rename(asked: AskedRename, bench: Bench) -> Response:
    """Give an event another name. No file is ever replaced."""
    path, to = asked.existing(bench), bench.folder.titled(asked.to, ".json", "to")
    with blaming("to"), refusing_stale():
        if to.exists() and not to.samefile(path):
            raise _taken(to)
        EventFile(path).rename(to, digest=asked.digest)
    REDOS.move(path, to)
    return bench.answer("tournament rename", lambda: standing(to))


@router.post("/delete", **gives("TournamentDeleted", event=str))
def delete(asked: Seen, bench: Bench) -> Response:
    """Delete an event's file."""
    path = asked.existing(bench)
    with refusing_stale():
        EventFile(path).delete(digest=asked.digest)
    REDOS.move(path, None)
    return bench.answer("tournament delete", lambda: {"event": path.name})


@contextmanager
def refusing_stale() -> Iterator[None]:
    try:
        yield
    except StaleError as error:
        raise Conflict(f"{error}. Nothing was saved: check the games, and try again") from None


def keep_busy(event: Event[str], boards: Typed) -> None:
    """As with --boards, games are kept as under way from two boards up."""
    if as_whole(boards, "boards", 1) > 1:
        event.fill(boards)


def standing(path: Path, event: Event[str] | None = None) -> Extended:
    """Where the event in a file stands. An `event` that was just saved there is used up."""
    about = _saved(path).model_dump()  # First, so that a change while we read is noticed later.
    event = event or EventFile(path).read()
    digest = event.to_saved().digest
    found, undone = _standing(event, digest), REDOS.get(path, digest)
    keys = {
        "path": path,
        "digest": digest,
        "names": event.names,
        "least": event.least,
        "history": [record._asdict() for record in event.history],
        "redo": undone and undone.step._asdict(),
        "undo": None,
    }
    with suppress(InputError):
        keys["undo"] = event.undo()._asdict()
    return extended(found, **about, **keys)


@cached(
    LRUCache(limits.HELD_ANSWERS.most),
    key=lambda event, digest: (digest, event.revision, repr(event.read)),
    lock=threading.Lock(),
)
def _standing(event: Event[str], digest: str) -> Standing[str]:
    """After a change, every open page asks for the same standing."""
    return event.standing()


def _saved(path: Path) -> Saved:
    changed = ""
    with suppress(OSError):
        about = path.stat()
        changed = f"{about.st_mtime_ns}-{about.st_size}-{about.st_ino}"
    return Saved(event=path.name, title=title_of(path), changed=changed)


def _taken(path: Path) -> Conflict:
    return Conflict(f"{path.name} already exists; choose another name")


def _create(asked: Named, bench: Bench, event: Event[str]) -> Response:
    path = asked.path(bench)
    with blaming("event", "names"):
        limits.EVENTS.enforce(len(bench.folder.files(".json")) + 1)
        bench.folder.create()
        if path.exists():
            raise _taken(path)
        EventFile(path).create(event)
    REDOS.move(path, None)
    return bench.answer("tournament start", lambda: standing(path, event))
