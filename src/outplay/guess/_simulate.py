"""Made-up contests on whole numbers: one level at a time, or a mix of levels over rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from fractions import Fraction
from math import ceil, floor
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_float, as_whole
from outplay.files.result import TableColumns, columns_of, timed
from outplay.guess._estimation.moments import MOST_TAU, hierarchy
from outplay.guess._model import limits
from outplay.guess._model.result import RuledResult
from outplay.guess._model.rules import EQUILIBRIUM, TWO_THIRDS, Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Mix: TypeAlias = Mapping[Any, Number] | Sequence[Number]

_SUMMED_AT_ONCE = 4096  # So many guesses of 1e15 still fit a 64-bit sum.


@dataclass(frozen=True)
class SimulatedLevel:
    """A contest of guesses from `floor` to `cap`. Of two that tie, `winning` is the lower."""

    level: int
    floor: int
    cap: int
    target: Fraction
    winning: int


@dataclass(frozen=True)
class SimulatedRound:
    round: int
    mean: Fraction
    target: Fraction
    winning: int


@dataclass(frozen=True, kw_only=True)
class _Simulated(RuledResult):
    command = "guess simulate"
    marks: ClassVar = {".csv": "level,floor,cap,target,winning|round,name,level,guess"}

    players: int
    low: int
    high: int
    seed: int
    _guesses: Ints = field(repr=False, compare=False)

    @property
    def guesses(self) -> Ints:
        """A row of guesses for each contest."""
        return self._guesses

    def _saved(self) -> dict[str, Any]:
        return self._problem() | {"guesses": self._guesses}


@dataclass(frozen=True, kw_only=True)
class Simulation(_Simulated):
    """A contest for each level of reasoning."""

    levels: tuple[SimulatedLevel, ...]

    def to_columns(self) -> TableColumns:
        header = ["level", "floor", "cap", "target", "winning"]
        return columns_of(header, list(map(astuple, self.levels)))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_simulation

        return plot_simulation(self, ax)


@dataclass(frozen=True, kw_only=True)
class MixSimulation(_Simulated):
    """`mix` holds the share asked for of each level, and `player_levels` those drawn."""

    mix: dict[int | str, float]
    noise: float
    adapt: float
    rounds: tuple[SimulatedRound, ...]
    _places: Ints = field(repr=False, compare=False)

    @property
    def player_levels(self) -> list[int | str]:
        levels = list(self.mix)
        return [levels[place] for place in self._places.tolist()]

    def to_columns(self) -> TableColumns:
        """Every guess, as a sheet that `score` and `fit` read."""
        rounds = len(self.rounds)
        return {
            "round": np.repeat(range(1, rounds + 1), self.players).tolist(),
            "name": [f"Player {player + 1}" for player in range(self.players)] * rounds,
            "level": self.player_levels * rounds,
            "guess": self._guesses.ravel().tolist(),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_mix

        return plot_mix(self, ax)


@timed
def simulate(
    *,
    levels: Number = 6,
    players: Number = 5000,
    low: Number = 1,
    high: Number = 10**9,
    factor: Number = TWO_THIRDS,
    seed: int = 0,
) -> Simulation:
    """Simulate a contest for each level r, with uniform guesses in the range times factor**r.

    Parameters
    ----------
    levels : int
        The deepest level.
    players : int
        How many play at each level. One more plays the equilibrium.
    low, high, factor : number
        The range of whole guesses, and the multiple of the mean that is the target.
    seed : int
        For the random guesses.

    Returns
    -------
    Simulation

    Examples
    --------
    >>> [contest.cap for contest in simulate(levels=2, high=90).levels]
    [90, 60, 40]
    """
    levels = as_whole(levels, "levels", 0)
    limits.SIMULATED_LEVELS.enforce(levels, "levels")
    rules, players, seed = _checked(low, high, factor, players, levels + 1, seed)
    random, contests = np.random.default_rng(seed), []
    guesses = np.full((levels + 1, players + 1), round(rules.limit), np.int64)
    for level, said in enumerate(guesses):
        cap = floor(rules.clamp(rules.high * rules.factor**level))
        least = min(ceil(rules.clamp(rules.low * rules.factor**level)), cap)
        said[:players] = random.integers(least, cap, players, endpoint=True)
        contests.append(SimulatedLevel(level, least, cap, *_outcome(said, rules)[1:]))
    return Simulation(
        levels=tuple(contests),
        players=players,
        low=int(rules.low),
        high=int(rules.high),
        factor=rules.factor,
        seed=seed,
        _guesses=guesses,
    )


@timed
def simulate_mix(
    mix: Mix | None = None,
    *,
    tau: Number | None = None,
    rounds: Number = 1,
    noise: Number | None = None,
    adapt: Number = 1,
    players: Number = 5000,
    low: Number = 1,
    high: Number = 10**9,
    factor: Number = TWO_THIRDS,
    seed: int = 0,
) -> MixSimulation:
    """Simulate players of mixed levels, who reason from an anchor: at first the range's middle.

    Parameters
    ----------
    mix : sequence or mapping, optional
        The shares of levels 0, 1, 2…, or a map from levels (and "equilibrium") to shares.
    tau : number, optional
        In place of `mix`, the mean level of a Poisson cognitive hierarchy.
    rounds, players : int
        How many there are.
    noise : number, optional
        The size of the normal errors of all but level 0, which is uniform about the anchor. By
        default 3% of the range.
    adapt : number
        The part of the way to a round's mean that the anchor then moves.
    low, high, factor, seed
        As for `simulate`.

    Returns
    -------
    MixSimulation

    Examples
    --------
    >>> played = simulate_mix([0, 1], rounds=2, noise=0, players=3, low=0, high=90)
    >>> played.guesses.tolist()
    [[30, 30, 30], [20, 20, 20]]
    """
    rounds = as_whole(rounds, "rounds", 1)
    limits.ROUNDS.enforce(rounds, "rounds")
    rules, players, seed = _checked(low, high, factor, players, rounds, seed)
    spread = 0.03 * float(rules.span) if noise is None else as_float(noise, "noise", 0, 1e18)
    pace, random = as_float(adapt, "adapt", 0, 1), np.random.default_rng(seed)
    shares, scales = _levels(mix, tau, rules)
    places = random.choice(len(shares), players, p=list(shares.values()))
    at_random = np.array([level == 0 for level in shares])[places]
    way = abs(float(rules.middle - rules.limit))
    guesses, anchor, played = np.empty((rounds, players), np.int64), float(rules.middle), []
    for number, said in enumerate(guesses, 1):
        aims = np.where(np.isnan(scales), float(rules.limit), anchor * scales)
        # Errors shrink with the anchor's distance from the limit, or no group would converge.
        error = spread * min(abs(anchor - rules.limit) / way, 1) if way else spread
        said[:] = _guess(aims[places], at_random, error, rules, random)
        played.append(SimulatedRound(number, *_outcome(said, rules)))
        anchor += pace * (float(played[-1].mean) - anchor)
    return MixSimulation(
        mix=shares,
        noise=spread,
        adapt=pace,
        rounds=tuple(played),
        players=players,
        low=int(rules.low),
        high=int(rules.high),
        factor=rules.factor,
        seed=seed,
        _guesses=guesses,
        _places=places,
    )


def _checked(
    low: Number, high: Number, factor: Number, players: Number, contests: int, seed: int
) -> tuple[Rules, int, int]:
    rules, players = Rules.of(low, high, factor, whole=True), as_whole(players, "players", 1)
    limits.SIMULATED_RANGE.enforce(int(max(-rules.low, rules.high)), "high")
    limits.SIMULATED_GUESSES.enforce(players * contests, "players")
    return rules, players, as_whole(seed, "seed", 0)


def _outcome(guesses: Ints, rules: Rules) -> tuple[Fraction, Fraction, int]:
    """The mean, the target and the lowest winning number."""
    totals = np.add.reduceat(guesses, range(0, len(guesses), _SUMMED_AT_ONCE))
    mean = Fraction(sum(totals.tolist()), len(guesses))
    target = rules.factor * mean
    under = guesses <= floor(rules.clamp(target))
    sides = [int(guesses[under].max())] if under.any() else []
    sides += [] if under.all() else [int(guesses[~under].min())]
    return mean, target, min(sides, key=lambda guess: abs(guess - target))


def _levels(
    mix: Mix | None, tau: Number | None, rules: Rules
) -> tuple[dict[int | str, float], Floats]:
    """Each level's share, and its guess as a multiple of the anchor (nan: the equilibrium)."""
    if (mix is None) == (tau is None):
        raise InputError("give either a mix of levels or a tau", "mix")
    if mix is None:
        shares, guesses = hierarchy(np.array([as_float(tau, "tau", 0, MOST_TAU)]), rules)
        return dict(enumerate(shares[0].tolist())), guesses[0] / float(rules.middle or 1)
    weights: dict[int | str, float] = {}
    for level, share in mix.items() if isinstance(mix, Mapping) else enumerate(mix):
        key = EQUILIBRIUM if level == EQUILIBRIUM else as_whole(level, "mix", 0)
        limits.SIMULATED_LEVELS.enforce(key if isinstance(key, int) else 0, "mix")
        weights[key] = weights.get(key, 0) + as_float(share, "mix", 0, 1e100)
    if not (total := sum(weights.values())):
        raise InputError("the mix needs a share above 0", "mix")
    scales = [np.nan if k == EQUILIBRIUM else min(rules.factor ** int(k), 1e30) for k in weights]
    return {k: weight / total for k, weight in weights.items()}, np.array(scales, np.float64)


def _guess(
    aims: Floats,
    at_random: Flags,
    noise: float,
    rules: Rules,
    random: np.random.Generator,
) -> Floats:
    """Whole guesses: uniform on the widest span about the aim, or normal and stopped at an end."""
    low, high = float(rules.low), float(rules.high)
    aims = np.clip(aims, low, high)
    reach = np.minimum(aims - low, high - aims) + 0.5
    errors = np.where(at_random, random.uniform(-reach, reach), random.normal(0, noise, len(aims)))
    return np.asarray(np.clip(np.rint(aims + errors), low, high))
