"""Optima found by an exhaustive search without pruning, in a separate program, and the policy's
exact chance to set beside them."""

from fractions import Fraction

import numpy as np

from outplay.core.search import Deadline
from outplay.tournament._exact.rational import Posterior, schedule_chance
from outplay.tournament._model.rules import Model, follow
from outplay.tournament._model.schedule import unfold
from outplay.tournament._policy.pairing import new_pairer

_BY_PLAYERS_AND_P = {
    (3, "2/3"): "1:4/9 2:14/27 3:44/81 4:140/243 5:148/243 6:1376/2187 7:4304/6561 8:13256/19683",
    (4, "2/3"): "1:1/3 2:7/18 3:4/9 4:38/81 5:40/81 6:1124/2187 7:392/729 8:10936/19683"
    " 12:332528/531441",
    (4, "3/4"): "6:1359/2048",
    (5, "2/3"): "1:4/15 2:14/45 3:16/45 4:52/135 5:1496/3645 6:944/2187 7:986/2187"
    " 8:3085/6561 10:447236/885735",
    (5, "3/5"): "6:25611/78125",
    (6, "2/3"): "1:2/9 2:7/27 3:8/27 4:26/81 5:28/81 6:268/729 8:296/729",
    (7, "2/3"): "1:4/21 2:2/9 3:16/63 4:52/189 5:8/27 6:20/63 7:572/1701",
    (8, "2/3"): "1:1/6 2:7/36 3:2/9 4:13/54 5:7/27 6:5/18 7:8/27 8:76/243",
}

OPTIMA = [
    (players, int(games), Fraction(p), Fraction(value))
    for (players, p), listed in _BY_PLAYERS_AND_P.items()
    for games, value in (entry.split(":") for entry in listed.split())
]


def policy_chance(players, games, p):
    """The exact chance of the policy, with no help from the exact search."""
    posterior = Posterior(players, p)

    def decide(state):
        position, left = state
        if not left:
            return int(np.argmax(posterior.weights(position)))
        pairer = new_pairer(Model("constant", p), players, games)
        for ahead, behind, lead in position:
            for _ in range(lead):
                pairer.observe(ahead, behind, False)
        return pairer.choose(np.ones(players, np.int64), left)

    steps = unfold(((), games), decide, follow)
    return schedule_chance(steps, posterior, Deadline())
