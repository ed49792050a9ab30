"""`outplay host`: where it listens, and that it outlives being killed."""

import json
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from outplay import AmbiguousError, InputError
from outplay.web.room import network
from tests.web.room.conftest import Client


@pytest.fixture
def interfaces(monkeypatch):
    """Pretend that the machine has these addresses. Nothing listens on any of them."""

    def pretend(**addresses):
        addresses |= {"lo": "127.0.0.1", "down0": "10.9.9.9", "eth9": "169.254.1.1"}
        listed = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address, netmask="255.255.255.0")]
            for name, address in addresses.items()
        }
        states = {name: SimpleNamespace(isup=name != "down0") for name in addresses}
        monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: listed)
        monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)

    return pretend


def test_the_one_local_network_is_chosen_and_named(interfaces):
    interfaces(docker0="172.17.0.1", wlan0="192.168.1.23", utun3="10.8.0.2")
    assert network.default_host() == network.addresses("0.0.0.0")[0] == "192.168.1.23"
    assert "on wlan0 (192.168.1.0/24) can join" in network.describe("192.168.1.23")
    assert "docker0" in network.describe("0.0.0.0")
    assert "this machine only" in network.describe("127.0.0.1")


@pytest.mark.parametrize(
    ("addresses", "words"),
    [
        ({"wlan0": "192.168.1.23", "eth0": "10.0.0.7"}, "which network"),
        ({"wlan0": "131.111.0.9"}, "public"),
        ({"docker0": "172.17.0.1"}, "which network"),
    ],
)
def test_a_doubtful_network_is_asked_about(interfaces, addresses, words):
    interfaces(**addresses)
    with pytest.raises(AmbiguousError, match=words) as asked:
        network.default_host()
    assert [choice.value for choice in asked.value.choices] == list(addresses.values())


def test_the_command_asks_for_the_default_network(cli, interfaces, monkeypatch):
    def refuse(host, port):
        raise InputError(f"asked for {host}")

    monkeypatch.setattr("outplay.web.server.listen", refuse)
    interfaces(wlan0="192.168.1.23")
    cli("host", "guess").refused("asked for 192.168.1.23")
    interfaces()
    cli("host", "blotto").refused("no network", "--host 127.0.0.1")


@pytest.mark.parametrize(
    "arguments", ["guess --high -5", "guess --factor 0", "blotto --castles 1,x", "blotto --ties x"]
)
def test_bad_rules_start_no_lesson(cli, tmp_path, arguments):
    where = ["--host", "127.0.0.1", "--port", 0, "--data", tmp_path]
    cli("host", *arguments.split(), *where).refused(arguments.split()[1][2:])
    assert list(tmp_path.iterdir()) == []


@contextmanager
def killed_afterwards(folder, port):
    command = [sys.executable, "-m", "outplay", "host", "guess", "--host", "127.0.0.1", "--json"]
    command += ["--port", str(port), "--data", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.kill()


def test_a_killed_room_carries_on(tmp_path):
    with killed_afterwards(tmp_path, 0) as first:
        ash = Client(first["join"])
        ash.get("/")
        ash.send_json("/api/join", name="Ash")
        ash.enter(21)
    with closing(ash), killed_afterwards(tmp_path, first["join"].rpartition(":")[2]) as second:
        assert second == first and first["address"].startswith(first["join"] + "/host?key=")
        assert (ash.state()["name"], ash.state()["entry"]) == ("Ash", ["21"])
