"""Registration: from a picture to the places on the print of the dots in it."""

from typing import NamedTuple

import cv2
import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.errors import InputError
from outplay.grid._camera import dots, placing
from outplay.grid._camera.centres import centres
from outplay.grid._camera.dots import LEAST_PATCH, SHEARS, Finder, Lattice, laid_out, least
from outplay.grid._camera.homography import homography, mapped
from outplay.grid._camera.lattice import ROUNDNESS
from outplay.grid._decode.matching import Matcher
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid, Stored
from outplay.grid._model.inks import DISCS, DOT
from outplay.grid._model.matches import Registration
from outplay.grid._model.rules import UNREAD, Cells, lines_of

_NO_LATTICE = "no lattice of dots is in the picture"
_TWO_BOARDS = "two boards of this pattern are in the picture; cover one, or crop it out"
_SHARP = 0.8
_NEAREST = 80


class _Patch(NamedTuple):
    """Dots that were read, with their places (column, row). Only those `kept` are trusted."""

    places: Ints
    seen: Cells
    wrong: Flags
    points: Floats
    kept: Flags

    def only(self, chosen: Flags | Ints) -> "_Patch":
        numbers = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return _Patch._make(part.take(numbers, axis=0) for part in self)


def find_print(matcher: Matcher, pixels: Cells, pitch: float) -> Registration:
    """Where a print whose dots are `pitch` apart lies in a picture, or why it was not found."""
    colours = matcher.pattern.rules.colours
    limits.DOT_COLOURS.enforce(colours, "pattern")
    if pixels.ndim == 2 and colours > 2:
        raise InputError(f"a pattern of {colours} colours needs a picture in colour", "picture")
    if min(pixels.shape[:2]) < 16:
        return Registration(status="absent", reason=_NO_LATTICE)
    if pixels.ndim == 3 and colours == 2:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    pixels = dots.as_channels(pixels)
    finder, patches, reason = Finder(pixels), [], _NO_LATTICE
    for lattice in finder.lattices():
        patch = _read(matcher, lattice, pixels)
        if isinstance(patch, _Patch):
            finder.accept(lattice)
            patches.append(patch)
        elif reason in (_NO_LATTICE, placing.FOREIGN):
            reason = patch
    if not patches:
        return Registration(status="absent", reason=reason)
    whole, *others = sorted(patches, key=lambda patch: -patch.kept.sum())
    for other in others:
        if (joined := _joined(matcher.pattern, whole, other)) is None:
            return Registration(status="ambiguous", reason=_TWO_BOARDS)
        whole = joined
    return _register(matcher.pattern, whole, pixels, pitch)


def _read(matcher: Matcher, lattice: Lattice, pixels: Cells) -> _Patch | str:
    colours = matcher.pattern.rules.colours
    discs = dots.disc_colours(lattice) if colours == 2 else None
    seen = dots.ink_colours(lattice, pixels, colours) if discs is None else discs
    sharp = lattice.dots[:, ROUNDNESS] > _SHARP
    # Blur can hide which axes are the print's. But a sheared algebraic pattern may be itself again.
    for shear in SHEARS if isinstance(matcher.pattern.recipe, Stored) else SHEARS[:1]:
        placed = placing.place(matcher, seen, lattice.sheared(shear).nodes, sharp, discs is None)
        if not isinstance(placed, str) or placed != placing.FOREIGN:
            break
    if isinstance(placed, str):
        return placed
    places, printed = placed
    read = (seen != UNREAD) & (printed != UNREAD)
    kept = placing.trusted(places, read & (seen == printed), read & (seen != printed))
    if not kept.any():
        return placing.FOREIGN
    chosen = Lattice(*(part.compress(kept, axis=0) for part in lattice)).sheared(shear)
    widths = np.full(len(chosen.dots), DOT) if discs is None else np.take(DISCS, seen[kept])
    points = lattice.dots[:, :2].copy()
    points[kept], kept[kept.copy()] = centres(chosen, pixels, widths / 2, discs is None)
    if kept.sum() < LEAST_PATCH:
        return "the dots are too blurred or too small to measure"
    return _Patch(places, seen, seen != printed, points, kept).only(read)


def _joined(pattern: Grid, whole: _Patch, other: _Patch) -> _Patch | None:
    """Two patches as one, if they are parts of one sheet; None if they are of two boards.

    The larger is continued across the gap. A patch that is neither in line nor far out of it,
    as on a bent sheet, is left out.
    """
    points, theirs = whole.points[whole.kept], other.points[other.kept]
    nearest = np.hypot(*(theirs - points.mean(axis=0)).T).argmin()
    near = np.argsort(np.hypot(*(points - theirs[nearest]).T))[:_NEAREST]
    places = whole.places[whole.kept][near]
    close = np.argsort(np.hypot(*(theirs - points[near[0]]).T))[:LEAST_PATCH]
    expected = mapped(homography(points[near], places), theirs[close])
    off = expected - other.places[other.kept][close]
    size = np.array(pattern.size.transposed)
    wraps = np.rint(np.median(off, axis=0) / size).astype(np.int64) * size * pattern.rules.torus
    miss = np.median(np.hypot(*(off - wraps).T))
    gap = np.median(np.hypot(*(expected - places[0]).T))
    if miss > 1 + 0.4 * gap:
        return None
    if miss > 0.3 + 0.05 * gap:
        return whole
    other = other._replace(places=other.places + wraps)
    both = _Patch._make([np.concatenate(pair) for pair in zip(whole, other, strict=True)])
    return both.only(np.unique(both.places, axis=0, return_index=True)[1])


def _register(pattern: Grid, patch: _Patch, pixels: Cells, pitch: float) -> Registration:
    good = patch.only(patch.kept)
    (x, y), first, last = patch.places.T, least(good.places), -least(-good.places)
    read = patch.only((first[0] <= x) & (x <= last[0]) & (first[1] <= y) & (y <= last[1]))
    corner = first % pattern.size.transposed if pattern.rules.torus else first
    good = good.only(np.argsort(good.places @ (1, 2 * limits.SIDE.most), kind="stable"))
    places, points = good.places - first + corner, good.points
    matrix = homography(places, points)
    # Under a lens, only the dots near the middle say what is there.
    centre = (np.array([pixels.shape[1::-1]]) - 1) / 2
    near = np.argpartition((points - centre) ** 2 @ np.ones(2), LEAST_PATCH - 1)[:LEAST_PATCH]
    local = homography(places[near], points[near])
    middle = mapped(np.linalg.inv(local).astype(np.float64), centre)[0]
    angle = _angle(mapped(local, middle + np.array([[0, 0], [0.1, 0], [0, 0.1]])))
    turn = round(angle / 90) % 4
    piece = laid_out(read.seen, placing.turned(read.places, turn), UNREAD)
    column, row = corner.tolist()
    return Registration(
        status="found",
        row=row,
        column=column,
        turn=turn,
        mended=int(np.count_nonzero(read.wrong)),
        unread=piece.size - len(read.seen),
        centre=(float(middle[1]), float(middle[0])),
        angle=angle,
        piece=lines_of(piece),
        homography=matrix @ np.diag([1 / pitch, 1 / pitch, 1]) / matrix[2, 2],
        image_points=points.astype(np.float32),
        object_points=np.column_stack([places * pitch, np.zeros(len(places))]).astype(np.float32),
    )


def _angle(corner: Floats) -> float:
    """The turn nearest to the map that takes a corner and the ends of its axes to these."""
    (across_x, across_y), (down_x, down_y) = corner[1:] - corner[0]
    return round(float(np.degrees(np.arctan2(down_x - across_y, across_x + down_y))), 6) % 360
