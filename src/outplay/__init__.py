"""Optimal play in six kinds of contest, with a statement of how sure it is.

Each game is a package (`outplay.blotto`, `outplay.grid`, ...) that loads on first use.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from outplay.core.control import Control, Progress
from outplay.core.errors import AmbiguousError, InputError, LimitError, OutplayError
from outplay.files.checkpoint import Checkpoint
from outplay.files.source import Source

if TYPE_CHECKING:
    from outplay import blotto, grid, guess, market, tournament, voronoi

__version__ = "0.1.0"
__all__ = [
    "AmbiguousError",
    "Checkpoint",
    "Control",
    "InputError",
    "LimitError",
    "OutplayError",
    "Progress",
    "Source",
    "blotto",
    "grid",
    "guess",
    "market",
    "tournament",
    "voronoi",
]


def __getattr__(name: str) -> ModuleType:
    if name in __all__:
        return import_module(f"outplay.{name}")
    raise AttributeError(f"module 'outplay' has no attribute {name!r}")
