"""What each `outplay grid` command says."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import outplay
from outplay.cli.screen import Screen
from outplay.text import counted

if TYPE_CHECKING:
    from outplay.grid import Calibration, Checked, Counted, Drawn, Located, Made

_SHOWN_CLASHES = 20
_SHOWN_PLACES = 6
_SHOWN_SIDE = 100
_SHOWN_FITS = 10


def show_check(screen: Screen, checked: "Checked") -> None:
    windows = f"{checked.windows:,} windows of {checked.window}"
    if checked.valid:
        apart = f" in {checked.distance} cells or more" if checked.distance > 1 else ""
        screen.say(f"Valid: all {windows} in this {checked.size} grid differ{apart}.")
        return
    screen.say(f"Not valid: {checked.distinct:,} of the {windows} are different. Clashes:")
    for clash in checked.clashes[:_SHOWN_CLASHES]:
        places = " and ".join(_place(*place) for place in clash.places[:_SHOWN_PLACES])
        places += " and more" if clash.places[_SHOWN_PLACES:] else ""
        if clash.distance:
            screen.say(f"  {places} differ in only {counted(clash.distance, 'cell')}")
        else:
            screen.say(f"  {'/'.join(clash.window)} at {places}")
    if len(checked.clashes) > _SHOWN_CLASHES or not checked.complete:
        screen.say("  and more")
    screen.say("Places are (row, column), counted from 0.")


def show_count(screen: Screen, found: "Counted", symmetry: bool, listing: bool) -> None:
    claim = f"colourings of the {found.size} grid have every {found.window} window different"
    ended = "Stopped" if found.stop_reason else "Time ran out"
    if found.count is None:
        screen.say(f"{ended}: from {found.lower:,} to {found.upper:,} {claim}.")
        return
    screen.say(f"{found.count:,} {claim}.")
    if found.up_to_symmetry is not None:
        screen.say(
            f"Up to symmetry there are {found.up_to_symmetry:,}; "
            f"with colours renamed too, {found.up_to_symmetry_and_colours:,}."
        )
    elif symmetry:
        screen.say(f"{ended} before they were counted up to symmetry.")
    if listing and found.patterns is None:
        most = outplay.grid.MOST_LISTED
        screen.say(f"They are not listed: the limit is {most:,}, within the time.")
    for pattern in found.patterns or () if listing else ():
        for line in ("", *pattern):
            screen.say(line)


def show_made(screen: Screen, made: "Made", out: Sequence[str]) -> None:
    if not made.found:
        screen.say(f"{made.status.capitalize()}: {made.reason}.")
        return
    checked = "proved by algebra" if made.checked == "algebra" else "checked window by window"
    screen.say(
        f"Made a pattern of {made.size} with a window of {made.window} ({made.method}), {checked}."
    )
    if made.pattern.cell:
        high, wide = (side * made.pattern.cell for side in made.size)
        screen.say(f"Cells are {made.pattern.cell:g} mm: {wide:g} by {high:g} mm. Print at 100%.")
    if made.reason:
        screen.say(f"A smaller window is not ruled out: {made.reason}.")
    show_cells(screen, made, out)


def show_cells(screen: Screen, found: "Made | Drawn", out: Sequence[str]) -> None:
    if out:
        screen.say(f"Wrote {', '.join(out)}.")
    elif max(found.size) > _SHOWN_SIDE:
        screen.say("It is too large to show: save it with --out.")
    else:
        for line in found.grid or ():
            screen.say(line)


def show_located(screen: Screen, located: "Located") -> None:
    sighting = located if isinstance(located, outplay.grid.Sighting) else None
    if not located.found:
        verdict = f"The piece is {located.status}"
        if sighting:
            verdict = "Not found" if located.status == "absent" else "Ambiguous"
        screen.say(f"{verdict}: {located.reason}.")
        for place in located.places[:_SHOWN_FITS]:
            screen.say(f"  {_place(*place)}")
        return
    turned = f"turned {90 * located.turn}° anticlockwise" if located.turn else "not turned"
    screen.say(f"Row {located.row}, column {located.column}, {turned}.")
    if located.mended or located.unread:
        screen.say(f"Cells mended: {located.mended:,}. Cells unread: {located.unread:,}.")
    if sighting and sighting.centre:
        (row, column), angle = sighting.centre, round(sighting.angle or 0, 1) % 360
        screen.say(
            f"The middle of the picture is at row {row:.2f}, column {column:.2f}, turned "
            f"{angle}°; {len(sighting.image_points):,} dots are matched."
        )
    if sighting and sighting.rotation is not None and sighting.translation is not None:
        rotation = ", ".join(f"{part:.5f}" for part in sighting.rotation)
        translation = ", ".join(f"{part:.2f}" for part in sighting.translation)
        screen.say(
            f"Rotation ({rotation}), translation ({translation}) mm; rms {sighting.rms:.3f} px."
        )


def show_calibration(screen: Screen, found: "Calibration") -> None:
    views = f"{len(found.views)} of {counted(len(found.views) + len(found.unused), 'file')}"
    if found.camera_matrix is None or found.distortion is None or found.image_size is None:
        screen.say(f"Undetermined: the board was used in {views}, and they give no calibration.")
    else:
        dots, (width, height) = sum(view.points for view in found.views), found.image_size
        screen.say(
            f"{found.status.capitalize()}: a {found.model} camera of {width}x{height}, from "
            f"{dots:,} dots in {views}."
        )
        screen.say(f"The rms error is {found.rms:.3f} px. Coverage is {found.coverage:.0%}.")
        values = [*found.camera_matrix.flat[[0, 4, 2, 5]], *found.distortion]
        rows = zip(found.uncertainty.items(), values, strict=True)
        screen.table(
            ("parameter", "value", "standard deviation"),
            [(name, f"{value:.6g}", f"{deviation:.2g}") for (name, deviation), value in rows],
        )
    for advice in found.advice:
        screen.say(advice)


def _place(row: int, column: int, turn: int) -> str:
    return f"({row}, {column})" + (f" turned {90 * turn}°" if turn else "")
