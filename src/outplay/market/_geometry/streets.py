"""Distances along streets, by Dijkstra's algorithm.

Lines join where they share a corner, or where one ends on another. Lines that merely cross are a
bridge over a road, unless the layer falls apart that way. Every street runs both ways.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from outplay.core.arrays import Flags, Floats, Ints

_SAME_CORNER, _TOUCHING = 0.001, 0.05
"""In metres. For a layer under 5 km wide, in whatever unit, they shrink in proportion."""
_SECOND_TOWN = 0.2
_DISTANCES_AT_ONCE = 4_000_000
_DECIMALS = 6
"""Routes of equal length must tie, in whatever order their pieces were added up."""


class Routes(NamedTuple):
    """`distances[site, customer]`, and the `walks` to a street from the sites, then the customers.

    `scraps` counts the unconnected parts that were passed over.
    """

    distances: Floats
    walks: Floats
    scraps: int
    joined_at_crossings: bool


class Network(NamedTuple):
    """`corners` on a flat map, and `segments` as pairs of their numbers."""

    corners: Floats
    segments: Ints

    def parts(self) -> tuple[Ints, Floats]:
        """The connected part that each segment is in, and the length of each part."""
        lengths = _lengths(self.corners, self.segments)
        graph = _graph(self.segments, lengths, len(self.corners))
        part = connected_components(graph, directed=False)[1][self.segments[:, 0]]
        part = np.unique(part, return_inverse=True)[1]
        return part, np.bincount(part, lengths).astype(float)

    def only(self, kept: Flags) -> "Network":
        return Network(self.corners, self.segments[kept])

    def tree(self) -> Any:
        return shapely.STRtree(shapely.linestrings(self.corners[self.segments]))

    def nearest(self, points: Floats) -> Ints:
        """The segment nearest to each point."""
        found = self.tree().query_nearest(shapely.points(points), all_matches=False)
        return np.asarray(found[1], np.int64)

    def split(self, points: Floats, segment: Ints) -> tuple["Network", Ints]:
        """With a new corner where each point is nearest to its `segment`; and those corners."""
        first, last = self.segments[segment].T
        start, step = self.corners[first], self.corners[last] - self.corners[first]
        along = ((points - start) * step).sum(axis=1) / np.maximum((step**2).sum(axis=1), 1e-300)
        along = along.clip(0, 1)
        feet = len(self.corners) + np.arange(len(points))
        order = np.lexsort((along, segment))
        opens = np.diff(segment[order], prepend=-1) != 0
        closes = np.roll(opens, -1)
        before = np.where(opens, first[order], np.roll(feet[order], 1))
        pieces = [
            np.delete(self.segments, segment, axis=0),
            np.column_stack([before, feet[order]]),
            np.column_stack([feet[order], last[order]])[closes],
        ]
        corners = np.concatenate([self.corners, start + along[:, None] * step])
        return Network(corners, np.concatenate(pieces)), feet


def route(
    lines: Any,
    sites: Floats,
    customers: Floats,
    on_ground: Callable[[Floats], Floats] = np.asarray,
    limit: float = np.inf,
) -> Routes:
    """Each place joins the nearest point of a street, and the walk to it counts.

    The Shapely `lines` and the places are on one flat map. `on_ground` turns its points into ones
    whose straight distances are true. A route longer than `limit` may come back as infinite.
    """
    network = network_of(lines)
    part, lengths = network.parts()
    crossed = False
    if 2 * lengths.max() <= lengths.sum() * (1 + 1e-9):
        noded = network_of(shapely.get_parts(shapely.node(shapely.multilinestrings(lines))))
        noded_part, noded_lengths = noded.parts()
        if crossed := bool(noded_lengths.max() > 1.5 * lengths.max()):
            network, part, lengths = noded, noded_part, noded_lengths
    kept = _towns(network, part, lengths, sites, customers)
    network, places = network.only(kept[part]), np.concatenate([sites, customers])
    network, feet = network.split(places, network.nearest(places))
    corners = on_ground(network.corners)
    walks = np.linalg.norm(on_ground(places) - corners[feet], axis=1)
    graph = _graph(network.segments, _lengths(corners, network.segments), len(corners))
    ours, theirs = feet[: len(sites)], feet[len(sites) :]
    if len(ours) <= len(theirs):
        distances = _shortest(graph, ours, theirs, limit)
    else:
        distances = _shortest(graph, theirs, ours, limit).T.copy()
    distances += walks[: len(sites), None]
    distances += walks[len(sites) :]
    return Routes(distances.round(_DECIMALS, out=distances), walks, int((~kept).sum()), crossed)


def network_of(lines: Any) -> Network:
    points, line = shapely.get_coordinates(lines, return_index=True)
    scale = min(1.0, np.ptp(points, axis=0).max() / 5000)
    cells = np.round(points / (_SAME_CORNER * scale)).view(np.complex128).ravel()
    _, first, corner = np.unique(cells, return_index=True, return_inverse=True)
    pairs = np.column_stack([corner[:-1], corner[1:]])[line[:-1] == line[1:]]
    return _with_junctions(Network(points[first], _distinct(pairs)), _TOUCHING * scale)


def _distinct(pairs: Ints) -> Ints:
    pairs = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1).astype(np.int64)
    return np.column_stack(np.divmod(np.unique(pairs[:, 0] << 32 | pairs[:, 1]), 1 << 32))


def _with_junctions(network: Network, tolerance: float) -> Network:
    """Join each dead end to the segments that it touches."""
    ends = np.flatnonzero(np.bincount(network.segments.ravel()) == 1)
    if not len(ends):
        return network
    end, segment = network.tree().query(shapely.points(network.corners[ends]), "dwithin", tolerance)
    other = (network.segments[segment] != ends[end, None]).all(axis=1)
    ends, segment = ends[end[other]], segment[other]
    network, feet = network.split(network.corners[ends], segment)
    links = np.column_stack([ends, feet])
    return Network(network.corners, np.concatenate([network.segments, links]))


def _towns(
    network: Network, part: Ints, lengths: Floats, sites: Floats, customers: Floats
) -> Flags:
    """The parts to use: the longest, and any of its order that has both customers and a site."""
    kept: Flags = lengths >= _SECOND_TOWN * lengths.max()
    if kept.sum() > 1:
        large, large_part = network.only(kept[part]), part[kept[part]]
        for places in (sites, customers):
            kept &= np.bincount(large_part[large.nearest(places)], minlength=len(kept)) > 0
        kept[lengths.argmax()] = True
    return kept


def _lengths(corners: Floats, segments: Ints) -> Floats:
    return np.asarray(np.linalg.norm(corners[segments[:, 0]] - corners[segments[:, 1]], axis=1))


def _graph(segments: Ints, lengths: Floats, corners: int) -> Any:
    """An edge each way. SciPy would take a length of 0 for no edge."""
    ends = np.concatenate([segments, segments[:, ::-1]]).astype(np.int32)
    return csr_array((np.tile(np.maximum(lengths, 1e-300), 2), ends.T), shape=(corners, corners))


def _shortest(graph: Any, sources: Ints, targets: Ints, limit: float) -> Floats:
    found, step = np.empty((len(sources), len(targets))), _DISTANCES_AT_ONCE // graph.shape[0] + 1
    for first in range(0, len(sources), step):
        some = slice(first, first + step)
        found[some] = dijkstra(graph, indices=sources[some], limit=limit * (1 + 1e-9))[:, targets]
    return found
