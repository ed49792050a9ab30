"""Matching a piece to the places of a pattern.

Windows of the piece propose places, and the piece is compared with the pattern at each. A
place is given only if it fits better than every other, and too well to be an accident.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outplay.core.arrays import Flags, Ints
from outplay.grid._construct.de_bruijn_torus import Lifted
from outplay.grid._construct.pseudo_random_array import Folded
from outplay.grid._decode.discrete_logarithm import FoldedDecoder
from outplay.grid._decode.error_correction import NO_DOUBT, RISK, beyond_chance, within_distance
from outplay.grid._decode.tables import (
    ABSENT,
    MOST_PLACES,
    SEVERAL,
    Decoder,
    LiftedDecoder,
    TableDecoder,
)
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid, block_cells
from outplay.grid._model.matches import Match
from outplay.grid._model.rules import UNREAD, Cells, Place, Shape, shape_of

_VOTERS = 256
_PROPOSERS = 32
_PROPOSALS = 8
_COMPARED_CELLS = 1 << 22


class Fit(NamedTuple):
    wrong: int
    place: Place


class Matcher:
    """Takes pieces that hold the `smallest` shape, and may have arrived in any of the `turns`."""

    def __init__(self, pattern: Grid, smallest: Shape, turns: range) -> None:
        self.pattern, self._smallest, self._turns = pattern, smallest, turns
        self._rules, self._decoder = pattern.rules, _decoder(pattern)

    def _upright(self, pieces: Cells, turns: Iterable[int]) -> dict[int, Cells]:
        """For each turn in which they could lie in the pattern, the pieces turned back."""
        views = {turn: np.rot90(pieces, -turn, (-2, -1)) for turn in turns}
        return {
            turn: view
            for turn, view in views.items()
            if shape_of(view).holds(self._smallest) and self._room(shape_of(view)).area
        }

    def _room(self, shape: Shape) -> Shape:
        return self._rules.places(self.pattern.size, shape)

    def place_clean(self, pieces: Cells, answers: Ints) -> Ints:
        """Answer for the pieces that fit exactly by their first window; return the others."""
        (height, width), fits = self._rules.window, np.zeros(len(pieces), np.int64)
        for turn, views in self._upright(pieces, self._turns).items():
            if not shape_of(views).holds(self._rules.window):
                return np.arange(len(pieces))
            windows = views[:, :height, :width]
            unread = (windows == UNREAD).any(axis=(1, 2))
            numbers = np.where(unread, SEVERAL, self._decoder.look_up(windows % np.uint8(UNREAD)))
            fits += 2 * (numbers == SEVERAL)
            which, rows, columns = self._corners(numbers, shape_of(views))
            exact = self._wrong(views[which], rows, columns) == 0
            fits[which[exact]] += 1
            answers[:2, which[exact]] = rows[exact], columns[exact]
            answers[2:, which[exact]] = [[turn], [0]]
        return np.flatnonzero(fits != 1)

    def _corners(
        self, numbers: Ints, shape: Shape, down: Ints | int = 0, across: Ints | int = 0
    ) -> tuple[Ints, Ints, Ints]:
        """Which places, of windows so far into a piece, leave it inside; and its corners."""
        rows, columns = np.divmod(numbers, self._room(self._rules.window).columns)
        rows, columns, room = rows - down, columns - across, self._room(shape)
        if self._rules.torus:
            rows, columns = rows % room.rows, columns % room.columns
        inside = (rows >= 0) & (rows < room.rows) & (columns >= 0) & (columns < room.columns)
        which = np.flatnonzero(inside & (numbers >= 0))
        return which, rows[which].astype(np.int64), columns[which].astype(np.int64)

    def _wrong(self, views: Cells, rows: Ints, columns: Ints) -> Ints:
        blocks = self.pattern.recipe.blocks(rows, columns, shape_of(views))
        wrong: Ints = ((blocks != views) & (views != UNREAD)).sum(axis=(1, 2))
        return wrong

    def _fits(self, view: Cells, turn: int, rows: Ints, columns: Ints) -> set[Fit]:
        """How well the piece fits at the corners that are proposed most often."""
        corners, votes = np.unique(rows * limits.SIDE.most + columns, return_counts=True)
        favourites = corners[np.argsort(-votes, kind="stable")[: _COMPARED_CELLS // view.size]]
        rows, columns = np.divmod(favourites, limits.SIDE.most)
        fits = zip(
            *(a.tolist() for a in (self._wrong(view, rows, columns), rows, columns)), strict=True
        )
        return {Fit(wrong, Place(row, column, turn)) for wrong, row, column in fits}

    def _voters(self, view: Cells) -> tuple[Ints, Ints, Ints]:
        """Some whole windows of a piece: their rows and columns in it, and their places.

        Those that do not overlap come first, and are spread over the piece.
        """
        height, width = self._rules.window
        if not shape_of(view).holds(self._rules.window):
            return (np.zeros(0, np.int64),) * 3
        down, across = np.nonzero(_wholly_read(view, self._rules.window))
        overlapping = (down % height > 0) | (across % width > 0)
        chosen = np.lexsort(((down * 7919 + across) * 40503 % 65536, overlapping))[:_VOTERS]
        down, across = down[chosen], across[chosen]
        windows = sliding_window_view(view, (height, width))[down, across]
        return down, across, self._decoder.look_up(windows)

    def _vote(self, view: Cells, turn: int) -> tuple[set[Fit], int]:
        """The places that whole windows propose, and how many wrong cells could hide another.

        To hide, a place needs a wrong cell in each of the voters that do not overlap.
        """
        (height, width), (down, across, numbers) = self._rules.window, self._voters(view)
        _, rows, columns = self._corners(numbers, shape_of(view), down, across)
        decisive, apart = numbers >= ABSENT, (down % height == 0) & (across % width == 0)
        cover = max(int(np.count_nonzero(decisive & apart)), int(decisive.any()))
        return self._fits(view, turn, rows, columns), cover

    def propose(self, pieces: list[Cells]) -> list[tuple[int, Place]]:
        """The corners that most windows vote for, in any turn, even off the edge; each with the
        number of its piece. The pieces are rival readings of one thing."""
        (height, width), voters, windows = self._rules.window, [], []
        for number, piece in enumerate(pieces):
            read = np.zeros((piece.shape[0] + 1, piece.shape[1] + 1), np.int64)
            read[1:, 1:] = (piece != UNREAD).cumsum(axis=0).cumsum(axis=1)
            for odd, (tall, wide) in enumerate([(height, width), (width, height)]):
                strips = read[tall:] - read[:-tall]
                whole = np.nonzero(strips[:, wide:] - strips[:, :-wide] == tall * wide)
                top, left = (part[:: len(part) // _PROPOSERS + 1] for part in whole)
                blocks = piece[block_cells(top, left, Shape(tall, wide), shape_of(piece))]
                room = piece.shape[0] - tall, piece.shape[1] - wide
                upright = blocks[:, ::-1].transpose(0, 2, 1) if odd else blocks
                windows += [upright, upright[:, ::-1, ::-1]]
                for turn in (odd, odd + 2):
                    voters.append((number, turn, *_turned_back((top, left), room, turn)))
        numbers = self._decoder.look_up(np.concatenate(windows))
        counts, (owners, quarters, tops, lefts) = list(map(len, windows)), zip(*voters, strict=True)
        rows, columns = np.divmod(numbers, self._room(self._rules.window).columns)
        rows, columns = rows - np.concatenate(tops), columns - np.concatenate(lefts)
        if self._rules.torus:
            rows, columns = rows % self.pattern.size.rows, columns % self.pattern.size.columns
        parts = np.repeat(owners, counts), rows, columns, np.repeat(quarters, counts)
        ballots = zip(*(part[numbers >= 0].tolist() for part in parts), strict=True)
        votes = Counter(ballots).most_common(_PROPOSALS)
        return [(n, Place(*place)) for (n, *place), count in votes if 3 * count >= votes[0][1]]

    def locate(self, piece: Cells) -> Match:
        views, read = self._upright(piece, self._turns), int(np.count_nonzero(piece != UNREAD))
        absent = Match(status="absent", unread=piece.size - read)
        if not views:
            return replace(absent, reason=f"it is larger than the {self.pattern.size} pattern")
        odds = (
            read,
            1 / self._rules.colours,
            sum(self._room(shape_of(v)).area for v in views.values()),
        )
        sure = min(within_distance(view, self._rules) for view in views.values())
        mendable = max(beyond_chance(*odds, RISK), sure, 0)
        fits = self._candidates(views, mendable, beyond_chance(*odds, NO_DOUBT))
        if fits is None:
            return replace(absent, status="ambiguous", reason="too few of its cells are read")
        fewest = min((fit.wrong for fit in fits), default=mendable + 1)
        places = sorted(fit.place for fit in fits if fit.wrong == fewest)
        if fewest > mendable:
            mending = f", even with {mendable} of its cells mended" if mendable else ""
            return replace(absent, reason=f"it fits no place{mending}")
        if len(places) > 1:
            many = f"{len(places)} places" if len(places) < MOST_PLACES else "many places"
            reason = f"it fits {many} equally well"
            return replace(
                absent, status="ambiguous", places=tuple(places[:MOST_PLACES]), reason=reason
            )
        row, column, turn = places[0]
        return replace(absent, status="found", row=row, column=column, turn=turn, mended=fewest)

    def _candidates(self, views: dict[int, Cells], mendable: int, certain: int) -> set[Fit] | None:
        """The best fit with `mendable` wrong cells at most, and its rivals, among others."""
        votes = {turn: self._vote(view, turn) for turn, view in views.items()}
        fits = set().union(*(fits for fits, _ in votes.values()))
        searched = {turn: cover - 1 for turn, (_, cover) in votes.items()}
        while True:
            fewest = min((fit.wrong for fit in fits), default=mendable + 1)
            done, needed = min(searched.values()), min(fewest, mendable)
            if done >= needed or (fewest <= certain and done >= 0):
                return fits
            radius = min(2 * done + 2, needed)
            for turn, view in views.items():
                if searched[turn] < radius:
                    if (corners := self._decoder.near(view, radius)) is None:
                        return None
                    fits |= self._fits(view, turn, *corners)
                    searched[turn] = radius


def _turned_back(corner: tuple[Ints, Ints], room: tuple[int, int], turn: int) -> tuple[Ints, Ints]:
    """Where windows are once their piece is turned clockwise. `room` is their last corner."""
    for _ in range(turn):
        corner, room = (corner[1], room[0] - corner[0]), (room[1], room[0])
    return corner


def _wholly_read(piece: Cells, window: Shape) -> Flags:
    """By place in the piece: whether its window has no unread cell."""
    read: Flags = piece != UNREAD
    for axis, length in enumerate(window):
        read = np.asarray(sliding_window_view(read, length, axis).all(axis=-1))
    return read


def _decoder(pattern: Grid) -> Decoder:
    if isinstance(pattern.recipe, Folded):
        return FoldedDecoder(pattern.recipe, pattern.rules)
    if isinstance(pattern.recipe, Lifted):
        return LiftedDecoder(pattern, pattern.recipe)
    return TableDecoder(pattern)
