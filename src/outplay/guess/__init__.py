"""Guess two-thirds of the mean: exact theory, a contest's winner, and a crowd's reasoning.

Each name is loaded on first use, so that scoring and theory never wait for the compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outplay.guess._estimation.moments import Depth, depth
    from outplay.guess._fit import Fit, fit
    from outplay.guess._reply import Reply, reply
    from outplay.guess._report import report
    from outplay.guess._score import Score, score
    from outplay.guess._simulate import MixSimulation, Simulation, simulate, simulate_mix
    from outplay.guess._solve import Solution, solve

__all__ = [
    "Depth",
    "Fit",
    "MixSimulation",
    "Reply",
    "Score",
    "Simulation",
    "Solution",
    "depth",
    "fit",
    "reply",
    "report",
    "score",
    "simulate",
    "simulate_mix",
    "solve",
]

_MODULES = {
    "_fit": ("Fit", "fit"),
    "_estimation.moments": ("Depth", "depth"),
    "_reply": ("Reply", "reply"),
    "_report": ("report",),
    "_score": ("Score", "score"),
    "_simulate": ("MixSimulation", "Simulation", "simulate", "simulate_mix"),
    "_solve": ("Solution", "solve"),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
