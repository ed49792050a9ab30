"""The grid routes agree with the commands, and the page works in a real browser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.pages import downloaded, expect, press
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_refused_as_command,
    assert_same_as_command,
)

SOUND = {
    "grid/check": {"grid": {"text": "01\n00"}, "window": "2x2", "colours": 2},
    "grid/locate": {"pattern": {"text": "01\n00"}, "piece": {"text": "01\n00"}, "window": None},
    "grid/draw": {"pattern": {"text": "01\n00"}, "row": 0, "size": "1x1"},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        ("grid count --size 4x4", {"size": "4x4"}, "count"),
        ("grid make --size 20x30", {"size": "20x30"}, "size window method"),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize(
    ("command", "asked", "field"), [("grid count --size wide", {"size": "wide"}, "size")]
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
    [
        ("GRID_CELLS", "grid/check", {"grid": {"text": "01\n00"}}),
        ("PATTERN_CELLS", "grid/make", {"size": "4x4"}),
        ("SHOWN_CELLS", "grid/draw", {"pattern": {"text": "01\n00"}}),
    ],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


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
