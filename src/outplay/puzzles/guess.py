"""Everyone names a whole number up to a billion; the nearest to two-thirds of the mean wins."""

import math

from outplay import guess
from outplay.puzzles.lines import Solved, line

HIGH, PLAYERS = 10**9, 5000
CONTEST_MEANS = (195_921_656, 163_918_246)


def recompute() -> Solved:
    theory = guess.solve(PLAYERS, low=1, high=HIGH)
    equilibria = [k for k in theory.equilibria if isinstance(k, int)]
    contests = [guess.depth(mean, high=HIGH) for mean in CONTEST_MEANS]
    depths = [contest.depth for contest in contests if contest.depth is not None]
    return [
        line(
            "guess-equilibrium",
            "What all say in equilibrium",
            1,
            equilibria[0] if len(equilibria) == 1 else equilibria,
        ),
        line(
            "guess-rounds-real",
            "Rounds until the bound on real numbers is below 1",
            52,
            theory.textbook_rounds,
        ),
        line(
            "guess-rounds-whole",
            f"Rounds of dominance on whole numbers, {PLAYERS:,} players",
            None,
            theory.rounds,
        ),
        line(
            "guess-targets",
            "Targets of two real contests, cut to whole numbers",
            (130_614_437, 109_278_830),
            [math.floor(contest.target) for contest in contests],
        ),
        line(
            "guess-depths",
            "Those crowds' depths of reasoning",
            (1, 2),
            depths,
            between=True,
            note="On the source's own scale, where level k says 5e8 × (2/3)^k, the two means are "
            f"depths {' and '.join(f'{depth:.2f}' for depth in depths)}.",
        ),
    ], {"guess": lambda ax: guess.simulate().plot(ax)}
