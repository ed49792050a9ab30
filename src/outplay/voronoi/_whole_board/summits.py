"""Where a mover's climbs begin, and the summits at which they end."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from outplay.voronoi._whole_board.last_move import WINDOW, separation
from outplay.voronoi._whole_board.last_two import SCAN_PENALTY
from outplay.voronoi._whole_board.options import Move, held, repeats

_ALIKE = 0.02  # Two samples may be on one slope, if their shares are this close.


class Summit(NamedTuple):
    """A local best, and the `trust` that it has earned by standing fresh searches for an answer.

    `origin` is where its climb began, and `retries` how often a search has sent it back there.
    """

    move: Move
    origin: Move
    trust: int = 0
    retries: int = 0


def highest(summits: Iterable[Summit], trust: int = 0) -> float:
    """The best share that holds, among the `summits` with that much `trust`."""
    return held([one.move for one in summits if one.trust >= trust])


def distinct(move: int, summits: Iterable[Summit], apart: float) -> Iterator[Summit]:
    """The `summits`, less each that one before it, as well trusted, repeats."""
    kept: list[Summit] = []
    for one in summits:
        peers = (each.move for each in kept if each.trust >= one.trust)
        if not any(repeats(move, one.move, each, apart) for each in peers):
            kept.append(one)
            yield one


def promising(
    move: int, scanned: Sequence[Move], count: int, spacing: float, share: float
) -> list[Move]:
    """The best `scanned` that no like neighbour beats: `count` that hold, and half as many not yet.

    The more are wanted, the further below the `share` held they may be.
    """
    floor = max(held(scanned), share) - (WINDOW / 2 + spacing / 5) * (2 if count > 4 else 1)
    ranked = [one for one in scanned if one.merit(SCAN_PENALTY) > floor]
    ranked.sort(key=lambda one: -one.merit(SCAN_PENALTY))
    chosen: list[Move] = []
    for place, one in enumerate(ranked):
        kin = sum(bool(each.shortfall) == bool(one.shortfall) for each in chosen)
        alike = (each for each in ranked[:place] if abs(each.share - one.share) < _ALIKE)
        alike = (each for each in alike if one.shortfall or not each.shortfall)
        gaps = (separation(one.sites, move, one.sites[move], each.sites[move]) for each in alike)
        if kin < count / (2 if one.shortfall else 1) and all(gap > 0.8 * spacing for gap in gaps):
            chosen.append(one)
    return chosen
