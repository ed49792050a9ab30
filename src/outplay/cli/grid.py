"""`outplay grid check` and `count`; `make`, `draw` and `locate` are in `grid_patterns`."""

from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli import grid_patterns
from outplay.cli.answer import Answer
from outplay.cli.command import TABLES, command, new_app
from outplay.cli.grid_options import (
    Colours,
    Distance,
    Size,
    Stated,
    Torus,
    Turns,
    Window,
    spell_place,
)
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from outplay.grid import Checked, Counted

app = new_app(
    "Self-locating grids: patterns in which every window tells where it is.",
    "outplay grid make --size 100x100 --turns --out board.json --out board.pdf",
)

_SHOWN_CLASHES = 20
_SHOWN_PLACES = 6
_PLOTTED_PATTERNS = 64


@command(
    app,
    "grid check",
    "outplay grid check donut.txt --window 2x2",
    reads=True,
    plot=True,
    out=TABLES,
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
    from outplay.grid.recipes import describe

    pattern = Stated(window, colours, torus, turns, distance).read(run, file)
    checked = pattern.check()

    def plot() -> "Figure":
        from outplay.grid.plot import plot_check

        return plot_check(pattern.draw(), checked, torus=pattern.rules.torus)

    rows = (
        (number, " ".join(clash.window), clash.distance, *place)
        for number, clash in enumerate(checked.clashes, 1)
        for place in clash.places
    )
    return Answer(
        checked.to_dict(),
        show=lambda screen: _show_check(screen, checked, pattern.rules.distance),
        problem=lambda: {"pattern": describe(pattern)},
        table=lambda: (("clash", "window", "distance", "row", "column", "turn"), rows),
        plot=plot,
        ok=checked.valid,
    )


def _show_check(screen: Screen, checked: "Checked", distance: int) -> None:
    windows = f"{checked.windows:,} windows of {checked.window}"
    if checked.valid:
        apart = f" in {distance} cells or more" if distance > 1 else ""
        screen.say(f"Valid: all {windows} in this {checked.size} grid differ{apart}.")
        return
    screen.say(f"Not valid: {checked.distinct:,} of the {windows} are different. Clashes:")
    for clash in checked.clashes[:_SHOWN_CLASHES]:
        places = [spell_place(place) for place in clash.places[:_SHOWN_PLACES]]
        places += ["more"] * (len(clash.places) > _SHOWN_PLACES)
        if clash.distance:
            cells = "1 cell" if clash.distance == 1 else f"{clash.distance} cells"
            screen.say(f"  {' and '.join(places)} differ in only {cells}")
        else:
            screen.say(f"  {'/'.join(clash.window)} at {' and '.join(places)}")
    if len(checked.clashes) > _SHOWN_CLASHES or not checked.complete:
        screen.say("  and more")
    screen.say("Places are (row, column), counted from 0.")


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
    from outplay.grid import limits
    from outplay.grid.saved import problem_of

    rules = Stated(window, colours, torus, turns, distance).rules()
    tabled = any(path.lower().endswith(".csv") for path in run.options["out"] or ())
    most = limits.LISTED.most if listing or tabled or run.options["plot"] else 0
    counted = grid.count(size, **vars(rules), symmetry=symmetry, list_up_to=most, **run.search)

    def plot() -> "Figure":
        from outplay.grid.plot import plot_listing

        shown = (counted.patterns or ())[:_PLOTTED_PATTERNS]
        return plot_listing(shown, f"{len(shown)} of the {counted.value:,} patterns")

    listed = counted.patterns is not None
    return Answer(
        counted.to_dict(),
        show=lambda screen: _show_count(screen, counted, symmetry, listing),
        problem=problem_of(counted.size, rules),
        table=(lambda: (("pattern",), (["/".join(p)] for p in counted.patterns or ())))
        if listed
        else None,
        plot=plot if counted.patterns else None,
    )


def _show_count(screen: Screen, counted: "Counted", symmetry: bool, listing: bool) -> None:
    from outplay.grid import limits

    claim = f"colourings of the {counted.size} grid have every {counted.window} window different"
    if counted.count is None:
        screen.say(f"Time ran out: from {counted.lower:,} to {counted.upper:,} {claim}.")
        return
    screen.say(f"{counted.count:,} {claim}.")
    if counted.up_to_symmetry is not None:
        screen.say(
            f"Up to symmetry there are {counted.up_to_symmetry:,}; "
            f"with colours renamed too, {counted.up_to_symmetry_and_colours:,}."
        )
    elif symmetry:
        screen.say("Time ran out before they were counted up to symmetry.")
    if listing and counted.patterns is None:
        screen.say(f"They are not listed: the limit is {limits.LISTED.most:,}, within the time.")
    for pattern in counted.patterns or () if listing else ():
        for line in ("", *pattern):
            screen.say(line)


grid_patterns.register(app)
