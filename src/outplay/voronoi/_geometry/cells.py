"""Every site's cell, in about n log n steps.

Each cell starts as the whole board and is cut by the bisectors of other sites, nearest first.
The sites sit in a k-d tree. A site can cut a cell only by being nearer to one of its corners
than the cell's own site is, so a branch whose box is farther than that from every corner is
passed over.
"""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import area_on_board, clip, dot, scratch
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_LEAF = 8
_CORNERS_PER_CALL = 200_000
_AROUND_DISC: Points = np.asarray(
    1.03125 * np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16), complex
)


class Cells(NamedTuple):
    """Cell i is the path `corners[starts[i]:starts[i + 1]]`, measured from `sites[i]`."""

    sites: Points
    areas: Floats
    starts: Ints
    corners: Points


class _Tree(NamedTuple):
    """Node 1 is the root, node k has children 2k and 2k + 1, and the last half are leaves."""

    sites: Points
    first: Ints  # Leaf j holds sites[first[j]:first[j + 1]].
    low: Points  # The corners of each node's box.
    high: Points


def cut_cells(board: Board, sites: Points, path: Points | None = None) -> Cells:
    """The cells of distinct `sites`, cut from the board's path or from the `path` given."""
    if path is None:
        path = _AROUND_DISC if board.disc else board.path
    order, tree = _plant(sites)
    work = scratch(len(path), len(sites))
    areas, counts = np.empty(len(sites)), np.empty(len(sites), np.int64)
    stack, pieces, done = np.empty(64, np.int64), [], 0
    corners = np.empty(work.shape[1] + min(_CORNERS_PER_CALL, 16 * len(sites)), np.complex128)
    while done < len(sites):
        stop = min(len(sites), done + 1 + min(1024, 10**7 // len(path)))
        done, used = _cut(tree, path, board.disc, done, stop, work, stack, areas, counts, corners)
        pieces.append(corners[:used].copy())
    back = np.argsort(order)
    starts = np.append(0, np.cumsum(counts[back]))
    shifts = (np.cumsum(counts) - counts)[back] - starts[:-1]
    taken = np.arange(starts[-1]) + np.repeat(shifts, counts[back])
    return Cells(sites, areas[back], starts, np.concatenate(pieces)[taken])


def _plant(sites: Points) -> tuple[Ints, _Tree]:
    """The tree, built a level at a time, and the order in which it holds the sites."""
    count = len(sites)
    x_rank, y_rank = np.argsort(np.argsort(sites.real)), np.argsort(np.argsort(sites.imag))
    order, lows, highs, nodes = np.arange(count), [sites[:1]], [sites[:1]], 1
    while True:
        first = np.arange(nodes + 1) * count // nodes
        x, y = sites.real[order], sites.imag[order]
        for ends, extreme in ((lows, np.minimum), (highs, np.maximum)):
            ends.append(extreme.reduceat(x, first[:-1]) + 1j * extreme.reduceat(y, first[:-1]))
        if count <= _LEAF * nodes:
            return order, _Tree(sites[order], first, np.concatenate(lows), np.concatenate(highs))
        node, extent = np.repeat(np.arange(nodes), np.diff(first)), highs[-1] - lows[-1]
        rank = np.where((extent.real >= extent.imag)[node], x_rank[order], y_rank[order])
        order, nodes = order[np.argsort(node * count + rank)], 2 * nodes


@inlined_kernel
def _squared_gap(point: complex, low: complex, high: complex) -> float:
    across = max(max(low.real - point.real, point.real - high.real), 0.0)
    up = max(max(low.imag - point.imag, point.imag - high.imag), 0.0)
    return across * across + up * up


@inlined_kernel
def _may_cut(cell: Points, count: int, low: complex, high: complex) -> bool:
    """Whether a site in the box could be nearer to a corner than the origin is."""
    for index in range(count):
        corner = cell[index]
        x = min(max(corner.real, low.real), high.real)
        y = min(max(corner.imag, low.imag), high.imag)
        if x * (2 * corner.real - x) + y * (2 * corner.imag - y) > 0:
            return True
    return False


@lean_kernel
def _cut(
    tree: _Tree,
    path: Points,
    disc: bool,
    begin: int,
    stop: int,
    work: Points,
    stack: Ints,
    areas: Floats,
    counts: Ints,
    corners: Points,
) -> tuple[int, int]:
    """Cut cells from `begin` until `stop` or a full `corners`; give the next, and corners used."""
    leaves, used = len(tree.first) - 1, 0
    for index in range(begin, stop):
        site, cell, spare, count = tree.sites[index], work[0], work[1], len(path)
        for corner in range(count):
            cell[corner] = path[corner] - site
        stack[0], waiting = 1, 1
        while waiting:
            waiting -= 1
            node = stack[waiting]
            if not _may_cut(cell, count, tree.low[node] - site, tree.high[node] - site):
                continue
            if node < leaves:
                left = _squared_gap(site, tree.low[2 * node], tree.high[2 * node])
                right = _squared_gap(site, tree.low[2 * node + 1], tree.high[2 * node + 1])
                stack[waiting] = 2 * node + (left <= right)
                stack[waiting + 1] = 2 * node + (left > right)
                waiting += 2
                continue
            for other in range(tree.first[node - leaves], tree.first[node - leaves + 1]):
                apart = tree.sites[other] - site
                count = clip(cell, count, apart, dot(apart, apart) / 2, spare)
                cell, spare = spare, cell
        if used + count > len(corners):
            return index, used
        areas[index], counts[index] = area_on_board(cell, count, site, disc), count
        for corner in range(count):
            corners[used + corner] = cell[corner]
        used += count
    return stop, used
