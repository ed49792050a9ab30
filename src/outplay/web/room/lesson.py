"""A lesson: its players, rounds and entries, in one SQLite file.

Nothing is held in memory, and each change is on the disk when its method returns.
"""

import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from pathlib import Path
from typing import Any, NamedTuple

from outplay import InputError
from outplay.text import quoted
from outplay.web.refusals import Conflict, Forbidden, Missing
from outplay.web.room import limits
from outplay.web.room.names import as_name, identity

_FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE lesson (
    id TEXT NOT NULL, host_key TEXT NOT NULL, rules TEXT NOT NULL,
    round INTEGER NOT NULL, phase TEXT NOT NULL, locked INTEGER NOT NULL
);
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT, token TEXT UNIQUE,
    name TEXT NOT NULL, identity TEXT NOT NULL UNIQUE
);
CREATE TABLE entries (
    round INTEGER NOT NULL, player INTEGER NOT NULL REFERENCES players, entry TEXT NOT NULL,
    sent TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%S', 'now', 'localtime')),
    PRIMARY KEY (round, player)
);
PRAGMA user_version = {_FORMAT};
"""
_STEPS = {
    ("open", "close"): "closed",
    ("closed", "reopen"): "open",
    ("closed", "reveal"): "revealed",
    ("closed", "end"): "ended",
    ("revealed", "next"): "open",
    ("revealed", "end"): "ended",
    ("ended", "next"): "open",
}


class Player(NamedTuple):
    id: int
    name: str


class Offer(NamedTuple):
    """An entry that is yet to be stored, for the round that its player saw."""

    round: int
    player: int
    cells: list[str]


class Entry(NamedTuple):
    """`cells` are the numbers entered: a guess, or the soldiers at each castle."""

    player: int
    name: str
    cells: list[str]
    sent: str


@dataclass(frozen=True)
class Stage:
    """A round is open, then closed, then revealed; after that the lesson may have ended."""

    round: int
    phase: str
    locked: bool

    @property
    def revealed(self) -> range:
        """The rounds whose results are known."""
        return range(1, self.round + (self.phase in ("revealed", "ended")))


class Lesson:
    """Opens the file at `path`, or starts one with these `rules`."""

    def __init__(self, path: Path, rules: Mapping[str, Any]) -> None:
        self.path = path
        try:
            path.touch(0o600)  # It holds the host's key.
            self._db = sqlite3.connect(path, check_same_thread=False)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            if self._value("PRAGMA user_version") > _FORMAT:
                raise InputError(f"{path} is from a later release of outplay")
            if not self._value("SELECT count(*) FROM sqlite_master"):
                first = (secrets.token_hex(4), secrets.token_urlsafe(24), json.dumps(rules))
                with self._db:
                    self._db.executescript(_SCHEMA)
                    self._db.execute("INSERT INTO lesson VALUES (?, ?, ?, 1, 'open', 0)", first)
            self.id: str = self._value("SELECT id FROM lesson")
            self.host_key: str = self._value("SELECT host_key FROM lesson")
            self.rules: dict[str, Any] = json.loads(self._value("SELECT rules FROM lesson"))
        except (OSError, sqlite3.Error) as error:
            advice = "--new starts another lesson"
            raise InputError(f"{path} cannot be opened as a lesson: {error}; {advice}") from None

    def close(self) -> None:
        self._db.close()

    @property
    def stage(self) -> Stage:
        number, phase, locked = self._row("SELECT round, phase, locked FROM lesson")
        return Stage(number, phase, bool(locked))

    def player(self, token: str) -> Player | None:
        found = self._row("SELECT id, name FROM players WHERE token = ?", token)
        return found and Player(*found)

    def players(self) -> list[Player]:
        """Those in the room, in the order that they came."""
        found = self._db.execute("SELECT id, name FROM players WHERE token NOTNULL ORDER BY id")
        return list(map(Player._make, found))

    def names(self) -> dict[int, str]:
        """Under each id, the name; those of removed players too."""
        return dict(self._db.execute("SELECT id, name FROM players"))

    def entry(self, number: int, player: Player) -> list[str] | None:
        query = "SELECT entry FROM entries WHERE round = ? AND player = ?"
        found = self._value(query, number, player.id)
        return None if found is None else found.split()

    def entries(self, number: int) -> list[Entry]:
        """A round's entries, in the order that their players came."""
        query = "SELECT id, name, entry, sent FROM entries JOIN players ON id = player"
        found = self._db.execute(f"{query} WHERE round = ? ORDER BY id", (number,))
        return [Entry(player, name, entry.split(), sent) for player, name, entry, sent in found]

    def join(self, token: str, typed: str) -> Player:
        """Let a browser in. One that is in already, and missed the answer, stays who it is."""
        if player := self.player(token):
            return player
        if self.stage.locked:
            raise Forbidden("the host has locked the room")
        limits.PLAYERS.enforce(self._value("SELECT count(token) FROM players") + 1, "name")
        name = self._free_name(typed)
        with self._db:
            query = "INSERT INTO players (token, name, identity) VALUES (?, ?, ?) RETURNING id"
            return Player(self._value(query, token, name, identity(name)), name)

    def enter(self, offers: Sequence[Offer]) -> list[bool]:
        """Store entries in one commit, each in place of its player's earlier one.

        Gives whether each was taken: its round must be open, and its player still in the room.
        """
        stage = self.stage
        taken = [
            (offer.round, "open") == (stage.round, stage.phase) and self._is_in(offer.player)
            for offer in offers
        ]
        rows = ((o.round, o.player, " ".join(o.cells)) for o in compress(offers, taken))
        with self._db:
            query = "INSERT OR REPLACE INTO entries (round, player, entry) VALUES (?, ?, ?)"
            self._db.executemany(query, rows)
        return taken

    def advance(self, number: int, step: str) -> None:
        """Take a step from the round that the host saw, so that none is ever taken twice."""
        stage = self.stage
        if number != stage.round or (phase := _STEPS.get((stage.phase, step))) is None:
            raise Conflict(f"round {stage.round} is {stage.phase}, so that cannot be done now")
        if step == "next":
            limits.ROUNDS.enforce(number := number + 1)
        elif stage.phase == "closed" and step != "reopen" and not self.entries(number):
            if step == "reveal" or number == 1:
                raise Conflict("nobody has entered, so there is no result: reopen the round")
            number -= 1  # The lesson ends without the round that nobody played.
        with self._db:
            self._db.execute("UPDATE lesson SET round = ?, phase = ?", (number, phase))

    def lock(self, locked: bool) -> None:
        with self._db:
            self._db.execute("UPDATE lesson SET locked = ?", (locked,))

    def rename(self, player: int, typed: str) -> None:
        self._require(player)
        with self._db:
            self._set_name(player, self._free_name(typed, player))

    def remove(self, player: int) -> None:
        """Put a player out. Results that were revealed stand, but lose the name."""
        self._require(player)
        names = (f"Removed {n}" for n in count(1))
        name = next(name for name in names if self._owner(name) is None)
        with self._db:
            hidden = (player, self.stage.revealed.stop)
            self._db.execute("DELETE FROM entries WHERE player = ? AND round = ?", hidden)
            if self._value("SELECT count(*) FROM entries WHERE player = ?", player):
                self._db.execute("UPDATE players SET token = NULL WHERE id = ?", (player,))
                self._set_name(player, name)
            else:
                self._db.execute("DELETE FROM players WHERE id = ?", (player,))

    def _is_in(self, player: int) -> bool:
        return self._value("SELECT token FROM players WHERE id = ?", player) is not None

    def _require(self, player: int) -> None:
        if not self._is_in(player):
            raise Missing("that player is no longer in the room")

    def _free_name(self, typed: str, player: int | None = None) -> str:
        name = as_name(typed)
        if self._owner(name) not in (None, player):
            raise Conflict(f"the name {quoted(name)} is taken: choose another", "name")
        return name

    def _owner(self, name: str) -> Any:
        return self._value("SELECT id FROM players WHERE identity = ?", identity(name))

    def _set_name(self, player: int, name: str) -> None:
        query = "UPDATE players SET name = ?, identity = ? WHERE id = ?"
        self._db.execute(query, (name, identity(name), player))

    def _row(self, query: str, *values: object) -> Any:
        return next(iter(self._db.execute(query, values).fetchall()), None)

    def _value(self, query: str, *values: object) -> Any:
        return (self._row(query, *values) or [None])[0]
