"""The equilibrium of the game itself: mixed strategies that no reply can exploit."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay.blotto import limits
from outplay.blotto.mixes import Mix
from outplay.blotto.rules import OBJECTIVES, Deployment, Rules, as_army
from outplay.core.control import Control
from outplay.core.numbers import Number, as_choice, as_float, as_whole
from outplay.core.result import SearchResult, status_of
from outplay.core.search import Search

_TOLERANCE = 1e-7
_USUAL_WORTH = 100


@dataclass(frozen=True)
class Play:
    """One deployment of a mixed strategy."""

    deployment: Deployment
    probability: float


@dataclass(frozen=True, kw_only=True)
class Equilibrium(SearchResult[float]):
    """`strategy` gets at least `lower` against anything, and nothing gets more than `upper`
    against `rival_strategy`. `value` is what the one gets against the other.

    No reply to either strategy gains more than `reply_gain` over that, by proof. The best reply
    that was found gains `reply_gain_found`.
    """

    objective: str
    soldiers: int
    against: int
    castles: tuple[Fraction, ...]
    tolerance: float
    reply_gain: float
    reply_gain_found: float
    strategy: tuple[Play, ...]
    rival_strategy: tuple[Play, ...]

    def sample(
        self, count: Number = 1, *, seed: int | None = 0, rival: bool = False
    ) -> list[Deployment]:
        """Draw entries from `strategy`, or from the `rival`'s. A `seed` of None draws afresh."""
        size = as_sample(count)
        plays = self.rival_strategy if rival else self.strategy
        random = np.random.default_rng(None if seed is None else as_whole(seed, "seed", 0))
        drawn = random.choice(len(plays), size, p=[play.probability for play in plays])
        return [plays[index].deployment for index in drawn]


def solve(
    soldiers: Number = 100,
    castles: Iterable[Number] | None = None,
    *,
    against: Number | None = None,
    objective: str = "points",
    tolerance: Number | None = None,
    time_limit: float | None = 60,
    workers: int | None = None,
    control: Control | None = None,
) -> Equilibrium:
    """Optimal mixed strategies for `soldiers` and for a rival with `against` (as many, if None).

    The payoff is our "points" minus the rival's, or for "wins" our chance of winning minus our
    chance of losing. The answer is optimal when its bounds are within `tolerance`: 1e-7, and
    for points more in proportion if the castles are worth over 100 in all.
    """
    rules = Rules.of(soldiers, castles)
    armies = rules.soldiers, rules.soldiers if against is None else as_army(against, "against")
    objective = as_choice(objective, "objective", OBJECTIVES)
    for name, army in zip(("soldiers", "against"), armies, strict=True):
        limits.EQUILIBRIUM_SOLDIERS.enforce(army, name)
        limits.EQUILIBRIUM_CELLS.enforce(army * len(rules.castles), name)
    worths = [float(worth) for worth in rules.castles]
    scale = max(sum(worths) / _USUAL_WORTH, 1) if objective == "points" else 1
    within = _TOLERANCE * scale if tolerance is None else as_float(tolerance, "tolerance", 0)
    unequal = armies[0] != armies[1]
    with Search(time_limit, workers, control) as search:
        if objective == "points":
            from outplay.blotto.flows import expected_lead, solve_points

            ours, theirs = solve_points(search, *armies, worths, within)
            value = expected_lead(ours.mix, theirs.mix, worths) if unequal else 0.0
        else:
            from outplay.blotto.double_oracle import expected_result, solve_wins

            ours, theirs = solve_wins(search, *armies, rules.whole_worths, within)
            value = expected_result(ours.mix, theirs.mix, rules.whole_worths) if unequal else 0.0
    lower, upper = min(value, -ours.concedes), max(value, theirs.concedes)
    return Equilibrium(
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
    )


def as_sample(count: Number) -> int:
    size = as_whole(count, "sample", 0)
    limits.SAMPLE.enforce(size, "sample")
    return size


def _plays(mix: Mix) -> tuple[Play, ...]:
    return tuple(map(Play, map(tuple, mix.deployments.tolist()), mix.chances.tolist()))
