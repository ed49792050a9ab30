"""Searches report progress, stop when asked or abandoned, and are counted."""

import json
import time
from contextlib import ExitStack, contextmanager

import pytest

from outplay.errors import Limit
from outplay.web import searches

ENDLESS = {"players": 6, "conspire": True, "time_limit": 170}


@contextmanager
def streamed(api, route, **asked):
    headers = {"accept": searches.STREAM}
    with api.stream("POST", f"/api/{route}", json=asked, headers=headers) as response:
        yield map(json.loads, response.iter_lines())


def wait_until_idle(api):
    give_up = time.monotonic() + 150
    while api.get("/api/searches").json():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def test_a_stopped_search_answers_with_its_best_so_far(api):
    with streamed(api, "voronoi/solve", **ENDLESS) as lines:
        search = next(lines)["search"]
        assert next(line["progress"] for line in lines if line["progress"])["seconds"] >= 0
        assert api.ask("voronoi/score", sites=[[0, 0]])["shares"] == pytest.approx([1])
        assert api.ask(f"searches/{search}/stop") == {"stopped": True}
        found = list(lines)[-1]["answer"]
    assert found["stopped"] and found["status"] != "optimal"
    assert len(found["sites"]) == 5
    assert found["lower"] <= found["value"] <= found["upper"]
    assert api.ask(f"searches/{search}/stop") == {"stopped": False}


def test_searches_are_counted_and_end_when_nobody_listens(api, monkeypatch):
    wait_until_idle(api)
    monkeypatch.setattr(searches, "SEARCHES", Limit("searches", 2))
    with ExitStack() as stack:
        listening = [stack.enter_context(streamed(api, "voronoi/solve", **ENDLESS)) for _ in "ab"]
        assert [next(lines)["search"] for lines in listening] == api.get("/api/searches").json()
        assert "the limit is 2" in api.refusal("grid/count", 429, size="2x2")["error"]
    wait_until_idle(api)
    assert api.ask("grid/count", size="2x2")["count"] == 16


def test_a_stream_ends_with_the_error(api):
    with streamed(api, "voronoi/reply", sites=[[3, 3]]) as lines:
        last = list(lines)[-1]
    assert (last["field"], last["status"]) == ("sites", 400)
    assert "off the board" in last["error"]


def test_time_limits_are_capped(api):
    refused = api.refusal("grid/count", size="4x4", time_limit="1e6")
    assert refused["field"] == "time_limit" and "the limit is 600" in refused["error"]
