"""Running the workbench: its socket, its address, and a clean end on Ctrl-C."""

import errno
import socket
import sys
from pathlib import Path
from types import FrameType

import uvicorn

from outplay import InputError
from outplay.text import quoted
from outplay.web.guard import Access
from outplay.web.site import create_site

_SWITCH_SECONDS = 0.001
_CLOSING_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 is any that is free."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((str(address[0]), port), family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use: pick another with --port, or any free one with --port 0",
                "port",
            ) from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {quoted(host)}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer waits 40 ms.
    return listener


def address_of(listener: socket.socket, access: Access) -> str:
    """What to open in a browser."""
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    query = "" if access.token is None else f"/?token={access.token}"
    return f"http://[{host}]:{port}{query}" if ":" in host else f"http://{host}:{port}{query}"


def run(listener: socket.socket, folder: Path, access: Access) -> None:
    """Serve until Ctrl-C."""
    site = create_site(folder, access)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            site.state.searches.stop_all()  # Each hands its page the best so far.
            super().handle_exit(sig, frame)

    sys.setswitchinterval(_SWITCH_SECONDS)  # A drag takes turns with the Python parts of searches.
    config = uvicorn.Config(
        site,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=_CLOSING_SECONDS,
    )
    Server(config).run([listener])
