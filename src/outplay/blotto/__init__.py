"""Colonel Blotto: spread an army over castles, each of which goes to the larger force.

`score` hosts a contest, `reply` proves the best response to a field, `solve` finds the Nash
equilibrium, and `forecast` chooses an entry for the next contest from earlier ones.
"""

from typing import TYPE_CHECKING

from outplay.blotto._forecast import Forecast, forecast
from outplay.blotto._match import Match, match
from outplay.blotto._model.field import Field
from outplay.blotto._reply import Reply, reply
from outplay.blotto._report import REPORT_MARK, report
from outplay.blotto._score import Challenger, Standing, Standings, score
from outplay.blotto._solve import Equilibrium, Sample, solve
from outplay.core.lazy import on_first_use

if TYPE_CHECKING:
    from outplay.blotto import io, plot

__all__ = [
    "REPORT_MARK",
    "Challenger",
    "Equilibrium",
    "Field",
    "Forecast",
    "Match",
    "Reply",
    "Sample",
    "Standing",
    "Standings",
    "forecast",
    "io",
    "match",
    "plot",
    "reply",
    "report",
    "score",
    "solve",
]
__getattr__ = on_first_use(__name__, "io", "plot")
