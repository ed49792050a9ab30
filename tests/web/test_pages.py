"""What all pages share, in a real browser."""

import shutil

import pytest

from outplay.web.limits import SEARCHES
from outplay.web.site import PAGES
from tests.web.conftest import EXAMPLES, MARKUP
from tests.web.pages import expect, press

READY = {
    "puzzles": ".puzzle table",
    "voronoi": ".site",
    "tournament": "#compare .bars",
    "blotto": "#rank dd",
    "guess": "#winners .chart rect",
    "grid": ".clash",
    "market": "#map .marker",
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_on_an_example_and_fits_a_phone(visit, name):
    page = visit(PAGES[name])
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(READY[name]).first).to_be_visible()
    expect(page.locator(".command:visible").first).to_contain_text(f"outplay {name}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    unnamed = """[...document.querySelectorAll("input, select, textarea, button")].filter(
        (control) => control.checkVisibility() && !control.labels.length && !control.ariaLabel
            && !(control.matches("button") && control.textContent.trim()))"""
    assert page.evaluate(f"{unnamed}.map((control) => control.outerHTML)") == []


@pytest.mark.parametrize(
    ("path", "script", "form"),
    [
        ("/guess", "guess.js", "#answers"),
        ("/voronoi", "voronoi/sites.js", "#explore"),
        ("/grid?tab=calibrating", "grid/calibrating.js", "#calibrate"),
    ],
)
def test_a_form_shows_only_once_its_script_listens(visit, path, script, form):
    page, held = visit(path), []
    page.route(f"**/static/{script}", lambda route: held.append(route))
    with page.expect_request(f"**/static/{script}"):
        page.reload(wait_until="commit")
    expect(page.locator(form)).to_have_css("visibility", "hidden")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator(form)).to_be_visible()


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


def test_a_question_is_answered_with_a_button(visit, run_shown, among_examples):
    saved = "name,first,second\nZoë,30,90\nB,50,20\nC,60,30\n".encode("cp1252")
    (among_examples / "asked.csv").write_bytes(saved)
    page = visit("/guess", expects=[400])
    expect(page.locator(".winner")).to_be_visible()
    page.locator("[type=file]").set_input_files(among_examples / "asked.csv")
    page.get_by_role("button", name="cp1252 Zoë").click()
    page.get_by_role("button", name="first 30").click()
    expect(page.locator(".winner")).to_contain_text("Zoë")
    expect(page.locator(".read")).to_contain_text("'first'")
    assert run_shown(page)["names"] == ["Zoë"]
    page.locator("[type=file]").set_input_files(EXAMPLES / "class.csv")
    expect(page.locator("[data-doubt=encoding]")).to_have_value("")


def test_a_file_that_is_no_text_outlasts_a_reload_with_what_was_said_of_it(visit, tmp_path):
    (tmp_path / "old.csv").write_bytes("name,guess\nZoë,30\nB,50\nC,60\n".encode("cp1252"))
    page = visit("/guess", expects=[400])
    expect(page.locator(".winner")).to_be_visible()
    page.locator("[type=file]").set_input_files(tmp_path / "old.csv")
    page.get_by_role("button", name="cp1252 Zoë").click()
    page.reload()
    expect(page.locator(".winner")).to_contain_text("Zoë")
    page.get_by_text("The top of old.csv").click()
    expect(page.locator(".preview th")).to_have_text(["name names", "guess guess"])
    press(page, "Back to the example")
    expect(page.get_by_role("textbox", name="The answers")).not_to_be_empty()


def test_a_double_click_or_a_held_key_acts_once(visit):
    page = visit("/guess")
    saver, requests = page.get_by_role("button", name="Save report as CSV"), []
    page.on("request", lambda request: requests.append(request.url.endswith("/file")))
    with page.expect_download():
        saver.dblclick(delay=100)
    with page.expect_download():
        page.keyboard.down("Enter")
    for _ in range(5):
        page.keyboard.down("Enter")
    expect(saver).not_to_have_attribute("aria-busy", "true")
    assert sum(requests) == 2


def test_a_stopped_server_is_named_and_can_be_tried_again(visit):
    page = visit("/guess", expects=["ERR_FAILED"])
    expect(page.locator("#depth")).to_be_visible()
    failures = [True]
    page.route("**/guess/score", lambda route: route.abort() if failures else route.continue_())
    page.get_by_label("Use the median").check()
    expect(page.get_by_role("alert")).to_contain_text("Is outplay serve still running?")
    failures.clear()
    press(page, "Try again")
    expect(page.locator("#winners")).to_contain_text("Median")


def test_the_front_page_with_a_bad_file_of_entries_and_with_the_real_one(visit, folder, data):
    folder.mkdir(exist_ok=True)
    (folder / "round-3.csv").write_text("no entries here")
    try:
        page = visit("/")
        expect(page.locator("#blotto .error")).to_contain_text("round-3.csv")
        expect(page.locator("#blotto")).to_contain_text(str(folder))
        expect(page.locator("#tournament tr", has_text="38/81")).to_contain_text("confirmed")
        shutil.copy(data / "blotto" / "round-3.csv", folder)
        page.reload()
        expect(page.locator("#blotto tr", has_text="corrected").first).to_be_visible()
        expect(page.locator("#blotto")).not_to_contain_text("needs data")
    finally:
        (folder / "round-3.csv").unlink()
