"""Who is let in, what is refused, and that nothing leaves the data folder."""

import json
import socket
import subprocess
import sys

import pytest

from outplay import InputError
from outplay.errors import Limit
from outplay.web import guard, limits, uploads
from outplay.web.folder import Folder
from outplay.web.guard import Access
from outplay.web.refusals import Gone
from tests.web.conftest import Api, serving

TOKEN = "a-token-for-this-test"


@pytest.fixture
def shared(tmp_path):
    """A workbench with the rules of one that is open to other machines."""
    access = Access.listening_on("0.0.0.0", TOKEN, ["bench.example"])
    with serving(tmp_path, access) as address, Api(address) as client:
        yield client


@pytest.mark.parametrize(
    "host", ["other.example", "127.0.0.1.other.example", "192.0.2.1", "a@localhost", "[", ""]
)
@pytest.mark.parametrize("path", ["/", "/static/base.css", "/api/limits"])
def test_a_foreign_host_is_refused(api, host, path):
    assert api.get(path, headers={"host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1", "[::1]:9000"])
def test_this_machine_is_answered_on_any_forwarded_port(api, host):
    assert api.get("/", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(api, address, origin):
    assert api.post("/api/files", content=b"1", headers={"origin": origin}).status_code == 403
    assert api.post("/api/files", content=b"1", headers={"origin": address}).status_code == 200


def test_another_site_may_link_to_a_page_but_not_call_a_route(api):
    headers = {"sec-fetch-site": "cross-site"}
    assert api.get("/voronoi", headers=headers).status_code == 200
    assert api.get("/api/limits", headers=headers).status_code == 403


def test_pages_may_load_nothing_from_elsewhere(api):
    assert "default-src 'self'" in api.get("/").headers["content-security-policy"]
    assert api.get("/docs").status_code == 404


def test_only_a_workbench_open_to_others_makes_a_token():
    assert Access.listening_on("127.0.0.1").token is None
    assert Access.listening_on("::1").token is None
    assert len(Access.listening_on("0.0.0.0").token) >= 32
    assert Access.listening_on("127.0.0.1", names=["bench.example"]).token
    with pytest.raises(InputError, match="at least 16"):
        Access.listening_on("0.0.0.0", "short")


def test_nothing_is_served_without_the_token(shared):
    for path in ("/", "/static/base.css", "/api/limits", "/?token=wrong"):
        assert shared.get(path).status_code == 401
        assert shared.get(path, headers={"authorization": "Bearer wrong"}).status_code == 401


def test_the_token_moves_from_the_address_into_a_cookie(shared):
    assert shared.get("/", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    page = shared.get(f"/grid?token={TOKEN}", follow_redirects=True)
    assert (page.status_code, page.url.raw_path) == (200, b"/grid")
    assert "HttpOnly" in page.history[0].headers["set-cookie"]
    assert shared.get("/static/base.css").status_code == 200
    assert shared.get("/", headers={"host": "bench.example"}).status_code == 200
    assert shared.get("/", headers={"host": "other.example"}).status_code == 403


@pytest.mark.parametrize("path", ["/static/%2e%2e/site.py", "/static/..%2fsite.py"])
def test_only_static_files_are_served(api, path):
    assert api.get(path).status_code == 404


@pytest.mark.parametrize("name", ["../a", "/a", "a/b", "a\\b", "..", "", "a\0", "nul.json", "c:a"])
def test_names_that_lead_out_of_the_folder_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot name a file"):
        Folder(tmp_path).file(name)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_links_in_the_folder_are_not_followed(tmp_path):
    folder = Folder(tmp_path / "data")
    folder.create()
    (tmp_path / "outside.json").write_text("{}")
    (folder.path / "link.json").symlink_to(tmp_path / "outside.json")
    assert folder.files(".json") == []
    with pytest.raises(InputError, match="is a link"):
        folder.file("link.json")


def test_a_large_body_is_refused_by_its_length(api, monkeypatch):
    monkeypatch.setattr(guard, "REQUEST_BYTES", Limit("bytes", 10))
    assert api.post("/api/files", content=bytes(10)).status_code == 200
    refused = api.post("/api/files", content=bytes(11))
    assert (refused.status_code, refused.json()["error"]) == (
        413,
        "too many bytes: 11, and the limit is 10",
    )
    assert "Content-Length" in api.post("/api/files", content=iter([b"1"])).json()["error"]
    text = "1\n" * (limits.JSON_BYTES.most // 2)
    assert "bytes of JSON" in api.refusal("guess/score", 413, file={"text": text})["error"]


def test_the_oldest_uploads_make_room(monkeypatch):
    monkeypatch.setattr(uploads, "HELD_BYTES", Limit("bytes", 10))
    held = uploads.Uploads()
    first, second = held.add(b"1111"), held.add(b"2222")
    assert held.get(first, "first") == b"1111"
    held.add(b"3333")
    assert held.get(first, "first") == b"1111"
    with pytest.raises(Gone, match="send it again"):
        held.get(second, "second")


def test_a_port_in_use_is_named(cli, address):
    port = address.rpartition(":")[2]
    cli("serve", "--port", port).refused(f"port {port} is in use", "--port")
    cli("serve", "--port", "70000").refused("port must be from 0 to 65535")


def test_serve_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    cli("serve").refused('the extra "web"', "pip install")


def test_serve_prints_its_address_and_listens_there(tmp_path):
    command = [sys.executable, "-m", "outplay", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            host, port = json.loads(process.stdout.readline())["address"][7:].split(":")
            assert host == "127.0.0.1"
            with socket.create_connection((host, int(port))) as connection:
                connection.sendall(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n")
                assert b"Five puzzles" in connection.makefile("rb").read()
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []
