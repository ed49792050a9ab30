"""The Voronoi game: players place sites on a board, and each point goes to the nearest."""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use
from outplay.voronoi import io
from outplay.voronoi._audit.findings import Indifference, ShareRange
from outplay.voronoi._best_response.witness import Spot
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.rules import as_board
from outplay.voronoi._play import next_move
from outplay.voronoi._reply import reply
from outplay.voronoi._results import (
    Conspiracy,
    HeatMap,
    Move,
    Outlines,
    Play,
    Reply,
    Score,
    WholeBoardPlay,
)
from outplay.voronoi._score import heat_map, outlines, score
from outplay.voronoi._solve import solve

if TYPE_CHECKING:
    from outplay.voronoi import plot

__all__ = [
    "Board",
    "Conspiracy",
    "HeatMap",
    "Indifference",
    "Move",
    "Outlines",
    "Play",
    "Reply",
    "Score",
    "ShareRange",
    "Spot",
    "WholeBoardPlay",
    "as_board",
    "heat_map",
    "io",
    "next_move",
    "outlines",
    "plot",
    "reply",
    "score",
    "solve",
]
__getattr__ = on_first_use(__name__, "plot")
