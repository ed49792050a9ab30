"""`reply`: the best guess against a crowd."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_choice, as_float, as_fraction, as_whole
from outplay.core.reading import Rejected
from outplay.core.result import SearchResult
from outplay.core.search import Search
from outplay.guess._best_response import payoffs
from outplay.guess._best_response.crowd import Crowd, Match, candidates, default_step
from outplay.guess._fit import fit
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.rules import TWO_THIRDS, Rules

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
class Reply(SearchResult[Fraction | float]):
    """The best `guess` among the multiples of `step`: the lowest, if several tie.

    `method` is "counted" (exact fractions), "transform" (exact but for rounding) or
    "simulated", which proves nothing. The status and the bounds are about all legal guesses:
    the multiples of a step that was given, or else every number in the range. `round` is the
    round that the rivals are drawn from, if the entries have rounds.
    """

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
    low: Fraction
    high: Fraction
    factor: Fraction
    step: Fraction
    curve: tuple[Chance, ...] = field(repr=False)
    _crowd: Crowd = field(repr=False, compare=False)

    @property
    def crowd(self) -> Crowd:
        return self._crowd


def reply(
    guesses: Any,
    players: Number,
    *,
    low: Number | None = None,
    high: Number | None = None,
    factor: Number = TWO_THIRDS,
    step: Number | None = None,
    against: str = "entries",
    trials: int | None = None,
    tolerance: float = 0.04,
    seed: int = 0,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Reply:
    """Each guess's expected share of the prize against `players - 1` independent rivals.

    They are drawn from `guesses`, or from the "level-k" or "poisson" model fitted to them.
    The answer is exact where that is feasible. Otherwise it is simulated until all standard
    errors are under `tolerance` times the best share. `trials` asks for just that many.
    """
    everyone = Guesses.of(guesses)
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
        low=rules.low,
        high=rules.high,
        factor=rules.factor,
        step=spacing,
        curve=chances,
        _crowd=match.crowd,
    )


def _crowd(guesses: Guesses, rules: Rules, against: str) -> Crowd:
    if against == "entries":
        return Crowd.of(guesses)
    fitted = fit(guesses, low=rules.low, high=rules.high, factor=rules.factor, draws=0)
    return Crowd.modelled(fitted.models[against.replace("-", "_")].chances.tolist(), rules)
