"""The tournament routes agree with the commands, and the page works in a real browser."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay.web.guard import Access
from tests.web.conftest import MARKUP, Api, serving
from tests.web.pages import assert_markup_is_text, expect, press
from tests.web.routes import (
    ODD,
    assert_described,
    assert_no_fault,
    assert_refused_as_command,
    assert_same_as_command,
)

SOUND = {
    "tournament/names": {"names": {"text": "A\nB"}, "column": None},
    "tournament/next": {"event": "none"},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            "tournament solve --players 4 --games 4",
            {"players": 4, "games": 4},
            "value lower upper status exact schedule",
        ),
        (
            "tournament compare --players 6 --games 8 --trials 100",
            {"players": 6, "games": 8, "trials": 100},
            "formats",
        ),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize(
    ("command", "asked", "field"),
    [("tournament solve --players 4 --games 4 --p 3", {"players": 4, "games": 4, "p": "3"}, "p")],
)
def test_refusals_are_in_the_commands_words(api, cli, among_examples, command, asked, field):
    assert_refused_as_command(api, cli, command, asked, field)


@pytest.mark.parametrize("route", SOUND)
@given(data=st.data(), value=ODD)
def test_fuzzed_requests_are_answered_or_refused(api, route, data, value):
    key = data.draw(st.sampled_from(sorted(SOUND[route])))
    assert_no_fault(api, route, SOUND[route] | {key: value})


def start(api, event, games=6):
    return api.ask("tournament/start", event=event, names={"text": "A\nB\nC\nD"}, games=games)


def test_an_event_is_shared_with_the_command_line(api, cli, folder):
    start(api, "shared")
    api.ask("tournament/record", event="shared", winner="A", loser="B")
    printed = cli("tournament", "record", folder / "shared.json", "C", "D", "--json").json
    found = api.ask("tournament/next", event="shared.json")
    assert found["played"] == 2
    assert all(found[key] == printed[key] for key in ("pair", "chances", "champion"))
    assert_described("tournament/next", found)
    copy = {"text": api.post("/api/tournament/export", json={"event": "shared"}).text}
    assert api.ask("tournament/import", event="copy", file=copy)["history"] == found["history"]
    assert api.ask("tournament/undo", event="shared")["played"] == 1
    assert api.refusal("tournament/import", 409, event="shared", file=copy)["field"] == "file"


def test_an_event_survives_a_restart(tmp_path):
    with serving(tmp_path, Access()) as address, Api(address) as api:
        start(api, "kept")
        before = api.ask("tournament/record", event="kept", winner="B", loser="A")
    with serving(tmp_path, Access()) as address, Api(address) as api:
        after = api.ask("tournament/next", event="kept")
    assert all(after[key] == before[key] for key in ("history", "pair", "chances", "revision"))


def test_results_sent_at_once_all_count_unless_they_are_stale(api):
    revision = start(api, "busy", games=20)["revision"]

    def record(**more):
        asked = {"event": "busy", "winner": "A", "loser": "B"} | more
        return api.post("/api/tournament/record", json=asked).status_code

    with ThreadPoolExecutor(4) as threads:
        assert (
            sorted(threads.map(lambda _: record(revision=revision), range(4))) == [200] + [409] * 3
        )
        assert list(threads.map(lambda _: record(), range(4))) == [200] * 4
    assert api.ask("tournament/next", event="busy")["played"] == 5


def test_only_events_inside_the_folder_are_read_or_written(api, folder):
    start(api, "inside")
    (folder.parent / "outside.json").write_bytes((folder / "inside.json").read_bytes())
    (folder / "notes.json").write_text('{"private": 1}')
    for event in ("../outside", str(folder.parent / "outside")):
        assert api.refusal("tournament/next", event=event)["field"] == "event"
        api.refusal("tournament/start", event=f"{event}-2", names={"text": "A\nB"}, games=1)
    api.refusal("tournament/export", 404, event="notes")
    listed = [saved["event"] for saved in api.get("/api/tournament/events").json()]
    assert "inside.json" in listed and "notes.json" not in listed
    assert sorted(path.name for path in folder.parent.iterdir()) == ["data", "outside.json"]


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


def test_a_doubtful_first_line_is_offered_as_a_choice(visit):
    page = visit("/tournament", expects=[400])
    page.get_by_role("textbox", name="The players").fill("Monday's players\nAsh\nElm\nOak")
    expect(page.locator("#plan .error")).to_contain_text("a heading or a player")
    page.locator("#plan").get_by_role("button", name="yes").click()
    expect(page.locator("#rejected")).to_contain_text("first 'Ash'")
    expect(page.locator("#question")).to_contain_text("3 players")
