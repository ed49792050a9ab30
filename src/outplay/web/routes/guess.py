"""The guessing game: a class's winners, its depth of reasoning, the theory and the report."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from outplay import guess
from outplay.core.errors import blaming
from outplay.guess import _wording as wording
from outplay.guess._classroom.published import CREDIT, PUBLISHED
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.moments import has_levels
from outplay.guess._model.guesses import Guesses
from outplay.guess.io._read import read_guesses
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
    extended,
    gives,
)

router = APIRouter(prefix="/api/guess", tags=["guess"])

_MARKED_LEVELS = 4


class Answers(Asked):
    file: File
    low: Typed | None = None
    high: Typed | None = None
    factor: Typed = "2/3"
    column: str | tuple[str, ...] | None = None
    names: str | None = None
    rounds: str | None = None
    count: str | None = None
    keep: str | None = None
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()


class AskedScore(Answers):
    median: bool = False


class AskedReport(AskedScore):
    title: str | None = Field(None, max_length=200)
    full_list: bool = False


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
    for_class: list[dict[str, Any]] = Field(description="`groups`, with no addresses or codes.")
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
        outcome = _scored(asked, bench)
        shown = {"for_class": outcome.for_class().groups, "histogram": _histogram(outcome)}
        return extended(outcome, **shown)

    return answer("guess score", work)


@router.post("/fit", **gives(Fitted))
def fit(asked: Answers, bench: Bench) -> Response:
    """How deeply the class reasoned."""

    def work() -> dict[str, Any]:
        fitted = guess.fit(_read(asked, bench), factor=asked.factor)
        words = f"Fitted to {wording.fitted_to(fitted)}. {wording.noise_sentence(fitted)}"
        return extended(fitted, words=words)

    return answer("guess fit", work)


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
    outcome = _scored(asked, bench)
    with DRAWING:
        page = guess.report(outcome, title=asked.title, full_list=asked.full_list)
    return download(page.encode("utf-8", "replace"), "report.html")


def _read(asked: Answers, bench: Bench) -> Guesses:
    choices = asked.model_dump(include=set(Answers.model_fields) - {"file", "factor"})
    with blaming("file", "where", "low", "high", "keep"):
        guesses = read_guesses(bench.source(asked.file), **choices)
        limits.GUESSES.enforce(len(guesses), place=asked.file.name)
    return guesses


def _scored(asked: AskedScore, bench: Bench) -> guess.Score:
    return guess.score(_read(asked, bench), factor=asked.factor, median=asked.median)


def _histogram(outcome: guess.Score) -> dict[str, Any]:
    rules = outcome.rules
    said = outcome.guesses.first_round().floats
    bins = Bins.of(said, rules)
    levels = range(1, _MARKED_LEVELS) if has_levels(rules) else ()
    says = [rules.level_guess(level) for level in levels]
    return {"edges": bins.edges, "counts": bins.count(said), "levels": says}
