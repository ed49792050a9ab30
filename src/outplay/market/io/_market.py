"""All the inputs of one question, read together and checked against each other."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.errors import InputError, blaming
from outplay.core.numbers import Number, as_choice, as_float
from outplay.core.reading import Reading
from outplay.files.frames import Frame
from outplay.files.table import Table
from outplay.market._model.limits import enforce_reply, enforce_solve
from outplay.market._model.market import Market
from outplay.market._model.places import DistanceTable, Places
from outplay.market._model.rules import RULES
from outplay.market.io._distances import as_distance_table, with_absent_pairs
from outplay.market.io._ground import allowed_area, read_ground, routed
from outplay.market.io._pairs import Known
from outplay.market.io._places import Layer, as_places, as_table
from outplay.market.io._roles import WEIGHT, Said, as_said, reading
from outplay.market.io._sites import read_sites
from outplay.market.io._systems import Systems, survey


def read_market(
    customers: Layer | Market | None,
    rivals: Layer | None = None,
    own: Layer | None = None,
    *,
    new: Layer | None = None,
    candidates: Layer | None = None,
    distances: Layer | None = None,
    within: Layer | None = None,
    weights: str | ArrayLike | None = None,
    columns: Mapping[str, str | None] | None = None,
    lonlat: bool | None = None,
    crs: Systems = None,
    streets: Layer | None = None,
    max_distance: Number | None = None,
    sparse: bool = False,
    rule: str = "nearest",
    leader: bool = False,
) -> Market:
    """Read all the inputs of a question, and check them against each other.

    Parameters
    ----------
    customers : Path, Source, data frame, mapping of columns, GeoJSON, geometries or array
        A file is a table, a Shapefile, a GeoPackage (`FILE#LAYER`), GeoJSON or FlatGeobuf, and a
        polygon stands at its centroid.
        Rows of an array are x, y and perhaps a weight. With `distances`, the weights alone will
        do, or None.
    rivals, own, new, candidates : as `customers`, or a list of ids
        The rivals' sites, ours, those that we add, and those that could open. An array's third
        column is the attractiveness. Ids name candidates, or sites in `distances`.
    distances : Path, Source, data frame or array
        A row for each pair of customer and site, or a matrix with a row for each customer.
    within : Path, Source, GeoDataFrame, GeoJSON or Shapely area
        Where new sites may stand.
    weights : str or array
        The column of the customers' weights, "none" for all alike, or the numbers themselves.
    columns : mapping
        The heading for any of id, site_id, weight, x, y, attractiveness, firm, distance,
        customer_column and site_column. A key such as "rivals.site_id" or "own.x" is for one input.
    lonlat : bool
        Whether coordinates are degrees. By default the inputs say, and arrays are planar.
    crs : str or mapping
        The coordinate system of the inputs that declare none, such as "EPSG:25832"; or that of
        each, as in {"customers": "EPSG:25832"}.
    streets : Path, Source, GeoDataFrame, GeoJSON or Shapely lines
        In place of `distances`: they are then measured along these lines.
    sparse : bool
        Whether a pair that `distances` lacks is out of reach, as it is with `max_distance`.
    max_distance : float
        Nobody goes further than this: metres, or the unit of the table or of a bare plane.
    rule : {"nearest", "huff"}
        Attractiveness is read only for Huff's rule.
    leader : bool
        Whether to hold files to the smaller limits of `solve` before they are parsed.

    Raises
    ------
    AmbiguousError
        If the meaning of a column is in doubt. Its `choices` would settle that.
    """
    huff = as_choice(rule, "rule", RULES) == "huff"
    sites = {"rivals": rivals, "own": own, "new": new, "candidates": candidates}
    if isinstance(customers, Market):
        more: tuple[object, ...] = (
            *sites.values(),
            distances,
            within,
            weights,
            columns,
            lonlat,
            max_distance,
        )
        more += (crs, streets, sparse or None)
        if any(given is not None for given in more) or (huff and not customers.huff):
            cause = "a Market is complete: give all the inputs, and the rule, to read_market"
            raise InputError(cause, "customers")
        return customers
    if streets is not None and distances is not None:
        raise InputError("give either `streets` or `distances`, not both", "streets")
    limit = None if max_distance is None else as_float(max_distance, "max_distance", 0, 1e15)
    said = as_said(columns)
    if weights is not None:
        said["weight"] = weights if isinstance(weights, str) else "none"
    enforce = enforce_solve if leader else partial(enforce_reply, huff=huff)
    given = sites | {"customers": customers, "distances": distances}
    tables = _tables(given, said, enforce if within is None else None)
    listed = {role: tables[role] for role in sites if role in tables}
    for role, table in listed.items():
        listed[role] = table if isinstance(table, Table) else as_places(table, role, said)
    ours, roads = _customers(tables, Known(None, list(listed.values()), huff), said)
    if weights is not None and not isinstance(weights, str):
        ours = _reweighed(ours, weights)
    places = read_sites(listed, said, roads, huff)
    if roads is not None:
        if sparse or limit is not None:
            roads = with_absent_pairs(roads, [ours, *places.values()])
        roads = roads.ordered_as(ours)
        for group in places.values():
            roads.rows_of(group)  # A missing pair is reported with the file that needs it.
    market = Market(ours, places, roads, False, huff, Reading(), max_distance=limit)
    return _placed(market, {"streets": streets, "within": within}, crs, lonlat)


def _placed(market: Market, ground: Mapping[str, Any], crs: Any, lonlat: bool | None) -> Market:
    """The market in one coordinate system, on its streets and with its allowed area."""
    layers: dict[str, Frame] = {}
    groups, roads = [market.customers, *market.sites.values()], market.distances
    for role in (role for role in ground if ground[role] is not None):
        with blaming(role):
            layers[role], outline = read_ground(ground[role], role)
            groups.append(outline)
    found = survey(groups, crs, lonlat, measured=roads is None)
    ours = found.places(market.customers)
    sites = {role: found.places(group) for role, group in market.sites.items()}
    read = {group.role: group.read for group in (ours, *sites.values())}
    area = lines = None
    if "within" in layers:
        with blaming("within"):
            area, read["within"] = allowed_area(layers["within"], found)
    if "streets" in layers:
        roads, sites, lines = routed(layers["streets"], found, ours, sites, market.max_distance)
    if roads is not None:
        read["streets" if roads.routed else "distances"] = roads.read
    how = Reading.of(**read)
    if ours.points is not None and (how or found.degrees):
        bare = "degrees" if found.degrees else "planar"
        how |= {"system": found.target.name if found.target else bare}
    return replace(
        market, customers=ours, sites=sites, distances=roads, lonlat=found.degrees, read=how,
        within=area, system=found.target, streets=lines,
    )  # fmt: skip


def _tables(
    given: Mapping[str, Any], said: Said, enforce: Callable[[int, int], None] | None
) -> dict[str, Any]:
    tables: dict[str, Any] = {}

    def vet(role: str, _: Table, rows: int) -> None:
        sizes = {name: len(table) for name, table in tables.items() if isinstance(table, Table)}
        sizes[role] = rows
        free = sizes.get("candidates", 0) - sizes.get("rivals", 0) - sizes.get("own", 0)
        if enforce is not None:
            enforce(sizes.get("customers", 0), max(free, 0))

    for role, value in given.items():
        early = partial(vet, role) if enforce and role in ("customers", "candidates") else None
        if value is not None:
            with reading(role):
                tables[role] = as_table(value, role, said, early)
    headed = [table for table in tables.values() if isinstance(table, Table)]
    for axis in said.keys() & {"x", "y"}:
        if headed and all(table.find(said[axis]) is None for table in headed):
            with reading(axis):
                headed[-1].require(said[axis])
    return tables


def _customers(
    tables: Mapping[str, Any], known: Known, said: Said
) -> tuple[Places, DistanceTable | None]:
    given: Any = tables.get("customers")
    distances = tables.get("distances")
    if given is None and distances is None:
        raise InputError("give the `customers`", "customers")
    roads = None
    with reading("customers"):
        if given is not None and not (isinstance(given, Table) and isinstance(distances, Table)):
            given = as_places(given, "customers", said, None if distances is None else (), WEIGHT)
        if distances is not None:
            with reading("distances"):
                roads = as_distance_table(distances, said, known._replace(customers=given))
            if isinstance(given, Table):
                given = as_places(given, "customers", said, set(roads.customers.ids), WEIGHT)
            given = replace(roads.customers, role="customers") if given is None else given
    if not len(given):
        raise InputError("there are no customers", "customers")
    return given, roads


def _reweighed(customers: Places, weights: Any) -> Places:
    try:
        values = np.array(weights, float)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if values.shape != (len(customers),):
        raise InputError(
            f"weights must be {len(customers):,} numbers, one for each customer", "weights"
        )
    read = customers.read and customers.read | {"weights": "as given"}
    customers = replace(customers, weights=values, weighted=True, read=read)
    customers.check_numbers()
    return customers
