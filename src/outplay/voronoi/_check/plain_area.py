"""Shares in plain doubles, for the millions of positions of a game on candidates."""

import math
from typing import NamedTuple

from outplay.core.jit import inner_kernel
from outplay.voronoi._model.points import Points


class Table(NamedTuple):
    """A game's board and sites. Site i is player `i % players`'s, and the first are `placed`."""

    path: Points
    disc: bool
    area: float
    players: int
    placed: int
    sites: Points
    corners: Points  # Two rows of scratch space.


@inner_kernel
def _angle(start: complex, end: complex) -> float:
    turn = end * start.conjugate()
    return math.atan2(turn.imag, turn.real)


@inner_kernel
def _twice_in_disc(corners: Points, count: int, site: complex) -> float:
    """Chords add triangles from the centre, and the rest of the outline adds sectors."""
    twice, start = 0.0, corners[count - 1] + site
    for index in range(count):
        end = corners[index] + site
        run = end - start
        length, ahead = run.real**2 + run.imag**2, -(start * run.conjugate()).real
        squared = ahead * ahead - length * (start.real**2 + start.imag**2 - 1)
        half = math.sqrt(max(squared, 0.0))
        low, high = max(ahead - half, 0.0), min(ahead + half, length)
        if low < high:
            enters, leaves = start + run * (low / length), start + run * (high / length)
            twice += (leaves * enters.conjugate()).imag
            twice += _angle(start, enters) if low > 0 else 0.0
            twice += _angle(leaves, end) if high < length else 0.0
        else:
            twice += _angle(start, end)
        start = end
    return twice


@inner_kernel
def _cell_area(table: Table, site: complex) -> float:
    corners, count, row = table.corners, len(table.path), 0
    for index in range(count):
        corners[0, index] = table.path[index] - site
    for other in table.sites:
        apart = other - site
        if apart == 0 or count == 0:
            continue
        level, kept = (apart.real**2 + apart.imag**2) / 2, 0
        start = corners[row, count - 1]
        before = start.real * apart.real + start.imag * apart.imag - level
        for index in range(count):
            end = corners[row, index]
            after = end.real * apart.real + end.imag * apart.imag - level
            if (before > 0) != (after > 0):
                corners[1 - row, kept] = start + (end - start) * (before / (before - after))
                kept += 1
            if after <= 0:
                corners[1 - row, kept] = end
                kept += 1
            start, before = end, after
        count, row = kept, 1 - row
    if table.disc and count:
        return _twice_in_disc(corners[row], count, site) / 2
    twice = 0.0
    for index in range(count):
        twice += (corners[row, index] * corners[row, (index or count) - 1].conjugate()).imag
    return twice / 2


@inner_kernel
def total_of(table: Table, move: int) -> float:
    """The share of the player who makes `move`. Only placed sites can share a cell."""
    total = 0.0
    for own in range(move % table.players, len(table.sites), table.players):
        sharing = 1
        for other in range(table.placed if own < table.placed else 0):
            sharing += other != own and table.sites[other] == table.sites[own]
        total += _cell_area(table, table.sites[own]) / sharing
    return total / table.area
