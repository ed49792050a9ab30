"""The host's page and controls. All but the way in need the host's cookie."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypeAlias

import msgspec
import segno
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from outplay.text import render
from outplay.web.room.requests import Door, read_body
from outplay.web.room.room import Room

Handler: TypeAlias = Callable[[Request], Awaitable[Response]]
_PlayerId: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class _Step(msgspec.Struct):
    round: int
    step: str


class _Locking(msgspec.Struct):
    locked: bool


class _Removing(msgspec.Struct):
    player: _PlayerId


class _Renaming(_Removing):
    name: str


@dataclass
class HostRoutes:
    """`join` is the players' address."""

    room: Room
    door: Door
    join: str

    def routes(self) -> list[Route]:
        shown = {"api/state": self.state, "entries.csv": self.sheet, "report.html": self.report}
        done = {"step": self.step, "lock": self.lock, "rename": self.rename, "remove": self.remove}
        return [
            Route("/host", self.page),
            *(Route(f"/host/{path}", partial(self._guarded, shown[path])) for path in shown),
            *(
                Route(f"/host/api/{path}", partial(self._guarded, done[path]), methods=["POST"])
                for path in done
            ),
        ]

    async def page(self, request: Request) -> Response:
        """The key moves into a cookie before a page is drawn, so no address bar shows it."""
        if (key := request.query_params.get("key")) is not None:
            return self.door.admit_host(key, RedirectResponse("/host", 303))
        self.door.require_host(request)
        code = segno.make_qr(self.join, error="m").svg_data_uri(light="white", omitsize=True)
        values = {"title": self.room.game.title, "join": self.join, "code": code}
        return HTMLResponse(render("outplay.web.room", "pages/host.html", **values))

    async def state(self, _: Request) -> Response:
        return JSONResponse(self.room.host_view())

    async def sheet(self, _: Request) -> Response:
        return self._download(self.room.sheet(), ".csv")

    async def report(self, _: Request) -> Response:
        return self._download(await self.room.report(), ".html")

    async def step(self, request: Request) -> Response:
        asked = await read_body(request, _Step)
        self.room.lesson.advance(asked.round, asked.step)
        if asked.step == "end":
            self.room.announce()  # The players need not wait for the report.
            await self.room.save()
        return self._changed()

    async def lock(self, request: Request) -> Response:
        self.room.lesson.lock((await read_body(request, _Locking)).locked)
        return self._changed()

    async def rename(self, request: Request) -> Response:
        asked = await read_body(request, _Renaming)
        self.room.lesson.rename(asked.player, asked.name)
        return self._changed()

    async def remove(self, request: Request) -> Response:
        self.room.lesson.remove((await read_body(request, _Removing)).player)
        return self._changed()

    async def _guarded(self, handler: Handler, request: Request) -> Response:
        self.door.require_host(request)
        return await handler(request)

    def _changed(self) -> Response:
        self.room.announce()
        return JSONResponse(self.room.host_view())

    def _download(self, data: bytes, ending: str) -> Response:
        headers = {"content-disposition": f'attachment; filename="{self.room.file(ending).name}"'}
        return Response(data, headers=headers, media_type=f"text/{ending[1:]}")
