"""All the inputs of one question, read together and checked against each other."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.reading import Reading
from outplay.files.cells import key
from outplay.files.table import Table
from outplay.market._model.places import DistanceTable, Places
from outplay.market.io._distances import Known, as_distance_table
from outplay.market.io._places import as_places, as_table
from outplay.market.io._roles import PARAMETERS, SIZE, WEIGHT, Said, as_said
from outplay.market.io._systems import in_degrees


@dataclass(frozen=True)
class Market:
    """`sites` holds the places under the name of their parameter: rivals, own, new, candidates."""

    customers: Places
    sites: dict[str, Places]
    roads: DistanceTable | None
    lonlat: bool
    read: Reading

    @property
    def weight_column(self) -> str | None:
        reading = self.customers.read or (self.roads.read if self.roads else {})
        return reading.get("weight") if self.customers.weighted else None


def read_market(
    customers: Any,
    sites: Mapping[str, Any],
    distances: Any = None,
    *,
    weights: Any = None,
    columns: Said | None = None,
    lonlat: bool | None = None,
    huff: bool = False,
    enforce: Callable[[int, int], None] | None = None,
) -> Market:
    """Each input may be a `Source`, a `Table`, or anything that the public functions take.

    `enforce(customers, candidates)` may refuse large files by their rows, before they are parsed.
    """
    if isinstance(customers, Market):
        return customers
    said = as_said(columns)
    if weights is not None:
        said["weight"] = weights if isinstance(weights, str) else "none"
    tables = _tables({**sites, "customers": customers, "distances": distances}, said, enforce)
    listed = {role: tables[role] for role in sites if role in tables}
    for role, given in listed.items():
        listed[role] = given if isinstance(given, Table) else as_places(given, role, said)
    ours, roads = _customers(tables, Known(None, list(listed.values())), said)
    if weights is not None and not isinstance(weights, str):
        ours = _reweighed(ours, weights)
    places = {role: _sites(given, role, said, roads, huff) for role, given in listed.items()}
    places = {role: _located(group, places.get("candidates")) for role, group in places.items()}
    if huff:
        unlisted = [roads.sites] if roads and "candidates" in sites.keys() - places.keys() else []
        _check_sizes([*places.values(), *unlisted], list(listed.values()))
    degrees = in_degrees([ours, *places.values()], lonlat, roads is None)
    parts = {"customers": ours, **places, "distances": roads}
    read = Reading.of(**{role: part.read for role, part in parts.items() if part is not None})
    if ours.points is not None and (read or degrees):
        read |= {"system": ours.system.name if ours.system else "degrees" if degrees else "planar"}
    return Market(ours, places, roads, degrees, read)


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
                tables.get("customers", headed[0]).require(said[axis])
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
