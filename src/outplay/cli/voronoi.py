"""`outplay voronoi`: shares of a board, the best new site, and play in turn."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay import InputError
from outplay.cli import voronoi_screen as words
from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.errors import Limit
from outplay.io import Reading
from outplay.text import as_float, as_whole, quoted

if TYPE_CHECKING:
    from outplay.voronoi import Board
    from outplay.voronoi.io import Sites

app = new_app(
    "The Voronoi game: players place sites, and each point of a board goes to the nearest.",
    "outplay voronoi reply --site 0.4,0.4 --site -0.4,0.4 --site -0.4,-0.4",
)


def _position(
    file: Annotated[
        str | None,
        typer.Argument(metavar="SITES", help="A layer, or a table with x, y and perhaps owner."),
    ] = None,
    site: Annotated[list[str] | None, option("--site X,Y[,OWNER]", "A site; repeatable.")] = None,
    board: Annotated[
        str,
        option(
            "BOARD", "disc (radius 1 about the origin), square (0 to 1), or a layer of polygons."
        ),
    ] = "disc",
    planar: Annotated[bool, option("--planar", "Measure on the board as it is drawn.")] = False,
    crs: Annotated[
        str | None, option("EPSG:N", "The coordinate system of inputs that declare none.")
    ] = None,
    x: Annotated[str | None, option("--x COLUMN", "The column of x, or of longitude.")] = None,
    y: Annotated[str | None, option("--y COLUMN", "The column of y, or of latitude.")] = None,
    owner_column: Annotated[str | None, option("COLUMN", "The column of owners, or none.")] = None,
    name_column: Annotated[str | None, option("COLUMN", "The column of names, or none.")] = None,
    blank_owners: Annotated[
        str | None, option("RULE", "A blank owner is the one above, or a separate player.")
    ] = None,
) -> None: ...


_command = partial(command, app, reads=True, plot=True, out=MAPS, shared=[_position])


def _read(run: Run, limit: Limit, *, required: bool = True) -> "tuple[Board, Sites]":
    """The board, and the sites of the table followed by those typed."""
    from outplay.voronoi import as_board, io

    name, file, typed, crs = (run.options[key] for key in ("board", "file", "site", "crs"))
    named = name.lower() in ("disc", "disk", "square")
    if not (named or name == "-" or Path(name).suffix or Path(name).exists()):
        raise InputError(f"--board must be disc, square or a GeoJSON file, not {quoted(name)}")
    board = as_board(name if named else run.source(name), planar=run.options["planar"], crs=crs)
    if required and file is None and not typed:
        raise InputError("there are no sites: name a table of them, or give --site X,Y")
    keys = ("x", "y", "crs", "owner_column", "blank_owners", "name_column")
    said = {key: run.options[key] for key in keys}
    sites = io.Sites()
    if file is not None:
        sites = io.read_sites(run.source(file), board, limit=limit, **said)
    return board, sum((io.parse_site(text, board, crs=crs) for text in typed or ()), sites)


@_command(
    "voronoi score",
    "outplay voronoi score --site 0.5,0 --site -0.2,0.1\n"
    "outplay voronoi score shops.csv --board island.geojson --plot cells.png",
)
def score(run: Run) -> Answer:
    """Each site's share of the board, from exact areas."""
    from outplay import voronoi

    run.will_save(voronoi.Score)
    board, sites = _read(run, voronoi.io.SITES)
    run.report(sites.read)
    found = voronoi.score(sites, board)
    return Answer(found, partial(words.show_score, found))


@_command(
    "voronoi reply",
    "outplay voronoi reply --site 0.4,0.4 --site -0.4,0.4 --site -0.4,-0.4\n"
    "outplay voronoi reply shops.csv --board island.geojson --owner Acorn --plot reply.png",
    search=True,
)
def reply(
    run: Run,
    owner: Annotated[str | None, option("NAME", "Add to this owner's sites.")] = None,
    tolerance: Annotated[str, option("SHARE", "How far apart the bounds may be.")] = "1e-9",
) -> Answer:
    """The new site that takes the largest share, with a proof."""
    from outplay import voronoi

    run.will_save(voronoi.Reply)
    board, sites = _read(run, voronoi.io.RIVALS)
    run.report(sites.read)
    gap = as_float(tolerance, "tolerance")
    found = voronoi.reply(sites, board, owner=owner, tolerance=gap, **run.search)
    return Answer(found, partial(words.show_reply, found, sites.points.tolist(), owner))


@_command(
    "voronoi solve",
    "outplay voronoi solve --players 3 --plot play.png\n"
    "outplay voronoi solve --players 4 --conspire --out proof.json\n"
    "outplay voronoi solve --players 3 --resolution 15 --board square",
    search=True,
    cluster=True,
    checkpoint=True,
)
def solve(
    run: Run,
    players: Annotated[str, option("N", "All players, with those already placed.")],
    conspire: Annotated[
        bool, option("--conspire", "All but the last player leave the last one least.")
    ] = False,
    tolerance: Annotated[
        str | None,
        option("SHARE", "How closely to prove a share: 1e-6, or 1e-4 for three selfish."),
    ] = None,
    candidates: Annotated[str | None, option("FILE", "A table of the sites allowed.")] = None,
    resolution: Annotated[
        str | None, option("M", "Allow a lattice of sites, M across the board.")
    ] = None,
    rounds: Annotated[str, option("R", "Sites for each player, placed in rotation.")] = "1",
    ties: Annotated[
        str,
        option("RULE", "first (an indifferent player takes the first candidate) or pessimistic."),
    ] = "first",
    seed: Annotated[str, option("N", "For the sites that a search of the board samples.")] = "0",
) -> Answer:
    """Optimal play for players who move in turn, selfishly or in conspiracy.

    Any sites given are the first moves of the game, in order. Selfish players may stand anywhere,
    unless --candidates or --resolution is given.
    """
    from outplay import voronoi
    from outplay.voronoi.io import CANDIDATES, MOVES, read_sites

    run.will_save(voronoi.Play)
    board, sites = _read(run, MOVES, required=False)
    allowed = None
    if candidates is not None:
        said = {key: run.options[key] for key in ("x", "y", "crs")} | {"owner_column": "none"}
        allowed = read_sites(run.source(candidates), board, limit=CANDIDATES, **said)
    run.report(Reading.of(sites=sites.read, candidates=allowed.read if allowed else None))
    options: dict[str, Any] = {
        "conspire": conspire,
        "tolerance": tolerance,
        "ties": ties,
        "seed": seed,
    }
    options |= {"candidates": allowed, "resolution": resolution, "rounds": rounds}
    found = voronoi.solve(as_whole(players, "players"), board, sites=sites, **options, **run.search)
    if isinstance(found, voronoi.Conspiracy):
        return Answer(found, partial(words.show_conspiracy, found, board.name != "polygon"))
    if isinstance(found, voronoi.WholeBoardPlay):
        return Answer(found, partial(words.show_whole_board_play, found))
    return Answer(found, partial(words.show_play, found))
