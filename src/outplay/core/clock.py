"""A clock of computing time: it stands still while the kernels that a job needs are compiled."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Clock:
    """The seconds of `source`, less those spent between `pause` and its matching `resume`."""

    def __init__(self, source: Callable[[], float] = time.monotonic) -> None:
        self._source = source
        self._lock = threading.RLock()
        self._pauses = 0
        self._paused_at = 0.0
        self._lost = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else self._source()) - self._lost

    def pause(self) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = self._source()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            self._pauses -= 1
            if not self._pauses:
                self._lost += self._source() - self._paused_at


class _ThreadClock(threading.local):
    """Each thread has its own clock, so that one job's compiling adds no time to another's."""

    def __init__(self) -> None:
        self.current = Clock()

    def now(self) -> float:
        return self.current.now()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.current.pause()
        try:
            yield
        finally:
            self.current.resume()

    @contextmanager
    def using(self, clock: Clock) -> Iterator[None]:
        """Keep the time of another thread's job, while working for it."""
        own, self.current = self.current, clock
        try:
            yield
        finally:
            self.current = own


CLOCK = _ThreadClock()
