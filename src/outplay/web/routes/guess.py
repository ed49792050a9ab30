"""The guessing game: a class's winners, its depth of reasoning, the theory and the report."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from outplay import guess
from outplay.errors import blaming
from outplay.guess.io import Guesses, read_guesses
from outplay.web import limits
from outplay.web.exchange import (
    DRAWING,
    Asked,
    Bench,
    Extended,
    File,
    Typed,
    download,
    extended,
)
from outplay.web.schemas import gives

router = APIRouter(prefix="/api/guess", tags=["guess"])

_MARKED_LEVELS = (1, 2, 3)
_RUNS = list[int | dict[str, int]]


class Answers(Asked):
    file: File
    low: Typed | None = None
    high: Typed | None = None
    factor: Typed | None = None
    column: str | tuple[str, ...] | None = None
    names: str | None = None
    rounds: str | None = None
    count: str | None = None
    keep: str | None = None
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()


class AskedScore(Answers):
    median: bool | None = None


class AskedReport(AskedScore):
    title: str | None = Field(None, max_length=200)
    full_list: bool = False


class AskedSolve(Asked):
    players: Typed
    low: Typed = 1
    high: Typed = 1_000_000_000
    factor: Typed = "2/3"


@router.post(
    "/score", **gives(guess.Score, for_class=list[guess.Contest], histogram=dict[str, list[float]])
)
def score(asked: AskedScore, bench: Bench) -> Response:
    """Who won. `for_class` is `groups` without addresses and codes, and `histogram` is of the first
    round, with what levels 1, 2 and 3 say."""

    def work() -> Extended:
        outcome = _scored(asked, bench)
        rules, (counts, edges) = outcome.rules, outcome.histogram()
        says = [rules.level_guess(level) for level in _MARKED_LEVELS] if rules.has_levels else []
        histogram = {"edges": edges, "counts": counts, "levels": says}
        return extended(outcome, for_class=outcome.for_class().groups, histogram=histogram)

    return bench.answer("guess score", work)


@router.post("/fit", **gives(guess.Fit, players=list[dict[str, Any]], words=list[str]))
def fit(asked: Answers, bench: Bench) -> Response:
    """How deeply the class reasoned."""

    def work() -> Extended:
        fitted = guess.fit(_read(asked, bench), factor=asked.factor)
        return extended(fitted, words=[part for part in fitted.describe() if isinstance(part, str)])

    return bench.answer("guess fit", work)


@router.post("/solve", **gives(guess.Solution, equilibria=_RUNS, survivors=_RUNS, words=str))
def solve(asked: AskedSolve, bench: Bench) -> Response:
    """The equilibria, and iterated dominance."""

    def work() -> Extended:
        found = guess.solve(**asked.model_dump())
        return extended(found, words=" ".join(found.describe()))

    return bench.answer("guess solve", work)


@router.get("/published")
def published() -> dict[str, Any]:
    """Published groups' figures, for guesses up to 100 and a factor of 2/3."""
    return {
        "groups": [group._asdict() for group in guess.PUBLISHED],
        "credit": guess.PUBLISHED_CREDIT,
    }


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
