import json
from contextlib import suppress

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from outplay.core.errors import InputError, OutplayError
from outplay.files.areas import covers
from outplay.files.geojson import features_bytes
from outplay.files.outlines import read_area
from outplay.files.projection import Projection
from outplay.files.source import Source

RING = [[0, 0], [2, 0], [2, 1], [0, 1], [0, 0]]


def polygon(*rings):
    return {"type": "Polygon", "coordinates": list(rings)}


def feature(geometry):
    return {"type": "Feature", "properties": {}, "geometry": geometry}


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def read(value, encoding="utf-8", **options):
    return read_area(Source("map.geojson", json.dumps(value).encode(encoding)), **options)


@pytest.mark.parametrize(
    "value",
    [
        polygon(RING),
        polygon(RING[::-1]),
        polygon(RING[:-1]),
        polygon([[*corner, 12.5] for corner in RING]),
        feature(polygon(RING)),
        feature(polygon(RING)) | {"properties": {"population": float("nan")}},
        polygon(RING) | {"crs": {"properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}},
        [feature(polygon(RING))],
        {"type": "MultiPolygon", "coordinates": [[box(0, 0, 1.5, 1)], [box(1, 0, 2, 1)]]},
        {"type": "GeometryCollection", "geometries": [polygon(RING)]},
        {
            "type": "FeatureCollection",
            "features": [
                feature(None),
                feature({"type": "Point", "coordinates": [9, 9]}),
                feature(polygon(box(0, 0, 1, 1))),
                feature(polygon(box(1, 0, 2, 1))),
            ],
        },
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_wrapping_gives_the_same_area(value, encoding):
    assert read(value, encoding).equals(shapely.box(0, 0, 2, 1))


def test_objects_with_a_geo_interface_are_read():
    assert read_area(shapely.box(0, 0, 500, 100), planar=True).area == 50_000


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (
            polygon([[0, 0], [2, 2], [2, 0], [0, 2]]),
            r"ring 1.*crosses itself at \(1, 1\)",
        ),
        (polygon([[0, 0], [1, 1], [2, 2], [0, 0]]), "no area"),
        (polygon([[0, 0], [1, 1]]), "three corners"),
        (polygon(RING, box(5, 5, 6, 6)), "holes must lie"),
        (polygon(box(43, -92, 46, -88)), "swapped"),
        (polygon(box(5e5, 4e6, 6e5, 5e6)), "`planar=True`"),
        (polygon(RING) | {"crs": {"properties": {"name": "mine"}}}, "not a known"),
        (polygon([[0, 0], [1, "x"], [1, 1]]), "numbers"),
        ({"type": "Point", "coordinates": [0, 0]}, "no Polygon"),
        ({"type": "Topology"}, "not a GeoJSON"),
        ({"rings": []}, "not a GeoJSON"),
    ],
)
def test_faults_are_named(value, message):
    with pytest.raises(InputError, match=f"map.geojson.*{message}"):
        read(value)


@pytest.mark.parametrize(
    "value",
    [
        polygon(box(178, -18, -179, -16)),
        polygon(box(178, -18, 181, -16)),
        [polygon(box(178, -18, 180, -16)), polygon(box(-180, -18, -179, -16))],
    ],
)
def test_an_area_across_the_date_line_keeps_its_true_size(value):
    area = read(value)
    assert covers(area, [[179, -17], [-179.5, -17], [0, -17]]).tolist() == [True, True, False]
    projection = Projection.around(shapely.get_coordinates(area))
    flat = projection.area_to_metres(area)
    true, _ = Geod(ellps="WGS84").geometry_area_perimeter(shapely.segmentize(area, 0.01))
    assert flat.area == pytest.approx(abs(true), rel=1e-4)
    back = projection.area_to_degrees(flat)
    assert (back.bounds[0], back.bounds[2], back.area) == pytest.approx((-180, 180, 6))


@pytest.mark.parametrize(("west", "east"), [(-125, 60), (-140, 150), (-179, 179), (-180, 180)])
def test_a_long_edge_is_straight_in_degrees(west, east):
    area = read(polygon(box(west, 25, east, 60)))
    assert area.area == (east - west) * 35
    assert covers(area, [[0, 51], [179.5, 35]]).tolist() == [True, east == 180]


def test_points_come_back_from_the_map():
    points = np.array([[-92.5, 46.1], [-87.0, 42.6]])
    projection = Projection.around(points)
    assert projection.to_degrees(projection.to_metres(points)) == pytest.approx(points, abs=1e-12)


def test_written_features_read_back():
    shape = shapely.Polygon(RING[::-1])
    features = [(shape, {"name": "</b>"}), ((1, 0.5), {"share": np.float64(0.5)})]
    data = features_bytes(features, "voronoi score")
    assert data.startswith(b'{"type": "FeatureCollection", "command": "voronoi score", ')
    first, second = json.loads(data)["features"]
    assert shapely.LinearRing(first["geometry"]["coordinates"][0]).is_ccw
    assert second["properties"] == {"share": 0.5}
    assert read_area(Source("out", data)).equals(shape)


numbers = st.integers(-3, 3) | st.floats() | st.sampled_from([179, -179, 90, None, "1"])
rings = st.lists(st.lists(numbers, min_size=1, max_size=3), max_size=6)
tidy = st.lists(st.tuples(st.integers(-200, 200), st.integers(-90, 90)), max_size=5)
kinds = st.sampled_from(["Polygon", "MultiPolygon", "Feature", "FeatureCollection", 7])


@given(kinds, st.lists(rings | tidy, max_size=3), st.booleans())
def test_fuzzed_files_give_a_valid_area_or_our_error(kind, coordinates, planar):
    with suppress(OutplayError):
        area = read({"type": kind, "coordinates": coordinates}, planar=planar)
        assert area.is_valid
        assert area.area > 0
