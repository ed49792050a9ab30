"""Colonel Blotto. A field is scored once and remembered, so that a change of army is quick."""

import random
from collections import Counter
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from outplay import blotto
from outplay.blotto.columns import HEADINGS
from outplay.blotto.read import read_field
from outplay.core.errors import InputError, blaming
from outplay.files.write import csv_bytes
from outplay.web import limits
from outplay.web.exchange import (
    Answer,
    Asked,
    AskedSearch,
    Bench,
    File,
    RejectedRow,
    SearchAnswer,
    Typed,
    answer,
    download,
    gives,
)

router = APIRouter(prefix="/api/blotto", tags=["blotto"])

Numbers = list[Typed] | str


class Contest(Asked):
    field: File
    soldiers: Typed = 100
    castles: Numbers | None = Field(None, description="Their worths: by default 1, 2, 3 and so on.")
    ties: str = "split"
    allow_unused: bool = False
    columns: str | None = None


class AskedScore(Contest):
    deployment: Numbers | None = None


class AskedChallenge(Contest):
    deployment: Numbers


class AskedReply(Contest, AskedSearch):
    objective: str = "wins"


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


class Challenger(BaseModel):
    rank: int
    deployment: list[int]
    wins: int
    ties: int
    losses: int


class Standing(Challenger):
    row: int
    name: str | None


class Scored(Answer):
    entries: int
    rejected: list[RejectedRow]
    average: list[float]
    standings: list[Standing]
    challenger: Challenger | None = None


class Challenged(Answer):
    entries: int
    challenger: Challenger


class Replied(SearchAnswer):
    deployment: list[int]


class Solved(SearchAnswer):
    strategy: list[Play]
    rival_strategy: list[Play]


class Matched(Answer):
    outcome: str
    points: float
    rival_points: float
    battles: list[dict[str, Any]]


class Duelled(Answer):
    won: int
    tied: int
    lost: int
    lead: float = Field(description="Own points less the rival's, over all the matches.")
    last: dict[str, Any] = Field(description="The last match.")


@router.post("/score", **gives(Scored))
def score(asked: AskedScore, bench: Bench) -> Response:
    """The standings, and where a deployment would come."""

    def work() -> dict[str, Any]:
        standings = _standings(asked, bench)
        if asked.deployment is None:
            return standings.to_dict()
        return standings.to_dict() | {"challenger": standings.challenge(asked.deployment)}

    return answer("blotto score", work)


@router.post("/challenge", **gives(Challenged))
def challenge(asked: AskedChallenge, bench: Bench) -> Response:
    """As score, without the standings."""

    def work() -> dict[str, Any]:
        standings = _standings(asked, bench)
        return {"entries": standings.entries, "challenger": standings.challenge(asked.deployment)}

    return answer("blotto score", work)


@router.post("/standings", response_class=Response)
def standings(asked: Contest, bench: Bench) -> Response:
    """The standings as a CSV file."""
    return download(csv_bytes(*_standings(asked, bench).table()), "standings.csv")


@router.post("/match", **gives(Matched))
def match(asked: AskedMatch) -> Response:
    """One match, castle by castle."""
    return answer("blotto match", lambda: blotto.match(**asked.model_dump()))


@router.post("/reply", **gives(Replied, search=True))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best deployment against the field."""

    def work(**search: Any) -> blotto.Reply:
        return blotto.reply(_standings(asked, bench).field, objective=asked.objective, **search)

    return await bench.search(request, "blotto reply", asked, work)


@router.post("/solve", **gives(Solved, search=True))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The equilibrium."""
    game = asked.model_dump(exclude={"time_limit"})
    return await bench.search(
        request, "blotto solve", asked, lambda **search: blotto.solve(**game, **search)
    )


@router.post("/duel", **gives(Duelled))
def duel(asked: AskedDuel) -> Response:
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

    return answer("blotto duel", work)


def _standings(asked: Contest, bench: Bench) -> blotto.Standings:
    rules = asked.model_dump(include={"soldiers", "castles", "ties", "allow_unused"})

    def read() -> blotto.Standings:
        table = bench.table(asked.field, expect=HEADINGS)
        limits.ENTRIES.enforce(len(table), place=table.name)
        return blotto.score(read_field(table, columns=asked.columns, **rules))

    with blaming("field", *rules):
        return bench.uploads.remembered(("field", asked.field, asked.columns, repr(rules)), read)
