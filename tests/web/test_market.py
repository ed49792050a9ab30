"""The market routes agree with the commands, and the page works in a real browser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.conftest import MARKUP, example
from tests.web.pages import assert_markup_is_text, drop, expect
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_same_as_command,
)

TOWN = {role: example(f"{role}.csv") for role in ("customers", "rivals")}
LOTS = TOWN | {"candidates": example("candidates.csv")}
TYPED_TOWN = "--customers customers.csv --rivals rivals.csv"
SOUND = {
    "market/score": TOWN | {"own": None, "columns": {}, "distances": None},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            f"market score {TYPED_TOWN} --own candidates.csv",
            TOWN | {"own": example("candidates.csv")},
            "value total by_site",
        ),
        (
            f"market reply {TYPED_TOWN} --candidates candidates.csv --open 2",
            LOTS | {"open": 2},
            "value status total sites",
        ),
        (
            f"market solve {TYPED_TOWN} --candidates candidates.csv --open 1 --answer 1",
            LOTS | {"open": 1, "answer": 1},
            "value status sites answer",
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
    [("CUSTOMERS", "market/score", TOWN), ("MARKET_SITES", "market/score", TOWN)],
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


def test_a_map_in_degrees_keeps_true_proportions(api):
    customers = {"text": "id,lon,lat\na,179.9,60\nb,-179.9,60\nc,179.9,60.1"}
    found = api.ask("market/reply", customers=customers, rivals={"text": "id,lon,lat\nr,179,60"})
    (west, south), (east, _), (_, north) = found["map"]["points"]
    assert east - west == pytest.approx(north - south, rel=0.01)
    assert found["map"]["holders"] == [1, 1, 1] and found["map"]["regions"]


def test_a_doubt_is_settled_by_a_button(visit):
    page = visit("/market")
    drop(page, "customers", "homes.csv", "id,x,y,POP_TOTAL,POP1990\nA,1,1,900,7\nB,9,5,100,8\n")
    page.get_by_role("button", name="POP_TOTAL").click()
    expect(page.locator("#headline")).to_contain_text("of 1,000")
    expect(page.locator("#rejected")).to_contain_text("POP1990")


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
