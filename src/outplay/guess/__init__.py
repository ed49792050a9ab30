"""Guess two-thirds of the mean, or the p-beauty contest: winners, level-k fits, and theory.

Each name is loaded on first use, so that scoring and theory never wait for the compiler.
"""

from typing import TYPE_CHECKING

from outplay.core.lazy import on_first_use

if TYPE_CHECKING:
    from outplay.guess import io, plot
    from outplay.guess._classroom.published import PUBLISHED, PUBLISHED_CREDIT
    from outplay.guess._depth import Depth, depth
    from outplay.guess._fit import fit, fit_groups
    from outplay.guess._reply import Reply, reply
    from outplay.guess._report import REPORT_MARK, report
    from outplay.guess._results import Fit, GroupFits
    from outplay.guess._score import Contest, Score, score
    from outplay.guess._simulate import MixSimulation, Simulation, simulate, simulate_mix
    from outplay.guess._solve import Solution, solve

_MODULES = {
    "_classroom.published": ("PUBLISHED", "PUBLISHED_CREDIT"),
    "_depth": ("Depth", "depth"),
    "_fit": ("fit", "fit_groups"),
    "_reply": ("Reply", "reply"),
    "_report": ("REPORT_MARK", "report"),
    "_results": ("Fit", "GroupFits"),
    "_score": ("Contest", "Score", "score"),
    "_simulate": ("MixSimulation", "Simulation", "simulate", "simulate_mix"),
    "_solve": ("Solution", "solve"),
}
__all__ = [
    "PUBLISHED",
    "PUBLISHED_CREDIT",
    "REPORT_MARK",
    "Contest",
    "Depth",
    "Fit",
    "GroupFits",
    "MixSimulation",
    "Reply",
    "Score",
    "Simulation",
    "Solution",
    "depth",
    "fit",
    "fit_groups",
    "io",
    "plot",
    "reply",
    "report",
    "score",
    "simulate",
    "simulate_mix",
    "solve",
]
__getattr__ = on_first_use(
    __name__, "io", "plot", names={name: file for file in _MODULES for name in _MODULES[file]}
)


def __dir__() -> list[str]:
    return __all__
