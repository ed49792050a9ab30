"""What a saved ranking claims. Its figures are estimates, so only their agreement is checked."""

from itertools import pairwise
from math import isclose

from msgspec import Struct

from outplay.files.document import Document
from outplay.files.verdict import Claims

_CLOSE = 1e-6


class _Row(Struct):
    score: float
    low: float
    high: float


class _Problem(Struct):
    counts: list[list[int]] | None = None


class _Ranking(Struct):
    problem: _Problem
    ranking: list[_Row]
    chances: dict[str, float]
    games: int
    history: list[list[int | str]] = []


def check_ranking(document: Document, claims: Claims) -> None:
    saved = document.decode(_Ranking)
    rows, chances, counts = saved.ranking, saved.chances.values(), saved.problem.counts
    games = len(saved.history) if counts is None else sum(map(sum, counts))
    claims.test(games == saved.games, "the games add up", f"there are {games:,}")
    falling = all(above.score >= below.score - _CLOSE for above, below in pairwise(rows))
    claims.test(falling, "the ranking is in order of score")
    inside = all(row.low - _CLOSE <= row.score <= row.high + _CLOSE for row in rows)
    claims.test(inside, "every score lies in its interval")
    whole = min(chances, default=0) >= 0 and isclose(sum(chances), 1, abs_tol=_CLOSE)
    claims.test(whole, "the chances add up to 1")
    claims.skip("the scores and chances themselves", "they are estimates under a model")
