"""Tournaments: find the best of many players from few noisy pairwise comparisons."""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use
from outplay.tournament._compare import Comparison, compare
from outplay.tournament._describe import describe
from outplay.tournament._event.event import Event
from outplay.tournament._event.event_file import EventFile, StaleError
from outplay.tournament._event.selection import Selection
from outplay.tournament._event.standing import Standing
from outplay.tournament._model.history import Change, Record
from outplay.tournament._model.ranking import Estimate, Judge, Ranked
from outplay.tournament._model.schedule import Schedule
from outplay.tournament._rank import Ranking, rank
from outplay.tournament._score import Score, score
from outplay.tournament._select import select, select_async
from outplay.tournament._solve import Solution, solve

if TYPE_CHECKING:
    from outplay.tournament import io, plot

__all__ = [
    "Change",
    "Comparison",
    "Estimate",
    "Event",
    "EventFile",
    "Judge",
    "Ranked",
    "Ranking",
    "Record",
    "Schedule",
    "Score",
    "Selection",
    "Solution",
    "StaleError",
    "Standing",
    "compare",
    "describe",
    "io",
    "plot",
    "rank",
    "score",
    "select",
    "select_async",
    "solve",
]
__getattr__ = on_first_use(__name__, "io", "plot")
