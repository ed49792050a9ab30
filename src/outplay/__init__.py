"""Optimal play in six kinds of contest, with a statement of how sure it is.

Each game is a package (`outplay.blotto`, `outplay.grid`, ...) that loads on first use.
"""

from typing import TYPE_CHECKING

from outplay._verify import verify
from outplay.core.control import Control, Progress
from outplay.core.errors import AmbiguousError, InputError, LimitError, OutplayError
from outplay.core.lazy import on_first_use
from outplay.files.checkpoint import Checkpoint
from outplay.files.result import Result, SearchResult
from outplay.files.source import Source
from outplay.files.verdict import Verdict

if TYPE_CHECKING:
    from outplay import blotto, errors, grid, guess, io, market, puzzles, text, tournament, voronoi

__version__ = "0.1.0"
__all__ = [
    "AmbiguousError",
    "Checkpoint",
    "Control",
    "InputError",
    "LimitError",
    "OutplayError",
    "Progress",
    "Result",
    "SearchResult",
    "Source",
    "Verdict",
    "blotto",
    "errors",
    "grid",
    "guess",
    "io",
    "market",
    "puzzles",
    "text",
    "tournament",
    "verify",
    "voronoi",
]
__getattr__ = on_first_use(__name__, *__all__)
