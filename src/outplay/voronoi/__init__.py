"""The Voronoi game: players place sites on a board, and each point goes to the nearest."""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use
from outplay.voronoi import io
from outplay.voronoi._best_response.witness import Spot
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.rules import as_board
from outplay.voronoi._reply import reply
from outplay.voronoi._results import Conspiracy, HeatMap, Outlines, Play, Reply, Score
from outplay.voronoi._score import heat_map, outlines, score
from outplay.voronoi._solve import solve

if TYPE_CHECKING:
    from outplay.voronoi import plot

__all__ = [
    "Board",
    "Conspiracy",
    "HeatMap",
    "Outlines",
    "Play",
    "Reply",
    "Score",
    "Spot",
    "as_board",
    "heat_map",
    "io",
    "outlines",
    "plot",
    "reply",
    "score",
    "solve",
]
__getattr__ = on_first_use(__name__, "plot")
