"""The room's site, and running it."""

import mimetypes
import socket
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from outplay import OutplayError
from outplay.web.guard import Access, Guard
from outplay.web.refusals import refusal
from outplay.web.room.host_routes import HostRoutes
from outplay.web.room.player_routes import PlayerRoutes
from outplay.web.room.requests import Door
from outplay.web.room.room import Room

_HERE = Path(__file__).parent
_BORROWED = ("base.css", "shared/dom.js", "icon.svg")  # From the workbench.
_SOCKETS = 10_240  # The most that macOS gives for the asking. Its default is 256.
_CLOSING_SECONDS = 2


class _NotStored(OutplayError):
    status = 503


def create_site(room: Room, join: str, names: Iterable[str]) -> Starlette:
    """The pages and routes of a room that players `join` there, and that answers to `names`."""
    door = Door(room.lesson)
    files = [*(_HERE / "static").iterdir(), *(_HERE.parent / "static" / n for n in _BORROWED)]
    static = [Route(f"/static/{f.name}", partial(_serve, f.name, f.read_bytes())) for f in files]
    return Starlette(
        routes=[
            *PlayerRoutes(room, door).routes(),
            *HostRoutes(room, door, join).routes(),
            *static,
        ],
        middleware=[Middleware(Guard, Access(frozenset(name.lower() for name in names)))],
        exception_handlers=dict.fromkeys((OutplayError, sqlite3.Error, ClientDisconnect), _refuse),
    )


class Server(uvicorn.Server):
    """Serves a room's `site` until Ctrl-C."""

    def __init__(self, room: Room, site: Starlette) -> None:
        config = uvicorn.Config(
            site,
            log_level="error",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        super().__init__(config)
        self._room = room

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_sockets()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._room.closing = True
        self._room.announce()
        await super().shutdown(sockets)


def _allow_many_sockets() -> None:
    """Every phone holds a connection open."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _SOCKETS if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _serve(name: str, data: bytes, _: Request) -> Response:
    kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
    return Response(data, media_type=kind)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, sqlite3.Error):
        error = _NotStored(f"the host's computer could not store that ({error}): try again")
    return refusal(error)
