"""Checks on a saved solution: by brute force for a small game, and by duels for any."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from math import comb, isclose
from typing import Annotated

from msgspec import Meta, Struct

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Game, share

_BRUTE_WORK = 1_500_000

Span = tuple[int, int]


class _Players(Game):
    players: Annotated[int, Meta(ge=1)]


class _Run(Struct, rename={"first": "from", "last": "to"}):
    first: int
    last: int


class _Solution(Struct):
    problem: _Players
    equilibria: list[int | _Run]
    pure_equilibria: list[list[int]] | None
    pure_equilibria_count: int
    survivors: list[int | _Run]
    bounds: list[Span]
    rounds: int
    textbook: list[float]
    textbook_rounds: int


def check_solution(document: Document, claims: Claims) -> None:
    saved = document.decode(_Solution)
    game, players, whole = (
        saved.problem,
        saved.problem.players,
        (int(saved.problem.low), int(saved.problem.high)),
    )
    if game.low % 1 or game.high % 1:
        document.fail("low and high must be whole numbers")
    equilibria, survivors, bounds = _spans(saved.equilibria), _spans(saved.survivors), saved.bounds
    rounds, textbook, size = saved.rounds, saved.textbook, whole[1] - whole[0] + 1
    claims.test(
        _equilibria_hold(game.factor, players, whole, equilibria),
        '"all say k" is an equilibrium for the listed k and no others',
    )
    small = (
        size * players < 2000 and comb(size + players - 1, players) * size * players < _BRUTE_WORK
    )
    if small:
        _check_by_brute_force(game.factor, players, whole, saved, claims)
        alive, history = _delete(game.factor, players, whole)
        right = (rounds, bounds, survivors) == (len(history), history, _joined(alive))
        claims.test(right, "the rounds of deletion, by comparing all payoffs")
    else:
        claims.skip("there is no other pure equilibrium: the game is too large to list")
        _check_by_duels(game.factor, players, [whole, *bounds], rounds, survivors, claims)
    starts: list[list[float]] = [list(whole), *([bound] for bound in textbook)]
    follows = (
        any(isclose(bound, start * float(game.factor), rel_tol=1e-9) for start in before)
        for before, bound in zip(starts, textbook, strict=False)
    )
    counted = min(saved.textbook_rounds, 100_000) == len(textbook)
    claims.test(counted and all(follows), "the textbook's bound moves by the factor each round")


def _spans(runs: list[int | _Run]) -> list[Span]:
    return _joined([(k, k) if isinstance(k, int) else (k.first, k.last) for k in runs])


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for first, last in spans:
        if joined and joined[-1][1] + 1 == first:
            first = joined.pop()[0]
        joined.append((first, last))
    return joined


def _beats(factor: Fraction, players: int, own: int, rival: int, rest: int) -> bool:
    """Whether `own` is nearer than `rival` when all others say `rest`."""
    target = factor.numerator * (own + rival + (players - 2) * rest)
    scale = factor.denominator * players
    return abs(own * scale - target) < abs(rival * scale - target)


def _equilibria_hold(factor: Fraction, players: int, whole: Span, listed: list[Span]) -> bool:
    """A deviation's lead is linear in both numbers, so its extremes decide. For the same
    reason the equilibria inside the range form one run, which lies about zero."""
    low, high = whole

    def holds(k: int) -> bool:
        tries = [guess for guess in (low, k - 1, k + 1, high) if low <= guess <= high]
        return players == 1 or not any(_beats(factor, players, guess, k, k) for guess in tries)

    edges = [0, low, high, *(end for span in listed for end in span)]
    probes = {edge + side for edge in edges for side in (-1, 0, 1) if low <= edge + side <= high}
    inside = all(low <= first <= last <= high for first, last in listed)
    return inside and all(holds(k) == any(a <= k <= b for a, b in listed) for k in probes)


def _check_by_duels(
    factor: Fraction,
    players: int,
    spans: list[Span],
    rounds: int,
    survivors: list[Span],
    claims: Claims,
) -> None:
    """An end survives just if it can beat its inner neighbour, when the rest say an extreme."""
    claim = "the rounds of deletion, by duels between neighbouring guesses"
    if players == 1 or factor == 1:
        claims.test(rounds == 0 and spans == survivors, "no guess is dominated")
        return
    if players <= 2 * factor and spans[0][0] < 0 < spans[0][1]:
        claims.skip("the rounds of deletion")
        return

    def follows(before: Span, after: Span) -> bool:
        def wins(own: int, rival: int) -> bool:
            return any(_beats(factor, players, own, rival, rest) for rest in before)

        (low, high), (first, last) = before, after
        top = (last == low or wins(last, last - 1)) and (last == high or not wins(last + 1, last))
        base = (first == high or wins(first, first + 1)) and (
            first == low or not wins(first - 1, first)
        )
        return low <= first <= last <= high and top and base

    steps = all(a != b and follows(a, b) for a, b in pairwise(spans))
    if rounds > len(spans) - 1 >= 100_000:
        claims.test(steps, claim)
        claims.skip("the rounds after those listed")
    else:
        ended = rounds == len(spans) - 1 and follows(spans[-1], spans[-1])
        claims.test(steps and ended and survivors == spans[-1:], claim)


def _check_by_brute_force(
    factor: Fraction, players: int, whole: Span, saved: _Solution, claims: Claims
) -> None:
    guesses = range(whole[0], whole[1] + 1)

    def gains(profile: tuple[int, ...]) -> Iterator[bool]:
        for place, own in enumerate(profile):
            rivals = profile[:place] + profile[place + 1 :]
            now = share(factor, own, rivals)
            yield from (share(factor, guess, rivals) > now for guess in guesses)

    found = [list(p) for p in combinations_with_replacement(guesses, players) if not any(gains(p))]
    right = saved.pure_equilibria_count == len(found) and saved.pure_equilibria in (None, found)
    claims.test(right, "these are all the pure equilibria, by trying every profile")


def _delete(factor: Fraction, players: int, whole: Span) -> tuple[list[Span], list[Span]]:
    """The survivors, each as a span, and their bounds after each round."""
    alive = list(range(whole[0], whole[1] + 1))
    history: list[Span] = []
    while True:
        profiles = list(combinations_with_replacement(alive, players - 1))
        table = [[float(share(factor, own, rivals)) for rivals in profiles] for own in alive]
        kept = [
            own
            for own, row in zip(alive, table, strict=True)
            if not any(other != row and all(map(float.__ge__, other, row)) for other in table)
        ]
        if kept == alive:
            return [(own, own) for own in alive], history
        alive = kept
        history.append((alive[0], alive[-1]))
