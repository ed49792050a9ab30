"""Tables with a row for each pair of customer and site."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError, quoted
from outplay.files.columns import Columns
from outplay.files.frames import Frame
from outplay.files.table import Table
from outplay.market._model.limits import DISTANCES
from outplay.market._model.places import DistanceTable, Places, named_places
from outplay.market.io import _roles as roles
from outplay.market.io._places import share_in
from outplay.market.io._roles import CUSTOMER, DISTANCE, SITE, SIZE, TABLE_SIZE, WEIGHT, Said

_LARGEST = 1e15
NO_ROUTE = {
    "",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "<null>",
    "none",
    "inf",
    "+inf",
    "infinity",
    "∞",
}


class Known(NamedTuple):
    """The other inputs, as tables or places, whose ids show which end of a journey is whose."""

    customers: Table | Places | None
    sites: list[Table | Places]
    huff: bool = False

    @property
    def sized(self) -> bool:
        """Whether any of the sites bring sizes of their own."""
        return any(
            roles.headed(group, SIZE.headings) if isinstance(group, Table) else group.weighted
            for group in self.sites
        )

    def as_customers(self, ids: Collection[str]) -> float:
        """From 0 to 1: how nearly the `ids` are those in some column of the customers."""
        ours, theirs = set(ids), map(set, _cells(self.customers))
        return max((len(ours & cells) / (len(ours | cells) or 1) for cells in theirs), default=0.0)

    def as_sites(self, ids: Collection[str]) -> float:
        """How many of the groups of sites are among the `ids`."""
        shares = ([share_in(cells, ids) for cells in _cells(group)] for group in self.sites)
        return sum(max(each, default=0) for each in shares)

    def reversed(self, customers: Collection[str], sites: Collection[str]) -> float:
        """How much better the ids fit with the two ends exchanged."""
        as_given = self.as_customers(customers) + self.as_sites(sites)
        return self.as_customers(sites) + self.as_sites(customers) - as_given


def _cells(given: Table | Places | None) -> Sequence[Sequence[str]]:
    return given.columns if isinstance(given, Table) else [[] if given is None else given.ids]


def journey_of(table: Table) -> list[int]:
    """The columns of origins and destinations, if headings name both."""
    found = (roles.headed(table, pair) for pair in roles.JOURNEYS)
    return next((pair for pair in found if len(pair) == 2), [])


def size_column(columns: Columns, said: Said) -> int | None:
    """The sizes that the user or a heading names. Those named may be in the sites' files."""
    name = said.get(SIZE.parameter)
    if name is not None and columns.table.find(name) is None:
        return None
    return columns.named(TABLE_SIZE, name)


def distances_in(table: Table, column: int) -> Floats:
    """A column of distances. A blank, NaN or infinity is out of reach, and so infinite."""
    array = table.arrays[column] if isinstance(table, Frame) else None
    if array is not None and array.dtype.kind in "iufb":
        return np.where(np.isnan(array.astype(float)), np.inf, array)
    cells = list(table.columns[column])
    blanks = {cell for cell in set(cells) if cell.casefold() in NO_ROUTE}
    filled = ["0" if cell in blanks else cell for cell in cells] if blanks else cells
    if array is None:
        table = replace(
            table, columns=[*table.columns[:column], filled, *table.columns[column + 1 :]]
        )
    else:
        table, column = Table(table.name, (table.heading(column),), [filled], table.rows), 0
    values, rejected = table.floats(column)
    for fault in rejected[:1]:
        table.fail(table.rows.index(fault.row), fault.reason)
    return np.where([cell in blanks for cell in cells], np.inf, values) if blanks else values


def check_distances(values: Floats, rows: Places) -> None:
    huge, advice = np.isfinite(values) & (values > _LARGEST), "for no route, leave it blank"
    for wrong, cause in ((values < 0, "is negative"), (huge, f"is past {_LARGEST:g}")):
        if wrong.any():
            at = np.unravel_index(wrong.argmax(), wrong.shape)
            rows.fail(int(at[0]), f"the distance {values[at]:.10g} {cause}; {advice}")


def from_pairs(table: Table, said: Said, known: Known) -> DistanceTable:
    columns, weighs = Columns(table), known.customers is None
    for role in (CUSTOMER, SITE):
        columns.named(role, said.get(role.parameter))
    columns.named(DISTANCE, said.get("distance"))
    weight = columns.named(WEIGHT, said.get("weight") if weighs else None)
    size = size_column(columns, said)
    ends = ends_of(columns, known)
    totals = [c for c in columns.spare("number") if table.heading(c).startswith("Total_")]
    distance = cast(int, columns.choose(DISTANCE, among=totals or None))  # Totals are ArcGIS's.
    if weight is not None and not weighs:  # The customers have their own table.
        columns.take(WEIGHT.name, [])
    (ours, customer_of), (sites, site_of) = (distinct_ids(table, column) for column in ends)
    DISTANCES.enforce(len(ours) * len(sites), place=table.name)
    if known.huff and not known.sized and SIZE.parameter not in said:
        steady = [c for c in columns.spare("number") if is_steady(table, c, ends[1])]
        size = columns.choose(TABLE_SIZE, among=steady)
    if size is not None and known.huff:
        sites = weighed(sites, table, size, site_of, "distances")
    weight = columns.choose(WEIGHT) if weighs else None
    if size is not None and not known.huff:
        columns.take(SIZE.name, [])
    values = distances_in(table, distance)
    if np.isposinf(values).all():
        cause = f"{table.name} has no distance at all in {quoted(table.heading(distance))}"
        raise InputError(f"{cause}; name another column with `distance`", "distance")
    check_distances(values, replace(ours, rows=table.rows))
    matrix = np.full((len(sites), len(ours)), np.nan)
    matrix[site_of, customer_of] = values
    for index in np.flatnonzero(matrix[site_of, customer_of] != values)[:1]:
        pair = f"{quoted(ours.ids[customer_of[index]])} and {quoted(sites.ids[site_of[index]])}"
        last = np.flatnonzero((site_of == site_of[index]) & (customer_of == customer_of[index]))[-1]
        table.fail(
            last, f"the distance between {pair} is not the same as in row {table.rows[index]}"
        )
    if weight is not None:
        ours = weighed(ours, table, weight, customer_of)
    return DistanceTable(
        name=table.name, customers=ours, sites=sites, matrix=matrix, read=columns.reading()
    )


def distinct_ids(table: Table, column: int) -> tuple[Places, Ints]:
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


def is_steady(table: Table, column: int, by: int) -> bool:
    """Whether a column has one value for each id in the column `by`."""
    ids = table.columns[by]
    return len(set(zip(ids, table.columns[column], strict=True))) == len(set(ids))


def weighed(
    places: Places, table: Table, column: int, of_row: Ints, role: str = "customers"
) -> Places:
    """With the weights or sizes that the table repeats on each of a place's rows."""
    places = replace(places, role=role, weights=repeated(table, column, of_row), weighted=True)
    places.check_numbers()
    return places


def repeated(table: Table, column: int, of_row: Ints) -> Floats:
    values, rejected = table.floats(column)
    for fault in rejected[:1]:
        table.fail(table.rows.index(fault.row), fault.reason)
    first = np.unique(of_row, return_index=True)[1]
    for index in np.flatnonzero(values[first][of_row] != values)[:1]:
        cause = (
            f"{table.heading(column)} is not the same as in row {table.rows[first[of_row[index]]]}"
        )
        table.fail(index, f"{cause}, for the same place")
    return values[first]


def ends_of(columns: Columns, known: Known) -> tuple[int, int]:
    """The columns of customers and of sites: by their headings, or else by the ids under them."""
    table, journey = columns.table, journey_of(columns.table)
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
