"""`outplay grid`: check, count, make, draw and locate patterns."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.grid_options import (
    PRINTS,
    AnyWindow,
    Cell,
    Colours,
    Distance,
    PatternFile,
    Pixels,
    Size,
    Stated,
    Style,
    Torus,
    Turns,
    Window,
)
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError
from outplay.core.reading import Reading

if TYPE_CHECKING:
    from outplay.grid import Locator


app = new_app(
    "Self-locating grids: patterns in which every window tells where it is.",
    "outplay grid make --size 100x100 --turns --out board.json --out board.pdf",
)


@command(
    app,
    "grid check",
    "outplay grid check donut.txt --window 2x2",
    reads=True,
    plot=True,
    out=TABLES,
    marks={".csv": "clash,window,distance,row,column,turn"},
)
def check(
    run: Run,
    file: Annotated[str, typer.Argument(metavar="GRID", help="A grid as text, or a recipe.")],
    window: Window = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
) -> Answer:
    """Does every window differ from every other? List the clashes if not."""
    from outplay.cli.grid_screen import check_answer

    pattern = Stated(window, colours, torus, turns, distance).read(run, file)
    run.report(pattern.read)
    return check_answer(pattern.check(), pattern)


@command(
    app,
    "grid count",
    "outplay grid count --size 4x4 --symmetry",
    search=True,
    plot=True,
    out=TABLES,
)
def count(
    run: Run,
    size: Size,
    window: Window = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
    symmetry: Annotated[bool, option("--symmetry", "Also count up to symmetry.")] = False,
    listing: Annotated[bool, option("--list", "List the patterns, if they are few.")] = False,
) -> Answer:
    """How many colourings of the grid have every window different?"""
    from outplay import grid
    from outplay.cli.grid_screen import count_answer
    from outplay.grid._model import limits

    rules = Stated(window, colours, torus, turns, distance).rules()
    tabled = any(path.lower().endswith(".csv") for path in run.out)
    most = limits.LISTED.most if listing or tabled or run.options["plot"] else 0
    counted = grid.count(size, **vars(rules), symmetry=symmetry, list_up_to=most, **run.search)
    return count_answer(counted, rules, symmetry, listing)


@command(
    app,
    "grid make",
    "outplay grid make --size 100x100 --turns --out board.json --out board.pdf --cell 2mm",
    search=True,
    seed=True,
    plot=True,
    out=(".json", *PRINTS),
)
def make(
    run: Run,
    size: Size,
    window: AnyWindow = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
    cell: Cell = None,
    style: Style = "dots",
    pixels: Pixels = None,
) -> Answer:
    """Build a pattern, check it, and save its recipe (.json), its text or a print."""
    from outplay import grid
    from outplay.cli.grid_screen import make_answer, printer
    from outplay.grid._model.rules import as_shape

    shape, rules = as_shape(size, "size"), Stated(window, colours, torus, turns, distance).rules()
    if cell is None and any(path.lower().endswith(PRINTS[1:]) for path in run.out):
        cell = "5mm"  # The recipe keeps the size of its print.
    files = printer(run.out, shape, rules.colours, cell=cell, style=style, pixels=pixels)
    options: dict[str, Any] = vars(rules) | {"window": window}
    made = grid.make(shape, **options, seed=run.seed, **run.search)
    return make_answer(made, files, run.out, cell)


@command(
    app,
    "grid draw",
    "outplay grid draw board.json --row 20 --column 30 --size 40x50 --out part.svg",
    reads=True,
    out=PRINTS,
)
def draw(
    run: Run,
    file: PatternFile,
    row: Annotated[str, option("N", "The part's top row.")] = "0",
    column: Annotated[str, option("N", "The part's left column.")] = "0",
    size: Annotated[str | None, option("RxC", "The part's size.  [default: the rest]")] = None,
    colours: Colours = None,
    cell: Cell = None,
    style: Style = "dots",
    pixels: Pixels = None,
) -> Answer:
    """Print a saved pattern, or any part of it without building the whole."""
    from outplay.cli.grid_screen import draw_answer, printer
    from outplay.grid._model.rules import shape_of

    window = None if run.source(file).is_json else "1x1"
    pattern = Stated(window, colours, False, False, None).read(run, file)
    cells = pattern.draw(row, column, size)  # type: ignore[arg-type]
    run.report(pattern.read)
    if not (run.out or run.options["as_json"]):
        run.read = Reading()  # What is printed is a grid, and nothing else.
    look = {"cell": cell or pattern.cell, "style": style, "pixels": pixels}
    return draw_answer(
        cells, printer(run.out, shape_of(cells), pattern.rules.colours, **look), run.out
    )


@command(
    app,
    "grid locate",
    "outplay grid locate board.json piece.txt\noutplay grid locate board.json photo.jpg",
    reads=True,
    plot=True,
    out=TABLES,
    marks={".csv": "image_x,image_y,object_x,object_y,object_z"},
)
def locate(
    run: Run,
    file: PatternFile,
    piece: Annotated[
        str, typer.Argument(metavar="PIECE", help="A grid, with ? for unread cells, or a picture.")
    ],
    window: AnyWindow = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
    cell: Annotated[
        str | None, option("LENGTH", "A cell's width on the print.  [default: the recipe's]")
    ] = None,
) -> Answer:
    """Where is this piece, or this photograph of a print, from?"""
    from outplay import grid
    from outplay.cli.grid_screen import locate_answer
    from outplay.grid._model.rules import lines_of
    from outplay.grid.io._grids import read_grid
    from outplay.grid.io._pictures import is_picture

    locator = _locator(run, file, Stated(window, colours, torus, turns, distance))
    source = run.source(piece)
    if is_picture(source):
        tabled = any(path.lower().endswith(".csv") for path in run.out)
        if tabled and cell is None and locator.pattern.cell is None:
            raise InputError(
                f'{file} does not say how wide a cell was printed; give it, as with `cell="5mm"`',
                "cell",
            )
        sighting = grid.locate_picture(locator, source, cell=cell)
        run.report(sighting.read)
        return locate_answer(sighting, locator, sighting.piece, turns)
    read = read_grid(source, locator.pattern.rules.colours, unread=True)
    run.report(Reading.of(pattern=locator.pattern.read, piece=read.read))
    try:
        located = locator.locate(read.cells)
    except InputError as error:
        raise InputError(f"{read.place}: {error}") from None
    return locate_answer(located, locator, lines_of(read.cells), turns)


def _locator(run: Run, file: str, stated: Stated) -> "Locator":
    from outplay.grid import Locator

    if run.source(file).is_json:  # Turned pieces need no new pattern, so the recipe is kept.
        return Locator(replace(stated, turns=False).read(run, file), turns=stated.turns)
    grid = replace(stated, window=stated.window or "1x1").read(run, file)
    options: dict[str, Any] = vars(grid.rules) | {"window": stated.window}
    locator = Locator(grid.draw(), **options)
    locator.pattern = replace(locator.pattern, read=grid.read)
    return locator
