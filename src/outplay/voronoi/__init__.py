"""The Voronoi game: players place sites on a board, and each point goes to the nearest."""

from outplay.voronoi.replying import reply
from outplay.voronoi.results import Conspiracy, HeatMap, Outlines, Play, Reply, Score, Spot
from outplay.voronoi.rules import Board, as_board
from outplay.voronoi.scoring import heat_map, outlines, score
from outplay.voronoi.solving import solve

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
