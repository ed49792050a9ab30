"""Finite sets of candidate sites, and the symmetries of the board that they keep."""

import numpy as np

from outplay.core.arrays import Ints
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_MATCH = 1e-12


def lattice(board: Board, resolution: int) -> Points:
    """The centres, where on the board, of squares laid `resolution` across its longer side.

    They come nearest the middle first, which is the order that the tie rule `first` goes by.
    """
    left, bottom, right, top = board.bounds
    step = board.size / resolution
    counts = (int(np.ceil(span / step - 1e-9)) for span in (right - left, top - bottom))
    x, y = (2 * np.arange(count) + 1 - count for count in counts)
    halves = (x + 1j * y[:, None]).ravel()
    halves = halves[np.lexsort((np.angle(halves) % (2 * np.pi), halves.real**2 + halves.imag**2))]
    middle = complex(left + right, bottom + top) / 2
    points = middle + (halves.view(float) * board.size / (2 * resolution)).view(complex)
    return np.asarray(points[board.holds(points)])


def symmetries(board: Board, candidates: Points, placed: Points) -> Ints:
    """The maps of the board that keep each placed site and permute the candidates, one to a row."""
    identity = np.arange(len(candidates))
    if board.shape is not None:
        return identity[None]
    middle = 0 if board.disc else 0.5 + 0.5j
    points, fixed = candidates - middle, placed - middle
    found = [identity]
    for mirrored in (False, True):
        moved, kept = (points.conj(), fixed.conj()) if mirrored else (points, fixed)
        for turn in _turns(points, moved) if board.disc else (1, 1j, -1, -1j):
            image = _matching(points, moved * turn)
            if image is not None and np.abs(kept * turn - fixed).max(initial=0) <= _MATCH:
                found.append(image)
    return np.unique(found, axis=0)


def _turns(points: Points, moved: Points) -> Points:
    """The turns that take the outermost of `moved` onto one of `points`, if they are few."""
    outermost = moved[np.abs(moved).argmax()]
    targets = points[np.abs(np.abs(points) - abs(outermost)) <= _MATCH]
    return targets / outermost if outermost and len(targets) <= 360 else points[:0]


def _matching(points: Points, images: Points) -> Ints | None:
    """The number among `points` of each of `images`, if they are the same set."""
    skew = np.exp(1j)  # No two points of a usual pattern are level in this direction.
    match = np.empty(len(points), np.int64)
    match[np.argsort((images * skew).real)] = np.argsort((points * skew).real)
    return match if np.abs(points[match] - images).max() <= _MATCH else None
