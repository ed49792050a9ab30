"""`reply`: the best guess against a crowd."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice, as_float, as_fraction, as_whole
from outplay.core.reading import Rejected
from outplay.core.search import Search
from outplay.files.result import SearchResult, TableColumns, columns_of, timed
from outplay.guess._best_response import payoffs
from outplay.guess._best_response.crowd import Crowd, Match, candidates, default_step
from outplay.guess._fit import fit
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.result import RuledResult
from outplay.guess._model.rules import Rules
from outplay.guess.io import GuessesLike, as_guesses

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CROWDS = ("entries", "level-k", "poisson")


@dataclass(frozen=True)
class Chance:
    """A guess's expected share of the prize, and its standard error if it was simulated."""

    guess: Fraction
    value: Fraction | float
    stderr: float | None

    def to_dict(self) -> dict[str, Any]:
        exact = {"exact": str(self.value)} if isinstance(self.value, Fraction) else {}
        return {"guess": self.guess, "value": self.value, "stderr": self.stderr} | exact


@dataclass(frozen=True, kw_only=True)
class Reply(RuledResult, SearchResult[Fraction | float]):
    """The best `guess` among the multiples of `step`: the lowest, if several tie.

    `method` is "counted" (exact fractions), "transform" (exact but for rounding) or
    "simulated", which proves nothing. The status and the bounds are about all legal guesses:
    the multiples of a step that was given, or else every number in the range. `round` is the
    round that the rivals are drawn from, if the entries have rounds.
    """

    command = "guess reply"
    marks: ClassVar = {".csv": "guess,value,stderr"}

    guess: Fraction
    stderr: float | None
    method: str
    trials: int | None
    seed: int
    players: int
    against: str
    entries: int
    round: str | None
    rejected: tuple[Rejected, ...]
    step: Fraction
    curve: tuple[Chance, ...] = field(repr=False)
    _crowd: Crowd = field(repr=False, compare=False)
    _any_number: bool = field(repr=False)

    @property
    def crowd(self) -> Crowd:
        return self._crowd

    def to_columns(self) -> TableColumns:
        rows = [(chance.guess, chance.value, chance.stderr) for chance in self.curve]
        return columns_of(["guess", "value", "stderr"], rows)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_reply

        return plot_reply(self, ax)

    def _saved(self) -> dict[str, Any]:
        crowd = {"values": list(map(str, self._crowd.values)), "counts": self._crowd.counts}
        legal = {"step": str(self.step), "any_number": self._any_number}
        return self._problem(players=self.players, **legal, **crowd)


@timed
def reply(
    guesses: GuessesLike,
    players: Number,
    *,
    low: Number | None = None,
    high: Number | None = None,
    factor: Number | None = None,
    step: Number | None = None,
    against: str = "entries",
    trials: Number | None = None,
    tolerance: Number = 0.04,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """The best response to a crowd, and every guess's expected share of the prize.

    The shares are exact where that is feasible, and else found by Monte Carlo simulation.

    Parameters
    ----------
    guesses : numbers, path, Source, a list of files, or Guesses
        A float stands for its shortest decimal. For a file's options, see `io.read_guesses`.
    players : int
        How many play. All but oneself are drawn independently from the first round of `guesses`.
    low, high, factor : number
        The range of guesses, and the multiple of the mean that is the target. By default they are
        those that the guesses were read under, or 0 to 100 and 2/3.
    step : number, optional
        The legal guesses are its multiples and the ends of the range. Without it every number is
        legal but only a grid is tried, as a rule of whole numbers, so the status is `heuristic`.
    against : {"entries", "level-k", "poisson"}
        Draw rivals from the guesses, or from a model that is fitted to them.
    trials, tolerance, seed : number
        Simulate just `trials` contests; or else, if need be, until all standard errors are under
        `tolerance` times the best share.
    time_limit, workers, control
        Seconds (None for no limit), pieces of work at once, and a `Control` to watch or stop it.

    Returns
    -------
    Reply

    Examples
    --------
    >>> found = reply([10, 22, 33, 50], players=3, step=1)
    >>> found.value, found.status
    (Fraction(11, 16), 'optimal')
    """
    everyone = as_guesses(guesses, low, high)
    rules, players = everyone.rules(low, high, factor), as_whole(players, "players", 2)
    limits.RIVALS.enforce(players, "players")
    trials = None if trials is None else as_whole(trials, "trials", 2)
    limits.TRIALS.enforce(trials or 0, "trials")
    seed, tolerance = as_whole(seed, "seed", 0), as_float(tolerance, "tolerance", 1e-6)
    first, entered = next(iter(everyone.rounds().items()))
    against = as_choice(against, "against", CROWDS)
    spacing = default_step(entered, rules) if step is None else as_fraction(step, "step")
    if spacing <= 0:
        raise InputError(f"step must be above 0, not {spacing}", "step")
    tried = candidates(rules, spacing)
    with Search(time_limit, workers, control) as search:
        match = Match(_crowd(entered, rules, against), tried, players, rules.factor)
        curve = (
            None if trials else payoffs.counted(match, search) or payoffs.transformed(match, search)
        )
        curve = curve or payoffs.sampled(match, search, seed, trials, tolerance)
    stderrs: Sequence[float | None] = curve.stderrs or [None] * len(tried)
    chances = tuple(map(Chance, tried, curve.values, stderrs))
    best = max(chances, key=lambda chance: chance.value)
    # With no step given any number is legal, and one between those tried may do better.
    proven = curve.stderrs is None and (
        step is not None or (curve.method, best.value) == ("counted", 1)
    )
    return Reply(
        value=best.value,
        lower=best.value if curve.stderrs is None else 0.0,
        upper=best.value if proven else 1.0,
        status="optimal" if proven else "heuristic",
        guess=best.guess,
        stderr=best.stderr,
        method=curve.method,
        trials=curve.trials,
        seed=seed,
        players=players,
        against=against,
        entries=len(entered),
        round=None if everyone.round_heading is None else first,
        rejected=entered.read.rejected,
        read=entered.read,
        step=spacing,
        curve=chances,
        _crowd=match.crowd,
        _any_number=step is None,
        **vars(rules),
    )


def _crowd(guesses: Guesses, rules: Rules, against: str) -> Crowd:
    if against == "entries":
        return Crowd.of(guesses)
    fitted = fit(guesses, low=rules.low, high=rules.high, factor=rules.factor, draws=0)
    return Crowd.modelled(fitted.models[against.replace("-", "_")].chances.tolist(), rules)
