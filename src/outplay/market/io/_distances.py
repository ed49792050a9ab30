"""Tables of distances: a row for each pair, or a matrix either way round."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError, quoted
from outplay.files.cells import key
from outplay.files.columns import Columns
from outplay.files.table import Table
from outplay.market._model.limits import DISTANCES
from outplay.market._model.places import DistanceTable, Places, named_places
from outplay.market.io import _roles as roles
from outplay.market.io._places import share_in
from outplay.market.io._roles import CUSTOMER, DISTANCE, SITE, WEIGHT, Said

_LARGEST = 1e15
_ID_KEYS = set(map(key, ("id", *CUSTOMER.headings, *SITE.headings, *roles.LABELS)))
_SITE_KEYS = set(map(key, (*SITE.headings, *(end for _, end in roles.JOURNEYS))))


class Known(NamedTuple):
    """The other inputs, as tables or places, whose ids show which end of a journey is whose."""

    customers: Table | Places | None
    sites: list[Table | Places]

    def as_customers(self, ids: Collection[str]) -> float:
        """From 0 to 1: how nearly the `ids` are those in some column of the customers."""
        ours, theirs = set(ids), map(set, _cells(self.customers))
        return max((len(ours & cells) / (len(ours | cells) or 1) for cells in theirs), default=0.0)

    def as_sites(self, ids: Collection[str]) -> float:
        """How many of the groups of sites are among the `ids`."""
        return sum(max(share_in(cells, ids) for cells in _cells(group)) for group in self.sites)

    def reversed(self, customers: Collection[str], sites: Collection[str]) -> float:
        """How much better the ids fit with the two ends exchanged."""
        as_given = self.as_customers(customers) + self.as_sites(sites)
        return self.as_customers(sites) + self.as_sites(customers) - as_given


def _cells(given: Table | Places | None) -> Sequence[Sequence[str]]:
    return given.columns if isinstance(given, Table) else [[] if given is None else given.ids]


def as_distance_table(given: Any, said: Said, known: Known) -> DistanceTable:
    """From what `as_table` gives."""
    if not isinstance(given, Table):
        return _from_array(given, known.customers)
    if _lists_pairs(given, said):
        return _from_pairs(given, said, known)
    return _from_matrix(given if given.header else given.headed(), said, known)


def _lists_pairs(table: Table, said: Said) -> bool:
    """Whether there is a row for each pair, or else a matrix."""
    return (
        any(role.parameter in said for role in (DISTANCE, CUSTOMER, SITE))
        or bool(roles.headed(table, DISTANCE.headings))
        or all(roles.headed(table, end.headings) for end in (CUSTOMER, SITE))
        or bool(_journey(table))
        or (table.width > 2 and _repeats(table, 0) and _repeats(table, 1))
    )


def _journey(table: Table) -> list[int]:
    """The columns of origins and destinations, if headings name both."""
    found = (roles.headed(table, pair) for pair in roles.JOURNEYS)
    return next((pair for pair in found if len(pair) == 2), [])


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
    _check_distances(matrix, ours)
    sites = named_places(list(map(str, range(width))), "distances", "distances")
    return DistanceTable(name="distances", customers=ours, sites=sites, matrix=matrix.T.copy())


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
    body = [column for column in range(table.width) if column not in (side, weight, *texts)]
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
    matrix = np.array([_distances(table, column) for column in body])
    _check_distances(matrix.T, down)
    turned = known.reversed(down.ids, across.ids)
    if turned > 0 or (turned == 0 and key(table.heading(side)) in _SITE_KEYS):
        down, across, matrix, rows = across, down, matrix.T.copy(), "sites"
    else:
        rows = "customers"
        if weight is not None and known.customers is None:
            down = _weighed(down, table, weight, np.arange(len(down)))
    if weight is not None and not down.weighted:
        columns.take(WEIGHT.name, [])
    columns.take("rows", [side, *body])
    read = columns.reading(rows=rows)
    return DistanceTable(name=table.name, customers=down, sites=across, matrix=matrix, read=read)


def _distances(table: Table, column: int) -> Floats:
    """A column of distances, with `nan` for a blank."""
    values, rejected = table.floats(column)
    reasons = {row.row: row.reason for row in rejected}
    for index in np.flatnonzero(np.isnan(values)).tolist() if rejected else ():
        if table.columns[column][index]:
            table.fail(index, reasons[table.rows[index]])
    return np.asarray(values)


def _check_distances(values: Floats, rows: Places) -> None:
    for wrong, cause in ((values < 0, "is negative"), (values > _LARGEST, f"is past {_LARGEST:g}")):
        if wrong.any():
            at = np.unravel_index(wrong.argmax(), wrong.shape)
            rows.fail(int(at[0]), f"the distance {values[at]:.10g} {cause}")


def _from_pairs(table: Table, said: Said, known: Known) -> DistanceTable:
    columns, weighs = Columns(table), known.customers is None
    for role in (CUSTOMER, SITE):
        columns.named(role, said.get(role.parameter))
    columns.named(DISTANCE, said.get("distance"))
    weight = columns.named(WEIGHT, said.get("weight") if weighs else None)
    ends = _ends(columns, known)
    totals = [c for c in columns.spare("number") if table.heading(c).startswith("Total_")]
    distance = cast(int, columns.choose(DISTANCE, among=totals or None))  # Totals are ArcGIS's.
    if weight is not None and not weighs:  # The customers have their own table.
        columns.take(WEIGHT.name, [])
    weight = columns.choose(WEIGHT) if weighs else None
    (ours, customer_of), (sites, site_of) = (_distinct(table, column) for column in ends)
    DISTANCES.enforce(len(ours) * len(sites), place=table.name)
    values = _distances(table, distance)
    _check_distances(values, replace(ours, rows=table.rows))
    matrix = np.full((len(sites), len(ours)), np.nan)
    matrix[site_of, customer_of] = values
    for index in np.flatnonzero((matrix[site_of, customer_of] != values) & ~np.isnan(values))[:1]:
        pair = f"{quoted(ours.ids[customer_of[index]])} and {quoted(sites.ids[site_of[index]])}"
        last = np.flatnonzero((site_of == site_of[index]) & (customer_of == customer_of[index]))[-1]
        table.fail(
            last, f"the distance between {pair} is not the same as in row {table.rows[index]}"
        )
    if weight is not None:
        ours = _weighed(ours, table, weight, customer_of)
    return DistanceTable(
        name=table.name, customers=ours, sites=sites, matrix=matrix, read=columns.reading()
    )


def _distinct(table: Table, column: int) -> tuple[Places, Ints]:
    """The different ids in a column, each with its first row, and each row's number among them."""
    numbers: dict[str, int] = {}
    of_row = np.array(
        [numbers.setdefault(cell, len(numbers)) for cell in table.columns[column]], np.int64
    )
    first = np.unique(of_row, return_index=True)[1].tolist()
    if "" in numbers:
        table.fail(first[numbers[""]], f"{table.heading(column)} is blank")
    rows = [table.rows[index] for index in first]
    return named_places(list(numbers), table.name, "distances", rows), of_row


def _weighed(ours: Places, table: Table, column: int, customer_of: Ints) -> Places:
    """With the weights that the table repeats on each of a customer's rows."""
    values, rejected = table.floats(column)
    for fault in rejected[:1]:
        table.fail(table.rows.index(fault.row), fault.reason)
    weights = values[np.unique(customer_of, return_index=True)[1]]
    ours = replace(ours, role="customers", weights=weights, weighted=True)
    ours.check_numbers()
    for index in np.flatnonzero(weights[customer_of] != values)[:1]:
        first = ours.rows[customer_of[index]]
        table.fail(index, f"the weight is not the same as in row {first}, for the same customer")
    return ours


def _ends(columns: Columns, known: Known) -> tuple[int, int]:
    """The columns of customers and of sites: by their headings, or else by the ids under them."""
    table, journey = columns.table, _journey(columns.table)
    ids = {column: set(table.columns[column]) for column in journey or roles.unused(columns)}
    if journey and columns[CUSTOMER] is None and columns[SITE] is None:
        if known.reversed(*ids.values()) > 0:
            journey.reverse()
        for role, column in zip((CUSTOMER, SITE), journey, strict=True):
            columns.take(role.name, [column])
    for role, fit in ((CUSTOMER, known.as_customers), (SITE, known.as_sites)):
        fits = {column: fit(ids[column]) for column in ids if column in roles.unused(columns)}
        best = [column for column in fits if fits[column] == max(fits.values()) > 0]
        if columns[role] is None and len(best) == 1:
            columns.take(role.name, best)
    for role in (CUSTOMER, SITE):
        rest = [column for column in ids if column in roles.unused(columns)]
        texts = [column for column in rest if column not in table.number_columns()]
        columns.choose(role, among=texts or rest)
    return cast(tuple[int, int], (columns[CUSTOMER], columns[SITE]))
