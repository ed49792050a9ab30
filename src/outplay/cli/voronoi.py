"""`outplay voronoi`: shares of a board, the best new site, and play in turn."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import MAPS, command, new_app
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.core.errors import InputError, Limit, quoted
from outplay.core.reading import Reading

if TYPE_CHECKING:
    from outplay.voronoi import Board
    from outplay.voronoi.io._sites import Sites

app = new_app(
    "The Voronoi game: players place sites, and each point of a board goes to the nearest.",
    "outplay voronoi reply --site 0.4,0.4 --site -0.4,0.4 --site -0.4,-0.4",
)


SitesFile = Annotated[
    str | None,
    typer.Argument(metavar="[SITES]", help="A table with the columns x, y and, if wanted, owner."),
]
TypedSites = Annotated[list[str] | None, option("--site X,Y[,OWNER]", "A site; repeat for more.")]
BoardName = Annotated[
    str,
    option("BOARD", "disc (radius 1 about the origin), square (0 to 1), or a GeoJSON file."),
]
Planar = Annotated[bool, option("--planar", "The GeoJSON is flat, not longitude and latitude.")]
X = Annotated[str | None, option("--x COLUMN", "The column of x, or of longitude.")]
Y = Annotated[str | None, option("--y COLUMN", "The column of y, or of latitude.")]
OwnerColumn = Annotated[str | None, option("COLUMN", "The column of owners, or none.")]
BlankOwners = Annotated[
    str | None, option("RULE", "A blank owner is the one above, or a separate player.")
]

_MARKS = {".csv": "x,y,owner,share"}


def _board(run: Run, name: str, planar: bool) -> "Board":
    from outplay.voronoi import as_board

    if name.lower() in ("disc", "disk", "square"):
        return as_board(name)
    if name != "-" and not Path(name).suffix and not Path(name).exists():
        raise InputError(f"--board must be disc, square or a GeoJSON file, not {quoted(name)}")
    return as_board(run.source(name), planar=planar)


def _require_sites(file: str | None, typed: list[str] | None) -> None:
    if file is None and not typed:
        raise InputError("there are no sites: name a table of them, or give --site X,Y")


def _sites(
    run: Run, board: "Board", file: str | None, typed: list[str] | None, most: Limit
) -> "Sites":
    import numpy as np

    from outplay.voronoi.io._sites import Sites, parse_site, read_sites

    sites = Sites(np.empty((0, 2)))
    if file is not None:
        said = {name: run.params[name] for name in ("x", "y", "owner_column", "blank_owners")}
        sites = read_sites(run.source(file), board, limit=most, **said)
    return sum((parse_site(text, board) for text in typed or ()), sites)


@command(
    app,
    "voronoi score",
    "outplay voronoi score --site 0.5,0 --site -0.2,0.1\n"
    "outplay voronoi score shops.csv --board island.geojson --plot cells.png",
    reads=True,
    plot=True,
    out=MAPS,
    marks=_MARKS,
)
def score(
    run: Run,
    file: SitesFile = None,
    site: TypedSites = None,
    board: BoardName = "disc",
    planar: Planar = False,
    x: X = None,
    y: Y = None,
    owner_column: OwnerColumn = None,
    blank_owners: BlankOwners = None,
) -> Answer:
    """Each site's share of the board, from exact areas."""
    from outplay import voronoi
    from outplay.cli.voronoi_answers import score_answer
    from outplay.voronoi._model.limits import SITES

    region = _board(run, board, planar)
    _require_sites(file, site)
    sites = _sites(run, region, file, site, SITES)
    run.report(sites.read)
    return score_answer(voronoi.score(sites.points, region, owners=sites.players), region)


@command(
    app,
    "voronoi reply",
    "outplay voronoi reply --site 0.4,0.4 --site -0.4,0.4 --site -0.4,-0.4\n"
    "outplay voronoi reply shops.csv --board island.geojson --owner Acorn --plot reply.png",
    search=True,
    reads=True,
    plot=True,
    out=MAPS,
    marks=_MARKS,
)
def reply(
    run: Run,
    file: SitesFile = None,
    site: TypedSites = None,
    board: BoardName = "disc",
    planar: Planar = False,
    x: X = None,
    y: Y = None,
    owner_column: OwnerColumn = None,
    blank_owners: BlankOwners = None,
    owner: Annotated[str | None, option("NAME", "Add to this owner's sites.")] = None,
    tolerance: Annotated[str, option("SHARE", "How far apart the bounds may be.")] = "1e-9",
) -> Answer:
    """The new site that takes the largest share, with a proof."""
    from outplay import voronoi
    from outplay.cli.voronoi_answers import reply_answer
    from outplay.core.numbers import as_float
    from outplay.voronoi._model.limits import RIVALS

    region = _board(run, board, planar)
    _require_sites(file, site)
    sites, gap = _sites(run, region, file, site, RIVALS), as_float(tolerance, "tolerance")
    run.report(sites.read)
    found = voronoi.reply(
        sites.points, region, owners=sites.players, owner=owner, tolerance=gap, **run.search
    )
    return reply_answer(found, region, sites, owner, gap)


@command(
    app,
    "voronoi solve",
    "outplay voronoi solve --players 4 --conspire --out proof.json\n"
    "outplay voronoi solve --players 3 --resolution 15 --board square",
    search=True,
    cluster=True,
    checkpoint=True,
    reads=True,
    plot=True,
    out=MAPS,
    marks=_MARKS,
)
def solve(
    run: Run,
    players: Annotated[str, option("N", "All players, with those already placed.")],
    file: SitesFile = None,
    site: TypedSites = None,
    board: BoardName = "disc",
    planar: Planar = False,
    x: X = None,
    y: Y = None,
    owner_column: OwnerColumn = None,
    blank_owners: BlankOwners = None,
    conspire: Annotated[
        bool, option("--conspire", "All but the last player leave the last one least.")
    ] = False,
    tolerance: Annotated[str, option("SHARE", "How closely to prove a conspiracy.")] = "1e-6",
    candidates: Annotated[str | None, option("FILE", "A table of the sites allowed.")] = None,
    resolution: Annotated[
        str | None, option("M", "Allow a lattice of sites, M across the board.")
    ] = None,
    rounds: Annotated[str, option("R", "Sites for each player, placed in rotation.")] = "1",
    ties: Annotated[
        str,
        option("RULE", "first (an indifferent player takes the first candidate) or pessimistic."),
    ] = "first",
) -> Answer:
    """Optimal play for players who move in turn, selfishly or in conspiracy.

    Any sites given are the first moves of the game, in order.
    """
    from outplay import voronoi
    from outplay.cli.voronoi_answers import conspiracy_answer, play_answer
    from outplay.core.numbers import as_float, as_whole
    from outplay.voronoi._model.limits import CANDIDATES, MOVES
    from outplay.voronoi.io._sites import read_sites

    region, count = _board(run, board, planar), as_whole(players, "players", 1)
    placed = _sites(run, region, file, site, MOVES)
    gap = as_float(tolerance, "tolerance")
    allowed, read = None, placed.read
    if candidates is not None:
        source = run.source(candidates)
        allowed = read_sites(source, region, x=x, y=y, owner_column="none", limit=CANDIDATES)
        read = Reading.of(sites=read, candidates=allowed.read)
    run.report(read)
    if not conspire:
        placed.check_rotation(count)
    options: dict[str, Any] = {
        "conspire": conspire,
        "candidates": allowed and allowed.points,
        "resolution": resolution,
        "rounds": rounds,
        "ties": ties,
    }
    found = voronoi.solve(
        count, region, sites=placed.points, tolerance=gap, **options, **run.search
    )
    if isinstance(found, voronoi.Conspiracy):
        return conspiracy_answer(found, region, gap)
    return play_answer(found, region, placed)
