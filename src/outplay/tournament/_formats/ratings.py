"""Each format's chance of crowning the best player within a budget."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import sqrt

from outplay.core.arrays import Ints
from outplay.core.numbers import as_whole
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.tournament._exact.solver import Solver, is_quick
from outplay.tournament._formats.budgets import ADAPTIVE, least_games
from outplay.tournament._formats.monte_carlo import (
    GAMES_USED,
    HITS,
    MOST_GAMES,
    SHARED_HITS,
    TRIALS,
    Setting,
    simulate,
    success,
)
from outplay.tournament._model import limits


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


def as_trials(value: object) -> int:
    trials = as_whole(value, "trials", 1)
    limits.TRIALS.enforce(trials, "trials")
    return trials


def fits(name: str, setting: Setting) -> bool:
    least = least_games(name, setting.players)
    return least is not None and least <= setting.games


def too_long(name: str, setting: Setting) -> Omission:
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
    solved = solved_rating(setting, search) if exact and ADAPTIVE in names else None
    simulated = fitting[1:] if solved else fitting
    if not simulated:
        return [solved] if solved else []
    tally = simulate(setting, simulated, trials, search, resumable=resumable)
    ratings = [tallied_rating(name, row) for name, row in zip(simulated, tally, strict=True)]
    if solved:
        return [solved, *(replace(rating, gap_stderr=rating.stderr) for rating in ratings)]
    return [
        replace(rating, gap_stderr=_gap_stderr(tally[0], row) if ADAPTIVE in names else None)
        for rating, row in zip(ratings, tally, strict=True)
    ]


def solved_rating(setting: Setting, deadline: Deadline) -> Rating | None:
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


def tallied_rating(name: str, row: Ints) -> Rating:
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
