"""Arrange a few games, each won by the stronger player two times in three, to crown the best."""

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from outplay import tournament
from outplay.core.control import Control
from outplay.puzzles.lines import Solved, line

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def recompute(control: Control) -> Solved:
    knockout = tournament.score("knockout", 4)
    four = tournament.solve(4, 4, control=control)
    five = tournament.solve(5, 5, control=control)
    return [
        line("tournament-knockout", "Knockout of four", Fraction(4, 9), knockout.value),
        line("tournament-4-4", "Best of all: 4 players, 4 games", Fraction(38, 81), four.value),
        line("tournament-5-5", "Best of all: 5 players, 5 games", Fraction(1496, 3645), five.value),
    ], {"tournament": partial(_draw, four, 4), "tournament-5-5": partial(_draw, five, 5)}


def _draw(found: tournament.Solution, size: int, ax: "Axes") -> "Axes":
    assert found.schedule is not None  # A search of this size that was not stopped has one.
    title = f"{size} players, {size} games: the best player is crowned with chance {found.value}"
    return tournament.plot.plot_schedule(found.schedule, ax, title=title)
