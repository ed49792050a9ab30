"""The front page's figures and pictures, computed once and shared by every visitor."""

import asyncio
from concurrent.futures import Future
from functools import cache, lru_cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from outplay import InputError, puzzles
from outplay.text import quoted
from outplay.web.exchange import DRAWING, Bench, extended, gives
from outplay.web.folder import Folder
from outplay.web.refusals import Missing
from outplay.web.searches import on_thread

router = APIRouter(prefix="/api/puzzles", tags=["puzzles"])

_CONTEST = "round-3.csv"


class Recomputed:
    """The answer of `outplay puzzles`, and its pictures, each drawn when it is first wanted."""

    def __init__(self, contest: Path | None) -> None:
        self.data, self.fault = contest and contest.parent, None
        try:
            self.report = puzzles.recompute(contest)
        except InputError as error:  # A bad file of entries spoils only the lines that need it.
            self.data, self.fault = None, str(error)
            self.report = puzzles.recompute()
        self.picture = cache(self._draw)

    def _draw(self, name: str) -> bytes:
        if name not in self.report.pictures:
            raise Missing(f"no puzzle has a picture called {quoted(name)}", "name")
        with DRAWING:
            return self.report.picture_bytes(name)


def start(folder: Folder) -> Future[Recomputed]:
    """The puzzles, computed on a thread: anew if the contest's entries come, go or change."""
    contest = folder.path / _CONTEST
    if contest in folder.files(_CONTEST):
        return _start(contest, contest.stat().st_mtime)
    return _start(None, None)


@lru_cache(maxsize=1)
def _start(contest: Path | None, changed: float | None) -> Future[Recomputed]:
    return on_thread(lambda: Recomputed(contest))


async def _recomputed(request: Request) -> Recomputed:
    return await asyncio.wrap_future(start(request.app.state.workbench.folder))


@router.get("", **gives(puzzles.Report, data=str | None, wanted=str, fault=str | None))
async def recompute(request: Request, bench: Bench) -> Response:
    """Every published figure beside ours. The Blotto lines need the file `wanted`; if that is
    there and cannot be read, `fault` says why."""
    found = await _recomputed(request)
    keys = {
        "data": found.data,
        "fault": found.fault,
        "wanted": bench.folder.path.absolute() / _CONTEST,
    }
    return bench.answer("puzzles", lambda: extended(found.report, **keys))


@router.get("/{name}.png", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def picture(name: str, request: Request) -> Response:
    """One puzzle's picture, under the name of its game."""
    image = await run_in_threadpool((await _recomputed(request)).picture, name)
    return Response(image, media_type="image/png")
