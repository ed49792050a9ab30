"""Tournaments. An event is a file in the data folder, the same as the command line's."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from outplay import tournament
from outplay.errors import blaming
from outplay.tournament import Event, EventFile, Standing
from outplay.tournament.io import Players, is_event, read_players
from outplay.web import limits
from outplay.web.exchange import (
    Asked,
    AskedSearch,
    Bench,
    Extended,
    File,
    Typed,
    download,
    extended,
)
from outplay.web.refusals import Conflict, Missing
from outplay.web.schemas import gives

router = APIRouter(prefix="/api/tournament", tags=["tournament"])

_DESCRIBED_STEPS = 300
_Pair = tuple[str, str]
_NAMES: dict[str, Any] = {
    "pair": _Pair | None,
    "pairs": list[_Pair],
    "under_way": list[_Pair],
    "champion": str | None,
    "best": list[str],
    "tied": list[str],
    "ranking": list[dict[str, str | float]],
    "withdrawn": list[str],
}
_STANDING = gives(Standing, event=str, path=str, history=list[dict[str, str | None]], **_NAMES)


class AskedNames(Asked):
    names: File
    column: str | None = None
    header: bool | str | None = None
    footer: Typed | None = None


class Budget(Asked):
    games: Typed
    p: Typed = "2/3"


class AskedCompare(Budget, AskedSearch):
    players: Typed
    model: str = "constant"
    trials: Typed | None = None
    seed: Typed = 0


class AskedSolve(Budget, AskedSearch):
    players: Typed
    fixed: bool = False


class Named(Asked):
    event: str = Field(description="A file in the data folder; .json is added if it is missing.")


class AskedStart(Named, AskedNames):
    games: Typed
    p: Typed | None = None
    model: str | None = None
    confidence: Typed | None = None


class AskedImport(Named):
    file: File


class Change(Named):
    revision: int | None = Field(None, description="The one last seen: 409 if there is a newer.")


class AskedRecord(Change):
    winner: str
    loser: str
    draw: bool = False


class AskedWithdraw(Change):
    name: str


class Saved(BaseModel):
    event: str
    changed: str = Field(description="Differs once the file has changed.")


@router.post("/names", **gives("TournamentNames", names=list[str]))
def names(asked: AskedNames, bench: Bench) -> Response:
    """The players in a list or a table."""
    found = _names(asked, bench)
    return bench.answer("tournament names", lambda: {"names": found.names, "read": found.read})


@router.post("/compare", **gives(tournament.Comparison, search=True))
async def compare(asked: AskedCompare, request: Request, bench: Bench) -> Response:
    """How often each format crowns the best player."""
    game = asked.model_dump(exclude={"time_limit"})
    return await bench.search(
        request, "tournament compare", asked, lambda **search: tournament.compare(**game, **search)
    )


@router.post("/solve", **gives(tournament.Solution, search=True, p=str, words=list[str]))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The best schedule. A short one is also given in `words`."""

    def work(**search: Any) -> Extended:
        found = tournament.solve(**asked.model_dump(exclude={"time_limit"}), **search)
        if found.schedule is None or len(found.schedule.steps) > _DESCRIBED_STEPS:
            return extended(found, words=[])
        return extended(found, words=tournament.describe(found.schedule))

    return await bench.search(request, "tournament solve", asked, work)


@router.get("/events")
def events(bench: Bench) -> list[Saved]:
    """The events in the data folder, the latest changed first."""
    marks = {path.name: _mark(path) for path in bench.folder.files(".json")[: limits.EVENTS.most]}
    return [Saved(event=name, changed=mark) for name, mark in marks.items() if mark]


@router.post("/start", **_STANDING)
def start(asked: AskedStart, bench: Bench) -> Response:
    """Begin an event. One that exists is never replaced."""
    learned = asked.model == "learned" or (asked.model is None and asked.p is None)
    players = _names(asked, bench, rated=learned)
    event = Event(players, asked.games, p=asked.p, model=asked.model, confidence=asked.confidence)
    return _create(asked, bench, event)


@router.post("/import", **_STANDING)
def import_event(asked: AskedImport, bench: Bench) -> Response:
    """Copy an event file into the data folder."""
    with blaming("file"):
        return _create(asked, bench, Event.load(bench.source(asked.file)))


@router.post("/export", response_class=Response)
def export_event(asked: Named, bench: Bench) -> Response:
    """An event's file."""
    return download(EventFile(_existing(asked, bench)).read_bytes(), "event.json")


@router.post("/next", **_STANDING)
def next_game(asked: Named, bench: Bench) -> Response:
    """The game to play next, and each player's chance of being the best."""
    path = _existing(asked, bench)
    return bench.answer("tournament next", lambda: _standing(EventFile(path).read(), path))


@router.post("/record", **_STANDING)
def record(asked: AskedRecord, bench: Bench) -> Response:
    """Record a game."""
    return _change(
        "record", asked, bench, lambda event: event.tell(asked.winner, asked.loser, draw=asked.draw)
    )


@router.post("/undo", **_STANDING)
def undo(asked: Change, bench: Bench) -> Response:
    """Take back the last game or withdrawal."""
    return _change("undo", asked, bench, Event.undo)


@router.post("/withdraw", **_STANDING)
def withdraw(asked: AskedWithdraw, bench: Bench) -> Response:
    """Take a player out."""
    return _change("withdraw", asked, bench, lambda event: event.withdraw(asked.name))


def _names(asked: AskedNames, bench: Bench, rated: bool = False) -> Players:
    said = asked.model_dump(include={"column", "header", "footer"})
    with blaming("names"):
        return read_players(
            bench.source(asked.names), **said, rating_column=None if rated else "none"
        )


def _path(asked: Named, bench: Bench) -> Path:
    bench.folder.file(asked.event, "event")  # So that a refusal quotes the name as it was typed.
    return bench.folder.file(f"{asked.event.removesuffix('.json')}.json", "event")


def _existing(asked: Named, bench: Bench) -> Path:
    path = _path(asked, bench)
    if not is_event(path):
        raise Missing(f"there is no event {path.name} in {bench.folder.path}")
    return path


def _mark(path: Path) -> str:
    """What tells one version of an event's file from the next; empty if it holds no event."""
    with suppress(OSError):
        about = path.stat()
        return f"{about.st_mtime_ns}-{about.st_size}" if is_event(path) else ""
    return ""


def _create(asked: Named, bench: Bench, event: Event[str]) -> Response:
    path = _path(asked, bench)
    with blaming("event", "names"):
        limits.EVENTS.enforce(len(bench.folder.files(".json")) + 1)
        bench.folder.create()
        if path.exists():
            raise Conflict(f"{path.name} already exists; choose another name")
        EventFile(path).create(event)
    return bench.answer("tournament start", lambda: _standing(event, path))


def _change(
    command: str, asked: Change, bench: Bench, change: Callable[[Event[str]], object]
) -> Response:
    path = _existing(asked, bench)

    def work() -> dict[str, Any]:
        try:
            with EventFile(path).edit(revision=asked.revision) as event:
                change(event)
        except tournament.StaleError as error:
            raise Conflict(f"{error}. Nothing was saved: check the games, and try again") from None
        return _standing(event, path)

    return bench.answer(f"tournament {command}", work)


def _standing(event: Event[str], path: Path) -> dict[str, Any]:
    history = [record._asdict() for record in event.history]
    return extended(event.standing(), event=path.name, path=path, history=history)
