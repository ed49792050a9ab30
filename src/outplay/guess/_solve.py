"""`solve`: equilibria and iterated dominance, beside the textbook's argument."""

from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import zip_longest
from math import floor
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.numbers import Number, as_whole
from outplay.core.wording import counted
from outplay.files.result import TableColumns, columns_of, timed
from outplay.guess._model.result import RuledResult
from outplay.guess._model.rules import TWO_THIRDS, Rules
from outplay.guess._theory.dominance import LISTED_ROUNDS, delete_dominated
from outplay.guess._theory.equilibria import split_count, split_profiles, unanimous

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONG_RUN = 20
_LISTED_GUESSES = 200_000
_LISTED_PLAYERS = 100


@dataclass(frozen=True, kw_only=True)
class Solution(RuledResult):
    """The theory of one game. A run of more than 20 numbers is given as a `range`.

    `equilibria` holds each k for which "all say k" is an equilibrium. `pure_equilibria`
    holds every pure equilibrium as a sorted profile, or is None where they are too long to
    list. `bounds` holds the lowest and highest survivor after each round that deletes
    something, and `textbook` the bound that the factor moves; both stop at 100,000 rounds.
    """

    command = "guess solve"
    marks: ClassVar = {".csv": "round,lowest,highest,textbook"}

    players: int
    low: int
    high: int
    equilibria: tuple[int | range, ...]
    pure_equilibria: tuple[tuple[int, ...], ...] | None
    pure_equilibria_count: int
    rounds: int
    bounds: tuple[tuple[int, int], ...]
    survivors: tuple[int | range, ...]
    textbook_rounds: int
    textbook: tuple[float, ...]

    def to_dict(self) -> dict[str, Any]:
        runs = {"equilibria": self.equilibria, "survivors": self.survivors}
        return RuledResult.to_dict(replace(self, equilibria=(), survivors=())) | {
            key: [k if isinstance(k, int) else {"from": k[0], "to": k[-1]} for k in items]
            for key, items in runs.items()
        }

    def to_columns(self) -> TableColumns:
        pairs = enumerate(zip_longest(self.bounds, self.textbook), 1)
        rows = [[number, *(ends or (None, None)), bound] for number, (ends, bound) in pairs]
        return columns_of(["round", "lowest", "highest", "textbook"], rows)

    def describe(self) -> list[str]:
        """For people: a sentence on the equilibria, and one on dominance."""
        alike = sum(1 if isinstance(k, int) else k.stop - k.start for k in self.equilibria)
        others, said = self.pure_equilibria_count - alike, _runs(self.equilibria)
        equilibria = f"All saying k is an equilibrium for k = {said}. "
        if others:
            equilibria += f"Pairs of different guesses give {others:,} more."
        elif alike > 1:
            equilibria += "There is no other pure equilibrium."
        else:
            only = f"The only pure equilibrium: all say {said}."
            equilibria = only if alike else "There is no pure equilibrium."
        deletion = "No guess is weakly dominated."
        if self.rounds:
            rounds, left = counted(self.rounds, "round"), _runs(self.survivors)
            deletion = f"Deleting weakly dominated guesses takes {rounds} and leaves {left}."
        if self.textbook_rounds:
            deletion += f" The textbook's bound takes {self.textbook_rounds:,}."
        return [equilibria, deletion]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_solution

        return plot_solution(self, ax)

    def _saved(self) -> dict[str, Any]:
        return self._problem(players=self.players)


@timed
def solve(
    players: Number, *, low: Number = 1, high: Number = 10**9, factor: Number = TWO_THIRDS
) -> Solution:
    """Every pure Nash equilibrium, and iterated weak dominance, exactly, for whole guesses.

    The cost does not grow with the players, and only with the logarithm of the range.

    Parameters
    ----------
    players : int
        How many play.
    low, high, factor : number
        The range of whole guesses, and the multiple of the mean that is the target.

    Returns
    -------
    Solution

    Examples
    --------
    >>> solution = solve(5000)
    >>> solution.equilibria, solution.rounds
    ((1,), 50)
    """
    rules = Rules.of(low, high, factor, whole=True)
    players = as_whole(players, "players", 1)
    runs, deletion = unanimous(rules, players), delete_dominated(rules, players)
    count = sum(run.stop - run.start for run in runs) + split_count(rules, players)
    profiles = None
    if players <= _LISTED_PLAYERS and count * players <= _LISTED_GUESSES:
        alike = [(k,) * players for run in runs for k in run]
        profiles = tuple(sorted(alike + split_profiles(rules, players)))
    start, textbook_rounds = _textbook(rules)
    ratio = float(rules.factor)
    return Solution(
        players=players,
        low=int(rules.low),
        high=int(rules.high),
        factor=rules.factor,
        equilibria=_spelt_out(runs),
        pure_equilibria=profiles,
        pure_equilibria_count=count,
        rounds=deletion.rounds,
        bounds=tuple(deletion.bounds),
        survivors=_spelt_out(deletion.survivors),
        textbook_rounds=textbook_rounds,
        textbook=tuple(
            start * ratio ** (r + 1) for r in range(min(textbook_rounds, LISTED_ROUNDS))
        ),
    )


def _runs(items: tuple[int | range, ...]) -> str:
    return ", ".join(f"{k:,}" if isinstance(k, int) else f"{k[0]:,} to {k[-1]:,}" for k in items)


def _spelt_out(runs: list[range]) -> tuple[int | range, ...]:
    items: list[int | range] = []
    for run in runs:
        items.extend([run] if run.stop - run.start > _LONG_RUN else run)
    return tuple(items)


def _textbook(rules: Rules) -> tuple[int, int]:
    """The end that the textbook multiplies by the factor each round, and how many rounds it
    takes to pass the other end. On the way to zero, it stops once it is below 1."""
    near, far = sorted((rules.low, rules.high), key=abs)
    one_sign = near * far > 0
    if rules.factor < 1 and far != near:
        return int(far), _steps_past(abs(far / near if one_sign else far), 1 / rules.factor)
    if rules.factor > 1 and far != near and one_sign:
        return int(near), _steps_past(far / near, rules.factor)
    return int(far), 0


def _steps_past(goal: Fraction, ratio: Fraction) -> int:
    """The least r with ratio**r > goal, for ratio > 1 and goal >= 1."""
    with localcontext(prec=40 if ratio > 1.001 else 200):
        above, below = ((Decimal(x.numerator) / x.denominator).ln() for x in (goal, ratio))
        steps = above / below
    if steps > 2_000:  # So high a power is too long a fraction to equal the goal.
        return floor(steps) + 1
    nearest = round(steps)
    return nearest if ratio**nearest > goal else nearest + 1
