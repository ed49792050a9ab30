"""Checks on saved scores and simulations."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from msgspec import Struct

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.rules import Count, Game, agrees, all_agree


class _Entered(Struct):
    guesses: list[str]
    rows: list[int]


class _Contests(Game):
    average: Literal["mean", "median"]
    groups: list[_Entered]


class _Outcome(Struct, kw_only=True):
    entries: int
    mean: float | None
    median: float | None
    target: float | None
    exact_target: str | None
    winning: list[float]
    winners: list[int]
    exact_winning: list[str] = []


class _Score(_Outcome):
    problem: _Contests
    groups: list[_Outcome]


class _Played(Struct):
    target: float
    winning: int
    mean: float | None = None
    level: int | None = None
    floor: int = 0
    cap: int | None = None


class _Simulation(Struct):
    problem: Game
    players: Count
    guesses: list[list[int]]
    levels: list[_Played] = []
    rounds: list[_Played] = []


def check_score(document: Document, claims: Claims) -> None:
    saved = document.decode(_Score)
    game, figures, outcomes, entries = saved.problem, [], [], 0
    if len(game.groups) != len(saved.groups) or any(
        len(g.rows) != len(g.guesses) for g in game.groups
    ):
        document.fail("the contests, their guesses and their rows differ in number")
    all_winning: list[Fraction] = []
    all_winners: list[int] = []
    for inputs, contest in zip(game.groups, saved.groups, strict=True):
        guesses, tally = inputs.guesses, Counter(inputs.guesses)
        numbers = dict(zip(tally, game.numbers(list(tally), document), strict=True))
        mean, median = _averages([(numbers[text], count) for text, count in tally.items()])
        target = game.factor * (median if game.average == "median" else mean)
        winning = _nearest(list(numbers.values()), target)
        wins = {text for text, number in numbers.items() if number in winning}
        winners = [row for row, guess in zip(inputs.rows, guesses, strict=True) if guess in wins]
        for told in [contest, saved] if len(game.groups) == 1 else [contest]:
            figures.append(
                all(map(agrees, (told.mean, told.median, told.target), (mean, median, target)))
            )
            figures += [told.entries == len(guesses), told.exact_target == str(target)]
        outcomes += [all_agree(contest.winning, winning), contest.winners == winners]
        outcomes.append(contest.exact_winning == list(map(str, winning)))
        entries += len(guesses)
        all_winning += winning
        all_winners += winners
    outcomes += [all_agree(saved.winning, all_winning), saved.winners == all_winners]
    figures.append(saved.entries == entries > 0)
    claims.test(all(figures), "the entries, mean, median and target follow from the guesses")
    claims.test(all(outcomes), "the winners are just those nearest to the target")


def _averages(tally: list[tuple[Fraction, int]]) -> tuple[Fraction, Fraction]:
    """The mean and the median of guesses that come with their counts."""
    tally.sort(key=lambda entry: (float(entry[0]), entry[0]))
    ends = list(accumulate(count for _, count in tally))
    middle = [tally[bisect(ends, place)][0] for place in ((ends[-1] - 1) // 2, ends[-1] // 2)]
    totals: Counter[int] = Counter()
    for guess, count in tally:
        totals[guess.denominator] += guess.numerator * count
    total = sum(Fraction(part, unit) for unit, part in totals.items())
    return Fraction(total, ends[-1]), (middle[0] + middle[1]) / 2


def _nearest(guesses: Sequence[Fraction], target: Fraction) -> list[Fraction]:
    different = set(guesses)
    sides = [guess for guess in different if guess <= target], [g for g in different if g > target]
    near = [pick(side) for pick, side in zip((max, min), sides, strict=True) if side]
    return [g for g in near if abs(g - target) == min(abs(other - target) for other in near)]


def check_simulation(document: Document, claims: Claims) -> None:
    saved = document.decode(_Simulation)
    game, contests = saved.problem, saved.levels or saved.rounds
    players = saved.players + bool(saved.levels)
    if not contests or list(map(len, saved.guesses)) != [players] * len(contests):
        document.fail("each contest needs a guess from each player")
    in_range, outcomes = [], []
    for level, (contest, said) in enumerate(zip(contests, saved.guesses, strict=True)):
        if not game.low <= min(said) <= max(said) <= game.high:
            in_range.append(False)
            continue
        mean = Fraction(sum(said), players)
        target = game.factor * mean
        winning = min(said, key=lambda g: (abs(g * target.denominator - target.numerator), g))
        outcomes += [agrees(contest.target, target), contest.winning == winning]
        if not saved.levels:
            outcomes.append(agrees(contest.mean, mean))
        elif level <= 1000:
            cap = math.floor(game.clamp(game.high * game.factor**level))
            in_range += [contest.cap == cap, contest.level == level]
            in_range.append(contest.floor <= min(said[:-1]) and max(said[:-1]) <= cap)
    claims.test(all(in_range), "the saved guesses keep to their ranges")
    claims.test(all(outcomes), "each target and winning number follows from the saved guesses")
    claims.note("the guesses were drawn at random as stated")
