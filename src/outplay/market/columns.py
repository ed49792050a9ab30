"""The usual names of columns, and the choice of a column for each purpose."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

from outplay.core.errors import InputError, quoted
from outplay.files.cells import key
from outplay.files.table import Table

Columns: TypeAlias = Mapping[str, str]
"""The user's choice of column for some of the `PURPOSES`."""

PURPOSES = (
    "id",
    "site_id",
    "weight",
    "x",
    "y",
    "attractiveness",
    "distance",
    "customer_column",
    "site_column",
)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _pairs(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(pair.split(",")) for pair in text.split())


DEGREES = _pairs(
    "lon,lat longitude,latitude long,lat lng,lat lon,latitude long,latitude longitude,lat "
    "lng,latitude lon_deg,lat_deg lon_dd,lat_dd intptlon,intptlat intptlong,intptlat"
)
PLANAR = _pairs(
    "x,y easting,northing east,north x_coord,y_coord coord_x,coord_y point_x,point_y "
    "x_coordinate,y_coordinate x_m,y_m x_km,y_km utm_x,utm_y"
)
CUSTOMER = _words("customer customer_id client client_id demand_id demand_point tract zone zone_id")
SITE = _words("site site_id store store_id facility facility_id candidate candidate_id rival shop")
ENDS = _words(
    "origin origin_id origin_name from from_id source input_id "
    "destination destination_id destination_name to to_id target target_id"
)
NAMES = _words("name geoid code label key zip postcode")
SERIALS = _words("feature_id objectid fid gid oid index no number row unnamed_0")
WEIGHT = _words("weight weights demand population pop w people residents inhabitants")
LESSER_WEIGHT = _words("households customers count sales spend revenue value")
ATTRACTIVENESS = _words("attractiveness attraction size floor_area floorspace area sqm sqft weight")
FIRM = _words("firm brand chain company owner")
DISTANCE = _words(
    "distance dist road_distance network_distance distance_m distance_km total_length length "
    "travel_time time duration minutes seconds total_cost cost metres meters km miles"
)

HEADINGS = ("id", *sum(DEGREES + PLANAR, ()), *CUSTOMER, *SITE, *ENDS, *NAMES, *WEIGHT, *DISTANCE)
"""Headings that mark a row as the header."""

_POPULATION = re.compile(r"(tot(al)?)?pop(ulation)?(est)?\d*")
_NOT_WEIGHTS = {key(name) for name in (*HEADINGS, *SERIALS, "z", "elevation", "height")}
_NOT_IDS = {key(name) for name in (*sum(DEGREES + PLANAR, ()), *WEIGHT, *ATTRACTIVENESS)}
_SAMPLE = 20_000


def chosen(table: Table, columns: Columns, purpose: str) -> int | None:
    """The column that the user named for a purpose, if any."""
    return table.require(columns[purpose]) if purpose in columns else None


def coordinate_columns(table: Table, columns: Columns) -> tuple[list[int], bool | None]:
    """The two columns of coordinates, or none, and whether their names say degrees."""
    named = [(columns["x"], columns["y"])] if "x" in columns else []
    for pair in (*named, *DEGREES, *PLANAR):
        found = [column for name in pair if (column := table.find(name)) is not None]
        if len(found) == 2:
            return found, key(pair[1]).startswith(("lat", "intptlat"))
    return [], None


def id_column(table: Table, columns: Columns, role: str, known: Collection[str]) -> int | None:
    """The column of ids. If a table of distances has `known` ids, the likeliest that has some."""
    purpose, own = ("id", CUSTOMER) if role == "customers" else ("site_id", SITE)
    if purpose in columns and (role == "customers" or table.find(columns[purpose]) is not None):
        return table.require(columns[purpose])
    named = [table.find(name) for name in ("id", *own, *NAMES, "feature id", "objectid", "fid")]
    numbers, firm = table.number_columns(), table.find(*FIRM)
    texts = [column for column in range(table.width) if column not in (*numbers, firm)]
    likely = [column for column in named if column is not None]
    if known:
        unnamed = (c for c in numbers if key(table.heading(c)) not in _NOT_IDS and not likely)
        matching = (c for c in (*likely, *texts, *unnamed) if _overlaps(table, c, known))
        return next(matching, next(iter(likely + texts), None))
    if likely and (role != "customers" or key(table.heading(likely[0])) not in NAMES):
        return likely[0]
    distinct = (c for c in likely + texts if len(set(table.columns[c])) == len(table))
    return next(distinct, None)


def _overlaps(table: Table, column: int, known: Collection[str]) -> bool:
    return any(cell in known for cell in table.columns[column][:_SAMPLE])


def named_weight_column(table: Table, columns: Columns) -> int | None:
    """The column whose name says that it is the weight."""
    if "weight" in columns:
        return table.require(columns["weight"])
    if (usual := table.find(*WEIGHT)) is not None:
        return usual
    counts = [c for c in range(table.width) if _POPULATION.fullmatch(key(table.heading(c)))]
    return _only(table, counts)


def weight_column(table: Table, columns: Columns, used: Collection[int | None]) -> int | None:
    """A column named like a weight, or else the only numbers that have no other purpose."""
    if (named := named_weight_column(table, columns)) is not None:
        return named
    spare = [
        column
        for column in table.number_columns()
        if column not in used
        and (table.header is None or table.header[column])
        and key(table.heading(column)) not in _NOT_WEIGHTS
    ]
    likely = [column for column in spare if key(table.heading(column)) in LESSER_WEIGHT]
    return _only(table, likely or spare)


def _only(table: Table, candidates: Sequence[int]) -> int | None:
    if len(candidates) > 1:
        raise InputError(
            f"{table.name}: the weight could be {table.listing(candidates)}; name it with --weight",
            "weight",
        )
    return candidates[0] if candidates else None


def check_columns(columns: Columns | None) -> dict[str, str]:
    """The choices that were made, or an error for one that makes no sense."""
    made = {purpose: str(name) for purpose, name in dict(columns or {}).items() if name is not None}
    for purpose in made.keys() - PURPOSES:
        raise InputError(f"columns: {quoted(purpose)} is none of {', '.join(PURPOSES)}", "columns")
    if ("x" in made) != ("y" in made):
        raise InputError("name both columns of coordinates, with --x and --y", "columns")
    return made
