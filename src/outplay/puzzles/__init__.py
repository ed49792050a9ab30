"""Five published puzzles, each recomputed through the public functions.

The grid and the tournament are from FiveThirtyEight's Riddler of 19 July 2019; the guessing game
and Blotto from the Riddler of 3 May 2019; the disc is the puzzle "Ocean's 4". Published figures
are quoted constants. Computed figures, and the verdicts, never are.
"""

from outplay.puzzles._recompute import Report, recompute
from outplay.puzzles.lines import Line

__all__ = ["Line", "Report", "recompute"]
