"""The Voronoi game: players place sites on a board, and each point goes to the nearest."""

from outplay.voronoi._model.board import Board
from outplay.voronoi._model.rules import as_board
from outplay.voronoi._reply import reply
from outplay.voronoi._results import Conspiracy, HeatMap, Outlines, Play, Reply, Score, Spot
from outplay.voronoi._score import heat_map, outlines, score
from outplay.voronoi._solve import solve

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
    "outlines",
    "reply",
    "score",
    "solve",
]
