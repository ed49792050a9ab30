"""A table that has been read: its headings, its cells, and the numbers in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.numbers import parse_number
from outplay.core.reading import Rejected
from outplay.core.wording import some
from outplay.files.cells import NumberCell, key
from outplay.files.decimals import marks_shown, readings
from outplay.files.exports import Export

if TYPE_CHECKING:
    from outplay.core.arrays import Floats


_NOT_FINITE = ("nan", "inf", "infinity")
_LISTED_HEADINGS = 15
_EVIDENCE_CELLS = 100_000


@dataclass(frozen=True)
class Table:
    """Cells as stripped text: `columns[c][i]` stands in the spreadsheet's row `rows[i]`.

    `header` is None when the file has no headings. `set_aside` holds the rows that are no
    part of the table (totals, notes, rows with stray cells): report them as rejected. `export`
    is the program that wrote it, if known, and `codes` its short names for some of the headings.
    """

    name: str
    header: tuple[str, ...] | None
    columns: list[list[str]] = field(repr=False)
    rows: list[int] = field(repr=False)
    set_aside: tuple[Rejected, ...] = ()
    separator: str | None = ","
    decimal: str | None = None
    sheet: str | None = None
    path: Path | None = None
    export: Export | None = None
    codes: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def heading(self, column: int) -> str:
        """A column's name in messages; `find` accepts it too."""
        return (self.header[column] if self.header else "") or f"column {column + 1}"

    def headed_as(self, name: str) -> list[int]:
        """The columns with this heading: to the letter, or else in any case and punctuation."""
        headings = [self.heading(column) for column in range(self.width)]
        name = self.codes.get(key(name), name)
        return [c for c, heading in enumerate(headings) if heading == name] or [
            c for c, heading in enumerate(headings) if key(heading) == key(name) != ""
        ]

    def find(self, name: str, parameter: str | None = None) -> int | None:
        """The column with this heading, or in the place that "column 3" names."""
        found = self.headed_as(name)
        if any(self.columns[column] != self.columns[found[0]] for column in found[1:]):
            places = ", ".join(f"'column {column + 1}'" for column in found[:_LISTED_HEADINGS])
            cause = f"{self.name} has {len(found)} columns named {quoted(name)}: {places}"
            raise InputError(cause, parameter)
        placed = (c for c in range(self.width) if key(name) == f"column{c + 1}")
        return found[0] if found else next(placed, None)

    def require(self, name: str, parameter: str | None = None) -> int:
        """As `find`, or an error that lists the columns. `parameter` is what gave the name."""
        column = self.find(name, parameter)
        if column is None:
            cause = f"{self.name} has no column {quoted(name)}; it has {self.listing()}"
            raise InputError(cause, parameter)
        return column

    def listing(self, columns: Sequence[int] | None = None) -> str:
        """Headings, for a message."""
        columns = range(self.width) if columns is None else columns
        return some([quoted(self.heading(column)) for column in columns], _LISTED_HEADINGS)

    def fail(self, index: int, cause: str) -> NoReturn:
        """Refuse the table because of its row `rows[index]`."""
        raise InputError(f"{self.name}, row {self.rows[index]}: {cause}")

    def headed(self) -> "Table":
        """With the first row as its header, for headings that look like data (`1, 2, 3`)."""
        header = tuple(column[0] for column in self.columns)
        return replace(self.where(index > 0 for index in range(len(self))), header=header)

    def where(self, keep: Iterable[object]) -> "Table":
        """Only the rows for which `keep` is true."""
        keep = list(keep)
        columns = [list(compress(column, keep)) for column in self.columns]
        return replace(self, columns=columns, rows=list(compress(self.rows, keep)))

    def number_columns(self) -> list[int]:
        """The columns whose filled cells are mostly numbers."""
        step = len(self) // 500 + 1
        samples = ([cell for cell in column[::step] if cell] for column in self.columns)
        return [
            column
            for column, cells in enumerate(samples)
            if cells and 2 * sum(bool(readings(cell)) for cell in cells) >= len(cells)
        ]

    def plain_numbers(self, column: int) -> list[str]:
        """A column with its numbers spelt as Python would (`1.234,5` becomes `1234.5`).

        Cells that are no numbers stay as they are. A number that could be read in two ways,
        when nothing else in the table settles it, is asked about.
        """
        cells = self.columns[column]
        mark = self._mark(column)
        if mark == "." and _are_plain(cells):
            return cells

        @cache
        def respelt(cell: str) -> str:
            options = readings(cell)
            if mark is None and len(set(options.values())) > 1:
                raise AmbiguousError(
                    f"{self.name}, row {self.rows[cells.index(cell)]}: {quoted(cell)} could be "
                    f"{' or '.join(options.values())}; "
                    'name the decimal mark with `decimal="."` or `decimal=","`',
                    "decimal",
                    [Choice(decimal, (number,)) for decimal, number in options.items()],
                )
            return options.get(mark or ".") or next(iter(options.values()), cell)

        point = mark or ""
        return [
            (cell.replace(",", ".") if point == "," else cell)
            if (cell.lstrip("-").replace(point, "", 1).isdigit() and cell.isascii())
            or type(cell) is NumberCell
            else respelt(cell)
            for cell in cells
        ]

    def fractions(self, column: int) -> tuple[list[Fraction | None], list[Rejected]]:
        """A column's exact values, with None, and a reason, for each cell that holds none."""
        cells = self.plain_numbers(column)
        values: dict[str, Fraction] = {}
        faults: dict[str, str] = {}
        for cell in set(cells):
            try:
                values[cell] = parse_number(cell)
            except InputError as error:
                fault = f": {error}" if cell else " is blank"
                faults[cell] = quoted(self.heading(column))[1:-1] + fault
        rejected = [
            Rejected(row, faults[cell])
            for row, cell in zip(self.rows, cells, strict=True)
            if cell in faults
        ]
        return list(map(values.get, cells)), rejected

    def floats(self, column: int) -> tuple["Floats", list[Rejected]]:
        """As `fractions`, but quick and in an array, with `nan` for None."""
        import numpy as np

        def quickly(cells: list[str]) -> "Floats | None":
            try:
                values = np.fromiter(map(float, cells), float, len(cells))
            except ValueError:
                return None
            return values if np.isfinite(values).all() else None

        quick = quickly(self.columns[column]) if self._mark(column) == "." else None
        quick = quickly(self.plain_numbers(column)) if quick is None else quick
        if quick is not None:
            return quick, []
        exact, rejected = self.fractions(column)
        values = np.full(len(self), np.nan)
        for index, value in enumerate(exact):
            if value is not None and abs(value) < 1e308:
                values[index] = value
            elif value is not None:
                rejected.append(Rejected(self.rows[index], "a number is too large"))
        return values, sorted(rejected)

    def finite_floats(self, column: int) -> tuple["Floats", list[Rejected]]:
        """As `floats`, but a cell that spells `nan` or infinity is an error."""
        values, rejected = self.floats(column)
        for index in (values != values).nonzero()[0].tolist() if rejected else ():
            if (cell := self.columns[column][index]).casefold().lstrip("+-") in _NOT_FINITE:
                self.fail(index, f"{self.heading(column)} is {cell}, which is not a finite number")
        return values, rejected

    def _mark(self, column: int) -> str | None:
        """The decimal mark that the column shows, or else the table, or else its separator."""
        if self.decimal:
            return self.decimal
        cells = self.columns[column]
        commas = "," in "".join(cells)
        if self.separator is None:
            cells = [cell for cell in cells if type(cell) is not NumberCell]
        shown = marks_shown(cells[:: len(cells) // 2000 + 1])
        if self.separator in (",", None) and not shown and not commas:
            return "."
        shown = shown or marks_shown(set(cells)) or self._marks_shown
        if len(shown) == 1:
            return next(iter(shown))
        doubtful = any(len(set(readings(cell).values())) > 1 for cell in cells if "," in cell)
        return None if doubtful or (self.separator == ";" and not shown) else "."

    @cached_property
    def _marks_shown(self) -> set[str]:
        step = len(self) * self.width // _EVIDENCE_CELLS + 1
        cells = (cell for column in self.columns for cell in column[::step])
        return marks_shown(cell for cell in cells if type(cell) is not NumberCell)


def _are_plain(cells: list[str]) -> bool:
    """Whether no cell holds more than digits and one point."""
    marks = "\n".join(cells).encode("ascii", "replace").translate(None, b"0123456789")
    return not marks.translate(None, b".\n") and b".." not in marks
