"""Every site's share, by the checker's own areas."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.voronoi._check.area import cell_share, region_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_FEW = 24
_AGREE = 1e-10


class Measure:
    """Shares of one board, by the checker's own areas.

    A stated share is true if it is within `agree` of these. Rounding moves each edge by a part of
    the board's size, so a sliver, which is nearly all edge, needs more room than other boards.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.region = region_of(board, _FEW + 1)
        perimeter = float(np.abs(self.region.ends - self.region.starts).sum())
        self.agree = max(_AGREE, 2.0**-45 * board.size * perimeter / self.region.area)

    def stated(self, claim: str) -> str:
        """A `claim` about shares, with its precision where that is less than usual."""
        return f"{claim}, to within {self.agree:.2g}" if self.agree > _AGREE else claim

    def cell(self, site: complex, others: Points, facing: complex = 0j) -> float:
        if len(others) + 9 > len(self.region.planes):
            room = len(others) + 1
            self.region = self.region._replace(
                planes=np.zeros((room + 8, 3)), cuts=np.zeros(2 * room + 32)
            )
        return cell_share(self.region, site, others[np.argsort(abs(others - site))], facing)

    def with_newcomer(self, sites: Points, own: Sequence[bool], point: complex) -> float:
        """The share of a new site at `point`, together with that of the sites `own`."""
        everyone, mine = np.append(sites, point), np.array([*own, True])
        if mine.sum() > _FEW:
            return float(self.shares(everyone)[mine].sum())
        return float(sum(self.cell(p, everyone) / (everyone == p).sum() for p in everyone[mine]))

    def shares(self, sites: Points) -> Floats:
        """Every site's share. Cells cut by near sites only are exact once they add up to 1."""
        places, place, sharing = np.unique(sites, return_inverse=True, return_counts=True)
        for neighbours in neighbour_guesses(places):
            pairs = zip(places, neighbours, strict=True)
            cells = np.array([self.cell(site, places[near]) for site, near in pairs])
            if cells.sum() <= 1:
                break
        return np.asarray((cells / sharing)[place])


def neighbour_guesses(places: Points) -> Iterator[Iterable[Any]]:
    """Guesses at the neighbours of every site: Delaunay's, then ever more of the nearest."""
    if len(places) <= _FEW:
        yield np.argsort(np.abs(places[:, None] - places))
        return
    from scipy.spatial import Delaunay, KDTree

    rows = np.column_stack([places.real, places.imag])
    starts, joined = Delaunay(rows - rows[0], qhull_options="QJ").vertex_neighbor_vertices
    tree, near = KDTree(rows), _FEW
    guessed = np.split(joined, starts[1:-1])
    yield guessed
    while near < 3 * len(rows):
        count = min(near, len(rows))
        yield (
            np.append(some, tree.query(row, count)[1])
            for some, row in zip(guessed, rows, strict=True)
        )
        near *= 3
