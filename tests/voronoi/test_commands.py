import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from outplay import voronoi
from outplay.core.errors import OutplayError
from outplay.files.source import Source
from outplay.voronoi.io import parse_site, read_sites

SQUARE = voronoi.as_board("square")
PAIR = ["--site", "0.2,0.5", "--site", "3/5,0.5", "--board", "square"]


@pytest.fixture
def island(examples):
    return [examples / "voronoi" / "shops.csv", "--board", examples / "voronoi" / "island.geojson"]


def test_score_takes_typed_sites(cli):
    assert cli("voronoi", "score", *PAIR, "--json").json["shares"] == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.2,0.5\n0.6,0.5\n",
        "0.2,0.5\n0.6,0.5\n",
        "Shops\n\nName;Y;X\nA;0,5;0,2\nB;0,5;0,6\n",
        "\ufeffid\tX\tY\r\n1\t0.2\t0.5\r\n\r\n2\t0.6\t0.5\r\n",
    ],
)
def test_tables_as_people_save_them(cli, text):
    ran = cli("voronoi", "score", "-", "--board", "square", "--json", stdin=text.encode())
    assert ran.json["shares"] == pytest.approx([0.4, 0.6])


def test_merged_owner_cells_hold_their_owner_throughout(cli):
    found = cli("voronoi", "score", Path(__file__).with_name("merged_owner.xlsx"), "--json").json
    assert found["totals"] == pytest.approx({"Acorn": 0.5206, "Birch": 0.4794}, abs=5e-5)
    assert found["read"].items() >= {"x": "x", "y": "y", "owner": "owner"}.items()


@pytest.mark.parametrize(
    ("rule", "totals"),
    [("above", {"a": 0.7, "b": 0.3}), ("separate", {"a": 0.3, "(site 1)": 0.4, "b": 0.3})],
)
def test_columns_and_blank_owners_are_read_as_the_user_says(cli, rule, totals):
    text = "who,up,across,size\na,0.5,0.1,7\n,0.5,0.5,9\nb,0.5,0.9,8\n"
    said = ["--x", "across", "--y", "up", "--owner-column", "who", "--blank-owners", rule]
    found = cli("voronoi", "score", "-", "--board", "square", *said, "--json", stdin=text).json
    assert found["totals"] == pytest.approx(totals)
    chosen = {"x": "across", "y": "up", "owner": "who"}
    assert found["read"] == chosen | {"blank_owners": rule, "unused": ["size"]}


def test_the_board_decides_between_degrees_and_flat_coordinates(cli, island):
    arguments, text = ("voronoi", "score", "-", "--json"), "x,y,lon,lat\n0.1,0.2,-30.35,44.88\n"
    assert cli(*arguments, stdin=text).json["sites"] == [[0.1, 0.2]]
    assert cli(*arguments, *island[1:], stdin=text).json["sites"] == [[-30.35, 44.88]]


@pytest.mark.parametrize("name", ["a.csv", "a.geojson"])
def test_only_an_earlier_output_is_replaced(cli, tmp_path, name):
    file = tmp_path / name
    assert [cli("voronoi", "score", *PAIR, "--out", file).status for _ in range(2)] == [0, 0]
    file.write_text("x,y,owner\n0,0,a\n")
    cli("voronoi", "score", *PAIR, "--out", file).refused("--replace")
    assert file.read_text() == "x,y,owner\n0,0,a\n"


def test_unusable_rows_are_listed(cli):
    arguments, text = ("voronoi", "score", "-", "--json"), "x,y\n0,0\n0.1,\n0.5,0\n"
    assert cli(*arguments, stdin=text).json["rejected"] == [{"row": 3, "reason": "y is blank"}]
    cli(*arguments, "--strict", stdin=text).refused("row 3")


@pytest.mark.parametrize(
    ("arguments", "stdin", "words"),
    [
        (["score"], None, ["no sites"]),
        (["score", "--site", "2,0"], None, ["(2, 0)", "off the board"]),
        (["score", "--site", "nan,0"], None, ["nan", "not a number"]),
        (["score", "--site", "0,1,0,2"], None, ["X,Y"]),
        (["score", "-"], "x,y\n0,0\n1,1\n", ["row 3", "off the board"]),
        (["score", "-"], "x,y\n0,0\nNaN,0\n", ["row 3", "NaN"]),
        (["score", "-"], "a,b\n0,0\n", ["'a'", "'b'", "--x"]),
        (["score", "-"], "x,easting,y\n0,1,0\n", ["'easting'", "--x"]),
        (["score", "-"], '{"type": "LineString", "coordinates": [[0,0],[1,0]]}', ["is a line"]),
        (["score", "-", "--y", "x"], "x,y\n0,0\n", ["different columns"]),
        (["score", "-"], "x,y,team,brand\n0,0,a,b\n", ["'team'", "'brand'", "--owner-column"]),
        (["score", "-"], "x,y,who\n0,0,a\n0,1,b\n1,0,a\n", ["'who'", "--owner-column none"]),
        (["score", "-"], "x,y,owner\n0,0,a\n0,1,\n", ["row 3", "--blank-owners above"]),
        (["score", "--site", "0,0", "--board", "round"], None, ["disc, square"]),
        (["reply", "--site", "0,0", "--owner", "Acorn"], None, ["no site belongs to 'Acorn'"]),
        (["solve", "--players", "0"], None, ["--players"]),
        (["solve", "--players", "3", "--site", "0,0,a", "--site", "0.5,0,a"], None, ["order"]),
    ],
)
def test_bad_input_is_named(cli, arguments, stdin, words):
    cli("voronoi", *arguments, stdin=stdin).refused(*words)


def test_a_reply_names_its_rival_and_direction(cli):
    found = cli("voronoi", "reply", "--site", "0.5,0", "--json").json
    assert (found["attained"], found["beside"], found["status"]) == (False, 0, "optimal")
    assert found["direction"] == pytest.approx([-1, 0], abs=1e-8)


def test_answers_on_a_map_are_in_degrees(cli, island, tmp_path):
    file = tmp_path / "cells.geojson"
    found = cli("voronoi", "reply", *island, "--owner", "Acorn", "--out", file, "--json").json
    features = json.loads(file.read_text())["features"]
    cells = [feature for feature in features if feature["properties"]["kind"] == "cell"]
    shapes = [shapely.geometry.shape(cell["geometry"]) for cell in cells]
    assert shapes[-1].distance(shapely.Point(found["site"])) < 1e-6
    acorn = sum(c["properties"]["share"] for c in cells if c["properties"]["owner"] == "Acorn")
    assert acorn == pytest.approx(found["value"], abs=1e-9)
    areas = shapely.area(shapes)
    assert areas / areas.sum() == pytest.approx([c["properties"]["share"] for c in cells], abs=2e-3)


@pytest.mark.parametrize(
    "arguments",
    [
        ["score"],
        ["reply", "--owner", "Acorn"],
        ["solve", "--players", "2", "--rounds", "3", "--resolution", "6"],
    ],
)
def test_every_answer_is_drawn_saved_and_checked(cli, island, tmp_path, arguments):
    files = [
        "--plot",
        tmp_path / "a.svg",
        "--out",
        tmp_path / "a.json",
        "--out",
        tmp_path / "a.csv",
    ]
    assert cli("voronoi", *arguments, *island, *files).status == 0
    assert "Acorn" in (tmp_path / "a.svg").read_text()
    assert cli("check", tmp_path / "a.json").status == 0
    again = cli("voronoi", "score", tmp_path / "a.csv", *island[1:], "--json").json
    assert sum(again["shares"]) == pytest.approx(1)


def test_a_conspiracy_is_drawn_saved_and_checked(cli, tmp_path):
    files = ["--out", tmp_path / "proof.json", "--plot", tmp_path / "a.png"]
    found = cli("voronoi", "solve", "--players", "3", "--conspire", *files, "--json").json
    assert (len(found["sites"]), found["status"], "proof" in found) == (2, "optimal", False)
    assert "every placement leaves" in " ".join(cli("check", files[1], "--json").json["verified"])


def test_many_sites_are_checked(cli, tmp_path):
    sites = np.random.default_rng(2).random((300, 2)) ** 3
    text = "x,y\n" + "\n".join(f"{x},{y}" for x, y in sites)
    cli("voronoi", "score", "-", "--board", "square", "--out", tmp_path / "a.json", stdin=text)
    assert cli("check", tmp_path / "a.json").status == 0


@given(st.text("0123456789.,;/ ()-ea", max_size=12))
def test_fuzzed_typed_sites_give_a_site_or_our_error(text):
    with suppress(OutplayError):
        assert SQUARE.admits(parse_site(text, SQUARE).points).tolist() == [True]


@given(st.sampled_from(["", "x,y\n", "x;y;owner\n"]), st.text('01.,;\n -enaé"', max_size=30))
def test_fuzzed_tables_give_sites_or_our_error(header, text):
    with suppress(OutplayError):
        assert SQUARE.admits(read_sites(Source.from_text(header + text), SQUARE).points).all()
