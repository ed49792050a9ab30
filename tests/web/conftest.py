"""One workbench on 127.0.0.1 and one browser, shared by every test that needs them."""

import os
import re
import shlex
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

pytest.importorskip("fastapi", reason="the extra `web` is not installed")

import httpx
import uvicorn

import outplay.web
from outplay.web import server
from outplay.web.guard import Access
from outplay.web.site import create_site

EXAMPLES = Path(outplay.web.__file__).parent / "static" / "examples"
MARKUP = "<img src=x onerror=alert(1)>"

_PATIENCE_SECONDS = int(os.environ.get("OUTPLAY_PATIENCE", "180"))  # A first use compiles.


def example(name):
    return {"name": name, "text": (EXAMPLES / name).read_text(encoding="utf-8")}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench") / "data"


@contextmanager
def serving(folder, access):
    """The address of a workbench that listens on 127.0.0.1 alone, whatever `access` allows."""
    site = create_site(folder, access, warm=False)
    running = uvicorn.Server(uvicorn.Config(site, log_level="warning", ws="none"))
    with server.listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield server.address_of(listener, Access())
        finally:
            site.state.searches.stop_all()
            running.should_exit = True
            thread.join(10)


@pytest.fixture(scope="session")
def address(folder):
    with serving(folder, Access()) as address:
        yield address


class Api(httpx.Client):
    def __init__(self, address):
        super().__init__(base_url=address, timeout=_PATIENCE_SECONDS, trust_env=False)

    def ask(self, route, **asked):
        response = self.post(f"/api/{route}", json=asked)
        assert response.status_code == 200, response.text
        return response.json()

    def refusal(self, route, status=400, **asked):
        response = self.post(f"/api/{route}", json=asked)
        assert response.status_code == status, response.text
        return response.json()


@pytest.fixture(scope="session")
def api(address):
    with Api(address) as client:
        yield client


@pytest.fixture
def among_examples(tmp_path, monkeypatch):
    """Work in a folder that holds the pages' example files."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run_shown(cli, among_examples):
    """Run the command that a part of a page shows, and give its JSON."""

    def run(part):
        program, *arguments = shlex.split(part.locator(".command code").first.text_content())
        assert program == "outplay"
        return cli(*arguments, "--json").json

    return run


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("OUTPLAY_BROWSER") or "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        reason = "browser tests need Chromium: put it on PATH, or name it in OUTPLAY_BROWSER"
        (pytest.fail if os.environ.get("OUTPLAY_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * _PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on a console error, a dialog, or a request to another host.

    The browser logs each refused request as an error, so a test names the statuses it `expects`.
    """
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.set_default_timeout(1000 * _PATIENCE_SECONDS)
    faults = []

    def open_page(path, expects=()):
        def logged(message):
            expected = any(
                re.search(rf"(status of |net::){status}", message.text) for status in expects
            )
            if message.type == "error" and not expected:
                faults.append(message.text)

        def requested(request):
            if not request.url.removeprefix("blob:").startswith((address, "data:")):
                faults.append(request.url)

        page = context.new_page()
        page.on("console", logged)
        page.on("request", requested)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(address + path)
        page.locator("[data-loading]:visible").first.wait_for(state="detached")
        return page

    yield open_page
    context.close()
    assert faults == []
