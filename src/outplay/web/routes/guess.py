"""The guessing game: a class's winners, its depth of reasoning, the theory and the report."""

from typing import Any

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from outplay import guess
from outplay.core.errors import blaming
from outplay.guess import wording
from outplay.guess.bins import Bins
from outplay.guess.columns import HEADINGS
from outplay.guess.implied import has_levels
from outplay.guess.published import CREDIT, PUBLISHED
from outplay.guess.read import Sheet, pooling_notes, read_guesses
from outplay.guess.rules import Rules
from outplay.web import limits
from outplay.web.exchange import (
    DRAWING,
    Answer,
    Asked,
    Bench,
    File,
    RejectedRow,
    Typed,
    answer,
    download,
    gives,
)

router = APIRouter(prefix="/api/guess", tags=["guess"])

_MARKED_LEVELS = 4


class Answers(Asked):
    file: File
    low: Typed = 0
    high: Typed = 100
    factor: Typed = "2/3"
    column: str | None = None
    where: tuple[str, ...] = ()

    @property
    def game(self) -> dict[str, Any]:
        return self.model_dump(include={"low", "high", "factor"})


class AskedScore(Answers):
    median: bool = False
    by: tuple[str, ...] = ()


class AskedReport(AskedScore):
    title: str | None = Field(None, max_length=200)


class AskedSolve(Asked):
    players: Typed
    low: Typed = 1
    high: Typed = 1_000_000_000
    factor: Typed = "2/3"


class Histogram(BaseModel):
    edges: list[float]
    counts: list[float]
    levels: list[float] = Field(description="What levels 1, 2, 3 and so on say.")


class Scored(Answer):
    entries: int
    rejected: list[RejectedRow]
    mean: float | None
    target: float | None
    winning: list[float]
    winners: list[int]
    notes: list[str]
    histogram: Histogram = Field(description="Of the first round, if there are several.")


class Fitted(Answer):
    tau_mean: float | None
    tau_ml: float
    levels: list[dict[str, Any]]
    intervals: dict[str, Any]


class Solved(Answer):
    equilibria: list[int | dict[str, int]]
    rounds: int
    bounds: list[tuple[int, int]]
    words: str


@router.post("/score", **gives(Scored))
def score(asked: AskedScore, bench: Bench) -> Response:
    """Who won."""

    def work() -> dict[str, Any]:
        outcome, notes = _scored(asked, bench)
        return outcome.to_dict() | {"notes": notes, "histogram": _histogram(outcome)}

    return answer("guess score", work)


@router.post("/fit", **gives(Fitted))
def fit(asked: Answers, bench: Bench) -> Response:
    """How deeply the class reasoned."""
    sheet, _ = _read(asked, bench)
    return answer("guess fit", lambda: guess.fit(sheet.guesses, rounds=sheet.rounds, **asked.game))


@router.post("/solve", **gives(Solved))
def solve(asked: AskedSolve) -> Response:
    """The equilibria, and iterated dominance."""

    def work() -> dict[str, Any]:
        found = guess.solve(**asked.model_dump())
        words = f"{wording.equilibria_sentence(found)} {wording.deletion_sentence(found)}"
        return found.to_dict() | {"words": words}

    return answer("guess solve", work)


@router.get("/published")
def published() -> dict[str, Any]:
    """Published groups' figures, for guesses up to 100 and a factor of 2/3."""
    return {"groups": [group._asdict() for group in PUBLISHED], "credit": CREDIT}


@router.post("/report", response_class=Response)
def report(asked: AskedReport, bench: Bench) -> Response:
    """The report for the class, as one HTML file that stands alone."""
    outcome, _ = _scored(asked, bench)
    with DRAWING:
        page = guess.report(outcome, title=asked.title)
    return download(page.encode("utf-8", "replace"), "report.html")


def _read(asked: Answers, bench: Bench, by: tuple[str, ...] = ()) -> tuple[Sheet, list[str]]:
    """The guesses, and advice on them."""
    rules = Rules.of(**asked.game)
    with blaming("file", "where"):
        table = bench.table(asked.file, expect=(*HEADINGS, asked.column or ""), lone=True)
        limits.GUESSES.enforce(len(table), place=table.name)
        sheet = read_guesses(table, rules, column=asked.column, by=by, where=asked.where)
    return sheet, [*sheet.notes, *pooling_notes(table, sheet, asked.where)]


def _scored(asked: AskedScore, bench: Bench) -> tuple[guess.Score, list[str]]:
    sheet, notes = _read(asked, bench, asked.by)
    return guess.score(sheet.guesses, median=asked.median, by=sheet.by, **asked.game), notes


def _histogram(outcome: guess.Score) -> dict[str, Any]:
    rules = outcome.rules
    said = np.concatenate([contest.guesses.floats for contest in outcome.first_round])
    bins = Bins.of(said, rules)
    levels = range(1, _MARKED_LEVELS) if has_levels(rules) else ()
    says = [rules.level_guess(level) for level in levels]
    return {"edges": bins.edges, "counts": bins.count(said), "levels": says}
