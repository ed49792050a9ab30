"""Self-locating grids: checking, counting, making, printing and locating."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from outplay import grid
from outplay.core.errors import blaming
from outplay.core.reading import Reading
from outplay.grid._model.rules import as_colours, as_shape, lines_of
from outplay.grid.io._grids import read_grid, read_recipe
from outplay.grid.io._pictures import is_picture
from outplay.web import limits
from outplay.web.exchange import (
    DRAWING,
    Answer,
    Asked,
    AskedSearch,
    Bench,
    File,
    RejectedRow,
    Typed,
    answer,
    download,
    gives,
)

router = APIRouter(prefix="/api/grid", tags=["grid"])


class Ruled(Asked):
    window: str | None = "2x2"
    colours: Typed = 2
    torus: bool = False
    turns: bool = False

    @property
    def rules(self) -> dict[str, Any]:
        return self.model_dump(include=set(Ruled.model_fields))


class AskedCheck(Ruled):
    grid: File


class AskedCount(Ruled, AskedSearch):
    size: str


class AskedMake(AskedCount):
    window: str | None = Field(None, description="By default, the smallest that works.")
    distance: Typed = 1
    seed: Typed = 0


class InPattern(Ruled):
    pattern: File = Field(description="A recipe, which knows its rules, or a grid.")
    window: str | None = None


class AskedPart(InPattern):
    row: int = 0
    column: int = 0
    size: str | None = None


class AskedPrint(AskedPart):
    kind: Literal["json", "txt", "png", "svg", "pdf"]
    cell: str | None = None
    style: str = "dots"


class AskedLocate(InPattern):
    piece: File = Field(description="A grid, with ? for unread cells, or a picture.")


class Checked(Answer):
    valid: bool
    clashes: list[dict[str, Any]]
    grid: list[str]
    rejected: list[RejectedRow]


class Counted(Answer):
    count: int | None


class Made(Answer):
    status: Literal["found", "impossible", "not found"]
    size: str
    window: str
    method: str | None
    recipe: str | None = Field(description="The text of the recipe's file.")


class Described(Answer):
    size: str
    window: str
    colours: int
    turns: bool


class Drawn(Answer):
    grid: list[str]


class Located(Answer):
    status: Literal["found", "absent", "ambiguous"]
    row: int | None
    column: int | None
    turn: int | None
    piece: list[str]


@router.post("/check", **gives(Checked))
def check(asked: AskedCheck, bench: Bench) -> Response:
    """Does every window differ from every other?"""

    def work() -> dict[str, Any]:
        with blaming("grid", "colours"):
            read = read_grid(bench.source(asked.grid), as_colours(asked.colours))
            limits.GRID_CELLS.enforce(read.cells.size, place=read.name)
        checked = grid.check(read.cells, **asked.rules)
        extra = {"grid": lines_of(read.cells), "read": read.read, "rejected": read.read.rejected}
        return checked.to_dict() | extra

    return answer("grid check", work)


@router.post("/count", **gives(Counted, search=True))
async def count(asked: AskedCount, request: Request, bench: Bench) -> Response:
    """How many grids of a size are patterns."""
    return await bench.search(
        request,
        "grid count",
        asked,
        lambda **search: grid.count(asked.size, **asked.rules, **search),
    )


@router.post("/make", **gives(Made, search=True))
async def make(asked: AskedMake, request: Request, bench: Bench) -> Response:
    """Build a pattern and check it."""
    limits.PATTERN_CELLS.enforce(as_shape(asked.size, "size").area, "size")

    def work(**search: Any) -> dict[str, Any]:
        made = grid.make(**asked.model_dump(exclude={"time_limit"}), **search)
        recipe = grid.export(made.pattern, "json").decode() if made.found else None
        return made.to_dict() | {"recipe": recipe}

    return await bench.search(request, "grid make", asked, work)


@router.post("/describe", **gives(Described))
def describe(asked: InPattern, bench: Bench) -> Response:
    """A pattern's size and rules."""
    pattern = _locator(asked, bench).pattern
    return answer("grid describe", lambda: vars(pattern.rules) | _sizes(pattern))


@router.post("/draw", **gives(Drawn))
def draw(asked: AskedPart, bench: Bench) -> Response:
    """A part of a pattern, as lines of text."""
    pattern = _locator(asked, bench).pattern
    limits.SHOWN_CELLS.enforce(_area(asked, pattern), "size")
    part = pattern.draw(asked.row, asked.column, asked.size)
    return answer("grid draw", lambda: {"grid": lines_of(part), "read": pattern.read})


@router.post("/print", response_class=Response)
def print_pattern(asked: AskedPrint, bench: Bench) -> Response:
    """A pattern, or a part of one, as a file."""
    pattern = _locator(asked, bench).pattern
    limits.PATTERN_CELLS.enforce(_area(asked, pattern), "pattern")
    whole = (asked.row, asked.column, asked.size) == (0, 0, None)
    printed = pattern if whole else pattern.draw(asked.row, asked.column, asked.size)
    with DRAWING:  # One at a time, since a print takes much memory.
        data = grid.export(printed, asked.kind, cell=asked.cell or pattern.cell, style=asked.style)
    return download(data, f"pattern.{asked.kind}")


@router.post("/locate", **gives(Located))
def locate(asked: AskedLocate, bench: Bench) -> Response:
    """Where a piece, or a picture of a print, is from."""
    locator = _locator(asked, bench)

    def work() -> dict[str, Any]:
        source = bench.source(asked.piece)
        if is_picture(source):
            return grid.locate_picture(locator, source).to_dict()
        piece = read_grid(source, locator.pattern.rules.colours, unread=True)
        read = Reading.of(pattern=locator.pattern.read, piece=piece.read)
        extra = {"piece": lines_of(piece.cells), "read": read}
        return locator.locate(piece.cells).to_dict() | extra

    with blaming("piece"):
        return answer("grid locate", work)


def _locator(asked: InPattern, bench: Bench) -> grid.Locator:
    def read() -> grid.Locator:
        source = bench.source(asked.pattern)
        if source.is_json:
            return grid.Locator(read_recipe(source), turns=asked.turns)
        read = read_grid(source, as_colours(asked.colours))
        limits.PATTERN_CELLS.enforce(read.cells.size, place=source.name)
        locator = grid.Locator(read.cells, **asked.rules)
        locator.pattern = replace(locator.pattern, read=read.read)
        return locator

    with blaming("pattern", "colours", "window"):
        return bench.uploads.remembered(("pattern", asked.pattern, *asked.rules.values()), read)


def _sizes(pattern: grid.Pattern) -> dict[str, Any]:
    return {"size": str(pattern.size), "window": str(pattern.rules.window), "read": pattern.read}


def _area(asked: AskedPart, pattern: grid.Pattern) -> int:
    return (pattern.size if asked.size is None else as_shape(asked.size, "size")).area
