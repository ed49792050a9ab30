"""Groups of sites, with the facts that they take from the candidates or from the distances."""

from collections.abc import Mapping
from dataclasses import replace

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.files.cells import key
from outplay.files.table import Table
from outplay.market._model.places import DistanceTable, Places
from outplay.market.io._places import as_places, is_bare_list
from outplay.market.io._roles import SIZE, Said, headed, reading


def read_sites(
    listed: Mapping[str, Table | Places], said: Said, roads: DistanceTable | None, huff: bool
) -> dict[str, Places]:
    """Each role's sites. They have sizes only under Huff's rule."""
    places = {role: _sites(given, role, said, roads, huff) for role, given in listed.items()}
    places = {role: _located(group, places.get("candidates")) for role, group in places.items()}
    if roads is not None and roads.sites.weighted:
        places = {role: _sized(group, roads.sites) for role, group in places.items()}
    if huff:
        _check_sizes(list(places.values()), list(listed.values()))
        named = said.get(SIZE.parameter, "none")
        groups = [*places.values(), *([roads.sites] if roads else [])]
        if named.casefold() != "none" and groups and not any(group.weighted for group in groups):
            cause = f"{groups[-1].name} has no column {quoted(named)}"
            raise InputError(f"{cause}, and nor have the other inputs", SIZE.parameter)
    return places


def _sites(
    given: Table | Places, role: str, said: Said, roads: DistanceTable | None, huff: bool
) -> Places:
    if isinstance(given, Places):
        return given
    known = None if roads is None else set(roads.sites.ids)
    sized = huff and not is_bare_list(given)
    if sized and roads is not None and roads.sites.weighted:
        name = said.get(SIZE.parameter)
        sized = bool(headed(given, [name] if name else SIZE.headings))
    with reading(role):
        return as_places(given, role, said, known, SIZE if sized else None)


def _located(sites: Places, candidates: Places | None) -> Places:
    """Sites given only by their ids take their other facts from the candidates that they name."""
    if sites.points is not None or candidates is None:
        return sites
    numbers = {name: number for number, name in enumerate(candidates.ids)}
    if not len(sites) or not all(name in numbers for name in sites.ids):
        return sites
    for index, name in enumerate(sites.ids):
        if f"{name} (2)" in numbers:
            sites.fail(index, f"{candidates.name} has several sites called {quoted(name)}")
    found = candidates.take([numbers[name] for name in sites.ids])
    if not sites.weighted:
        sites = replace(sites, weights=found.weights, weighted=found.weighted)
    return replace(sites, points=found.points, lonlat=found.lonlat, system=found.system)


def _sized(sites: Places, table: Places) -> Places:
    """Sites with no sizes of their own take those in the `table` of distances."""
    sizes = dict(zip(table.ids, range(len(table)), strict=True))
    if sites.weighted or not all(name in sizes for name in sites.ids):
        return sites
    return replace(sites, weights=table.weights[[sizes[name] for name in sites.ids]], weighted=True)


def _check_sizes(groups: list[Places], given: list[Table | Places]) -> None:
    """Sizes are compared across the files, so all must have them, under one heading."""
    sized = [group for group in groups if len(group) and group.weighted]
    headed = [group for group in sized if group.read.get(SIZE.name)]
    odd = [group for group in groups if sized and len(group) and not group.weighted]
    odd += [one for one in headed if key(one.read[SIZE.name]) != key(headed[0].read[SIZE.name])]
    if not odd:
        return
    tables = [table for table in given if isinstance(table, Table) and not is_bare_list(table)]
    headings = [headed[0].read[SIZE.name], *headed[0].read.get("unused", ())] if headed else []
    shared = [name for name in headings if all(table.headed_as(name) for table in tables)]
    with reading(SIZE.parameter):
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
