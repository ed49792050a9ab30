"""`compare`: the adaptive policy beside the classic formats."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_float, as_whole
from outplay.core.result import Result
from outplay.core.search import Deadline, Search
from outplay.tournament import limits
from outplay.tournament.exact import Solver, is_quick
from outplay.tournament.formats import ADAPTIVE, CLASSICS, FIXED_LENGTH, FORMATS, least_games
from outplay.tournament.rational import UnfinishedError
from outplay.tournament.rules import PUZZLE_P, Model, as_games, as_players, as_seed
from outplay.tournament.simulation import (
    GAMES_USED,
    HITS,
    MOST_GAMES,
    SHARED_HITS,
    TRIALS,
    Setting,
    best_way,
    outcomes_of,
    simulate,
    success,
)

_CURVE_POINTS = 6
_TARGET_TRIALS = 2000
_FIRST_LOOK = 100
_CLEAR = 3.5  # Standard errors from the target at which a budget is settled.
_CLOSE = 0.02


@dataclass(frozen=True, kw_only=True)
class Rating:
    """A format's chance of crowning the best. `games` is the most that it used.

    `gap_stderr` is the standard error of its difference from the adaptive policy, on the same
    trials. `trials` is 0 for a value that was computed, not simulated.
    """

    name: str
    games: int
    value: float
    stderr: float
    mean_games: float
    trials: int
    gap_stderr: float | None = None


@dataclass(frozen=True, kw_only=True)
class Omission:
    """A format with no rating, and why."""

    name: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """`formats` are the best first. `curve` holds ratings at other budgets, for a plot."""

    formats: tuple[Rating, ...]
    omitted: tuple[Omission, ...]
    curve: tuple[Rating, ...]
    players: int
    games: int | None
    target: float | None
    seed: int


def compare(
    players: Number,
    games: Number | None = None,
    *,
    p: Number = PUZZLE_P,
    model: str = "constant",
    target: Number | None = None,
    trials: Number | None = None,
    seed: int = 0,
    exact: bool = True,
    curve: bool = False,
    true_p: Number | None = None,
    true_model: str | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Comparison:
    """Rate every format within a budget of `games`, or find the games that reach a `target`.

    `exact=False` simulates the policy even where the exact search would play for it. `curve`
    adds smaller budgets. `true_p` and `true_model` decide the games, if not as the formats assume.
    """
    if (games is None) == (target is None):
        raise InputError("give either games (a budget) or target (a chance to reach)", "games")
    assumed = Model.checked(model, p)
    truth = Model.checked(
        true_model or (model if true_p is None else "constant"), p if true_p is None else true_p
    )
    budget = 0 if games is None else as_games(games)
    setting = Setting(as_players(players, 2), budget, assumed, truth, as_seed(seed))
    count = None if trials is None else as_trials(trials)
    goal = None if target is None else as_float(target, "target", 0, 1)
    with Search(time_limit, workers, control) as search:
        if goal is None:
            count = count or setting.usual_trials
            ratings = rate_formats(setting, FORMATS, count, exact, search, resumable=True)
            points = _curve(setting, count, exact, search) + ratings if curve else []
            ratings.sort(key=lambda rating: -rating.value)
            omitted = [_too_long(name, setting) for name in FORMATS if not fits(name, setting)]
        else:
            ratings, omitted, points = _reach(setting, goal, count or _TARGET_TRIALS, exact, search)
    return Comparison(
        formats=tuple(ratings),
        omitted=tuple(omitted),
        curve=tuple(sorted(points, key=lambda rating: (rating.name, rating.games))),
        players=setting.players,
        games=None if games is None else budget,
        target=goal,
        seed=setting.seed,
    )


def as_trials(value: object) -> int:
    trials = as_whole(value, "trials", 1)
    limits.TRIALS.enforce(trials, "trials")
    return trials


def fits(name: str, setting: Setting) -> bool:
    least = least_games(name, setting.players)
    return least is not None and least <= setting.games


def _too_long(name: str, setting: Setting) -> Omission:
    least = least_games(name, setting.players)
    return Omission(
        name=name, reason="needs more players" if least is None else f"needs {least:,} games"
    )


def rate_formats(
    setting: Setting,
    names: tuple[str, ...],
    trials: int,
    exact: bool,
    search: Search,
    *,
    resumable: bool = False,
) -> list[Rating]:
    """Those of the formats that fit, in the order given. The policy comes first if it is there."""
    fitting = [name for name in names if fits(name, setting)]
    solved = _optimum(setting, search) if exact and ADAPTIVE in names else None
    simulated = fitting[1:] if solved else fitting
    if not simulated:
        return [solved] if solved else []
    tally = simulate(setting, simulated, trials, search, resumable=resumable)
    ratings = [_rating(name, row) for name, row in zip(simulated, tally, strict=True)]
    if solved:
        return [solved, *(replace(rating, gap_stderr=rating.stderr) for rating in ratings)]
    return [
        replace(rating, gap_stderr=_gap_stderr(tally[0], row) if ADAPTIVE in names else None)
        for rating, row in zip(ratings, tally, strict=True)
    ]


def _optimum(setting: Setting, deadline: Deadline) -> Rating | None:
    """The policy's rating where the exact search plays for it."""
    players, games = setting.players, setting.games
    if setting.truth == setting.model and is_quick(players, games, setting.model):
        solver = Solver(players, games, setting.model.reliability)
        with suppress(UnfinishedError):
            value = float(solver.estimate(Search(None, 1), deadline) * solver.players / players)
            return Rating(
                name=ADAPTIVE, games=games, value=value, stderr=0, mean_games=games, trials=0
            )
    return None


def _rating(name: str, row: Ints) -> Rating:
    value, stderr = success(row)
    return Rating(
        name=name,
        games=int(row[MOST_GAMES]),
        value=value,
        stderr=stderr,
        mean_games=float(row[GAMES_USED] / row[TRIALS]),
        trials=int(row[TRIALS]),
    )


def _gap_stderr(first: Ints, row: Ints) -> float:
    differ = (first[HITS] + row[HITS] - 2 * row[SHARED_HITS]) / row[TRIALS]
    gap = (first[HITS] - row[HITS]) / row[TRIALS]
    return sqrt(max(differ - gap**2, 0) / row[TRIALS])


def _curve(setting: Setting, trials: int, exact: bool, search: Search) -> list[Rating]:
    budgets = {setting.games * step // _CURVE_POINTS for step in range(1, _CURVE_POINTS)}
    names = tuple(name for name in FORMATS if name not in FIXED_LENGTH)
    return [
        rating
        for games in sorted(budgets - {setting.games})
        if not search.over
        for rating in rate_formats(
            replace(setting, games=games), names, -(-trials // 3), exact, search
        )
    ]


def _reach(
    setting: Setting, target: float, trials: int, exact: bool, search: Search
) -> tuple[list[Rating], list[Omission], list[Rating]]:
    """The least budget of each format that reaches the target, those that do not, and all tried."""
    order = FORMATS if search.workers > 1 else (*CLASSICS, ADAPTIVE)  # The policy takes longest.
    pieces = [(setting, name, target, trials, exact) for name in order]
    found = {}
    for piece, outcome in search.map(_least_budget, pieces):
        found[piece[1]] = outcome
        search.report(done=len(found) / len(pieces))
    ratings, omitted, points = [], [], []
    for name in FORMATS:
        tried, finished = found.get(name, ([], False))
        points += tried
        enough = [rating for rating in tried if rating.value >= target]
        least = min(enough, key=lambda rating: rating.games, default=None)
        if least and finished:
            ratings.append(least)
        elif not finished:
            known = f"; {least.games:,} games are enough" if least else ""
            omitted.append(Omission(name=name, reason=f"time ran out{known}"))
        elif tried:
            reason = f"reaches only {tried[-1].value:.1%}, in {tried[-1].games:,} games"
            omitted.append(Omission(name=name, reason=reason))
        else:
            omitted.append(_too_long(name, setting))
    return sorted(ratings, key=lambda rating: rating.games), omitted, points


def _least_budget(
    piece: tuple[Setting, str, float, int, bool], deadline: Deadline
) -> tuple[list[Rating], bool]:
    """Double the budget, then bisect. Returns the ratings made, and whether it ended in time."""
    setting, name, target, trials, exact = piece
    games = least_games(name, setting.players)
    if games is None:
        return [], True
    most = games if name in FIXED_LENGTH else max(limits.GAMES.most, games)
    if games > limits.GAMES.most:
        return [], True
    tried: list[Rating] = []
    short, enough = games - 1, None
    while True:
        rating = _judge(replace(setting, games=games), name, target, trials, exact, deadline)
        if rating is None:
            return tried, False
        tried.append(rating)
        short, enough = (short, games) if rating.value >= target else (games, enough)
        if short >= most or (enough is not None and enough - short <= max(1, _CLOSE * short)):
            return tried, True
        games = min(2 * games + 2, most) if enough is None else (short + enough) // 2


def _judge(
    setting: Setting, name: str, target: float, trials: int, exact: bool, deadline: Deadline
) -> Rating | None:
    """Rate a budget, on fewer trials if it clearly misses or clearly passes. None if too late."""
    if exact and name == ADAPTIVE and (solved := _optimum(setting, deadline)):
        return solved
    format = best_way(name, setting, deadline)
    hits = used = most = done = 0
    while done < trials:
        span = range(done, min(max(2 * done, _FIRST_LOOK), trials))
        outcomes = outcomes_of(setting, format, span, deadline)
        if len(outcomes) < len(span):
            return None
        hits, used = hits + outcomes[:, 0].sum(), used + outcomes[:, 1].sum()
        most, done = max(most, outcomes[:, 1].max()), span.stop
        if abs(hits - target * done) > _CLEAR * sqrt(target * (1 - target) * done):
            break
    return _rating(name, np.array([hits, used, most, 0, done]))
