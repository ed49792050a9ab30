"""Colonel Blotto. A field is scored once and remembered, so that a change of army is quick."""

import random
from collections import Counter
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from outplay import InputError, blotto
from outplay.errors import blaming
from outplay.web import limits
from outplay.web.exchange import (
    DRAWING,
    Asked,
    AskedSearch,
    Bench,
    Extended,
    File,
    Typed,
    download,
    extended,
    gives,
)

router = APIRouter(prefix="/api/blotto", tags=["blotto"])

Numbers = list[Typed] | str


class Contest(Asked):
    field: File | tuple[File, ...] = Field(description="The entries, or a file for each round.")
    soldiers: Typed = 100
    castles: Numbers | None = Field(None, description="Their worths: by default 1, 2, 3 and so on.")
    ties: str = "split"
    allow_unused: bool = False
    columns: str | None = None
    name_column: str | None = None
    keep: str | None = None
    round_column: str | None = None
    round: Typed | None = None
    weight_column: str | None = None
    objective: str = "wins"


_OPTIONS = set(Contest.model_fields) - {"field", "objective"}


class AskedScore(Contest):
    deployment: Numbers | None = None


class AskedChallenge(Contest):
    deployment: Numbers
    rival: Numbers | None = Field(None, description="An entry to play, castle by castle.")


class AskedReport(Contest, AskedSearch):
    time_limit: Typed = Field(20, description="Seconds for the best entries possible.")
    title: str | None = Field(None, max_length=200)
    full_list: bool = False


class AskedReply(Contest, AskedSearch):
    pass


class AskedSolve(AskedSearch):
    soldiers: Typed = 100
    against: Typed | None = None
    castles: Numbers | None = None
    objective: str = "points"


class AskedMatch(Asked):
    deployment: Numbers
    rival: Numbers
    castles: Numbers | None = None
    ties: str = "split"


class Play(BaseModel):
    deployment: list[int]
    probability: float = Field(ge=0, le=1)


class AskedDuel(Asked):
    deployment: Numbers
    strategy: list[Play] = Field(min_length=1)
    castles: Numbers | None = None
    matches: int = Field(1, ge=1)


@router.post("/score", **gives(blotto.Standings, standings=list[blotto.Standing]))
def score(asked: AskedScore, bench: Bench) -> Response:
    """The standings, and where a deployment would come."""

    def work() -> Extended:
        found = _standings(asked, bench)
        if asked.deployment is not None and found.groups[1:]:
            found = blotto.score(found.field, asked.deployment, objective=asked.objective)
        elif asked.deployment is not None:
            found = replace(found, challenger=found.challenge(asked.deployment))
        return extended(found, rejected=found.rejected)  # These name their file, if need be.

    return bench.answer("blotto score", work)


@router.post(
    "/challenge",
    **gives(
        "BlottoChallenge", entries=int, challenger=blotto.Challenger, match=blotto.Match | None
    ),
)
def challenge(asked: AskedChallenge, bench: Bench) -> Response:
    """As score, without the standings. `match` is that with any `rival`."""

    def work() -> dict[str, Any]:
        standings = _standings(asked, bench)
        ours, rules = standings.challenge(asked.deployment), standings.field.rules
        played = None
        if asked.rival is not None:
            played = blotto.match(
                ours.deployment, asked.rival, castles=rules.castles, ties=rules.ties
            )
        return {"entries": standings.entries, "challenger": ours, "match": played}

    return bench.answer("blotto score", work)


@router.post("/standings", response_class=Response)
def standings(asked: Contest, bench: Bench) -> Response:
    """The standings as a CSV file."""
    return download(_standings(asked, bench).to_bytes(".csv"), "standings.csv")


@router.post("/report", **gives("BlottoReport", search=True, html=str))
async def report(asked: AskedReport, request: Request, bench: Bench) -> Response:
    """The report for the entrants, as HTML that stands alone. It searches for the best entry."""

    def work(**search: Any) -> dict[str, Any]:
        found = _standings(asked, bench)
        with DRAWING:
            page = blotto.report(found, title=asked.title, full_list=asked.full_list, **search)
        return {"html": page}

    return await bench.search(request, "blotto score", asked, work)


@router.post("/match", **gives(blotto.Match))
def match(asked: AskedMatch, bench: Bench) -> Response:
    """One match, castle by castle."""
    return bench.answer("blotto match", lambda: blotto.match(**asked.model_dump()))


@router.post("/reply", **gives(blotto.Reply, search=True))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best deployment against the field."""

    def work(**search: Any) -> blotto.Reply:
        return blotto.reply(
            _field(asked, bench, weighted=True), objective=asked.objective, **search
        )

    return await bench.search(request, "blotto reply", asked, work)


@router.post("/solve", **gives(blotto.Equilibrium, search=True))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The equilibrium."""
    game = asked.model_dump(exclude={"time_limit"})
    return await bench.search(
        request, "blotto solve", asked, lambda **search: blotto.solve(**game, **search)
    )


@router.post(
    "/duel", **gives("BlottoDuel", won=int, tied=int, lost=int, lead=float, last=blotto.Match)
)
def duel(asked: AskedDuel, bench: Bench) -> Response:
    """Matches against rivals drawn from a mixed strategy."""
    limits.MATCHES.enforce(asked.matches, "matches")

    def work() -> dict[str, Any]:
        chances = [play.probability for play in asked.strategy]
        if not any(chances):
            raise InputError("strategy: every deployment has a probability of 0", "strategy")
        played = [
            blotto.match(asked.deployment, rival.deployment, castles=asked.castles)
            for rival in random.choices(asked.strategy, chances, k=asked.matches)
        ]
        outcomes = Counter[str](each.outcome for each in played)
        lead = sum(each.points - each.rival_points for each in played)
        tally = {outcome: outcomes[outcome] for outcome in ("won", "tied", "lost")}
        return {**tally, "lead": lead, "last": played[-1]}

    return bench.answer("blotto duel", work)


def _standings(asked: Contest, bench: Bench) -> blotto.Standings:
    key = ("field", asked.field, asked.objective, repr(asked.model_dump(include=_OPTIONS)))
    found: blotto.Standings = bench.uploads.remembered(
        key, lambda: blotto.score(_field(asked, bench, apart=True), objective=asked.objective)
    )
    return found


def _field(
    asked: Contest, bench: Bench, weighted: bool = False, apart: bool = False
) -> blotto.Field:
    options = asked.model_dump(include=_OPTIONS)
    with blaming("field", *options):
        sources = list(
            map(bench.source, [asked.field] if isinstance(asked.field, File) else asked.field)
        )
        return blotto.io.read_field(
            sources, **options, weighted=weighted, apart=apart, limit=limits.ENTRIES
        )
