"""All the inputs of one question, read together and checked against each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.files.read_table import Dialect
from outplay.files.table import Rejected, Table
from outplay.market.columns import Columns, check_columns
from outplay.market.places import Places, Roads
from outplay.market.read_places import as_places, as_table
from outplay.market.read_roads import as_roads
from outplay.market.units import in_degrees, looks_like_degrees


@dataclass(frozen=True)
class Inputs:
    """`sites` holds the places under the name of their parameter: rivals, own, new, candidates.

    `rejected` lists, for each file, the rows that were left out.
    """

    customers: Places
    sites: dict[str, Places]
    roads: Roads | None
    lonlat: bool
    rejected: dict[str, tuple[Rejected, ...]]

    def doubt(self, lonlat: bool | None) -> str | None:
        """A warning if `lonlat` was not said, and what was taken as planar may be degrees."""
        guessed = lonlat is None and not self.lonlat and self.roads is None
        if guessed and looks_like_degrees(self.customers.coordinates):
            return "the coordinates are taken as planar; if they are degrees, add --lonlat"
        return None

    def arguments(self) -> dict[str, Any]:
        """What to pass to `score`, `reply` or `solve` with `**`."""
        return {
            "customers": self.customers,
            "distances": self.roads,
            "lonlat": self.lonlat,
        } | self.sites


def read_inputs(
    customers: Any,
    sites: Mapping[str, Any],
    distances: Any = None,
    *,
    weights: Any = None,
    columns: Columns | None = None,
    lonlat: bool | None = None,
    huff: bool = False,
    dialect: Dialect | None = None,
    enforce: Callable[[int, int], None] | None = None,
) -> Inputs:
    """Each input may be a `Source`, a `Table`, or anything that the public functions take.

    `enforce(customers, candidates)` may refuse large files by their rows, before they are parsed.
    """
    if isinstance(weights, str):
        columns, weights = {**(columns or {}), "weight": weights}, None
    columns = check_columns(columns)
    tables: dict[str, Any] = {}

    def vet(role: str, _: Table, rows: int) -> None:
        sizes = {name: len(table) for name, table in tables.items() if isinstance(table, Table)}
        sizes[role] = rows
        free = sizes.get("candidates", 0) - sizes.get("rivals", 0) - sizes.get("own", 0)
        if enforce is not None:
            enforce(sizes.get("customers", 0), max(free, 0))

    for role, value in {**sites, "customers": customers, "distances": distances}.items():
        early = partial(vet, role) if enforce and role in ("customers", "candidates") else None
        tables[role] = _in_field(role, as_table, value, role, columns, dialect, early)
    ours, roads = _customers(tables["customers"], tables["distances"], columns)
    ours = ours if weights is None else _reweighed(ours, weights)
    known = set(roads.sites.ids) if roads else set()
    places = {
        role: _in_field(role, as_places, tables[role], role, columns, known, huff=huff)
        for role in sites
        if tables[role] is not None
    }
    _check_named_columns(columns, [tables[role] for role in sites], huff)
    places = {role: _located(group, places.get("candidates")) for role, group in places.items()}
    rejected = {
        table.name: table.set_aside for table in tables.values() if isinstance(table, Table)
    }
    degrees = in_degrees([ours, *places.values()], lonlat, roads is None)
    rejected |= {ours.name: ours.rejected} if ours.rejected else {}
    return Inputs(ours, places, roads, degrees, rejected)


def _in_field(role: str, read: Any, *arguments: Any, **options: Any) -> Any:
    """Call `read`, and let its errors say which parameter they are about."""
    try:
        return read(*arguments, **options)
    except InputError as error:
        error.field = error.field or role
        raise


def _customers(given: Any, distances: Any, columns: Columns) -> tuple[Places, Roads | None]:
    if given is None and distances is None:
        raise InputError("give the customers, with --customers", "customers")
    if given is not None and not (isinstance(given, Table) and isinstance(distances, Table)):
        given = _in_field("customers", as_places, given, "customers", columns)
    roads = (
        None if distances is None else _in_field("distances", as_roads, distances, columns, given)
    )
    if roads is not None:
        source = roads.customers if given is None else given
        known = set(roads.customers.ids) if isinstance(given, Table) else ()
        given = _in_field("customers", as_places, source, "customers", columns, known)
    if not len(given):
        raise InputError("there are no customers", "customers")
    return given, None if roads is None else roads.ordered_as(given)


def _reweighed(customers: Places, weights: Any) -> Places:
    try:
        values = np.array(weights, float)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if values.shape != (len(customers),):
        raise InputError(
            f"weights must be {len(customers):,} numbers, one for each customer", "weights"
        )
    customers = replace(customers, weights=values, weight_column=None)
    customers.check_numbers()
    return customers


def _check_named_columns(columns: Columns, sites: list[Any], huff: bool) -> None:
    """A column that is named for the sites must be in at least one of their tables."""
    tables = [table for table in sites if isinstance(table, Table)]
    for purpose in ("site_id", "attractiveness") if huff else ("site_id",):
        if purpose in columns and tables and all(t.find(columns[purpose]) is None for t in tables):
            tables[0].require(columns[purpose])


def _located(sites: Places, candidates: Places | None) -> Places:
    """Sites given only by their ids take their other facts from the candidates that they name."""
    if sites.points is not None or candidates is None or candidates.points is None:
        return sites
    numbers = {name: number for number, name in enumerate(candidates.ids)}
    if not len(sites) or not all(name in numbers for name in sites.ids):
        return sites
    found = candidates.take([numbers[name] for name in sites.ids])
    weights = sites.weights if sites.weight_column else found.weights
    return replace(sites, points=found.points, lonlat=found.lonlat, weights=weights)
