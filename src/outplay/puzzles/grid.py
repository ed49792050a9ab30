"""Colour a 4×4 grid so that every 2×2 piece tells which of its nine places it came from."""

from outplay import grid
from outplay.core.control import Control
from outplay.puzzles.lines import Solved, line

DONUT = ((0, 0, 0, 0), (0, 1, 1, 0), (0, 1, 1, 0), (0, 0, 0, 0))


def recompute(control: Control) -> Solved:
    count, donut = grid.count((4, 4), control=control).count, grid.check(DONUT)
    return [
        line("grid-count", "Colourings of a 4×4 grid whose windows all differ", 6188, count),
        line("grid-donut", "Different windows of the donut", 9, donut.distinct),
    ], {"grid": donut.plot}
