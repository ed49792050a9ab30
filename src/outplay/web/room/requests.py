"""Who is asking, how often, and what they sent."""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Hashable
from typing import TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from outplay import InputError
from outplay.errors import Limit
from outplay.web.refusals import Busy, TooLarge, Unauthorised
from outplay.web.room import limits
from outplay.web.room.lesson import Lesson, Player

Body = TypeVar("Body")

_WINDOW_SECONDS = 10
_COOKIE_SECONDS = 180 * 24 * 3600  # A lesson may go on through a term.


class Door:
    """Tells the host and the players apart by their cookies, and holds each to their rate.

    A browser gets its token with the page, before it joins, so joining can safely be repeated.
    """

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._player_cookie = f"outplay-player-{lesson.id}"
        self._host_cookie = f"outplay-host-{lesson.id}"
        self._counts: Counter[Hashable] = Counter()
        self._since = time.monotonic()

    def welcome(self, request: Request, response: Response) -> Response:
        """Give a token to a browser that has none."""
        if self._player_cookie not in request.cookies:
            token = secrets.token_urlsafe(24)
            response.set_cookie(self._player_cookie, token, _COOKIE_SECONDS, httponly=True)
        return response

    def token(self, request: Request) -> str:
        """The digest of the browser's token, which is all that is stored; empty if it has none."""
        token = request.cookies.get(self._player_cookie)
        return hashlib.sha256(token.encode()).hexdigest() if token else ""

    def player(self, request: Request) -> Player | None:
        """The player who asks, if they have joined. The request counts towards their rate."""
        player = self._lesson.player(self.token(request))
        if player is None:
            self._count(request.client and request.client.host, limits.ADDRESS_RATE)
        else:
            self._count(player.id, limits.PLAYER_RATE)
        return player

    def admit_host(self, key: str, response: Response) -> Response:
        self._check_key(key)
        response.set_cookie(self._host_cookie, key, _COOKIE_SECONDS, path="/host", httponly=True)
        return response

    def require_host(self, request: Request) -> None:
        self._check_key(request.cookies.get(self._host_cookie, ""))

    def _check_key(self, key: str) -> None:
        if not secrets.compare_digest(key.encode(), self._lesson.host_key.encode()):
            raise Unauthorised("this is for the host: open the address that `outplay host` printed")

    def _count(self, who: Hashable, limit: Limit) -> None:
        if time.monotonic() > self._since + _WINDOW_SECONDS:
            self._counts, self._since = Counter(), time.monotonic()
        self._counts[who] += 1
        if self._counts[who] > limit.most:
            raise Busy(f"{limit.passed()}; wait a moment, and try again")


async def read_body(request: Request, kind: type[Body]) -> Body:
    """The request's JSON. `Guard` has seen to it that the length is stated."""
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES.most:
        raise TooLarge(str(limits.REQUEST_BYTES.passed()))
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the request cannot be read: {error}") from None
