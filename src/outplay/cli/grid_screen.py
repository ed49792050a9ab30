"""What each `outplay grid` command prints, saves and draws."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from outplay.cli.answer import Answer, Rows, picture
from outplay.cli.grid_options import PRINTS
from outplay.cli.screen import Screen
from outplay.core.wording import counted
from outplay.grid import Checked, Counted, Located, Locator, Made, Pattern, Sighting
from outplay.grid._check_windows import Place
from outplay.grid._construct.recipes import describe
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Rules, Shape, lines_of, shape_of
from outplay.grid._model.saved import problem_of
from outplay.grid.io._prints import Style, export, millimetres

_SHOWN_CLASHES = 20
_SHOWN_PLACES = 6
_PLOTTED_PATTERNS = 64
_SHOWN_SIDE = 100
_SHOWN_FITS = 10


Printer: TypeAlias = Callable[[Pattern | Cells], dict[str, Callable[[], bytes]]]


def check_answer(checked: Checked, pattern: Pattern) -> Answer:
    rows = (
        (number, " ".join(clash.window), clash.distance, *place)
        for number, clash in enumerate(checked.clashes, 1)
        for place in clash.places
    )
    return Answer(
        checked.to_dict(),
        lambda screen: _show_check(screen, checked, pattern.rules.distance),
        problem=lambda: {"pattern": describe(pattern)},
        table=lambda: (("clash", "window", "distance", "row", "column", "turn"), rows),
        plot=lambda: picture("grid.plot_check", pattern.draw(), checked, torus=pattern.rules.torus),
        ok=checked.valid,
    )


def _show_check(screen: Screen, checked: Checked, distance: int) -> None:
    windows = f"{checked.windows:,} windows of {checked.window}"
    if checked.valid:
        apart = f" in {distance} cells or more" if distance > 1 else ""
        screen.say(f"Valid: all {windows} in this {checked.size} grid differ{apart}.")
        return
    screen.say(f"Not valid: {checked.distinct:,} of the {windows} are different. Clashes:")
    for clash in checked.clashes[:_SHOWN_CLASHES]:
        places = [_spell_place(place) for place in clash.places[:_SHOWN_PLACES]]
        places += ["more"] * (len(clash.places) > _SHOWN_PLACES)
        if clash.distance:
            screen.say(f"  {' and '.join(places)} differ in only {counted(clash.distance, 'cell')}")
        else:
            screen.say(f"  {'/'.join(clash.window)} at {' and '.join(places)}")
    if len(checked.clashes) > _SHOWN_CLASHES or not checked.complete:
        screen.say("  and more")
    screen.say("Places are (row, column), counted from 0.")


def count_answer(found: Counted, rules: Rules, symmetry: bool, listing: bool) -> Answer:
    patterns = found.patterns or ()
    rows, shown = (["/".join(lines)] for lines in patterns), patterns[:_PLOTTED_PATTERNS]
    title = f"{len(shown)} of the {found.value:,} patterns"
    return Answer(
        found.to_dict(),
        lambda screen: _show_count(screen, found, symmetry, listing),
        problem=problem_of(found.size, rules),
        table=None if found.patterns is None else lambda: (("pattern",), rows),
        plot=(lambda: picture("grid.plot_listing", shown, title)) if shown else None,
    )


def _show_count(screen: Screen, found: Counted, symmetry: bool, listing: bool) -> None:
    claim = f"colourings of the {found.size} grid have every {found.window} window different"
    if found.count is None:
        screen.say(f"Time ran out: from {found.lower:,} to {found.upper:,} {claim}.")
        return
    screen.say(f"{found.count:,} {claim}.")
    if found.up_to_symmetry is not None:
        screen.say(
            f"Up to symmetry there are {found.up_to_symmetry:,}; "
            f"with colours renamed too, {found.up_to_symmetry_and_colours:,}."
        )
    elif symmetry:
        screen.say("Time ran out before they were counted up to symmetry.")
    if listing and found.patterns is None:
        screen.say(f"They are not listed: the limit is {limits.LISTED.most:,}, within the time.")
    for pattern in found.patterns or () if listing else ():
        for line in ("", *pattern):
            screen.say(line)


def printer(out: Sequence[str], size: Shape, colours: int, **look: Any) -> Printer:
    """Refuse now a print that is past a limit; later, give the files of a pattern."""
    style = Style.of(**look)
    for path in out:
        style.require_printable(Path(path).suffix.lower()[1:], size, colours)
    return lambda pattern: {kind: partial(export, pattern, kind, **look) for kind in PRINTS}


def make_answer(made: Made, files: Printer, out: Sequence[str], cell: str | None) -> Answer:
    if not made.found:
        verdict = f"{made.status.capitalize()}: {made.reason}."
        return Answer(made.to_dict(), lambda screen: screen.say(verdict), ok=False, writes=False)
    pattern = replace(made.pattern, cell=None if cell is None else millimetres(cell))

    def show(screen: Screen) -> None:
        screen.say(_summary(made))
        if made.reason:
            screen.say(f"A smaller window is not ruled out: {made.reason}.")
        _show_cells(screen, out, made.size, pattern.draw)

    shown = not out and max(made.size) <= _SHOWN_SIDE
    return Answer(
        made.to_dict() | ({"grid": lines_of(pattern.draw())} if shown else {}),
        show,
        saved=partial(describe, pattern),
        files=files(pattern),
        plot=lambda: picture("grid.plot_pattern", pattern),
    )


def draw_answer(cells: Cells, files: Printer, out: Sequence[str]) -> Answer:
    return Answer(
        lambda: {"size": shape_of(cells)} | ({} if out else {"grid": lines_of(cells)}),
        lambda screen: _show_cells(screen, out, shape_of(cells), lambda: cells),
        files=files(cells),
    )


def _show_cells(screen: Screen, out: Sequence[str], size: Shape, draw: Callable[[], Cells]) -> None:
    if out:
        screen.say(f"Wrote {', '.join(out)}.")
    elif max(size) > _SHOWN_SIDE:
        screen.say("It is too large to show: save it with --out.")
    else:
        for line in lines_of(draw()):
            screen.say(line)


def _summary(made: Made) -> str:
    checked = "proved by algebra" if made.checked == "algebra" else "checked window by window"
    return (
        f"Made a pattern of {made.size} with a window of {made.window} ({made.method}), {checked}."
    )


def locate_answer(located: Located, locator: Locator, piece: Sequence[str], turns: bool) -> Answer:
    seen = isinstance(located, Sighting)
    problem = {"piece": piece, "picture": seen, "turns": turns, "window": locator.window}
    shape = len(piece), len(piece[0]) if piece else 0
    return Answer(
        located.to_dict,
        lambda screen: _show_located(screen, located),
        problem=lambda: problem | {"pattern": describe(locator.pattern)},
        table=partial(_matching_points, located) if isinstance(located, Sighting) else None,
        plot=lambda: picture("grid.plot_located", locator.pattern, located, shape),
        ok=located.found,
    )


def _matching_points(sighting: Sighting) -> Rows:
    pairs = zip(sighting.image_points.tolist(), sighting.object_points.tolist(), strict=True)
    return ("image_x", "image_y", "object_x", "object_y", "object_z"), (a + b for a, b in pairs)


def _show_located(screen: Screen, located: Located) -> None:
    if not located.found:
        verdict = "Not found" if isinstance(located, Sighting) else f"The piece is {located.status}"
        screen.say(f"{verdict}: {located.reason}.")
        for place in located.places[:_SHOWN_FITS]:
            screen.say(f"  {_spell_place(place)}")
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


def _spell_place(place: Place) -> str:
    turned = f" turned {90 * place.turn}°" if place.turn else ""
    return f"({place.row}, {place.column}){turned}"
