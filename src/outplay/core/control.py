"""How a caller watches a search, stops it, moves it to other machines and resumes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, kw_only=True)
class Progress:
    """A search's state: bounds where it has them, the share `done` where it can tell."""

    seconds: float
    lower: float | None = None
    upper: float | None = None
    done: float | None = None
    note: str = ""


class Store(Protocol):
    """Keeps a search's state between runs. `outplay.Checkpoint` keeps it in a file."""

    def load(self, problem: Mapping[str, Any]) -> dict[str, Any] | None: ...

    def save(self, problem: Mapping[str, Any], state: Mapping[str, Any]) -> None: ...


@dataclass(kw_only=True, eq=False)
class Control:
    """Pass one as `control=` to any search.

    Parameters
    ----------
    progress : callable, optional
        Called with a `Progress` a few times a second.
    executor : concurrent.futures.Executor, optional
        Runs the search's pieces in place of local threads, `workers` of them at a time. If it
        loses a worker or is closed, the search stops and returns its best so far.
    checkpoint : Checkpoint, optional
        Lets a stopped proof go on.

    Attributes
    ----------
    reason : str or None
        Why the search was stopped, if it was. To reach the time limit is not to be stopped.
    interrupted : bool
        Whether Ctrl-C was pressed.

    Examples
    --------
    >>> control = Control()
    >>> control.stop()
    >>> control.stopped, control.reason
    (True, 'it was asked to stop')
    """

    progress: Callable[[Progress], None] | None = None
    executor: "Executor | None" = None
    checkpoint: Store | None = None
    reason: str | None = field(default=None, init=False)
    interrupted: bool = field(default=False, init=False)

    def stop(self, reason: str = "") -> None:
        """End the search, as Ctrl-C does: it returns its best so far. Safe from any thread."""
        self.reason = self.reason or reason or "it was asked to stop"

    @property
    def stopped(self) -> bool:
        """Whether `stop` was called, Ctrl-C was pressed or a worker was lost."""
        return self.reason is not None
