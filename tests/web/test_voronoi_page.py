"""The Voronoi page in a real browser."""

import json

import pytest

from outplay import InputError, voronoi
from tests.web.conftest import MARKUP
from tests.web.pages import (
    assert_markup_is_text,
    downloaded,
    drag,
    drop,
    expect,
    press,
    saved_json,
    wander,
)

SHOPS = f"name,lon,lat,owner\nMill,10.5,50.5,Acorn\n{MARKUP},11.5,50.2,Birch\nQuay,11,50.8,Acorn\n"
PLACES = [[10.5, 50.5], [11.5, 50.2], [11, 50.8]]


def county(east):
    ring = [[10, 50], [east, 50], [east, 51], [10, 51], [10, 50]]
    return {"type": "Polygon", "coordinates": [ring]}


def opened(visit, **options):
    page = visit("/voronoi", **options)
    expect(page.locator(".site")).to_have_count(3)
    return page


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def shows(page, shares):
    rows = page.get_by_role("group", name="Sites", exact=True).locator(".number")
    expect(rows).to_have_text([f"{share:.2%}" for share in shares])


def test_shares_follow_the_sites_and_a_reply_can_be_taken_away(visit, run_shown):
    page = opened(visit)
    shows(page, [0.375, 0.25, 0.375])
    press(page, "Best reply")
    expect(page.locator("#explore dd")).to_have_text("28.686%")
    assert run_shown(page.locator("#explore"))["value"] == pytest.approx(0.28686, abs=1e-5)
    assert downloaded(page, "Save reply as SVG").startswith(b"<?xml")
    assert len(json.loads(downloaded(page, "Save reply as GeoJSON"))["features"]) == 8
    press(page, "Place it")
    expect(page.locator("#shares .number").nth(3)).to_have_text("28.69%")
    assert saved_json(page, "reply") is None
    page.get_by_label("Heat map").check()
    expect(page.locator("#heat-key")).to_contain_text("A newcomer gets")
    drag(page, page.locator(".site").first, 400, -400)
    expect(page.locator("#stage code")).to_contain_text("--site 0.70")
    page.locator(".site").nth(1).press("ArrowDown")
    expect(page.locator("#stage code")).to_contain_text("-0.424,0.384")
    for _ in range(3):  # A held key.
        page.keyboard.down("Delete")
    page.keyboard.up("Delete")
    expect(page.locator("#shares .name")).to_have_text(["Site 0", "Site 1", "Site 2"])
    press(page, "Undo removing Site 1")
    expect(page.locator(".site")).to_have_count(4)
    press(page, "Redo removing Site 1")
    page.get_by_role("button", name="Add a site").dblclick()
    expect(page.locator(".site").nth(3)).to_be_focused()
    page.get_by_label("Owner", exact=True).fill("Me")
    expect(page.locator("#shares .name").last).to_have_text("Site 3 · Me")
    shows(page, run_shown(page.locator("#stage"))["shares"])


def test_sites_keep_their_coordinates_names_and_owners(visit):
    page = opened(visit, expects=[400])
    drop(page, "file", "shops.csv", SHOPS)
    expect(page.locator("#sites .error")).to_contain_text("off the board")
    expect(page.locator(".site")).to_have_count(0)
    assert saved_json(page, "shares") is None
    page.get_by_label("Board", exact=True).select_option("file")
    for east, flat in ((12, False), (13, False), (13, True)):
        drop(page, "board", "county.geojson", json.dumps(county(east)))
        page.get_by_label("Flat, not").set_checked(flat)
        shows(page, voronoi.score(PLACES, voronoi.as_board(county(east), planar=flat)).shares)
    assert_markup_is_text(page, "#shares")
    page.get_by_label("x or longitude").fill("east")
    expect(page.locator("#editor .error")).to_contain_text("number")
    expect(page.get_by_label("x or longitude")).to_have_value("east")
    assert saved_json(page, "shares") is None
    page.get_by_label("x or longitude").fill("10.25")
    page.get_by_label("Flat, not").uncheck()
    page.get_by_role("tab", name="Reply").press("ArrowRight")
    expect(page.locator("#play .answer")).to_contain_text("Your turn")
    page.reload()
    expect(page.locator("#play .answer")).to_contain_text("Your turn")
    tab(page, "Reply")
    moved = [[10.25, 50.5], *PLACES[1:]]
    shows(page, voronoi.score(moved, county(13)).shares)
    saved = saved_json(page, "shares")
    assert (saved["sites"], saved["names"][2], saved["owners"][2]) == (moved, "Quay", "Acorn")
    page.get_by_label("For the owner").fill("Birch")
    press(page, "Best reply")
    best = voronoi.reply(moved, county(13), owners=saved["owners"], owner="Birch")
    expect(page.locator("#explore dd").first).to_have_text(f"{best.value:.3%}")
    press(page, "Go back to the file’s")
    expect(page.get_by_label("x or longitude")).to_have_value("10.5")


def test_a_game_by_mouse_and_keyboard_outlasts_a_failed_request(visit):
    page = opened(visit, expects=["ERR_FAILED"])
    failures = ["failed"]
    page.route(
        "**/voronoi/move", lambda it: it.abort(failures.pop()) if failures else it.continue_()
    )
    said = page.locator("#play .answer")
    tab(page, "Play")
    page.get_by_label("The solver thinks").select_option("0.1")
    page.locator("#play [name=players]").select_option("2")
    expect(said).to_contain_text("Your turn")
    page.locator("#board .ground").dblclick(position={"x": 150, "y": 200})
    expect(said).to_contain_text("The solver wins.")
    assert not failures
    page.get_by_label("Your turn").select_option("1")
    for by_keyboard in (False, True):
        expect(page.locator("#shares .name")).to_have_text(["Move 1 · Solver 1"])
        if by_keyboard:
            for key in ("n", "ArrowLeft", "Enter"):
                page.locator(".cross").press(key)
        else:
            page.locator("#board").scroll_into_view_if_needed()
            box = page.locator(".site .dot").bounding_box()
            page.mouse.click(box["x"] + 3, box["y"] + box["height"] / 2)
        expect(said).to_contain_text("Your share")
        rival, own = saved_json(page, "shares")["sites"]
        assert own[0] < rival[0]
        assert own == pytest.approx(rival, abs=1e-6)
        press(page, "New game")


def test_optimal_play_is_checked_and_leaves_the_sites_alone(visit):
    page = opened(visit)
    tab(page, "Solve")
    press(page, "Find optimal play")
    expect(page.locator("#solve dd")).to_have_text("17.602%")
    expect(page.locator(".site")).to_have_count(4)
    page.locator("#solve [name=players]").fill("2")
    expect(page.locator("#solve .answer")).to_have_attribute("data-void", "")
    assert saved_json(page, "play") is None
    shows(page, [0.375, 0.25, 0.375])
    page.locator("#solve [name=players]").fill("4")
    page.get_by_label("All conspire").uncheck()
    page.get_by_label("My sites are").check()
    press(page, "Find optimal play")
    expect(page.locator("#solve tr").last).to_have_text("Player 428.686%")
    page.locator("#solve").get_by_role("button", name="Check the proof").click()
    expect(page.locator("#solve .verdict")).to_contain_text("Proved")
    page.get_by_label("My sites are").uncheck()
    page.locator("#solve [name=time_limit]").fill("0.5")
    press(page, "Find optimal play")
    expect(page.locator("#solve .status")).to_contain_text("heuristic")
    expect(page.locator("#solve th").last).to_have_text("Regret")
    shows(page, saved_json(page, "play")["shares"])


def test_doubtful_columns_are_offered_as_buttons(visit):
    page = opened(visit, expects=[400])
    page.locator("#sites textarea").fill("up,across\n0,-0.5\n0,0.5\n")
    page.locator("#sites .choices").get_by_role("button", name="across").click()
    shows(page, [0.5, 0.5])
    expect(page.locator("#sites-read")).to_contain_text("x 'across'; y 'up'")


def test_whatever_can_be_saved_answers_the_inputs_on_screen(visit):
    page = opened(visit, expects=[400])
    text, shape = page.locator("#sites textarea"), page.get_by_label("Board", exact=True)
    tables = ["x,y\n0.1,0.2\n0.6,0.3", "x,y\n-0.5,0\n0.2,0.2\n0,0.7", "x,y\n0.9,0.9", "x,y\n7,7"]
    text.fill(tables[0])
    saves = []

    def agrees():
        sites = [list(map(float, row.split(","))) for row in text.input_value().split()[1:]]
        try:
            shares = voronoi.score(sites, shape.input_value()).shares
        except InputError:
            assert saved_json(page, "shares") is saved_json(page, "reply") is None
            return
        early = saved_json(page, "shares")
        shows(page, shares)
        assert (early or saved_json(page, "shares"))["shares"] == list(shares)
        if reply := saved_json(page, "reply"):
            saves.append(reply)
            assert reply["value"] == pytest.approx(voronoi.reply(sites, shape.input_value()).value)

    def ask(_):
        press(page, "Best reply")
        if page.locator(".site").count():
            expect(page.locator("#explore .answer:not([data-stale]) dd")).to_be_visible()

    def visit_play(_):
        tab(page, "Play")
        tab(page, "Reply")

    steps = [
        lambda rng: text.fill(rng.choice(tables)),
        lambda rng: shape.select_option(rng.choice(["disc", "square"])),
        ask,
        visit_play,
    ]
    wander(page, steps, agrees, ready="#board:not([data-stale]) .ground[d]", count=14, seed=1)
    assert saves
