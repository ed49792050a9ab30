"""Self-locating grids: checking, counting, making, printing and locating."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from outplay import grid
from outplay.errors import blaming
from outplay.grid.io import as_shape, lines_of, read_pattern
from outplay.web import limits
from outplay.web.exchange import (
    DRAWING,
    Asked,
    AskedSearch,
    Bench,
    Extended,
    File,
    Typed,
    download,
    extended,
    gives,
)

router = APIRouter(prefix="/api/grid", tags=["grid"])


class Ruled(Asked):
    window: str | None = Field(None, description="By default, as for the command.")
    colours: Typed | None = None
    torus: bool = False
    turns: bool = False

    @property
    def rules(self) -> dict[str, Any]:
        return self.model_dump(include=set(Ruled.model_fields), exclude_none=True)


class AskedCheck(Ruled):
    grid: File


class AskedCount(Ruled, AskedSearch):
    size: str


class AskedMake(AskedCount):
    distance: Typed = 1
    seed: Typed = 0


class InPattern(Ruled):
    pattern: File = Field(description="A recipe, which knows its rules, or a grid.")


class AskedPart(InPattern):
    row: int = 0
    column: int = 0
    size: str | None = None


class AskedPrint(AskedPart):
    kind: Literal["json", "txt", "png", "svg", "pdf"]
    cell: str | None = None
    style: str | None = None


class AskedLocate(InPattern):
    piece: File = Field(description="A grid, with ? for unread cells, or a picture.")


@router.post("/check", **gives(grid.Checked, grid=list[str]))
def check(asked: AskedCheck, bench: Bench) -> Response:
    """Does every window differ from every other?"""
    with blaming("grid", "colours"):
        given = read_pattern(bench.source(asked.grid), asked.colours)
        limits.GRID_CELLS.enforce(given.size.area, place=asked.grid.name)
    lines = lines_of(given.cells)
    return bench.answer(
        "grid check", lambda: extended(grid.check(given, **asked.rules), grid=lines)
    )


@router.post("/count", **gives(grid.Counted, search=True))
async def count(asked: AskedCount, request: Request, bench: Bench) -> Response:
    """How many grids of a size are patterns."""
    work = partial(grid.count, asked.size, **asked.rules)
    return await bench.search(request, "grid count", asked, work)


@router.post("/make", **gives(grid.Made, search=True, recipe=str | None))
async def make(asked: AskedMake, request: Request, bench: Bench) -> Response:
    """Build a pattern and check it. `recipe` is the text of its file."""
    limits.PATTERN_CELLS.enforce(as_shape(asked.size).area, "size")

    def work(**search: Any) -> Extended:
        made = grid.make(**asked.model_dump(exclude={"time_limit"}, exclude_none=True), **search)
        return extended(made, recipe=made.to_bytes(".json").decode() if made.found else None)

    return await bench.search(request, "grid make", asked, work)


@router.post("/describe", **gives("GridRules", size=str, window=str, colours=int, turns=bool))
def describe(asked: InPattern, bench: Bench) -> Response:
    """A pattern's size and rules."""
    pattern = _locator(asked, bench).pattern
    facts = {"size": str(pattern.size), "window": str(pattern.rules.window), "read": pattern.read}
    return bench.answer("grid describe", lambda: vars(pattern.rules) | facts)


@router.post("/draw", **gives(grid.Drawn, grid=list[str]))
def draw(asked: AskedPart, bench: Bench) -> Response:
    """A part of a pattern, as lines of text."""
    pattern = _locator(asked, bench).pattern
    limits.SHOWN_CELLS.enforce(_area(asked, pattern), "size")
    return bench.answer(
        "grid draw", lambda: grid.draw(pattern, asked.row, asked.column, asked.size)
    )


@router.post("/print", response_class=Response)
def print_pattern(asked: AskedPrint, bench: Bench) -> Response:
    """A pattern, or a part of one, as a file."""
    pattern = _locator(asked, bench).pattern
    limits.PATTERN_CELLS.enforce(_area(asked, pattern), "pattern")
    whole = (asked.row, asked.column, asked.size) == (0, 0, None)
    printed = pattern if whole else pattern.draw(asked.row, asked.column, asked.size)
    with DRAWING:  # One at a time, since a print takes much memory.
        style = asked.style or ("dots" if pattern.rules.colours > 2 else None)
        data = grid.export(printed, asked.kind, cell=asked.cell or pattern.cell, style=style)
    return download(data, f"pattern.{asked.kind}")


@router.post("/locate", **gives(grid.Located, grid.Sighting))
def locate(asked: AskedLocate, bench: Bench) -> Response:
    """Where a piece, or a picture of a print, is from."""
    locator = _locator(asked, bench)
    with blaming("piece"):
        return bench.answer("grid locate", lambda: locator.locate(bench.source(asked.piece)))


def _locator(asked: InPattern, bench: Bench) -> grid.Locator:
    def read() -> grid.Locator:
        given = read_pattern(bench.source(asked.pattern), asked.colours)
        if not isinstance(given, grid.Pattern):
            limits.PATTERN_CELLS.enforce(given.size.area, place=asked.pattern.name)
        return grid.Locator(given, **asked.rules)

    with blaming("pattern", "colours", "window"):
        return bench.uploads.remembered(("pattern", asked.pattern, *asked.rules.items()), read)


def _area(asked: AskedPart, pattern: grid.Pattern) -> int:
    return (pattern.size if asked.size is None else as_shape(asked.size)).area
