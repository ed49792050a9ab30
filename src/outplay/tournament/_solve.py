"""`solve`: the best schedule, or honest bounds where the search cannot reach."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number
from outplay.core.result import status_of
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.files.result import SearchResult, timed
from outplay.tournament._describe import describe
from outplay.tournament._exact.bounds import chernoff_bound, knockout, upper_bound
from outplay.tournament._exact.non_adaptive import best_list
from outplay.tournament._exact.solver import Solver, positions_estimate
from outplay.tournament._formats.budgets import ADAPTIVE
from outplay.tournament._formats.monte_carlo import HITS, TRIALS, Setting, simulate, success
from outplay.tournament._model.rules import PUZZLE_P, Model, Pair, as_games, as_players, as_seed
from outplay.tournament._model.schedule import Schedule, Step, mirrored

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POSITIONS_A_SECOND = 1e6  # Generous: a search is skipped only if it has no hope.
_MOST_POSITIONS = 2e8
_LONG_SEARCH = 2e6
_FIRST_TRIALS = 1000
_BOUND_SECONDS = 0.3


@dataclass(frozen=True, kw_only=True)
class Solution(SearchResult[Fraction | float]):
    """The best schedule found, and its chance of crowning the best player.

    Past the reach of the search the play is the adaptive policy, and `schedule` is None:
    `estimate` and `stderr` are its simulated chance, and `value` is a lower confidence bound.
    `pairings` is the list of a fixed schedule.
    """

    command: ClassVar = "tournament solve"
    marks: ClassVar = {
        ".txt": r"(Game 1|Step 0): [A-Z]+ plays [A-Z]+\.(\n| If )|The champion is A\.\n\Z"
    }

    schedule: Schedule | None
    pairings: tuple[Pair, ...] | None = None
    estimate: float | None = None
    stderr: float | None = None
    trials: int | None = None
    seed: int | None = None
    p: Fraction
    _size: tuple[int, int]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"p": str(self.p)}

    def to_bytes(self, ending: str) -> bytes:
        if ending == ".txt":
            return "\n".join([*describe(self._reached()), ""]).encode()
        return super().to_bytes(ending)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.tournament.plot import plot_schedule

        return plot_schedule(self._reached(), ax)

    def _saved(self) -> dict[str, Any]:
        (players, games), fixed = self._size, self.pairings is not None
        return {"problem": {"players": players, "games": games, "p": str(self.p), "fixed": fixed}}

    def _reached(self) -> Schedule:
        if self.schedule is None:
            raise InputError("there is no schedule to write out: the search did not reach one")
        return self.schedule


@timed
def solve(
    players: Number,
    games: Number,
    *,
    p: Number = PUZZLE_P,
    fixed: bool = False,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Solution:
    """The schedule that most often crowns the best player, by expectimax with branch and bound.

    Parameters
    ----------
    players, games : int
        How many play, and the most games.
    p : number
        How often the stronger player wins.
    fixed : bool
        Set all pairings before the first game.
    seed : int
        For the simulation that stands in past the reach of the search.
    time_limit, workers, control
        Seconds (None for no limit), pieces of work to run at once, and a `Control`.

    Returns
    -------
    Solution

    References
    ----------
    The problem is from FiveThirtyEight's Riddler of 19 July 2019.

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.solve(players=4, games=4).value
    Fraction(38, 81)
    """
    model = Model.of("constant", p)
    setting = Setting(as_players(players), as_games(games), model, model, as_seed(seed))
    with Search(time_limit, workers, control) as search:
        if setting.players == 1 or not setting.games or model.p == Fraction(1, 2):
            blind = Fraction(1, setting.players)
            return replace(_solution(setting, (0,), blind, blind), pairings=() if fixed else None)
        if fixed:
            value, pairings, steps, proved = best_list(
                setting.players, setting.games, model.reliability, search
            )
            upper = value if proved or value == 1 else _upper(setting, search)
            return replace(_solution(setting, steps, value, upper), pairings=tuple(pairings))
        return _adaptive(setting, search)


def _solution(
    setting: Setting, steps: tuple[Step, ...] | None, lower: Fraction, upper: Fraction | float
) -> Solution:
    if steps is not None and setting.model.reversed:
        steps = mirrored(steps)
    p = setting.model.p
    return Solution(
        value=lower if steps is not None or lower == upper else float(lower),
        lower=lower,
        upper=upper,
        status=status_of(lower, Fraction(upper)),
        schedule=None if steps is None else Schedule(setting.players, setting.games, steps, p),
        p=p,
        _size=(setting.players, setting.games),
    )


def _upper(setting: Setting, search: Search) -> float:
    deadline = Deadline(max(min(search.remaining / 10, 3), _BOUND_SECONDS))
    return upper_bound(setting.players, setting.games, setting.model.reliability, deadline)


def _adaptive(setting: Setting, search: Search) -> Solution:
    players, games, p = setting.players, setting.games, setting.model.reliability
    positions, early = positions_estimate(players, games), None
    if positions < min(_MOST_POSITIONS, _POSITIONS_A_SECOND * search.workers * search.remaining):
        if positions > _LONG_SEARCH:  # Have a good answer ready for Ctrl-C.
            early = _by_policy(setting, _FIRST_TRIALS, search)
            search.report(lower=early.lower, upper=early.upper)
        solver = Solver(players, games, p)
        with suppress(UnfinishedError):
            steps, lower, upper = solver.solve(search, search.within(0.95 * search.remaining))
            share = Fraction(solver.players, players)
            return _solution(setting, steps, lower * share, upper * share)
    if early is not None and search.over:
        return early
    return _by_policy(setting, 2 * setting.usual_trials, search)


def _by_policy(setting: Setting, trials: int, search: Search) -> Solution:
    """The policy's simulated chance, or a knockout's exact one if that is surer to be higher."""
    steps, chance = knockout(setting.players, setting.games, setting.model.reliability)
    bracket = _solution(setting, steps, chance, _upper(setting, search))
    if search.over or bracket.status == "optimal":
        return bracket
    (row,) = simulate(setting, [ADAPTIVE], trials, search)
    lower = min(chernoff_bound(int(row[HITS]), int(row[TRIALS])), bracket.upper)
    if lower <= chance:
        return bracket
    estimate, stderr = success(row)
    return replace(
        bracket,
        value=lower,
        lower=lower,
        status="bounded",
        schedule=None,
        estimate=estimate,
        stderr=stderr,
        trials=int(row[TRIALS]),
        seed=setting.seed,
    )
