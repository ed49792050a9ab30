"""`score`: the chance that a schedule or a format crowns the best player."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.core.result import Result
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.tournament._exact.bounds import knockout_chance
from outplay.tournament._exact.rational import Posterior, schedule_chance
from outplay.tournament._formats.budgets import as_format, least_games, usual_games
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
from outplay.tournament.io._schedules import as_schedule


@dataclass(frozen=True, kw_only=True)
class Score(Result):
    """`value` is a Fraction if it is exact. If not, it has a `stderr`, from `trials` trials."""

    value: Fraction | float
    players: int
    games: int
    p: Fraction
    stderr: float | None = None
    trials: int | None = None
    seed: int | None = None

    @property
    def exact(self) -> Fraction | None:
        return self.value if isinstance(self.value, Fraction) else None

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict() | {"p": str(self.p)}
        found["exact"] = None if self.exact is None else str(self.exact)
        return {key: value for key, value in found.items() if value is not None}


def score(
    schedule: Schedule | Mapping[str, Any] | str,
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
    """Score a schedule (or its plain form, or a saved file's content), or a format by name.

    Schedules and the knockout are scored exactly. Other formats are simulated, within `games`
    if that is given and otherwise at their usual length. `p` is by default the schedule's own,
    or else 2/3.
    """
    budget = None if games is None else as_games(games)
    if not isinstance(schedule, str):
        checked = as_schedule(schedule)
        own = PUZZLE_P if checked.p is None else checked.p
        return _score_schedule(checked, players, budget, Model.of(model, own if p is None else p))
    rules = Model.of(model, PUZZLE_P if p is None else p)
    name = as_format(schedule)
    if players is None:
        raise InputError(f"say how many players play the format {name}", "players")
    field = as_players(players, 1 if name == "knockout" and rules.constant else 2)
    least = least_games(name, field)
    if least is None:
        raise InputError(f"{name} needs more than {field} players", "players")
    budget = usual_games(name, field) if budget is None else budget
    if budget is None:
        raise InputError(f"say how many games the format {name} may use", "games")
    setting = Setting(field, as_games(budget), rules, rules, as_seed(seed))
    if not fits(name, setting):
        raise InputError(f"{name} needs {least:,} games for {field:,} players", "games")
    if name == "knockout" and rules.constant:
        return Score(value=knockout_chance(field, rules.p), players=field, games=least, p=rules.p)
    count = setting.usual_trials if trials is None else as_trials(trials)
    with Search(time_limit, workers, control) as search:
        (rating,) = rate_formats(setting, (name,), count, True, search)
    return Score(
        value=rating.value,
        players=field,
        games=rating.games,
        p=rules.p,
        stderr=rating.stderr,
        trials=rating.trials,
        seed=setting.seed,
    )


def _score_schedule(
    schedule: Schedule, players: Number | None, games: int | None, model: Model
) -> Score:
    if not model.constant:
        raise InputError("a schedule is scored under the constant model only", "model")
    field = schedule.players if players is None else as_players(players)
    if field < schedule.players:
        raise InputError(f"the schedule is for {schedule.players} players, not {field}", "players")
    if games is not None and games < schedule.games:
        raise InputError(f"the schedule is for {schedule.games} games, not {games}", "games")
    try:
        chance = schedule_chance(schedule.steps, _Limited(schedule.players, model.p), Deadline())
    except UnfinishedError:
        raise POSITIONS.passed("schedule") from None
    value = chance * schedule.players / field
    return Score(value=value, players=field, games=schedule.games, p=model.p)


class _Limited(Posterior):
    """A user's schedule, unlike a search's, may link more players than can be weighed."""

    def _orders_of_involved(self, position: Position) -> int:
        LINKED.enforce(len(involved(position)), "schedule")
        POSITIONS.enforce(len(self._orders), "schedule")
        return super()._orders_of_involved(position)
