"""Figures that were computed independently, on public data."""

import csv

import numpy as np
import pytest

from outplay import market
from tests.market.strategies import numbers

RIVALS = ("--rival", "Store_2", "--rival", "Store_12", "--rival", "Store_15")


@pytest.fixture(scope="module")
def sf(data):
    folder = data / "location" / "sf"
    starts = {"customers": "demand", "candidates": "store", "distances": "network"}
    return {role: next(folder.glob(f"SF_{start}*")) for role, start in starts.items()}


def files(sf, *roles):
    weight = ["--weight", "POP2000"] if "customers" in roles else []
    return [word for role in roles for word in (f"--{role}", sf[role])] + weight


def stores(sites):
    return [int(site["id"].removeprefix("Store_")) for site in sites]


@pytest.mark.parametrize(
    ("count", "by_road", "straight"),
    [
        (1, (189103, [7]), (178323, [16])),
        (2, (372283, [7, 16]), (348415, [7, 16])),
        (3, (454737, [3, 7, 14]), (443604, [3, 7, 14])),
        (5, (591747, [3, 7, 14, 16, 18]), (574566, [3, 7, 14, 16, 18])),
    ],
)
def test_san_francisco_candidates(cli, sf, count, by_road, straight):
    for roles, expected in (
        (("customers", "candidates", "distances"), by_road),
        (("distances",), by_road),
        (("customers", "candidates"), straight),
    ):
        found = cli("market", "reply", *files(sf, *roles), *RIVALS, "--open", count, "--json").json
        assert (found["value"], stores(found["sites"])) == expected
        assert (found["total"], found["status"]) == (955113, "optimal")


def test_san_francisco_best_point(cli, sf, tmp_path):
    lines = sf["candidates"].read_text().splitlines()
    three = [line for line in lines if any(f'"{name}"' in line for name in RIVALS)]
    (tmp_path / "three.csv").write_text("\n".join([lines[0], *three]))
    for rivals, expected in ((sf["candidates"], 102117), (tmp_path / "three.csv", 272929)):
        found = cli("market", "reply", *files(sf, "customers"), "--rivals", rivals, "--json").json
        assert (found["value"], found["status"]) == (expected, "optimal")


@pytest.mark.parametrize(
    ("count", "kept", "sites", "answer"),
    [
        (1, 462593, [14], [5]),
        (2, 498525, [12, 15], [7, 16]),
        (3, 540524, [7, 14, 15], [3, 12, 16]),
        (4, 534499, [2, 7, 14, 15], [3, 11, 12, 16]),
    ],
)
def test_san_francisco_leader(cli, sf, count, kept, sites, answer):
    counts = ("--open", count, "--answer", count)
    found = cli("market", "solve", *files(sf, *sf), *counts, "--json").json
    assert (found["value"], found["status"]) == (kept, "optimal")
    assert (stores(found["sites"]), stores(found["answer"])) == (sites, answer)


def test_snow(cli, data):
    folder = data / "location" / "snow"
    given = ("--customers", folder / "deaths.csv", "--rivals", folder / "pumps.csv", "--json")
    given += ("--weight", "deaths")
    found = cli("market", "reply", *given).json
    assert (found["value"], found["total"], found["status"]) == (175, 392, "optimal")
    by_site = cli("market", "score", *given).json["by_site"]
    assert list(by_site.values()) == [0, 6, 1, 5, 17, 37, 36, 0, 266, 6, 15, 0, 3]
    assert list(by_site) == [
        row["id"] for row in csv.DictReader((folder / "pumps.csv").read_text().splitlines())
    ]


@pytest.mark.parametrize(
    ("number", "kept"), list(enumerate([47, 48, 45, 47, 47, 47, 47, 48, 48, 47], 1))
)
def test_sobolev(data, number, kept):
    path = data / "location" / "sobolev" / f"{number}11EuclS.txt"
    roads = np.loadtxt(path, skiprows=2)[:, 2:]
    found = market.solve(None, distances=roads.T, open=5, answer=5, workers=1)
    assert (found.value, found.status) == (kept, "optimal")
    ours, theirs = (roads[numbers(sites)].min(axis=0) for sites in (found.sites, found.answer))
    assert (ours <= theirs).sum() == kept
