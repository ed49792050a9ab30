"""Competitive facility location: where to open, given real customers and a rival who answers."""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use
from outplay.market._fit import Fit, fit
from outplay.market._model.huff import Huff
from outplay.market._model.market import Market
from outplay.market._reply import reply
from outplay.market._results import Median, Reply, Score, Site, Solution
from outplay.market._score import score
from outplay.market._solve import solve

if TYPE_CHECKING:
    from outplay.market import io, plot

__all__ = [
    "Fit",
    "Huff",
    "Market",
    "Median",
    "Reply",
    "Score",
    "Site",
    "Solution",
    "fit",
    "io",
    "plot",
    "reply",
    "score",
    "solve",
]
__getattr__ = on_first_use(__name__, "io", "plot")
