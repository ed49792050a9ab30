"""Lists of players, tables of results, saved schedules, and events' files."""

from outplay.tournament.io._events import SavedEvent, is_event, read_event, write_event
from outplay.tournament.io._games import Results, read_results
from outplay.tournament.io._players import Players, read_players
from outplay.tournament.io._schedules import read_schedule

__all__ = [
    "Players",
    "Results",
    "SavedEvent",
    "is_event",
    "read_event",
    "read_players",
    "read_results",
    "read_schedule",
    "write_event",
]
