"""The voronoi routes agree with the commands."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import voronoi
from tests.web.conftest import EXAMPLES
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_same_as_command,
)

SITES = [[0.5, 0.1], [-0.3, 0.2]]
TYPED_SITES = "--site 0.5,0.1 --site=-0.3,0.2"
SOUND = {
    "voronoi/score": {"sites": SITES, "board": "disc", "dragged": [0]},
    "voronoi/sites": {"file": {"text": "x,y\n0,0"}, "board": "disc", "planar": False},
    "voronoi/place": {"point": [0, 0], "beside": [0.5, 0], "board": "disc"},
    "voronoi/move": {"sites": SITES, "players": 3, "rounds": 1, "owners": None, "names": None},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (f"voronoi score {TYPED_SITES}", {"sites": SITES}, "shares"),
        (f"voronoi reply {TYPED_SITES}", {"sites": SITES}, "value site attained"),
        (
            "voronoi solve --players 3 --resolution 5 --board square",
            {"players": 3, "resolution": 5, "board": "square"},
            "sites shares status",
        ),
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
    [
        ("SITES", "voronoi/score", {"sites": SITES}),
        ("SITES", "voronoi/move", {"sites": SITES, "players": 3}),
    ],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


def test_a_dragged_site_stays_on_the_board_and_is_given_in_degrees(api):
    assert api.ask("voronoi/score", sites=[[5, 0]], dragged=[0])["sites"] == [[1, 0]]
    ring = [[10, 50], [12, 50], [12, 51], [10, 51], [10, 50]]
    board = {"text": json.dumps({"type": "Polygon", "coordinates": [ring]})}
    found = api.ask("voronoi/score", board=board, sites=[[0, 0], [1e6, 0]], dragged=[0, 1])
    assert found["sites"] == [
        pytest.approx([11, 50.5], abs=0.01),
        pytest.approx([12, 50.5], abs=0.2),
    ]
    again = api.ask("voronoi/score", board=board, sites=found["sites"])
    assert again["shares"] == found["shares"]


def offered(name):
    page = (EXAMPLES.parent.parent / "pages" / "voronoi.html").read_text(encoding="utf-8")
    [options] = re.findall(f'<select name="{name}">(.*)</select>', page)
    return list(map(int, re.findall(r"\d+", options)))


@pytest.mark.parametrize("rounds", offered("rounds"))
@pytest.mark.parametrize("players", offered("players"))
def test_the_solver_plays_every_game_that_is_offered_to_its_end(api, players, rounds):
    sites = []
    for move in range(players * rounds):
        game = {"players": players, "rounds": rounds, "sites": sites, "time_limit": 0.001}
        found = api.ask("voronoi/move", **game)
        assert found["player"] == move % players
        sites.append(found["site"])
    assert sum(api.ask("voronoi/score", sites=sites)["shares"]) == pytest.approx(1)
    assert "game is over" in api.refusal("voronoi/move", **game)["error"]


def test_a_site_beside_a_rival_takes_all_on_its_side(api):
    near = api.ask("voronoi/place", board="square", point=[0.31, 0.5], beside=[0.3, 0.5])["site"]
    assert voronoi.score([(0.3, 0.5), near], "square").shares == pytest.approx([0.3, 0.7])


@pytest.mark.parametrize("heading", ["name", "pump"])
def test_names_and_owners_reach_the_saved_files(api, cli, among_examples, heading):
    text = f"{heading},x,y,owner\nMill,0.5,0,A\nLost,,,A\nQuay,-0.5,0,B\n"
    (among_examples / "named.csv").write_text(text)
    read = api.ask("voronoi/sites", file={"text": text})
    assert (read["names"], read["owners"]) == (["Mill", "Quay"], ["A", "B"])
    found = api.ask("voronoi/score", **{key: read[key] for key in ("sites", "names", "owners")})
    for ending in (".csv", ".geojson"):
        saved = api.post(f"/api/answers/{found['answer_id']}/file", json={"ending": ending}).content
        for _ in range(2):  # The second run replaces the first one's file.
            assert cli("voronoi", "score", "named.csv", "--out", f"out{ending}", "--json").json
        assert b"Quay" in saved
        assert saved == (among_examples / f"out{ending}").read_bytes()


def test_labels_must_fit_the_sites_and_a_system_is_only_a_code(api):
    assert api.refusal("voronoi/score", sites=SITES, names=["a"])["field"] == "names"
    file = {"text": "x,y\n0,0", "crs": "+init=missing:1"}
    assert "as a code" in api.refusal("voronoi/sites", file=file)["error"]
