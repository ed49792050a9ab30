"""`select` and `select_async`: an event whose games a function judges."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any, Literal

from outplay.core.clock import CLOCK
from outplay.core.numbers import Number, as_whole
from outplay.files.result import timed
from outplay.tournament._event.judging import Judging
from outplay.tournament._event.selection import Selection
from outplay.tournament._model.limits import PARALLEL
from outplay.tournament._model.ranking import Item
from outplay.tournament._model.rules import Pair


@timed
def select(
    items: Iterable[Item],
    beats: Callable[[Item, Item], object],
    games: Number,
    *,
    top: Number | Literal["all"] = 1,
    parallel: Number = 1,
    p: Number | None = None,
    model: str | None = None,
    confidence: Number | None = None,
    least: Number = 0,
    ratings: Mapping[Item, Number] | Sequence[Number | None] | None = None,
    history: Iterable[Sequence[object] | Mapping[str, object]] = (),
    seed: int = 0,
) -> Selection[Item]:
    """Find the best of `items` by calling `beats(a, b)` at most `games` times.

    Parameters
    ----------
    items : iterable
        The things to choose from.
    beats : callable
        The judge: True if `a` beat `b`, False if it lost, None for a tie. If it raises, the calls
        in flight are awaited, and the error passes through with the result so far as its
        attribute `selection`.
    games : int
        The most comparisons.
    top : int or "all"
        Seek the best K, or the whole order.
    parallel : int
        Calls in flight at once, on threads. An item may be in several.
    p : number, optional
        How often the stronger wins, under the constant model (2/3).
    model : {"learned", "constant", "bradley-terry"}, optional
        How strength decides a game: `learned`, or `constant` if `p` is given.
    confidence : number, optional
        Stop once the answer has this chance of being right.
    least : int
        Games that every item gets.
    ratings : mapping or sequence, optional
        Elo ratings, by item or in the items' order, as the `learned` model's prior.
    history : iterable
        Earlier games to go on from, which count among `games`: a selection's `history` or
        `results`, whatever the order of the items now. Bare numbers are places in `items`.
    seed : int
        Draws the lots.

    Returns
    -------
    Selection

    References
    ----------
    Games are chosen by the knowledge gradient of Frazier, Powell and Dayanik.

    Examples
    --------
    >>> from outplay import tournament
    >>> tournament.select([3, 9, 4], lambda a, b: a > b, games=6).champion
    9
    >>> tournament.select([3, 9, 4, 7], lambda a, b: a > b, games=12, top="all").best
    (9, 7, 4, 3)
    """
    calls = _as_parallel(parallel)
    settings = {"games": games, "top": top, "p": p, "model": model, "confidence": confidence}
    judging = Judging(items, history, settings | {"least": least, "ratings": ratings, "seed": seed})
    with judging.keeping():
        if calls == 1:  # On the caller's own thread.
            while pair := judging.ask():
                judging.tell(pair, beats(*judging.arguments(pair)))
        else:
            _on_threads(judging, beats, calls)
    return judging.selection()


async def select_async(
    items: Iterable[Item],
    beats: Callable[[Item, Item], Awaitable[object]],
    games: Number,
    *,
    top: Number | Literal["all"] = 1,
    parallel: Number = 1,
    p: Number | None = None,
    model: str | None = None,
    confidence: Number | None = None,
    least: Number = 0,
    ratings: Mapping[Item, Number] | Sequence[Number | None] | None = None,
    history: Iterable[Sequence[object] | Mapping[str, object]] = (),
    seed: int = 0,
) -> Selection[Item]:
    """As `select`, for an `async def` judge.

    If it is cancelled, so are the calls in flight, and the `CancelledError` has the `selection`.

    Parameters
    ----------
    items, beats, games, top, parallel, p, model, confidence, least, ratings, history, seed
        As for `select`. The calls in flight are tasks.

    Examples
    --------
    >>> import asyncio
    >>> from outplay import tournament
    >>> async def beats(a, b):
    ...     return a > b
    >>> asyncio.run(tournament.select_async([3, 9, 4], beats, games=12, parallel=2)).champion
    9
    """

    async def call(pair: Pair) -> object:
        verdict = beats(*judging.arguments(pair))
        return await verdict if inspect.isawaitable(verdict) else verdict

    began, calls = CLOCK.now(), _as_parallel(parallel)
    settings = {"games": games, "top": top, "p": p, "model": model, "confidence": confidence}
    judging = Judging(items, history, settings | {"least": least, "ratings": ratings, "seed": seed})
    flight = _Flight(judging, calls, lambda pair: asyncio.ensure_future(call(pair)))
    with judging.keeping():
        try:
            while flight.refill():
                await asyncio.wait(flight.pairs, return_when=asyncio.FIRST_COMPLETED)
        except BaseException:
            flight.collect()
            for task in flight.pairs:
                task.cancel()
            raise
    return replace(judging.selection(), seconds=CLOCK.now() - began)


class _Flight:
    """The calls in flight, as futures of either kind. After a failure, no more are made."""

    def __init__(self, judging: Judging[Any], most: int, start: Callable[[Pair], Any]) -> None:
        self._judging, self._most, self._start = judging, most, start
        self.pairs: dict[Any, Pair] = {}
        self._failure: BaseException | None = None

    def collect(self) -> None:
        for call in [call for call in self.pairs if call.done()]:
            try:
                self._judging.tell(self.pairs.pop(call), call.result())
            except BaseException as error:
                self._failure = self._failure or error

    def refill(self) -> bool:
        """Whether any call is in flight. Once none is, the first failure is raised."""
        self.collect()
        while self._failure is None and len(self.pairs) < self._most:
            if (pair := self._judging.ask(self.pairs.values())) is None:
                break
            self.pairs[self._start(pair)] = pair
        if self._failure is not None and not self.pairs:
            raise self._failure
        return bool(self.pairs)


def _on_threads(judging: Judging[Item], beats: Callable[[Item, Item], object], calls: int) -> None:
    def start(pair: Pair) -> Future[object]:
        return pool.submit(beats, *judging.arguments(pair))

    flight = _Flight(judging, calls, start)
    try:
        with ThreadPoolExecutor(calls) as pool:
            while flight.refill():
                wait(flight.pairs, return_when=FIRST_COMPLETED)
    finally:  # After Ctrl-C too, the pool has waited for the calls that were paid for.
        flight.collect()


def _as_parallel(value: object) -> int:
    calls = as_whole(value, "parallel", 1)
    PARALLEL.enforce(calls, "parallel")
    return calls
