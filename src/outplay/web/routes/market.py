"""Markets. Each answer comes with its map, in flat coordinates that keep true proportions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from outplay import market
from outplay.core.errors import blaming
from outplay.files.projection import Projection
from outplay.market._continuous.best_response import allowed_area
from outplay.market.io._market import Market, read_market
from outplay.web import limits
from outplay.web.exchange import Asked, AskedSearch, Bench, File, Typed, answer, gives

router = APIRouter(prefix="/api/market", tags=["market"])

Found = market.Score | market.Reply | market.Solution

_SITES = ("rivals", "own", "candidates")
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

    def work() -> dict[str, Any]:
        inputs = _read(asked, bench)
        return _mapped(market.score(inputs), inputs)

    return answer("market score", work)


@router.post("/reply", **gives(market.Reply, search=True, **_MAPPED))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best new sites: of the candidates, or with none, anywhere."""

    def work(**search: Any) -> dict[str, Any]:
        inputs = _read(asked, bench)
        with blaming("within"):
            source = asked.within and bench.source(asked.within)
            area = source and allowed_area(source, inputs)
        return _mapped(market.reply(inputs, open=asked.open, within=area, **search), inputs)

    return await bench.search(request, "market reply", asked, work)


@router.post("/solve", **gives(market.Solution, search=True, **_MAPPED))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The best sites to open, when a rival will answer."""

    def work(**search: Any) -> dict[str, Any]:
        inputs = _read(asked, bench)
        found = market.solve(inputs, open=asked.open, answer=asked.answer, **search)
        return _mapped(found, inputs)

    return await bench.search(request, "market solve", asked, work)


def _read(asked: Tables, bench: Bench) -> Market:
    roles = ("customers", "distances", *_SITES)
    files: dict[str, File] = {role: file for role in roles if (file := getattr(asked, role, None))}
    sources = {role: bench.source(file) for role, file in files.items()}
    inputs = read_market(
        sources.pop("customers"),
        {role: sources[role] for role in _SITES if role in sources},
        sources.get("distances"),
        columns=asked.columns,
        lonlat=asked.lonlat,
    )
    limits.CUSTOMERS.enforce(len(inputs.customers), "customers", place=inputs.customers.name)
    for role, sites in inputs.sites.items():
        limits.MARKET_SITES.enforce(len(sites), role, place=sites.name)
    return inputs


def _mapped(found: Found, inputs: Market) -> dict[str, Any]:
    sites = found.all_sites()
    drawn = None if inputs.customers.points is None else _map(found, sites, inputs)
    return found.to_dict() | {"read": found.read, "all_sites": sites, "map": drawn}


def _map(found: Found, sites: tuple[market.Site, ...], inputs: Market) -> dict[str, Any]:
    customers, candidates = inputs.customers, inputs.sites.get("candidates")
    flat: Callable[[Any], Any] = np.asarray
    if inputs.lonlat:
        flat = Projection.around(customers.coordinates).to_metres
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
