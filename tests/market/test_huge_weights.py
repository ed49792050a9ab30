"""Whole weights are exact at any size, or else the bounds stay apart."""

import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from outplay import market
from outplay.core.search import Deadline
from outplay.market._check.covering import covering
from outplay.market._check.tree import Ending, settle
from tests.market.strategies import numbers, randoms, some_coverage, some_roads
from tests.naive import market as naive

sizes = st.sampled_from([10**9, 10**12, 10**14, 10**15 - 9])
counts = st.integers(1, 3)


def huge(random, count, size):
    """Python's integers, of which some are near `size` and the rest tiny."""
    return (size * (random.random(count) < 0.6) + random.integers(0, 9, count)).tolist()


def assert_true_bounds(found, best, weights):
    assert found.lower == found.value <= best <= found.upper
    assert found.total == sum(found.by_site.values()) == sum(weights)
    assert found.status == "optimal" or sum(weights) >= 2**51


@given(randoms, sizes, counts)
def test_reply(random, size, count):
    roads, weights = some_roads(random, 11, 20), huge(random, 20, size)
    found = market.reply(weights, [0], own=[1], distances=roads.T, open=count)
    choices = combinations(range(2, 11), count)
    best = max(naive.kept(roads, weights, (1, *sites), (), [0]) for sites in choices)
    assert_true_bounds(found, best, weights)
    assert found.value == naive.kept(roads, weights, (1, *numbers(found.sites)), (), [0])


@settings(max_examples=25)
@given(randoms, sizes, counts, counts)
def test_solve(random, size, opened, answered):
    roads, weights = some_roads(random, 7, 14), huge(random, 14, size)
    found = market.solve(weights, distances=roads.T, open=opened, answer=answered)
    best = naive.centroid(roads, weights, range(7), opened, answered, [], [])
    assert_true_bounds(found, best, weights)
    assert found.value <= naive.guaranteed(roads, weights, numbers(found.sites), range(7), answered)


@settings(max_examples=25)
@given(randoms, sizes, counts)
def test_anywhere(random, size, count):
    customers, rivals = (random.integers(0, 100, (rows, 2)).tolist() for rows in (10, 3))
    weights, faces = huge(random, 10, size), naive.faces(customers, rivals, None)
    found = market.reply(customers, rivals, weights=weights, open=count)
    assert_true_bounds(found, naive.best_cover(faces, weights, min(count, len(faces))), weights)


@settings(max_examples=15)
@given(randoms, sizes | st.just(1), counts)
def test_the_checker_tells_the_optimum_from_one_less(random, size, count):
    coverage, sets, _ = some_coverage(random, 9, 20)
    wins, weights = np.array([coverage.won_by([site]) for site in range(9)]), huge(random, 20, size)
    best = naive.best_cover(sets, weights, count)
    past, reached = (
        settle(
            covering(sparse.csr_array(wins), np.array(weights, float), count, Fraction(goal)),
            None,
            Deadline(),
        )
        for goal in (best + 1, best)
    )
    assert past is Ending.HOLDS
    assert (
        naive.best_cover([sets[site] for site in reached.sites], weights, len(reached.sites))
        == best
    )


@pytest.mark.parametrize("heavy", [1, 20])
def test_a_saved_reply_that_is_short_by_one_fails(cli, tmp_path, monkeypatch, heavy):
    monkeypatch.chdir(tmp_path)
    size = 10**12 if heavy == 1 else 10**15
    rows = [*[(size, "5,1,1")] * heavy, (1, "5,1,9"), (1, "5,9,1"), (1, "5,9,1")]
    for name, header, part in (("c.csv", "id,weight", 0), ("d.csv", "customer,R,S1,S2", 1)):
        lines = [f"c{number},{row[part]}" for number, row in enumerate(rows)]
        (tmp_path / name).write_text("\n".join([header, *lines]))
    cli("market", "reply", "--customers=c.csv", "--distances=d.csv", "--rival=R", "--out=r.json")
    saved, best = json.loads((tmp_path / "r.json").read_text()), heavy * size + 2
    assert saved["lower"] <= best <= saved["upper"]
    assert heavy > 1 or (saved["sites"][0]["id"], saved["status"]) == ("S2", "optimal")
    assert cli("check", "r.json").status == 0

    saved |= dict.fromkeys(("value", "lower", "upper", "exact", "gain"), best - 1)
    saved |= {"status": "optimal", "sites": [{"id": "S1"}], "by_site": {"R": 2, "S1": best - 1}}
    saved.pop("proof", None)
    (tmp_path / "r.json").write_text(json.dumps(saved))
    (failed,) = cli("check", "r.json", "--json").json["failed"]
    assert "one reaches" in failed
