"""The whole lesson in a browser, with a host and three players."""

import os
from pathlib import Path

import pytest

from tests.web.conftest import MARKUP
from tests.web.pages import assert_markup_is_text, expect, press

PHONE, PROJECTOR = {"width": 360, "height": 640}, {"width": 1280, "height": 720}


@pytest.fixture
def device(browser):
    """Open a page in a browser of its own. A script's error or a foreign request fails the test."""
    contexts, faults = [], []

    def open_page(address, viewport=PHONE):
        contexts.append(browser.new_context(viewport=viewport))
        contexts[-1].set_default_timeout(180_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def look(page, name):
    """Nothing sticks out sideways, and every control has a name for a screen reader."""
    if folder := os.environ.get("OUTPLAY_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for role in ("textbox", "button", "img"):
        assert page.get_by_role(role, name="", exact=True).count() == 0


def join(page, name):
    page.get_by_label("Your name").fill(name)
    press(page, "Join")
    return page


def send(page, *numbers):
    for field, number in zip(page.locator("#fields input").all(), numbers, strict=False):
        field.fill(str(number))
    press(page, "Send")


def enter(page, *numbers):
    send(page, *numbers)
    expect(page.locator("#receipt")).to_contain_text(f"is in: {', '.join(map(str, numbers))}")


def test_a_whole_lesson(hall, device, cli):
    host = device(hall.address, PROJECTOR)
    assert hall.key not in host.url + host.content()
    ash, elm, oak = phones = [device(hall.join) for _ in range(3)]
    join(ash, "Team7")
    expect(ash.locator("#who")).to_have_text("You are Team7")
    join(elm, "team7")
    expect(elm.locator("#name-fault")).to_contain_text("taken")
    look(elm, "join")
    join(elm, MARKUP), join(oak, "=Oak()")
    expect(ash.get_by_label("Your number")).to_be_visible()
    send(ash, 150)
    expect(ash.locator("#entry-fault")).to_have_text("150 is outside 0 to 100.")
    expect(ash.get_by_label("Your number")).to_have_value("150")
    look(ash, "refused")
    for phone, guess in ((ash, 90), (ash, 20), (elm, 40), (oak, 30)):
        expect(phone.get_by_label("Your number")).to_be_visible()
        enter(phone, guess)
    expect(host.locator("#count")).to_have_text("3 of 3 have entered")
    look(host, "open")

    hall.stop()
    expect(elm.locator("#connection")).to_contain_text("No connection")
    hall.start()
    ash.get_by_label("Your number").fill("21")
    ash.reload()
    expect(ash.locator("#receipt")).to_contain_text("is in: 20. Your change is not sent")
    oak.context.set_offline(True)
    press(host, "Close the round")
    expect(ash.locator("#stage")).to_have_text("Round 1 is closed")
    press(ash, "Send")
    expect(ash.locator("#entry-fault")).to_contain_text("Round 1 is closed")
    expect(ash.get_by_label("Your number")).to_have_value("21")
    press(host, "Reveal the result")
    expect(host.locator(".verdict")).to_have_text("Winner: Team7")
    oak.context.set_offline(False)
    for phone, words in ((ash, "You won!"), (elm, "3rd of 3"), (oak, "2nd of 3")):
        expect(phone.locator(".verdict")).to_contain_text(words)
    assert_markup_is_text(host, "#result")
    look(host, "revealed"), look(oak, "result")

    press(host, "Open round 2")
    for phone, guess in zip(phones, (25, 10, 16), strict=True):
        expect(phone.locator("#stage")).to_have_text("Round 2 is open")
        enter(phone, guess)
    host.get_by_text("Players (3)").click()
    press(host, "Rename or remove =Oak()")
    host.get_by_label("New name").fill("Oak")
    look(host, "rename")
    press(host, "Rename")
    expect(oak.locator("#who")).to_have_text("You are Oak")
    for step in ("Close the round", "Reveal the result", "End the lesson"):
        press(host, step)
    expect(ash.locator("#stage")).to_contain_text("has ended")
    files = {}
    for link in ("report", "CSV"):
        with host.expect_download() as download:
            host.get_by_role("link", name=f"Download the {link}").click()
        files[link] = download.value.path().read_text(encoding="utf-8")
    assert "Team7" in files["report"] and "&lt;img" in files["report"]
    assert "<img" not in files["report"]
    assert files["CSV"] == (hall.folder / "guess-1.csv").read_text(encoding="utf-8")
    scored = cli("guess", "score", hall.folder / "guess-1.csv", "--json").json
    assert [group["names"] for group in scored["groups"]] == [["Team7"], [MARKUP]]
    sizes = "performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)"
    assert 10_000 < device(hall.join).evaluate(sizes) < 100_000


@pytest.mark.slow
def test_blotto_is_checked_as_it_is_typed(open_hall, device):
    hall = open_hall("blotto")
    hall.player("W" * 40).enter(*[10] * 10)
    hall.player("Elm").enter(100, *[0] * 9)
    host, ash = device(hall.address, PROJECTOR), join(device(hall.join), "Ash")
    ash.get_by_label("Castle 10 10 points").fill("101")
    expect(ash.locator("#entry-fault")).to_contain_text("take 1 away")
    send(ash, 0, 0, 0, 12, 12, 12, 12, 17, 17, 17)
    expect(ash.locator("#entry-fault")).to_have_text("This adds up to 99, not 100: place 1 more.")
    look(ash, "blotto-refused")
    press(ash, "One more at castle 10")
    expect(ash.locator("#tally")).to_have_text("100 of 100 placed")
    press(ash, "Send")
    expect(host.locator("#count")).to_have_text("3 of 3 have entered")
    press(host, "Close the round"), press(host, "Reveal the result")
    expect(ash.locator(".verdict")).to_have_text("You won!")
    expect(host.locator(".verdict")).to_have_text("Winner: Ash")
    look(host, "blotto-revealed"), look(ash, "blotto-result")


@pytest.mark.slow
def test_blottos_report(open_hall):
    hall = open_hall("blotto")
    hall.player("Team7").enter(*[10] * 10)
    hall.step("close", "reveal", "end")
    assert "Team7" in (hall.folder / "blotto-1.html").read_text(encoding="utf-8")
