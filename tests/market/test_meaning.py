"""What a column or a coordinate means is said by the user or the file, or else is asked."""

import json
from pathlib import Path

import pytest
import shapely

from outplay import InputError, market

CASES = Path(__file__).parent / "cases"
GIVEN = {
    "weights": "score --rivals rivals.csv --own own.csv --customers",
    "huff-sizes": "score --customers homes.csv --rule huff --rivals",
    "direction": "score --customers zones.csv --rival C --own own.csv --distances",
    "travel-times": "score --customers homes.csv --rival S1 --own own.csv --distances",
    "xy-degrees": "score --customers homes.csv --rivals rivals.csv --own own.csv",
    "mixed-crs": "score --customers homes.geojson --own own.geojson",
    "mercator": "score --customers homes.geojson --rivals rivals.geojson --own own.geojson",
    "formats": "score --own ../mixed-crs/own.geojson --customers",
    "epsg": "score --customers",
}
JAPAN = "homes_jgd2011.geojson --rivals rivals_jgd2011.geojson --own own_jgd2011.geojson"


@pytest.fixture
def case(cli, monkeypatch):
    def case(folder, words, given=None):
        monkeypatch.chdir(CASES / folder)
        return cli("market", *(given or GIVEN[folder]).split(), *words.split(), "--json")

    return case


@pytest.mark.parametrize(
    ("folder", "words", "value"),
    [
        ("weights", "pop_total.csv --weight POP_TOTAL", 900),
        ("weights", "fips.csv --weight none", 1),
        ("huff-sizes", "rivals_sqm.csv --new lots_parcel.csv --attractiveness sqm", 500),
        ("huff-sizes", "rivals_gla.csv --new lots_named.csv --attractiveness GLA", 500),
        ("huff-sizes", "rivals.csv --new lots.csv --attractiveness none", 500),
        ("direction", "from_first.csv", 1010),
        ("direction", "to_first.csv", 1010),
        ("direction", "to_first.csv --customer-column to_id", 10),
        ("travel-times", "both.csv --distance duration", 50),
        ("travel-times", "both.csv --distance distance", 150),
        ("xy-degrees", "--lonlat", 100),
        ("xy-degrees", "--planar", 0),
        ("travel-times", "r5py_nan.csv", 50),
        ("travel-times", "inf.csv", 50),
        ("travel-times", "r5r_sparse.csv --sparse", 50),
        ("mixed-crs", "", 150),
        ("mixed-crs", "--rivals rivals.geojson", 50),
        ("mercator", "", 100),
        ("formats", "tract.geojson", 100),
        ("formats", "homes.shp", 150),
        ("formats", "wkt.csv --crs EPSG:25832", 100),
        ("mercator", "--planar", 0),
        ("epsg", JAPAN, 100),
        ("epsg", "homes_4647.geojson --own own_4647.geojson", 100),
    ],
)
def test_what_is_settled(case, folder, words, value):
    assert case(folder, words).json["value"] == pytest.approx(value)


@pytest.mark.parametrize(
    ("folder", "words", "message"),
    [
        ("weights", "pop_total.csv", ["POP_TOTAL", "POP1990", "--weight"]),
        ("weights", "fips.csv", ["FIPS", "--weight"]),
        ("weights", "suppressed.csv", ["EWZ", "--weight"]),
        ("huff-sizes", "rivals.csv --new lots.csv --attractiveness sales_area", ["lots.csv"]),
        ("huff-sizes", "rivals.csv --new lots.csv", ["sales_area", "--attractiveness"]),
        ("huff-sizes", "rivals_sqm.csv --new lots.csv", ["lots.csv has none"]),
        ("huff-sizes", "rivals_sqm.csv --new lots_parcel.csv", ["area", "sqm"]),
        ("huff-sizes", "rivals_sqm.csv --new lots_sqft.csv", ["sqft", "--attractiveness none"]),
        ("travel-times", "both.csv", ["duration", "--distance"]),
        ("travel-times", "minus1.csv", ["row 3", "negative"]),
        ("travel-times", "r5r_sparse.csv", ["no distance", "--sparse"]),
        ("xy-degrees", "", ["homes.csv", "--lonlat", "--planar"]),
        ("formats", "wkt.csv", ["wkt.csv declares no", "--crs"]),
        ("formats", "wkt.csv --crs EPSG:999999", ["--crs", "not a known"]),
        ("formats", "wkt.csv --crs EPSG:25833", ["wkt.csv", "nowhere near", "--crs"]),
    ],
)
def test_what_is_asked_or_refused(case, folder, words, message):
    case(folder, words).refused(*message)


def test_suppressed_weights_are_left_out_and_the_answer_says_how_it_was_read(case):
    found = case("weights", "suppressed.csv --weight EWZ").json
    assert (found["value"], [row["row"] for row in found["rejected"]]) == (900, [4, 5, 6])
    assert found["read"]["customers"]["weight"] == found["weight_column"] == "EWZ"


def test_an_arcgis_table_asks_for_minutes_or_kilometres(case):
    given = "reply --customers homes_oid.csv --rival 1 --distances arcgis.csv"
    case("travel-times", "", given).refused("Total_TravelTime", "Total_Kilometers", "--distance")
    assert case("travel-times", "--distance Total_TravelTime", given).json["value"] == 50


def test_an_area_in_another_system_is_converted(case, tmp_path):
    area = shapely.box(3411000, 5319000, 3412500, 5320000).__geo_interface__
    system = {"type": "name", "properties": {"name": "EPSG:31467"}}
    (tmp_path / "area.geojson").write_text(json.dumps(area | {"crs": system}))
    given = "reply --customers homes.geojson --rivals own.geojson --within"
    found = case("mixed-crs", str(tmp_path / "area.geojson"), given).json
    assert found["value"] == 100 and 411_000 < found["sites"][0]["x"] < 412_600


def test_two_shops_may_share_a_name(case):
    found = case("formats", "../mixed-crs/homes.geojson --rivals chain.csv").json
    assert found["by_site"] == {"CornerMart": 100, "CornerMart (2)": 0, "Ours": 50}


def test_a_feature_with_no_geometry_is_left_out(case):
    found = case("formats", "null_geometry.geojson").json
    assert (found["value"], [fault["row"] for fault in found["rejected"]]) == (4, [2])


def test_an_area_wider_than_half_the_globe(case):
    files = [f"--{role} wide_{role}.csv" for role in ("customers", "rivals", "candidates")]
    found = case("wide-area", " ".join(files), "reply --within wide_box.geojson").json
    assert found["sites"][0]["id"] == "London"


def asked(*arguments, **options):
    with pytest.raises(InputError) as caught:
        market.score(*arguments, **options)
    return caught.value.field, [choice.value for choice in caught.value.choices]


def test_frames_are_asked_about_as_files_are():
    homes = {"x": [1, 9], "y": [0, 0], "postcode": [37009, 37005], "adults": [5, 2]}
    field, choices = asked(homes, [[10, 0]], [[0, 0]])
    assert field == "weight" and {"adults", "none"} <= set(choices)
    found = market.score(homes, [[10, 0]], [[0, 0]], weights="adults")
    assert (found.value, found.read["customers"]["weight"]) == (5, "adults")
    assert market.score(homes, [[10, 0]], [[0, 0]], weights=[3, 4]).value == 3


def test_headed_columns_may_be_degrees_but_arrays_are_planar():
    rivals, own = [[24.9013, 60.1812]], [[24.9153, 60.1712]]
    assert asked({"x": [24.9013], "y": [60.1712]}, rivals, own)[0] == "lonlat"
    assert market.score([[24.9013, 60.1712]], rivals, own).value == 0
    assert market.score({"x": [0.5, 7.25], "y": [1, 9.5]}, [[1, 1]], [[7, 9]]).value == 1


def test_two_pairs_of_coordinates_are_asked_about():
    homes = {"x": [1], "y": [2], "lon": [3], "lat": [4]}
    assert asked(homes, [[0, 0]]) == ("x", ["x", "lon"])


def test_ends_that_neither_headings_nor_ids_tell_apart_are_asked_about():
    roads = {"a": list("AABB"), "b": list("ABAB"), "minutes": [0, 9, 2, 0]}
    zones = {"id": ["A", "B"]}
    assert asked(zones, ["A"], ["B"], distances=roads) == ("customer_column", ["a", "b"])


def test_sizes_are_not_set_against_candidates_that_have_none():
    roads = {"customer": ["a"], "R": [1], "S": [2]}
    with pytest.raises(InputError, match="distances has none"):
        market.reply(None, {"id": ["R"], "size": [900]}, distances=roads, rule="huff")


def test_a_matrix_may_hold_the_weights():
    roads = {"customer": ["a", "b"], "demand": [1, 2], "R": [5, 5], "S": [9, 3]}
    found = market.reply(None, ["R"], distances=roads)
    assert (found.value, found.sites[0].id) == (2, "S")
