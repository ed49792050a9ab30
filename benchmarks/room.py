"""A room: a lecture hall that enters at once, a server that is killed, and the page's weight.

Each case starts `outplay host` on a free port of 127.0.0.1. The players are tasks of one other
process. Each holds a long poll open, as the page does, and opens a new connection for its entry.
"""

import asyncio
import csv
import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from benchmarks.harness import Row, case, main, peer, seconds, timed

_PATIENCE = 60
_KNIGHT = {
    "knight-all.csv": [(23.67, 24), (11.95, 12)],
    "knight-namibia-2016.csv": [(27.85, 26), (20.16, 20)],
}


@contextmanager
def hosted(game, folder):
    """A room's process, its port, and the path of the host's page. It is killed afterwards."""
    command = [sys.executable, "-m", "outplay", "host", game, "--host", "127.0.0.1", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--data", folder, "--json"], **pipes) as process:
        try:
            address = urlsplit(json.loads(process.stdout.readline())["address"])
            yield process, address.port, f"{address.path}?{address.query}"
        finally:
            process.kill()


class Browser:
    """The least of HTTP, so that the players leave the processor to the room."""

    def __init__(self, port):
        self.port, self.cookie = port, ""

    async def fetch(self, path, body=None):
        sent = "" if body is None else json.dumps(body)
        head = f"{'POST' if sent else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        head += f"Cookie: {self.cookie}\r\nContent-Length: {len(sent)}\r\nConnection: close\r\n\r\n"
        async with asyncio.timeout(_PATIENCE):
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            with closing(writer):
                writer.write((head + sent).encode())
                headers, _, answer = (await reader.read()).partition(b"\r\n\r\n")
        if not headers.startswith((b"HTTP/1.1 200", b"HTTP/1.1 303")):
            raise ConnectionError(headers[:20], answer)
        if cookie := re.search(rb"set-cookie: ([^;]+)", headers):
            self.cookie = cookie[1].decode()
        return answer

    async def ask(self, path, body=None):
        return json.loads(await self.fetch(path, body))

    async def await_result(self):
        """The time at which the result came."""
        view = await self.ask("/api/state")
        while not view["results"]:
            view = await self.ask(f"/api/state?seen={view['tag']}")
        return time.perf_counter()


async def fill(port, count):
    players = [Browser(port) for _ in range(count)]
    for number, player in enumerate(players):
        await player.fetch("/")
        await player.ask("/api/join", {"name": f"Player {number}"})
    return players


async def submit(player, entry, delay):
    """The seconds from when the entry was due until it was acknowledged; None if it never was."""
    due = time.perf_counter() + delay
    await asyncio.sleep(delay)
    try:
        await player.fetch("/api/entry", {"round": 1, "entry": entry})
    except OSError:
        return None
    return time.perf_counter() - due


def sizes(setting):
    """The players, and the seconds within which they submit."""
    resource = peer("resource")
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, hard))
    return (20, 0.2) if setting.quick else (500, 5)


def bare_commit(folder):
    """The seconds that SQLite alone takes to put a row on this disk."""
    with closing(sqlite3.connect(Path(folder) / "bare", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (x)")
        return np.median(
            [timed(lambda: db.execute("INSERT INTO t VALUES (1)"))[0] for _ in range(50)]
        )


async def play(port, key, entries, span):
    host, players, draw = Browser(port), await fill(port, len(entries)), random.Random(0)
    await host.fetch(key)
    results = [asyncio.create_task(player.await_result()) for player in players]
    await asyncio.sleep(span / 2)  # The pages are open before the burst.
    pairs = zip(players, entries, strict=True)
    burst = asyncio.gather(*(submit(*pair, draw.uniform(0, span)) for pair in pairs))
    while not burst.done():  # As the host's page does.
        await host.ask("/host/api/state")
        await asyncio.wait([burst], timeout=0.7)
    await host.ask("/host/api/step", {"round": 1, "step": "close"})
    await asyncio.sleep(span / 5)
    began = time.perf_counter()
    await host.ask("/host/api/step", {"round": 1, "step": "reveal"})
    reach = max(await asyncio.gather(*results)) - began
    rows = list(csv.reader((await host.fetch("/host/entries.csv")).decode().splitlines()))
    return burst.result(), reach, [row[3:] for row in rows[1:]]


@case
def burst(setting):
    (count, span), draw = sizes(setting), np.random.default_rng(0)
    games = {
        "guess": draw.integers(0, 101, (count, 1)),
        "blotto": draw.multinomial(100, [0.1] * 10, count),
    }
    for game, numbers in games.items():
        entries = numbers.astype(str).tolist()
        with tempfile.TemporaryDirectory() as folder, hosted(game, folder) as (_, port, key):
            waits, reach, stored = asyncio.run(play(port, key, entries, span))
            bare = bare_commit(folder)
        answered = [wait for wait in waits if wait is not None]
        slow = np.percentile(answered, 95)
        yield Row(
            f"`host {game}`: {count} players submit within {span} s",
            "each stored once; 95% answered in 200 ms",
            f"{len(answered)} acknowledged, {len(stored)} stored; 95% in {seconds(slow)}",
            met=len(answered) == count and stored == entries and slow <= 0.2,
            beside=f"a bare SQLite commit: {seconds(bare)}",
        )
        yield Row("the result reaches the last of them", "2 s", seconds(reach), met=reach <= 2)


async def interrupted(process, players, turn, span):
    """Each player's entry that was acknowledged before the kill."""
    draw, entry = random.Random(turn), [str(turn + 1)]
    sent = [asyncio.create_task(submit(p, entry, draw.uniform(0, span))) for p in players]
    await asyncio.sleep(draw.uniform(0.1, 0.7) * span)
    process.kill()
    await asyncio.sleep(0.1)
    for task in sent:
        task.cancel()
    waits = await asyncio.gather(*sent, return_exceptions=True)
    return {p: entry for p, wait in zip(players, waits, strict=True) if isinstance(wait, float)}


async def count_lost(acknowledged):
    return sum([(await p.ask("/api/state"))["entry"] != acknowledged[p] for p in acknowledged])


@case
def killed(setting):
    (count, span), kills = sizes(setting), 2 if setting.quick else 20
    players, acknowledged, total, lost = [], {}, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for turn in range(kills + 1):
            with hosted("guess", folder) as (process, port, _):
                players = players or asyncio.run(fill(port, count))
                for player in players:
                    player.port = port
                lost += asyncio.run(count_lost(acknowledged))
                total += len(acknowledged)
                if turn < kills:
                    acknowledged = asyncio.run(interrupted(process, players, turn, span))
    yield Row(
        f"`kill -9` during that burst, {kills} times",
        "no acknowledged entry is lost",
        f"{lost} lost of {total:,}",
        met=total > 0 and lost == 0,
    )


async def weigh(browser):
    """The bytes of the page, its state, and every file that it or its scripts name."""
    files, waiting = {}, ["/", "/api/state"]
    while waiting:
        path = waiting.pop()
        files[path] = await browser.fetch(path)
        names = re.findall(r'"(?:/static|\.)/([\w.]+)"', files[path].decode())
        waiting += {f"/static/{name}" for name in names} - {*files, *waiting}
    return sum(map(len, files.values()))


@case
def page(setting):
    with tempfile.TemporaryDirectory() as folder, hosted("guess", folder) as (_, port, _):
        size = asyncio.run(weigh(Browser(port)))
    yield Row("the players' page, uncompressed", "100 kB", f"{size / 1000:.0f} kB", met=size < 1e5)


@case
def knight(setting):
    from outplay import guess

    for name, published in _KNIGHT.items():
        rounds = guess.score(setting.data / "guess" / name).groups
        found = [(round(float(each.target), 2), *map(int, each.winning)) for each in rounds]
        words = ["; ".join(f"{t} won by {w}" for t, w in pairs) for pairs in (published, found)]
        yield Row(f"targets of both rounds of `{name}`", *words, met=found == published)


if __name__ == "__main__":
    main()
