"""Boards made from GeoJSON or from rings of corners, and their cells as Shapely areas."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import shapely

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.files.areas import Area, covers, polygons_of
from outplay.files.geojson import read_area
from outplay.files.projection import Projection
from outplay.files.source import Source
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows

_WIDEST_METRES = 20_000_000


def polygon_board(described: Any, planar: bool) -> Board:
    """The board for anything that `read_area` takes, or for one flat ring or a list of them."""
    listed = isinstance(described, Sequence | np.ndarray) and len(described)
    if listed and not isinstance(described[0], Mapping):
        rings = [described] if _is_corner(described[0]) else described
        described, planar = {"type": "Polygon", "coordinates": rings}, True
    read = Reading()
    if isinstance(described, Source | PathLike):
        described = Source.of(described)
        read = Reading({"coordinates": "planar" if planar else "degrees"}, path=described.path)
    given = read_area(described, planar=planar, name="the board")
    projection = None if planar else Projection.around(shapely.get_coordinates(given))
    shape = given if projection is None else projection.area_to_metres(given)
    extent = np.ptp(shapely.get_coordinates(shape), axis=0).max() if shape.area else 0
    if projection is not None and not 0 < extent < _WIDEST_METRES:
        raise InputError("the board covers too much of the globe for one flat map")
    shapely.prepare([given, shape])
    outlines = tuple(rings_of(shape))
    return Board(
        name="polygon",
        area=shape.area,
        convex=bool(shape.equals(shape.convex_hull)),
        rings=outlines,
        path=_joined(outlines),
        shape=shape,
        given=given,
        projection=projection,
        read=read,
    )


def _is_corner(item: Any) -> bool:
    return isinstance(item, Sequence | np.ndarray) and len(item) > 0 and np.isscalar(item[0])


def rings_of(area: Area) -> list[Points]:
    """The rings of `area`, each with the area on its left and no corner twice."""
    rings = []
    for part in shapely.get_parts(area):
        for index, ring in enumerate(shapely.get_rings(part)):
            corners = as_complex(shapely.get_coordinates(ring))
            corners = corners if ring.is_ccw == (index == 0) else corners[::-1]
            rings.append(corners[:-1][corners[:-1] != corners[1:]])
    return rings


def _joined(rings: Sequence[Points]) -> Points:
    """One path round every ring. It returns along the links between them, so they cancel."""
    if len(rings) == 1:
        return rings[0]
    rounds = [np.append(ring, ring[0]) for ring in rings]
    return np.concatenate([*rounds, [ring[0] for ring in rings[-2:0:-1]]])


def in_hole(board: Board, row: Floats) -> bool:
    filled = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(board.given)))
    return bool(covers(shapely.union_all(filled), row, planar=board.projection is None)[0])


def cut_from(board: Board, cell: Points) -> Area:
    """The part of a board inside the convex polygon `cell`."""
    hull = shapely.multipoints(as_rows(cell)).convex_hull
    return polygons_of(hull if board.shape is None else hull & board.shape)
