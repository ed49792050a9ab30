"""`outplay host`: a contest that players join from their phones."""

import json
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from outplay.cli.command import epilog, exit_on_error, new_app
from outplay.cli.options import option
from outplay.cli.screen import warn
from outplay.errors import require_extra
from outplay.io import FORMAT
from outplay.text import as_whole, counted

if TYPE_CHECKING:
    from outplay.web.room.room import Room

app = new_app("Host a contest that players join from their phones.", "outplay host guess --open")

Text: TypeAlias = str | None
Port: TypeAlias = Annotated[str, option("N", "The port; 0 is any free one.")]
Data: TypeAlias = Annotated[Path, option("FOLDER", "Where lessons are kept.")]
Host: TypeAlias = Annotated[
    Text, option("ADDRESS", "Listen here; 127.0.0.1 keeps it local.  [default: the local network]")
]
Names: TypeAlias = Annotated[
    list[str] | None, option("NAME", "A name of this machine, for players to open; repeatable.")
]
New: TypeAlias = Annotated[bool, option("--new", "Start a lesson, and do not go on with the last.")]
Browse: TypeAlias = Annotated[bool, option("--open", "Open the host's page in the browser.")]
AsJson: TypeAlias = Annotated[bool, option("--json", "Print the addresses as JSON.")]

_PORT, _DATA = "8539", Path("outplay-data")


@app.command(epilog=epilog("outplay host guess --open\noutplay host guess --new --factor 1/2"))
def guess(
    context: typer.Context,
    low: Annotated[Text, option("X", "The lowest guess allowed.  [default: 0]")] = None,
    high: Annotated[Text, option("X", "The highest guess allowed.  [default: 100]")] = None,
    factor: Annotated[
        Text, option("P", "The target is this times the mean.  [default: 2/3]")
    ] = None,
    median: Annotated[bool, option("--median", "Use the median for the mean.")] = False,
    port: Port = _PORT,
    data: Data = _DATA,
    host: Host = None,
    allow_host: Names = None,
    new: New = False,
    browse: Browse = False,
    as_json: AsJson = False,
) -> None:
    """Guess two-thirds of the mean, over as many rounds as you like."""
    _host("guess", context.params)


@app.command(epilog=epilog("outplay host blotto --open\noutplay host blotto --castles 1,2,3,4,5"))
def blotto(
    context: typer.Context,
    soldiers: Annotated[Text, option("N", "Soldiers in each army.  [default: 100]")] = None,
    castles: Annotated[Text, option("WORTHS", "Worths, or equal.  [default: 1,2,...,10]")] = None,
    ties: Annotated[Text, option("split|void", "A tied castle.  [default: split]")] = None,
    allow_unused: Annotated[bool, option("--allow-unused", "Soldiers may be unused.")] = False,
    objective: Annotated[Text, option("wins|points", "What ranks them.  [default: wins]")] = None,
    port: Port = _PORT,
    data: Data = _DATA,
    host: Host = None,
    allow_host: Names = None,
    new: New = False,
    browse: Browse = False,
    as_json: AsJson = False,
) -> None:
    """Colonel Blotto: every army meets every other."""
    _host("blotto", context.params)


def _host(game: str, options: dict[str, Any]) -> None:
    with exit_on_error(_spell):
        require_extra("web", "outplay host", "starlette", "uvicorn", "segno", "psutil")
        from outplay.web.room import network, server
        from outplay.web.room.blotto import Blotto
        from outplay.web.room.guess import Guess
        from outplay.web.room.room import open_room
        from outplay.web.server import listen

        kind = Guess if game == "guess" else Blotto
        said = {name: options[name] for name in kind.defaults if options[name] not in (None, False)}
        port, host = as_whole(options["port"], "port", 0, 65535), options["host"]
        with listen(host or network.default_host(), port) as listener:
            listening, port = listener.getsockname()[:2]
            own, names = network.addresses(listening), options["allow_host"] or ()
            with open_room(kind, Path(options["data"]), said, new=options["new"]) as room:
                join = _url([*names, *own][0], port)
                site = server.create_site(room, join, [*names, *own, host or listening])
                address = f"{_url(own[0], port)}/host?key={room.lesson.host_key}"
                _announce(room, address, join, network.describe(listening), options)
                server.Server(room, site).run([listener])


def _spell(parameter: str, value: str | None) -> str:
    return f"--{parameter.replace('_', '-')} {value or ''}".rstrip()


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(room: "Room", address: str, join: str, reach: str, options: dict[str, Any]) -> None:
    import webbrowser

    lesson = room.lesson
    if options["as_json"]:
        first = {"format": FORMAT, "command": f"host {room.game.name}", "seconds": 0}
        own = {"address": address, "join": join, "network": reach, "lesson": str(lesson.path)}
        print(json.dumps(first | own), flush=True)
    else:
        print(f"{reach}\nPlayers join at {join}")
        print(f"Your page (keep this address off the projector): {address}", flush=True)
    if players := lesson.players():
        stage = f"{counted(len(players), 'player')}, round {lesson.stage.round}"
        warn(f"going on with the lesson in {lesson.path} ({stage}); --new starts another")
    warn(f"entries are kept in {lesson.path}; Ctrl-C stops the room")
    if options["browse"]:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
