"""The lattices of dots in a picture, and the colour of each dot."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.grid._camera import lattice
from outplay.grid._camera.blob_detection import find_blobs
from outplay.grid._camera.homography import scattered
from outplay.grid._camera.lattice import CHANNEL, COLUMNS, CONTRAST, GROUND, MASS, REACH, ROUNDNESS
from outplay.grid._model.inks import INKS
from outplay.grid._model.rules import UNREAD, Cells

SHEARS = np.array(
    [[[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]], [[1, 0], [1, 1]], [[1, 0], [-1, 1]]]
)
"""In a steep view a diagonal can be shorter than an axis, so these other axes are tried too."""
LEAST_PATCH = 24

_SEARCHED_SIDE = 1024
_GROWN_PITCH = 20
_CLEAR_PITCH = 5.5
_SEEDS = 40
_MAP_SIDE = 256
_DISC_STEP = 0.4
"""The least difference in log darkness between large discs and small ones."""


class Lattice(NamedTuple):
    dots: Floats  # With the columns that `lattice` names, in the pixels of the whole picture.
    nodes: Ints  # Their places (x, y), from 0.

    def sheared(self, shear: Ints) -> "Lattice":
        if np.array_equal(shear, SHEARS[0]):
            return self
        dots, nodes = self.dots.copy(), self.nodes @ shear
        dots[:, 2:6] = (np.linalg.inv(shear) @ dots[:, 2:6].reshape(-1, 2, 2)).reshape(-1, 4)
        return Lattice(dots, nodes - least(nodes))


def as_channels(pixels: Cells) -> Cells:
    """By row, column and channel, and read-only as Pillow's are: kernels are compiled once."""
    view = pixels.reshape(*pixels.shape[:2], -1)
    view.flags.writeable = False
    return view


class Finder:
    """Finds lattices on halved copies of `pixels`, which are by row, column and channel."""

    def __init__(self, pixels: Cells) -> None:
        self._copies = [pixels]
        while min(self._copies[-1].shape[:2]) >= 64:
            last = self._copies[-1]
            even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
            half = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self._copies.append(as_channels(half))
        self._scale = _MAP_SIDE / max(pixels.shape[:2])
        self._taken = np.zeros((_MAP_SIDE + 1, _MAP_SIDE + 1), np.bool_)
        self._pitch: float | None = None
        self._last: Lattice | None = None

    def accept(self, found: Lattice) -> None:
        """This lattice is the print's: look for no other where it lies, nor at unlikely scales."""
        lattice.mark_cells(self._taken, found.dots, self._scale)
        self._pitch, self._last = self._pitch or _pitch(found.dots), found

    def lattices(self) -> Iterator[Lattice]:
        """At the likeliest scale first."""
        usual = sum(max(copy.shape[:2]) > _SEARCHED_SIDE for copy in self._copies)
        for level in (usual, usual - 1, usual + 1, usual + 2, usual - 2):
            if 0 <= level < len(self._copies) and min(self._copies[level].shape[:2]) >= 16:
                yield from self._lattices_at(level)
            if self._pitch and (level != usual or self._pitch >= _CLEAR_PITCH * 2**level):
                return

    def _lattices_at(self, level: int) -> Iterator[Lattice]:
        copy = self._copies[level]
        blobs = find_blobs(np.ascontiguousarray(copy[..., copy.shape[2] // 2]))
        blobs = (blobs[np.argsort(blobs[:, 1])] + 0.5) * 2**level - 0.5
        order = np.argsort(scattered(len(blobs)))
        x, y = (blobs * self._scale).astype(np.int64).T
        tried, free, seed = np.zeros_like(self._taken), ~self._taken[y, x], np.zeros(COLUMNS)
        for _ in range(_SEEDS):
            if np.count_nonzero(free) < LEAST_PATCH or not lattice.next_seed(
                blobs, order, free, seed
            ):
                return
            if (found := self._grown(seed)) is not None:
                yield found
                if self._last is not found:
                    lattice.mark_cells(tried, found.dots, self._scale)
                free &= ~(tried[y, x] | self._taken[y, x])

    def _grown(self, seed: Floats) -> Lattice | None:
        level = int(np.clip(np.log2(_pitch(seed[None]) / _GROWN_PITCH), 0, len(self._copies) - 1))
        image, starts = self._copies[level], np.tile(seed, (len(SHEARS), 1))
        starts[:, :2] = (seed[:2] + 0.5) / 2**level - 0.5
        starts[:, 2:6] = (SHEARS @ seed[2:6].reshape(2, 2)).reshape(-1, 4) / 2**level
        # A dot is round only in the print's own axes.
        roundness = np.where([lattice.probe(image, s) for s in starts], starts[:, ROUNDNESS], 0)
        if not roundness.any():
            return None
        roundness[0] *= 1.03
        most = min(image.size // 9, 4 * REACH**2)
        dots, nodes = np.empty((most, COLUMNS)), np.empty((most, 2), np.int64)
        dots[0] = starts[roundness.argmax()]
        count = lattice.grow(image, dots, nodes, np.zeros((2 * REACH + 3,) * 2, np.int32))
        if count < LEAST_PATCH:
            return None
        dots, nodes = dots[:count].copy(), nodes[:count]
        dots[:, :CHANNEL] *= 2**level
        dots[:, :2] += (2**level - 1) / 2
        return Lattice(dots, nodes - least(nodes))


def _pitch(dots: Floats) -> float:
    return float(np.sqrt(np.abs(dots[:, 2] * dots[:, 5] - dots[:, 3] * dots[:, 4]).mean()))


def least(nodes: Ints) -> Ints:
    """`nodes.min(axis=0)`, which NumPy is slow at when there are only two columns."""
    return np.array([nodes[:, 0].min(), nodes[:, 1].min()])


def laid_out(values: NDArray[np.generic], nodes: Ints, empty: float) -> np.ndarray:
    """An array that holds `values` at their nodes (x, y), moved so that the least are 0."""
    x, y = nodes[:, 0] - nodes[:, 0].min(), nodes[:, 1] - nodes[:, 1].min()
    cells = np.full((y.max() + 1, x.max() + 1), empty, values.dtype)
    cells[y, x] = values
    return cells


def disc_colours(found: Lattice) -> Cells | None:
    """1 for a large disc and 0 for a small one, or None if these are not discs of two sizes.

    Blur keeps a disc's darkness, but glare does not, so each is judged among its neighbours.
    """
    dots, (x, y) = found.dots, found.nodes.T
    dark = (dots[:, CONTRAST] < 0) & (dots[:, MASS] < 0)
    if dark.mean() < 0.9:
        return None
    darkness = np.log(np.abs(dots[:, MASS]).clip(0.01) / dots[:, GROUND].clip(1))
    ranked = np.sort(darkness[dark])
    small, large = ranked[len(ranked) // 20], ranked[-1 - len(ranked) // 20]
    if large - small < _DISC_STEP:
        return None

    cells, flat = np.zeros((y.max() + 1, x.max() + 1)), y * (x.max() + 1) + x

    def nearby(values: Floats) -> Floats:
        cells.ravel()[flat] = values * dark
        return np.asarray(cv2.blur(cells, (5, 5)).take(flat) + 1e-9)

    above, count = darkness - (small + large) / 2, nearby(np.ones(len(dots)))
    for labels in (darkness > nearby(darkness) / count, None):
        is_large = above > 0 if labels is None else labels
        if not 0 < is_large[dark].mean() < 1:
            return None
        step = darkness[dark & is_large].mean() - darkness[dark & ~is_large].mean()
        above = darkness - nearby(darkness - step * (is_large - 0.5)) / count
    return np.where(dark & (np.abs(above) > 0.1 * step), above > 0, UNREAD).astype(np.uint8)


def ink_colours(found: Lattice, pixels: Cells, colours: int) -> Cells:
    """The ink that each dot's shade points to, from the grey round it; UNREAD if none is close."""
    if colours == 2:
        return (found.dots[:, CONTRAST] < 0).astype(np.uint8)
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])

    def shade(offsets: Floats) -> Floats:
        points = found.dots[:, None, :2] + offsets @ found.dots[:, 2:6].reshape(-1, 2, 2)
        x, y = np.rint(points).astype(np.int64).clip(0, np.array(pixels.shape[1::-1]) - 1).T
        return np.asarray(np.median(pixels[y, x], axis=0))

    shades = shade(0.08 * corners) - shade(0.42 * corners)
    closeness = shades @ np.sign(INKS[:colours] - 127.5).T / np.sqrt(3)
    clear = closeness.max(axis=1) > 0.75 * np.linalg.norm(shades, axis=1)
    return np.where(clear, closeness.argmax(axis=1), UNREAD).astype(np.uint8)
