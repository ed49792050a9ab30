"""`compare`: the adaptive policy beside the classic formats."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_float
from outplay.core.search import Search
from outplay.files.result import Result, TableColumns, timed
from outplay.tournament._formats.budgets import FIXED_LENGTH, FORMATS
from outplay.tournament._formats.monte_carlo import Setting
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

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ("name", "games", "mean_games", "value", "stderr", "trials")
_CURVE_POINTS = 6
_TARGET_TRIALS = 2000


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """`formats` are the best first. `curve` holds ratings at other budgets, for a plot."""

    command: ClassVar = "tournament compare"
    marks: ClassVar = {".csv": ",".join(_COLUMNS)}

    formats: tuple[Rating, ...]
    omitted: tuple[Omission, ...]
    curve: tuple[Rating, ...]
    players: int
    games: int | None
    target: float | None
    seed: int
    stop_reason: str | None = field(default=None, compare=False, repr=False)
    _rules: dict[str, str | None] = field(compare=False, repr=False)

    def to_columns(self) -> TableColumns:
        return {key: [getattr(rating, key) for rating in self.formats] for key in _COLUMNS}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_comparison

        return plot_comparison(self, ax)

    def _saved(self) -> dict[str, Any]:
        size = {"players": self.players, "games": self.games}
        return {"problem": {**size, **self._rules, "target": self.target}}


@timed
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
    """Rate the adaptive policy and the classic formats by Monte Carlo, on common random numbers.

    Parameters
    ----------
    players : int
        How many play.
    games, target : number
        Either a budget of games, or a chance of success for which to find the least budget.
    p, model
        As for `select`.
    trials, seed : int, optional
        How many tournaments to simulate, by default as their size allows, and the seed for them.
    exact : bool
        Let the exact search play for the policy where it is quick.
    curve : bool
        Rate smaller budgets too, for a plot.
    true_p, true_model : optional
        What decides the games, if it is not what the formats assume.
    time_limit, workers, control
        Seconds (None for no limit), pieces of work to run at once, and a `Control`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.compare(players=8, games=30, trials=1000).formats[0].name
    'adaptive'
    """
    if (games is None) == (target is None):
        raise InputError("give either `games` (a budget) or `target` (a chance to reach)", "games")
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
        stop_reason=control.reason if control else None,
        _rules={
            "p": str(assumed.p),
            "model": assumed.name,
            "true_p": None if true_p is None else str(truth.p),
            "true_model": true_model and truth.name,
        },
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
