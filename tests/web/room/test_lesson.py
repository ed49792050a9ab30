"""A lesson through the room's routes: its rounds, its files, and bad input."""

import csv
import shlex
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from outplay import InputError
from outplay.errors import Limit
from outplay.web.room import limits
from outplay.web.room.guess import Guess
from outplay.web.room.lesson import Lesson
from outplay.web.room.room import open_room

AWKWARD = ["=1+1", "<b>Ash</b>", 'a,"b";c', "123", "anonymous", "Łukasz", "Target", "Total"]


def rescored(hall, cli, tmp_path, monkeypatch):
    """What the command that the host's page shows makes of the CSV."""
    _, *arguments = shlex.split(hall.host.get("/host/api/state").json()["command"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / arguments[2]).write_bytes(hall.host.get("/host/entries.csv").content)
    return cli(*arguments, "--strict", "--json").json


def test_the_csv_scores_as_the_room_did_whatever_the_names(hall, cli, tmp_path, monkeypatch):
    players = [hall.player(name) for name in AWKWARD]
    for number, guesses in enumerate([[90, 80, 70, 60, 50, 40, 1, 33], ["22,125"] * 7 + [15]], 1):
        players[0].enter(5, round=number)
        for player, guess in zip(players, guesses, strict=True):
            player.enter(guess, round=number)
        shown = hall.step("close", "reveal", "next", round=number)["results"]
    players[0].enter(77, round=3)
    groups = rescored(hall, cli, tmp_path, monkeypatch)["groups"]
    assert [g["names"] for g in groups] == [r["winners"] for r in shown] == [["Total"]] * 2
    assert [g["exact_target"] for g in groups] == ["106/3", "453/32"]
    rows = list(csv.reader(hall.host.get("/host/entries.csv").text.splitlines()))
    assert len(rows) == 17 and rows[1][1:] == ["1", "'=1+1", "90"]
    assert [r["rank"] for r in players[5].state()["results"]] == [2, 2]


def test_the_csv_carries_its_rules(open_hall, cli):
    hall = open_hall(low="-10", high="1000", factor="0.5", median=True)
    for name, guess in (("Ash", 900), ("Elm", 400), ("Oak", 210), ("Yew", -10)):
        hall.player(name).enter(guess)
    assert hall.step("close", "reveal")["results"][0]["facts"]["Target"] == "152.50"
    scored = cli(
        "guess", "score", "-", "--json", stdin=hall.host.get("/host/entries.csv").text
    ).json
    assert (scored["target"], scored["names"], scored["entries"]) == (152.5, ["Oak"], 4)


@pytest.mark.parametrize("objective", ["wins", "points"])
def test_blotto(open_hall, cli, tmp_path, monkeypatch, objective):
    hall = open_hall("blotto", soldiers="10", castles="5,1/2,3", objective=objective)
    armies = {"Worth": (4, 3, 3), "=Elm": (0, 10, ""), "Points": (5, 0, 5), "Total": (6, 0, 4)}
    players = {name: hall.player(name) for name in armies}
    for wrong, words in [((1, 2, 3), "adds up to 6"), ((11, -1, 0), "castle 2"), ((10,), "3 cas")]:
        assert words in players["Total"].enter(*wrong, status=400)["error"]
    for name, army in armies.items():
        players[name].enter(*army)
    leaders = hall.step("close", "reveal")["results"][0]["leaders"]
    standings = rescored(hall, cli, tmp_path, monkeypatch)["standings"]
    assert leaders[0]["Name"] == "Total"
    assert [(int(row["Place"]), row["Name"]) for row in leaders] == [
        (row["rank"], row["name"].lstrip("'")) for row in standings
    ]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("33,5", "33.5"),
        (" 007 ", "7"),
        ("-0", "0"),
        ("٣٣", "33"),
        (".5", "0.5"),
        ("1,234", "1.234"),
    ],
)
def test_numbers_as_phones_type_them(typed, stored):
    assert Guess(**Guess.defaults).cells([typed]) == [stored]


@pytest.mark.parametrize("typed", ["", "ten", "nan", "1e9", "1,234", "-1", "2001", "9" * 99, "2 3"])
def test_what_is_no_guess(typed):
    with pytest.raises(InputError) as refused:
        Guess(**Guess.defaults | {"high": "2000"}).cells([typed])
    assert refused.value.field == "entry"


def test_an_entry_counts_only_in_its_own_open_round(hall):
    ash = hall.player("Ash")
    ash.enter(10)
    hall.step("close")
    assert "closed" in ash.enter(20, status=409)["error"]
    hall.step("reopen")
    ash.enter(30)
    hall.step("close", "reveal", "next")
    hall.step("next", "close", status=409)
    ash.enter(40, status=409)
    assert (ash.state()["entry"], ash.state()["results"][0]["facts"]["Guess"]) == (None, "30")
    hall.step("close", round=2)
    assert "nobody" in hall.step("reveal", round=2, status=409)["error"]


def test_names(hall):
    ash = hall.player(" Ash \u202e\n Tree")
    assert ash.send_json("/api/join", name="Other")["name"] == "Ash Tree"
    other = hall.visitor()
    for name in ("ash  TREE", "\uff21sh Tree", "A\u200dsh Tree", "'Ash Tree"):
        assert "taken" in other.send_json("/api/join", 409, name=name)["error"]
    for name in ("", "\u200b\u3164", "x" * 41):
        assert other.send_json("/api/join", 400, name=name)["field"] == "name"


def test_the_host_renames_removes_and_locks(hall):
    rude, elm, oak = map(hall.player, ("Rude", "Elm", "Oak"))
    rude.enter(10), elm.enter(40), oak.enter(0)
    hall.host.send_json("/host/api/remove", player=3)
    hall.step("close", "reveal", "next")
    hall.host.send_json("/host/api/rename", 409, player=1, name="elm")
    hall.host.send_json("/host/api/rename", player=2, name="Wych")
    rude.enter(1, round=2)
    view = hall.host.send_json("/host/api/remove", player=1)
    assert view["players"] == [{"id": 2, "name": "Wych", "entered": False}]
    assert [row["Name"] for row in view["results"][0]["leaders"]] == ["Removed 1", "Wych"]
    assert (rude.state()["name"], elm.state()["name"]) == (None, "Wych")
    rude.enter(1, round=2, status=401)
    hall.host.send_json("/host/api/lock", locked=True)
    rude.send_json("/api/join", 403, name="Rude")


def test_a_waiting_player_hears_of_the_hosts_step(hall):
    ash = hall.player("Ash")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ash.get, "/api/state", params={"seen": ash.state()["tag"]})
        hall.player("Elm").enter(3)
        assert not waiting.done()
        hall.step("close")
        assert waiting.result(20).json()["phase"] == "closed"


def test_players_reach_nothing_but_the_room(hall):
    ash, elm = hall.player("Ash"), hall.player("Elm")
    ash.enter("12.345")
    for path in (
        "/host",
        "/host?key=",
        "/host/api/state",
        "/host/entries.csv",
        "/host/report.html",
    ):
        assert elm.get(path).status_code == 401
    for path in ("step", "lock", "rename", "remove"):
        elm.send_json(f"/host/api/{path}", 401)
    for path in ("/guess", "/api/files", "/openapi.json", "/static/guess.js", "/guess-1.sqlite"):
        assert elm.get(path).status_code == 404
    hall.step("close")
    projected = hall.host.get("/host").text + hall.host.get("/host/api/state").text
    assert "12.345" not in projected + elm.get("/api/state").text and hall.key not in projected
    assert hall.host.get("/host/entries.csv").status_code == 409
    hall.step("reveal")
    assert "Ash" not in elm.get("/api/state").text
    for header in ({"origin": "http://other.example"}, {"host": "other.example"}):
        assert hall.host.post("/host/api/lock", json={}, headers=header).status_code == 403


def test_caps(hall, monkeypatch):
    monkeypatch.setattr("outplay.web.room.requests._WINDOW_SECONDS", 3600)
    monkeypatch.setattr(limits, "PLAYERS", Limit("players in a room", 2))
    ash, elm = hall.player("Ash"), hall.player("Elm")
    assert "too many players" in hall.visitor().send_json("/api/join", 400, name="Oak")["error"]
    elm.send_json("/api/entry", 413, round=1, entry=["1" * 3000])
    for body in (b"{", b"[" * 1900, b'{"round": 1, "entry": [1]}', b'{"entry": ["\xff"]}'):
        assert elm.post("/api/entry", content=body).status_code == 400
    statuses = [ash.get("/api/state").status_code for _ in range(limits.PLAYER_RATE.most + 1)]
    assert statuses[-2:] == [200, 429]
    elm.enter(5)


def test_an_entry_that_cannot_be_stored_is_not_acknowledged(hall, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(Lesson, "enter", full)
    assert "disk is full" in hall.player("Ash").enter(5, status=503)["error"]


def test_a_folder_keeps_its_lessons(tmp_path):
    with open_room(Guess, tmp_path, {"factor": "0.5"}) as room:
        room.lesson.join("token", "Ash")
        with pytest.raises(InputError, match="hosted already"), open_room(Guess, tmp_path, {}):
            pass
    for said in ({}, {"factor": "1/2"}):
        with open_room(Guess, tmp_path, said) as room:
            assert (room.lesson.names(), room.game.options["factor"]) == ({1: "Ash"}, "1/2")
    with pytest.raises(InputError, match="--new"), open_room(Guess, tmp_path, {"high": "50"}):
        pass
    (tmp_path / "guess-2.csv").write_text("mine")
    with open_room(Guess, tmp_path, {}, new=True) as room:
        assert (room.lesson.path.name, room.lesson.names()) == ("guess-3.sqlite", {})
    (tmp_path / "guess-4.sqlite").write_text("not a database, but long enough to have a header")
    with pytest.raises(InputError, match="cannot be opened"), open_room(Guess, tmp_path, {}):
        pass
