"""Customers, sites and road distances, once they have been read and found sound."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from outplay.core.arrays import Array, Flags, Floats, Ints
from outplay.core.errors import InputError, quoted
from outplay.core.reading import Reading

if TYPE_CHECKING:
    from pyproj import CRS

_LARGEST = 1e15
_SMALLEST_ATTRACTIVENESS = 1e-15


@dataclass(frozen=True, kw_only=True, eq=False)
class Places:
    """Customers or sites. `weights` is a customer's weight, or a site's attractiveness.

    They are all 1 unless `weighted`. `lonlat` is None where nothing says whether `points` are
    degrees, and `system` is the one that a layer declares. `name` and `rows` say where each place
    came from, and `role` is the parameter that it was given as. `table_ids` are what a table
    of distances calls the places, if not their `ids`, and `shapes` are their Shapely areas.
    """

    name: str
    role: str
    ids: Sequence[str] = field(repr=False)
    rows: Sequence[int] = field(repr=False)
    weights: Floats = field(repr=False)
    points: Floats | None = field(default=None, repr=False)
    lonlat: bool | None = None
    firms: Sequence[str] | None = field(default=None, repr=False)
    table_ids: Sequence[str] | None = field(default=None, repr=False)
    shapes: Array | None = field(default=None, repr=False)
    weighted: bool = False
    system: "CRS | None" = field(default=None, repr=False)
    read: Reading = field(default_factory=Reading, repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def keys(self) -> Sequence[str]:
        """The names under which a table of distances has these places."""
        return self.table_ids or self.ids

    @property
    def coordinates(self) -> Floats:
        if self.points is None:
            raise InputError(
                f"{self.name} has no coordinates: it needs columns x, y or lon, lat "
                "(name others with `x` and `y`), a column of WKT, or else give `distances`",
                self.role,
            )
        return self.points

    def cite(self, index: int) -> str:
        return f"{quoted(self.ids[index])} ({self.name}, row {self.rows[index]})"

    def fail(self, index: int, cause: str) -> NoReturn:
        raise InputError(f"{self.name}, row {self.rows[index]}: {cause}", self.role)

    def take(self, which: Sequence[int] | Ints) -> "Places":
        which = np.asarray(which, np.int64)
        listed = which.tolist()
        return replace(
            self,
            ids=[self.ids[index] for index in listed],
            rows=[self.rows[index] for index in listed],
            weights=self.weights[which],
            points=None if self.points is None else self.points[which],
            firms=None if self.firms is None else [self.firms[index] for index in listed],
            table_ids=self.table_ids and [self.table_ids[index] for index in listed],
            shapes=None if self.shapes is None else self.shapes[which],
        )

    def distinct(self) -> "Places":
        """With a number after each name that is used again: Aldi, Aldi (2)."""
        taken, ids, copies = set(self.ids), [], Counter[str]()
        for name in self.ids:
            copies[name] += 1
            while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
                copies[name] += 1
            ids.append(f"{name} ({copies[name]})" if copies[name] > 1 else name)
        return replace(self, ids=ids)

    def check_ids(self) -> None:
        if len(set(self.ids)) < len(self):
            twice = next(name for name, count in Counter(self.ids).items() if count > 1)
            first = self.ids.index(twice)
            cause = f"the id {quoted(twice)} is already used in row {self.rows[first]}"
            self.fail(self.ids.index(twice, first + 1), cause)

    def check_numbers(self) -> None:
        what, least = (
            ("weight", 0.0)
            if self.role == "customers"
            else ("attractiveness", _SMALLEST_ATTRACTIVENESS)
        )
        self._refuse(self.weights < 0, self.weights, f"the {what} {{}} is negative")
        sound = (least <= self.weights) & (self.weights <= _LARGEST)
        self._refuse(~sound, self.weights, f"the {what} {{}} is not from {least:g} to {_LARGEST:g}")
        for column in () if self.points is None else self.points.T:
            cause = f"the coordinate {{}} is not a number of size at most {_LARGEST:g}"
            self._refuse(~(np.abs(column) <= _LARGEST), column, cause)

    def check_degrees(self) -> None:
        longitudes, latitudes = self.coordinates.T
        swapped = (
            np.abs(longitudes).max(initial=0) <= 90 and np.abs(latitudes).max(initial=0) <= 180
        )
        hint = (
            "are longitude and latitude swapped?"
            if swapped
            else "if these are not degrees, name their system with `crs`, or give `lonlat=False`"
        )
        self._refuse(np.abs(latitudes) > 90, latitudes, f"the latitude {{}} is past 90; {hint}")
        self._refuse(
            np.abs(longitudes) > 360, longitudes, f"the longitude {{}} is past 360; {hint}"
        )

    def _refuse(self, wrong: Flags, values: Floats, cause: str) -> None:
        if wrong.any():
            index = int(wrong.argmax())
            self.fail(index, cause.format(f"{values[index]:.10g}"))


def named_places(ids: Sequence[str], name: str, role: str, rows: Sequence[int] = ()) -> Places:
    """Places known only by their ids. The `rows` count from 0 unless they are given."""
    rows = rows or range(len(ids))
    return Places(name=name, role=role, ids=ids, rows=rows, weights=np.ones(len(ids)))


@dataclass(frozen=True, kw_only=True)
class DistanceTable:
    """A table of distances: `matrix[site, customer]`, with `nan` for a pair that it lacks.

    A pair that is out of reach has an infinite distance. A `routed` table was measured along
    streets, in metres, and offers no candidates of its own.
    """

    name: str
    customers: Places
    sites: Places
    matrix: Floats = field(repr=False)
    routed: bool = False
    read: Reading = field(default_factory=Reading, repr=False)

    @cached_property
    def _site_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.sites.ids)}

    def ordered_as(self, customers: Places) -> "DistanceTable":
        """With the columns in the order of `customers`, who must be exactly the table's."""
        if customers.ids is self.customers.ids:
            return self
        numbers = {name: number for number, name in enumerate(self.customers.ids)}
        order = self._look_up(customers, numbers, "customer")
        left_out = {row.row for row in customers.read.rejected}
        for extra in np.setdiff1d(np.arange(len(numbers)), order)[:1]:
            hint = f" (its row {min(left_out)} could not be used)" if left_out else ""
            cause = f"the customer {quoted(self.customers.ids[extra])} is not in {customers.name}"
            self.customers.fail(extra, cause + hint)
        return replace(self, customers=customers, matrix=self.matrix[:, order])

    def rows_of(self, sites: Places) -> Floats:
        """The distances from `sites` to every customer."""
        found = self.matrix[self._look_up(sites, self._site_numbers, "site")]
        missing = np.isnan(found)
        if missing.any():
            site, customer = divmod(int(missing.argmax()), missing.shape[1])
            pair = f"customer {self.customers.cite(customer)} and the site {sites.cite(site)}"
            advice = "if absent pairs are out of reach, give `sparse=True`"
            raise InputError(
                f"{self.name} has no distance between the {pair}; {advice}", "distances"
            )
        return found

    def _look_up(self, places: Places, numbers: dict[str, int], kind: str) -> Ints:
        found = [numbers.get(name, -1) for name in places.keys]
        if -1 in found:
            index = found.index(-1)
            name = places.ids[index]
            alike = [other for other in numbers if bare_id(other) == bare_id(name)]
            hint = f", which has {quoted(alike[0])} (ids are compared as text)" if alike else ""
            places.fail(index, f"the {kind} {quoted(name)} is not in {self.name}{hint}")
        return np.array(found, np.int64)


def bare_id(name: str) -> str:
    """An id without what spreadsheets tend to change."""
    name = name.casefold().lstrip("0")
    return name.rstrip("0").rstrip(".") if "." in name else name
