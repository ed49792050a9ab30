"""Customers and sites from tables, GeoJSON, data frames and arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.names import spelt_alike
from outplay.files.document import read_json
from outplay.files.read_table import Dialect, Vet, read_table
from outplay.files.source import Source
from outplay.files.table import Rejected, Table
from outplay.market.columns import (
    ATTRACTIVENESS,
    FIRM,
    HEADINGS,
    Columns,
    coordinate_columns,
    id_column,
    weight_column,
)
from outplay.market.frames import (
    Frame,
    Texts,
    frame_of,
    frame_of_data,
    frame_of_features,
    frame_of_records,
)
from outplay.market.limits import PLACES
from outplay.market.places import Places, named_places


def as_table(
    given: Any, name: str, columns: Columns, dialect: Dialect | None, vet: Vet | None
) -> Any:
    """A `Table` for anything that has named columns. Anything else comes back as it is."""
    if isinstance(given, Source):
        if given.is_json:
            return frame_of_features(read_json(given).value, given.name, 1)
        return read_table(given, dialect, expect=(*HEADINGS, *columns.values()), vet=vet)
    if isinstance(given, Table | Places) or given is None:
        return given
    if isinstance(given, str | bytes):
        raise InputError(f"{name} must be a table, points or a list of ids, not text", name)
    if (features := getattr(given, "__geo_interface__", None)) is not None:
        geographic = getattr(getattr(given, "crs", None), "is_geographic", None)
        return frame_of_features(features, name, 0, geographic)
    if isinstance(given, Mapping):
        is_geojson = isinstance(given.get("type"), str)
        return frame_of_features(given, name, 0) if is_geojson else frame_of(given, name)
    if hasattr(given, "columns"):
        return frame_of_data(given, name)
    if getattr(getattr(given, "dtype", None), "names", None):
        return frame_of({heading: given[heading] for heading in given.dtype.names}, name)
    return _table_of_items(given, name)


def _table_of_items(given: Any, name: str) -> Any:
    listed = isinstance(given, Sequence) or str(getattr(given, "dtype", "")) == "object"
    if not listed or not len(given):
        return given
    items = list(given)
    if all(hasattr(item, "__geo_interface__") for item in items):
        return frame_of_features(items, name, 0)
    if all(isinstance(item, Mapping) for item in items):
        is_geojson = all(item.get("type") in ("Feature", "Point") for item in items)
        return frame_of_features(items, name, 0) if is_geojson else frame_of_records(items, name)
    return given


def as_places(
    given: Any, role: str, columns: Columns, known: Collection[str] = (), *, huff: bool = False
) -> Places:
    """From what `as_table` gives. `known` holds the ids that a table of distances has."""
    if isinstance(given, Places):
        return given if given.role == role else replace(given, role=role)
    if isinstance(given, Table):
        places = _from_table(given, role, columns, known, huff)
    else:
        places = _from_array([] if given is None else given, role)
    places.check_numbers()
    return places


def _from_array(given: Any, role: str) -> Places:
    """Rows of x, y and perhaps a weight; or a flat list of customers' weights or of sites' ids."""
    wanted = f"{role} must be rows of x, y and perhaps a weight, or a table with named columns"
    try:
        array = np.asarray(sorted(given) if isinstance(given, set | frozenset) else given)
        if array.ndim == 1 and (array.dtype.kind in "USO" or role != "customers"):
            places = named_places([str(name).strip() for name in array.tolist()], role, role)
            places.check_ids()
            return places
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise error if isinstance(error, InputError) else InputError(wanted, role) from None
    if array.ndim == 0 or array.shape[1:] not in ((), (2,), (3,)):
        raise InputError(wanted, role)
    PLACES.enforce(len(array), role)
    rows = range(len(array))
    weights = (
        array if array.ndim == 1 else array[:, 2] if array.shape[1] == 3 else np.ones(len(array))
    )
    return Places(
        name=role,
        role=role,
        ids=Texts(np.arange(len(array))),
        rows=rows,
        weights=np.ascontiguousarray(weights),
        points=None if array.ndim == 1 else np.ascontiguousarray(array[:, :2]),
    )


def _from_table(
    table: Table, role: str, columns: Columns, known: Collection[str], huff: bool
) -> Places:
    table = _with_headings(table, role, known)
    axes, lonlat = coordinate_columns(table, columns)
    if isinstance(table, Frame) and table.geometry:
        axes, lonlat = list(table.geometry), table.lonlat
    names = id_column(table, columns, role, known)
    weight = None
    if role == "customers":
        weight = weight_column(table, columns, [*axes, names])
    elif huff:
        weight = table.find(*filter(None, [columns.get("attractiveness")]), *ATTRACTIVENESS)
    numbers, faults = _numbers(table, [*axes, *([] if weight is None else [weight])])
    start = table.rows[0] if isinstance(table, Frame) and table.rows else 1
    ids = list(
        map(str, range(start, start + len(table))) if names is None else table.columns[names]
    )
    firm = table.find(*FIRM) if role == "rivals" else None
    places = Places(
        name=table.name,
        role=role,
        ids=ids,
        rows=table.rows,
        weights=np.ones(len(table)) if weight is None else numbers[-1],
        points=np.column_stack(numbers[:2]) if axes else None,
        lonlat=lonlat,
        firms=None if firm is None or firm == names else spelt_alike(table.columns[firm]),
        weight_column=None if weight is None else table.heading(weight),
    )
    if "" in ids:
        blank = (row for row, name in zip(table.rows, ids, strict=True) if not name)
        faults = dict.fromkeys(blank, "the id is blank") | faults
    places = _without(places, faults, table)
    places.check_ids()
    return places


def _with_headings(table: Table, role: str, known: Collection[str]) -> Table:
    """Headings for a table that has none, where its shape leaves no doubt."""
    if table.header is not None:
        return table
    if table.width == 1:
        titled = known and len(table) > 1 and table.columns[0][0] not in known
        is_title = titled and table.columns[0][0].casefold() in (
            "rivals",
            "own",
            "candidates",
            "sites",
        )
        return table.headed() if is_title else replace(table, header=("id",))
    numeric = table.number_columns()
    guesses = {(0, 1): ("x", "y"), (1, 2): ("id", "x", "y"), (1, 2, 3): ("id", "x", "y", "weight")}
    header = guesses.get(tuple(numeric), ())
    if len(header) != table.width or known or header[-1] == "weight":
        raise InputError(f"{table.name} needs a row of headings, such as id, x, y, weight", role)
    return replace(table, header=header)


def _numbers(table: Table, wanted: list[int]) -> tuple[list[Floats], dict[int, str]]:
    """Those columns, and the reason for each row in which one of them holds no number."""
    numbers, faults = [], dict[int, str]()
    for column in wanted:
        values, rejected = table.finite_floats(column)
        numbers.append(values)
        faults |= {row.row: row.reason for row in rejected}
    return numbers, faults


def _without(places: Places, faults: dict[int, str], table: Table) -> Places:
    """Leave out the customers' rows that cannot be read. A site is never left out."""
    rejected = tuple(sorted([*table.set_aside, *(Rejected(*fault) for fault in faults.items())]))
    if not faults:
        return replace(places, rejected=rejected)
    if places.role != "customers" or len(faults) == len(places) or isinstance(table, Frame):
        places.fail(table.rows.index(min(faults)), faults[min(faults)])
    kept = [index for index, row in enumerate(table.rows) if row not in faults]
    return replace(places.take(kept), rejected=rejected)
