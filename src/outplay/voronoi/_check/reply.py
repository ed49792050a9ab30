"""The upper bound on a reply: replays the search's boxes, and halves any that it cannot settle."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct

from outplay.core.arrays import Array, Flags, Floats
from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.files.packing import unpack
from outplay.files.verdict import Claims
from outplay.voronoi._check import sector
from outplay.voronoi._check.cells import cut_cells
from outplay.voronoi._check.sector import ANCHOR, BOUND, FAR, LEFT_X, NEAR, RIGHT_X, Stakes
from outplay.voronoi._check.shares import Measure, neighbour_guesses
from outplay.voronoi._model.edges import edge_blur
from outplay.voronoi._model.limits import REPLY_BOXES, RIVALS
from outplay.voronoi._model.points import Points

_LEAF, _BY_ANGLE, _BY_DISTANCE = range(3)
_DEEPEST = 2000
_EDGES_PER_CALL = 2_000_000
_MOST_BOXES = 4 * REPLY_BOXES.most
_COSINE = math.sqrt(0.75)
_RAYS = np.array([_COSINE - 0.5j, _COSINE + 0.5j, 1j, -_COSINE + 0.5j, -_COSINE - 0.5j, -1j])
_ABOVE = 1 + 2.0**-50  # Covers a few roundings.
_SLIVERS = 1e-30  # Covers the placing of points on the circle.


class ReplyProof(Struct):
    tolerance: float
    lower: float
    upper: float
    marks: str


def bound_replies(
    measure: Measure,
    sites: Points,
    own: Sequence[bool],
    goal: float,
    claims: Claims,
    claim: str,
    proof: ReplyProof | None = None,
) -> None:
    """Test the `claim` that no new site brings the owner of the sites `own` more than `goal`."""
    RIVALS.enforce(len(sites))
    if goal >= 1 or not len(sites):
        claims.proves(goal >= 1, claim)
        return
    places, place, sharing = np.unique(sites, return_inverse=True, return_counts=True)
    owned = np.bincount(place, np.array(own, float), len(places))
    try:
        stakes = _stakes(measure, places, (sharing - owned) / sharing, claims.search)
        boxes = _first_boxes(stakes)
        if proof is not None:
            boxes = _leaves(boxes, unpack(proof.marks, np.uint8, "marks", REPLY_BOXES.most))
        if not len(boxes):
            claims.test(False, claim, "the proof's boxes do not cover the board just once")
            return
        held = math.fsum(stakes.areas * owned / sharing) / measure.region.area * _ABOVE**2
        allowed = math.nextafter(goal - held - _SLIVERS, -math.inf)
        worth = stakes.areas * stakes.weights * _ABOVE
        joinable = measure.board.admits(measure.board.from_plane(places))
        joining = worth / (sharing + 1) * joinable

        def test(point: complex) -> None:
            if (taken := measure.with_newcomer(sites, own, point)) > goal:
                x, y = measure.board.from_plane(point)[0]
                raise _BeatenError(f"the site ({x:.12g}, {y:.12g}) takes {taken:.12g}")

        if joining.max() > allowed:
            test(places[joining.argmax()])
            raise UnfinishedError
        count = 0
        if math.fsum(worth) > allowed:
            for done, point in _settle(stakes, boxes, allowed, claims.search):
                count += done
                if point is not None:
                    test(measure.board.nearest(np.array([point]))[0])
    except UnfinishedError:
        claims.skip(claim, "time ran out" if claims.search.over else "its boxes do not settle")
    except _BeatenError as beaten:
        claims.test(False, claim, str(beaten))
    else:
        claims.proves(True, f"{claim} ({count:,} boxes)")


class _BeatenError(Exception):
    """A site was found that takes more than the bound."""


def _stakes(measure: Measure, places: Points, foreign: Floats, deadline: Deadline) -> Stakes:
    board, areas = measure.board, np.empty(len(places))
    for neighbours in islice(neighbour_guesses(places), 3):
        cells = cut_cells(board, places, neighbours, deadline)
        sector.measure_cells(cells, areas)
        if areas.sum() <= measure.region.area * (1 + 1e-10):
            break
    blur = edge_blur(board)
    run = cells.ends - cells.starts
    with np.errstate(all="ignore"):
        nearest = cells.starts + run * np.nan_to_num((-cells.starts / run).real).clip(0, 1)
    # A bisector may be as near as that, and must not be taken for the board's edge.
    gaps = np.diff(places)
    crowded = np.zeros(len(places), bool)
    for index in np.flatnonzero(gaps.real <= 4 * blur) if not board.convex else ():
        close = np.abs(places - places[index]) <= 4 * blur
        crowded[close] |= close.sum() > 1
    through = (np.abs(nearest) <= blur) & ~np.repeat(crowded, np.diff(cells.firsts))
    weights = foreign / measure.region.area * _ABOVE**2
    return Stakes(cells, areas, weights, board.convex, through, blur)


def _first_boxes(stakes: Stakes) -> Floats:
    """Six sectors round each site, which reach as far as its cell does."""
    anchor, ray = np.divmod(np.arange(6 * len(stakes.areas)), 6)
    boxes = np.zeros((len(anchor), sector.COLUMNS))
    boxes[:, ANCHOR], boxes[:, FAR] = anchor, stakes.cells.radii[anchor]
    for column, rays in ((RIGHT_X, _RAYS[ray]), (LEFT_X, _RAYS[(ray + 1) % 6])):
        boxes[:, column], boxes[:, column + 1] = rays.real, rays.imag
    return boxes


def _halves(boxes: Floats, radial: Flags) -> Floats:
    """Each box's two halves. They share a side, so they cover it wherever that is put."""
    halves = np.repeat(boxes, 2, axis=0)
    first, second = halves[::2], halves[1::2]
    first[radial, FAR] = second[radial, NEAR] = (boxes[radial, NEAR] + boxes[radial, FAR]) / 2
    right, left = slice(RIGHT_X, RIGHT_X + 2), slice(LEFT_X, LEFT_X + 2)
    middle = boxes[~radial, right] + boxes[~radial, left]
    first[~radial, left] = second[~radial, right] = middle / np.hypot(*middle.T)[:, None]
    return halves


def _leaves(boxes: Floats, marks: Array) -> Floats:
    """The boxes that `marks` leave whole, by anchor. None if the marks are not those of a tree."""
    if len(marks) != len(boxes) + 2 * np.count_nonzero(marks):
        return boxes[:0]
    leaves = []
    for _ in range(_DEEPEST):
        level, marks = marks[: len(boxes)], marks[len(boxes) :]
        if len(level) < len(boxes) or level.max() > _BY_DISTANCE:
            break
        split = level != _LEAF
        leaves.append(boxes[~split])
        if not split.any():
            found = np.concatenate(leaves)
            return found[:0] if len(marks) else found[np.argsort(found[:, ANCHOR], kind="stable")]
        boxes = _halves(boxes[split], level[split] == _BY_DISTANCE)
    return boxes[:0]


def _settle(
    stakes: Stakes, boxes: Floats, goal: float, search: Search
) -> Iterator[tuple[int, complex | None]]:
    """Bound all `boxes` by `goal`. Gives counts of boxes, and any place that seems to beat it."""
    size = int(np.clip(_EDGES_PER_CALL // (8 * np.diff(stakes.cells.firsts).max()), 16, 8192))
    boxes = boxes[boxes[:, FAR] > 0]
    waiting = deque(np.split(boxes, range(size, len(boxes), size)))
    done, total, stuck = 0, len(boxes), False

    def bound(some: Floats, _: Deadline) -> None:
        sector.bound_boxes(stakes, some, goal, np.empty(len(stakes.areas), np.int64))

    for some, _ in search.map(bound, waiting, local=True):
        open_, point = some[~(some[:, BOUND] <= goal)], None
        if len(open_) and open_[:, sector.MIDDLE_GAIN].max() > goal:
            point = _middle(stakes, open_[open_[:, sector.MIDDLE_GAIN].argmax()])
        yield len(some), point
        long = open_[:, NEAR] < open_[:, FAR] * (1 - 1e-15) - 1e-140
        wide = np.abs(open_[:, RIGHT_X:LEFT_X] - open_[:, LEFT_X:NEAR]).max(axis=1) > 1e-15
        radial = np.where(long & wide, open_[:, sector.RADIAL] > 0, long)
        stuck = not (long | wide).all()
        done, total = done + len(some), total + 2 * len(open_)
        if stuck or total > _MOST_BOXES:
            break
        if len(open_):
            halves = _halves(open_, radial)
            waiting.extend(np.split(halves, range(size, len(halves), size)))
        search.report(done=done / total, note=f"{done:,} boxes")
    if done < total:
        raise UnfinishedError


def _middle(stakes: Stakes, box: Floats) -> complex:
    heading = complex(*(box[RIGHT_X:LEFT_X] + box[LEFT_X:NEAR]))
    reach = (box[NEAR] + box[FAR]) / 2
    return complex(stakes.cells.sites[int(box[ANCHOR])] + heading / abs(heading) * reach)
