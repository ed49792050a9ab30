"""The tournament page, in a real browser."""

from contextlib import suppress

import pytest

from outplay import InputError, tournament
from outplay.tournament import Event, EventFile
from tests.web.conftest import MARKUP
from tests.web.pages import (
    assert_markup_is_text,
    downloaded,
    drop,
    expect,
    press,
    saved_json,
    wander,
)


@pytest.fixture
def opened(visit, folder, request):
    """Open a new event of five players, and give the page and the event's file."""

    def open_event(games=8, expects=()):
        folder.mkdir(exist_ok=True)
        file = EventFile(folder / f"{request.node.name}.json")
        file.create(Event(list("ABCDE"), games))
        page = visit(f"/tournament?event={file.path.name}", expects=expects)
        page.get_by_role("button", name="Clear: The players").click()  # Nothing to simulate.
        expect(page.locator("#played")).to_contain_text(f"0 of {games}")
        return page, file

    return open_event


def submit(page, form, **values):
    """Fill in a form of the open event and send it, by a double click."""
    root = page.locator(f"#{form}")
    root.evaluate("(form) => (form.closest('details').open = true)")
    for name, value in values.items():
        control = root.locator(f"[name={name}]")
        if value is True:
            control.check()
        elif control.evaluate("(it) => it.matches('select')"):
            control.select_option(value)
        else:
            control.fill(value)
    root.locator("button").last.dblclick(delay=40)
    settle(page)


def settle(page):
    expect(page.locator("#saving")).to_be_empty()


def test_an_organisers_day(visit, run_shown, folder):
    page = visit("/tournament", expects=[400, 409])
    players = page.get_by_role("textbox", name="The players")
    expect(players).not_to_be_empty()
    page.locator("#plan [name=trials]").evaluate("(it) => (it.value = 50)")
    players.fill("\n".join([MARKUP, "O’Neil's", "10", "Owls"]))
    page.locator("#plan [name=event]").fill("Cup 2026/27")
    page.locator("#plan [name=games]").fill("5")
    page.locator("#plan [name=games]").press("Enter")
    expect(page.locator("#question")).to_contain_text("4 players, within 5 games")
    assert not list(folder.glob("Cup*"))
    compared = tournament.compare(4, 5, model="bradley-terry", trials=50)
    assert saved_json(page, "formats")["formats"] == compared.to_dict()["formats"]
    assert_markup_is_text(page, "#entrants")
    page.get_by_text("What to seek").click()
    page.get_by_label("Stop once this sure").fill("95%")
    page.locator("#plan [name=boards]").fill("2")
    page.get_by_role("button", name="Start the event").dblclick()
    expect(page.locator("#title")).to_have_text("Cup 2026/27")
    file = EventFile(folder / "Cup 2026%2F27.json")
    assert (file.read().model, file.read().confidence) == ("learned", 0.95)
    assert_markup_is_text(page, "#chances")

    first, second = file.read().under_way
    page.locator(".match > button").nth(1).click()
    expect(page.locator("#undo")).to_have_text(f"Undo: {first[1]} beat {first[0]}")
    assert file.read().under_way[0] == second
    expect(page.locator(".board")).to_have_count(2)
    submit(page, "entering", name="owls")
    expect(page.locator("#entering .error")).to_contain_text("already in the event")
    submit(page, "entering", name="Late")
    submit(page, "another", winner="Late", loser="10", draw=True)
    press(page, "Mend game 1")
    submit(page, "mending", winner=first[0], loser=first[1])
    submit(page, "budgeting", games="4")
    assert file.read().history == (("win", *first), ("draw", "Late", "10"))
    assert b"Now playing" in downloaded(page, "Save standings as Sheet to print")
    for played in (2, 3):
        expect(page.locator("#played")).to_contain_text(f"{played} of 4")
        page.locator(".match > button").first.click()
    expect(page.locator("#next dd")).to_contain_text(run_shown(page.locator("#play"))["champion"])
    expect(page.locator("#chances small").first).to_contain_text(
        f"{file.read().ranking[0].high:+.2f}"
    )

    (folder / "taken.json").write_text("mine")
    submit(page, "renaming", to="taken")
    expect(page.locator("#renaming .error")).to_contain_text("already exists")
    submit(page, "renaming", to="St John's cup")
    expect(page.locator("#events")).to_contain_text("St John's cup")
    page.get_by_role("button", name="Delete…").dblclick()
    expect(page.locator("#confirm")).to_contain_text("“St John's cup” and its 4 games")
    assert (folder / "St John's cup.json").exists()
    press(page, "Delete for good")
    expect(page.locator("#event")).to_be_hidden()
    assert not list(folder.glob("*[cC]up*.json")) and (folder / "taken.json").read_text() == "mine"


def test_double_clicks_and_held_keys_act_once(opened):
    page, file = opened(games=3)
    page.get_by_role("button", name="A draw", exact=True).dblclick(delay=100)
    submit(page, "another", winner="A", loser="B")
    submit(page, "leaving", name="C")
    assert [line.kind for line in file.read().history] == ["draw", "win", "withdrawal"]
    expect(page.locator("#leaving select")).to_have_value("")
    page.get_by_role("button", name="Undo: C withdrew").focus()
    for _ in range(4):
        page.keyboard.down("Enter")
        settle(page)
    page.keyboard.up("Enter")
    page.get_by_role("button", name="Undo: A beat B").dblclick(delay=100)
    page.reload()
    page.get_by_role("button", name="Redo: A beat B").dblclick(delay=100)
    expect(page.locator("#redo")).to_have_text("Redo: C withdrew")
    assert [line.kind for line in file.read().history] == ["draw", "win"]


def test_a_tie_for_first_names_no_champion(visit, folder):
    event = Event(["Ann", "Bo"], 1)
    event.tell("Ann", "Bo", draw=True)
    folder.mkdir(exist_ok=True)
    EventFile(folder / "level.json").create(event)
    page = visit("/tournament?event=level")
    expect(page.locator("#next dl")).to_have_text("A tie for firstAnn and Bo")


def test_a_change_from_elsewhere_is_announced_and_takes_no_click(opened):
    page, file = opened(expects=[409])
    held = []
    page.route("**/tournament/events", lambda route: held.append(route))  # No news comes in time.
    with file.edit() as event:
        event.tell("A", "B")
    page.locator(".match > button").first.click()
    expect(page.locator("#play .error")).to_contain_text("the event has changed")
    expect(page.locator("#news")).to_contain_text("another tab or by a command")
    assert file.read().history == (("win", "A", "B"),)

    # This click lands just as the page shows the next change.
    page.evaluate("""new MutationObserver((_, watcher) => {
        watcher.disconnect();
        document.querySelector(".match > button").click();
    }).observe(document.querySelector("#next"), { childList: true })""")
    file.create(Event(list("XYZ"), 5), replace=True)
    page.route("**/tournament/events", lambda route: route.continue_())
    for route in held:
        route.continue_()
    expect(page.locator("#news")).to_contain_text("Another event has replaced this one")
    expect(page.locator("#play .error")).to_contain_text("your click was not applied")
    assert file.read().history == ()


def test_slow_and_lost_replies_and_a_failed_refresh(opened):
    page, file = opened(expects=["ERR_FAILED"])
    held, failures = [], []
    page.route("**/tournament/record", lambda route: held.append(route))
    page.route("**/tournament/next", lambda route: route.abort() if failures else route.continue_())
    with page.expect_request("**/tournament/record"):
        page.locator(".match > button").first.click()
    expect(page.locator("#saving")).to_have_text("Saving…")
    expect(page.locator(".match > button").first).to_be_disabled()
    failures.append("the refresh")
    held[0].fetch()
    held[0].abort()
    expect(page.locator("#next[data-void]")).to_be_visible()
    expect(page.get_by_role("button", name="Save standings as CSV")).to_be_disabled()
    failures.clear()
    expect(page.locator("#news")).to_contain_text("No reply came, but the event has changed")
    expect(page.locator("#play .error")).to_have_count(0)
    assert file.read().played == 1


def test_a_missing_or_damaged_event_says_so(visit, folder):
    page = visit("/tournament?event=nope.json", expects=[400, 404])
    expect(page.locator("#play .error")).to_contain_text("there is no event nope.json")
    folder.mkdir(exist_ok=True)
    file = EventFile(folder / "cut.json")
    file.create(Event(["A", "B"], 3))
    whole = file.path.read_text()
    file.path.write_text(whole[:-30])
    page.get_by_role("textbox", name="The players").fill("Monday's players\nAsh\nElm\nOak")
    expect(page.locator("#plan .error")).to_contain_text("a heading or a player")
    expect(page.get_by_role("button", name="Start the event")).to_be_disabled()
    page.locator("#plan").get_by_role("button", name="yes").click()
    expect(page.locator("#entrants li")).to_have_text(["Ash", "Elm", "Oak"])
    press(page, "cut")
    expect(page.locator("#play .error")).to_contain_text("cut.json")
    page.get_by_text("Add an event’s file").click()
    drop(page, "file", "whole.json", whole)
    press(page, "Add the event")
    expect(page.locator("#played")).to_contain_text("0 of 3")
    expect(page.locator("#play .error")).to_have_count(0)


def test_the_standings_that_are_saved_are_the_events(opened):
    page, file = opened(games=30, expects=[400])
    twin = file.read()

    def both(form, method, *arguments, **values):
        submit(page, form, **values)
        with suppress(InputError):
            method(*arguments)

    def record(rng):
        a, b = rng.choices(twin.names, k=2)
        both("another", twin.tell, a, b, winner=a, loser=b)

    def add(rng):
        name = rng.choice("AFGH")
        both("entering", twin.add, name, name=name)

    def budget(rng):
        games = rng.choice(["20", "many"])
        both("budgeting", twin.set_budget, games, games=games)

    def agrees():
        saved, expected = saved_json(page, "standings"), twin.standing().to_dict()
        assert all(saved[key] == expected[key] for key in ("games", "pair", "ranking"))

    wander(page, [record, record, add, budget], agrees, ready=".board", count=7)


def test_the_best_schedule_is_stepped_through_and_belongs_to_its_question(visit, run_shown):
    page = visit("/tournament?tab=stepping", expects=[400])
    expect(page.locator("#solve .answer")).to_contain_text("1496/3645")
    assert run_shown(page.locator("#solve"))["exact"] == "1496/3645"
    while page.locator("#step button").count():
        page.locator("#step button").first.press("Enter")
    page.reload()
    expect(page.locator("#step dt")).to_have_text("Champion")
    press(page, "Back")
    press(page, "Check the proof")
    expect(page.locator("#solve .verdict")).to_contain_text("Proved")
    games = page.locator("#solve [name=games]")
    for typed, expected in (("3", str(tournament.solve(5, 3).value)), ("few", None)):
        games.fill(typed)
        expect(page.locator("#step button").first).to_be_disabled()
        assert saved_json(page, "schedule") is None
        games.press("Enter")
        expect(page.locator("#solve")).to_contain_text(expected or "not a number")
        assert (saved_json(page, "schedule") or {}).get("exact") == expected
