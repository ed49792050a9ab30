"""An outcome as plain data: a table of customers, and GeoJSON."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from outplay.core.errors import InputError
from outplay.files.systems import converted
from outplay.market._allocation.outcome import Outcome
from outplay.market._model.places import Places
from outplay.market._model.rules import are_whole

_CHANCE_COLUMNS = 250


def axes(outcome: Outcome) -> tuple[str, str]:
    return ("lon", "lat") if outcome.space.lonlat else ("x", "y")


def position(outcome: Outcome, places: Places, index: int) -> dict[str, Any]:
    """A site's place. On the globe it also has x and y, if the customers came on a flat map."""
    if places.points is None:
        return {}
    point, market = places.points[[index]], outcome.space.market
    found = dict(zip(axes(outcome), point[0].tolist(), strict=True))
    own = market.customers.system
    if market.lonlat and market.system is not None and own is not None and own.is_projected:
        with suppress(InputError):  # A far site may be off the customers' map.
            found["x"], found["y"] = converted(point, market.system, own, places.name)[0].tolist()
    return found


def customer_columns(outcome: Outcome) -> dict[str, list[Any]]:
    customers, labels = outcome.space.customers, [*outcome.labels, None]
    weights = customers.weights.astype(int) if are_whole(customers.weights) else customers.weights
    columns: dict[str, list[Any]] = {"id": list(customers.ids), "weight": weights.tolist()}
    if customers.points is not None:
        columns |= dict(zip(axes(outcome), customers.points.T.tolist(), strict=True))
    for moment, split in (("before", outcome.before), ("after", outcome.after)):
        columns[moment] = [labels[site] for site in split.holder.tolist()]
    if outcome.huff is not None:
        columns["share"] = outcome.shares.tolist()
        if len(outcome.labels) <= _CHANCE_COLUMNS:
            chances = zip(outcome.labels, outcome.chances().tolist(), strict=True)
            columns |= {f"chance:{label}": column for label, column in chances}
    return columns


def feature_collection(outcome: Outcome, sites: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each feature's `role` is customer, region, or that of its site."""
    features = [
        {"type": "Feature", "properties": facts, "geometry": geometry}
        for geometry, facts in _features(outcome, sites)
    ]
    return {"type": "FeatureCollection", "features": features}


def _features(outcome: Outcome, sites: Sequence[Mapping[str, Any]]) -> Iterator[tuple[Any, Any]]:
    east, north = axes(outcome)

    def feature(facts: dict[str, Any]) -> tuple[Any, Any]:
        if east not in facts:
            return None, facts
        return {"type": "Point", "coordinates": [facts.pop(east), facts.pop(north)]}, facts

    for site in sites:
        if "region" in site:
            yield site["region"], {"role": "region", "name": site["id"], "weight": site["weight"]}
    columns = customer_columns(outcome)
    columns = {"name": columns.pop("id")} | columns
    shapes = outcome.space.customers.shapes
    for index, row in enumerate(zip(*columns.values(), strict=True)):
        point, facts = feature({"role": "customer"} | dict(zip(columns, row, strict=True)))
        yield point if shapes is None or shapes[index] is None else _area(shapes[index]), facts
    for site in sites:
        kept = ("role", "weight", "from_own", "firm", east, north)
        facts = {"name": site["id"]} | {name: site[name] for name in kept if name in site}
        yield feature(facts | ({"weight_before": site["before"]} if "before" in site else {}))


def _area(shape: Any) -> dict[str, Any]:
    from outplay.files.geojson import geometry_of

    return geometry_of(shape)
