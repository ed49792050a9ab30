"""Colonel Blotto: spread an army over castles, each of which goes to the larger force.

`score` hosts a contest, `reply` proves the best entry against a field, `solve` finds the
equilibrium, and `forecast` chooses an entry for the next contest from earlier ones.
"""

from outplay.blotto._forecast import Forecast, forecast
from outplay.blotto._match import Match, match
from outplay.blotto._model.field import Field
from outplay.blotto._reply import Reply, reply
from outplay.blotto._score import Standings, score
from outplay.blotto._solve import Equilibrium, Sample, solve

__all__ = [
    "Equilibrium",
    "Field",
    "Forecast",
    "Match",
    "Reply",
    "Sample",
    "Standings",
    "forecast",
    "match",
    "reply",
    "score",
    "solve",
]
