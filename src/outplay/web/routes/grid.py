"""Self-locating grids: checking, counting, making, printing, locating and calibrating."""

from base64 import b64encode
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from outplay import InputError, grid
from outplay.errors import blaming
from outplay.grid.io import (
    as_shape,
    board_size,
    lines_of,
    read_camera,
    read_pattern,
    require_printable,
)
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

_PREVIEW_PIXELS = 1100

router = APIRouter(prefix="/api/grid", tags=["grid"])


class Ruled(Asked):
    window: str | None = Field(None, description="By default, as for the command.")
    colours: Typed | None = None
    torus: bool = False
    turns: bool = False
    distance: Typed | None = None

    @property
    def rules(self) -> dict[str, Any]:
        return self.model_dump(include=set(Ruled.model_fields), exclude_none=True)


class AskedCheck(Ruled):
    grid: File


class AskedCount(Ruled, AskedSearch):
    size: str
    symmetry: bool = False
    list_up_to: int = Field(0, description="List the patterns if there are no more than this.")


class AskedMake(Ruled, AskedSearch):
    size: str | None = Field(None, description="By default, to fill the paper.")
    seed: Typed = 0
    cell: Typed | None = None
    paper: str | None = None


class InPattern(Ruled):
    pattern: File = Field(description="A recipe, which knows its rules, or a grid.")


class AskedPart(InPattern):
    row: Typed = 0
    column: Typed = 0
    size: str | None = None
    style: str | None = None


class AskedDraw(AskedPart):
    preview: bool = Field(False, description="Also give its print, as a small PNG in base 64.")


class AskedLayout(AskedPart):
    cell: Typed | None = None
    paper: str | None = None


class AskedPrint(AskedLayout):
    kind: Literal["json", "txt", "png", "svg", "pdf"]


class AskedLocate(InPattern):
    piece: File = Field(description="A grid, with ? for unread cells, or a picture.")
    cell: Typed | None = None
    camera: File | None = Field(None, description="A calibration, for the pose in a picture.")


class AskedCalibrate(InPattern, AskedSearch):
    pictures: list[File] = Field(min_length=1)
    model: str = "pinhole"
    cell: Typed | None = None


class AskedRos(Asked):
    answer_id: str = Field(description="Of a calibration.")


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
    work = partial(grid.count, **_options(asked))
    return await bench.search(request, "grid count", asked, work)


@router.post("/make", **gives(grid.Made, search=True, recipe=str | None))
async def make(asked: AskedMake, request: Request, bench: Bench) -> Response:
    """Build a pattern and check it. `recipe` is the text of its file."""
    if asked.size is not None:
        limits.PATTERN_CELLS.enforce(as_shape(asked.size).area, "size")
    elif asked.paper is not None:
        limits.PATTERN_CELLS.enforce(board_size(asked.paper, asked.cell).area, "cell")

    def work(**search: Any) -> Extended:
        made = grid.make(**_options(asked), **search)
        return extended(made, recipe=made.to_bytes(".json").decode() if made.found else None)

    return await bench.search(request, "grid make", asked, work)


@router.post("/describe", **gives("GridRules", size=str, window=str, colours=int, turns=bool))
def describe(asked: InPattern, bench: Bench) -> Response:
    """A pattern's size and rules."""
    pattern = _locator(asked, bench).pattern
    facts = {"size": str(pattern.size), "window": str(pattern.rules.window), "read": pattern.read}
    return bench.answer("grid describe", lambda: vars(pattern.rules) | facts)


@router.post("/draw", **gives(grid.Drawn, grid=list[str], preview=str))
def draw(asked: AskedDraw, bench: Bench) -> Response:
    """A part of a pattern, as lines of text."""
    pattern = _locator(asked, bench).pattern
    size = pattern.size if asked.size is None else as_shape(asked.size)
    limits.SHOWN_CELLS.enforce(size.area, "size")

    def work() -> Extended:
        pixels = min(max(_PREVIEW_PIXELS // max(size), 4), 100)
        part = grid.draw(
            pattern, asked.row, asked.column, asked.size, style=asked.style, pixels=pixels
        )
        if not asked.preview:
            return extended(part)
        return extended(part, preview=b64encode(part.to_bytes(".png")).decode())

    return bench.answer("grid draw", work)


@router.post(
    "/layout",
    **gives("GridLayout", size=str, cell=float, width=float, height=float, sheets=int),
)
def layout(asked: AskedLayout, bench: Bench) -> Response:
    """How large a print is, in millimetres, and how many sheets it takes."""
    pattern = _locator(asked, bench).pattern
    part = _print(asked, pattern)
    require_printable(
        part.size, "pdf", pattern.rules.colours, asked.style, cell=part.cell, paper=asked.paper
    )
    height, width = (side * part.cell for side in part.size)
    facts = {"size": str(part.size), "cell": part.cell, "sheets": part.sheets}
    return bench.answer("grid layout", lambda: facts | {"width": width, "height": height})


@router.post("/print", response_class=Response)
def print_pattern(asked: AskedPrint, bench: Bench) -> Response:
    """A pattern, or a part of one, as a file."""
    pattern = _locator(asked, bench).pattern
    part = _print(asked, pattern)
    if asked.kind == "json" and (asked.row, asked.column, asked.size) == (0, 0, None):
        return download(grid.export(pattern, "json", cell=asked.cell or None), "pattern.json")
    with DRAWING:  # One at a time, since a print takes much memory.
        return download(part.to_bytes(asked.kind), f"pattern.{asked.kind}")


@router.post("/locate", **gives(grid.Located, grid.Sighting))
def locate(asked: AskedLocate, bench: Bench) -> Response:
    """Where a piece, or a picture of a print, is from."""
    locator = _locator(asked, bench)
    with blaming("camera"):
        camera = None if asked.camera is None else read_camera(bench.source(asked.camera))
    with blaming("piece", "cell", "camera"):
        work = partial(locator.locate, bench.source(asked.piece), cell=asked.cell, camera=camera)
        return bench.answer("grid locate", work)


@router.post("/calibrate", **gives(grid.Calibration, search=True))
async def calibrate(asked: AskedCalibrate, request: Request, bench: Bench) -> Response:
    """A camera's lens, from its pictures of a print."""
    limits.PICTURES.enforce(len(asked.pictures), "pictures")

    def work(**search: Any) -> grid.Calibration:
        with blaming("pictures"):
            pictures = [bench.source(picture) for picture in asked.pictures]
        locator = _locator(asked, bench)
        return grid.calibrate(locator, pictures, model=asked.model, cell=asked.cell, **search)

    return await bench.search(request, "grid calibrate", asked, work)


@router.post("/ros", response_class=Response)
def ros(asked: AskedRos, bench: Bench) -> Response:
    """A calibration as ROS's `camera_info`."""
    found = bench.answers.get(asked.answer_id)
    if not isinstance(found, grid.Calibration):
        raise InputError("this answer is no calibration", "answer_id")
    return download(found.to_yaml(ros=True), "camera_info.yaml")


def _options(asked: AskedSearch) -> dict[str, Any]:
    return asked.model_dump(exclude={"time_limit"}, exclude_none=True)


def _locator(asked: InPattern, bench: Bench) -> grid.Locator:
    def read() -> grid.Locator:
        given = read_pattern(bench.source(asked.pattern), asked.colours)
        if not isinstance(given, grid.Pattern):
            limits.PATTERN_CELLS.enforce(given.size.area, place=asked.pattern.name)
        return grid.Locator(given, **asked.rules)

    with blaming("pattern", "colours", "window", "distance"):
        return bench.uploads.remembered(("pattern", asked.pattern, *asked.rules.items()), read)


def _print(asked: AskedLayout, pattern: grid.Pattern) -> grid.Drawn:
    size = pattern.size if asked.size is None else as_shape(asked.size)
    limits.PATTERN_CELLS.enforce(size.area, "size", place="give the `size` of a part to print")
    look = {"cell": asked.cell, "style": asked.style, "paper": asked.paper}
    given: dict[str, Any] = {name: value for name, value in look.items() if value != ""}
    return grid.draw(pattern, asked.row, asked.column, asked.size, **given)
