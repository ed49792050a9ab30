"""What each kind of saved file claims."""

import re
from fractions import Fraction
from math import ceil, isclose, log10, sqrt
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from outplay.core.errors import InputError, LimitError
from outplay.core.search import UnfinishedError
from outplay.files.document import Document
from outplay.files.source import Source
from outplay.files.verdict import Claims
from outplay.tournament._check.chance import chance_of, knockout_chance
from outplay.tournament._check.optimum import optimum
from outplay.tournament._model.rules import Pair, as_games, as_p, as_players
from outplay.tournament._model.schedule import Game, Schedule
from outplay.tournament.io import read_event, read_schedule

_Trials: TypeAlias = Annotated[int, Meta(ge=0, le=10**15)]
_CLOSE = 1e-12
_FRACTION = re.compile(r"[0-9]{1,4300}(/[1-9][0-9]{0,4299})?")


class _Problem(Struct):
    players: int
    p: Fraction
    games: int | None = None
    fixed: bool = False
    format: str = ""
    model: str = "constant"
    true_p: Fraction | None = None
    true_model: str | None = None
    target: float | None = None

    def __post_init__(self) -> None:
        self.players, self.p = as_players(self.players), as_p(self.p)


class _Unread(Struct):
    """Any object."""


class _Value(Struct):
    problem: _Problem
    value: float
    exact: str | None = None
    schedule: _Unread | None = None  # Its faults are false claims, so it is read apart.
    pairings: list[Pair] | None = None
    estimate: float | None = None
    stderr: float | None = None
    trials: _Trials | None = None
    status: str | None = None


class _Bounds(Struct):
    problem: _Problem
    value: float
    lower: float
    upper: float
    status: Literal["optimal", "bounded"]
    p: Fraction | None = None
    exact: str | None = None
    schedule: _Unread | None = None
    estimate: float | None = None


class _Rating(Struct):
    name: str
    games: int
    value: float
    stderr: float
    trials: _Trials


class _Comparison(Struct):
    problem: _Problem
    formats: list[_Rating]


def check_value(document: Document, claims: Claims) -> None:
    saved = document.decode(_Value)
    players, games, p = saved.problem.players, saved.problem.games or 0, saved.problem.p
    if saved.schedule is not None:
        try:
            schedule = read_schedule(Source.from_text(document.text, document.name))
        except LimitError:
            raise
        except InputError as error:
            claims.test(False, "the schedule is well formed", str(error))
            return
        claims.test(
            schedule.players <= players and schedule.games <= games,
            f"every path ends in a champion of {players} players within {games} games",
        )
        if saved.problem.fixed:
            _check_fixed(schedule, saved.pairings or [], claims)
        _check_exact(saved, chance_of(schedule, players, p), claims)
    elif saved.stderr is not None:
        value = saved.value if saved.estimate is None else saved.estimate
        _check_simulated("it", value, saved.stderr, saved.trials, claims)
        claims.skip("the simulated chance itself")
    elif saved.problem.format == "knockout":
        _check_exact(saved, knockout_chance(players, p), claims)
    elif saved.status != "optimal" or saved.problem.fixed:  # Else `check_bounds` finds it again.
        claims.skip("the value", "no schedule was saved")


def _check_exact(saved: _Value, chance: Fraction, claims: Claims) -> None:
    right = isclose(saved.value, chance, abs_tol=_CLOSE)
    right = right and (saved.exact is None or saved.exact == str(chance))
    spelt = str(chance) if chance.denominator < 10**15 else f"{float(chance):.12f}"
    claims.test(right, "the value is the chance of crowning the best player", f"that is {spelt}")


def _check_fixed(schedule: Schedule, pairings: list[Pair], claims: Claims) -> None:
    reached, follows = {0}, True
    for pair in map(set, pairings):
        steps = [schedule.steps[index] for index in reached]
        games = [step for step in steps if isinstance(step, Game) and set(step.pair) == pair]
        follows = follows and len(games) == len(steps)
        reached = {child for game in games for child in game.then}
    ends = not any(isinstance(schedule.steps[index], Game) for index in reached)
    claims.test(follows and ends, "the schedule plays the listed pairings, whatever the results")


def check_bounds(document: Document, claims: Claims) -> None:
    saved = document.decode(_Bounds)
    ordered = isclose(saved.value, saved.lower, abs_tol=_CLOSE) and saved.lower <= saved.upper <= 1
    claims.test(ordered, "the lower bound is the value, and the upper one is no less")
    if saved.p not in (None, saved.problem.p):
        claims.test(False, "p is the problem's")
    if saved.estimate is not None:
        claims.test(saved.lower <= saved.estimate, "the value is within the estimate")
    claim = "no fixed list does better" if saved.problem.fixed else "no schedule does better"
    if saved.status != "optimal":
        claims.skip("the upper bound")
    elif claims.test(saved.lower == saved.upper, "the bounds meet, as optimal says") and ordered:
        try:
            _check_optimum(saved, claim, claims)
        except UnfinishedError:
            why = "time ran out" if claims.search.over else "it is too large to solve again"
            claims.skip(claim, why)


def _check_optimum(saved: _Bounds, claim: str, claims: Claims) -> None:
    problem = saved.problem
    if problem.games is None or not _FRACTION.fullmatch(saved.exact or ""):
        claims.test(False, claim, "the games or the exact value are not given")
        return
    value = Fraction(saved.exact or 0)
    if value == 1 and saved.schedule is not None:
        claims.proves(True, f"{claim} than certainty")
        return
    games = as_games(problem.games)
    best, error = optimum(problem.players, games, problem.p, problem.fixed, claims.search)
    if error:
        claims.tolerance = 10.0 ** ceil(log10(2 * error))
    spelt = str(best) if not error and best.denominator < 10**15 else f"{float(best):.12f}"
    holds = abs(best - value) <= error and isclose(saved.value, value, abs_tol=_CLOSE)
    claims.proves(holds, f"{claim}, by solving again", f"the best has {spelt}")


def _check_simulated(
    name: str, value: float, stderr: float, trials: int | None, claims: Claims
) -> None:
    if trials:
        claims.test(
            0 <= value <= 1
            and isclose(value * trials, round(value * trials), abs_tol=1e-6)
            and isclose(stderr, sqrt(value * (1 - value) / trials), abs_tol=_CLOSE),
            f"{name} has the value and standard error of a count in {trials:,} trials",
        )


def check_comparison(document: Document, claims: Claims) -> None:
    saved = document.decode(_Comparison)
    problem = saved.problem
    plain = (problem.model, problem.true_p, problem.true_model) == ("constant", None, None)
    for rating in saved.formats:
        name, value, trials = rating.name, rating.value, rating.trials
        _check_simulated(name, value, rating.stderr, trials, claims)
        if problem.target is None:
            claims.test(rating.games <= (problem.games or 0), f"{name} is within budget")
        else:
            claims.test(value >= problem.target, f"{name} reaches the target")
        if name == "knockout" and plain:
            exact = float(knockout_chance(problem.players, problem.p))
            near = trials * abs(value - exact) <= 6 * sqrt(exact * (1 - exact) * trials) + 6
            claims.test(
                trials and near, "knockout is near its exact chance", f"that is {exact:.4f}"
            )
    claims.skip("the simulated chances themselves", "run compare again with the same seed")


def check_event(document: Document, claims: Claims) -> None:
    saved = read_event(Source.from_text(document.text, document.name))
    playing, played, fault = set(saved.names), 0, ""
    claims.test(len(playing) == len(saved.names) > 0, "the names are all different")
    for index, line in enumerate(saved.history):
        _, first, second = line.record()
        if first not in playing or first == second or not (second is None or second in playing):
            fault = fault or f"not so in {document.name}, at history[{index}]"
        if second is None:
            playing.discard(first)
        else:
            played += 1
    claims.test(not fault, "every game is between two players who were in the event", fault)
    within = f"at most {saved.games:,} games were played"
    claims.test(played <= saved.games, within, f"there are {played:,}")
    claims.note("that the games went as recorded")
