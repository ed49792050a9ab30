"""The sites that a newcomer faces, and what it gains at any one place."""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.errors import InputError, quoted
from outplay.voronoi._best_response.boxes import Boundary
from outplay.voronoi._best_response.degenerate_edges import mark_degenerate_edges
from outplay.voronoi._best_response.upper_bound import (
    Diagram,
    TaylorModel,
    Trapezoid,
    gains_at,
    list_reachable,
    taylor_model,
)
from outplay.voronoi._geometry.cells import cut_cells
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.edges import edge_blur
from outplay.voronoi._model.points import Points
from outplay.voronoi._model.rules import Sites


class Place(NamedTuple):
    """A place `distance` from a site at an `angle`.

    Distance 0 is the limit beside the site or, if the angle is nan, the site itself.
    """

    anchor: int
    angle: float
    distance: float


@dataclass(frozen=True)
class Rivals:
    """Sites that coincide are merged, so `diagram` numbers them anew: see `numbers`."""

    board: Board
    diagram: Diagram
    numbers: Ints  # The caller's number for each merged site.
    held: float  # The share that the newcomer's owner has already.
    joining: Floats  # The gain from standing exactly on each site.
    near: Ints  # Scratch space.
    work: Points

    @property
    def sites(self) -> Points:
        return self.diagram.cells.sites

    def point(self, place: Place) -> complex:
        return complex(self.sites[place.anchor] + cmath.rect(place.distance, place.angle))

    def model(self, place: Place) -> TaylorModel:
        """The exact gain at `place`, with its derivatives."""
        anchor, angle, distance = place
        count = list_reachable(self.diagram, self.sites[anchor], distance, self.near)
        box = Trapezoid(anchor, cmath.rect(1, angle), distance, distance, 0.0)
        return taylor_model(self.diagram, box, self.near, count, self.work)


def boundary_of(board: Board) -> Boundary:
    return Boundary(*board.edges, edge_blur(board))


def rivals_of(board: Board, sites: Sites, owner: object) -> Rivals:
    """`sites` as seen by `owner`, or by a new player if that is None."""
    labels = sites.owners or ()
    if owner is not None and str(owner) not in labels:
        known = ", ".join(map(quoted, list(dict.fromkeys(labels))[:8]))
        found = f"the owners include {known}" if known else "the sites have no owners"
        raise InputError(f"no site belongs to {quoted(owner)}: {found}", "owner")
    own = None if owner is None else np.array([label == str(owner) for label in labels])
    return facing(board, board.to_plane(sites.points), own)


def facing(board: Board, sites: Points, own: Flags | None = None) -> Rivals:
    places, numbers, place, sharing = np.unique(
        sites, return_index=True, return_inverse=True, return_counts=True
    )
    cells, proper = mark_degenerate_edges(board, cut_cells(board, places))
    owned = np.zeros(len(places)) if own is None else np.bincount(place, own, len(places))
    counts = np.diff(cells.starts)
    radii = np.zeros(len(places))
    np.maximum.at(radii, np.repeat(np.arange(len(places)), counts), np.abs(cells.corners))
    weights = (1 - owned / sharing) / board.area
    joinable = board.shape is None or board.admits(board.from_plane(places))
    return Rivals(
        board=board,
        diagram=Diagram(cells, weights, radii * (1 + 1e-12), proper, board.disc),
        numbers=numbers,
        held=float(cells.areas @ (owned / sharing)) / board.area,
        joining=cells.areas * weights / (sharing + 1) * joinable,
        near=np.empty(len(places), np.int64),
        work=np.empty(2 * counts.max() + 8, np.complex128),
    )


def taken_at(rivals: Rivals, points: Points) -> Floats:
    """The owner's whole share with a new site at each of `points`."""
    gains = np.empty(len(points))
    gains_at(rivals.diagram, points, rivals.near, rivals.work, gains)
    site = np.searchsorted(rivals.sites, points).clip(max=len(rivals.sites) - 1)
    gains = np.where(rivals.sites[site] == points, rivals.joining[site], gains)
    return np.minimum(rivals.held + gains, 1.0)
