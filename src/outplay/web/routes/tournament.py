"""Tournaments: the players, the formats and the best schedule."""

from typing import Any

from fastapi import APIRouter, Request, Response

from outplay import tournament
from outplay.web.exchange import AskedSearch, Bench, Extended, Typed, extended
from outplay.web.routes import tournament_changes, tournament_events
from outplay.web.routes.tournament_events import AskedNames
from outplay.web.schemas import gives

router = APIRouter(prefix="/api/tournament", tags=["tournament"])
router.routes.extend([*tournament_events.router.routes, *tournament_changes.router.routes])

_DESCRIBED_STEPS = 300


class AskedSize(AskedSearch):
    players: Typed
    games: Typed
    p: Typed = "2/3"


class AskedCompare(AskedSize):
    model: str = "constant"
    trials: Typed | None = None
    seed: Typed = 0


class AskedSolve(AskedSize):
    fixed: bool = False


@router.post("/names", **gives("TournamentNames", names=list[str], ratings=dict[str, float]))
def names(asked: AskedNames, bench: Bench) -> Response:
    """The players in a list or a table, and any ratings."""

    def work() -> dict[str, Any]:
        found = asked.players(bench)
        return {"names": found.names, "ratings": found.ratings, "read": found.read}

    return bench.answer("tournament names", work)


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
