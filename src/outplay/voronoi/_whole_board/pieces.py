"""Pieces of work for one phase of a search, on its threads or its executor."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any, TypeVar

from outplay.core.search import Deadline, Search, UnfinishedError

Key = TypeVar("Key")
Outcome = TypeVar("Outcome")


def spread(
    search: Search, phase: Deadline, pieces: Iterable[tuple[Key, Callable[[Deadline], Outcome]]]
) -> Iterator[tuple[Key, Outcome]]:
    """Run each piece until the `phase` is over; yield the keys and outcomes of those that end."""
    timely = takewhile(lambda _: not phase.over, pieces)
    running = search.map(_run, timely, prepare=lambda piece: (piece[1], phase.remaining))
    return ((key, outcome) for (key, _), outcome in running if outcome is not None)


def _run(task: tuple[Callable[[Deadline], Any], float], deadline: Deadline) -> Any:
    work, seconds = task
    try:
        return work(deadline.within(seconds))
    except UnfinishedError:
        return None
