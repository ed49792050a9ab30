"""The vocabulary of tournaments.

Players are numbered from 0. They have a strict order of strength that nobody knows, and a
tournament succeeds when its champion is the strongest.
"""

from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase
from typing import TypeAlias

from outplay.core.numbers import Number, as_choice, as_fraction, as_whole
from outplay.tournament._model.limits import GAMES, P_DIGITS, PLAYERS

MODELS = ("constant", "bradley-terry")
PUZZLE_P = Fraction(2, 3)

Pair: TypeAlias = tuple[int, int]
Lead: TypeAlias = tuple[int, int, int]
"""The player who is ahead, the one who is behind, and by how many games."""
Position: TypeAlias = tuple[Lead, ...]
"""The net score of every pair that is not level, sorted: all that results reveal."""
State: TypeAlias = tuple[Position, int]
"""A position and the games left."""


@dataclass(frozen=True)
class Model:
    """How strength decides a game.

    `constant`: the stronger player wins with chance `p`. `bradley-terry`: strengths are
    standard normal, and a lead of d wins with chance 1 / (1 + exp(-d)); `p` is not used.
    `learned`, for events only: the same, with the spread and the judge's habits unknown.
    """

    name: str = "constant"
    p: Fraction = PUZZLE_P

    @classmethod
    def of(cls, model: str, p: Number) -> "Model":
        return cls(as_choice(model, "model", MODELS), as_p(p))

    @classmethod
    def for_event(cls, model: str | None, p: Number | None) -> "Model":
        default = "learned" if p is None else "constant"
        name = default if model is None else as_choice(model, "model", ("learned", *MODELS))
        return cls(name, PUZZLE_P if p is None else as_p(p))

    @property
    def constant(self) -> bool:
        return self.name == "constant"

    @property
    def reversed(self) -> bool:
        """Whether it is losing that speaks for a player."""
        return self.constant and self.p < Fraction(1, 2)

    @property
    def reliability(self) -> Fraction:
        """The chance that a game points to the stronger player, once reversal is allowed for."""
        return max(self.p, 1 - self.p)


def as_players(value: object, least: int = 1) -> int:
    players = as_whole(value, "players", least)
    PLAYERS.enforce(players, "players")
    return players


def as_games(value: object) -> int:
    games = as_whole(value, "games", 0)
    GAMES.enforce(games, "games")
    return games


def as_p(value: object) -> Fraction:
    p = as_fraction(value, "p", 0, 1)
    P_DIGITS.enforce(p.denominator.bit_length() * 3 // 10, "p")
    return p


def as_seed(value: object) -> int:
    return as_whole(value, "seed", 0, 2**63 - 1)


def margin(position: Position, player: int, rival: int) -> int:
    """By how many games `player` leads `rival`; negative if behind."""
    for ahead, behind, games in position:
        if ahead == player and behind == rival:
            return games
        if ahead == rival and behind == player:
            return -games
    return 0


def after(position: Position, winner: int, loser: int) -> Position:
    """The position once `winner` has beaten `loser`."""
    net = margin(position, winner, loser) + 1
    pair = (winner, loser)
    leads = [lead for lead in position if lead[0] not in pair or lead[1] not in pair]
    if net:
        leads.append((winner, loser, net) if net > 0 else (loser, winner, -net))
    return tuple(sorted(leads))


def opening(games: int) -> State:
    return (), games


def follow(state: State, winner: int, loser: int) -> State:
    return after(state[0], winner, loser), state[1] - 1


def renumbered(position: Position, players: list[int]) -> Position:
    """The position with `players[0]` as player 0, and so on."""
    number = {player: index for index, player in enumerate(players)}
    return tuple(
        sorted((number[ahead], number[behind], games) for ahead, behind, games in position)
    )


def involved(position: Position) -> list[int]:
    """The players about whom something is known, in order."""
    return sorted({player for lead in position for player in lead[:2]})


def letter(player: int) -> str:
    """A to Z, then AA, AB and so on."""
    rest, last = divmod(player, len(ascii_uppercase))
    return (letter(rest - 1) if rest else "") + ascii_uppercase[last]
