"""Checks on a saved solution: by brute force for a small game, and by duels for any."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from math import comb, isclose, log1p
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from outplay.core.search import Deadline, UnfinishedError
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Game, share

_BRUTE_WORK = 150_000
_MOST_PAYOFFS = 200_000_000
_LISTED_ROUNDS = 100_000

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
    else:
        _check_by_argument(game.factor, players, whole, saved, claims)
    if small or (2 < players <= 2 * game.factor and whole[0] < 0 < whole[1]):
        try:
            alive, history = _delete(game.factor, players, whole, claims.search)
        except UnfinishedError:
            claims.skip("the rounds of deletion", "there are too many payoffs to compare")
        else:
            right = (rounds, bounds, survivors) == (len(history), history, _joined(alive))
            claims.test(right, "the rounds of deletion, by comparing all payoffs")
    else:
        _check_by_duels(game.factor, players, [whole, *bounds], rounds, survivors, claims)
    starts: list[list[float]] = [list(whole), *([bound] for bound in textbook)]
    follows = (
        any(isclose(bound, start * float(game.factor), rel_tol=1e-9) for start in before)
        for before, bound in zip(starts, textbook, strict=False)
    )
    counted = min(saved.textbook_rounds, _LISTED_ROUNDS) == len(textbook)
    counted &= _textbook_lasts(game.factor, whole, saved.textbook_rounds)
    claims.test(counted and all(follows), "the textbook's bound moves by the factor each round")


def _textbook_lasts(factor: Fraction, whole: Span, rounds: int) -> bool:
    """Whether one end takes so many rounds to pass the other, or 1 on its way to zero."""
    near, far = sorted(whole, key=abs)
    if near == far or factor == 1 or (factor > 1 and near * far <= 0):
        return rounds == 0
    goal = Fraction(far, near) if near * far > 0 else abs(far)
    needed = log1p(goal - 1) / log1p(max(factor, 1 / factor) - 1)
    return needed * (1 - 1e-12) <= rounds <= needed * (1 + 1e-12) + 1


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
    if players == 2 and factor > 1 and spans[0][0] < 0 < spans[0][1]:
        ends = [(end, end) for end in spans[0] if abs(end) == max(map(abs, spans[0]))]
        right = (rounds, spans[1:], survivors) == (1, [(ends[0][0], ends[-1][0])], ends)
        claims.test(right, "of two players, the one farther from zero wins")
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
    done, (low, high) = len(spans) - 1, spans[-1]
    if steps and done == _LISTED_ROUNDS and players > 2 * factor:
        falls, last = _descend(factor, players, high, low, claims.search)
        rises, first = _descend(factor, players, -low, -high, claims.search)
        done, low, high = done + max(falls, rises), -first, last
    if claims.search.over and not follows((low, high), (low, high)):
        claims.skip(claim, "time ran out")
        return
    ended = rounds == done and follows((low, high), (low, high))
    claims.test(steps and ended and survivors == [(low, high)], claim)


def _descend(factor: Fraction, players: int, top: int, floor: int, deadline: Deadline) -> Span:
    """The rounds for which the highest survivor falls, and where it ends.

    While the rest say `top`, k beats k - 1 if (2k - 1)(n - 2p) < 2p(n - 2) top. The fall changes
    one way only as `top` does, so a run of equal falls is measured by doubling and halving.
    """
    pull, hold = 2 * factor.numerator * (players - 2), players * factor.denominator
    hold -= 2 * factor.numerator

    def fall(top: int) -> int:
        return top - max((pull * top + hold - 1) // (2 * hold), floor)

    rounds = 0
    while (step := fall(top)) > 0 and not deadline.over:
        run = 1
        while fall(top - run * step) == step:
            run *= 2
        known = run // 2
        while run - known > 1:
            middle = (known + run) // 2
            known, run = (middle, run) if fall(top - middle * step) == step else (known, middle)
        rounds, top = rounds + run, top - run * step
    return rounds, top


def _check_by_argument(
    factor: Fraction, players: int, whole: Span, saved: _Solution, claims: Claims
) -> None:
    """In an equilibrium all win, so three or more say the same: docs/guess-methods.md has why.

    Two who differ tie only if the factor is 1, or if they say opposites. With a factor below 1,
    0 then beats either, and with one above, any number farther out does.
    """
    (low, high), alike = whole, _spans(saved.equilibria)
    any_two = players == 2 and factor == 1
    split = comb(high - low + 1, 2) if any_two else players == 2 and factor > 1 and -low == high > 0
    count = sum(last - first + 1 for first, last in alike) + split
    right = saved.pure_equilibria_count == count
    if saved.pure_equilibria is not None:
        listed = {tuple(sorted(profile)) for profile in saved.pure_equilibria}
        right &= len(listed) == len(saved.pure_equilibria) == count and all(
            len(p) == players
            and low <= p[0] <= p[-1] <= high
            and (
                any(first <= p[0] <= last for first, last in alike)
                if p[0] == p[-1]
                else any_two or (split and p == whole)
            )
            for p in listed
        )
    claims.test(right, "these are all the pure equilibria, since in one everybody wins")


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


def _delete(
    factor: Fraction, players: int, whole: Span, deadline: Deadline
) -> tuple[list[Span], list[Span]]:
    """The survivors, each as a span, and their bounds after each round."""
    size = whole[1] - whole[0] + 1
    if size * players > 10**9 or min(size, players - 1) > 40:
        raise UnfinishedError
    if comb(size + players - 2, size - 1) * size * max(size, players) > _MOST_PAYOFFS:
        raise UnfinishedError
    alive, scale = list(range(whole[0], whole[1] + 1)), players * factor.denominator
    fits = (scale + players * factor.numerator) * (1 + max(map(abs, whole))) < 2**62
    history: list[Span] = []
    while not deadline.over:
        profiles = list(combinations_with_replacement(alive, players - 1))
        rivals = np.array(profiles, np.int64 if fits else object).T
        table = np.zeros((len(alive), len(profiles)))
        for own, row in zip(alive, table, strict=True):
            said = np.vstack([np.full(len(profiles), own, rivals.dtype), rivals])
            distances = abs(said * scale - factor.numerator * said.sum(axis=0))
            winners = distances == distances.min(axis=0)
            row[:] = winners[0] / winners.sum(axis=0)
        kept = [
            own
            for own, row in zip(alive, table, strict=True)
            if not ((table >= row).all(axis=1) & (table != row).any(axis=1)).any()
        ]
        if kept == alive:
            return [(own, own) for own in alive], history
        alive = kept
        history.append((alive[0], alive[-1]))
    raise UnfinishedError
