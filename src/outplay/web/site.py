"""The site: pages that are served at once, in front of routes that load behind them."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from outplay.text import render
from outplay.web.folder import Folder
from outplay.web.guard import Access, Guard
from outplay.web.searches import Searches, on_thread

_GAMES = ("voronoi", "tournament", "blotto", "guess", "grid", "market")
PAGES = {"puzzles": "/"} | {game: f"/{game}" for game in _GAMES}

_HERE = Path(__file__).parent
_HEAD_START_SECONDS = 1  # For the first page, before imports compete with it.


def create_site(folder: Path, access: Access, *, warm: bool = True) -> Starlette:
    """The whole workbench. It keeps its files in `folder`; `warm` compiles ahead of need."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which is refused.
    searches = Searches()

    def load_routes() -> ASGIApp:
        from outplay.web.api import create_api  # This imports every game, which takes seconds.

        return create_api(Folder(folder), searches, warm=warm)

    loading = cache(lambda: on_thread(load_routes))

    async def routes(scope: Scope, receive: Receive, send: Send) -> None:
        api = loading().result() if loading().done() else await asyncio.wrap_future(loading())
        await api(scope, receive, send)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().call_later(_HEAD_START_SECONDS, loading)
        yield

    pages = [Route(address, partial(_serve_page, page)) for page, address in PAGES.items()]
    static = Mount("/static", StaticFiles(directory=_HERE / "static"))
    site = Starlette(
        routes=[*pages, static, Mount("", routes)],
        middleware=[Middleware(Guard, access)],
        lifespan=lifespan,
    )
    site.state.searches = searches
    return site


async def _serve_page(page: str, _: Request) -> HTMLResponse:
    return HTMLResponse(render("outplay.web", "pages/layout.html", page=page, pages=PAGES))
