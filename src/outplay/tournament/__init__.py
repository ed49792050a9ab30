"""Tournaments: crown the best of many players from few noisy games."""

from outplay.tournament._compare import Comparison, compare
from outplay.tournament._describe import describe
from outplay.tournament._event.event import Event, Standing
from outplay.tournament._event.event_file import EventFile, StaleError
from outplay.tournament._model.schedule import Schedule
from outplay.tournament._score import Score, score
from outplay.tournament._select import Selection, select
from outplay.tournament._solve import Solution, solve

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
