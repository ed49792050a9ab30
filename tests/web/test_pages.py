"""Each page's main path in a real browser. The command that a page shows must agree with it."""

import re

import pytest

from outplay.web.limits import SEARCHES
from outplay.web.site import PAGES
from tests.web.conftest import EXAMPLES, MARKUP

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

READY = {
    "puzzles": ".puzzle table",
    "voronoi": ".site",
    "tournament": "#compare .bars",
    "blotto": "#rank dd",
    "guess": "#winners .chart rect",
    "grid": ".clash",
    "market": "#map .marker",
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drag(page, handle, across, down):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=4)
    page.mouse.up()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def drop(page, field, name, text):
    transfer = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [name, text],
    )
    page.dispatch_event(f"[data-field~={field}]", "drop", {"dataTransfer": transfer})


def assert_markup_is_text(page, place):
    expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_on_an_example_and_fits_a_phone(visit, name):
    page = visit("/" if name == "puzzles" else f"/{name}")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(READY[name]).first).to_be_visible()
    expect(page.locator(".command:visible").first).to_contain_text(f"outplay {name}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    unnamed = """[...document.querySelectorAll("input, select, textarea, button")].filter(
        (control) => control.checkVisibility() && !control.labels.length && !control.ariaLabel
            && !(control.matches("button") && control.textContent.trim()))"""
    assert page.evaluate(f"{unnamed}.map((control) => control.outerHTML)") == []


def test_puzzles(visit):
    page = visit("/")
    expect(page.locator("#tournament tr", has_text="38/81")).to_contain_text("confirmed")
    expect(page.locator("#voronoi tr", has_text="0.176023")).to_contain_text("corrected")
    expect(page.locator(".puzzle img")).to_have_count(5)
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    press(page, "Switch between light and dark")
    page.get_by_role("link", name="Drag the points").click()
    expect(page.locator(".site")).to_have_count(3)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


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


def test_a_stopped_search_leaves_the_best_so_far(visit):
    page = visit("/voronoi")
    expect(page.locator(".site")).to_have_count(3)
    page.get_by_role("tab", name="Solve").click()
    page.locator("#solve [name=players]").fill("6")
    press(page, "Find optimal play")
    expect(page.locator(".progress")).to_contain_text("at most")
    press(page, "Stop")
    expect(page.locator("#solve .status")).to_contain_text("Stopped, with the best so far.")
    expect(page.locator(".site")).to_have_count(6)


def start_event(page, name, players, games):
    expect(page.get_by_role("textbox", name="The players")).not_to_be_empty()
    page.get_by_role("textbox", name="The players").fill("\n".join(players))
    page.locator("#plan [name=games]").fill(str(games))
    page.locator("[name=event]").fill(name)
    press(page, "Start the event")
    expect(page.locator("#played")).to_contain_text(f"0 of {games}")


def test_an_event_from_start_to_champion(visit, run_shown):
    page = visit("/tournament")
    start_event(page, "club night", [MARKUP, "O’Neil's", "10", "Owls"], 3)
    assert_markup_is_text(page, "#chances")
    page.locator(".match button").first.click()
    expect(page.locator("#played")).to_contain_text("1 of 3")
    press(page, "Undo")
    for played in range(3):
        expect(page.locator("#played")).to_contain_text(f"{played} of 3")
        page.locator(".match button").first.press("Enter")
    expect(page.locator("#next dt")).to_have_text("Champion")
    page.reload()
    expect(page.locator("#history li")).to_have_count(3)
    expect(page.locator("#next dd")).to_have_text(run_shown(page.locator("#play"))["champion"])


def test_two_tabs_do_not_overwrite_each_other(visit):
    first = visit("/tournament")
    start_event(first, "two tabs", "ABCD", 5)
    second = visit("/tournament?event=two+tabs", expects=[409])
    expect(second.locator("#events")).to_contain_text("two tabs")
    second.route("**/tournament/events", lambda _: None)  # It hears of no change in time.
    first.locator(".match button").first.click()
    expect(first.locator("#played")).to_contain_text("1 of 5")
    second.locator(".match button").last.click()
    expect(second.locator("#play .error")).to_contain_text("the event has changed")
    expect(second.locator("#history li")).to_have_text(
        first.locator("#history li").all_inner_texts()
    )
    second.locator(".match button").last.click()
    expect(first.locator("#played")).to_contain_text("2 of 5")


def test_stepping_through_the_best_schedule(visit, run_shown):
    page = visit("/tournament?tab=stepping")
    expect(page.locator("#solve .answer")).to_contain_text("1496/3645")
    assert run_shown(page.locator("#solve"))["exact"] == "1496/3645"
    while page.locator("#step button").count():
        page.locator("#step button").first.press("Enter")
    expect(page.locator("#step dt")).to_have_text("Champion")
    press(page, "Back")
    expect(page.locator("#step button")).to_have_count(2)


def test_blotto_against_a_field(visit, run_shown):
    page = visit("/blotto")
    rank = page.locator("#rank dd").first
    expect(rank).to_have_text("280th")
    drag(page, page.get_by_role("slider").nth(4), 0, -10)
    expect(rank).not_to_have_text("280th")
    page.get_by_role("slider").first.press("ArrowUp")
    army = page.get_by_label("Your army, exactly").input_value()
    assert sum(map(int, army.split(","))) == 100
    expect(page.locator("#challenge code")).to_contain_text(army)
    shown = run_shown(page.locator("#challenge"))["challenger"]["rank"]
    expect(rank).to_have_text(re.compile(rf"^{shown}\D"))

    rows = (EXAMPLES / "entries.csv").read_text().splitlines()[:30]
    drop(page, "field", "few.csv", "\n".join([*rows, MARKUP + ",10" * 10, "short" + ",1" * 10]))
    assert_markup_is_text(page, "#standings")
    expect(page.locator("#rejected")).to_contain_text("Row 32: adds up to 10, not 100")
    assert downloaded(page, "Save as CSV").startswith(b"rank,")
    press(page, "Best reply")
    expect(page.locator("#reply .status")).to_contain_text("optimal")
    press(page, "Deploy it")
    expect(rank).to_have_text("1st")
    press(page, f"Face {MARKUP}")
    assert_markup_is_text(page, "#rank")


def test_blotto_against_the_equilibrium(visit):
    page = visit("/blotto?tab=duel")
    press(page, "Play a match")
    expect(page.locator("#tally dd").first).to_contain_text(" to ")
    expect(page.locator("#solve dd")).to_have_text("0")
    assert sum(map(int, page.locator("#tally dd").all_inner_texts()[1:4])) == 1


def test_guess_report(visit, run_shown):
    page = visit("/guess")
    expect(page.locator("#depth .bars li")).to_have_count(6)
    expect(page.locator("#theory")).to_contain_text("equilibrium")
    expect(page.locator(".winner dd")).to_contain_text(run_shown(page)["names"][0])
    page.get_by_role("textbox", name="The answers").fill(f"name,guess\n{MARKUP},30\nB,50\nC,60\n")
    assert_markup_is_text(page, ".winner")
    assert b"&lt;img src=x" in downloaded(page, "Save the report")
    press(page, "Present")
    expect(page.locator("#report:fullscreen")).to_be_visible()


def test_an_error_stands_beside_its_field_and_what_was_typed_stays(visit):
    page = visit("/guess", expects=[400])
    expect(page.locator(".winner")).to_be_visible()
    factor = page.get_by_label("Factor")
    factor.fill(MARKUP)
    factor.press("Enter")
    expect(factor).to_have_accessible_description(f"factor: '{MARKUP}' is not a number")
    expect(factor).to_have_value(MARKUP)
    factor.fill("1/2")
    factor.press("Enter")
    expect(page.locator(".error")).to_have_count(0)


def test_a_file_that_the_server_lost_is_sent_again(visit):
    page = visit("/guess", expects=[410])
    expect(page.locator("#depth")).to_be_visible()
    refusals = [{"error": "gone", "status": 410}]

    def refuse_once(route):
        return route.fulfill(status=410, json=refusals.pop()) if refusals else route.continue_()

    # The route stays in place: taking it away can stall a request that is sent at that moment.
    page.route("**/guess/score", refuse_once)
    with page.expect_request("**/api/files"):
        page.get_by_label("Use the median").check()
    expect(page.locator("#winners")).to_contain_text("Median")


def test_grid_clashes_light_up(visit, run_shown):
    page = visit("/grid")
    expect(page.locator(".clash")).to_have_count(2)
    page.get_by_label("Row 2, column 1").press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator("#verdict")).to_contain_text("9 of 9")
    expect(page.locator(".clash")).to_have_count(0)
    assert downloaded(page, "Save: The grid as text") == b"0000\n0110\n0110\n0000\n"
    press(page, "Count the patterns of this size")
    expect(page.locator("#count dd")).to_have_text("6,188")
    assert run_shown(page.locator("#count"))["count"] == 6188


def test_grid_pattern_is_made_printed_and_located(visit, run_shown, among_examples):
    page = visit("/grid?tab=making")
    expect(page.locator("#locate dd")).to_have_text(["16", "16", "0°"])
    run_shown(page.locator("#make"))
    piece = page.get_by_role("textbox", name="The piece").input_value()
    (among_examples / "piece.txt").write_text(piece)
    assert run_shown(page.locator("#locate"))["row"] == 16
    assert downloaded(page, "PDF").startswith(b"%PDF")
    page.get_by_role("textbox", name="The piece").fill(piece[::-1].strip())
    expect(page.locator("#locate dd")).to_have_text(["16", "16", "180°"])
    pytest.importorskip("cv2")
    page.evaluate("() => { Math.random = () => 0.3; }")
    press(page, "Render a picture")
    expect(page.locator("#locate .answer:has(img) dd")).to_have_count(3)


def test_market(visit, run_shown):
    page = visit("/market")
    expect(page.locator("#map .marker")).to_have_count(6)
    expect(page.locator("#headline")).to_contain_text(f"{run_shown(page)['value']:,} of")
    page.get_by_label("The question").select_option("solve")
    expect(page.locator("#map .marker")).to_have_count(8)
    expect(page.locator("#headline")).to_contain_text(f"{run_shown(page)['value']:,} of")
    page.get_by_label("We open").fill("1")
    page.get_by_label("The question").select_option("anywhere")
    expect(page.locator("#map .region")).not_to_have_count(0)
    drop(page, "rivals", "rivals.csv", f"id,x,y\n{MARKUP},5,4\n")
    assert_markup_is_text(page, "#sites")


def test_a_changed_question_takes_the_place_of_its_search(visit, api):
    page = visit("/voronoi")
    expect(page.locator(".site")).to_have_count(3)
    page.get_by_role("tab", name="Solve").click()
    page.locator("#solve [name=players]").fill("6")
    for _ in range(SEARCHES.most + 2):
        press(page, "Find optimal play")
    page.locator("#solve [name=players]").fill("2")
    press(page, "Find optimal play")
    expect(page.locator("#solve dd")).to_have_text("50.000%")
    assert api.get("/api/searches").json() == []
