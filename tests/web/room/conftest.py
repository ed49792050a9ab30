"""Rooms on 127.0.0.1, served from a thread, and clients that each have their own cookies."""

import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from outplay.web.room import server
from outplay.web.room.blotto import Blotto
from outplay.web.room.guess import Guess
from outplay.web.room.room import open_room
from outplay.web.server import listen

GAMES = {"guess": Guess, "blotto": Blotto}


class Client(httpx.Client):
    def __init__(self, address):
        super().__init__(base_url=address, timeout=180, trust_env=False, verify=False)

    def send_json(self, path, status=200, **body):
        response = self.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()

    def enter(self, *entry, round=1, status=200):
        return self.send_json("/api/entry", status, round=round, entry=list(map(str, entry)))

    def state(self):
        return self.get("/api/state").json()


class Hall:
    """A room that can be stopped, and started again on the same port and folder."""

    def __init__(self, game, folder, rules):
        self._game, self.folder, self._rules, self._port = GAMES[game], folder, rules, 0
        self._running, self._clients = ExitStack(), ExitStack()
        self.start()
        self.host = self.visitor()
        self.host.get(self.address)

    def start(self):
        self._running.enter_context(self._serving())

    def stop(self):
        self._running.close()

    def close(self):
        self._clients.close()
        self.stop()

    def visitor(self):
        client = self._clients.enter_context(Client(self.join))
        client.get("/")
        return client

    def player(self, name):
        client = self.visitor()
        client.send_json("/api/join", name=name)
        return client

    def step(self, *steps, round=1, status=200):
        views = [self.host.send_json("/host/api/step", status, round=round, step=s) for s in steps]
        return views[-1]

    @contextmanager
    def _serving(self):
        with (
            listen("127.0.0.1", self._port) as listener,
            open_room(self._game, self.folder, self._rules) as room,
        ):
            self._port = listener.getsockname()[1]
            self.join, self.key = f"http://127.0.0.1:{self._port}", room.lesson.host_key
            self.address = f"{self.join}/host?key={self.key}"
            running = server.Server(room, server.create_site(room, self.join, ["127.0.0.1"]))
            thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
            thread.start()
            try:
                yield
            finally:
                running.should_exit = True
                thread.join(30)


@pytest.fixture
def open_hall(tmp_path):
    with ExitStack() as halls:

        def opened(game="guess", **rules):
            halls.callback((hall := Hall(game, tmp_path / "data", rules)).close)
            return hall

        yield opened


@pytest.fixture
def hall(open_hall):
    return open_hall()
