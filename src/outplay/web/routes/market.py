"""Markets. Each answer comes with its map, in flat coordinates that keep true proportions."""

from typing import Any

import shapely
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from outplay import market
from outplay.web import limits
from outplay.web.exchange import Asked, AskedSearch, Bench, File, Typed, extended, gives

router = APIRouter(prefix="/api/market", tags=["market"])

Found = market.Score | market.Reply | market.Solution

_DRAWN_CUSTOMERS = 20_000


class Tables(Asked):
    customers: File
    rivals: File | None = None
    own: File | None = None
    distances: File | None = None
    lonlat: bool | None = None
    columns: dict[str, str] = Field({}, description="Such as weight, id, x and y, where in doubt.")


class AskedReply(Tables, AskedSearch):
    candidates: File | None = None
    within: File | None = None
    open: Typed = 1


class AskedSolve(Tables, AskedSearch):
    candidates: File | None = None
    open: Typed
    answer: Typed


class Map(BaseModel):
    """Of very many customers, an even sample is drawn."""

    points: list[tuple[float, float]]
    weights: list[float]
    holders: list[int] = Field(description="Each customer's place in `all_sites`, or -1.")
    sites: list[tuple[float, float] | None] = Field(description="Where `all_sites` are.")
    candidates: list[tuple[float, float]]
    regions: list[list[tuple[float, float]]] = Field(description="Rings of the best regions.")


_MAPPED: dict[str, Any] = {"all_sites": list[market.Site], "map": Map | None}


@router.post("/score", **gives(market.Score, **_MAPPED))
def score(asked: Tables, bench: Bench) -> Response:
    """The weight that each site wins."""
    return bench.answer("market score", lambda: _mapped(market.score(_read(asked, bench))))


@router.post("/reply", **gives(market.Reply, search=True, **_MAPPED))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best new sites: of the candidates, or with none, anywhere."""

    def work(**search: Any) -> dict[str, Any]:
        return _mapped(market.reply(_read(asked, bench), open=asked.open, **search))

    return await bench.search(request, "market reply", asked, work)


@router.post("/solve", **gives(market.Solution, search=True, **_MAPPED))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The best sites to open, when a rival will answer."""

    def work(**search: Any) -> dict[str, Any]:
        inputs = _read(asked, bench, leader=True)
        return _mapped(market.solve(inputs, open=asked.open, answer=asked.answer, **search))

    return await bench.search(request, "market solve", asked, work)


def _read(asked: Tables, bench: Bench, *, leader: bool = False) -> market.Market:
    files: dict[str, Any] = {
        role: bench.source(file) for role, file in asked if isinstance(file, File)
    }
    inputs = market.io.read_market(
        **files, columns=asked.columns, lonlat=asked.lonlat, leader=leader
    )
    limits.CUSTOMERS.enforce(len(inputs.customers), "customers", place=inputs.customers.name)
    for role, sites in inputs.sites.items():
        limits.MARKET_SITES.enforce(len(sites), role, place=sites.name)
    return inputs


def _mapped(found: Found) -> dict[str, Any]:
    sites = found.all_sites()
    drawn = None if found.market.customers.points is None else _map(found, sites)
    return extended(found, all_sites=sites, map=drawn)


def _map(found: Found, sites: tuple[market.Site, ...]) -> dict[str, Any]:
    inputs, flat = found.market, found.market.flatten()
    customers, candidates = inputs.customers, inputs.sites.get("candidates")
    sample = slice(None, None, len(customers) // _DRAWN_CUSTOMERS + 1)
    numbers = {site.id: number for number, site in enumerate(sites)}
    places = [(site.lon, site.lat) if inputs.lonlat else (site.x, site.y) for site in sites]
    regions = [shapely.geometry.shape(site.region) for site in sites if site.region]
    rings = shapely.get_rings(shapely.get_parts(regions)) if regions else []
    located = candidates is not None and candidates.points is not None
    return {
        "points": flat(customers.coordinates[sample]).tolist(),
        "weights": customers.weights[sample].tolist(),
        "holders": [numbers.get(holder, -1) for holder in found.customers()["after"][sample]],
        "sites": [None if None in place else flat([place])[0] for place in places],
        "candidates": flat(candidates.points).tolist() if candidates and located else [],
        "regions": [flat(shapely.get_coordinates(ring)).tolist() for ring in rings],
    }
