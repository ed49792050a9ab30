"""`locate`: where a piece comes from."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.grid._check_windows import Place, check_cells
from outplay.grid._decode.matching import Matcher
from outplay.grid._model import limits
from outplay.grid._model.grid import Stored
from outplay.grid._model.rules import (
    Cells,
    Rules,
    Shape,
    Size,
    as_cells,
    shape_of,
    small_windows,
)
from outplay.grid._pattern import Pattern
from outplay.grid._results import Located, LocatedBatch

_BATCH_CELLS = 1 << 20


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
            rules = Rules.of(1 if window is None else window, colours, torus, turns, distance)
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
        self._matcher = Matcher(pattern, self.window, self._turns)

    def locate(self, piece: ArrayLike) -> Located:
        """The place of one piece, in which −1 marks an unread cell."""
        cells = as_cells(piece, "piece", self._rules.colours, unread=True)
        self._require_size(shape_of(cells))
        return replace(self._matcher.locate(cells), read=Reading.of(pattern=self.pattern.read))

    def locate_batch(self, pieces: ArrayLike) -> LocatedBatch:
        """The places of many pieces of one size: an array by piece, row and column."""
        cells = as_cells(pieces, "pieces", self._rules.colours, unread=True, batch=True)
        self._require_size(shape_of(cells))
        answers = np.full((4, len(cells)), -1)
        ambiguous = np.zeros(len(cells), np.bool_)
        step = _BATCH_CELLS // shape_of(cells).area + 1
        for start in range(0, len(cells), step):
            unsettled = self._matcher.place_clean(
                cells[start : start + step], answers[:, start:][:, :step]
            )
            for index in (start + unsettled).tolist():
                one = self._matcher.locate(cells[index])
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


def proposals(locator: Locator, piece: Cells) -> list[Place]:
    """For a picture, whose piece may run off the edge: see `Matcher.propose`."""
    return locator._matcher.propose(piece)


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
