"""One attempt to prove that every placement leaves a share, in pieces that run anywhere.

A piece is a run of consecutive boxes. It is worked on for a fixed number of boxes, and what is
left of it becomes new pieces, so the proof does not depend on who did the work or when.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.search import Deadline
from outplay.files.packing import pack
from outplay.voronoi._conspiracy import multistart
from outplay.voronoi._conspiracy.bisection import DEEPEST, Goal, Stack, Transcript, cover
from outplay.voronoi._conspiracy.local_search import frame_of
from outplay.voronoi._conspiracy.lower_bound import Domain
from outplay.voronoi._conspiracy.simplex import new_program
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows

LARGEST_PROOF = 120_000_000
"""A proof of more characters than this is not kept."""

_FIRST_STALL_WIDTH = 2.0**-9
_EFFORT = 1_200_000  # Boxes in a piece, times a rough cost of each: about a tenth of a second.


class Piece(NamedTuple):
    """`boxes` to cover, the first one last. `key` sorts the pieces into the proof's order."""

    key: tuple[int, ...]
    boxes: Points
    hints: Floats  # Replies that were missed before, to start from in each box.
    stall_width: float


class Progress(NamedTuple):
    """What work on a piece gave. If `stuck`, the first box that is left may hold a better play."""

    part: dict[str, str]
    boxes: int
    left: Points
    ties: Points
    stuck: bool


def cover_piece(task: tuple[Domain, Goal, Piece], _: Deadline) -> Progress:
    shared, goal, piece = task
    sites, top = piece.boxes.shape[2], len(piece.boxes) - 1
    room = multistart.capacity(sites)
    domain = shared._replace(
        work=shared.work.copy(), bands=shared.bands.copy(), blocked=shared.blocked.copy()
    )
    stack = Stack(
        boxes=np.zeros((DEEPEST, 2, sites), np.complex128),
        pools=np.empty((DEEPEST, room, multistart.COLUMNS)),
        counts=np.zeros(DEEPEST, np.int64),
        ages=np.full(DEEPEST, DEEPEST),
    )
    stack.boxes[: top + 1], stack.counts[: top + 1] = piece.boxes, len(piece.hints)
    stack.pools[: top + 1, : len(piece.hints)] = piece.hints
    budget = max(_EFFORT // (sites * (4 * sites + 4 * len(domain.path))), 4)
    transcript = Transcript(
        marks=np.empty(budget, np.uint8),
        replies=np.empty((budget * (2 * sites + 1), 4), np.float32),
        ties=np.empty((16, sites), np.complex128),
    )
    seeds, program = multistart.new_seeds(sites), new_program(room + 1, sites)
    goal = goal._replace(stall_width=piece.stall_width)
    top, marks, replies, ties, stuck = cover(domain, goal, stack, top, seeds, program, transcript)
    columns = np.ascontiguousarray(transcript.replies[:replies].astype("<f4")).view(np.uint8).T
    part = {"marks": pack(transcript.marks[:marks]), "replies": pack(columns)}
    return Progress(part, marks, stack.boxes[: top + 1].copy(), transcript.ties[:ties], stuck)


def whole_board(board: Board, sites: int) -> Piece:
    middle, scale = frame_of(board)
    box = np.array([[middle] * sites, [scale * (1 + 1j)] * sites])
    if board.disc:
        box[:, 0] = 0.5
    return Piece((), box[None], np.empty((0, multistart.COLUMNS)), _FIRST_STALL_WIDTH)


@dataclass
class Attempt:
    """A proof in the making. `parts` is None once it is too large to keep."""

    share: float
    open: deque[Piece]
    stuck: list[Piece] = field(default_factory=list)
    parts: list[tuple[tuple[int, ...], dict[str, str]]] | None = field(default_factory=list)
    ties: list[tuple[tuple[int, ...], Points]] = field(default_factory=list)
    boxes: int = 0
    length: int = 0

    def absorb(self, piece: Piece, progress: Progress) -> None:
        self.boxes += progress.boxes
        self.length += sum(map(len, progress.part.values()))
        if self.length > LARGEST_PROOF:
            self.parts = None
        if self.parts is not None and progress.boxes:
            self.parts.append((piece.key, progress.part))
        self.ties.extend((piece.key, tie) for tie in progress.ties)
        if progress.stuck:
            self.stuck.append(piece._replace(key=(*piece.key, 0), boxes=progress.left))
        else:
            self._queue(piece, progress.left[2:], progress.left[1:2], progress.left[:1])

    def reopen(self, piece: Piece, hints: Floats) -> None:
        """Try a stuck piece again, with more replies, and more patience for its first box."""
        hints = np.concatenate([hints, piece.hints])[
            : multistart.capacity(piece.boxes.shape[2]) // 2
        ]
        self.open.append(Piece((*piece.key, -1), piece.boxes[-1:], hints, piece.stall_width / 4))
        self._queue(piece._replace(hints=hints, stall_width=_FIRST_STALL_WIDTH), piece.boxes[:-1])

    def _queue(self, piece: Piece, *runs: Points) -> None:
        for index, boxes in enumerate(runs):
            if len(boxes):
                self.open.append(Piece((*piece.key, index), boxes, piece.hints, piece.stall_width))

    def proof(self, board: Board) -> dict[str, Any] | None:
        """The finished proof, as it is saved."""
        if self.parts is None:
            return None
        middle, scale = frame_of(board)
        return {
            "bound": self.share,
            "frame": [middle.real, middle.imag, scale],
            "parts": [part for _, part in sorted(self.parts, key=lambda keyed: keyed[0])],
        }

    def to_dict(self, running: list[Piece]) -> dict[str, Any]:
        pieces = [*running, *self.open, *self.stuck]
        return {
            "share": self.share,
            "open": [
                (p.key, as_rows(p.boxes), len(p.boxes), p.hints, p.stall_width) for p in pieces
            ],
            "parts": self.parts,
            "ties": [(key, as_rows(tie)) for key, tie in self.ties],
            "boxes": self.boxes,
            "length": self.length,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        pieces = (
            Piece(
                tuple(key),
                as_complex(boxes).reshape(count, 2, -1),
                np.array(hints, float).reshape(-1, multistart.COLUMNS),
                stall_width,
            )
            for key, boxes, count, hints, stall_width in saved["open"]
        )
        parts = saved["parts"]
        return cls(
            share=saved["share"],
            open=deque(pieces),
            parts=None if parts is None else [(tuple(key), part) for key, part in parts],
            ties=[(tuple(key), as_complex(tie)) for key, tie in saved["ties"]],
            boxes=saved["boxes"],
            length=saved["length"],
        )
