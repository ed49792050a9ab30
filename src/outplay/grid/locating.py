"""`locate`: where a piece comes from.

Windows of the piece propose places, and the piece is compared with the pattern at each. A
place is given only if it fits better than every other, and too well to be an accident.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from outplay.core.arrays import Flags, Ints
from outplay.core.errors import InputError
from outplay.grid import limits
from outplay.grid.clashes import Place, check_cells
from outplay.grid.finders import ABSENT, MOST_PLACES, SEVERAL, Finder, Index, Unlifter
from outplay.grid.folded import Folded
from outplay.grid.lifted import Lifted
from outplay.grid.located import Located, LocatedBatch
from outplay.grid.logarithms import Solver
from outplay.grid.mending import NO_DOUBT, RISK, beyond_chance, within_distance
from outplay.grid.pattern import Pattern
from outplay.grid.rules import (
    UNREAD,
    Cells,
    Rules,
    Shape,
    Size,
    as_cells,
    as_rules,
    shape_of,
    small_windows,
)
from outplay.grid.stored import Stored

_BATCH_CELLS = 1 << 20
_VOTERS = 256
_PROPOSALS = 4
_COMPARED_CELLS = 1 << 22


class Fit(NamedTuple):
    wrong: int
    place: Place


class Locator:
    """Finds pieces in one pattern. Build it once.

    `pattern` is a `Pattern`, which knows its rules, or any grid of colours with the rules given
    here. A grid with no `window` is indexed by the smallest that tells its places apart.
    `turns=True` lets pieces arrive turned even if the pattern was not made for that.
    `self.window` is the smallest piece that it takes.
    """

    def __init__(
        self,
        pattern: Pattern | ArrayLike,
        window: Size | None = None,
        *,
        colours: int = 2,
        torus: bool = False,
        turns: bool = False,
        distance: int = 1,
    ) -> None:
        if isinstance(pattern, Pattern):
            self.window = pattern.rules.window
        else:
            rules = as_rules(1 if window is None else window, colours, torus, turns, distance)
            cells = as_cells(pattern, "pattern", rules.colours)
            size = shape_of(cells)
            rules.require_fit(size)
            self.window = rules.window
            if window is None:
                self.window = Shape(min(size.rows, 2), min(size.columns, 2))
                rules = _telling_rules(cells, rules)
            pattern = Pattern(size, rules, Stored(cells.copy()))
        self.pattern = pattern
        self._rules = pattern.rules
        self._turns = range(4 if turns or pattern.rules.turns else 1)
        self._finder = _finder(pattern)

    def locate(self, piece: ArrayLike) -> Located:
        """The place of one piece, in which −1 marks an unread cell."""
        cells = as_cells(piece, "piece", self._rules.colours, unread=True)
        self._require_size(shape_of(cells))
        return self._locate(cells)

    def locate_batch(self, pieces: ArrayLike) -> LocatedBatch:
        """The places of many pieces of one size: an array by piece, row and column."""
        cells = as_cells(pieces, "pieces", self._rules.colours, unread=True, batch=True)
        self._require_size(shape_of(cells))
        answers = np.full((4, len(cells)), -1)
        ambiguous = np.zeros(len(cells), np.bool_)
        step = _BATCH_CELLS // shape_of(cells).area + 1
        for start in range(0, len(cells), step):
            unsettled = self._place_clean(cells[start : start + step], answers[:, start:][:, :step])
            for index in (start + unsettled).tolist():
                one = self._locate(cells[index])
                ambiguous[index] = one.status == "ambiguous"
                answers[:, index] = (one.row, one.column, one.turn, one.mended) if one.found else -1
        row, column, turn, mended = answers
        return LocatedBatch(
            found=row >= 0, ambiguous=ambiguous, row=row, column=column, turn=turn, mended=mended
        )

    def _require_size(self, shape: Shape) -> None:
        limits.PIECE_CELLS.enforce(shape.area, "piece")
        turned = len(self._turns) > 1 and shape.transposed.holds(self.window)
        if not (shape.holds(self.window) or turned):
            raise InputError(
                f"the piece is {shape}, smaller than the {self.window} window", "piece"
            )

    def _upright(self, pieces: Cells, turns: Iterable[int]) -> dict[int, Cells]:
        """For each turn in which they could lie in the pattern, the pieces turned back."""
        views = {turn: np.rot90(pieces, -turn, (-2, -1)) for turn in turns}
        return {
            turn: view
            for turn, view in views.items()
            if shape_of(view).holds(self.window) and self._room(shape_of(view)).area
        }

    def _room(self, shape: Shape) -> Shape:
        return self._rules.places(self.pattern.size, shape)

    def _place_clean(self, pieces: Cells, answers: Ints) -> Ints:
        """Answer for the pieces that fit exactly by their first window; return the others."""
        (height, width), fits = self._rules.window, np.zeros(len(pieces), np.int64)
        for turn, views in self._upright(pieces, self._turns).items():
            if not shape_of(views).holds(self._rules.window):
                return np.arange(len(pieces))
            windows = views[:, :height, :width]
            unread = (windows == UNREAD).any(axis=(1, 2))
            numbers = np.where(unread, SEVERAL, self._finder.look_up(windows % np.uint8(UNREAD)))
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
        return down, across, self._finder.look_up(windows)

    def _vote(self, view: Cells, turn: int) -> tuple[set[Fit], int]:
        """The places that whole windows propose, and how many wrong cells could hide another.

        To hide, a place needs a wrong cell in each of the voters that do not overlap.
        """
        (height, width), (down, across, numbers) = self._rules.window, self._voters(view)
        _, rows, columns = self._corners(numbers, shape_of(view), down, across)
        decisive, apart = numbers >= ABSENT, (down % height == 0) & (across % width == 0)
        cover = max(int(np.count_nonzero(decisive & apart)), int(decisive.any()))
        return self._fits(view, turn, rows, columns), cover

    def _propose(self, piece: Cells) -> list[Place]:
        """The corners that most of a piece's windows vote for, in any turn, even off the edge."""
        votes: Counter[Place] = Counter()
        for turn in range(4):
            down, across, numbers = self._voters(np.rot90(piece, -turn))
            rows, columns = np.divmod(numbers, self._room(self._rules.window).columns)
            corners = np.column_stack([rows - down, columns - across])[numbers >= 0]
            corners = corners % self.pattern.size if self._rules.torus else corners
            votes.update(Place(row, column, turn) for row, column in corners.tolist())
        return [place for place, _ in votes.most_common(_PROPOSALS)]

    def _locate(self, piece: Cells) -> Located:
        views, read = self._upright(piece, self._turns), int(np.count_nonzero(piece != UNREAD))
        absent = Located(status="absent", unread=piece.size - read)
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
                    if (corners := self._finder.near(view, radius)) is None:
                        return None
                    fits |= self._fits(view, turn, *corners)
                    searched[turn] = radius


def _wholly_read(piece: Cells, window: Shape) -> Flags:
    """By place in the piece: whether its window has no unread cell."""
    read: Flags = piece != UNREAD
    for axis, length in enumerate(window):
        read = np.asarray(sliding_window_view(read, length, axis).all(axis=-1))
    return read


def _finder(pattern: Pattern) -> Finder:
    if isinstance(pattern.recipe, Folded):
        return Solver(pattern.recipe, pattern.rules)
    if isinstance(pattern.recipe, Lifted):
        return Unlifter(pattern, pattern.recipe)
    return Index(pattern)


def _telling_rules(cells: Cells, rules: Rules) -> Rules:
    """With the smallest window that tells nearly all places apart, or else the largest."""
    size = shape_of(cells)
    for window in small_windows(size, rules.colours, square=False):
        tried = replace(rules, window=window)
        if tried.places(size).area <= tried.capacity:
            checked = check_cells(cells, replace(tried, turns=False, distance=1), 2)
            if checked.distinct >= 0.99 * checked.windows:
                break
    return tried


def locate(
    pattern: Pattern | ArrayLike,
    piece: ArrayLike,
    window: Size | None = None,
    *,
    colours: int = 2,
    torus: bool = False,
    turns: bool = False,
    distance: int = 1,
) -> Located:
    """The place of `piece` in `pattern`. For many pieces, build a `Locator` once."""
    locator = Locator(pattern, window, colours=colours, torus=torus, turns=turns, distance=distance)
    return locator.locate(piece)
