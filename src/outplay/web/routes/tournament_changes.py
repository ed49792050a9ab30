"""Changes to an event. Each is refused if the event is no longer as its sender saw it."""

from collections.abc import Callable

from fastapi import APIRouter, Response
from pydantic import Field

from outplay import InputError
from outplay.tournament import Event, EventFile
from outplay.web.exchange import Bench, Extended, Typed
from outplay.web.refusals import Conflict
from outplay.web.routes.tournament_events import (
    REDOS,
    STANDING,
    Seen,
    Undone,
    keep_busy,
    refusing_stale,
    standing,
)

router = APIRouter(prefix="/api/tournament", tags=["tournament"])


class AskedChange(Seen):
    revision: int | None = Field(None, description="The one last seen: 409 if there is a newer.")
    boards: Typed = Field(1, description="From 2, idle boards then get games, kept as under way.")


class AskedRecord(AskedChange):
    winner: str
    loser: str
    draw: bool = False
    first: str | None = None


class AskedCorrect(AskedRecord):
    game: Typed


class AskedPlayer(AskedChange):
    name: str


class AskedAdd(AskedPlayer):
    rating: Typed | None = None


class AskedBudget(AskedChange):
    games: Typed | None = None
    least: Typed | None = None


@router.post("/record", **STANDING)
def record(asked: AskedRecord, bench: Bench) -> Response:
    """Record a game, suggested or not."""
    game = asked.model_dump(include={"winner", "loser", "draw", "first"})
    return _change("record", asked, bench, lambda event: event.tell(**game))


@router.post("/correct", **STANDING)
def correct(asked: AskedCorrect, bench: Bench) -> Response:
    """Mend any earlier game."""
    game = asked.model_dump(include={"game", "winner", "loser", "draw", "first"})
    return _change("correct", asked, bench, lambda event: event.correct(**game))


@router.post("/add", **STANDING)
def add(asked: AskedAdd, bench: Bench) -> Response:
    """Let in a late entrant."""

    def change(event: Event[str]) -> None:
        event.add(asked.name.strip(), rating=asked.rating)

    return _change("add", asked, bench, change)


@router.post("/withdraw", **STANDING)
def withdraw(asked: AskedPlayer, bench: Bench) -> Response:
    """Take a player out."""
    return _change("withdraw", asked, bench, lambda event: event.withdraw(asked.name))


@router.post("/budget", **STANDING)
def budget(asked: AskedBudget, bench: Bench) -> Response:
    """Change the number of games, or the least number for each player."""
    if asked.games is None and asked.least is None:
        raise InputError("give `games`, `least` or both", "games")
    return _change(
        "budget", asked, bench, lambda event: event.set_budget(asked.games, least=asked.least)
    )


@router.post("/fill", **STANDING)
def fill(asked: AskedChange, bench: Bench) -> Response:
    """Give the idle boards games, as `next --boards` does."""
    return _change("next", asked, bench, lambda _: None)


@router.post("/cancel", **STANDING)
def cancel(asked: AskedPlayer, bench: Bench) -> Response:
    """Call off the game that a player has under way."""
    return _change("cancel", asked, bench, lambda event: event.cancel(asked.name))


@router.post("/undo", **STANDING)
def undo(asked: AskedChange, bench: Bench) -> Response:
    """Take back the last change, which every answer names under `undo`."""

    def change(event: Event[str]) -> None:
        before = event.to_saved()
        undone = Undone(event.undo(), before)
        keep_busy(event, asked.boards)
        REDOS.add(asked.path(bench), event.to_saved().digest, undone)

    return _change("undo", asked, bench, change)


@router.post("/redo", **STANDING)
def redo(asked: Seen, bench: Bench) -> Response:
    """Put back what was undone here, which every answer names under `redo`."""
    file = EventFile(path := asked.existing(bench))
    digest = asked.digest or file.read().to_saved().digest
    if (undone := REDOS.get(path, digest)) is None:
        raise Conflict("there is nothing to redo")
    with refusing_stale():
        file.restore(undone.before, digest=digest)
    return bench.answer("tournament redo", lambda: standing(path))


def _change(
    command: str, asked: AskedChange, bench: Bench, change: Callable[[Event[str]], object]
) -> Response:
    path = asked.existing(bench)

    def work() -> Extended:
        seen = asked.model_dump(include={"revision", "digest"})
        with refusing_stale(), EventFile(path).edit(**seen) as event:
            change(event)
            keep_busy(event, asked.boards)
        return standing(path, event)

    return bench.answer(f"tournament {command}", work)
