"""The market routes agree with the commands, and keep their guards."""

import io
import zipfile
from pathlib import Path

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from outplay.errors import Limit
from outplay.web.routes import market as routes
from tests.web.conftest import example
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_same_as_command,
)

LAYERS = Path(__file__).parents[2] / "examples" / "market" / "layers"
TOWN = {role: example(f"{role}.csv") for role in ("customers", "rivals")}
LOTS = TOWN | {"candidates": example("candidates.csv")}
TYPED_TOWN = "--customers customers.csv --rivals rivals.csv"
SOUND = {
    "market/score": TOWN
    | {"own": None, "columns": {}, "distances": None, "crs": None}
    | {"streets": None, "rule": "huff", "decay": 2, "max_distance": None},
    "market/fit": {"flows": example("survey.csv"), "flow": None, "method": "mci", "columns": {}},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            f"market score {TYPED_TOWN} --own candidates.csv",
            TOWN | {"own": example("candidates.csv")},
            "value total by_site",
        ),
        (
            f"market reply {TYPED_TOWN} --candidates candidates.csv --open 2",
            LOTS | {"open": 2},
            "value status total sites",
        ),
        (
            f"market solve {TYPED_TOWN} --candidates candidates.csv --open 1 --answer 1",
            LOTS | {"open": 1, "answer": 1},
            "value status sites answer ignoring",
        ),
        (
            f"market reply {TYPED_TOWN} --candidates candidates.csv --rule huff --decay 1.5",
            LOTS | {"rule": "huff", "decay": "1.5"},
            "value status sites huff",
        ),
        ("market fit survey.csv", {"flows": example("survey.csv")}, "decay size_power intervals"),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize("route", SOUND)
@given(data=st.data(), value=ODD)
def test_fuzzed_requests_are_answered_or_refused(api, route, data, value):
    key = data.draw(st.sampled_from(sorted(SOUND[route])))
    assert_no_fault(api, route, SOUND[route] | {key: value})


@pytest.mark.parametrize(
    ("limit", "route", "asked"),
    [("CUSTOMERS", "market/score", TOWN), ("MARKET_SITES", "market/score", TOWN)],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    unread = asked | {"max_distance": 1234}  # What was read before is remembered.
    assert_capped(api, monkeypatch, limit, route, unread)


def test_a_survey_is_capped(api, monkeypatch):
    monkeypatch.setattr(routes.limits, "FLOWS", Limit("things", 1))
    assert "too many things" in api.refusal("market/fit", flows=example("survey.csv"))["error"]


def test_a_map_in_degrees_keeps_true_proportions(api):
    customers = {"text": "id,lon,lat\na,179.9,60\nb,-179.9,60\nc,179.9,60.1"}
    found = api.ask("market/reply", customers=customers, rivals={"text": "id,lon,lat\nr,179,60"})
    (west, south), (east, _), (_, north) = found["map"]["points"]
    assert east - west == pytest.approx(north - south, rel=0.01)
    assert found["map"]["holders"] == [1, 1, 1] and found["map"]["regions"]


def held(api, name, data):
    return {"id": api.post("/api/files", content=data).json()["id"], "name": name}


def tracts_without(ending):
    zipped = io.BytesIO()
    with zipfile.ZipFile(LAYERS / "tracts.zip") as whole, zipfile.ZipFile(zipped, "w") as part:
        for name in whole.namelist():
            if not name.endswith(ending):
                part.writestr(name, whole.read(name))
    return zipped.getvalue()


def test_a_map_has_zones_with_their_holes_and_trade_areas(api):
    ring = "(0 0,900 0,900 900,0 900,0 0),(300 300,600 300,600 600,300 600,300 300)"
    beside = "(900 0,1800 0,1800 900,900 900,900 0)"
    zones = f'id,WKT\nA,"POLYGON({ring})"\nB,"POLYGON({beside})"\nC,POINT(2000 0)\n'
    asked = {"customers": {"text": zones}, "rivals": {"text": "id,x,y\nR,450,1450"}}
    drawn = api.ask("market/score", **asked)["map"]
    assert list(map(len, drawn["zones"])) == [2, 1, 0]
    assert [shapely.Polygon(ring).area for ring in drawn["trade_areas"]] == [1800 * 900, 300 * 300]
    own = {"text": "id,x,y\nO,450,950"}
    shares = api.ask("market/score", **asked, own=own, rule="huff")["map"]["shares"]
    assert shares[0] == pytest.approx(0.8)


def test_a_table_of_distances_alone_gives_no_map(api):
    roads = {"text": "customer,site,distance\na,S,1\na,T,2\nb,S,4\nb,T,3\nc,S,5\nc,T,4"}
    found = api.ask("market/reply", distances=roads, rivals={"text": "id\nS"})
    assert (found["value"], found["map"]) == (2, None)


def test_an_upload_never_reaches_the_files_beside_its_name(api, tmp_path):
    with zipfile.ZipFile(LAYERS / "tracts.zip") as whole:
        whole.extractall(tmp_path)
    lone = held(api, str(tmp_path / "tracts.shp"), (tmp_path / "tracts.shp").read_bytes())
    refused = api.refusal("market/score", **TOWN | {"customers": lone})
    assert "lacks its .shx" in refused["error"] and refused["field"] == "customers"


def test_a_zip_is_capped_once_unpacked(api, monkeypatch):
    monkeypatch.setattr("outplay.files.drivers.UNZIPPED_BYTES", Limit("things", 100))
    zipped = held(api, "large.zip", tracts_without(".cpg"))
    assert "too many things" in api.refusal("market/score", **TOWN | {"customers": zipped})["error"]


@pytest.mark.parametrize("form", ["+init={}:1", "+proj=utm +zone=32 +nadgrids={}", "{}"])
def test_a_coordinate_system_names_no_file(api, tmp_path, form):
    rivals = TOWN["rivals"] | {"crs": form.format(tmp_path / "grid")}
    refused = api.refusal("market/score", **TOWN | {"rivals": rivals})
    assert "as a code" in refused["error"] and refused["field"] == "rivals"


def test_each_file_has_its_own_system_and_columns(api, cli, tmp_path):
    """The rival is 1 km east of A on the ground, and our shop 1 km east of B."""
    files = {
        "customers": ("id,x,y,weight\nA,500000,6100000,3\nB,510000,6100000,5", "crs=EPSG:25832"),
        "rivals": ("shop,street,E,N\nR,High,9.0157,55.0468", "crs=EPSG:4326 site_id=shop x=E y=N"),
        "own": ("a,b,x,y\nP,Q,511000,6100000", "crs=EPSG:25832 site_id=b"),
    }
    asked, options = {}, []
    for role, (text, settings) in files.items():
        (tmp_path / f"{role}.csv").write_text(text)
        asked[role] = {"text": text} | dict(each.split("=") for each in settings.split())
        options += [f"--{role}={tmp_path / role}.csv"]
        options += [f"--per-file={role}.{each}" for each in settings.split()]
    assert api.ask("market/score", **asked)["by_site"] == {"R": 3, "Q": 5}
    assert cli("market", "score", *options, "--json").json["by_site"] == {"R": 3, "Q": 5}
    cli("market", "score", *options, "--per-file=new.x=E").refused("FILE.OPTION=VALUE")
    cli("market", "score", *options, "--per-file=own.x=E").refused("own.csv", "'E'")
