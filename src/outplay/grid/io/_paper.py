"""Lengths, sheets of paper, and a pattern laid out on them. Everything is in millimetres."""

import re
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_float
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Shape, shape_of

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "pt": 25.4 / 72, "um": 0.001}
CELL = 5.0

_SHEETS = {"a5": (148, 210), "a4": (210, 297), "a3": (297, 420), "letter": (215.9, 279.4)}
_SIDES = 50, 5000
_MARGIN = 6.35
"""A quarter of an inch, which office printers can leave."""
_ROOMY_MARGIN = 10.0
_FOOTER = 7.0
_LEAST_SIDE = 8
"""Cells across a board that a camera can use."""


class Text(NamedTuple):
    x: float
    baseline: float
    size: float
    words: str


@dataclass(frozen=True)
class Page:
    """`cells` start at `left` and `top`. A line is (x, y, x, y), from the page's top left."""

    width: float
    height: float
    cells: Cells
    cell: float
    left: float = 0
    top: float = 0
    lines: tuple[tuple[float, float, float, float], ...] = ()
    texts: tuple[Text, ...] = ()


def bare_page(cells: Cells, cell: float) -> Page:
    return Page(cells.shape[1] * cell, cells.shape[0] * cell, cells, cell)


def millimetres(cell: object) -> float:
    match = re.fullmatch(r"\s*(.*?)\s*(mm|cm|m|in|pt|um)?\s*", str(cell).lower()[:100], re.DOTALL)
    try:
        length = as_float(match and match[1].replace(",", "."), "cell")
    except InputError:
        length = 0
    length *= MILLIMETRES[(match and match[2]) or "mm"]
    if not 0.001 <= length <= 10_000:
        raise InputError(
            f"cell must be a length from 0.001mm to 10m, such as 5mm or 0.2in, not {quoted(cell)}",
            "cell",
        )
    return length


@dataclass(frozen=True)
class Paper:
    width: float
    height: float

    @classmethod
    def of(cls, paper: object) -> "Paper":
        name = str(paper).lower().replace(" ", "").replace(",", ".")[:100]
        sides = _SHEETS.get(name, (0, 0))
        if match := re.fullmatch(r"(\d+\.?\d*)(?:mm|cm|in)?[x×](\d+\.?\d*)(mm|cm|in)?", name):
            width, height = (float(match[n]) * MILLIMETRES[match[3] or "mm"] for n in (1, 2))
            sides = width, height
        if not _SIDES[0] <= min(sides) <= max(sides) <= _SIDES[1]:
            raise InputError(
                f"paper must be {', '.join(_SHEETS)}, or a width and height from {_SIDES[0]} to "
                f"{_SIDES[1]} mm, such as 300x200mm, not {quoted(paper)}",
                "paper",
            )
        return cls(*sides)

    def __str__(self) -> str:
        return f"{self.width:g}x{self.height:g}mm paper"

    @property
    def area(self) -> float:
        return self.width * self.height

    def _room(self, margin: float = _MARGIN) -> tuple[float, float]:
        return self.height - 2 * margin - _FOOTER, self.width - 2 * margin

    def _holds(self, cell: float, margin: float = _MARGIN) -> Shape:
        return Shape(*(floor(length / cell + 1e-9) for length in self._room(margin)))

    def _ways(self) -> tuple["Paper", "Paper"]:
        return self, Paper(self.height, self.width)

    def board(self, cell: float) -> Shape:
        """The size of the board that fills the sheet."""
        size = self._holds(cell, _ROOMY_MARGIN)
        if min(size) < _LEAST_SIDE:
            largest = floor(10 * min(self._room(_ROOMY_MARGIN)) / _LEAST_SIDE) / 10
            raise InputError(
                f"a cell of {cell:g}mm is too large for {self}: a board needs {_LEAST_SIDE} "
                f'cells a side, so the largest that fits is `cell="{largest:g}mm"`',
                "cell",
            )
        limits.SIDE.enforce(max(size), "cell")
        return size

    def _largest_cell(self, size: Shape) -> float:
        rooms = (way._room() for way in self._ways())
        largest = max(min(down / size.rows, across / size.columns) for down, across in rooms)
        return floor(100 * largest + 1e-9) / 100

    def usual_cell(self, size: Shape) -> float:
        """The cell with which a pattern fills the sheet, in half millimetres, or else `CELL`."""
        return max(floor(2 * self._largest_cell(size)) / 2, CELL)

    def _count(self, size: Shape, cell: float) -> float:
        room = self._holds(cell)
        if not room.area:
            return float("inf")
        return ceil(size.rows / room.rows) * ceil(size.columns / room.columns)

    def sheets(self, size: Shape, cell: float) -> int:
        """How many it takes, upright or on their side."""
        count = min(way._count(size, cell) for way in self._ways())
        if count == float("inf"):
            advice = self._fits(size)
            raise InputError(f"a cell of {cell:g}mm is too large for {self}; {advice}", "cell")
        return int(count)

    def _fits(self, size: Shape) -> str:
        return f'`cell="{self._largest_cell(size):g}mm"` fits {size} cells on one sheet'

    def require_room(self, size: Shape, cell: float, one_page: bool) -> None:
        count, fits = self.sheets(size, cell), self._fits(size)
        if one_page and count > 1:
            raise InputError(
                f"cells of {cell:g}mm take {count:,} sheets of {self}, and only a PDF has pages; "
                + fits,
                "paper",
            )
        limits.PAGES.enforce(count, "cell", place=fits)

    def pages(self, cells: Cells, cell: float, name: str, corner: tuple[int, int]) -> list[Page]:
        """The pages, upright or on their side, row by row. `corner` is the place of `cells`."""
        size = shape_of(cells)
        way = min(self._ways(), key=lambda way: way._count(size, cell))
        room, pages = way._holds(cell), list[Page]()
        tops, lefts = range(0, size.rows, room.rows), range(0, size.columns, room.columns)
        count = len(tops) * len(lefts)
        for top in tops:
            for left in lefts:
                block = cells[top : top + room.rows, left : left + room.columns]
                row, column = corner[0] + top, corner[1] + left
                label = (
                    f"outplay {name}, cell {cell:g} mm, rows {row} to {row + len(block) - 1}, "
                    f"columns {column} to {column + block.shape[1] - 1}"
                )
                if count > 1:
                    label += f". Page {len(pages) + 1} of {count}, {len(lefts)} across"
                pages.append(way._page(block, cell, label, tiled=count > 1))
        return pages

    def _page(self, cells: Cells, cell: float, label: str, tiled: bool) -> Page:
        high, wide = cells.shape[0] * cell, cells.shape[1] * cell
        left, top = (self.width - wide) / 2, (self.height - _FOOTER - high) / 2
        start, foot = _MARGIN + 4, self.height - _MARGIN
        bar = next((n for n in (100, 50, 20) if n < self.width / 2), 10)
        lines = [(start, foot - 3.4, start + bar, foot - 3.4)]
        lines += [(start + x, foot - 4.6, start + x, foot - 3.4) for x in range(0, bar + 1, 10)]
        advice = f"{bar} mm. Print at 100%" + ("; cut and join at the marks" if tiled else "")
        if tiled:  # Crop marks, which point along the edges of the outer cells.
            for x, outward in ((left, -1), (left + wide, 1)):
                for y, downward in ((top, -1), (top + high, 1)):
                    lines.append((x, y + 0.5 * downward, x, y + 2.2 * downward))
                    lines.append((x + 0.5 * outward, y, x + 2.2 * outward, y))

        def text(x: float, baseline: float, words: str) -> Text:
            return Text(
                x, baseline, min(2.5, (self.width - _MARGIN - x) / 0.55 / len(words)), words
            )

        texts = text(start + bar + 2, foot - 3.2, advice), text(start, foot - 0.5, label)
        return Page(self.width, self.height, cells, cell, left, top, tuple(lines), texts)


def board_size(paper: str, cell: float | str | None = None) -> Shape:
    """The rows and columns with which `make` fills this `paper`, at this width of a `cell`."""
    return Paper.of(paper).board(CELL if cell is None else millimetres(cell))
