"""Searches on threads of their own: counted, watched, and stopped when asked or abandoned."""

import asyncio
import json
import secrets
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import Any, TypeAlias, TypeVar

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from outplay import Control, LimitError, OutplayError, Progress
from outplay.io import plain
from outplay.web.limits import SEARCHES
from outplay.web.refusals import Busy, describe

Work: TypeAlias = Callable[[Control], dict[str, Any]]
Outcome = TypeVar("Outcome")

STREAM = "application/x-ndjson"

_POLL_SECONDS = 0.1


def on_thread(work: Callable[[], Outcome]) -> Future[Outcome]:
    """Run `work` on a thread that never holds up the end of the program."""
    outcome: Future[Outcome] = Future()
    outcome.set_running_or_notify_cancel()  # So that a caller who gives up cannot cancel it.

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


class Running:
    """One search, under way from the moment that it is made."""

    def __init__(self, work: Work) -> None:
        self.id = secrets.token_hex(8)
        self.control = Control(progress=self._note)
        self.progress: Progress | None = None
        self.outcome = on_thread(lambda: work(self.control) | {"stopped": self.control.stopped})

    def _note(self, progress: Progress) -> None:
        self.progress = progress

    async def ticks(self) -> AsyncIterator[None]:
        """Yield a few times a second until the search has ended."""
        ended = asyncio.wrap_future(self.outcome)
        ended.add_done_callback(lambda future: future.exception())  # `outcome` reports it.
        while not (await asyncio.wait([ended], timeout=_POLL_SECONDS))[0]:
            yield


class Searches:
    """All the searches of one workbench. Only its event loop starts them."""

    def __init__(self) -> None:
        self._running: list[Running] = []

    def running(self) -> list[Running]:
        return [search for search in self._running if not search.outcome.done()]

    def stop_all(self) -> None:
        for search in self.running():
            search.control.stop()

    async def answer(self, request: Request, work: Work) -> Response:
        """Run `work`. Its answer is the response, or the last line of one if a stream is asked."""
        try:
            SEARCHES.enforce(len(self.running()) + 1)
        except LimitError as error:
            raise Busy(f"{error}; stop one, or wait") from None
        search = Running(work)
        self._running = [*self.running(), search]
        if STREAM in request.headers.get("accept", ""):
            return _Stream(search)
        async for _ in search.ticks():
            if await request.is_disconnected():
                search.control.stop()
        return json_response(search.outcome.result())


class _Stream(StreamingResponse):
    """A line with the search's id, lines of progress, then one with the answer or the error."""

    def __init__(self, search: Running) -> None:
        super().__init__(self._lines(search), media_type=STREAM)
        self._search = search

    async def __call__(self, *connection: Any) -> None:
        try:
            await super().__call__(*connection)
        finally:
            self._search.control.stop()  # It has ended, or else nobody is listening any more.

    @staticmethod
    async def _lines(search: Running) -> AsyncIterator[str]:
        yield _line({"search": search.id})
        async for _ in search.ticks():
            yield _line({"progress": search.progress})
        try:
            yield _line({"answer": search.outcome.result()})
        except (OutplayError, MemoryError) as error:
            yield _line(describe(error))


def _line(body: dict[str, Any]) -> str:
    return json.dumps(body, allow_nan=False, default=plain) + "\n"


def json_response(body: dict[str, Any]) -> Response:
    return Response(_line(body), media_type="application/json")
