"""Every site's share, by the checker's own areas."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.voronoi._check.area import cell_share, region_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_FEW = 24


class Measure:
    """Shares of one board, by the checker's own areas."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.region = region_of(board, _FEW + 1)

    def cell(self, site: complex, others: Points, facing: complex = 0j) -> float:
        if len(others) + 9 > len(self.region.planes):
            room = len(others) + 1
            self.region = self.region._replace(
                planes=np.zeros((room + 8, 3)), cuts=np.zeros(2 * room + 32)
            )
        return cell_share(self.region, site, others[np.argsort(abs(others - site))], facing)

    def shares(self, sites: Points) -> Floats:
        """Every site's share. Cells cut by near sites only are exact once they add up to 1."""
        places, place, sharing = np.unique(sites, return_inverse=True, return_counts=True)
        if len(places) <= _FEW:
            return np.asarray((np.array([self.cell(p, places) for p in places]) / sharing)[place])
        for neighbours in _neighbours(np.column_stack([places.real, places.imag])):
            pairs = zip(places, neighbours, strict=True)
            cells = np.array([self.cell(site, places[near]) for site, near in pairs])
            if cells.sum() <= 1:
                break
        return np.asarray((cells / sharing)[place])


def _neighbours(rows: Floats) -> Iterator[Iterable[Any]]:
    """Guesses at the neighbours of every site: Delaunay's, then ever more of the nearest."""
    from scipy.spatial import Delaunay, KDTree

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
