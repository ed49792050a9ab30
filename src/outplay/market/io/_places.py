"""Customers and sites from tables, layers, data frames and arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.names import spelt_alike
from outplay.core.reading import Rejected
from outplay.files.cells import key
from outplay.files.columns import Columns, Role
from outplay.files.frames import Frame, Texts, columns_of_data, frame_of, frame_of_records
from outplay.files.layers import (
    Located,
    facts_of,
    is_layer,
    layer_of,
    locate,
    read_file,
    with_geometry,
)
from outplay.files.read_table import Vet
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.market._model.limits import PLACES
from outplay.market._model.places import Places, named_places
from outplay.market.io import _roles as roles
from outplay.market.io._roles import Said

_SAMPLE = 20_000


class HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


Layer: TypeAlias = File | HasGeoInterface | Mapping[str, Any] | Sequence[Any] | ArrayLike
"""A file, a data frame, a mapping of columns, GeoJSON, Shapely geometries, or plain rows."""


def as_table(given: Any, name: str, said: Said, vet: Vet | None) -> Any:
    """A `Table` for anything that has named columns or shapes. All else comes back as it is."""
    if isinstance(given, Source | Path):
        found = read_file(Source.of(given), (*roles.HEADINGS, *said.values()), vet)
        if not len(found):
            raise InputError(f"{found.name} has no features", name)
        return found
    if isinstance(given, str | bytes):
        raise InputError(f"{name} must be a Path, a table, points or a list of ids, not text", name)
    table = layer_of(given, name)
    if table is None and (table := _frame(given, name)) is None:
        return given
    PLACES.enforce(len(table), place=name)
    return table if is_layer(table) else with_geometry(table)


def _frame(given: Any, name: str) -> Frame | None:
    if isinstance(given, Mapping):
        return frame_of(given, name)
    if hasattr(given, "columns"):
        return frame_of(columns_of_data(given), name)
    if getattr(getattr(given, "dtype", None), "names", None):
        return frame_of({heading: given[heading] for heading in given.dtype.names}, name)
    listed = isinstance(given, Sequence) or str(getattr(given, "dtype", "")) == "object"
    if listed and len(given) and all(isinstance(item, Mapping) for item in given):
        return frame_of_records(list(given), name)
    return None


def is_bare_list(table: Table) -> bool:
    """Whether a table holds ids and nothing else."""
    return table.width == 1 and not is_layer(table)


def as_places(
    given: Any,
    role: str,
    said: Said,
    known: Collection[str] | None = None,
    weight: Role | None = None,
) -> Places:
    """From what `as_table` gives. `known` holds the ids of the distances, if there are any.

    `weight` is the role of the column that weighs these places, if they are to have one.
    """
    if isinstance(given, Table):
        table, own = _with_headings(given, role, known or ()), roles.said_of(role, said)
        for parameter, heading in own.items():
            table.require(heading, parameter)
        places = _from_table(table, role, {**said, **own}, known, weight)
    else:
        places = _from_array(given, role)
        if role != "customers" and said.get("attractiveness") == "none":
            places = replace(places, weights=np.ones(len(places)), weighted=False)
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
        weighted=array.shape[1:] != (2,),
        points=None if array.ndim == 1 else np.ascontiguousarray(array[:, :2]),
    )


def _from_table(
    table: Table, role: str, said: Said, known: Collection[str] | None, weighing: Role | None
) -> Places:
    layer = locate(table) if is_layer(table) else None
    table = table if layer is None else layer.layer
    columns = Columns(table)
    if weighing is not None:
        columns.named(weighing, said.get(weighing.parameter))
    firm = columns.named(roles.FIRM, said.get("firm")) if role == "rivals" else None
    axes = _axes(columns, said, needed=known is None) if layer is None else []
    names = _id_column(columns, role, said, known or ())
    weight = None if weighing is None else columns.choose(weighing, said.get(weighing.parameter))
    numbers, faults = _numbers(table, [*axes, *([] if weight is None else [weight])])
    start = table.rows[0] if table.rows and table.rows[0] == 0 else 1
    ids = list(
        map(str, range(start, start + len(table))) if names is None else table.columns[names]
    )
    by_name = role == "customers" or known is not None  # Otherwise ids are only labels.
    places = Places(
        name=table.name,
        role=role,
        ids=ids
        if by_name
        else [name or f"row {row}" for name, row in zip(ids, table.rows, strict=True)],
        rows=table.rows,
        weights=np.ones(len(table)) if weight is None else numbers[-1],
        weighted=weight is not None,
        points=np.column_stack(numbers[:2]) if axes else None,
        lonlat=in_degrees(table, axes),
        firms=None if firm is None else spelt_alike(table.columns[firm]),
    )
    facts: dict[str, Any] = {}
    if layer is not None:
        places, facts = _standing(places, layer), _layer_facts(layer)
        nowhere = np.flatnonzero(np.isnan(layer.points[:, 0]))
        faults |= {table.rows[index]: "this feature has no geometry" for index in nowhere}
    if by_name and "" in ids:
        blank = (row for row, name in zip(table.rows, ids, strict=True) if not name)
        faults = dict.fromkeys(blank, "the id is blank") | faults
    places = _without(places, faults, table)
    if by_name:
        places.check_ids()
    read = columns.reading([Rejected(*fault) for fault in faults.items()], **facts)
    return replace(places if by_name else places.distinct(), read=read)


def _standing(places: Places, located: Located) -> Places:
    system = located.layer.system
    lonlat = system.is_geographic if system else located.layer.presumed or None
    return replace(
        places, points=located.points, shapes=located.areas, lonlat=lonlat, system=system
    )


def _layer_facts(located: Located) -> dict[str, Any]:
    facts = {"geometry": "points" if located.areas is None else "centroids"}
    repaired = {"polygons_repaired": located.repaired} if located.repaired else {}
    return facts | facts_of(located.layer) | repaired


def _axes(columns: Columns, said: Said, *, needed: bool) -> list[int]:
    """The two columns of coordinates, or none. A table may have standard ones, not those said."""
    table = columns.table
    wanted = {axis: said.get(axis.name) for axis in (roles.X, roles.Y)}
    if any(name and table.find(name) is None for name in wanted.values()):
        wanted = dict.fromkeys(wanted)
    found = [columns.named(axis, name) for axis, name in wanted.items()]
    if None in found and not (needed and len(columns.spare("number")) >= found.count(None)):
        return []
    chosen = [columns.choose(axis, name) for axis, name in wanted.items()]
    return [column for column in chosen if column is not None]


def in_degrees(table: Table, axes: list[int]) -> bool | None:
    """What the heading of the second coordinate says."""
    heading = key(table.heading(axes[1])) if axes else ""
    return True if heading in roles.LATITUDES else False if heading == "northing" else None


def _id_column(columns: Columns, role: str, said: Said, known: Collection[str]) -> int | None:
    """The column whose ids are `known`; or else the one that labels the places."""
    table = columns.table
    wanted, end = (roles.ID, roles.CUSTOMER) if role == "customers" else (roles.SITE_ID, roles.SITE)
    if wanted.parameter in said and not is_bare_list(table):
        return columns.choose(wanted, said[wanted.parameter])
    standard = roles.headed(table, ("id", *end.headings, *roles.LABELS))
    texts = [column for column in columns.spare("text") if column not in standard]
    if known:
        others = [] if standard else roles.unused(columns)
        pool = dict.fromkeys([*standard, *texts, *others])
        fits = {column: share_in(table.columns[column][:_SAMPLE], known) for column in pool}
        likely = [column for column in pool if fits[column] == max(fits.values()) > 0]
        if likely:
            standard, texts = [c for c in likely if c in standard[:1]], likely
    elif role == "customers" and standard and key(table.heading(standard[0])) in roles.LABELS:
        standard = [column for column in standard if _is_distinct(table, column)]
    if not known and is_layer(table):  # A layer's own numbers yield to its one column of names.
        named = [column for column in texts if _is_distinct(table, column)]
        if standard == roles.headed(table, ["fid"]) and len(named) == 1:
            standard = named
    among = standard[:1] or [column for column in texts if known or _is_distinct(table, column)]
    if len(among) == 1:
        columns.take(wanted.name, among)
        return among[0]
    return columns.choose(wanted, None, among=among)


def share_in(ids: Collection[str], known: Collection[str]) -> float:
    """The share of the different `ids` that are `known`."""
    different = set(ids)
    return len(different.intersection(known)) / max(len(different), 1)


def _is_distinct(table: Table, column: int) -> bool:
    return len(set(table.columns[column])) == len(table)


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
    if not faults:
        return places
    in_memory = isinstance(table, Frame) and not is_layer(table) and table.path is None
    if places.role != "customers" or len(faults) == len(places) or in_memory:
        places.fail(table.rows.index(min(faults)), faults[min(faults)])
    kept = [index for index, row in enumerate(table.rows) if row not in faults]
    return places.take(kept)
