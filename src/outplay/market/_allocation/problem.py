"""The problem as a saved result holds it: all that a checker needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.files.packing import pack
from outplay.market._model.market import Market

_MOST_LISTED = 150_000


def _rows(table: Floats) -> Any:
    """Lists of numbers; or packed, at half the size, where there are too many to read."""
    return table.tolist() if table.size <= _MOST_LISTED else pack(table)


def problem_of(market: Market, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A table of distances, routed or given, has a row for each of its sites that matters."""
    problem = {
        "lonlat": market.lonlat,
        "crs": None if market.system is None else market.system.to_string(),
        "within": None if market.within is None else market.within.__geo_interface__,
        "max_distance": market.max_distance,
        **settings,
    }
    for role, places in ({"customers": market.customers} | market.sites).items():
        points = None if places.points is None else _rows(places.points)
        group = {"ids": list(map(str, places.ids)), "weights": places.weights.tolist()}
        keys = {"table_ids": list(places.keys)} if places.table_ids else {}
        problem[role] = {**group, "points": points, **keys}
    if table := market.distances:
        listed = "candidates" in market.sites or "open" not in settings
        rows: dict[str, Any] = {}
        for sites in market.sites.values() if listed else [table.sites]:
            rows.update(zip(sites.keys, table.rows_of(sites), strict=True))
        sizes = {"routed": table.routed} if listed else {"weights": table.sites.weights.tolist()}
        matrix = np.array(list(rows.values()))
        if market.max_distance is not None:  # What nobody travels packs to almost nothing.
            matrix[matrix > market.max_distance] = np.inf
        problem["distances"] = {"sites": list(rows), "rows": _rows(matrix), **sizes}
    return problem
