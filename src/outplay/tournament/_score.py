"""`score`: the chance that a schedule or a format crowns the best player."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.core.reading import Reading
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.files.result import Result, timed
from outplay.files.source import File, Source
from outplay.tournament._exact.bounds import knockout_chance
from outplay.tournament._exact.rational import Posterior, schedule_chance
from outplay.tournament._formats.budgets import as_format, find_format, least_games, usual_games
from outplay.tournament._formats.monte_carlo import Setting
from outplay.tournament._formats.ratings import as_trials, fits, rate_formats
from outplay.tournament._model.limits import LINKED, POSITIONS
from outplay.tournament._model.rules import (
    PUZZLE_P,
    Model,
    Position,
    as_games,
    as_players,
    as_seed,
    involved,
)
from outplay.tournament._model.schedule import Schedule
from outplay.tournament.io import read_schedule

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Score(Result):
    """`value` is a Fraction if it is exact. If not, it has a `stderr`, from `trials` trials."""

    command: ClassVar = "tournament score"

    value: Fraction | float
    players: int
    games: int
    p: Fraction
    stderr: float | None = None
    trials: int | None = None
    seed: int | None = None
    stop_reason: str | None = field(default=None, compare=False, repr=False)
    _play: Schedule | str
    _model: str = "constant"

    @property
    def exact(self) -> Fraction | None:
        return self.value if isinstance(self.value, Fraction) else None

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict() | {"p": str(self.p)}
        found["exact"] = None if self.exact is None else str(self.exact)
        return {key: value for key, value in found.items() if value is not None}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_schedule

        return super().plot(ax) if isinstance(self._play, str) else plot_schedule(self._play, ax)

    def _saved(self) -> dict[str, Any]:
        problem = {"players": self.players, "games": self.games, "p": str(self.p)}
        problem["model"] = self._model
        if isinstance(self._play, str):
            return {"problem": problem | {"format": self._play}}
        return {"problem": problem, "schedule": self._play}


@timed
def score(
    schedule: Schedule | Mapping[str, object] | File,
    players: Number | None = None,
    *,
    games: Number | None = None,
    p: Number | None = None,
    model: str = "constant",
    trials: Number | None = None,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Score:
    """The chance that a schedule, or a format such as knockout or Swiss, crowns the best player.

    Schedules and the knockout are scored exactly, and other formats by Monte Carlo simulation.

    Parameters
    ----------
    schedule : Schedule, mapping, path or str
        A schedule, its plain form, a saved file or its content; or the name of a format.
    players, games : int, optional
        How many play, and the most games: by default the schedule's, or the format's usual length.
    p : number, optional
        How often the stronger player wins: by default the schedule's own, or else 2/3.
    model, trials, seed, time_limit, workers, control
        As for `compare`.

    Returns
    -------
    Score

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.score("knockout", players=4).value
    Fraction(4, 9)
    """
    budget = None if games is None else as_games(games)
    if not isinstance(schedule, str) or _names_a_file(schedule):
        checked, read = _as_schedule(schedule)
        own = PUZZLE_P if checked.p is None else checked.p
        found = _score_schedule(checked, players, budget, Model.of(model, own if p is None else p))
        return replace(found, read=read)
    rules = Model.of(model, PUZZLE_P if p is None else p)
    name = as_format(schedule)
    if players is None:
        raise InputError(f"say how many players play the format {name}", "players")
    entrants = as_players(players, 1 if name == "knockout" and rules.constant else 2)
    least = least_games(name, entrants)
    if least is None:
        raise InputError(f"{name} needs more than {entrants} players", "players")
    budget = usual_games(name, entrants) if budget is None else budget
    if budget is None:
        raise InputError(f"say how many games the format {name} may use", "games")
    setting = Setting(entrants, as_games(budget), rules, rules, as_seed(seed))
    if not fits(name, setting):
        raise InputError(f"{name} needs {least:,} games for {entrants:,} players", "games")
    if name == "knockout" and rules.constant:
        return Score(
            value=knockout_chance(entrants, rules.p),
            players=entrants,
            games=least,
            p=rules.p,
            _play=name,
        )
    count = setting.usual_trials if trials is None else as_trials(trials)
    with Search(time_limit, workers, control) as search:
        (rating,) = rate_formats(setting, (name,), count, True, search)
    return Score(
        value=rating.value,
        players=entrants,
        games=rating.games,
        p=rules.p,
        stderr=rating.stderr,
        trials=rating.trials,
        seed=setting.seed,
        stop_reason=control.reason if control else None,
        _play=name,
        _model=rules.name,
    )


def _names_a_file(text: str) -> bool:
    like_one = text == "-" or os.path.exists(text) or not set(text).isdisjoint("./\\")
    return like_one and find_format(text) is None


def _as_schedule(given: Schedule | Mapping[str, object] | File) -> tuple[Schedule, Reading]:
    if isinstance(given, Schedule):
        return replace(read_schedule(given.to_dict()), p=given.p), Reading()
    if isinstance(given, Mapping):
        return read_schedule(given), Reading()
    if not isinstance(given, str | os.PathLike | Source):
        raise InputError("schedule must be a schedule, a file or the name of a format", "schedule")
    source = Source.of(given)
    return read_schedule(source), Reading(path=source.path)


def _score_schedule(
    schedule: Schedule, players: Number | None, games: int | None, model: Model
) -> Score:
    if not model.constant:
        raise InputError("a schedule is scored under the constant model only", "model")
    entrants = schedule.players if players is None else as_players(players)
    if entrants < schedule.players:
        raise InputError(
            f"the schedule is for {schedule.players} players, not {entrants}", "players"
        )
    if games is not None and games < schedule.games:
        raise InputError(f"the schedule is for {schedule.games} games, not {games}", "games")
    try:
        chance = schedule_chance(schedule.steps, _Limited(schedule.players, model.p), Deadline())
    except UnfinishedError:
        raise POSITIONS.passed("schedule") from None
    value = chance * schedule.players / entrants
    return Score(value=value, players=entrants, games=schedule.games, p=model.p, _play=schedule)


class _Limited(Posterior):
    """A user's schedule, unlike a search's, may link more players than can be weighed."""

    def _orders_of_involved(self, position: Position) -> int:
        LINKED.enforce(len(involved(position)), "schedule")
        POSITIONS.enforce(len(self._orders), "schedule")
        return super()._orders_of_involved(position)
