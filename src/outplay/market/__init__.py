"""Markets: the Voronoi game on real customers, with a rival who answers."""

from outplay.market._reply import reply
from outplay.market._results import Median, Reply, Score, Site, Solution
from outplay.market._score import score
from outplay.market._solve import solve

__all__ = ["Median", "Reply", "Score", "Site", "Solution", "reply", "score", "solve"]
