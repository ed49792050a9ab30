"""What a market's columns are for, and their standard headings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from outplay.core.errors import InputError, quoted
from outplay.files.columns import Columns, Role
from outplay.files.table import Table

Said: TypeAlias = Mapping[str, str]
"""The columns that the user named, each under its role's parameter."""

LONGITUDES = ("lon", "longitude", "long", "lng", "intptlon", "intptlong")
LATITUDES = ("lat", "latitude", "intptlat")

X = Role("x", "x", ("x", "easting", "point x", "x coord", *LONGITUDES), "number", "required")
Y = Role("y", "y", ("y", "northing", "point y", "y coord", *LATITUDES), "number", "required")
WEIGHT = Role(
    "weight",
    "weight",
    ("weight", "weights", "demand", "population", "pop", "residents", "inhabitants"),
    "number",
    "asked",
)
SIZE = Role(
    "attractiveness",
    "attractiveness",
    ("attractiveness", "size", "area", "floor area", "sqm", "sqft", "weight"),
    "number",
    "asked",
)
TABLE_SIZE = replace(SIZE, headings=SIZE.headings[:-1])
"""In a table of distances, "weight" is the customer's."""
FIRM = Role("firm", "firm", ("firm", "brand", "chain", "company", "owner"), "any", "named")
ID = Role("id", "id", (), "any", "asked")
SITE_ID = Role("id", "site_id", (), "any", "asked")

_LENGTHS = ("distance", "distance km", "distance m", "km", "miles", "metres", "meters")
DISTANCE = Role(
    "distance",
    "distance",
    (*_LENGTHS, "travel time", "duration", "time", "minutes", "seconds", "cost", "total cost"),
    "number",
    "required",
)
CUSTOMER = Role(
    "customer", "customer_column", ("customer", "customer id", "zone", "zone id"), "any", "required"
)
SITE = Role(
    "site",
    "site_column",
    ("site", "site id", "store", "store id", "facility", "facility id", "candidate"),
    "any",
    "required",
)

LABELS = ("name", "geoid", "code", "feature id", "objectid", "fid")
"""Headings of ids, in order of preference, after `id` and those of `CUSTOMER` or `SITE`."""

JOURNEYS = (
    ("from", "to"),
    ("from id", "to id"),
    ("origin", "destination"),
    ("origin id", "destination id"),
    ("origin oid", "destination oid"),
    ("origin name", "destination name"),
    ("source", "target"),
    ("input id", "target id"),
)
"""Headings of a journey's two ends. It is the customer who travels."""

_ROLES = (ID, SITE_ID, WEIGHT, X, Y, SIZE, FIRM, DISTANCE, CUSTOMER, SITE)
PARAMETERS = tuple(role.parameter for role in _ROLES)
PLACED = ("customers", "rivals", "own", "new", "candidates")
"""The inputs that hold places. Each may have its own `site_id`, `x` and `y`, as in "rivals.x"."""
_OF_ONE_INPUT = {f"{name}.{role.parameter}" for name in PLACED for role in (SITE_ID, X, Y)}
HEADINGS = ("id", "name", *sum(JOURNEYS, ()), *(name for role in _ROLES for name in role.headings))
"""Headings that mark a row as the header."""


def unused(columns: Columns) -> list[int]:
    """The columns that fill no role yet, ids and running numbers among them."""
    used = {columns[role] for role in _ROLES}
    return [column for column in range(columns.table.width) if column not in used]


def headed(table: Table, headings: Sequence[str]) -> list[int]:
    """The columns that have one of the `headings`, in that order."""
    found = map(table.find, headings)
    return [column for column in found if column is not None]


def as_said(columns: Mapping[str, str | None] | None) -> dict[str, str]:
    said = {role: str(name) for role, name in dict(columns or {}).items() if name is not None}
    for role in said.keys() - PARAMETERS - _OF_ONE_INPUT:
        raise InputError(f"columns: {quoted(role)} is none of {', '.join(PARAMETERS)}", "columns")
    return said


def said_of(role: str, said: Said) -> dict[str, str]:
    """What was said of one input alone."""
    start = f"{role}."
    return {name.removeprefix(start): said[name] for name in said if name.startswith(start)}


@contextmanager
def reading(role: str) -> Iterator[None]:
    """Let errors say which parameter they are about, and in `role`, which input was being read."""
    try:
        yield
    except InputError as error:
        error.field = error.field or role
        vars(error).setdefault("role", role)
        if error.field in PARAMETERS:
            error.add_note(f'In Python, that is columns={{"{error.field}": ...}}.')
        raise
