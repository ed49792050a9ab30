"""The problem as a saved result holds it: all that a checker needs."""

from collections.abc import Mapping
from typing import Any

from outplay.market._model.market import Market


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
        points = None if places.points is None else places.points.tolist()
        group = {"ids": list(map(str, places.ids)), "weights": places.weights.tolist()}
        keys = {"table_ids": list(places.keys)} if places.table_ids else {}
        problem[role] = {**group, "points": points, **keys}
    if table := market.distances:
        listed = "candidates" in market.sites or "open" not in settings
        rows: dict[str, Any] = {}
        for sites in market.sites.values() if listed else [table.sites]:
            rows.update(zip(sites.keys, table.rows_of(sites).tolist(), strict=True))
        sizes = {"routed": table.routed} if listed else {"weights": table.sites.weights.tolist()}
        problem["distances"] = {"sites": list(rows), "rows": list(rows.values()), **sizes}
    return problem
