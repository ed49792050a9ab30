"""The frame of every search: deadline, Ctrl-C, progress, parallel pieces and checkpoints.

with Search(time_limit, workers, control) as search:
    for piece, outcome in search.map(explore, pieces):
        ...
        search.report(lower=best, upper=bound)
"""

import math
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from typing import Any, Self, TypeVar

from outplay.core.clock import CLOCK
from outplay.core.control import Control, Progress
from outplay.core.errors import Limit
from outplay.core.numbers import as_float, as_whole

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

WORKERS = Limit("workers", 1024)

_POLL_SECONDS = 0.05
_REPORT_SECONDS = 0.1
_SAVE_SECONDS = 10.0
_REMOTE_GRACE_SECONDS = 0.5
_LOSSES = (BrokenExecutor, CancelledError, KeyboardInterrupt, MemoryError, OSError)


class UnfinishedError(Exception):
    """Time or room ran out deep in a search. It never leaves the public function."""


class Deadline:
    """When to stop. Sent to another process, it keeps the seconds that were left."""

    def __init__(self, seconds: float = math.inf, parent: "Control | Deadline | None" = None):
        self.clock = CLOCK.current
        self._end = self.clock.now() + seconds
        self._parent = parent

    @property
    def remaining(self) -> float:
        """Seconds left: infinite with no limit, and 0 once stopped."""
        left = max(self._end - self.clock.now(), 0.0)
        if isinstance(self._parent, Deadline):
            return min(left, self._parent.remaining)
        return 0.0 if self._parent is not None and self._parent.stopped else left

    @property
    def over(self) -> bool:
        return self.remaining <= 0

    def within(self, seconds: float) -> "Deadline":
        """A deadline for one phase or slice: `seconds` from now, or this one if it is sooner."""
        return Deadline(seconds, self)

    def __reduce__(self) -> tuple[type["Deadline"], tuple[float]]:
        return Deadline, (self.remaining,)


class Search(Deadline):
    """One run of a search. Inside `with`, Ctrl-C stops it and a second Ctrl-C raises."""

    def __init__(
        self, time_limit: float | None, workers: int | None = None, control: Control | None = None
    ) -> None:
        unlimited = time_limit is None or time_limit == math.inf
        seconds = math.inf if unlimited else as_float(time_limit, "time_limit", 0)
        self.workers = count_cores() if workers is None else as_whole(workers, "workers", 1)
        WORKERS.enforce(self.workers, "workers")
        self.control = control or Control()
        super().__init__(seconds, self.control)
        self._started = self.clock.now()
        self._reported = -math.inf
        self._next_save = time.monotonic() + _SAVE_SECONDS
        self._problem: Mapping[str, Any] | None = None
        self._running: dict[Future[Any], Any] = {}
        self._lost: list[Any] = []
        self._threads: ThreadPoolExecutor | None = None
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(_stop_on_interrupt(self.control))
        return self

    def __exit__(self, *failure: object) -> None:
        if failure[0] is not None:
            self._end = -math.inf  # Pieces that are still running must not outlive the error.
        self._exits.close()

    @property
    def seconds(self) -> float:
        """Computing time so far."""
        return self.clock.now() - self._started

    @property
    def running(self) -> list[Any]:
        """The pieces that `map` has handed out and not yet yielded: they are still open."""
        return [*self._lost, *self._running.values()]

    def report(
        self,
        *,
        lower: float | Fraction | None = None,
        upper: float | Fraction | None = None,
        done: float | None = None,
        note: str = "",
    ) -> None:
        """Pass progress on. Call it freely: all but a few calls a second are dropped."""
        if self.control.progress is None or self.seconds < self._reported + _REPORT_SECONDS:
            return
        self._reported = self.seconds
        self.control.progress(
            Progress(
                seconds=self._reported,
                lower=None if lower is None else float(lower),
                upper=None if upper is None else float(upper),
                done=done,
                note=note,
            )
        )

    def map(
        self,
        work: Callable[[Any, Deadline], Outcome],
        pieces: Iterable[Piece],
        *,
        prepare: Callable[[Piece], Any] | None = None,
        local: bool = False,
    ) -> Iterator[tuple[Piece, Outcome]]:
        """Run `work(piece, deadline)` on each piece; yield `(piece, outcome)` as they finish.

        Pieces are drawn only as workers fall free, and none once the search is over. A
        `deque` is drawn from the left and may be refilled inside the loop; at the end it
        holds every piece that was not yielded. `prepare(piece)`, called at the last moment,
        gives what `work` receives in its place: use it to add the best value so far.

        On the caller's executor `work` and its arguments are pickled, a stop does not reach
        them, and pieces that are late are given up, so work in slices of a second or two.
        A piece whose worker is lost is never yielded, and stops the search.
        `local=True` keeps to threads, for work that shares memory.
        """
        remote = None if local else self.control.executor
        draw = _drawer(pieces)
        give_up = math.inf
        try:
            while time.monotonic() < give_up:
                while len(self._running) < self.workers and not self.over and (drawn := draw()):
                    task = drawn[0] if prepare is None else prepare(drawn[0])
                    self._running[self._submit(remote, work, task)] = drawn[0]
                if not self._running:
                    return
                wait(self._running, _POLL_SECONDS, FIRST_COMPLETED)
                for future in [future for future in self._running if future.done()]:
                    if remote is not None and (loss := self._loss(future)):
                        self.control.stop(loss)
                        self._lost.append(self._running.pop(future))
                    else:
                        outcome = future.result()
                        yield self._running.pop(future), outcome
                if remote is not None and self.over:
                    give_up = min(give_up, time.monotonic() + _REMOTE_GRACE_SECONDS)
        finally:
            for future in self._running:
                future.cancel()
            if isinstance(pieces, deque):
                pieces.extendleft(reversed(self.running))
            self._running.clear()
            self._lost.clear()

    def _loss(self, future: Future[Any]) -> str | None:
        """Why the executor failed to run a piece. An error of the work itself is no loss."""
        error = CancelledError() if future.cancelled() else future.exception()
        if error is None:
            return None
        from_dask = type(error).__module__.startswith("distributed.")
        # Ctrl-C reaches worker processes too, and comes out of compiled code as other errors.
        if isinstance(error, _LOSSES) or from_dask or self.control.interrupted:
            return f"a worker was lost or its executor was closed ({type(error).__name__})"
        return None

    def _submit(
        self, remote: Executor | None, work: Callable[[Any, Deadline], Outcome], task: Any
    ) -> Future[Outcome]:
        finished: Future[Outcome] = Future()
        if remote is not None:
            try:
                return remote.submit(_run_piece, work, task, Deadline(self.remaining))
            except Exception as error:
                shut_down = type(error) is RuntimeError
                finished.set_exception(BrokenExecutor(error) if shut_down else error)
                return finished
        if self.workers == 1:
            finished.set_result(work(task, self))
            return finished
        if self._threads is None:
            self._threads = self._exits.enter_context(ThreadPoolExecutor(self.workers))
        return self._threads.submit(_run_piece, work, task, self)

    def resume(self, problem: Mapping[str, Any]) -> dict[str, Any] | None:
        """The state last saved for `problem` (its name and all its inputs), or None."""
        self._problem = problem
        store = self.control.checkpoint
        return None if store is None else store.load(problem)

    def save(self, state: Callable[[], Mapping[str, Any]], *, final: bool = False) -> None:
        """Checkpoint `state()`: plain data and arrays. Call `resume` first.

        Call it freely: it acts every few seconds, and whenever `final` is set. Inside `map`,
        the state must count the `running` pieces as open.
        """
        store, began = self.control.checkpoint, time.monotonic()
        if store is None or self._problem is None or not (final or began >= self._next_save):
            return
        store.save(self._problem, state())
        ended = time.monotonic()
        self._next_save = ended + max(_SAVE_SECONDS, 20 * (ended - began))


def count_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _run_piece(work: Callable[[Any, Deadline], Outcome], task: Any, deadline: Deadline) -> Outcome:
    with CLOCK.using(deadline.clock):
        return work(task, deadline)


def _drawer(pieces: Iterable[Piece]) -> Callable[[], list[Piece]]:
    """A function that gives the next piece in a list, or an empty list if none is waiting."""
    if isinstance(pieces, deque):
        return lambda: [pieces.popleft()] if pieces else []
    singly = ([piece] for piece in pieces)
    return lambda: next(singly, [])


@contextmanager
def _stop_on_interrupt(control: Control) -> Iterator[None]:
    """Turn the first Ctrl-C into a stop, unless the program handles Ctrl-C itself."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def stop(*_: object) -> None:
        if control.interrupted:
            raise KeyboardInterrupt
        control.interrupted, control.reason = True, "Ctrl-C was pressed"

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
