"""Tables of distances: a row for each pair, or a matrix either way round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.files.cells import key
from outplay.files.columns import Columns
from outplay.files.decimals import readings
from outplay.files.table import Table
from outplay.market._model.limits import DISTANCES
from outplay.market._model.places import DistanceTable, Places, bare_id, named_places
from outplay.market.io import _roles as roles
from outplay.market.io._pairs import (
    NO_ROUTE,
    Known,
    check_distances,
    distances_in,
    from_pairs,
    journey_of,
    repeated,
    size_column,
    weighed,
)
from outplay.market.io._places import in_degrees
from outplay.market.io._roles import CUSTOMER, DISTANCE, SITE, SIZE, WEIGHT, Said

_ID_KEYS = set(map(key, ("id", *CUSTOMER.headings, *SITE.headings, *roles.LABELS)))
_SITE_KEYS = set(map(key, (*SITE.headings, *(end for _, end in roles.JOURNEYS))))


def as_distance_table(given: Any, said: Said, known: Known) -> DistanceTable:
    """From what `as_table` gives."""
    if not isinstance(given, Table):
        return _from_array(given, known.customers)
    if _lists_pairs(given, said):
        return from_pairs(given, said, known)
    return _from_matrix(given if given.header else given.headed(), said, known)


def _lists_pairs(table: Table, said: Said) -> bool:
    """Whether there is a row for each pair, or else a matrix."""
    return (
        any(role.parameter in said for role in (DISTANCE, CUSTOMER, SITE))
        or bool(roles.headed(table, DISTANCE.headings))
        or all(roles.headed(table, end.headings) for end in (CUSTOMER, SITE))
        or bool(journey_of(table))
        or (table.width > 2 and _repeats(table, 0) and _repeats(table, 1))
    )


def _repeats(table: Table, column: int) -> bool:
    return len(set(table.columns[column])) < len(table)


def _from_array(given: Any, customers: Any) -> DistanceTable:
    """A row for each customer, in their order, and a column for each site, named "0", "1", …"""
    try:
        matrix = np.asarray(given, float)
    except (TypeError, ValueError, OverflowError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(
            "distances must have a row for each customer and a column for each site, "
            "or the columns customer, site, distance",
            "distances",
        )
    DISTANCES.enforce(matrix.size, "distances")
    count, width = matrix.shape
    if isinstance(customers, Places) and len(customers) != count:
        cause = f"distances has {count:,} rows, but there are {len(customers):,} customers"
        raise InputError(cause, "distances")
    ids = customers.ids if isinstance(customers, Places) else list(map(str, range(count)))
    ours = named_places(ids, "distances", "distances")
    check_distances(matrix, ours)
    sites = named_places(list(map(str, range(width))), "distances", "distances")
    matrix = np.where(np.isnan(matrix), np.inf, matrix).T.copy()
    return DistanceTable(name="distances", customers=ours, sites=sites, matrix=matrix)


def _from_matrix(table: Table, said: Said, known: Known) -> DistanceTable:
    """One column holds ids, and every other that has numbers is headed by an id."""
    if not len(table):
        raise InputError(f"{table.name} has no distances", "distances")
    numbers = table.number_columns()
    texts = [c for c in range(table.width) if c not in numbers and any(table.columns[c])]
    named = (c for c in range(table.width) if key(table.heading(c)) in _ID_KEYS)
    side = 0 if 0 in texts or not (table.header and table.header[0]) else next(named, 0)
    columns = Columns(table)
    weight = columns.named(WEIGHT, said.get("weight") if known.customers is None else None)
    size, axes = size_column(columns, said), _axes(table, said, known)
    texts = [column for column in texts if not _has_distances(table.columns[column])]
    others = (side, weight, size, *axes, *texts)
    body = [column for column in range(table.width) if column not in others]
    if not body:
        raise InputError(
            f"{table.name} needs the columns customer, site, distance, or else a row for each "
            "customer and a column for each site",
            "distances",
        )
    DISTANCES.enforce(len(table) * len(body), place=table.name)
    down = named_places(list(table.columns[side]), table.name, "distances", table.rows)
    top = [max(table.rows[0] - 1, 0)] * len(body)
    across = named_places(list(map(table.heading, body)), table.name, "distances", top)
    down.check_ids()
    across.check_ids()
    matrix = np.array([distances_in(table, column) for column in body])
    check_distances(matrix.T, down)
    if axes and known.customers is None:
        points = np.column_stack([repeated(table, axis, np.arange(len(down))) for axis in axes])
        read = Reading({"x": table.heading(axes[0]), "y": table.heading(axes[1])})
        down = replace(down, points=points, lonlat=in_degrees(table, axes), read=read)
    turned = known.reversed(down.ids, across.ids)
    if turned > 0 or (turned == 0 and key(table.heading(side)) in _SITE_KEYS):
        down, across, matrix, rows = across, down, matrix.T.copy(), "sites"
        if size is not None and known.huff:
            across = weighed(across, table, size, np.arange(len(across)), "distances")
    else:
        rows = "customers"
        if weight is not None and known.customers is None:
            down = weighed(down, table, weight, np.arange(len(down)))
    if weight is not None and not down.weighted:
        columns.take(WEIGHT.name, [])
    if size is not None and not across.weighted:
        columns.take(SIZE.name, [])
    columns.take("rows", [side, *body])
    read = columns.reading(rows=rows)
    return DistanceTable(name=table.name, customers=down, sites=across, matrix=matrix, read=read)


def _has_distances(cells: Sequence[str]) -> bool:
    """Whether a column is numbers, apart from the words for no route."""
    return all(cell.casefold() in NO_ROUTE or readings(cell) for cell in set(cells))


def _axes(table: Table, said: Said, known: Known) -> list[int]:
    """A matrix's columns of coordinates, if it has any. Sites may be called X, Y and Z too."""
    found = [
        roles.headed(table, [said[axis.name]] if axis.name in said else axis.headings)[:1]
        for axis in (roles.X, roles.Y)
    ]
    axes = [*found[0], *found[1]]
    are_sites = known.as_sites(list(map(table.heading, axes))) or roles.headed(table, ["z"])
    return axes if len(axes) == 2 and table.width > 3 and not are_sites else []


def with_absent_pairs(table: DistanceTable, groups: Sequence[Places]) -> DistanceTable:
    """A sparse table made whole: what it lacks is out of reach. The customers are the first group.

    A place with no row at all is out of everyone's reach, unless that looks like a mistake: none
    of its group has a row, or one is spelt nearly alike.
    """
    ours, theirs = _absent(groups[:1], table.customers), _absent(groups[1:], table.sites)
    DISTANCES.enforce((len(table.customers) + len(ours)) * (len(table.sites) + len(theirs)))
    matrix = np.pad(table.matrix, [(0, len(theirs)), (0, len(ours))], constant_values=np.inf)
    matrix[np.isnan(matrix)] = np.inf
    facts = {"customers_with_no_row": len(ours), "sites_with_no_row": len(theirs)}
    return replace(
        table,
        customers=_extended(table.customers, ours),
        sites=_extended(table.sites, theirs),
        matrix=matrix,
        read=table.read | {name: count for name, count in facts.items() if count},
    )


def _absent(groups: Sequence[Places], listed: Places) -> list[str]:
    present = set(listed.ids)
    alike = set(map(bare_id, present))
    names = (name for group in groups if present.intersection(group.ids) for name in group.ids)
    return [name for name in dict.fromkeys(names) if bare_id(name) not in alike]


def _extended(places: Places, ids: list[str]) -> Places:
    if not ids:
        return places
    rows, weights = [*places.rows, *[0] * len(ids)], np.append(places.weights, np.ones(len(ids)))
    return replace(places, ids=[*places.ids, *ids], rows=rows, weights=weights, points=None)
