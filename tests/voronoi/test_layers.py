"""Boards and sites as layers, each in its own coordinate system."""

import json
from pathlib import Path

import geopandas
import pytest
import shapely

import outplay
from outplay import voronoi

BOARDS = Path(__file__).parent / "cases" / "boards"


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("shops.geojson --board town.geojson", [0.5, 0.5]),
        ("--site 7.5,48.5 --site 8.01,48.5 --board town.geojson", [0.755, 0.245]),
        ("--site 412000,5318000 --board utm.geojson", [1]),
        (
            "--site 7.82,48.009 --site 7.85,48.0095 --crs EPSG:4326 --board utm.geojson",
            [0.528, 0.472],
        ),
        ("shops.geojson --board pinched.geojson", [0.5, 0.5]),
    ],
)
def test_boards(cli, monkeypatch, words, shares):
    monkeypatch.chdir(BOARDS)
    ran = cli("voronoi", "score", *words.split(), "--json")
    assert ran.json["shares"] == pytest.approx(shares, abs=3e-3)
    assert ("polygons_repaired" in json.dumps(ran.json["read"])) == ("pinched" in words)


@pytest.mark.parametrize("system", [3857, 3035, 31467, 4326])
def test_shares_are_those_on_the_ground_in_any_system(system, tmp_path):
    town = geopandas.GeoSeries([shapely.box(7, 48, 8, 49).segmentize(0.01)], crs=4326)
    shops = geopandas.GeoSeries(shapely.points([(7.5, 48.1), (7.4, 48.8)]), crs=4326)
    true = voronoi.score(shops, town).shares
    town.to_crs(system).to_file(tmp_path / "town.shp")
    shops.to_crs(25832).to_file(tmp_path / "shops.gpkg")
    found = voronoi.score(tmp_path / "shops.gpkg", tmp_path / "town.shp")
    assert found.shares == pytest.approx(true, abs=2e-4) and outplay.verify(found).valid
    bare = shops.to_crs(system).get_coordinates().to_numpy()
    assert voronoi.score(bare, tmp_path / "town.shp").shares == pytest.approx(true, abs=2e-4)
    found.save(tmp_path / "cells.geojson")
    written = geopandas.read_file(tmp_path / "cells.geojson").to_crs(4326)
    assert written.total_bounds == pytest.approx([7, 48, 8, 49], abs=1e-3)
