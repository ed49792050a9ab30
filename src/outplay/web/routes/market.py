"""Markets. Each answer comes with its map."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from outplay import InputError, market
from outplay.web import limits
from outplay.web.exchange import Asked, AskedSearch, Bench, Extended, File, Typed, extended, gives
from outplay.web.routes.market_map import BaseMap, Found, Map

router = APIRouter(prefix="/api/market", tags=["market"])

# Other ways to define a system can name a file of the server's, which PROJ would open.
_SYSTEM = re.compile(r"(\w+:)?\w+|PROJCRS\[(?!.*(FILE|=)).*", re.IGNORECASE | re.DOTALL)
_SHARED_COLUMNS = ("site_id", "x", "y")


class Layer(File):
    """A table or a GIS layer, with the system and the columns that are its alone."""

    crs: str | None = Field(None, description="If it declares none: a code such as EPSG:25832.")
    site_id: str | None = None
    x: str | None = None
    y: str | None = None


class Tables(Asked):
    customers: Layer | None = None
    rivals: Layer | None = None
    own: Layer | None = None
    distances: File | None = None
    streets: Layer | None = None
    lonlat: bool | None = None
    crs: str | None = Field(None, description="For all the files that have no system.")
    max_distance: Typed | None = None
    sparse: bool = False
    columns: dict[str, str] = Field({}, description="Such as weight, id, x and y, where in doubt.")


class Rule(Asked):
    rule: str = "nearest"
    decay: Typed | None = None
    decay_kind: str | None = None
    size_power: Typed | None = None
    min_distance: Typed | None = None


class AskedMarket(Tables, Rule, AskedSearch):
    @property
    def choice(self) -> dict[str, Any]:
        """How customers choose, as the verbs take it."""
        return {name: getattr(self, name) for name in Rule.model_fields}


class AskedScore(AskedMarket):
    new: Layer | None = None


class AskedReply(AskedMarket):
    candidates: Layer | None = None
    within: Layer | None = None
    open: Typed = 1


class AskedSolve(AskedMarket):
    candidates: Layer | None = None
    open: Typed
    answer: Typed


class AskedFit(Asked):
    flows: File
    flow: str | None = None
    method: str = "likelihood"
    decay_kind: str = "power"
    min_distance: Typed | None = None
    columns: dict[str, str] = Field({}, description="Such as distance and attractiveness.")


_MAPPED: dict[str, Any] = {"search": True, "all_sites": list[market.Site], "map": Map | None}


@router.post("/score", **gives(market.Score, **_MAPPED))
async def score(asked: AskedScore, request: Request, bench: Bench) -> Response:
    """The weight that each site wins."""

    def work(**_: Any) -> Extended:
        return _mapped(bench, market.score(_read(asked, bench), **asked.choice))

    return await bench.search(request, "market score", asked, work)


@router.post("/reply", **gives(market.Reply, **_MAPPED))
async def reply(asked: AskedReply, request: Request, bench: Bench) -> Response:
    """The best new sites: of the candidates, or with none, anywhere."""

    def work(**search: Any) -> Extended:
        inputs = _read(asked, bench)
        return _mapped(bench, market.reply(inputs, open=asked.open, **asked.choice, **search))

    return await bench.search(request, "market reply", asked, work)


@router.post("/solve", **gives(market.Solution, **_MAPPED))
async def solve(asked: AskedSolve, request: Request, bench: Bench) -> Response:
    """The best sites to open, when a rival will answer."""

    def work(**search: Any) -> Extended:
        inputs, counts = _read(asked, bench), asked.model_dump(include={"open", "answer"})
        return _mapped(bench, market.solve(inputs, **counts, **asked.choice, **search))

    return await bench.search(request, "market solve", asked, work)


@router.post("/fit", **gives(market.Fit))
def fit(asked: AskedFit, bench: Bench) -> Response:
    """The parameters of Huff's rule, from observed flows."""

    def work() -> market.Fit:
        with _blaming_files():
            flows = market.io.read_flows(bench.source(asked.flows), asked.flow, asked.columns)
        limits.FLOWS.enforce(len(flows.flows), "flows", place=flows.name)
        return market.fit(
            flows, method=asked.method, decay_kind=asked.decay_kind, min_distance=asked.min_distance
        )

    return bench.answer("market fit", work)


@contextmanager
def _blaming_files() -> Iterator[None]:
    """Lay an error at the file that was being read, since each has settings of its own."""
    try:
        yield
    except InputError as error:
        error.field = getattr(error, "role", error.field)
        raise


def _read(asked: AskedMarket, bench: Bench) -> market.Market:
    """The inputs. They are remembered, so that a new count or decay need not route them again."""
    files = {role: file for role, file in asked if isinstance(file, File)}
    layers = {role: file for role, file in files.items() if isinstance(file, Layer)}
    columns = {
        f"{role}.{name}": getattr(layer, name)
        for role, layer in layers.items()
        for name in _SHARED_COLUMNS
    }
    settings = asked.model_dump(include={"lonlat", "max_distance", "sparse", "rule"})
    settings |= {
        "columns": columns | asked.columns,
        "crs": _systems(layers, asked.crs),
        "leader": isinstance(asked, AskedSolve),
    }

    def read() -> market.Market:
        sources: dict[str, Any] = {role: bench.source(file) for role, file in files.items()}
        with _blaming_files():
            inputs = market.io.read_market(sources.pop("customers", None), **sources, **settings)
        limits.CUSTOMERS.enforce(len(inputs.customers), "customers", place=inputs.customers.name)
        for role, sites in inputs.sites.items():
            limits.MARKET_SITES.enforce(len(sites), role, place=sites.name)
        return inputs

    return bench.uploads.remembered(("market", *files.items(), repr(settings)), read)


def _systems(layers: dict[str, Layer], usual: str | None) -> dict[str, str]:
    systems = {role: code for role, layer in layers.items() if (code := layer.crs or usual)}
    for role, code in systems.items():
        if not _SYSTEM.fullmatch(code):
            cause = "give `crs` as a code, such as EPSG:25832"
            raise InputError(f"{layers[role].name}: {cause}", role)
    return systems


def _mapped(bench: Bench, found: Found) -> Extended:
    sites, inputs = found.all_sites(), found.market
    if inputs.customers.points is None:
        return extended(found, all_sites=sites, map=None)
    base = bench.uploads.remembered(("base map", inputs.customers), lambda: BaseMap(inputs))
    return extended(found, all_sites=sites, map=base.showing(found, sites))
