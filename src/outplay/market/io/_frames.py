"""Data frames, mappings of columns and GeoJSON points, dressed as the tables that files become."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.reading import Rejected
from outplay.files.source import File
from outplay.files.table import Table
from outplay.market._model.limits import PLACES
from outplay.market.io._systems import declared_system

if TYPE_CHECKING:
    from pyproj import CRS

_COORDINATE_HEADINGS = ("geometry x", "geometry y")


class HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


Layer: TypeAlias = File | HasGeoInterface | Mapping[str, Any] | Sequence[Any] | ArrayLike
"""A file, a data frame, a mapping of columns, GeoJSON, or plain rows."""


class Texts(Sequence[str]):
    """A column of values that become text only when they are asked for."""

    def __init__(self, values: Any) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        found = self.values[index]
        return list(Texts(found)) if isinstance(index, slice) else _text(found)

    def __iter__(self) -> Iterator[str]:
        return map(_text, self.values.tolist())


def _text(value: object) -> str:
    if isinstance(value, float) and (value != value or value.is_integer()):
        return "" if value != value else str(int(value))
    return "" if value is None else str(value).strip()


@dataclass(frozen=True)
class Frame(Table):
    """A table whose numbers never were text. A layer has `geometry`, and perhaps a `system`."""

    geometry: tuple[int, ...] = ()
    system: "CRS | None" = None
    arrays: list[Any] = field(default_factory=list, repr=False)

    def floats(self, column: int) -> tuple[Floats, list[Rejected]]:
        if self.arrays[column].dtype.kind in "iufb":
            return self.arrays[column].astype(float), []
        texts = Table(self.name, (self.heading(column),), [list(self.columns[column])], self.rows)
        return texts.floats(0)


def frame_of(columns: Mapping[Any, Any], name: str, first_row: int = 0, **facts: Any) -> Frame:
    """From headings and their values."""
    arrays = [_column(values) for values in columns.values()]
    lengths = {len(array) if array.ndim == 1 else -1 for array in arrays}
    if len(lengths) != 1 or -1 in lengths:
        raise InputError(f"{name} must have columns of equal length")
    length = lengths.pop()
    PLACES.enforce(length, place=name)
    rows = list(range(first_row, first_row + length))
    texts = cast(list[list[str]], [Texts(array) for array in arrays])
    return Frame(name, tuple(map(str, columns)), texts, rows, arrays=arrays, **facts)


def _column(values: Any) -> Any:
    if hasattr(values, "__array__") or not isinstance(values, Sequence):
        return np.asarray(values)
    numbers = all(
        type(value) is float or (type(value) is int and abs(value) < 2**53) for value in values
    )
    return np.array(values, float) if numbers else np.fromiter(values, object, len(values))


def frame_of_data(given: Any, name: str) -> Frame:
    """From a data frame. An index that is more than a count of rows becomes the first column."""
    columns = {heading: given[heading] for heading in given.columns}
    index = getattr(given, "index", None)
    if index is not None and (index.name is not None or np.asarray(index).dtype.kind not in "iu"):
        columns = {index.name or "id": index} | columns
    return frame_of(columns, name)


def frame_of_records(records: Sequence[Mapping[str, Any]], name: str) -> Frame:
    return frame_of(_by_heading(records), name)


def _by_heading(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    headings = dict.fromkeys(heading for record in records for heading in record)
    PLACES.enforce(len(headings) * len(records) / 10)
    return {heading: [record.get(heading) for record in records] for heading in headings}


def frame_of_features(layer: Any, name: str, first_row: int) -> Frame:
    """From GeoJSON points, or anything that has them as its `__geo_interface__`."""
    root, records, points = getattr(layer, "__geo_interface__", layer), [], []
    for row, (facts, geometry) in enumerate(_features(root, name), first_row):
        records.append(facts)
        points.append(_position(geometry, f"{name}, row {row}"))
    if not points:
        raise InputError(f"{name} has no points")
    columns: dict[str, Any] = _by_heading(records)
    columns |= dict(zip(_COORDINATE_HEADINGS, np.array(points).T, strict=True))
    geometry = tuple(map(list(columns).index, _COORDINATE_HEADINGS))
    return frame_of(
        columns, name, first_row, geometry=geometry, system=declared_system(layer, name)
    )


def _features(root: Any, name: str) -> Iterator[tuple[Mapping[str, Any], Any]]:
    items: Any = root
    if isinstance(root, Mapping):
        items = root.get("features", root.get("geometries", [root]))
    if not isinstance(items, list | tuple):
        raise InputError(f"{name} is not a GeoJSON collection of points")
    for given in items:
        item: Any = getattr(given, "__geo_interface__", given)
        kind = item.get("type") if isinstance(item, Mapping) else None
        if kind == "Feature":
            facts = item.get("properties") if isinstance(item.get("properties"), Mapping) else {}
            named = "id" in item and not any(str(heading).lower() == "id" for heading in facts)
            yield ({**facts, "feature id": item["id"]} if named else facts), item.get("geometry")
        elif kind == "MultiPoint" and isinstance(item.get("coordinates"), list | tuple):
            yield from (({}, {"type": "Point", "coordinates": at}) for at in item["coordinates"])
        else:
            yield {}, item


def _position(geometry: Any, place: str) -> tuple[float, float]:
    if not isinstance(geometry, Mapping):
        raise InputError(f"{place}: this feature has no point")
    kind, at = geometry.get("type"), geometry.get("coordinates")
    if kind == "MultiPoint" and isinstance(at, list | tuple) and len(at) == 1:
        kind, at = "Point", at[0]
    if kind != "Point":
        raise InputError(f"{place}: expected a GeoJSON Point, found {quoted(kind)}")
    try:
        x, y, *_ = at if isinstance(at, list | tuple) else ()
        return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{place}: the point {quoted(at)} is not two numbers") from None
