"""The guessing game: a class's winners, its depth of reasoning, the theory and the report."""

from dataclasses import asdict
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
_LISTED_ROUNDS = 200
_DRAWN_ROUNDS = 20
_RUNS = list[int | dict[str, int]]


class Answers(Asked):
    file: File | tuple[File, ...] = Field(description="The answers, or a file for each round.")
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
    "/score",
    **gives(
        guess.Score,
        for_class=list[guess.Contest],
        exact_factor=str,
        histogram=dict[str, list[float]],
        course=tuple[list[str], list[list[str]]] | None,
        by_round=list[dict[str, Any]],
    ),
)
def score(asked: AskedScore, bench: Bench) -> Response:
    """Who won. `for_class` is `groups` without addresses and codes, and `histogram` is of the first
    round, with what levels 1, 2 and 3 say. Where there are several rounds, `course` is a table of
    them, and `by_round` has the `contests` and the `histogram` of each."""

    def work() -> Extended:
        outcome = _scored(asked, bench)
        public, several = outcome.for_class(), len(set(outcome.rounds or ())) > 1
        course = outcome.course(_LISTED_ROUNDS) if several else None
        labels = [row[0] for row in course[1]] if course else []
        by_round = [
            {"round": k, "contests": public.of_round(k), "histogram": _histogram(public, k)}
            for k in labels[:_DRAWN_ROUNDS]
        ]
        return extended(
            outcome,
            for_class=public.groups,
            exact_factor=str(outcome.factor),
            histogram=_histogram(outcome),
            course=course,
            by_round=by_round,
            **_rejected(outcome),
        )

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
        files = [asked.file] if isinstance(asked.file, File) else asked.file
        guesses = read_guesses(list(map(bench.source, files)), **choices)
        limits.GUESSES.enforce(len(guesses), place=files[-1].name)
    return guesses


def _scored(asked: AskedScore, bench: Bench) -> guess.Score:
    return guess.score(_read(asked, bench), factor=asked.factor, median=asked.median)


def _histogram(outcome: guess.Score, label: str | None = None) -> dict[str, Any]:
    rules, (counts, edges) = outcome.rules, outcome.histogram(label)
    says = [rules.level_guess(level) for level in _MARKED_LEVELS] if rules.has_levels else []
    return {"edges": edges, "counts": counts, "levels": says}


def _rejected(outcome: guess.Score) -> dict[str, Any]:
    """Where there are several files, each row that was left out names its own."""
    if len(outcome.read.previews) < 2:
        return {}
    by_file = outcome.read.rejected_by_file.items()
    return {"rejected": [{"file": file} | asdict(row) for file, rows in by_file for row in rows]}
