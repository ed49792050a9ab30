"""A market from layers in several coordinate systems, and its layers and map out."""

import itertools
import json
import shutil

import geopandas
import numpy as np
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text

import outplay
from outplay import InputError, market

ROLES = ("customers", "rivals", "own", "candidates")


def points(rows, system=25832, **columns):
    placed = shapely.points(np.add(rows, (412_000, 5_318_000)))
    return geopandas.GeoDataFrame(columns, geometry=placed, crs=25832).to_crs(system)


def town(*systems):
    random = np.random.default_rng(1)
    counts = zip(ROLES, (60, 3, 1, 8), systems, strict=True)
    return {role: points(random.uniform(0, 9e3, (n, 2)), system) for role, n, system in counts}


@pytest.mark.parametrize("rule", ["nearest", "huff"])
@pytest.mark.parametrize(
    "systems", [(3857,) * 4, (25832,) * 4, (31467, 3035, 4326, 3857), (4807, 4647, 25832, 32632)]
)
def test_the_answer_does_not_depend_on_the_systems(systems, rule):
    true, found = (
        market.reply(**town(*each), open=2, rule=rule) for each in ((4326,) * 4, systems)
    )
    assert [site.id for site in found.sites] == [site.id for site in true.sites]
    assert found.value == pytest.approx(true.value, rel=1e-4)
    assert outplay.verify(found).valid


@pytest.mark.parametrize("system", [3857, 25832, "+proj=utm +zone=32 +ellps=GRS80 +units=us-ft"])
def test_a_maximum_distance_is_in_metres_on_the_ground(system):
    homes, shop = points([(990, 0), (0, 1010)], system), points([(0, 0)], system)
    assert market.score(homes, own=shop, max_distance=1000).customers()["after"] == ["0", None]


def test_bad_layers_are_named_with_what_settles_them(tmp_path):
    homes, shop = points([(0, 0), (900, 0)]), points([(0, 0)], 3857)
    homes.to_file(tmp_path / "homes.shp")
    (tmp_path / "homes.prj").unlink()
    with pytest.raises(InputError, match=r"homes.shp declares no coordinate system.*`crs`"):
        market.score(tmp_path / "homes.shp", own=shop)
    assert market.score(tmp_path / "homes.shp", own=shop, crs="EPSG:25832").value == 2
    with pytest.raises(InputError, match=r"customers, row 0: this is a line.*`streets`"):
        market.score(homes.buffer(9).boundary, own=shop)
    with pytest.raises(InputError, match=r"own .* nowhere near customers .* swapped"):
        market.score(homes, own={"lon": [48.0], "lat": [7.8]})


def test_a_zone_cut_at_the_date_line_stands_there():
    zone = shapely.box(179, 0, 180, 1) | shapely.box(-180, 0, -179.5, 1)
    found = market.score([zone], own=[shapely.Point(179, 0)])
    assert found.customers()["lon"] == [pytest.approx(179.75)]


@pytest.mark.parametrize("system", [25832, 3857, "+proj=tmerc +lon_0=7.9 +ellps=GRS80"])
@pytest.mark.parametrize("name", ["out.gpkg", "out.geojson"])
def test_outputs_declare_their_system_and_keep_the_zones(system, name, tmp_path):
    zones = points([(0, 0), (900, 0)]).buffer(100).to_crs(system)
    found = market.reply(zones, points([(100, 0)], system))
    for _ in range(2):
        found.save(tmp_path / name)
    layers = [None] if "json" in name else ["zones", "sites", "regions"]
    first, *others = (geopandas.read_file(tmp_path / name, layer=layer) for layer in layers)
    first = first[first.weight.notna() & first.after.notna()].to_crs(25832)
    assert first.total_bounds == pytest.approx(zones.to_crs(25832).total_bounds, abs=0.01)
    assert [list(layer.id) for layer in others] in ([], [["0", "new 1"], ["new 1"]])


def test_no_output_replaces_a_planners_geopackage_or_a_sidecar(tmp_path):
    homes = points([(0, 0)])
    for name in ("homes.shp", "mine.gpkg"):
        homes.to_file(tmp_path / name)
    (tmp_path / "link.csv").symlink_to(tmp_path / "homes.dbf")
    found = market.score(tmp_path / "homes.shp", own=homes)
    found.save(tmp_path / "added.gpkg")
    homes.to_file(tmp_path / "added.gpkg", layer="notes")
    for name, replace in (("mine.gpkg", False), ("added.gpkg", False), ("link.csv", True)):
        with pytest.raises(InputError):
            found.save(tmp_path / name, replace=replace)


def test_names_on_the_map_do_not_overlap():
    names = [f"Corner shop {number}" for number in range(12)]
    rivals = points(np.random.default_rng(0).normal(4000, 400, (12, 2)), name=names)
    figure = Figure((8, 7), layout="constrained")
    axes = market.score(town(*(25832,) * 4)["customers"], rivals).plot(figure.add_subplot())
    FigureCanvasAgg(figure).draw()
    shown = [text for text in axes.texts if isinstance(text, Annotation) and text.get_visible()]
    boxes = list(map(Text.get_window_extent, shown))
    assert len(shown) >= 10 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert "2 km" in [text.get_text() for text in axes.texts]


def test_python_saves_what_the_command_saves(examples, same_saved, tmp_path):
    folder = shutil.copytree(examples / "market" / "layers", tmp_path / "town")
    names = {"customers": "tracts.zip", "rivals": "rivals.geojson", "streets": "streets.fgb"}
    given = {role: folder / name for role, name in (names | {"own": "own.csv"}).items()}
    found, words = market.score(**given), [f"--{role}={path}" for role, path in given.items()]
    same_saved(found, "market", "score", *words, endings=(".json", ".csv", ".geojson", ".gpkg"))


def test_haslach_and_freiburg_from_their_files(data):
    haslach, freiburg = data / "location" / "haslach", data / "location" / "freiburg"
    found = market.score(
        haslach / "Haslach.shp", haslach / "Haslach_supermarkets.shp", rule="huff",
        new=haslach / "Haslach_new_supermarket.shp", columns={"attractiveness": "VKF_qm"},
    )  # fmt: skip
    assert (found.value, found.total) == pytest.approx((2744.3097, 19730), abs=1e-3)
    found = market.score(
        freiburg / "Freiburg2.csv", distances=freiburg / "Freiburg1.csv", rule="huff",
        weights="ppower", columns={"attractiveness": "salesarea"},
    )  # fmt: skip
    totals = [found.by_site[store] for store in ("1", "10", "11", "12", "13")]
    assert totals == pytest.approx([4057591, 5809861, 1289847, 7103210, 3476313], abs=1)


def test_helsinki_from_its_files(data):
    folder = data / "location" / "helsinki"
    grid = folder / "helsinki_population_grid_2020.gpkg"
    found = market.score(grid, folder / "shops.geojson", streets=folder / "walk_edges.geojson")
    assert (found.total, found.unserved) == (71_724, 0)
    assert json.dumps(found.read["streets"]["farthest"]) != "[]"
    times = folder / "test_walking_times_snapped.csv"
    assert market.reply(grid, distances=times, max_distance=15, open=3).status == "optimal"
