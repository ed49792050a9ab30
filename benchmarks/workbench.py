"""The workbench: how soon its first page shows, and how soon a drag is answered.

Each case starts `outplay serve` on a free port of 127.0.0.1. Requests are the ones that the
pages send, timed from another process, from sending to the parsed answer.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np

from benchmarks.harness import Row, Skip, case, main, peer, seconds, timed

_ENDLESS = {"players": 7, "conspire": True, "time_limit": 600}


@contextmanager
def serve(**environment):
    """The address of a new workbench."""
    command = [sys.executable, "-m", "outplay", "serve", "--port", "0", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=os.environ | environment, **pipes) as process,
    ):
        try:
            yield json.loads(process.stdout.readline())["address"]
        finally:
            process.kill()


@contextmanager
def warm_workbench():
    """A client of a workbench that has finished starting."""
    httpx = peer("httpx")
    with serve() as address, httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
        client.get("/api/puzzles").raise_for_status()
        yield client


@contextmanager
def searching(client, route, asked):
    """Keep a search running on all cores, and fail if it does not last."""
    headers = {"accept": "application/x-ndjson"}
    with client.stream("POST", f"/api/{route}", json=asked, headers=headers) as response:
        lines = map(json.loads, response.iter_lines())
        search = next(lines)["search"]
        next(line for line in lines if line["progress"])
        yield
        assert client.post(f"/api/searches/{search}/stop").json()["stopped"], "it ended too soon"
        list(lines)


def upload(client, name, data):
    return {"name": name, "id": client.post("/api/files", content=data).json()["id"]}


def latency(what, client, route, requests, target=None):
    def ask(asked):
        if "point" in asked:  # The page first asks which site a point of the drawing stands for.
            placing = {key: asked[key] for key in asked.keys() - {"sites"}}
            site = client.post("/api/voronoi/place", json=placing).json()["site"]
            asked = {key: asked[key] for key in asked.keys() - {"point"}}
            asked["sites"] = [site, *asked["sites"]]
        return client.post(f"/api/{route}", json=asked).raise_for_status().json()

    ask(requests[0])
    times = [timed(lambda asked=asked: ask(asked))[0] for asked in requests]
    median, slow = np.percentile(times, [50, 95])
    return Row(
        f"{what}, 95th percentile of {len(times)}",
        f"under {seconds(target)}" if target else "",
        seconds(slow),
        met=target and slow < target,
        beside=f"median {seconds(median)}",
    )


def drags(count, sites, reach=0.7, **board):
    """One of `sites` on its way round a circle in the drawing."""
    angles = np.linspace(0, 2 * np.pi, count)
    path = reach * np.column_stack([np.cos(angles), np.sin(angles)])
    return [{"point": point, "sites": sites[1:], **board} for point in path.tolist()]


def scattered(count, reach=0.7):
    return np.random.default_rng(0).uniform(-reach, reach, (count, 2)).round(3).tolist()


def armies(count, seed):
    random = np.random.default_rng(seed)
    return random.multinomial(100, random.dirichlet(np.sqrt(np.arange(1, 11)), count)).tolist()


def field(client, entries):
    text = "\n".join(",".join(map(str, army)) for army in armies(entries, 0))
    return upload(client, "field.csv", text.encode())


@case
def first_page(setting):
    program = shutil.which("chromium")
    if program is None:
        raise Skip("Chromium is not on PATH")
    with (
        peer("playwright.sync_api").sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as empty,
    ):
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_default_timeout(600_000)
        if not setting.quick:
            with warm_workbench():  # Compile, so that the first row is of a later run.
                pass
        for run, environment in (("a later run", {}), ("the first run", {"OUTPLAY_CACHE": empty})):
            began = time.perf_counter()
            with serve(**environment) as address:
                page.goto(address)
                page.wait_for_selector("h1")
                shown = time.perf_counter() - began
                filled = ""
                if not (setting.quick and environment):
                    page.wait_for_selector(".puzzle table")
                    filled = f"figures filled in after {seconds(time.perf_counter() - began)}"
                page.goto("about:blank")
            what = f"from `serve` to the first page loaded in Chromium, on {run}"
            yield Row(what, "under 2 s", seconds(shown), shown < 2, filled)


@case
def changes(setting):
    count = 30 if setting.quick else 300
    with warm_workbench() as client:
        entries = field(client, 1500)
        moves = [{"field": entries, "deployment": army} for army in armies(count, 1)]
        asked = [
            ("a Voronoi drag, 10 sites on the disc", "voronoi/score", drags(count, scattered(10))),
            ("a Blotto change against 1,500 entries", "blotto/challenge", moves),
        ]
        for what, route, requests in asked:
            yield latency(what, client, route, requests, 0.03)
        rivals = {
            "a conspiracy proof": ("voronoi/solve", _ENDLESS),
            "a Blotto reply": ("blotto/reply", {"field": field(client, 15_000), "time_limit": 600}),
        }
        for name, search in rivals.items():
            with searching(client, *search):
                for what, route, requests in asked:
                    yield latency(f"{what}, during {name}", client, route, requests, 0.2)


@case
def larger_changes(setting):
    count = 30 if setting.quick else 300
    with warm_workbench() as client:
        what = "a Voronoi drag, 100 sites on the disc"
        yield latency(what, client, "voronoi/score", drags(count, scattered(100)))
        entries = field(client, 15_000)
        moves = [{"field": entries, "deployment": army} for army in armies(count, 1)]
        yield latency("a Blotto change against 15,000 entries", client, "blotto/challenge", moves)
        outline = setting.data / "location" / "outlines" / "wisconsin.geojson"
        board = upload(client, outline.name, outline.read_bytes())
        placed = {"board": board, "sites": scattered(20, 150_000), "dragged": list(range(20))}
        sites = client.post("/api/voronoi/score", json=placed).json()["sites"]
        requests = drags(count, sites, 150_000, board=board)
        yield latency("a Voronoi drag, 20 sites on Wisconsin", client, "voronoi/score", requests)


if __name__ == "__main__":
    main()
