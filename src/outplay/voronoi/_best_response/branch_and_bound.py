"""The best places for a newcomer, by branch and bound. `upper_bound` says why the bound holds."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline, Search
from outplay.voronoi._best_response import boxes as table
from outplay.voronoi._best_response.proof import Tree
from outplay.voronoi._best_response.rivals import Place, Rivals, boundary_of, facing
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points

_FIRST_SECTORS = 6
_CORNERS_PER_CALL = 10_000_000
_BOXES_PER_PASS = 16_384
_TIE = 1e-7
_MOST_REPLIES = 64
_DISTINCT = 0.004  # Replies nearer than this part of the board's size count as one.


class Maxima(NamedTuple):
    """The best `place` found, its `gain`, a bound on any gain, and places that came close."""

    place: Place
    gain: float
    bound: float
    close: Floats
    boxes: int
    tree: Tree


def rounding(board: Board) -> float:
    """An allowance for rounding in a share: 64 units in the last place for each term of a sum."""
    edges = np.abs(board.path - np.roll(board.path, 1)).sum()
    return float(64 * 2.0**-53 * board.size * edges / board.area)


def maximise(rivals: Rivals, tolerance: float, deadline: Deadline) -> Maxima:
    """Split boxes, a batch at a time, until none can beat the best place by `tolerance`."""
    ceiling = float(rivals.diagram.cells.areas @ rivals.diagram.weights)
    waiting, close = [_first_boxes(rivals, ceiling)], np.empty((0, table.COLUMNS))
    best, bound, count = -math.inf, 0.0, 0
    roots = _FIRST_SECTORS * len(rivals.sites)
    tree = Tree(roots, boxes=roots)
    while waiting and not (deadline.over and best > -math.inf):
        boxes = _bound_batch(rivals, waiting, deadline)
        count += len(boxes)
        if (top := boxes[:, table.TRIED_GAIN].max()) > max(best - _TIE, -1):
            best = max(best, float(top))
            close = _close_to(best, np.concatenate([close, boxes]))
        bounds = np.minimum(boxes[:, table.BOUND], ceiling)
        open_ = (bounds > best + tolerance) & _divisible(boxes)
        bound = max(bound, bounds.max(where=~open_, initial=0))
        if open_.any():
            waiting.append(_halves(boxes[open_], tree))
        if isinstance(deadline, Search):
            deadline.report(lower=rivals.held + max(best, 0))
    bound = min(max([bound, *(boxes[:, table.BOUND].max() for boxes in waiting)]), ceiling)
    place, best = polished(rivals, _place(close[close[:, table.TRIED_GAIN].argmax()]))
    if rivals.joining.max() > best + tolerance:
        place, best = Place(int(rivals.joining.argmax()), math.nan, 0.0), rivals.joining.max()
    bound = max(bound, best, rivals.joining.max())
    return Maxima(place, float(best), float(bound), close, count, tree)


def _bound_batch(rivals: Rivals, waiting: list[Floats], deadline: Deadline) -> Floats:
    """Take the most promising of the last boxes from `waiting`, and bound them."""
    boxes, boundary = waiting.pop(), boundary_of(rivals.board)
    if len(boxes) > (batch := max(_BOXES_PER_PASS, _FIRST_SECTORS * len(rivals.sites))):
        promising = np.zeros(len(boxes), bool)
        promising[np.argsort(-boxes[:, table.BOUND], kind="stable")[:batch]] = True
        waiting.append(boxes[~promising])
        boxes = boxes[promising]
    step = 1 + _CORNERS_PER_CALL // (len(rivals.diagram.cells.corners) + 4 * len(boundary.starts))
    for start in range(0, len(boxes), step):
        if start and deadline.over:
            waiting.append(boxes[start:])
            return boxes[:start]
        table.bound_boxes(
            rivals.diagram, boundary, boxes[start : start + step], rivals.near, rivals.work
        )
    return boxes


def _first_boxes(rivals: Rivals, ceiling: float) -> Floats:
    anchor, sector = np.divmod(np.arange(len(rivals.sites) * _FIRST_SECTORS), _FIRST_SECTORS)
    boxes = np.zeros((len(anchor), table.COLUMNS))
    boxes[:, table.ANCHOR], boxes[:, table.FARTHEST] = anchor, rivals.diagram.radii[anchor]
    boxes[:, table.ANGLE] = sector * 2 * math.pi / _FIRST_SECTORS
    boxes[:, table.HALF_ANGLE] = math.pi / _FIRST_SECTORS
    boxes[:, table.INTERIOR], boxes[:, table.BOUND] = rivals.board.convex, ceiling
    boxes[:, table.NUMBER] = np.arange(len(boxes))
    return boxes[boxes[:, table.FARTHEST] > 0]


def _divisible(boxes: Floats) -> Any:
    """Which boxes floats can still halve. The bounds of the others stand as they are."""
    long = boxes[:, table.NEAREST] < boxes[:, table.FARTHEST] * (1 - 1e-15) - 1e-150
    return np.where(boxes[:, table.SPLIT_DISTANCE], long, boxes[:, table.HALF_ANGLE] > 1e-14)


def _halves(boxes: Floats, tree: Tree) -> Floats:
    halves = np.repeat(boxes, 2, axis=0)
    lower, upper, radial = halves[::2], halves[1::2], boxes[:, table.SPLIT_DISTANCE] > 0
    middle = (boxes[radial, table.NEAREST] + boxes[radial, table.FARTHEST]) / 2
    lower[radial, table.FARTHEST] = upper[radial, table.NEAREST] = middle
    step = np.where(radial, 0, boxes[:, table.HALF_ANGLE] / 2)
    for half, sign in ((lower, -1), (upper, 1)):
        half[:, table.ANGLE] += sign * step
        half[:, table.HALF_ANGLE] -= step
    halves[:, table.NUMBER] = tree.split(boxes[:, table.NUMBER].astype(np.int64), radial)
    return halves


def _close_to(best: float, boxes: Floats) -> Floats:
    close = boxes[boxes[:, table.TRIED_GAIN] >= best - _TIE]
    if len(close) > _BOXES_PER_PASS:
        close = close[np.argsort(-close[:, table.TRIED_GAIN], kind="stable")[::2]]
    return np.asarray(close)


def _place(box: Floats) -> Place:
    return Place(int(box[table.ANCHOR]), box[table.TRIED_ANGLE], box[table.TRIED_DISTANCE])


def polished(rivals: Rivals, place: Place) -> tuple[Place, float]:
    """`place` moved to the top of its peak by Newton's method, and its gain."""
    scale, gain = float(rivals.diagram.radii[place.anchor]), rivals.model(place).share
    if 0 < place.distance < 1e-4 * scale:
        limits = (place._replace(distance=0.0), _best_limit_near(rivals, place))
        place = next((limit for limit in limits if _improves(rivals, limit, gain)), place)
        gain = rivals.model(place).share

    def slopes(angle: float, distance: float) -> Floats:
        model = rivals.model(Place(place.anchor, angle, distance))
        turning = model.gradient.imag * distance + model.angular_slope
        return np.array([turning, model.gradient.real * scale])

    free, step = (2 if place.distance else 1), 1e-7
    for _ in range(3):
        _, angle, distance = place
        here = slopes(angle, distance)
        nudged = [slopes(angle + step, distance), slopes(angle, distance + step * scale)]
        curvature, move = ((np.array(nudged) - here) / step)[:free, :free], np.zeros(2)
        move[:free] = np.linalg.lstsq(curvature, -here[:free], rcond=1e-7)[0]
        moved = Place(place.anchor, angle + move[0], max(distance + move[1] * scale, 0.0))
        if not _improves(rivals, moved, gain):
            break
        place, gain = moved, rivals.model(moved).share
    return place, gain


def _best_limit_near(rivals: Rivals, place: Place) -> Place:
    """The best limit at nearly the same angle, by bisection, since its peak may be a kink."""
    limit, step = place._replace(distance=0.0), 1e-3
    while step > 1e-15:
        turn = math.copysign(step, rivals.model(limit).angular_slope)
        limit = limit._replace(angle=limit.angle + turn)
        step /= 2
    return limit


def _improves(rivals: Rivals, place: Place, gain: float) -> bool:
    site, heading = rivals.sites[place.anchor], cmath.rect(1, place.angle)
    if not rivals.board.convex and not table.is_on_board(
        boundary_of(rivals.board), site, heading, place.distance
    ):
        return False
    return rivals.model(place).share >= gain - 1e-15


def best_places(
    board: Board, sites: Points, deadline: Deadline
) -> tuple[Rivals, Maxima, list[Place]]:
    """The proved best reply to points of the plane, and a place on each peak that ties with it."""
    rivals = facing(board, sites)
    maxima = maximise(rivals, 1e-10, deadline)
    close = maxima.close[np.argsort(-maxima.close[:, table.TRIED_GAIN], kind="stable")]
    marks = _marks(rivals, close[:, [table.ANCHOR, table.TRIED_ANGLE, table.TRIED_DISTANCE]])
    places, apart = [maxima.place], _DISTINCT * board.size
    for _ in range(4 * _MOST_REPLIES):
        if not len(close) or len(places) == _MOST_REPLIES:
            break
        place, gain = polished(rivals, _place(close[0]))
        *known, mark = _marks(rivals, np.array([*places, place]))
        if gain > maxima.gain - _TIE and np.abs(np.array(known) - mark).min() > apart:
            places.append(place)
        others = np.abs(marks - marks[0]) > apart
        close, marks = close[others], marks[others]
    return rivals, maxima, sorted(places)


def _marks(rivals: Rivals, places: Floats) -> Points:
    """Points that tell places apart, also those that differ only in direction from a site."""
    anchors, angles, distances = places.T
    reach = np.maximum(distances, 5 * _DISTINCT * rivals.board.size)
    return np.asarray(rivals.sites[anchors.astype(int)] + reach * np.exp(1j * angles))
