"""All that a player can ask of a room."""

import hashlib
import time
from dataclasses import dataclass
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from outplay import InputError
from outplay.text import render
from outplay.web.refusals import Unauthorised
from outplay.web.room.lesson import Offer, Player
from outplay.web.room.requests import Door, read_body
from outplay.web.room.room import Room

_POLL_SECONDS = 25  # Under the time after which routers drop a silent connection.


class _Joining(msgspec.Struct):
    name: str


class _Entering(msgspec.Struct):
    round: int
    entry: list[str]


@dataclass
class PlayerRoutes:
    room: Room
    door: Door

    def routes(self) -> list[Route]:
        return [
            Route("/", self.page),
            Route("/api/state", self.state),
            Route("/api/join", self.join, methods=["POST"]),
            Route("/api/entry", self.enter, methods=["POST"]),
        ]

    async def page(self, request: Request) -> Response:
        page = render("outplay.web.room", "pages/player.html", title=self.room.game.title)
        return self.door.welcome(request, HTMLResponse(page))

    async def state(self, request: Request) -> Response:
        """A long poll: the answer waits while the player's view has the tag that was `seen`."""
        view, end = self._view(self.door.player(request)), time.monotonic() + _POLL_SECONDS
        seen, token = request.query_params.get("seen"), self.door.token(request)
        while view["name"] and view["tag"] == seen and not self.room.closing:
            if (left := end - time.monotonic()) <= 0:
                break
            await self.room.change(left)
            view = self._view(self.room.lesson.player(token))
        return self.door.welcome(request, JSONResponse(view))

    async def join(self, request: Request) -> Response:
        asked = await read_body(request, _Joining)
        self.door.player(request)
        if not (token := self.door.token(request)):
            raise InputError("the room needs a cookie to know you by: allow it, and reload", "name")
        return JSONResponse(self._view(self.room.lesson.join(token, asked.name)))

    async def enter(self, request: Request) -> Response:
        asked = await read_body(request, _Entering)
        if (player := self.door.player(request)) is None:
            raise Unauthorised("you are not in the room: give your name first")
        await self.room.enter(Offer(asked.round, player.id, self.room.game.cells(asked.entry)))
        return JSONResponse(self._view(player))

    def _view(self, player: Player | None) -> dict[str, Any]:
        view = self.room.player_view(player)
        return view | {"tag": hashlib.sha256(msgspec.json.encode(view)).hexdigest()[:16]}
