"""`outplay grid`: check, count, make, draw and locate patterns, and calibrate a camera."""

from pathlib import Path
from typing import Annotated, Any

import typer

import outplay
from outplay.cli import grid_screen as words
from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import warn
from outplay.io import Reading

PRINTS = (".png", ".svg", ".pdf")
YAML = (".yaml", ".yml")

Size = Annotated[str, option("RxC", "The grid's rows and columns.")]
PatternFile = Annotated[str, typer.Argument(metavar="PATTERN", help="A recipe, or a grid as text.")]
Colours = Annotated[str | None, option("--colours --colors N", "Colours.  [default: 2]")]
Cell = Annotated[
    str | None, option("LENGTH", "A cell's true width.  [default: the recipe's; to print, 5mm]")
]

app = new_app(
    "Self-locating grids: patterns in which every window tells where it is.",
    "outplay grid make --size 100x100 --turns --out board.json --out board.pdf",
)


def rules(
    window: Annotated[
        str | None, option("RxC", "The window.  [default: 2x2; to make or locate, the smallest]")
    ] = None,
    colours: Colours = None,
    torus: Annotated[bool, option("--torus", "Windows wrap round the edges.")] = False,
    turns: Annotated[
        bool, option("--turns", "A piece may arrive turned by quarter turns.")
    ] = False,
    distance: Annotated[
        str | None, option("D", "Any two windows differ in D cells.  [default: 1]")
    ] = None,
) -> None: ...


def look(
    cell: Cell = None,
    style: Annotated[
        str | None,
        option("--style STYLE", "discs, dots or squares.  [default: discs; in colour, dots]"),
    ] = None,
    paper: Annotated[
        str | None, option("SHEET", "Print on a4, a3, letter or WxHmm, with margins and a label.")
    ] = None,
    pixels: Annotated[str | None, option("N", "A cell's width in a PNG.")] = None,
) -> None: ...


def _typed(run: Run) -> dict[str, Any]:
    """The options of those two groups that were given."""
    names = ("window", "colours", "torus", "turns", "distance", "cell", "style", "pixels", "paper")
    return {name: run.options[name] for name in names if run.options.get(name) is not None}


def _endings(run: Run) -> set[str]:
    return {Path(path).suffix.lower() for path in run.out}


@command(
    app,
    "grid check",
    "outplay grid check donut.txt --window 2x2",
    shared=[rules],
    reads=True,
    plot=True,
    out=TABLES,
)
def check(
    run: Run,
    file: Annotated[str, typer.Argument(metavar="GRID", help="A grid as text, or a recipe.")],
) -> Answer:
    """Does every window differ from every other? List the clashes if not."""
    grid = outplay.grid
    run.will_save(grid.Checked)
    pattern = grid.io.read_pattern(run.source(file), run.options["colours"])
    run.report(pattern.read)
    checked = grid.check(pattern, **_typed(run))
    return Answer(checked, lambda screen: words.show_check(screen, checked), ok=checked.valid)


@command(
    app,
    "grid count",
    "outplay grid count --size 4x4 --symmetry",
    shared=[rules],
    search=True,
    plot=True,
    out=TABLES,
)
def count(
    run: Run,
    size: Size,
    symmetry: Annotated[bool, option("--symmetry", "Also count up to symmetry.")] = False,
    listing: Annotated[bool, option("--list", "List the patterns, if they are few.")] = False,
) -> Answer:
    """How many colourings of the grid have every window different?"""
    grid = outplay.grid
    run.will_save(grid.Counted)
    most = grid.MOST_LISTED if listing or ".csv" in _endings(run) or run.options["plot"] else 0
    found = grid.count(size, **_typed(run), symmetry=symmetry, list_up_to=most, **run.search)
    return Answer(found, lambda screen: words.show_count(screen, found, symmetry, listing))


@command(
    app,
    "grid make",
    "outplay grid make --paper a4 --out board.json --out board.pdf\n"
    "outplay grid make --size 100x100 --turns --out board.json --out board.pdf --cell 2mm",
    shared=[rules, look],
    search=True,
    seed=True,
    plot=True,
    out=(".json", ".txt", *PRINTS),
)
def make(
    run: Run,
    size: Annotated[
        str | None, option("RxC", "The grid's rows and columns.  [default: to fill --paper]")
    ] = None,
) -> Answer:
    """Build a pattern, check it, and save its recipe (.json), its text or a print."""
    grid, typed = outplay.grid, _typed(run)
    run.will_save(grid.Made)
    for ending in _endings(run):
        if size is not None:
            look = {
                name: typed.get(name) for name in ("colours", "style", "pixels", "cell", "paper")
            }
            grid.io.require_printable(size, ending, **look)
        if ending in PRINTS and "paper" not in typed:
            typed.setdefault("cell", "5mm")  # So that the recipe keeps the size of its print.
    made = grid.make(size, **typed, seed=run.seed, **run.search)
    proof = made.status == "impossible" and _endings(run) == {".json"} and not run.options["plot"]
    return Answer(
        made,
        lambda screen: words.show_made(screen, made, run.out),
        ok=made.found,
        writes=made.found or proof,
    )


@command(
    app,
    "grid draw",
    "outplay grid draw board.json --row 20 --column 30 --size 40x50 --out part.svg",
    shared=[look],
    reads=True,
    out=(".txt", *PRINTS),
)
def draw(
    run: Run,
    file: PatternFile,
    row: Annotated[str, option("N", "The part's top row.")] = "0",
    column: Annotated[str, option("N", "The part's left column.")] = "0",
    size: Annotated[str | None, option("RxC", "The part's size.  [default: the rest]")] = None,
    colours: Colours = None,
) -> Answer:
    """Print a saved pattern, or any part of it without building the whole."""
    grid = outplay.grid
    run.will_save(grid.Drawn)
    pattern = grid.io.read_pattern(run.source(file), colours)
    run.report(pattern.read)
    part = grid.draw(pattern, row, column, size, **_typed(run))
    return Answer(part, lambda screen: words.show_cells(screen, part, run.out), bare=not run.out)


@command(
    app,
    "grid locate",
    "outplay grid locate board.json piece.txt\noutplay grid locate board.json photo.jpg",
    shared=[rules],
    reads=True,
    plot=True,
    out=TABLES,
)
def locate(
    run: Run,
    file: PatternFile,
    piece: Annotated[
        str, typer.Argument(metavar="PIECE", help="A grid, with ? for unread cells, or a picture.")
    ],
    cell: Cell = None,
    camera: Annotated[
        str | None, option("FILE", "A calibration, to find the print's pose in a picture.")
    ] = None,
) -> Answer:
    """Where is this piece, or this photograph of a print, from?"""
    grid = outplay.grid
    run.will_save(grid.Located)
    pattern = grid.io.read_pattern(run.source(file), run.options["colours"])
    seen = grid.io.read_piece(run.source(piece), run.options["colours"] or pattern.rules.colours)
    run.report(Reading.of(pattern=pattern.read, piece=seen.read))
    lens = None if camera is None else grid.io.read_camera(run.source(camera))
    located = grid.locate(pattern, seen, **_typed(run), cell=cell, camera=lens)
    return Answer(located, lambda screen: words.show_located(screen, located), ok=located.found)


@command(
    app,
    "grid calibrate",
    "outplay grid calibrate board.json photos --out camera.yaml --plot camera.png",
    search=True,
    plot=True,
    out=(*YAML, *TABLES),
)
def calibrate(
    run: Run,
    file: PatternFile,
    pictures: Annotated[
        list[str], typer.Argument(metavar="PICTURE_OR_FOLDER...", help="Pictures of the print.")
    ],
    model: Annotated[str, option("--model MODEL", "The lens: pinhole or fisheye.")] = "pinhole",
    cell: Cell = None,
    ros: Annotated[str | None, option("FILE", "Also write ROS's camera_info YAML.")] = None,
    time_limit: Annotated[str, option("SECONDS", "Stop reading pictures after this.")] = "none",
) -> Answer:
    """Calibrate a camera from its pictures of a printed board."""
    grid = outplay.grid
    run.will_save(grid.Calibration)
    if ros is not None and any(Path(ros).resolve() == Path(out).resolve() for out in run.out):
        raise outplay.InputError(f"{ros} cannot hold both OpenCV's YAML and ROS's", "ros")
    write_ros = None if ros is None else run.output(ros, YAML, grid.Calibration.ros_mark)
    pattern = grid.io.read_pattern(run.source(file))
    for picture in pictures:
        run.protect(picture)
    found = grid.calibrate(pattern, pictures, model=model, cell=cell, **run.search)
    known = found.status != "undetermined"
    if write_ros and known:
        write_ros(found.to_yaml(ros=True))
    for unused in found.unused:
        warn(f"left out {unused.picture}: {unused.reason}")
    writes = known or bool(found.views and not _endings(run) & set(YAML))
    return Answer(found, lambda screen: words.show_calibration(screen, found), known, writes)
