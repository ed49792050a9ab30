"""The `outplay` command. Nothing heavy is imported until a command runs."""

import gc
import sys
from typing import Annotated

import typer

from outplay import __version__
from outplay.cli import blotto, general, grid, guess, host, market, serve, tournament, voronoi
from outplay.cli.command import new_app
from outplay.cli.screen import show_log

GAMES = {
    "tournament": tournament.app,
    "voronoi": voronoi.app,
    "market": market.app,
    "blotto": blotto.app,
    "guess": guess.app,
    "grid": grid.app,
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"outplay {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def build_app(first_argument: str = "") -> typer.Typer:
    """The command tree; only one game's branch if `first_argument` names it, to start sooner."""
    app = new_app(
        "Compute optimal play, and say how sure it is.", "outplay puzzles", add_completion=True
    )
    app.callback()(_root)
    app.add_typer(general.app)
    app.add_typer(serve.app)
    app.add_typer(host.app, name="host")
    for game in [first_argument] if first_argument in GAMES else GAMES:
        app.add_typer(GAMES[game], name=game)
    return app


def main() -> None:
    gc.set_threshold(50_000)  # Loading libraries and tables makes many objects, and few cycles.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A pipe's code page could not hold every name.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    show_log()
    build_app("".join(sys.argv[1:2]))(prog_name="outplay")
