"""The blotto routes agree with the commands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.conftest import example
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


def test_several_files_count_together_against_the_cap(api, monkeypatch):
    files = [{"name": name, "text": "1,1"} for name in "ab"]
    assert_capped(api, monkeypatch, "ENTRIES", "blotto/report", {"field": files, "soldiers": 2})


def test_the_reports_search_is_capped(api):
    refused = api.refusal("blotto/report", field={"text": "1,1"}, soldiers=2, time_limit=601)
    assert refused["field"] == "time_limit"


def test_a_deployment_is_ranked_in_each_round(api):
    files = [{"name": "a", "text": "2,0\n1,1"}, {"name": "b", "text": "0,2\n0,2"}]
    found = api.ask("blotto/score", field=files, soldiers=2, deployment="1,1")
    assert [group["challenger"]["rank"] for group in found["groups"]] == [1, 3]
