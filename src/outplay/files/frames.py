"""Data frames, mappings of columns and layers, dressed as the tables that files become."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, Limit
from outplay.core.reading import Rejected
from outplay.files.table import Table

if TYPE_CHECKING:
    from pyproj import CRS

RECORD_CELLS = Limit("cells in a list of records", 100_000_000)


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
    """A table whose numbers never were text. `arrays` has them, or None for a column of text.

    A layer has `shapes`, a Shapely geometry or None for each row, and perhaps a declared `system`.
    One that declares none is `presumed` to be in degrees if that is its format's convention.
    """

    arrays: list[Any] = field(default_factory=list, repr=False)
    shapes: Any = field(default=None, repr=False)
    system: "CRS | None" = None
    presumed: bool = False
    layer: str | None = None

    def floats(self, column: int) -> tuple[Floats, list[Rejected]]:
        array = self.arrays[column]
        if array is None:
            return super().floats(column)
        if array.dtype.kind in "iufb":
            values, reason = array.astype(float), f"{self.heading(column)} is blank"
            blanks = np.flatnonzero(np.isnan(values)).tolist()
            return values, [Rejected(self.rows[index], reason) for index in blanks]
        texts = Table(self.name, (self.heading(column),), [list(self.columns[column])], self.rows)
        return texts.floats(0)


def frame_of(columns: Mapping[Any, Any], name: str, first_row: int = 0, **facts: Any) -> Frame:
    """From headings and their values, and a layer's `facts`."""
    arrays = [_column(values) for values in columns.values()]
    lengths = {len(array) if array.ndim == 1 else -1 for array in arrays}
    if facts.get("shapes") is not None:
        lengths.add(len(facts["shapes"]))
    if len(lengths) != 1 or -1 in lengths:
        raise InputError(f"{name} must have columns of equal length")
    rows = list(range(first_row, first_row + lengths.pop()))
    texts = cast(list[list[str]], [Texts(array) for array in arrays])
    return Frame(name, tuple(map(str, columns)), texts, rows, arrays=arrays, **facts)


def _column(values: Any) -> Any:
    if hasattr(values, "__array__") or not isinstance(values, Sequence):
        return np.asarray(values)
    numbers = all(
        type(value) is float or (type(value) is int and abs(value) < 2**53) for value in values
    )
    return np.array(values, float) if numbers else np.fromiter(values, object, len(values))


def columns_of_data(given: Any) -> dict[Any, Any]:
    """A data frame's. An index that is more than a count of rows becomes the first column."""
    columns = {heading: given[heading] for heading in getattr(given, "columns", ())}
    index = getattr(given, "index", None)
    if index is not None and (index.name is not None or np.asarray(index).dtype.kind not in "iu"):
        columns = {index.name or "id": index} | columns
    return columns


def frame_of_records(records: Sequence[Mapping[str, Any]], name: str) -> Frame:
    headings = dict.fromkeys(heading for record in records for heading in record)
    RECORD_CELLS.enforce(len(headings) * len(records), place=name)
    return frame_of({h: [record.get(h) for record in records] for h in headings}, name)
