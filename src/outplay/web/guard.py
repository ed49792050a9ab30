"""Who may use the workbench, and how much they may send.

Any web page can make its visitor's browser call 127.0.0.1. `Origin` gives such a call away,
unless the page's own name was pointed at this machine, and then `Host` does.
"""

import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outplay import InputError, LimitError, OutplayError
from outplay.text import quoted
from outplay.web.limits import JSON_BYTES, REQUEST_BYTES
from outplay.web.refusals import Forbidden, TooLarge, Unauthorised, refusal

UPLOAD_PATH = "/api/files"

_SHORTEST_TOKEN = 16
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    """The `names` that the workbench answers to, and the `token` that it asks for, if any."""

    names: frozenset[str] = frozenset({"localhost"})
    token: str | None = None

    @classmethod
    def listening_on(cls, host: str, token: str | None = None, names: Iterable[str] = ()) -> Self:
        """Open to this machine alone, or else to whoever has the token, made here if need be."""
        if token is not None and not (len(token) >= _SHORTEST_TOKEN and quote(token) == token):
            raise InputError(
                f"the token must be at least {_SHORTEST_TOKEN} letters, digits, - or _", "token"
            )
        known = {"localhost", *(name.lower() for name in names)}
        if _is_loopback(host) and known == {"localhost"}:
            return cls(token=token)
        known |= {host.lower(), socket.gethostname().lower()}
        return cls(frozenset(known), token or secrets.token_urlsafe(24))

    def answers_to(self, host: str) -> bool:
        """Whether a `Host` header names this machine. An address cannot be pointed elsewhere."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host or name in self.names or _is_loopback(name):
                return "@" not in host
            ip_address(name)
        except ValueError:
            return False
        return self.token is not None

    def accepts(self, token: str | None) -> bool:
        return secrets.compare_digest((token or "").encode(), (self.token or "").encode())


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Middleware that lets in only the workbench's own pages and programs, within the limits."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            request = Request(scope)
            try:
                self._check_source(request)
                _check_size(request)
                respond = self._check_token(request) or self._app
            except OutplayError as error:
                respond = refusal(error)
            await respond(scope, receive, send_guarded)

    def _check_source(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._access.answers_to(host):
            raise Forbidden(f"this server does not answer to {quoted(host)}; see --allow-host")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            raise Forbidden(f"this server does not serve pages from {quoted(origin)}")
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and request.scope["path"].startswith("/api/"):
            raise Forbidden("this server does not serve other sites' pages")

    def _check_token(self, request: Request) -> Response | None:
        """Refuse, let pass, or move the token from a page's address into a cookie."""
        access = self._access
        if access.token is None:
            return None
        cookie = f"outplay-{(request.scope.get('server') or ('', 0))[1]}"  # Ports share cookies.
        if request.method == "GET" and access.accepts(request.query_params.get("token")):
            response = RedirectResponse("/" + quote(request.scope["path"].lstrip("/")), 303)
            response.set_cookie(cookie, access.token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if access.accepts(bearer) or access.accepts(request.cookies.get(cookie)):
            return None
        raise Unauthorised("the workbench needs its token: open the address that `serve` printed")


def _check_size(request: Request) -> None:
    """Refuse a body by its declared length, before any of it is read."""
    if "transfer-encoding" in request.headers:
        raise InputError("a request must state its Content-Length")
    limit = REQUEST_BYTES if request.scope["path"] == UPLOAD_PATH else JSON_BYTES
    try:
        limit.enforce(int(request.headers.get("content-length", 0)))
    except LimitError as error:
        raise TooLarge(str(error)) from None
