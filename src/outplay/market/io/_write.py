"""An answer as layers for a GIS."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from outplay.files.geojson import crs_member, features_bytes, geopackage_bytes
from outplay.files.systems import wgs84
from outplay.market._model.market import Market

_AXES = ("x", "y", "lon", "lat")


def geojson_bytes(market: Market, collection: Mapping[str, Any], command: str) -> bytes:
    """The FeatureCollection in the market's flat system if that has a code, or else in degrees."""
    start: dict[str, Any] = {"type": "FeatureCollection", "command": command}
    if market.system is not None and market.system.is_projected:
        start["crs"] = crs_member(market.system)
        if start["crs"] is None:
            located = (feature for feature in collection["features"] if feature["geometry"])
            features = ((shape(each["geometry"]), each["properties"]) for each in located)
            return features_bytes(features, command, market.system)
    return json.dumps(start | dict(collection)).encode()


def package_bytes(
    market: Market, zones: Mapping[str, list[Any]], sites: Sequence[Mapping[str, Any]], command: str
) -> bytes:
    """A GeoPackage with the layers zones, sites and, for free sites, regions."""
    customers, (east, north) = market.customers, _AXES[2:] if market.lonlat else _AXES[:2]
    shapes = shapely.points(customers.coordinates)
    if customers.shapes is not None:
        shapes = np.where(shapely.is_missing(customers.shapes), shapes, customers.shapes)
    layers = {"zones": (shapes, {h: values for h, values in zones.items() if h not in _AXES})}
    headings = dict.fromkeys(h for site in sites for h in site if h not in (*_AXES, "region"))
    layers["sites"] = (
        [shapely.Point(site[east], site[north]) if east in site else None for site in sites],
        {heading: [site.get(heading) for site in sites] for heading in headings},
    )
    if free := [site for site in sites if "region" in site]:
        facts = {heading: [site[heading] for site in free] for heading in ("id", "weight")}
        layers["regions"] = [shape(site["region"]) for site in free], facts
    return geopackage_bytes(layers, command, wgs84() if market.lonlat else market.system)
