"""The guess routes agree with the commands, and the page works in a real browser."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import InputError, Source, guess
from tests.web.conftest import MARKUP, example
from tests.web.pages import assert_markup_is_text, downloaded, expect, press, saved_json, wander
from tests.web.routes import (
    ODD,
    assert_capped,
    assert_no_fault,
    assert_refused_as_command,
    assert_same_as_command,
)

SOUND = {
    "guess/score": {"file": {"text": "1\n2"}, "low": 0, "high": 9, "factor": 1, "column": None},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            "guess score class.csv",
            {"file": example("class.csv")},
            "entries rejected mean target winning winners",
        ),
        ("guess fit class.csv", {"file": example("class.csv")}, "tau_mean tau_ml levels intervals"),
        ("guess solve --players 30", {"players": 30}, "equilibria rounds bounds"),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize(
    ("command", "asked", "field"),
    [
        (
            "guess score class.csv --column age",
            {"file": example("class.csv"), "column": "age"},
            "file",
        )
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
    ("limit", "route", "asked"), [("GUESSES", "guess/score", {"file": {"text": "1\n2"}})]
)
def test_sizes_are_capped(api, monkeypatch, limit, route, asked):
    assert_capped(api, monkeypatch, limit, route, asked)


def test_an_upload_is_read_as_it_was_saved(api):
    saved = "name;guess\r\nZoë;33,5\r\nB;80\r\nC;many\r\n".encode("utf-16")
    held = api.post("/api/files", content=saved).json()["id"]
    found = api.ask("guess/score", file={"id": held, "name": "class.csv"})
    assert (found["names"], found["winning"]) == (["Zoë"], [33.5])
    assert [row["row"] for row in found["rejected"]] == [4]


def test_a_doubt_is_settled_by_a_button_and_no_address_is_presented(visit):
    page = visit("/guess", expects=[400])
    expect(page.locator("#depth")).to_be_visible()
    sheet = "Email,Round 1,Round 2\na@x.org,90,9\nb@x.org,20,5\na@x.org,50,1\n"
    page.get_by_role("textbox", name="The answers").fill(sheet)
    expect(page.get_by_role("button", name="Present")).to_be_disabled()
    page.get_by_role("button", name="last").click()
    expect(page.locator("#winners tbody tr")).to_contain_text(["row 3", "row 4"])
    expect(page.locator("#notices")).to_contain_text("row 3 is b@x.org")
    expect(page.locator("#report")).not_to_contain_text("x.org")


def test_guess_report(visit, run_shown):
    page = visit("/guess")
    expect(page.locator("#depth .bars li")).to_have_count(6)
    expect(page.locator("#theory")).to_contain_text("equilibrium")
    expect(page.locator(".winner dd")).to_contain_text(run_shown(page)["names"][0])
    page.get_by_role("textbox", name="The answers").fill(f"name,guess\n{MARKUP},30\nB,50\nC,60\n")
    assert_markup_is_text(page, ".winner")
    assert b"&lt;img src=x" in downloaded(page, "Save report as HTML")
    press(page, "Present")
    expect(page.locator("#report:fullscreen")).to_be_visible()


def test_rounds_are_alike_on_screen_in_present_and_in_the_report(visit, tmp_path):
    page = visit("/guess")
    expect(page.locator(".winner")).to_be_visible()
    tied = "".join(f"Tie{k},10\n" for k in range(35))
    sheets = {"round-1.csv": "Ash,20\nElm,45\nYew,60\nOak,none", "round-2.csv": tied + "Ash,50"}
    for name, rows in sheets.items():
        (tmp_path / name).write_text("name,guess\n" + rows)
    page.locator("[type=file]").set_input_files([tmp_path / name for name in sheets])
    expect(page.locator("#rounds .winner dd")).to_contain_text(["Ash", "Tie0"])
    expect(page.locator("#notices")).to_contain_text("round-1.csv, row 5")
    expect(page.locator("#depth h2")).to_contain_text("first round")
    report = downloaded(page, "Save report as HTML").decode()
    depths = [text.split(" ")[0] for text in page.locator("#depth dd").all_inner_texts()]
    assert depths == re.findall(r"(?:the mean|likelihood)</td>\s*<td[^>]*>([\d.]+)<", report)
    for cell in page.get_by_role("group", name="How the class moved").locator("td").all():
        assert f">{cell.inner_text()}<" in report
    press(page, "Present")
    page.locator("#report:fullscreen #rounds").get_by_text("and 5 more").click()
    assert "Tie34" in page.locator("#rounds .winner").last.inner_text()
    assert "Tie34" in report


def test_a_rooms_sheet_is_scored_by_the_rules_in_its_heading(visit):
    page = visit("/guess")
    expect(page.locator(".winner")).to_be_visible()
    heading = guess.io.rules_heading(guess.score([1], factor="1/2", median=True))
    sheet = f'Name,"{heading}"\nAsh,20\nElm,30\nYew,40\nOak,90\nFir,100\n'
    page.get_by_role("textbox", name="The answers").fill(sheet)
    expect(page.locator("#winners .plain dd")).to_have_text(["20", "20", "40"])
    page.get_by_label("Highest").fill("200")
    expect(page.locator("#room code")).to_have_text("outplay host guess --high 200 --open")


def test_a_refused_sheet_cannot_be_presented_or_saved(visit):
    page = visit("/guess", expects=[400])
    expect(page.locator(".winner")).to_be_visible()
    page.get_by_role("textbox", name="The answers").fill("a,b\n1,2\n3,4\n")
    press(page, "Present")
    expect(page.get_by_role("alert")).to_contain_text("“The column of guesses")
    expect(page.get_by_role("button", name="Save report as CSV")).to_be_disabled()
    expect(page.locator("#report[data-void]")).to_be_visible()
    assert page.evaluate("document.fullscreenElement") is None


def test_whatever_is_saved_answers_the_inputs_on_screen(visit):
    page = visit("/guess", expects=[400])
    sheet, factor = page.get_by_role("textbox", name="The answers"), page.get_by_label("Factor")
    median = page.get_by_label("Use the median")

    def guesses(rng):
        return "name,guess\n" + "".join(f"p{k},{rng.randrange(100)}\n" for k in range(5))

    def library():
        given = Source.from_text(sheet.input_value())
        try:
            return guess.score(
                given, factor=factor.input_value() or None, median=median.is_checked()
            )
        except InputError:
            return None

    def agrees():
        saved, expected = saved_json(page, "report"), library()
        assert (saved and saved["groups"]) == (expected and expected.to_dict()["groups"])

    steps = [
        lambda rng: sheet.fill(guesses(rng)),
        lambda rng: sheet.fill(rng.choice([guesses(rng), "a,b\n1,2\n3,4\n"])),
        lambda rng: factor.fill(rng.choice(["1/2", "2/3", "0.9", "much"])),
        lambda _: median.click(),
    ]
    wander(page, steps, agrees, ready=".winner, .error")
