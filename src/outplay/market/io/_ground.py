"""What the places stand on: a layer of streets, and the area in which new sites may open."""

from dataclasses import replace
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.files.frames import Frame, Texts
from outplay.files.layers import LINES, parts_of, read_layer, reading_of
from outplay.market._geometry.globe import Globe
from outplay.market._model.limits import DISTANCES, ROUTING, STREET_CORNERS
from outplay.market._model.places import DistanceTable, Places, named_places
from outplay.market.io._systems import Survey

FAR_FROM_A_STREET = 500
"""A place that is more metres than this from every street is reported."""

_LISTED = 100


def read_ground(given: Any, role: str) -> tuple[Frame, Places]:
    """The layer of `streets` or of the area `within`, and its corners, which settle its system."""
    import shapely

    from outplay.files.outlines import corners_of, read_polygons

    layer = read_polygons(given, role) if role == "within" else read_layer(given, role)
    rows: Any
    if role == "within":
        corners = corners_of(layer)
        rows = [layer.rows[0]] * len(corners)
    else:
        lines, row = parts_of(layer, LINES)
        corners, line = shapely.get_coordinates(lines, return_index=True)
        rows = np.array(layer.rows, np.int64)[row[line]]
        STREET_CORNERS.enforce(len(corners), place=layer.name)
        if not (np.abs(corners) <= 1e15).all():
            raise InputError(f"{layer.name}: coordinates must be numbers up to 1e+15")
        if not (shapely.length(lines) > 0).any():
            raise InputError(f"{layer.name} has no lines, so no streets")
    follows = role == "streets" and layer.rows[0] == 0  # Lines made in Python follow the places.
    in_degrees = layer.presumed and not follows and np.abs(corners).max() <= 360
    return layer, Places(
        name=layer.name,
        role=role,
        ids=Texts(np.arange(len(corners))),
        rows=rows,
        weights=np.ones(len(corners)),
        points=corners,
        lonlat=True if in_degrees else None,
        system=layer.system,
        read=reading_of(layer) if layer.presumed else reading_of(layer, geometry="shapes"),
    )


def allowed_area(layer: Frame, survey: Survey) -> tuple[Any, Reading]:
    from outplay.files.outlines import area_of

    source, planar = survey.sources.get("within"), not survey.degrees
    area, repaired = area_of(layer, planar=planar, source=source, target=survey.target)
    return area, reading_of(layer, **({"polygons_repaired": repaired} if repaired else {}))


def routed(
    layer: Frame, survey: Survey, customers: Places, sites: dict[str, Places], limit: float | None
) -> tuple[DistanceTable, dict[str, Places], Any]:
    """The distances along a layer's lines, the `sites` with their ids in it, and the lines."""
    import shapely

    from outplay.files.projection import Projection
    from outplay.market._geometry.streets import route

    lines = survey.shapes(parts_of(layer, LINES)[0], "streets", layer.name)
    sites = {
        role: replace(group, table_ids=[f"{role}:{index}" for index in range(len(group))])
        for role, group in sites.items()
    }
    groups = [group for group in sites.values() if len(group)]
    if not groups:
        raise InputError("there are no sites to route to; give `rivals`, `own` or `candidates`")
    points = np.concatenate([group.coordinates for group in groups])
    DISTANCES.enforce(len(points) * len(customers), "streets")
    ROUTING.enforce(min(len(points), len(customers)) * shapely.get_num_coordinates(lines).sum())
    reach = np.inf if limit is None else limit
    if survey.degrees:
        sheet, globe = Projection.around(customers.coordinates), Globe.fitted(customers.coordinates)

        def on_ground(flat: Floats) -> Floats:
            return globe.in_space(sheet.to_degrees(flat))

        ends = sheet.to_metres(points), sheet.to_metres(customers.coordinates)
        found = route(shapely.transform(lines, sheet.to_metres), *ends, on_ground, reach)
    else:
        found = route(lines, points, customers.coordinates, limit=reach)
    names = [name for group in (*groups, customers) for name in group.ids]
    far = np.flatnonzero(found.walks > FAR_FROM_A_STREET)
    far = far[np.argsort(-found.walks[far], kind="stable")]
    facts = {
        "longest_walk": float(f"{found.walks.max():.4g}"),
        "scraps_passed_over": found.scraps,
        "joined_at_crossings": found.joined_at_crossings,
        "far_from_a_street": len(far),
        "farthest": [names[index] for index in far[:_LISTED]],
    }
    listed = [name for group in groups for name in group.table_ids or ()]
    table = DistanceTable(
        name=layer.name,
        customers=customers,
        sites=named_places(listed, layer.name, "streets"),
        matrix=found.distances,
        routed=True,
        read=reading_of(layer, **{name: fact for name, fact in facts.items() if fact}),
    )
    return table, sites, lines
