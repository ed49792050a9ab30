"""Replays the proof of a conspiracy's lower bound: every box, and that none is missing."""

from fractions import Fraction
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from outplay.core.arrays import Floats, Ints
from outplay.core.errors import InputError
from outplay.core.jit import inner_kernel, kernel
from outplay.core.search import Search, UnfinishedError
from outplay.files.packing import unpack
from outplay.voronoi._check import intervals as iv
from outplay.voronoi._check.area import Region, region_of
from outplay.voronoi._check.box import Workspace, add_reply
from outplay.voronoi._check.intervals import down, up
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import PROOF_BYTES
from outplay.voronoi._model.points import Points

_LEAF = 100  # The mark of a box that is not split, plus its number of replies.
_DEEPEST = 1024
_MARKS_PER_CALL = 2048
_OUTSIDE, _UNSURE, _INSIDE = range(3)
_SOUND, _EXTRA, _BAD_SPLIT, _SKIPPED, _BAD_REPLY, _TOO_LITTLE = range(6)
_FAULTS = {
    _EXTRA: "comes after all placements are covered",
    _BAD_SPLIT: "cannot be halved as the proof says",
    _SKIPPED: "has no reply, but may hold a placement",
    _BAD_REPLY: "has a reply that is missing or not allowed",
    _TOO_LITTLE: "has replies that may take less than the bound",
}


class Part(Struct):
    marks: str
    replies: str


class Proof(Struct):
    bound: Annotated[float, Meta(ge=0, le=1)]
    frame: tuple[float, float, float]
    parts: list[Part]


@inner_kernel
def _may_touch(start: complex, end: complex, centre: complex, half: complex) -> bool:
    """False only if a line is shown to part an edge from a site's box."""
    a, b = iv.between(centre, start), iv.between(centre, end)
    normal = iv.left_of(iv.between(start, end))
    offset = iv.inner(normal, a)
    apart = max(offset[0], -offset[1]) > iv.reach(normal, half)
    for axis, size in ((0, half.real), (1, half.imag)):
        apart |= min(a[axis][0], b[axis][0]) > size or max(a[axis][1], b[axis][1]) < -size
    return not apart


@inner_kernel
def _locate(region: Region, centre: complex, half: complex) -> int:
    """Whether a site's box is surely all on a polygon board, or surely all off it."""
    inside = False
    for edge in range(len(region.starts)):
        start, end = region.starts[edge], region.ends[edge]
        if _may_touch(start, end, centre, half):
            return _UNSURE
        if (start.imag > centre.imag) != (end.imag > centre.imag):
            offset = iv.inner(iv.left_of(iv.between(start, end)), iv.between(centre, start))
            if offset[0] <= 0 <= offset[1]:
                return _UNSURE
            inside ^= (offset[0] > 0) == (end.imag < start.imag)
    return _INSIDE if inside else _OUTSIDE


@inner_kernel
def _is_allowed(region: Region, box: Points, anchor: int, point: complex) -> bool:
    """Whether a reply is on the board, wherever on the board its anchor is in the box.

    Off a convex board it would do no better than at the nearest point on it, so all are allowed.
    """
    if region.convex or anchor < 0:
        return region.convex or _locate(region, point, 0j) == _INSIDE
    for edge in range(len(region.starts)):
        start, end = region.starts[edge], region.ends[edge]
        inwards = iv.inner(iv.left_of(iv.between(start, end)), iv.between(0j, point))[0] > 0
        if not inwards and _may_touch(start, end, box[0, anchor], box[1, anchor]):
            return False
    return True


@inner_kernel
def _is_spare(region: Region, square: bool, box: Points) -> bool:
    """Whether the box holds no placement on the board in the standard position.

    Its ends are exact floats, and on the disc and the square so are their sums.
    """
    sites, spare, lowest, highest = box.shape[1], False, 0j, 0j
    radius = (box[0, 0] + box[1, 0]).real
    for site in range(sites):
        low, high = box[0, site] - box[1, site], box[0, site] + box[1, site]
        lowest, highest = lowest + low, highest + high
        for earlier in range(1 if region.disc else 0, site):
            if region.disc:
                spare |= (box[0, earlier] + box[1, earlier]).imag < low.imag
            else:
                spare |= (box[0, earlier] - box[1, earlier]).real > high.real
        if region.disc and site:
            x, y = max(low.real, -high.real, 0.0), max(low.imag, -high.imag, 0.0)
            spare |= down(down(x * x) + down(y * y)) > up(radius * radius)
            spare |= (box[0, 1] + box[1, 1]).imag + high.imag < 0
        elif not region.disc:
            spare |= _locate(region, box[0, site], box[1, site]) == _OUTSIDE
    if square:
        spare |= min(highest.real, highest.imag) < sites / 2 or highest.real < lowest.imag
    return spare


@inner_kernel
def _test_box(
    region: Region, frame: Floats, bound: float, box: Points, replies: Floats, space: Workspace
) -> int:
    """Whether the weighted mean of `replies` takes `bound` everywhere in the box."""
    sites, area, weights = box.shape[1], 0.0, 0.0
    for side in range(2 * sites):
        space.slopes[side, 0] = space.slopes[side, 1] = 0.0
    for reply in replies:
        point, weight = complex(reply[1], reply[2]), reply[3]
        if not (
            -1 <= reply[0] < sites and 0 < weight <= 2 and max(abs(reply[1]), abs(reply[2])) <= 1
        ):
            return _BAD_REPLY
        anchor = int(reply[0])
        if anchor < 0:
            point = complex(frame[0] + reply[1] * frame[2], frame[1] + reply[2] * frame[2])
        if not _is_allowed(region, box, anchor, point):
            return _BAD_REPLY
        won = add_reply(region, box, anchor, point, weight, space)
        area, weights = down(area + down(weight * won)), up(weights + weight)
    for site in range(sites):
        x, y = space.slopes[2 * site], space.slopes[2 * site + 1]
        area = down(area - iv.reach(((x[0], x[1]), (y[0], y[1])), box[1, site]))
    return _SOUND if area >= up(up(bound * region.area) * weights) else _TOO_LITTLE


@inner_kernel
def _split(stack: Points, top: int, side: int, frame: Floats) -> bool:
    """Halve the top box, with its lower half on top. False unless floats do that exactly."""
    site = side // 2
    if site >= stack.shape[2] or top + 1 >= len(stack):
        return False
    for other in range(stack.shape[2]):
        stack[top + 1, 0, other] = stack[top, 0, other]
        stack[top + 1, 1, other] = stack[top, 1, other]
    centre, half = stack[top, 0, site], stack[top, 1, site]
    move = complex(0, half.imag / 2) if side % 2 else complex(half.real / 2, 0)
    stack[top, 1, site] = stack[top + 1, 1, site] = half - move
    stack[top, 0, site], stack[top + 1, 0, site] = centre + move, centre - move
    exact = (centre + move) - centre == move and centre - (centre - move) == move
    return bool(exact and abs(move) > frame[2] * 2.0**-40)


@kernel
def _replay(
    region: Region,
    square: bool,
    frame: Floats,
    bound: float,
    stack: Points,
    top: int,
    marks: Ints,
    replies: Floats,
    space: Workspace,
) -> tuple[int, int, int]:
    """Follow `marks`. Gives the fault, if any, the marks passed, and the new top of the stack."""
    used = 0
    for index in range(len(marks)):
        count = marks[index] - _LEAF
        if top < 0:
            fault = _EXTRA
        elif count < 0:
            fault = _SOUND if _split(stack, top, marks[index], frame) else _BAD_SPLIT
        elif count == 0:
            fault = _SOUND if _is_spare(region, square, stack[top]) else _SKIPPED
        elif used + count > len(replies):
            fault = _BAD_REPLY
        else:
            fault = _test_box(region, frame, bound, stack[top], replies[used : used + count], space)
        if fault != _SOUND:
            return fault, index, top
        top, used = top + (1 if count < 0 else -1), used + max(count, 0)
    return _SOUND, len(marks), top


def _read_part(part: Part) -> tuple[Ints, Floats]:
    marks = unpack(part.marks, np.uint8, "marks", PROOF_BYTES.most).astype(np.int64)
    planes = unpack(part.replies, np.uint8, "replies", PROOF_BYTES.most)
    if len(planes) % 16:
        raise InputError("a reply in the proof is cut short")
    with np.errstate(invalid="ignore"):
        replies = np.ascontiguousarray(planes.reshape(16, -1).T).view("<f4").astype(np.float64)
    return marks, np.nan_to_num(replies, nan=np.inf)


def _fits(board: Board, frame: Floats) -> bool:
    """Whether the first box is a square that holds the board, and is not much larger."""
    x, y, half = map(Fraction, frame.tolist())
    left, bottom, right, top = board.bounds
    holds = x - half <= left and right <= x + half and y - half <= bottom and top <= y + half
    return holds and half <= board.size / (1 if board.name == "polygon" else 2)


def find_fault(proof: Proof, board: Board, sites: int, search: Search) -> tuple[str, int]:
    """What is wrong with a proof, or nothing; and how many of its boxes were followed."""
    bound, frame = proof.bound, np.array(proof.frame)
    if not _fits(board, frame):
        return "its first box does not fit the board", 0
    region = region_of(board, 2 * sites)
    space = Workspace(
        np.zeros((sites, 9)), np.zeros((len(region.starts), 3)), np.zeros((2 * sites, 2))
    )
    stack = np.zeros((_DEEPEST, 2, sites), complex)
    stack[0, 0], stack[0, 1] = complex(*frame[:2]), frame[2] * (1 + 1j)
    if board.disc:
        stack[0, :, 0] = 0.5
    top = boxes = 0
    shared = region, board.name == "square", frame, bound, stack
    for number, part in enumerate(proof.parts):
        marks, replies = _read_part(part)
        if len(replies) > (marks - _LEAF).clip(0).sum():
            return "it has replies that belong to no box", boxes
        for start in range(0, len(marks), _MARKS_PER_CALL):
            if search.over:
                raise UnfinishedError
            search.report(done=number / len(proof.parts), note=f"{boxes:,} boxes")
            some = marks[start : start + _MARKS_PER_CALL]
            fault, passed, top = _replay(*shared, top, some, replies, space)
            boxes, replies = boxes + passed, replies[np.maximum(some - _LEAF, 0).sum() :]
            if fault != _SOUND:
                return f"box {boxes + 1:,} {_FAULTS[fault]}", boxes
    return ("" if top < 0 else "its boxes do not cover all placements"), boxes
