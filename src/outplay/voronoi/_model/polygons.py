"""Boards made from a layer or from rings of corners, and their cells as Shapely areas."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.files.areas import Area, covers, polygons_of
from outplay.files.frames import Frame
from outplay.files.layers import reading_of
from outplay.files.outlines import area_of, corners_of, read_polygons
from outplay.files.projection import Projection
from outplay.files.systems import as_system, scales, wgs84
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows

if TYPE_CHECKING:
    from pyproj import CRS

_WIDEST_METRES = 20_000_000
_MOST_DISTORTION = 0.002


def polygon_board(described: Any, planar: bool, crs: str | None = None) -> Board:
    """The board for anything that `read_polygons` takes, or for one flat ring or a list of them."""
    listed = isinstance(described, Sequence | np.ndarray) and len(described)
    if listed and not (isinstance(described[0], Mapping) or hasattr(described[0], "geom_type")):
        rings = [described] if _is_corner(described[0]) else described
        described, planar = {"type": "Polygon", "coordinates": rings}, True
    layer = read_polygons(described, "the board")
    declared = _system_of(layer, planar, crs)
    if declared is not None and declared.is_projected and not planar:
        least, most = scales(declared, corners_of(layer), layer.name)
        planar = most < (1 + _MOST_DISTORTION) * least
    target = None if planar or declared is None else wgs84()
    given, repaired = area_of(layer, planar=planar, source=declared, target=target)
    facts = {"coordinates": "planar" if planar else "degrees"} if layer.path or declared else {}
    read = reading_of(layer, **facts, **({"polygons_repaired": repaired} if repaired else {}))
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
        declared=declared,
        read=read,
    )


def _system_of(layer: Frame, planar: bool, crs: str | None) -> "CRS | None":
    """What the file says, or else the user. GeoJSON that can be in degrees is."""
    said = None if crs is None else as_system(crs)
    in_degrees = layer.presumed and not planar and np.abs(corners_of(layer)).max() <= 360
    if layer.system is None and said is None and not (planar or layer.presumed):
        advice = "name it with `crs`, or for a flat map give `planar=True`"
        raise InputError(f"{layer.name} declares no coordinate system; {advice}", "crs")
    return layer.system or (None if in_degrees else said)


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
