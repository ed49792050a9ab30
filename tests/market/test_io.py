"""Files as planners have them, and what is said when they are wrong."""

import contextlib
import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import OutplayError, Source, market
from outplay.market.io import read_market

CUSTOMERS = "id,x,y,weight\n007,0,0,1\n07.0,4,0,20\n7,9,0,300\n"
RIVALS, OWN = "id,x,y\nR,1,0\n", "id,x,y\nS,6.5,0\n"
PAIRS = "007,R,1\n007,S,6\n07.0,R,3\n07.0,S,2\n7,R,8\n7,S,8\n"
ROADS = "customer,site,distance\n" + PAIRS
IN_DEGREES = {"rivals": "id,lon,lat\nR,1,0\n", "own": "id,lon,lat\nS,6.5,0\n"}


def point(x, y, **facts):
    geometry = {"type": "Point", "coordinates": [x, y]}
    return {"type": "Feature", "properties": facts, "geometry": geometry}


def collection(*features, **more):
    return json.dumps({"type": "FeatureCollection", "features": features} | more)


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, command="score", **texts):
        words = []
        for role, text in ({"customers": CUSTOMERS, "rivals": RIVALS, "own": OWN} | texts).items():
            (tmp_path / f"{role}.csv").write_text(text, encoding="utf-8")
            words += [f"--{role}", f"{role}.csv"]
        return cli("market", command, *words, *options, "--json")

    return run


@pytest.mark.parametrize(
    "customers",
    [
        CUSTOMERS,
        "\ufeffOur customers\n\nNAME;Easting;Northing;Population\n"
        "a;0;0;1\nb;4,0;0;20\nc;9;0;300\nTotal;;;321",
        "x\ty\tresidents\n0\t0\t1\n4\t0\t20\n9\t0\t300\n",
        collection(
            point(0, 0, demand=1),
            point(4, 0, demand=20),
            point(9, 0, demand=300),
            crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32610"}},
        ),
    ],
)
def test_customers_in_many_forms(run, customers):
    assert run(customers=customers).json["by_site"] == {"R": 1, "S": 320}


def test_geojson_is_in_degrees(run):
    customers = collection(point(-179.9, 0, pop=5), point(178, 0, pop=1))
    ran = run(customers=customers, rivals="lon,lat\n179,0\n", own=collection(point(179.9, 0)))
    assert ran.json["value"] == 5


@pytest.mark.parametrize(
    "distances",
    [
        ROADS,
        PAIRS,
        ROADS + "7,S,8\n7,unused,1\n",
        "to,from,minutes\n" + PAIRS,
        "customer,S,R\n7,8,8\n007,6,1\n07.0,2,3\n",
        "S,R,customer,remarks\n8,8,7,far\n6,1,007,near\n2,3,07.0,near\n",
        ",007,07.0,7\nR,1,3,8\nS,6,2,8\n",
    ],
)
def test_distances_in_many_forms_with_ids_as_text(run, distances):
    found = run(distances=distances, rivals="id\nR\n", own="S\n").json
    assert found["by_site"] == {"R": 301, "S": 20}


@pytest.mark.parametrize("nothing", ["", "NA", "NaN", "NULL", "<Null>", "inf", "Infinity"])
def test_a_pair_with_no_route_is_out_of_reach(run, nothing):
    for distances in (
        f"from_id,to_id,travel_time\n007,R,{nothing}\n007,S,{nothing}\n07.0,R,3\n07.0,S,2\n"
        f"7,R,{nothing}\n7,S,8\n",
        f"customer,S,R\n7,8,{nothing}\n007,{nothing},{nothing}\n07.0,2,3\n",
    ):
        found = run(distances=distances).json
        assert (found["value"], found["unserved"]) == (320, 1)


def test_a_sparse_table_may_lack_a_customer_but_not_misspell_one(run):
    texts = {"customers": CUSTOMERS + "far,0,0,4000\n", "distances": ROADS}
    run(**texts).refused("'far' is not in")
    assert run("--sparse", **texts).json["unserved"] == 4000
    assert run("--max-distance", 2, **texts).json["unserved"] == 4300
    run("--sparse", distances=ROADS.replace("007", "0007")).refused("'007'", "as text")
    run("--sparse", distances=ROADS.replace("S", "T")).refused("'S' is not in")


def test_a_matrix_with_coordinates_has_no_sites_called_x_and_y():
    roads = {"id": ["a", "b"], "x": [1, 2], "y": [0, 0], "R": [5, 5], "S": [9, 3]}
    found = market.reply(None, ["R"], distances=roads)
    assert (found.value, found.sites[0].id, found.customers()["x"]) == (1, "S", [1, 2])
    assert market.score(None, ["x"], ["y"], distances=roads).by_site == {"x": 0, "y": 2}


def test_sizes_may_be_in_the_table_of_distances(run):
    roads = "zone,store,km,floor\n7,R,2,100\n7,S,2,300\n"
    texts = {"customers": "id,weight\n7,8\n", "distances": roads}
    run("--rule", "huff", **texts).refused("'floor'", "--attractiveness")
    assert run("--rule", "huff", "--attractiveness", "floor", **texts).json["value"] == 6
    run("--rule", "huff", "--attractiveness", "flor", **texts).refused("no column 'flor'")


def test_a_matrix_whose_ids_are_all_numbers(run):
    texts = {"customers": "id,weight\n1,1\n2,20\n3,300\n", "rivals": "id\n1\n", "own": "id\n2\n"}
    assert run(distances=",1,2\n1,1,6\n2,3,2\n3,8,8\n", **texts).json["value"] == 20


def test_options_name_columns(run):
    customers = "e,n,adults,children\n0,0,1,5\n9,0,2,7\n"
    run("--x", "e", "--y", "n", customers=customers).refused("'adults'", "'children'", "--weight")
    assert (
        run("--x", "e", "--y", "n", "--weight", "children", customers=customers).json["value"] == 7
    )


def test_an_unreadable_customer_is_listed_or_refused(run):
    customers = CUSTOMERS + "8,,0,5\n"
    found = run(customers=customers).json
    assert (found["total"], found["rejected"]) == (321, [{"row": 5, "reason": "x is blank"}])
    run("--strict", customers=customers).refused("customers.csv, row 5")


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ({"distances": ROADS.replace("07.0,S,2\n", "")}, ["'07.0' (customers.csv, row 3)", "own"]),
        ({"distances": ROADS.replace("007", "0007")}, ["customers.csv, row 2", "'007'", "as text"]),
        ({"distances": ROADS + "8,R,1\n"}, ["distances.csv, row 8", "'8' is not in customers.csv"]),
        ({"distances": ROADS.replace("S", "T")}, ["own.csv, row 2", "'S' is not in distances.csv"]),
        ({"distances": ROADS + "7,S,9\n"}, ["distances.csv, row 8", "row 7"]),
        ({"distances": ROADS.replace(",6", ",-6")}, ["distances.csv, row 3", "negative"]),
        ({"distances": ROADS.replace(",6", ",far")}, ["distances.csv, row 3", "'far'"]),
        ({"distances": "from,to,km\n007,R,\n007,S,\n"}, ["no distance at all in 'km'"]),
        ({"rivals": collection()}, ["rivals.csv has no features"]),
        ({"customers": CUSTOMERS + "7,1,1,1\n"}, ["customers.csv, row 5", "'7'", "row 4"]),
        ({"rivals": "name\nR\nR\n", "distances": ROADS}, ["rivals.csv, row 3", "'R'"]),
        ({"customers": CUSTOMERS + "8,1,1,-1\n"}, ["customers.csv, row 5", "negative"]),
        ({"customers": CUSTOMERS + "8,nan,1,1\n"}, ["customers.csv, row 5", "nan"]),
        ({"rivals": RIVALS + "Q,,1\n"}, ["rivals.csv, row 3", "blank"]),
        ({"customers": "lon,lat\n1,2\n3,95\n"} | IN_DEGREES, ["customers.csv, row 3", "past 90"]),
        ({"customers": "lon,lat\n1,2\n"}, ["rivals.csv, row 2", "customers.csv, row 2", "degrees"]),
        (
            {"customers": "x,y\n551733,4182786\n", "rivals": "x,y\n-122.41,37.77\n"},
            ["customers.csv, row 2", "rivals.csv, row 2", "degrees"],
        ),
        ({"own": "id\nS\n"}, ["own.csv has no coordinates"]),
        ({"own": collection({"type": "Feature", "geometry": None})}, ["own.csv, row 1"]),
    ],
)  # fmt: skip
def test_bad_input_is_named_with_its_file_and_row(run, texts, words):
    run(**texts).refused(*words)


def test_more_sites_than_candidates(run):
    candidates = "id,x,y\nA,0,1\nB,1,1\n"
    run("--open", 3, command="reply", candidates=candidates).refused("candidates.csv has only 2")
    run("--open", 1, "--answer", 3, command="solve", candidates=candidates).refused("answer is 3")


def test_within_keeps_candidates_to_an_area(run):
    candidates = "id,x,y\nA,0,0\nB,50,50\n"
    area = json.dumps(
        {"type": "Polygon", "coordinates": [[[40, 40], [60, 40], [50, 60], [40, 40]]]}
    )
    assert run("--planar", command="reply", candidates=candidates).json["gain"] == 1
    found = run("--planar", command="reply", candidates=candidates, within=area).json
    assert found["sites"][0]["id"] == "B"


def test_an_area_in_degrees_is_refused_for_customers_in_metres(run):
    ring = [[-122.51, 37.71], [-122.41, 37.71], [-122.41, 37.81], [-122.51, 37.71]]
    area = json.dumps({"type": "Polygon", "coordinates": [ring]})
    ran = run(command="reply", customers="x,y\n551733,4182786\n", within=area)
    ran.refused("within.csv is in degrees", "customers.csv, row 2")


def test_table_map_and_geojson(run, tmp_path):
    outputs = ("--out", "t.csv", "--out", "m.geojson", "--plot", "m.svg")
    ran = run(*outputs, command="reply", rivals="id,x,y\n=$R$<b>,1,0\n")
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [(row["id"], row["before"], row["after"]) for row in rows[:2]] == [
        ("007", "'=$R$<b>", "new 1"),
        ("07.0", "S", "S"),
    ]
    features = json.loads((tmp_path / "m.geojson").read_text())["features"]
    roles = [feature["properties"]["role"] for feature in features]
    assert roles == ["region", "customer", "customer", "customer", "rival", "own", "new"]
    assert features[-1]["geometry"]["coordinates"] == [ran.json["sites"][0][axis] for axis in "xy"]
    assert "<b>" not in (tmp_path / "m.svg").read_text()


def test_a_map_without_coordinates_is_refused_at_once(run):
    run("--plot", "m.png", customers="id\n007\n07.0\n7\n", distances=ROADS).refused("coordinates")


WORDS = ["id", "x", "y", "lon", "lat", "weight", "site", "customer", "distance", "demand", "name"]
cells = st.sampled_from(["", "a", "b", "0", "1", "2", "-1", "95", "1e300", "nan", "1.5"])
tables = st.lists(st.sampled_from(WORDS), max_size=4, unique=True).flatmap(
    lambda header: st.lists(st.lists(cells, min_size=len(header), max_size=4), max_size=4).map(
        lambda rows: "\n".join(",".join(row) for row in [header, *rows])
    )
)
KEYS = ["type", "features", "geometry", "coordinates", "properties", "id", "crs", "geometries"]
values = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["Point", "Feature", "MultiPoint"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)
points = st.builds(lambda x, y, w: collection(point(x, y, weight=w, id=x)), values, values, values)
texts = tables | points | st.dictionaries(st.sampled_from(KEYS), values).map(json.dumps)


@pytest.mark.parametrize("role", ["customers", "rivals", "distances"])
@given(texts, st.booleans())
def test_fuzz_only_our_error_comes_out_of_any_file(role, text, by_road):
    files = {"customers": CUSTOMERS, "rivals": RIVALS} | ({"distances": ROADS} if by_road else {})
    sources = {name: Source.from_text(text) for name, text in (files | {role: text}).items()}
    with contextlib.suppress(OutplayError):
        found = market.score(read_market(**sources))
        assert sum(found.by_site.values()) == pytest.approx(found.total)
