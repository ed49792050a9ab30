"""All the inputs of one question, read together and checked against each other."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.errors import AmbiguousError, Choice, InputError, blaming, quoted
from outplay.core.numbers import Number, as_choice, as_float
from outplay.core.reading import Reading
from outplay.files.cells import key
from outplay.files.source import Source
from outplay.files.table import Table
from outplay.market._model.limits import enforce_reply, enforce_solve
from outplay.market._model.market import Market
from outplay.market._model.places import DistanceTable, Places
from outplay.market._model.rules import RULES
from outplay.market.io._distances import Known, as_distance_table
from outplay.market.io._frames import Layer
from outplay.market.io._places import as_places, as_table, json_of
from outplay.market.io._roles import PARAMETERS, SIZE, WEIGHT, Said, as_said
from outplay.market.io._systems import check_area, declared_system, in_degrees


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
    crs: str | None = None,
    streets: Layer | None = None,
    max_distance: Number | None = None,
    sparse: bool = False,
    rule: str = "nearest",
    leader: bool = False,
) -> Market:
    """Read all the inputs of a question, and check them against each other.

    Parameters
    ----------
    customers : Path, Source, data frame, mapping of columns, GeoJSON or array
        Rows of an array are x, y and perhaps a weight. With `distances`, the weights alone will
        do, or None.
    rivals, own, new, candidates : as `customers`, or a list of ids
        The rivals' sites, ours, those that we add, and those that could open. An array's third
        column is the attractiveness. Ids name candidates, or sites in `distances`.
    distances : Path, Source, data frame or array
        A row for each pair of customer and site, or a matrix with a row for each customer.
    within : Path, Source, GeoJSON or Shapely area
        Where new sites may stand.
    weights : str or array
        The column of the customers' weights, "none" for all alike, or the numbers themselves.
    columns : mapping
        The heading for any of id, site_id, weight, x, y, attractiveness, firm, distance,
        customer_column and site_column.
    lonlat : bool
        Whether coordinates are degrees. By default the inputs say, and arrays are planar.
    crs, streets, sparse
        Not read yet.
    max_distance : float
        Nobody goes further than this.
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
        more = (*sites.values(), distances, within, weights, columns, lonlat, max_distance)
        if any(given is not None for given in more) or (huff and not customers.huff):
            cause = "a Market is complete: give all the inputs, and the rule, to read_market"
            raise InputError(cause, "customers")
        return customers
    if crs or streets is not None or sparse:
        raise InputError("`crs`, `streets` and `sparse` are not read yet")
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
    ours, roads = _customers(tables, Known(None, list(listed.values())), said)
    if weights is not None and not isinstance(weights, str):
        ours = _reweighed(ours, weights)
    places = {role: _sites(table, role, said, roads, huff) for role, table in listed.items()}
    places = {role: _located(group, places.get("candidates")) for role, group in places.items()}
    if huff:
        _check_sizes(list(places.values()), list(listed.values()))
    degrees = in_degrees([ours, *places.values()], lonlat, roads is None)
    if roads is not None:
        for group in places.values():
            roads.rows_of(group)  # A missing pair is reported with the file that needs it.
    area, area_read = _area(within, [ours, *places.values()], degrees)
    parts = {"customers": ours, **places, "distances": roads}
    read = {role: part.read for role, part in parts.items() if part is not None}
    reading = Reading.of(**read, within=area_read)
    if ours.points is not None and (reading or degrees):
        system = "degrees" if degrees else "planar"
        reading |= {"system": ours.system.name if ours.system else system}
    return Market(ours, places, roads, degrees, huff, reading, area, limit)


def _area(within: Any, groups: list[Places], lonlat: bool) -> tuple[Any, Reading | None]:
    if within is None:
        return None, None
    from outplay.files.geojson import read_area

    source = Source.of(within) if isinstance(within, Source | Path) else None
    name = source.name if source else "within"
    with blaming("within"):
        area = read_area(source or within, planar=not lonlat, name=name)
        system = declared_system(json_of(source) if source else within, name)
        check_area(np.reshape(area.bounds, (2, 2)), system, name, groups, lonlat)
    return area, Reading(file=name, path=source.path if source else None)


@contextmanager
def _reading(role: str) -> Iterator[None]:
    """Let errors say which parameter they are about."""
    try:
        yield
    except InputError as error:
        error.field = error.field or role
        if error.field in PARAMETERS:
            error.add_note(f'In Python, that is columns={{"{error.field}": ...}}.')
        raise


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
            with _reading(role):
                tables[role] = as_table(value, role, said, early)
    headed = [table for table in tables.values() if isinstance(table, Table)]
    for axis in said.keys() & {"x", "y"}:
        if headed and all(table.find(said[axis]) is None for table in headed):
            with _reading(axis):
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
    with _reading("customers"):
        if given is not None and not (isinstance(given, Table) and isinstance(distances, Table)):
            given = as_places(given, "customers", said, None if distances is None else (), WEIGHT)
        if distances is not None:
            with _reading("distances"):
                roads = as_distance_table(distances, said, known._replace(customers=given))
            if isinstance(given, Table):
                given = as_places(given, "customers", said, set(roads.customers.ids), WEIGHT)
            given = replace(roads.customers, role="customers") if given is None else given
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
    read = customers.read and customers.read | {"weights": "as given"}
    customers = replace(customers, weights=values, weighted=True, read=read)
    customers.check_numbers()
    return customers


def _sites(
    given: Table | Places, role: str, said: Said, roads: DistanceTable | None, huff: bool
) -> Places:
    if isinstance(given, Places):
        return given
    known = None if roads is None else set(roads.sites.ids)
    with _reading(role):
        return as_places(given, role, said, known, SIZE if huff and given.width > 1 else None)


def _located(sites: Places, candidates: Places | None) -> Places:
    """Sites given only by their ids take their other facts from the candidates that they name."""
    if sites.points is not None or candidates is None:
        return sites
    numbers = {name: number for number, name in enumerate(candidates.ids)}
    if not len(sites) or not all(name in numbers for name in sites.ids):
        return sites
    found = candidates.take([numbers[name] for name in sites.ids])
    if not sites.weighted:
        sites = replace(sites, weights=found.weights, weighted=found.weighted)
    return replace(sites, points=found.points, lonlat=found.lonlat, system=found.system)


def _check_sizes(groups: list[Places], given: list[Table | Places]) -> None:
    """Sizes are compared across the files, so all must have them, under one heading."""
    sized = [group for group in groups if len(group) and group.weighted]
    headed = [group for group in sized if group.read.get(SIZE.name)]
    odd = [group for group in groups if sized and len(group) and not group.weighted]
    odd += [one for one in headed if key(one.read[SIZE.name]) != key(headed[0].read[SIZE.name])]
    if not odd:
        return
    tables = [table for table in given if isinstance(table, Table) and table.width > 1]
    headings = [headed[0].read[SIZE.name], *headed[0].read.get("unused", ())] if headed else []
    shared = [name for name in headings if all(table.headed_as(name) for table in tables)]
    with _reading(SIZE.parameter):
        raise AmbiguousError(
            f"{_sizes_of((headed or sized)[0])}, but {_sizes_of(odd[0])}. Give every site a size "
            "in one unit, under one heading, and name it with `attractiveness`; or make all alike "
            'with `attractiveness="none"`',
            SIZE.parameter,
            [Choice(name) for name in (*shared, "none")],
        )


def _sizes_of(sites: Places) -> str:
    where = f" in {quoted(sites.read[SIZE.name])}" if sites.read.get(SIZE.name) else ""
    return f"{sites.name} has sizes{where}" if sites.weighted else f"{sites.name} has none"
