"""How the players moved from each round to the next."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from outplay.core.names import name_key
from outplay.guess._model.guesses import Guesses


@dataclass(frozen=True)
class Moves:
    """Of the players who are known to be in both rounds, how many went which way."""

    down: int
    same: int
    up: int

    def __str__(self) -> str:
        return f"{self.down:,} down, {self.same:,} the same, {self.up:,} up"


def moves(rounds: Iterable[Guesses]) -> list[Moves | None]:
    """For each round, the moves since the one before; None where nobody can be followed."""
    found: list[Moves | None] = [None]
    for before, after in pairwise(map(_by_player, rounds)):
        steps = [after[player] - before[player] for player in after if player in before]
        down, up = sum(step < 0 for step in steps), sum(step > 0 for step in steps)
        found.append(Moves(down, len(steps) - down - up, up) if steps else None)
    return found


def _by_player(said: Guesses) -> dict[Hashable, float]:
    """Players are known by their row, or else by a name that no other in the round has."""
    players = said.rows.tolist() if said.row_is_player else list(map(name_key, said.names or ()))
    times = Counter(players)
    pairs = zip(players, said.floats.tolist(), strict=False)
    return {player: guess for player, guess in pairs if player and times[player] == 1}
