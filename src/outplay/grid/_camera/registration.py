"""Registration: from the dots in a picture to their places on the print, and its pose."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np
from scipy import ndimage

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.errors import InputError
from outplay.grid._camera.blob_detection import Dots, find_dots
from outplay.grid._camera.lattice import Lattice, homography, in_line, lattices, mapped
from outplay.grid._decode.error_correction import beyond_chance
from outplay.grid._decode.matching import Matcher
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
from outplay.grid._model.matches import Registration
from outplay.grid._model.rules import UNREAD, Cells, lines_of

_RISK = 1e-5
_LEAST_PATCH = 24
_MOST_WRONG = 0.1
_WORKING_SIDE = 1600
_LARGEST_SIDE = 4200
_REACHES = (75, 150, 38)
_LATTICES = 3
_SHEARS = np.array(
    [[[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]], [[1, 0], [1, 1]], [[1, 0], [-1, 1]]]
)
"""In a steep view a diagonal can be shorter than an axis, so these other axes are tried too."""


def find_print(matcher: Matcher, pixels: Cells, pitch: float) -> Registration:
    """Where a print whose dots are `pitch` apart lies in a picture, or why it was not found."""
    colours = matcher.pattern.rules.colours
    limits.DOT_COLOURS.enforce(colours, "pattern")
    if pixels.ndim == 2 and colours > 2:
        raise InputError(f"a pattern of {colours} colours needs a picture in colour", "picture")
    if pixels.ndim == 3 and pixels.size and colours == 2:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    reason = "no lattice of dots is in the picture"
    for dots in _dots_at_each_scale(pixels, colours):
        for lattice in islice(lattices(dots.centres, dots.areas), _LATTICES):
            reason = "the dots in the picture are too few, or are not from this pattern"
            for shear in _SHEARS:
                places = _match(matcher, dots.colours[lattice.dots], lattice.nodes @ shear)
                if places is None:
                    continue
                placed = lattice._replace(nodes=places)
                if found := _register(matcher.pattern, dots, placed, pixels, pitch):
                    return found
    return Registration(status="absent", reason=reason)


def _dots_at_each_scale(pixels: Cells, colours: int) -> Iterator[Dots]:
    """Dots of the likeliest spacing first; a large picture is shrunk, unless they are tiny."""
    height, width = pixels.shape[:2]
    usual, finest = (
        min(side / max(height, width, 1), 1) for side in (_WORKING_SIDE, _LARGEST_SIDE)
    )
    views = (
        [(usual, reach) for reach in _REACHES]
        + [(usual / 3, 150)]
        + ([(finest, 50)] if finest > usual else [])
    )
    for scale, reach in views:
        size = round(width * scale), round(height * scale)
        if min(size) >= 16:
            shrunk = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) if scale < 1 else pixels
            dots = find_dots(shrunk, reach, colours)
            yield dots._replace(centres=(dots.centres + 0.5) * (width, height) / size - 0.5)


def _laid_out(values: Cells, nodes: Ints, empty: int) -> Cells:
    """An array that holds `values` at their nodes (x, y), moved so that the least are 0."""
    x, y = (nodes - nodes.min(axis=0)).T
    cells = np.full((y.max() + 1, x.max() + 1), empty, np.uint8)
    cells[y, x] = values
    return cells


def _turned(nodes: Ints, turn: int) -> Ints:
    """Nodes (x, y) after quarter turns anticlockwise as seen, moved so that the least are 0."""
    for _ in range(turn % 4):
        nodes = nodes[:, ::-1] * (1, -1)
    moved: Ints = nodes - nodes.min(axis=0)
    return moved


def _colours_at(pattern: Grid, places: Ints) -> Cells:
    """The colours at places (column, row); UNREAD for those off the print."""
    limit, corner = np.array(pattern.size.transposed), places.min(axis=0)
    start = corner % limit if pattern.rules.torus else corner.clip(0, limit - 1)
    offsets = places - (corner if pattern.rules.torus else start)
    inside = pattern.rules.torus | ((offsets >= 0) & (places < limit)).all(axis=1)
    x, y = offsets[inside].T
    colours = np.full(len(places), UNREAD, np.uint8)
    colours[inside] = pattern.draw(
        start[1], start[0], (y.max(initial=0) + 1, x.max(initial=0) + 1)
    )[y, x]
    return colours


def _fits(matcher: Matcher, seen: Cells, nodes: Ints) -> list[tuple[int, Ints, Cells]]:
    """For each corner proposed, best first: the wrong dots, the places and the printed colours."""
    fits, read = [], seen != UNREAD
    for row, column, turn in matcher.propose(_laid_out(seen, nodes, UNREAD)):
        places = _turned(nodes, -turn) + np.array([column, row])
        printed = _colours_at(matcher.pattern, places)[read]
        fits.append((int(np.count_nonzero(printed != seen[read])), places, printed))
    return sorted(fits, key=lambda fit: fit[0])


def _match(matcher: Matcher, seen: Cells, nodes: Ints) -> Ints | None:
    """Each node's place (column, row) in the pattern, if one place fits beyond doubt."""
    pattern, read, fits = matcher.pattern, seen != UNREAD, _fits(matcher, seen, nodes)
    if not fits or (len(fits) > 1 and fits[1][0] <= 2 * fits[0][0]):
        return None
    wrong, places, printed = fits[0]
    # Where both are mostly of one colour, cells agree by accident more often than 1 in `colours`.
    shares = [np.bincount(cells, minlength=256) / len(cells) for cells in (seen[read], printed)]
    agreement = max(float(shares[0] @ shares[1]), 1 / pattern.rules.colours)
    allowed = beyond_chance(len(printed), agreement, 4 * len(_SHEARS) * pattern.size.area, _RISK)
    if wrong > min(allowed, _MOST_WRONG * len(printed), (1 - agreement) * len(printed) / 4):
        return None
    # The negative of a lifted torus is much like another part of it. Inks come in opposite pairs.
    negative = np.where((seen ^ 1) < pattern.rules.colours, seen ^ 1, np.uint8(UNREAD))
    rivals = _fits(matcher, negative, nodes) if wrong else []
    return None if rivals and rivals[0][0] < wrong else places


def _trusted(places: Ints, right: Flags, wrong: Flags) -> Flags:
    """Dots of the right colour, in large patches that have few wrong ones.

    Where the lattice has slipped, or has caught clutter, colours are right only by chance.
    """
    x, y = (places - places.min(axis=0)).T
    marks = _laid_out(wrong.view(np.uint8), places, 0)
    clean = right & (ndimage.correlate(marks, np.ones((5, 5)), mode="constant")[y, x] < 2)
    patches = ndimage.label(_laid_out(clean.view(np.uint8), places, 0))[0][y, x]
    trusted: Flags = clean & (np.bincount(patches)[patches] >= _LEAST_PATCH)
    return trusted


def _register(
    pattern: Grid, dots: Dots, lattice: Lattice, pixels: Cells, pitch: float
) -> Registration | None:
    places, seen = lattice.nodes, dots.colours[lattice.dots]
    printed = _colours_at(pattern, places)
    read = (seen != UNREAD) & (printed != UNREAD)
    kept = _trusted(places, read & (seen == printed), read & (seen != printed))
    if not kept.any():
        return None
    kept[kept] = in_line(dots.centres, Lattice(lattice.dots[kept], places[kept]))
    first, last = places[kept].min(axis=0), places[kept].max(axis=0)
    read &= ((first <= places) & (places <= last)).all(axis=1)
    if pattern.rules.torus:
        places = places - first + first % pattern.size.transposed
    image_points = dots.centres[lattice.dots][kept]
    matrix = homography(places[kept].astype(np.float64), image_points)
    to_pattern = np.linalg.inv(matrix).astype(np.float64)
    middle = mapped(to_pattern, (np.array([pixels.shape[1::-1]]) - 1) / 2)[0]
    angle = _angle(mapped(matrix, middle + np.array([[0, 0], [0.1, 0], [0, 0.1]])))
    turn = round(angle / 90) % 4
    piece = _laid_out(seen[read], _turned(places[read], turn), UNREAD)
    column, row = places[read].min(axis=0).tolist()
    return Registration(
        status="found",
        row=row,
        column=column,
        turn=turn,
        mended=int(np.count_nonzero(seen[read] != printed[read])),
        unread=piece.size - int(read.sum()),
        centre=(float(middle[1]), float(middle[0])),
        angle=angle,
        piece=lines_of(piece),
        homography=matrix @ np.diag([1 / pitch, 1 / pitch, 1]) / matrix[2, 2],
        image_points=image_points.astype(np.float32),
        object_points=np.pad(places[kept] * pitch, ((0, 0), (0, 1))).astype(np.float32),
    )


def _angle(corner: Floats) -> float:
    """The turn nearest to the map that takes a corner and the ends of its axes to these."""
    (across_x, across_y), (down_x, down_y) = corner[1:] - corner[0]
    return round(float(np.degrees(np.arctan2(down_x - across_y, across_x + down_y))), 6) % 360
