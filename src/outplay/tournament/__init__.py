"""Tournaments: crown the best of many players from few noisy games."""

from outplay.tournament.comparison import Comparison, compare
from outplay.tournament.event import Event, Standing
from outplay.tournament.schedule import Schedule
from outplay.tournament.scoring import Score, score
from outplay.tournament.selection import Selection, select
from outplay.tournament.solving import Solution, solve
from outplay.tournament.store import EventFile, StaleError
from outplay.tournament.wording import describe

__all__ = [
    "Comparison",
    "Event",
    "EventFile",
    "Schedule",
    "Score",
    "Selection",
    "Solution",
    "StaleError",
    "Standing",
    "compare",
    "describe",
    "score",
    "select",
    "solve",
]
