"""From the colours of a lattice to its place in the pattern, if one place fits beyond doubt."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import rel_entr

from outplay.core.arrays import Flags, Ints
from outplay.grid._camera.dots import LEAST_PATCH, SHEARS, laid_out, least
from outplay.grid._construct.pseudo_random_array import Folded, is_own_mirror
from outplay.grid._decode.matching import Matcher
from outplay.grid._model.grid import Grid
from outplay.grid._model.rules import UNREAD, Cells, Shape

FOREIGN = "the dots in the picture are too few, or are not from this pattern"
LOOKALIKE = (
    "the dots fit as well as a negative or a mirror image of the print; show more of the print"
)
OVERRUN = "the dots go on past the edge of this pattern, so the print is of another"

_RISK = 1e-6
_MOST_WRONG = 0.08
_LEAST_LINE = 5
_MOST_OUTSIDE = 10


class _Fit(NamedTuple):
    wrong: int
    genuine: bool  # Neither mirrored nor negative.
    places: Ints
    printed: Cells


def turned(nodes: Ints, turn: int) -> Ints:
    """Nodes (x, y) after quarter turns anticlockwise as seen, moved so that the least are 0."""
    x, y = nodes.T
    for _ in range(turn % 4):
        x, y = y, -x
    return np.column_stack([x - x.min(), y - y.min()])


def colours_at(pattern: Grid, places: Ints) -> Cells:
    """The colours at places (column, row); UNREAD for those off the print."""
    (x, y), (rows, columns) = places.T, pattern.size
    colours = np.full(len(places), UNREAD, np.uint8)
    inside = pattern.rules.torus | ((x >= 0) & (y >= 0) & (x < columns) & (y < rows))
    if inside.any():
        x, y = x[inside], y[inside]
        y, x, top, left = y - y.min(), x - x.min(), y.min() % rows, x.min() % columns
        shape = Shape(int(y.max()) + 1, int(x.max()) + 1)
        colours[inside] = pattern.recipe.blocks(np.array([top]), np.array([left]), shape)[0, y, x]
    return colours


def place(
    matcher: Matcher, seen: Cells, nodes: Ints, sharp: Flags, on_grey: bool
) -> tuple[Ints, Cells] | str:
    """Each node's place (column, row) in the pattern and its colour there, or why there is none.

    `sharp` marks the dots that are too well formed to be clutter.
    """
    pattern, read = matcher.pattern, seen != UNREAD
    fits = _fits(matcher, seen, nodes, on_grey)
    if not fits or not any(fit.genuine for fit in fits[:2]):
        return FOREIGN
    wrong, genuine, places, printed = fits[0]
    inside = read & (printed != UNREAD)
    count, wrong = int(inside.sum()), int((seen != printed)[inside].sum())
    if count < LEAST_PATCH:
        return FOREIGN
    # Where both are mostly of one colour, cells agree by accident more often than 1 in `colours`.
    shares = [np.bincount(cells[inside], minlength=256) / count for cells in (seen, printed)]
    agreement = max(float(shares[0] @ shares[1]), 1 / pattern.rules.colours)
    if wrong >= min(_MOST_WRONG, (1 - agreement) / 4) * count:
        return FOREIGN
    # Chernoff's bound on the chance that some place would fit so well by accident.
    surprise = rel_entr([wrong, count - wrong], [count * (1 - agreement), count * agreement]).sum()
    if surprise < np.log(4 * len(SHEARS) * float(pattern.size.area) / _RISK):
        return FOREIGN
    if not genuine or (fits[1:] and fits[1].wrong <= 2 * fits[0].wrong):
        return FOREIGN if genuine and fits[1].genuine else LOOKALIKE
    if wrong and _has_wrong_line(places[inside & sharp], (seen != printed)[inside & sharp]):
        return FOREIGN
    return (
        OVERRUN if np.count_nonzero(read & sharp & ~inside) > _MOST_OUTSIDE else (places, printed)
    )


def _fits(matcher: Matcher, seen: Cells, nodes: Ints, on_grey: bool) -> list[_Fit]:
    """The best places for the dots as they are, mirrored, and in negative; best first.

    Algebraic patterns are full of near symmetries: the negative of part of a lifted torus can be
    exactly another part. Inks come in opposite pairs; discs in negative are not read at all.
    """
    readings = [seen]
    if on_grey:
        opposite = seen ^ 1
        readings.append(np.where(opposite < matcher.pattern.rules.colours, opposite, UNREAD))
    layouts, recipe = [nodes, nodes[:, ::-1]], matcher.pattern.recipe
    if isinstance(recipe, Folded) and is_own_mirror(recipe.stride, recipe.field.order):
        del layouts[1]  # Or no view of it could ever be read.
    guises = [
        (colours.astype(np.uint8), layout, colours is seen and layout is nodes)
        for colours in readings
        for layout in layouts
    ]
    fits, read = [], seen != UNREAD
    for guise, (row, column, turn) in matcher.propose([laid_out(*g[:2], UNREAD) for g in guises]):
        colours, layout, genuine = guises[guise]
        places = turned(layout, -turn) + np.array([column, row])
        printed = colours_at(matcher.pattern, places)
        fits.append(
            _Fit(int(np.count_nonzero((printed != colours)[read])), genuine, places, printed)
        )
    return sorted(fits, key=lambda fit: fit.wrong)


def _has_wrong_line(places: Ints, wrong: Flags) -> bool:
    """Whether a row or a column is wrong all along. Kindred tori differ so, and misreadings
    do not."""
    for lines in places.T if wrong.any() else ():
        counts = np.bincount(lines - lines.min())
        wrongs = np.bincount(lines - lines.min(), wrong)
        if ((wrongs >= _LEAST_LINE) & (wrongs > 0.8 * counts)).any():
            return True
    return False


def trusted(places: Ints, right: Flags, wrong: Flags) -> Flags:
    """Dots of the right colour, in large patches that have few wrong ones.

    Where the lattice has slipped, or has caught clutter, colours are right only by chance.
    """
    if not wrong.any() and right.all():
        return right
    x, y = (places - least(places)).T
    marks = laid_out(wrong.view(np.uint8), places, 0)
    near = cv2.boxFilter(marks, -1, (5, 5), normalize=False, borderType=cv2.BORDER_CONSTANT)
    clean = right & (near[y, x] < 3)
    labels = cv2.connectedComponents(laid_out(clean.view(np.uint8), places, 0), connectivity=4)[1]
    patches = labels[y, x]
    found: Flags = clean & (np.bincount(patches)[patches] >= LEAST_PATCH)
    return found
