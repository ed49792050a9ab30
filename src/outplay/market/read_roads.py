"""Tables of distances: a row for each pair, or a matrix either way round."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError, quoted
from outplay.files.cells import key
from outplay.files.table import Table
from outplay.market.columns import (
    CUSTOMER,
    DISTANCE,
    ENDS,
    NAMES,
    SITE,
    Columns,
    chosen,
    named_weight_column,
)
from outplay.market.limits import DISTANCES
from outplay.market.places import Places, Roads, named_places

_LARGEST = 1e15
_ID_KEYS = set(map(key, ("id", *CUSTOMER, *SITE, *NAMES)))


def as_roads(given: Any, columns: Columns, customers: Any) -> Roads:
    """From what `as_table` gives. The ids of the `customers`, if any, show which side is theirs."""
    if isinstance(given, Roads):
        return given
    if not isinstance(given, Table):
        return _from_array(given, customers)
    distance = chosen(given, columns, "distance")
    if distance is None:
        distance = given.find(*DISTANCE)
    if distance is None and given.width == 3 and _repeats(given, 0) and _repeats(given, 1):
        distance = 2
    if distance is None:
        return _from_matrix(given if given.header else given.headed(), customers)
    return _from_pairs(given, distance, columns, customers)


def _repeats(table: Table, column: int) -> bool:
    return len(set(table.columns[column])) < len(table)


def _likeness(ids: Collection[str], customers: Any) -> float:
    """From 0 to 1: how nearly the `ids` are those in some column of the `customers`."""
    if isinstance(customers, Table):
        theirs: Sequence[Sequence[str]] = customers.columns
    else:
        theirs = [customers.ids] if isinstance(customers, Places) else []
    ours = set(ids)
    return max((len(ours & set(cells)) / len(ours | set(cells)) for cells in theirs), default=0.0)


def _from_array(given: Any, customers: Any) -> Roads:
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
    return Roads(name="distances", customers=ours, sites=sites, matrix=matrix.T.copy())


def _from_matrix(table: Table, customers: Any) -> Roads:
    """One column holds ids, and every other that has numbers is headed by an id."""
    if not len(table):
        raise InputError(f"{table.name} has no distances", "distances")
    numbers = table.number_columns()
    texts = [c for c in range(table.width) if c not in numbers and any(table.columns[c])]
    named = (c for c in range(table.width) if key(table.heading(c)) in _ID_KEYS)
    side = 0 if 0 in texts or not (table.header and table.header[0]) else next(named, 0)
    body = [column for column in range(table.width) if column not in (side, *texts)]
    if not body:
        raise InputError(
            f"{table.name} needs the columns customer, site, distance, or else a row for each "
            "customer and a column for each site",
            "distances",
        )
    if texts != [side] * len(texts) and _repeats(table, side):
        table.require("distance", option="--distance")
    DISTANCES.enforce(len(table) * len(body), place=table.name)
    down = named_places(list(table.columns[side]), table.name, "distances", table.rows)
    top = [max(table.rows[0] - 1, 0)] * len(body)
    across = named_places(list(map(table.heading, body)), table.name, "distances", top)
    down.check_ids()
    across.check_ids()
    matrix = np.array([_distances(table, column) for column in body])
    _check_distances(matrix.T, down)
    sites_down = key(table.heading(side)) in map(key, SITE)
    if (_likeness(across.ids, customers), sites_down) > (_likeness(down.ids, customers), False):
        return Roads(name=table.name, customers=across, sites=down, matrix=matrix.T.copy())
    return Roads(name=table.name, customers=down, sites=across, matrix=matrix)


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


def _from_pairs(table: Table, distance: int, columns: Columns, customers: Any) -> Roads:
    weight = named_weight_column(table, columns if customers is None else {})
    ends = _end_columns(table, {distance, weight}, columns, customers)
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
    if weight is not None and customers is None:
        ours = _weighed(ours, table, weight, customer_of)
    return Roads(name=table.name, customers=ours, sites=sites, matrix=matrix)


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
    ours = replace(ours, role="customers", weights=weights, weight_column=table.heading(column))
    ours.check_numbers()
    for index in np.flatnonzero(weights[customer_of] != values)[:1]:
        first = ours.rows[customer_of[index]]
        table.fail(index, f"the weight is not the same as in row {first}, for the same customer")
    return ours


def _end_columns(
    table: Table, used: set[int | None], columns: Columns, customers: Any
) -> tuple[int, int]:
    """The columns that name the customer and the site."""
    ends = [chosen(table, columns, f"{side}_column") for side in ("customer", "site")]
    for side, names in enumerate((CUSTOMER, SITE)):
        if ends[side] is None and (found := table.find(*names)) not in (*ends, *used):
            ends[side] = found
    spare = [column for column in range(table.width) if column not in (*used, *ends)]
    if len(spare) > ends.count(None):
        likely = set(map(key, (*ENDS, "name", "id")))
        spare = [column for column in spare if key(table.heading(column)) in likely]
    if None in ends and len(spare) != ends.count(None):
        raise InputError(
            f"{table.name} needs a column of customers and one of sites; it has "
            f"{table.listing()}; name them with --customer-column and --site-column",
            "distances",
        )
    if ends == [None, None]:
        ids = {column: set(table.columns[column]) for column in spare}
        spare.sort(key=lambda column: (-_likeness(ids[column], customers), -len(ids[column])))
    customer, site = (spare.pop(0) if end is None else end for end in ends)
    return customer, site
