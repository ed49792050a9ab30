"""The equilibrium of the game itself: mixed strategies that no reply can exploit."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.blotto._equilibrium.mixed_strategy import Mix
from outplay.blotto._model import limits
from outplay.blotto._model.proofs import default_tolerance, saved_proof
from outplay.blotto._model.rules import OBJECTIVES, Deployment, Rules, as_army, castle_columns
from outplay.core.arrays import Array
from outplay.core.control import Control
from outplay.core.numbers import Number, as_choice, as_float, as_whole
from outplay.core.result import plain, status_of
from outplay.core.search import Search
from outplay.files.result import SearchResult, TableColumns, timed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Play:
    """One deployment of a mixed strategy."""

    deployment: Deployment
    probability: float


class Sample(list[Deployment]):
    """Entries drawn from a strategy: a list, with the `seed` that draws them again."""

    seed: int


@dataclass(frozen=True, kw_only=True)
class Equilibrium(SearchResult[float]):
    """`strategy` gets at least `lower` against anything, and nothing gets more than `upper`
    against `rival_strategy`. `value` is what the one gets against the other.

    No reply to either strategy gains more than `reply_gain` over that, by proof. The best reply
    that was found gains `reply_gain_found`.
    """

    command: ClassVar[str] = "blotto solve"
    marks: ClassVar[Mapping[str, str]] = {".csv": r"probability(,Castle \d+)+"}

    objective: str
    soldiers: int
    against: int
    castles: tuple[Fraction, ...]
    tolerance: float
    reply_gain: float
    reply_gain_found: float
    strategy: tuple[Play, ...]
    rival_strategy: tuple[Play, ...]
    _trees: tuple[Array | str, ...] = field(compare=False, repr=False)
    _drawn: Sample | None = None

    @property
    def drawn(self) -> Sample | None:
        """The entries that `solve` was asked to draw."""
        return self._drawn

    def sample(
        self, count: Number = 1, *, seed: Number | None = None, rival: bool = False
    ) -> Sample:
        """Draw entries from `strategy`, or the `rival`'s. Without a `seed`, a fresh one is used."""
        size, drawn = _as_size(count), Sample()
        drawn.seed = _as_seed(seed)
        plays = self.rival_strategy if rival else self.strategy
        random = np.random.default_rng(drawn.seed)
        chosen = random.choice(len(plays), size, p=[play.probability for play in plays])
        drawn.extend(plays[index].deployment for index in chosen)
        return drawn

    def to_dict(self) -> dict[str, Any]:
        found, drawn = super().to_dict(), self._drawn
        return found if drawn is None else found | {"sample": plain(drawn), "seed": drawn.seed}

    def to_columns(self) -> TableColumns:
        """The entries `drawn`, or else `strategy`, which `reply` reads as a weighted field."""
        if self._drawn:
            return castle_columns(self._drawn)
        chances: TableColumns = {"probability": [play.probability for play in self.strategy]}
        return chances | castle_columns([play.deployment for play in self.strategy])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The chance of each count at each castle."""
        from outplay.blotto.plot import plot_equilibrium

        return plot_equilibrium(self, ax)

    def _saved(self) -> Mapping[str, Any]:
        armies = {"soldiers": self.soldiers, "against": self.against}
        terms = [self.objective, self.soldiers, self.against, *self.castles]
        numbers: list[Any] = [[self.lower, self.upper, self.tolerance]]
        for plays in (self.strategy, self.rival_strategy):
            numbers += [[play.deployment for play in plays], [play.probability for play in plays]]
        problem = armies | {"castles": list(map(str, self.castles))}
        return {"problem": problem, **saved_proof(terms, numbers, self._trees)}


@timed
def solve(
    soldiers: Number = 100,
    castles: Iterable[Number] | None = None,
    *,
    against: Number | None = None,
    objective: str = "points",
    tolerance: Number | None = None,
    sample: Number | None = None,
    seed: Number | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Equilibrium:
    """Find a Nash equilibrium: mixed strategies that no reply can exploit.

    Parameters
    ----------
    soldiers, against : int
        Our army and the rival's, which by default is as large.
    castles : sequence of numbers or "equal", optional
        The castles' worths. By default there are ten, worth 1 to 10.
    objective : {"points", "wins"}
        Our points minus the rival's, or our chance of winning minus that of losing.
    tolerance : float, optional
        The gap between the bounds that counts as optimal: 1e-7, and for points more in
        proportion if the castles are worth over 100 in all.
    sample : int, optional
        How many entries to draw from the strategy, into `drawn`.
    seed : int, optional
        Repeats an earlier draw. By default it is fresh, and `drawn.seed` gives it.
    time_limit, workers, control
        As in `reply`.

    Returns
    -------
    Equilibrium

    References
    ----------
    Behnezhad, Dehghani, Derakhshan, Hajiaghayi and Seddighin, *Faster and Simpler Algorithm for
    Optimal Strategies of Blotto Game*, 2017, for points. McMahan, Gordon and Blum's double
    oracle, 2003, for wins.

    Examples
    --------
    >>> from outplay import blotto
    >>> round(blotto.solve(10, [1, 2, 3], against=8).value, 6)
    1.166667
    """
    rules = Rules.of(soldiers, castles)
    armies = rules.soldiers, rules.soldiers if against is None else as_army(against, "against")
    objective = as_choice(objective, "objective", OBJECTIVES)
    for name, army in zip(("soldiers", "against"), armies, strict=True):
        limits.EQUILIBRIUM_SOLDIERS.enforce(army, name)
        limits.EQUILIBRIUM_CELLS.enforce(army * len(rules.castles), name)
    worths = [float(worth) for worth in rules.castles]
    usual = default_tolerance(objective, rules.castles)
    within = usual if tolerance is None else as_float(tolerance, "tolerance", 0)
    size, seed = None if sample is None else _as_size(sample), _as_seed(seed)
    unequal = armies[0] != armies[1]
    with Search(time_limit, workers, control) as search:
        if objective == "points":
            from outplay.blotto._equilibrium.column_generation import expected_lead, solve_points

            ours, theirs = solve_points(search, *armies, worths, within)
            value = expected_lead(ours.mix, theirs.mix, worths) if unequal else 0.0
        else:
            from outplay.blotto._equilibrium.double_oracle import expected_result, solve_wins

            ours, theirs = solve_wins(search, *armies, rules.whole_worths, within)
            value = expected_result(ours.mix, theirs.mix, rules.whole_worths) if unequal else 0.0
    lower, upper = min(value, -ours.concedes), max(value, theirs.concedes)
    sides = (ours, theirs) if unequal else (ours,)
    found = Equilibrium(
        value=value,
        lower=lower,
        upper=upper,
        status=status_of(lower, upper, within),
        objective=objective,
        soldiers=armies[0],
        against=armies[1],
        castles=rules.castles,
        tolerance=within,
        reply_gain=max(value - lower, upper - value),
        reply_gain_found=max(0.0, ours.found + value, theirs.found - value),
        strategy=_plays(ours.mix),
        rival_strategy=_plays(theirs.mix),
        _trees=tuple(side.tree for side in sides if side.tree is not None),
    )
    return found if size is None else replace(found, _drawn=found.sample(size, seed=seed))


def _as_seed(seed: Number | None) -> int:
    """A fresh seed has as many bits as every reader of JSON keeps."""
    return secrets.randbits(53) if seed is None else as_whole(seed, "seed", 0)


def _as_size(count: Number) -> int:
    size = as_whole(count, "sample", 0)
    limits.SAMPLE.enforce(size, "sample")
    return size


def _plays(mix: Mix) -> tuple[Play, ...]:
    return tuple(map(Play, map(tuple, mix.deployments.tolist()), mix.chances.tolist()))
