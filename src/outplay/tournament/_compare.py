"""`compare`: the adaptive policy beside the classic formats."""

from dataclasses import dataclass, replace

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_float
from outplay.core.result import Result
from outplay.core.search import Search
from outplay.tournament._formats.budgets import FIXED_LENGTH, FORMATS
from outplay.tournament._formats.monte_carlo import (
    Setting,
)
from outplay.tournament._formats.ratings import (
    Omission,
    Rating,
    as_trials,
    fits,
    rate_formats,
    too_long,
)
from outplay.tournament._formats.sample_size import least_budgets
from outplay.tournament._model.rules import PUZZLE_P, Model, as_games, as_players, as_seed

_CURVE_POINTS = 6
_TARGET_TRIALS = 2000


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
    assumed = Model.of(model, p)
    truth = Model.of(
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
            omitted = [too_long(name, setting) for name in FORMATS if not fits(name, setting)]
        else:
            ratings, omitted, points = least_budgets(
                setting, goal, count or _TARGET_TRIALS, exact, search
            )
    return Comparison(
        formats=tuple(ratings),
        omitted=tuple(omitted),
        curve=tuple(sorted(points, key=lambda rating: (rating.name, rating.games))),
        players=setting.players,
        games=None if games is None else budget,
        target=goal,
        seed=setting.seed,
    )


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
