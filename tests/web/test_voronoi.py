"""The voronoi routes agree with the commands, and the page works in a real browser."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.pages import drag, expect, press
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
    ("limit", "route", "asked"), [("SITES", "voronoi/score", {"sites": SITES})]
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


def test_voronoi_shares_follow_the_sites(visit, run_shown):
    page = visit("/voronoi")
    shares = page.locator("#shares .number")
    expect(shares).to_have_text(["37.50%", "25.00%", "37.50%"])
    press(page, "Best reply")
    expect(page.locator("#explore dd")).to_have_text("28.686%")
    assert run_shown(page.locator("#explore"))["value"] == pytest.approx(0.28686, abs=1e-5)
    press(page, "Place it")
    expect(shares.nth(3)).to_have_text("28.69%")
    page.get_by_label("Heat map").check()
    expect(page.locator("#heat-key")).to_contain_text("A newcomer gets")
    drag(page, page.locator(".site").first, 400, -400)
    expect(page.locator("#stage code")).to_contain_text("--site 0.707,0.707")
    page.locator(".site").nth(1).press("ArrowDown")
    expect(page.locator("#stage code")).to_contain_text("-0.424,0.384")
    page.locator(".site").nth(2).press("Delete")
    expect(shares).to_have_count(3)
    page.get_by_label("Board", exact=True).first.select_option("file")
    expect(page.locator("#stage code")).to_contain_text("--board island.geojson --planar")
    expect(shares).to_have_text([f"{x:.2%}" for x in run_shown(page.locator("#stage"))["shares"]])


def test_voronoi_against_the_solver(visit):
    page = visit("/voronoi")
    expect(page.locator(".site")).to_have_count(3)
    page.get_by_role("tab", name="Play").click()
    page.locator("#play [name=players]").select_option("2")
    expect(page.locator("#play .answer")).to_contain_text("Your turn")
    page.locator("#board .ground").click(position={"x": 150, "y": 200})
    expect(page.locator("#play .answer")).to_contain_text("The solver wins.")
    page.locator("#play [name=seat]").select_option("1")
    expect(page.locator("#play .answer")).to_contain_text("Your turn")
    expect(page.locator("#shares .name")).to_have_text(["Solver 1"])


def test_doubtful_columns_are_offered_as_buttons(visit):
    page = visit("/voronoi", expects=[400])
    page.get_by_text("Sites from a table").click()
    page.locator("#sites textarea").fill("up,across\n0,-0.5\n0,0.5\n")
    page.locator("#sites .choices").get_by_role("button", name="across").click()
    expect(page.locator("#shares .number")).to_have_text(["50.00%", "50.00%"])
    expect(page.locator("#rejected")).to_contain_text("x 'across'; y 'up'")
