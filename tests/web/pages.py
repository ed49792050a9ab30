"""What a user does on a page, for the tests that drive a browser."""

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
