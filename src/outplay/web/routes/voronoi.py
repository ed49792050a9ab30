"""The Voronoi game. Sites are in the user's coordinates; drawings are in the board's plane."""

import cmath
import math
import re
from dataclasses import asdict
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import Field, FiniteFloat

from outplay import InputError, voronoi
from outplay.errors import blaming
from outplay.io import Rejected
from outplay.text import as_whole
from outplay.web import limits
from outplay.web.exchange import (
    Asked,
    AskedSearch,
    Bench,
    Extended,
    File,
    Found,
    Typed,
    extended,
    gives,
)

router = APIRouter(prefix="/api/voronoi", tags=["voronoi"])

Pair = tuple[FiniteFloat, FiniteFloat]
Label = Annotated[str, Field(max_length=10_000)]

_HEAT_SIDE = 96
_DRAG_DIGITS = 3
_BESIDE = 1e-7  # As a part of the board's size.
_DRAWN: dict[str, Any] = {"points": list[Pair], "cells": list[list[list[Pair]]]}
_LABELS: dict[str, Any] = {"names": list[str] | None, "owners": list[str] | None}


class Layer(File):
    crs: str | None = Field(None, description="If it declares none: a code such as EPSG:25832.")


class OnBoard(Asked):
    board: Literal["disc", "square"] | Layer = Field("disc", description="Or a layer of polygons.")
    planar: bool = False


class Position(OnBoard):
    sites: tuple[Pair, ...] = ()
    names: tuple[Label, ...] | None = None
    owners: tuple[Label, ...] | None = Field(None, description="A blank one plays for itself.")


class AskedPlace(OnBoard):
    point: Pair
    beside: Pair | None = Field(None, description="A site to stand next to, towards the point.")


class Dragged(Position):
    dragged: list[int] = Field(
        [], description="Sites given as points of the drawing, which move onto the board."
    )


class AskedReply(Position, AskedSearch):
    owner: Label | None = None


class AskedMove(Position, AskedSearch):
    players: Typed
    rounds: Typed = 1
    time_limit: Typed = 1


class AskedSolve(Position, AskedSearch):
    players: Typed
    conspire: bool = False
    rounds: Typed = 1
    resolution: Typed | None = None


class AskedSites(OnBoard):
    file: Layer
    x: str | None = None
    y: str | None = None
    name_column: str | None = None
    owner_column: str | None = None
    blank_owners: str | None = None


@router.post("/board", **gives("VoronoiBoard", rings=list[list[Pair]], bounds=list[float]))
def board(asked: OnBoard, bench: Bench) -> Response:
    """The board's outline, to draw, and its left, bottom, right and top."""
    board = _board(asked, bench)
    drawing = voronoi.outlines([], board)
    drawn = {"rings": drawing.board, "bounds": drawing.bounds, "read": board.read}
    return bench.answer("voronoi board", lambda: drawn)


@router.post(
    "/sites", **gives("VoronoiSites", sites=list[Pair], rejected=list[Rejected], **_LABELS)
)
def sites(asked: AskedSites, bench: Bench) -> Response:
    """The sites in a table or a layer, with their names and owners."""
    board = _board(asked, bench)
    said = asked.model_dump(exclude={"board", "planar", "file"})
    with blaming("file"):
        source, crs = bench.source(asked.file), _system(asked.file)
        found = voronoi.io.read_sites(source, board, crs=crs, limit=limits.SITES, **said)
    read = {"sites": found.points, "names": found.names, "owners": found.owners, "read": found.read}
    return bench.answer("voronoi sites", lambda: read)


@router.post("/place", **gives("VoronoiPlace", site=Pair))
def place(asked: AskedPlace, bench: Bench) -> Response:
    """The site on the board that a `point` of the drawing stands for."""
    board = _board(asked, bench)
    if asked.beside is None:
        site = _dropped(asked.point, board)
    else:
        site = _next_to(asked.beside, asked.point, board)
    return bench.answer("voronoi place", lambda: {"site": site})


@router.post("/score", **gives(voronoi.Score, **_DRAWN))
def score(asked: Dragged, bench: Bench) -> Response:
    """Each site's share; and in the drawing, its point and the rings of its cell."""

    def work() -> Found:
        board, sites = _position(asked, bench)
        for index in set(asked.dragged):
            if not 0 <= index < len(asked.sites):
                raise InputError(f"dragged: there is no site {index}", "dragged")
            sites.points[index] = _dropped(asked.sites[index], board)
        if not asked.sites:
            return {"sites": [], "shares": [], "points": [], "cells": []}
        drawing = voronoi.outlines(sites, board)
        return extended(voronoi.score(sites, board), points=drawing.sites, cells=drawing.cells)

    return bench.answer("voronoi score", work)


@router.post("/heat", **gives(voronoi.HeatMap))
def heat(asked: Position, bench: Bench) -> Response:
    """What a newcomer would get at each point."""
    board, sites = _position(asked, bench)
    return bench.answer(
        "voronoi heat", lambda: voronoi.heat_map(sites, board, side=_HEAT_SIDE).to_dict()
    )


@router.post("/reply", **gives(voronoi.Reply, search=True, point=Pair))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best new site, and its `point` in the drawing."""

    def work(**search: Any) -> Extended:
        board, sites = _position(asked, bench)
        found = voronoi.reply(sites, board, owner=asked.owner, **search)
        [point] = board.to_plane([found.site])
        return extended(found, point=[point.real, point.imag])

    return await bench.search(request, "voronoi reply", asked, work)


@router.post(
    "/move",
    **gives("VoronoiMove", search=True, site=Pair, player=int, beside=int | None, searched=bool),
)
async def move(asked: AskedMove, request: Request, bench: Bench) -> Response:
    """The solver's next site in a game whose moves so far are `sites`."""

    def work(**search: Any) -> Found:
        board, sites = _position(asked, bench)
        players, rounds = as_whole(asked.players, "players"), as_whole(asked.rounds, "rounds")
        return asdict(voronoi.next_move(players, board, sites=sites, rounds=rounds, **search))

    return await bench.search(request, "voronoi move", asked, work)


@router.post(
    "/solve",
    **gives(
        voronoi.Conspiracy, voronoi.Play, voronoi.WholeBoardPlay, search=True, final=dict[str, Any]
    ),
)
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """Optimal play in turn, from the `sites` already placed. `final` has all sites and owners."""

    def work(**search: Any) -> Any:
        board, sites = _position(asked, bench)
        game = asked.model_dump(include={"players", "conspire", "rounds", "resolution"})
        found = voronoi.solve(board=board, sites=sites, **game, **search)
        x, y, owners = map(found.to_columns().__getitem__, ("x", "y", "owner"))
        return extended(found, final={"sites": list(zip(x, y, strict=True)), "owners": owners})

    return await bench.search(request, "voronoi solve", asked, work)


def _board(asked: OnBoard, bench: Bench) -> voronoi.Board:
    given = asked.board
    if isinstance(given, str):
        return voronoi.as_board(given)
    with blaming("board"):
        board: voronoi.Board = bench.uploads.remembered(
            ("board", given, asked.planar),
            lambda: voronoi.as_board(bench.source(given), planar=asked.planar, crs=_system(given)),
        )
    return board


def _system(layer: Layer) -> str | None:
    """Only a code is taken, since a definition in full may name files on this machine."""
    if layer.crs is not None and not re.fullmatch(r"([A-Za-z]+:)?\d+", layer.crs):
        raise InputError("give `crs` as a code, such as EPSG:25832", "crs")
    return layer.crs


def _position(asked: Position, bench: Bench) -> tuple[voronoi.Board, voronoi.io.Sites]:
    limits.SITES.enforce(count := len(asked.sites), "sites")
    for key, labels in (("names", asked.names), ("owners", asked.owners)):
        if labels is not None and len(labels) != count:
            raise InputError(f"there are {count} sites but {len(labels)} {key}", key)
    points = np.array(asked.sites, float).reshape(-1, 2)
    return _board(asked, bench), voronoi.io.Sites(points, asked.owners, names=asked.names)


def _next_to(rival: Pair, point: Pair, board: voronoi.Board) -> list[float]:
    """The site that all but touches `rival`, on the side of a point of the drawing."""
    with blaming("beside"):
        [centre] = voronoi.outlines([rival], board).sites
    angle = math.atan2(point[1] - centre[1], point[0] - centre[0])
    near = np.array([complex(*centre) + cmath.rect(_BESIDE * board.size, angle)])
    return list(map(float, board.from_plane(board.nearest(near))[0]))


def _dropped(point: Pair, board: voronoi.Board) -> list[float]:
    """The site nearest to a point of the drawing, in as few digits as keep it on the board."""
    [site] = board.from_plane(board.nearest(np.array([complex(*point)])))
    corners = board.from_plane(np.array(board.bounds).view(complex))
    span = float(np.abs(corners[1] - corners[0]).max())
    fewest = _DRAG_DIGITS - math.floor(math.log10(span))
    rounded = (site.round(digits) + 0.0 for digits in range(fewest, fewest + 6))
    return list(map(float, next((near for near in rounded if board.admits(near[None])[0]), site)))
