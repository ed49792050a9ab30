"""An event's file is shared safely, and destroys nothing."""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

from outplay.core.errors import InputError
from outplay.files.source import Source
from outplay.tournament import Event, EventFile

CLUB = 4000
as_root = pytest.mark.skipif(
    sys.platform == "win32" or os.geteuid() != 0, reason="only root can act as two users"
)


@pytest.fixture
def start(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("names.txt").write_text("Ash\nElm\nOak\n")
    return lambda *more: cli("tournament", "start", *more, "--names", "names.txt", "--games", 5)


@pytest.fixture
def shared():
    folder = Path(tempfile.mkdtemp())
    os.chown(folder, 0, CLUB)
    folder.chmod(0o775)
    yield folder
    shutil.rmtree(folder)


@contextmanager
def acting_as(user):
    groups, group = os.getgroups(), os.getegid()
    os.setgroups([CLUB])
    os.setresgid(user, user, group)
    os.setresuid(user, user, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(group, group, group)
        os.setgroups(groups)


def record(file):
    with file.edit() as event:
        event.tell("a", "b")


@as_root
def test_two_users_share_an_event(shared, tmp_path):
    EventFile(tmp_path / "first.json").create(Event(["a", "b"], 1))
    record(EventFile(tmp_path / "first.json"))  # Other users may be unable to import modules.
    file = EventFile(shared / "cup.json")
    with acting_as(4001):
        file.create(Event(["a", "b"], 9))
    with acting_as(4002):
        record(file)
        os.chown(file.path, -1, CLUB)
        file.path.chmod(0o660)
    for user in (4001, 4002):
        with acting_as(user):
            record(file)
    assert (file.path.stat().st_gid, file.path.stat().st_mode & 0o777) == (CLUB, 0o660)
    (shared / ".cup.json.lock").chmod(0o644)
    shared.chmod(0o555)
    with acting_as(4002):
        assert file.read().played == 3
        with pytest.raises(InputError, match="read-only"):
            record(file)


def test_a_reader_keeps_writers_out_but_does_not_need_to(tmp_path, monkeypatch):
    file, lock = EventFile(tmp_path / "cup.json"), FileLock(tmp_path / ".cup.json.lock", timeout=0)
    file.create(Event(["a", "b"], 9))
    monkeypatch.setattr("outplay.tournament.io._locking._READER_SECONDS", 0)
    with file.edit():
        assert file.read().played == 0
    opened = Source.open

    def open_while_a_writer_tries(path):
        with ThreadPoolExecutor(1) as writer, pytest.raises(Timeout):
            writer.submit(lock.acquire).result()
        return opened(path)

    monkeypatch.setattr(Source, "open", open_while_a_writer_tries)
    assert file.read().played == 0


def test_what_start_may_replace(start):
    Path("notes.json").write_text("[1]")
    Path("state.json").write_text('{"format": 1, "command": "checkpoint"}')
    start("notes.json").refused("already exists", "--replace")
    assert start("notes.json", "--replace").status == start("notes.json", "--replace").status == 0
    start("names.txt", "--replace").refused("is an input")
    start("state.json", "--replace").refused("is a checkpoint")
    start("both.csv", "--out", "both.csv", "--replace").refused("both.csv")
    Path("notes.json").chmod(0o444)
    start("notes.json", "--replace").refused("read-only")
    assert Path("names.txt").read_text() == "Ash\nElm\nOak\n"
    assert not Path("both.csv").exists()


def test_no_output_replaces_an_event_or_a_list(cli, start):
    start("cup.json")
    solve = ("tournament", "solve", "--players", 2, "--games", 1, "--out")
    cli(*solve, "cup.json", "--replace").refused("is an event")
    cli(*solve, "names.txt").refused("--replace")
    for again in ((*solve, "a.txt"), ("tournament", "next", "cup.json", "--out", "a.csv")):
        assert cli(*again).status == cli(*again).status == 0
    assert EventFile("cup.json").read().games == 5


def test_a_game_is_said_to_be_recorded_if_only_an_output_fails(cli, start, monkeypatch):
    def replace(draft, target, move=os.replace):
        if target.suffix == ".csv":
            raise OSError(28, "No space left on device")
        move(draft, target)

    start("cup.json")
    record = ("tournament", "record", "cup.json", "Ash", "Elm", "--json", "--out")
    cli(*record, "nowhere/a.csv").refused("no folder")
    monkeypatch.setattr(os, "replace", replace)
    cli(*record, "a.csv").refused("was recorded (Ash beat Elm)", "No space")
    assert EventFile("cup.json").read().played == 1
