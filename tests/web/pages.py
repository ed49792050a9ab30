"""What a user does on a page, for the tests that drive a browser."""

import json
import random

import pytest

from tests.web.conftest import MARKUP


def expect(*arguments):
    return pytest.importorskip("playwright.sync_api").expect(*arguments)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drag(page, handle, across, down):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=4)
    page.mouse.up()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def drop(page, field, name, text):
    transfer = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [name, text],
    )
    page.dispatch_event(f"[data-field~={field}]", "drop", {"dataTransfer": transfer})


def assert_markup_is_text(page, place):
    expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0


def saved_json(page, name):
    """What "Save NAME as JSON" gives if it is clicked at once, or None if nothing can be saved."""
    saver = page.get_by_role("button", name=f"Save {name} as JSON", exact=True)
    downloads = []
    page.on("download", record := lambda download: downloads.append(download))
    clicked = saver.count() and saver.evaluate("(it) => !it.disabled && (it.click(), true)")
    if clicked:
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        if saver.is_enabled() and not downloads:
            downloads.append(page.wait_for_event("download", timeout=10_000))
    page.remove_listener("download", record)
    return json.loads(downloads[0].path().read_bytes()) if downloads else None


def wander(page, steps, agrees, *, ready, count=16, seed=0):
    """Take random `steps` and reloads, and assert after each that the page `agrees`.

    `ready` finds what shows once the page has loaded. A reload must keep every input.
    """
    typed = """[...document.querySelectorAll(":is(input, select, textarea):not([data-forget])")]
        .map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value])"""
    rng = random.Random(seed)
    expect(page.locator(ready).first).to_be_visible()
    for number in range(count):
        if number % 5 == 4:
            before = page.evaluate(typed)
            page.reload()
            expect(page.locator(ready).first).to_be_visible()
            assert page.evaluate(typed) == before
        else:
            rng.choice(steps)(rng)
        agrees()
