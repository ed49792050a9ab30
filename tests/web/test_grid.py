"""The grid routes agree with the commands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay.errors import Limit
from outplay.web.routes import grid as routes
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
    "grid/layout": {"pattern": {"text": "01\n00"}, "paper": "a4", "cell": "5mm", "style": None},
    "grid/calibrate": {"pattern": {"text": "01\n00"}, "pictures": [{"text": "1"}], "cell": 5},
    "grid/ros": {"answer_id": "none"},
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
        ("PATTERN_CELLS", "grid/make", {"paper": "a4"}),
        ("PATTERN_CELLS", "grid/layout", {"pattern": {"text": "01\n00"}}),
        ("PATTERN_CELLS", "grid/print", {"pattern": {"text": "01\n00"}, "kind": "pdf"}),
        ("SHOWN_CELLS", "grid/draw", {"pattern": {"text": "01\n00"}}),
    ],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


def test_pictures_are_capped_and_never_read_from_a_path(api, monkeypatch):
    pytest.importorskip("cv2")
    named = {"name": "examples/grid/views/1.jpg", "text": "1"}
    asked = {"pattern": {"text": "01\n00"}, "pictures": [named, named]}
    reasons = [file["reason"] for file in api.ask("grid/calibrate", **asked)["unused"]]
    assert ["is truncated or damaged" in reason for reason in reasons] == [True, True]
    monkeypatch.setattr(routes.limits, "PICTURES", Limit("things", 1))
    assert "too many things" in api.refusal("grid/calibrate", **asked)["error"]


@pytest.mark.parametrize(("cell", "sheets"), [("5mm", 1), ("9mm", 2), ("15mm", 4)])
def test_a_layout_counts_the_pages_of_its_pdf(api, cell, sheets):
    asked = {"pattern": {"text": api.ask("grid/make", size="20x36")["recipe"]}, "paper": "a4"}
    assert api.ask("grid/layout", **asked, cell=cell)["sheets"] == sheets
    printed = api.post("/api/grid/print", json=asked | {"cell": cell, "kind": "pdf"}).content
    assert printed.count(b"/Type/Page/") == sheets
