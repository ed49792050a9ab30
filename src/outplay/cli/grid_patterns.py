"""`outplay grid make`, `draw` and `locate`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command
from outplay.cli.grid_options import (
    Cell,
    Colours,
    Distance,
    Pixels,
    Size,
    Stated,
    Style,
    Torus,
    Turns,
    read_cells,
    spell_place,
)
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen
from outplay.core.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from outplay.grid import Located, Locator, Made, Pattern
    from outplay.grid.rules import Cells, Shape

_PRINTS = (".txt", ".png", ".svg", ".pdf")
_SHOWN_SIDE = 100
_SHOWN_PLACES = 10

Source = Annotated[str, typer.Argument(metavar="PATTERN", help="A recipe, or a grid as text.")]
AnyWindow = Annotated[
    str | None,
    option("--window RxC", "The window.  [default: the smallest that works]"),
]


def register(app: typer.Typer) -> None:
    example = "outplay grid make --size 100x100 --turns --out board.json --out board.pdf --cell 2mm"
    command(app, "grid make", example, search=True, seed=True, plot=True, out=(".json", *_PRINTS))(
        make
    )
    example = "outplay grid draw board.json --row 20 --column 30 --size 40x50 --out part.svg"
    command(app, "grid draw", example, reads=True, out=_PRINTS)(draw)
    example = "outplay grid locate board.json piece.txt\noutplay grid locate board.json photo.jpg"
    command(app, "grid locate", example, reads=True, plot=True, out=TABLES)(locate)


def _printer(
    run: Run, size: "Shape", colours: int, **look: Any
) -> Callable[["Pattern | Cells"], dict[str, Callable[[], bytes]]]:
    """Refuse now a print that is past a limit; later, give the files of a pattern."""
    from outplay.grid.printing import Style, export

    style = Style.of(**look)
    for path in run.options["out"] or ():
        style.require_printable(Path(path).suffix.lower()[1:], size, colours)
    return lambda pattern: {kind: partial(export, pattern, kind, **look) for kind in _PRINTS}


def _show_cells(screen: Screen, run: Run, size: "Shape", draw: Callable[[], "Cells"]) -> None:
    from outplay.grid.rules import lines_of

    if run.options["out"]:
        screen.say(f"Wrote {', '.join(run.options['out'])}.")
    elif max(size) > _SHOWN_SIDE:
        screen.say("It is too large to show: save it with --out.")
    else:
        for line in lines_of(draw()):
            screen.say(line)


def make(
    run: Run,
    size: Size,
    window: AnyWindow = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
    cell: Cell = "5mm",
    style: Style = "dots",
    pixels: Pixels = None,
) -> Answer:
    """Build a pattern, check it, and save its recipe (.json), its text or a print."""
    from outplay import grid
    from outplay.grid.recipes import describe
    from outplay.grid.rules import as_shape, lines_of

    shape, rules = as_shape(size, "size"), Stated(window, colours, torus, turns, distance).rules()
    files = _printer(run, shape, rules.colours, cell=cell, style=style, pixels=pixels)
    options: dict[str, Any] = vars(rules) | {"window": window}
    made = grid.make(shape, **options, seed=run.seed, **run.search)
    if not made.found:
        verdict = f"{made.status.capitalize()}: {made.reason}."
        return Answer(made.to_dict(), lambda screen: screen.say(verdict), ok=False, writes=False)
    pattern = made.pattern

    def show(screen: Screen) -> None:
        screen.say(_summary(made))
        if made.reason:
            screen.say(f"A smaller window is not ruled out: {made.reason}.")
        _show_cells(screen, run, shape, pattern.draw)

    def plot() -> "Figure":
        from outplay.grid.plot import plot_pattern

        return plot_pattern(pattern)

    shown = not run.options["out"] and max(shape) <= _SHOWN_SIDE
    return Answer(
        made.to_dict() | ({"grid": lines_of(pattern.draw())} if shown else {}),
        show,
        saved=partial(describe, pattern),
        files=files(pattern),
        plot=plot,
    )


def _summary(made: "Made") -> str:
    checked = "proved by algebra" if made.checked == "algebra" else "checked window by window"
    return (
        f"Made a pattern of {made.size} with a window of {made.window} ({made.method}), {checked}."
    )


def draw(
    run: Run,
    file: Source,
    row: Annotated[str, option("N", "The part's top row.")] = "0",
    column: Annotated[str, option("N", "The part's left column.")] = "0",
    size: Annotated[str | None, option("RxC", "The part's size.  [default: the rest]")] = None,
    colours: Colours = None,
    cell: Cell = "5mm",
    style: Style = "dots",
    pixels: Pixels = None,
) -> Answer:
    """Print a saved pattern, or any part of it without building the whole."""
    from outplay.grid.rules import lines_of, shape_of

    window = None if run.source(file).is_json else "1x1"
    pattern = Stated(window, colours, False, False, None).read(run, file)
    cells = pattern.draw(row, column, size)  # type: ignore[arg-type]
    shape = shape_of(cells)
    files = _printer(run, shape, pattern.rules.colours, cell=cell, style=style, pixels=pixels)
    return Answer(
        lambda: {"size": shape} | ({} if run.options["out"] else {"grid": lines_of(cells)}),
        lambda screen: _show_cells(screen, run, shape, lambda: cells),
        files=files(cells),
    )


def locate(
    run: Run,
    file: Source,
    piece: Annotated[
        str, typer.Argument(metavar="PIECE", help="A grid, with ? for unread cells, or a picture.")
    ],
    window: AnyWindow = None,
    colours: Colours = None,
    torus: Torus = False,
    turns: Turns = False,
    distance: Distance = None,
    cell: Annotated[str, option("LENGTH", "A cell's true width, for a picture's points.")] = "1mm",
) -> Answer:
    """Where is this piece, or this photograph of a print, from?"""
    from outplay import grid
    from outplay.grid.read import is_picture, read_picture
    from outplay.grid.recipes import describe
    from outplay.grid.rules import lines_of

    locator = _locator(run, file, Stated(window, colours, torus, turns, distance))
    source, table = run.source(piece), None
    located: Located
    if is_picture(source):
        located = sighting = grid.locate_picture(locator, read_picture(source), cell=cell)
        lines = sighting.piece
        pairs = zip(sighting.image_points.tolist(), sighting.object_points.tolist(), strict=True)
        table = (
            ("image_x", "image_y", "object_x", "object_y", "object_z"),
            (a + b for a, b in pairs),
        )
    else:
        read = read_cells(run, source, locator.pattern.rules.colours, unread=True)
        lines = lines_of(read.cells)
        try:
            located = locator.locate(read.cells)
        except InputError as error:
            raise InputError(f"{read.place}: {error}") from None

    def plot() -> "Figure":
        from outplay.grid.plot import plot_located

        return plot_located(locator.pattern, located, (len(lines), len(lines[0]) if lines else 0))

    problem = {
        "piece": lines,
        "picture": is_picture(source),
        "turns": turns,
        "window": locator.window,
    }
    return Answer(
        located.to_dict,
        lambda screen: _show_located(screen, located),
        problem=lambda: problem | {"pattern": describe(locator.pattern)},
        table=None if table is None else lambda: table,
        plot=plot,
        ok=located.found,
    )


def _locator(run: Run, file: str, stated: Stated) -> "Locator":
    from outplay.grid import Locator

    if run.source(file).is_json:  # Turned pieces need no new pattern, so the recipe is kept.
        return Locator(replace(stated, turns=False).read(run, file), turns=stated.turns)
    grid = replace(stated, window=stated.window or "1x1").read(run, file)
    options: dict[str, Any] = vars(grid.rules) | {"window": stated.window}
    return Locator(grid.draw(), **options)


def _show_located(screen: Screen, located: "Located") -> None:
    from outplay.grid import Sighting

    if not located.found:
        verdict = "Not found" if isinstance(located, Sighting) else f"The piece is {located.status}"
        screen.say(f"{verdict}: {located.reason}.")
        for place in located.places[:_SHOWN_PLACES]:
            screen.say(f"  {spell_place(place)}")
        return
    turned = f"turned {90 * located.turn}° anticlockwise" if located.turn else "not turned"
    screen.say(f"Row {located.row}, column {located.column}, {turned}.")
    if located.mended or located.unread:
        screen.say(f"Cells mended: {located.mended:,}. Cells unread: {located.unread:,}.")
    if isinstance(located, Sighting) and located.centre is not None:
        (row, column), angle = located.centre, round(located.angle or 0, 1) % 360
        screen.say(
            f"The middle of the picture is at row {row:.2f}, column {column:.2f}, turned "
            f"{angle}°; {len(located.image_points):,} dots are matched."
        )
