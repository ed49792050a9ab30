"""The blotto routes agree with the commands, and the page works in a real browser."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.conftest import EXAMPLES, MARKUP, example
from tests.web.pages import assert_markup_is_text, downloaded, drag, drop, expect, press
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_refused_as_command,
    assert_same_as_command,
)

ARMY = [10] * 10
SOUND = {
    "blotto/challenge": {"field": {"text": "1,2\n2,1"}, "soldiers": 3, "deployment": "3,0"},
    "blotto/match": {"deployment": "1,2", "rival": "2,1", "castles": "1,2", "ties": "split"},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            "blotto score entries.csv --deployment 10,10,10,10,10,10,10,10,10,10",
            {"field": example("entries.csv"), "deployment": ARMY},
            "entries rejected average standings challenger",
        ),
        (
            "blotto reply entries.csv --objective points",
            {"field": example("entries.csv"), "objective": "points"},
            "value lower upper status deployment",
        ),
        (
            "blotto solve --soldiers 6 --against 5 --castles 1,2,3",
            {"soldiers": 6, "against": 5, "castles": [1, 2, 3]},
            "value status strategy rival_strategy",
        ),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize(
    ("command", "asked", "field"),
    [
        (
            "blotto score entries.csv --deployment 1,2",
            {"field": example("entries.csv"), "deployment": "1,2"},
            "deployment",
        ),
        (
            "blotto score entries.csv --soldiers 50",
            {"field": example("entries.csv"), "soldiers": 50},
            "field",
        ),
    ],
)
def test_refusals_are_in_the_commands_words(api, cli, among_examples, command, asked, field):
    assert_refused_as_command(api, cli, command, asked, field)


@pytest.mark.parametrize("route", SOUND)
@given(data=st.data(), value=ODD)
def test_fuzzed_requests_are_answered_or_refused(api, route, data, value):
    key = data.draw(st.sampled_from(sorted(SOUND[route])))
    assert_no_fault(api, route, SOUND[route] | {key: value})


@pytest.mark.parametrize(
    ("limit", "route", "asked"),
    [("ENTRIES", "blotto/score", {"field": {"text": "1,1\n2,0"}, "soldiers": 2})],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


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


def test_the_page_asks_and_uses_the_headings_worths(visit):
    page = visit("/blotto", expects=[400])
    expect(page.locator("#rank dd").first).to_have_text("280th")
    rows = "Name,Castle 1 (9 pts),Castle 2 (1 pt)\nAsh,10,90\nElm,20,80\nAsh,100,0"
    drop(page, "field", "twice.csv", rows)
    page.get_by_role("button", name="last", exact=True).click()
    expect(page.locator("#standings strong").first).to_have_text("Ash")
    expect(page.locator("#rejected")).to_contain_text("their headings")
    press(page, "Face Ash")
    expect(page.locator("#rank dd").last).to_have_text("1 to 9")


def test_blotto_against_the_equilibrium(visit):
    page = visit("/blotto?tab=duel")
    press(page, "Play a match")
    expect(page.locator("#tally dd").first).to_contain_text(" to ")
    expect(page.locator("#solve dd")).to_have_text("0")
    assert sum(map(int, page.locator("#tally dd").all_inner_texts()[1:4])) == 1
