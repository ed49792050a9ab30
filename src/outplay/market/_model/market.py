"""A market: its customers, the sites that exist, and those that could open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from outplay.core.arrays import Array, Floats
from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.core.wording import counted
from outplay.market._model.places import DistanceTable, Places, named_places

if TYPE_CHECKING:
    from pyproj import CRS
    from shapely import MultiPolygon, Polygon


@dataclass(frozen=True)
class Market:
    """The inputs of a question, as `io.read_market` gives them. Every verb takes one.

    `sites` holds places under the name of their parameter: rivals, own, new, candidates. They
    have sizes only if `huff` is true. New sites must stand `within` an area, if there is one.
    Nobody goes further than `max_distance`. `system` is that of the coordinates, if it is known,
    and `streets` are Shapely lines.
    """

    customers: Places
    sites: dict[str, Places]
    distances: DistanceTable | None
    lonlat: bool
    huff: bool
    read: Reading
    within: "Polygon | MultiPolygon | None" = None
    max_distance: float | None = None
    system: "CRS | None" = None
    streets: Array | None = None

    def require_map(self) -> None:
        """Raise `InputError` unless the customers have coordinates, as any map needs."""
        if self.customers.points is None:
            cause = f"a map needs coordinates, and {self.customers.name} has none"
            raise InputError(f"{cause} (x, y or lon, lat)", "customers")

    def flatten(self) -> Callable[[Any], Floats]:
        """A function from rows of coordinates to a flat map in true proportions."""
        from outplay.files.projection import Projection

        if self.lonlat:
            return Projection.around(self.customers.coordinates).to_metres
        return np.asarray


def sites_as(market: Market, role: str) -> Places:
    """The sites given as this parameter; there may be none."""
    return market.sites.get(role) or named_places([], role, role)


def free_candidates(market: Market, **counts: int) -> Places | None:
    """The allowed candidates that are not open already. The `counts` must fit in them."""
    if "new" in market.sites:
        raise InputError("only a score takes new sites; give them as `own`", "new")
    table = None if market.distances is None or market.distances.routed else market.distances
    listed = market.sites.get("candidates", table.sites if table else None)
    if listed is None and market.distances is not None:
        raise InputError("along streets, new sites are chosen from `candidates`", "candidates")
    if listed is None:
        return None
    if market.within is not None and len(listed):
        from outplay.files.areas import covers

        inside = covers(market.within, listed.coordinates, planar=not market.lonlat)
        listed = listed.take(np.flatnonzero(inside))

    def identities(sites: Places) -> list[Any]:
        if table is not None or not len(sites):
            return list(sites.keys)
        return list(zip(sites.ids, map(tuple, sites.coordinates.tolist()), strict=True))

    taken = {*identities(sites_as(market, "rivals")), *identities(sites_as(market, "own"))}
    free = [index for index, place in enumerate(identities(listed)) if place not in taken]
    if "candidates" not in market.sites or len(listed) > len(free) >= max(counts.values()):
        listed = listed.take(free)
    for name, count in counts.items():
        if count > len(listed):
            where = "" if market.within is None else " in the allowed area"
            has = f"{listed.name} has only {counted(len(listed), 'candidate')}{where}"
            raise InputError(f"{name} is {count:,}, but {has}", name)
    return listed
