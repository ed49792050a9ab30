"""Weights in Python's whole numbers, for answers that floats cannot hold exactly."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import comb, factorial, prod

from outplay.core.search import Deadline, UnfinishedError
from outplay.tournament._model.limits import POSITIONS
from outplay.tournament._model.rules import Position, after, involved, margin
from outplay.tournament._model.schedule import Game, Step, forward_order


def linked_groups(position: Position) -> list[Position]:
    """The position, split into parts that share no player."""
    groups: list[tuple[set[int], Position]] = []
    for lead in position:
        members, leads = {lead[0], lead[1]}, [lead]
        apart = []
        for group in groups:
            if lead[0] in group[0] or lead[1] in group[0]:
                members |= group[0]
                leads += group[1]
            else:
                apart.append(group)
        groups = [*apart, (members, tuple(leads))]
    return [tuple(sorted(leads)) for _, leads in groups]


class Posterior:
    """The weights of `subset_dp.py` for `players` players, exactly."""

    def __init__(self, players: int, p: Fraction) -> None:
        self.players = players
        self.right, self.wrong = p.numerator, p.denominator - p.numerator
        self._orders: dict[Position, int] = {(): 1}

    def total(self, games: int) -> int:
        """The weight of all orders and all results of `games` games."""
        return int(factorial(self.players) * (self.right + self.wrong) ** games)

    def weight(self, position: Position, best: int) -> int:
        """The weight of the orders that `best` heads."""
        own, rest = self._split(position, best)
        return own * self._all_orders(rest, self.players - 1)

    def weights(self, position: Position) -> list[int]:
        return [self.weight(position, player) for player in range(self.players)]

    def undoing(self, position: Position, winner: int, loser: int) -> int:
        """What net scores leave out: a pair of games that cancel weighs right * wrong."""
        return self.right * self.wrong if margin(position, winner, loser) < 0 else 1

    def packing(self, position: Position, left: int) -> tuple[int, bool]:
        """The bound of `expectimax.py`, and whether it is attained."""
        heaviest = sorted(self.weights(position), reverse=True)
        runs = [self.right ** (left - k) * self.wrong**k for k in range(left + 1)]
        offers = sorted(
            (-weight * run, rank, k)
            for rank, weight in enumerate(heaviest)
            for k, run in enumerate(runs)
        )
        endings, total, attained = 2**left, 0, True
        for worth, rank, upsets in offers:
            if not endings or not worth:
                break
            taken = min(comb(left, upsets), endings)
            endings, total, attained = endings - taken, total - taken * worth, attained and rank < 2
        return total, attained

    def _split(self, position: Position, top: int) -> tuple[int, Position]:
        own, rest = 1, []
        for lead in position:
            if lead[0] == top:
                own *= self.right ** lead[2]
            elif lead[1] == top:
                own *= self.wrong ** lead[2]
            else:
                rest.append(lead)
        return own, tuple(rest)

    def _all_orders(self, position: Position, players: int) -> int:
        if position not in self._orders:
            self._orders[position] = self._orders_of_involved(position)
        return self._orders[position] * (factorial(players) // factorial(len(involved(position))))

    def _orders_of_involved(self, position: Position) -> int:
        members, groups = involved(position), linked_groups(position)
        if len(groups) > 1:
            sizes = [len(involved(group)) for group in groups]
            shuffles = factorial(len(members)) // prod(map(factorial, sizes))
            return shuffles * prod(map(self._all_orders, groups, sizes))
        splits = (self._split(position, top) for top in members)
        return sum(own * self._all_orders(rest, len(members) - 1) for own, rest in splits)


def _arrivals(
    steps: tuple[Step, ...], posterior: Posterior
) -> Iterator[tuple[Step, Position, int, int]]:
    """Each step with each position that play reaches it in, the games played, and their scale.

    The scale is the weight of the games that cancel, summed over all the ways there.
    """
    waiting: dict[int, dict[tuple[Position, int], int]] = defaultdict(lambda: defaultdict(int))
    waiting[0][(), 0] = 1
    for index in forward_order(steps):
        step = steps[index]
        for (position, played), scale in waiting.pop(index).items():
            yield step, position, played, scale
            if isinstance(step, Game):
                for child, pair in zip(step.then, (step.pair, step.pair[::-1]), strict=True):
                    carried = scale * posterior.undoing(position, *pair)
                    waiting[child][after(position, *pair), played + 1] += carried


def schedule_chance(steps: tuple[Step, ...], posterior: Posterior, deadline: Deadline) -> Fraction:
    """The chance that a schedule crowns the best of the posterior's players."""
    won: dict[int, int] = defaultdict(int)
    for reached, (step, position, played, scale) in enumerate(_arrivals(steps, posterior), 1):
        if deadline.over or reached > POSITIONS.most:
            raise UnfinishedError
        if not isinstance(step, Game):
            won[played] += scale * posterior.weight(position, step)
    return sum((Fraction(won[played], posterior.total(played)) for played in won), Fraction(0))
