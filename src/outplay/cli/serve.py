"""`outplay serve`: the workbench."""

import json
import threading
from pathlib import Path
from typing import Annotated

import typer

from outplay import InputError
from outplay.cli.command import epilog, exit_on_error
from outplay.cli.options import option
from outplay.cli.screen import warn
from outplay.errors import require_extra
from outplay.io import FORMAT
from outplay.text import as_whole

app = typer.Typer()


@app.command(epilog=epilog("outplay serve --open\noutplay serve --port 9000 --data club"))
def serve(
    port: Annotated[str, option("N", "The port; 0 is any free one.")] = "8538",
    data: Annotated[Path, option("FOLDER", "The one folder that it reads and writes.")] = Path(
        "outplay-data"
    ),
    host: Annotated[
        str, option("ADDRESS", "Listen here. Others' machines need a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(metavar="TEXT", envvar="OUTPLAY_TOKEN", help="The token, or one is made."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        option("NAME", "Another name of this machine; repeatable."),
    ] = None,
    browse: Annotated[bool, option("--open", "Open it in the browser.")] = False,
    as_json: Annotated[bool, option("--json", "Print the address as JSON.")] = False,
) -> None:
    """Play every game in a browser, on a site that runs on this machine."""
    with exit_on_error():
        require_extra("web", "outplay serve", "fastapi", "uvicorn")
        from outplay.web import server
        from outplay.web.guard import Access

        if data.exists() and not data.is_dir():
            raise InputError(f"{data} is a file, not a folder")
        access = Access.listening_on(host, token, allow_host or ())
        with server.listen(host, as_whole(port, "port", 0, 65535)) as listener:
            _announce(server.address_of(listener, access), data, browse, as_json)
            server.run(listener, data, access)


def _announce(address: str, folder: Path, browse: bool, as_json: bool) -> None:
    import webbrowser

    body = {"format": FORMAT, "command": "serve", "seconds": 0, "address": address}
    print(json.dumps(body) if as_json else f"The workbench is at {address}", flush=True)
    warn(f"events are kept in the folder {folder}; Ctrl-C stops the workbench")
    if browse:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
