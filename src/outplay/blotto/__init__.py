"""Colonel Blotto: spread an army over castles, each of which goes to the larger force.

`score` hosts a contest, `reply` proves the best entry against a field, `solve` finds the
equilibrium, and `forecast` chooses an entry for the next contest from earlier ones.
"""

from outplay.blotto.field import Field
from outplay.blotto.forecasting import Forecast, forecast
from outplay.blotto.matches import Match, match
from outplay.blotto.replying import Reply, reply
from outplay.blotto.scoring import Standings, score
from outplay.blotto.solving import Equilibrium, Sample, solve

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
