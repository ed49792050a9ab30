"""The Voronoi game. Sites are in the user's coordinates; drawings are in the board's plane."""

import math
from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import Field, FiniteFloat

from outplay import InputError, voronoi
from outplay.errors import blaming
from outplay.io import Rejected
from outplay.web import limits
from outplay.web.exchange import (
    Asked,
    AskedSearch,
    Bench,
    Extended,
    File,
    Typed,
    extended,
    gives,
)

router = APIRouter(prefix="/api/voronoi", tags=["voronoi"])

Pair = tuple[FiniteFloat, FiniteFloat]

_HEAT_SIDE = 96
_DRAG_DIGITS = 3
_SCORED: dict[str, Any] = {"shares": list[float], "sites": list[Pair], "points": list[Pair]}


class OnBoard(Asked):
    board: Literal["disc", "square"] | File = Field("disc", description="Or a GeoJSON file.")
    planar: bool = False


class Position(OnBoard):
    sites: tuple[Pair, ...] = ()


class Dragged(Position):
    dragged: list[int] = Field(
        [], description="Sites given as points of the drawing, which move onto the board."
    )


class AskedReply(Position, AskedSearch):
    pass


class AskedSolve(Position, AskedSearch):
    players: Typed
    conspire: bool = False
    rounds: Typed = 1
    resolution: Typed | None = None


class AskedSites(OnBoard):
    file: File
    x: str | None = None
    y: str | None = None


@router.post("/board", **gives("VoronoiBoard", rings=list[list[Pair]], bounds=list[float]))
def board(asked: OnBoard, bench: Bench) -> Response:
    """The board's outline, to draw, and its left, bottom, right and top."""
    drawing = voronoi.outlines([], _board(asked, bench))
    return bench.answer("voronoi board", lambda: {"rings": drawing.board, "bounds": drawing.bounds})


@router.post("/sites", **gives("VoronoiSites", sites=list[Pair], rejected=list[Rejected]))
def sites(asked: AskedSites, bench: Bench) -> Response:
    """The sites in a table."""
    board = _board(asked, bench)
    with blaming("file"):
        source = bench.source(asked.file)
        found = voronoi.io.read_sites(
            source, board, x=asked.x, y=asked.y, owner_column="none", limit=limits.SITES
        )
    return bench.answer("voronoi sites", lambda: {"sites": found.points, "read": found.read})


@router.post("/score", **gives("VoronoiCells", cells=list[list[list[Pair]]], **_SCORED))
def score(asked: Dragged, bench: Bench) -> Response:
    """Each site's share; and in the drawing, its point and the rings of its cell."""

    def work() -> dict[str, Any]:
        board, sites = _position(asked, bench)
        for index in set(asked.dragged):
            if not 0 <= index < len(sites):
                raise InputError(f"dragged: there is no site {index}", "dragged")
            sites[index] = _dropped(sites[index], board)
        drawing = voronoi.outlines(sites, board)
        drawn = {"points": drawing.sites, "cells": drawing.cells}
        return {"shares": drawing.shares, "sites": sites} | drawn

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
        found = voronoi.reply(sites, board, **search)
        [point] = board.to_plane([found.site])
        return extended(found, point=[point.real, point.imag])

    return await bench.search(request, "voronoi reply", asked, work)


@router.post(
    "/solve", **gives(voronoi.Conspiracy, voronoi.Play, voronoi.WholeBoardPlay, search=True)
)
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """Optimal play in turn, from the `sites` already placed."""

    def work(**search: Any) -> Any:
        board, sites = _position(asked, bench)
        game = asked.model_dump(include={"players", "conspire", "rounds", "resolution"})
        return voronoi.solve(board=board, sites=sites, **game, **search)

    return await bench.search(request, "voronoi solve", asked, work)


def _board(asked: OnBoard, bench: Bench) -> voronoi.Board:
    given = asked.board
    if isinstance(given, str):
        return voronoi.as_board(given)
    with blaming("board"):
        board: voronoi.Board = bench.uploads.remembered(
            ("board", given, asked.planar),
            lambda: voronoi.as_board(bench.source(given), planar=asked.planar),
        )
    return board


def _position(asked: Position, bench: Bench) -> tuple[voronoi.Board, list[Any]]:
    limits.SITES.enforce(len(asked.sites), "sites")
    return _board(asked, bench), list(asked.sites)


def _dropped(point: Pair, board: voronoi.Board) -> list[float]:
    """The site nearest to a point of the drawing, in as few digits as keep it on the board."""
    [site] = board.from_plane(board.nearest(np.array([complex(*point)])))
    corners = board.from_plane(np.array(board.bounds).view(complex))
    span = float(np.abs(corners[1] - corners[0]).max())
    fewest = _DRAG_DIGITS - math.floor(math.log10(span))
    rounded = (site.round(digits) + 0.0 for digits in range(fewest, fewest + 6))
    return list(map(float, next((near for near in rounded if board.admits(near[None])[0]), site)))
