"""How likely each player is to be the best, by dynamic programming over subsets.

With p = right / (right + wrong), an order of strength weighs right ** (games it explains)
times wrong ** (upsets). A player's weight is that of all the orders that they head. A set
of players is a bit mask, and an order of a set is one member on top of an order of the rest.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.bits import trailing_zeros
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.tournament._exact.canonical_form import parts


class Tables(NamedTuple):
    """Working space. "Fresh" players are those after the last one involved."""

    likelihood: Floats  # [a, b]: the weight of their games if a is the stronger.
    atop: Floats  # [a, set]: the same against each of a set.
    orders: Floats  # [set]: the weight of all its orders.
    heads: Floats  # [set]: the weight of all ways to order the others above it.
    best: Floats  # [x]: the weight of the orders that x heads.
    above: Floats  # [x, a, b], a < b: the part of that in which a is stronger than b.


def new_tables(players: int) -> Tables:
    sets, seats = 1 << players, players + 2
    return Tables(
        likelihood=np.empty((players, players)),
        atop=np.empty((players, sets + 8)),  # The padding keeps rows in different cache sets.
        orders=np.empty(sets),
        heads=np.empty(sets),
        best=np.empty(seats),
        above=np.empty((seats, seats, seats)),
    )


@inner_kernel
def set_likelihoods(position: Ints, right: float, wrong: float, tables: Tables) -> int:
    """Fill `likelihood`. Returns the number of players up to the last one involved."""
    known = 0
    for index in range(1, position[0] + 1):
        ahead, behind, _ = parts(position[index])
        known = max(known, ahead + 1, behind + 1)
    for player in range(known):
        for rival in range(known):
            tables.likelihood[player, rival] = 1.0
    for index in range(1, position[0] + 1):
        ahead, behind, games = parts(position[index])
        for _ in range(games):
            tables.likelihood[ahead, behind] *= right
            tables.likelihood[behind, ahead] *= wrong
    return known


@lean_kernel
def weigh_known(known: int, tables: Tables) -> float:
    """From `likelihood`, fill `best` as if there were no other players. Returns its sum."""
    atop, orders = tables.atop, tables.orders
    for player in range(known):
        row = atop[player]
        row[0] = 1.0
        for rival in range(known):
            factor, joined = tables.likelihood[player, rival], row[1 << rival :]
            for others in range(1 << rival):
                joined[others] = row[others] * factor
    orders[0] = 1.0
    everyone = (1 << known) - 1
    for members in range(1, everyone + 1):
        total, untried = 0.0, members
        while untried:
            top = trailing_zeros(untried)
            untried &= untried - 1
            rest = np.uint64(members ^ 1 << top)
            total += atop[np.uint64(top), rest] * orders[rest]
        orders[members] = total
    for player in range(known):
        tables.best[player] = atop[player, everyone ^ 1 << player] * orders[everyone ^ 1 << player]
    return float(orders[everyone])


@inner_kernel
def weigh(players: int, known: int, tables: Tables) -> None:
    """Fill `best` for all `players`: the fresh ones go into every order in every way."""
    total = weigh_known(known, tables)
    ways = 1.0
    for seat in range(known + 1, players):
        ways *= seat
    if known < players:
        for player in range(known):
            tables.best[player] *= ways * known
        for player in range(known, players):
            tables.best[player] = total * ways


@inner_kernel
def _compare_under(best: int, known: int, tables: Tables) -> None:
    """Fill `above[best]` for the known players, peeling orders from the top down."""
    atop, orders, heads, above = tables.atop, tables.orders, tables.heads, tables.above[best]
    others = (1 << known) - 1 ^ 1 << best
    for members in range(others):
        heads[members] = 0.0
    heads[others] = tables.best[best] / orders[others] if orders[others] else 0.0
    members = others
    while members:
        untried, head = members, heads[members]
        while untried:
            top = np.uint64(trailing_zeros(untried))
            rest = np.uint64(members ^ untried & -untried)
            untried &= untried - 1
            placed = head * atop[top, rest]
            heads[rest] += placed
            whole, below = placed * orders[rest], untried
            while below:
                above[top, np.uint64(trailing_zeros(below))] += whole
                below &= below - 1
        members = members - 1 & others


@inner_kernel
def _compare_under_fresh(known: int, tables: Tables) -> None:
    """Under a fresh best player the known ones come in any order, whoever heads it."""
    above = tables.above
    for a in range(known):
        for b in range(a + 1, known):
            total = tables.best[a]
            for head in range(known):
                total += above[head, a, b]
            above[known, a, b] = total / known


@inner_kernel
def _compare_with_fresh(best: int, known: int, tables: Tables) -> None:
    """A fresh player is as likely to be in any gap of the order as in any other."""
    above, weight = tables.above[best], tables.best[best]
    gaps = known if best < known else known + 1
    for a in range(known):
        gaps_below = weight
        for b in range(known):
            if b != a and b != best:
                gaps_below += above[a, b] if a < b else weight - above[b, a]
        above[a, known] = gaps_below / gaps
    above[known, known + 1] = weight / 2


@inner_kernel
def compare_pairs(players: int, known: int, floor: float, tables: Tables) -> None:
    """After `weigh`, fill `above[x]` wherever x weighs `floor` or more.

    Row `known` stands for any fresh x. Entries in which x is a or b are not meaningful.
    """
    fresh_counts = known < players and tables.best[known] >= floor
    for best in range(known):
        if fresh_counts or tables.best[best] >= floor:
            for a in range(known):
                for b in range(a + 1, known):
                    tables.above[best, a, b] = 0.0
            _compare_under(best, known, tables)
            if known < players:
                _compare_with_fresh(best, known, tables)
    if fresh_counts:
        _compare_under_fresh(known, tables)
        _compare_with_fresh(known, known, tables)
