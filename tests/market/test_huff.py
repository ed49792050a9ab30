"""Huff's rule in full, and the leader's problem under it, against enumeration and the reference."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import outplay
from outplay import Checkpoint, Control, InputError, market
from outplay.core.search import Search
from outplay.market._leader import centroid
from outplay.market._leader.huff import huff_game
from tests.market.strategies import numbers, randoms, some_weights, town
from tests.naive import market_huff as naive

LOGIT = {"rule": "huff", "decay": 0.1, "decay_kind": "exponential"}
counts = st.integers(1, 3)
rules = st.sampled_from(
    [
        {"decay": 2, "min_distance": 0.05},
        {"decay": 0, "size_power": 2, "min_distance": 0.05},
        {"decay": 3, "decay_kind": "exponential", "size_power": 0.5},
        {"decay": 200, "decay_kind": "exponential"},
    ]
)
limits = st.sampled_from([None, 0.3])


def sized_town(random, sites, rule, limit):
    """Customers, sites with sizes, weights, and the pulls by the definition."""
    points, weights = random.random((12, 2)), some_weights(random, 12)
    shops = np.column_stack([random.random((sites, 2)), random.integers(1, 5, sites)])
    distances = [[math.dist(shop[:2], point) for point in points] for shop in shops]
    pulls = naive.pulls(distances, shops[:, 2], **rule, limit=limit or math.inf)
    return np.column_stack([points, weights]), shops, weights, pulls


@settings(max_examples=40)
@given(randoms, rules, limits, counts, st.booleans())
def test_reply_matches_enumeration(random, rule, limit, count, has_rivals):
    people, shops, weights, pulls = sized_town(random, 11, rule, limit)
    rivals = [9, 10] if has_rivals or limit is None else []
    found = market.reply(
        people, shops[rivals] if rivals else None, own=shops[8:9], candidates=shops[:8],
        open=count, rule="huff", max_distance=limit, **rule,
    )  # fmt: skip
    best = max(naive.held(pulls, weights, (8, *s), rivals) for s in combinations(range(8), count))
    assert (found.value, found.status) == (approx(best, abs=1e-6), "optimal")
    assert sum(found.by_site.values()) + found.unserved == approx(found.total)
    assert outplay.verify(found).proved


@settings(max_examples=40)
@given(randoms, rules, limits, counts, counts, st.booleans(), st.booleans())
def test_solve_matches_enumeration(random, rule, limit, opened, answered, has_own, has_rival):
    people, shops, weights, pulls = sized_town(random, 9, rule, limit)
    free, own, rivals = range(random.integers(3, 8)), [7] * has_own, [8] * has_rival
    layers = {"own": shops[own] if own else None, "rivals": shops[rivals] if rivals else None}
    options = layers | rule | {"rule": "huff", "max_distance": limit, "open": opened}
    found = market.solve(people, shops[free], answer=answered, **options)
    rest = (free, answered, own, rivals)
    best = approx(naive.best_plan(pulls, weights, free, opened, answered, own, rivals), abs=1e-6)
    assert (found.value, found.status, found.answer_proved) == (best, "optimal", True)
    assert naive.guaranteed(pulls, weights, numbers(found.sites), *rest) == best
    usual = list(map(int, found.median.sites))
    assert found.median.value == approx(naive.guaranteed(pulls, weights, usual, *rest), abs=1e-6)
    if has_rival:
        reply = market.reply(people, candidates=shops[free], **options)
        assert found.median.method == "reply"
        assert naive.held(pulls, weights, own + usual, rivals) == approx(reply.value, abs=1e-6)
    assert outplay.verify(found).proved


@settings(max_examples=15)
@given(randoms, st.integers(1, 4), st.sampled_from([200, 10**8]))
def test_the_proof_alone_finds_the_optimum_in_pieces_of_any_size(random, opened, work):
    pulls, weights, nobody = random.random((9, 6)) ** 3, some_weights(random, 6), np.zeros(6)
    game = huff_game(pulls, nobody, nobody, weights, (opened, 2))
    with pytest.MonkeyPatch.context() as patch, Search(None, 1) as search:
        for name, value in (("PIECE_WORK", work), ("_MOST_STEPS", 0), ("_GOALS_FROM", 0)):
            patch.setattr(centroid, name, value)
        first = game.respond(tuple(range(opened)), search)
        plan, upper, _ = centroid.best_plan(game, first, search, 0)
    assert upper == plan.value == approx(naive.best_plan(pulls, weights, range(9), opened, 2))


@pytest.mark.parametrize(
    ("name", "opened", "answered", "share", "sites"),
    [
        ("20_20", 2, 2, 0.5195397552, [2, 19]),
        ("20_20", 3, 2, 0.6255987151, [2, 3, 19]),
        ("100_100", 2, 3, 0.3969926236, [36, 47]),
        ("100_100", 4, 4, 0.5025590768, [21, 28, 36, 38]),
    ],
)
def test_the_logit_leader_of_qi_jiang_and_shen(data, name, opened, answered, share, sites):
    path = data / "location" / "logit" / f"{name}.csv"
    points = np.loadtxt(path, delimiter=",", skiprows=1)
    people, lots = np.split(points, [int(name.split("_")[0])])
    found = market.solve(people, lots, open=opened, answer=answered, **LOGIT)
    assert (found.value / found.total, numbers(found.sites)) == (approx(share, abs=1e-9), sites)
    assert outplay.verify(found).proved


class Pickling(ThreadPoolExecutor):
    def submit(self, *call):
        return super().submit(*pickle.loads(pickle.dumps(call)))


def test_the_leader_is_the_same_on_an_executor_and_from_a_checkpoint(tmp_path, monkeypatch):
    def solve(**options):
        return market.solve(*town(3, 40, 25), open=3, answer=3, rule="huff", **options)

    monkeypatch.setattr(centroid, "PIECE_WORK", 20_000)
    alone = solve(workers=1)
    with Pickling(2) as executor:
        assert solve(workers=2, control=Control(executor=executor)) == alone

    first, work = Control(checkpoint=Checkpoint(tmp_path / "state.json")), centroid.search_piece
    with monkeypatch.context() as patch:
        patch.setattr(centroid, "search_piece", lambda *task: (work(*task), first.stop())[0])
        assert solve(workers=1, control=first).status == "bounded"
    resumed = solve(control=Control(checkpoint=first.checkpoint))
    assert resumed.value == approx(alone.value)
    assert outplay.verify(resumed).proved


def test_a_kiosk_on_a_centroid_does_not_take_the_zone():
    zone, store, kiosk = [(7.85, 48.0, 1000)], [(7.855, 48.0, 3000)], [(7.85, 48.0, 20)]
    found = market.score(zone, store, kiosk, lonlat=True, rule="huff")
    pulls = 20 / 50**2, 3000 / 373.13**2
    assert (found.huff.min_distance, found.value) == (
        50,
        approx(1000 * pulls[0] / sum(pulls), 1e-3),
    )
    assert market.score([(0, 0, 1)], [(500, 0, 3000)], [(0, 0, 5)], rule="huff").value < 0.5


def test_each_zone_has_its_chances():
    minutes = [[1, 2], [3, 1], [9, 9]]
    found = market.score([10, 20, 5], [0], [1], distances=minutes, rule="huff", max_distance=5)
    assert found.chances() == {"0": approx([0.8, 0.1, 0]), "1": approx([0.2, 0.9, 0])}
    zones = found.customers()
    assert zones["share"] == zones["chance:1"] == approx([0.2, 0.9, 0])
    assert (zones["after"], found.value, found.unserved) == (["0", "1", None], approx(20), 5)


def test_a_logit_pull_far_below_the_least_double_still_counts():
    found = market.score([(0, 0, 1)], [(90_000, 0)], [(90_010, 0)], **LOGIT)
    assert found.value == approx(1 / (1 + math.e))
    with pytest.raises(InputError, match="so steep"):
        market.solve([(0, 0, 1)], [(1, 0), (90_000, 0), (95_000, 0)], open=1, answer=1, **LOGIT)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size_power": 2}, "belongs to Huff's rule"),
        ({"rule": "huff", "decay_kind": "exponential"}, "give `decay`"),
        ({"rule": "huff", "decay_kind": "linear"}, "power or exponential"),
        ({"rule": "huff", "min_distance": -1}, "min_distance"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        market.score([(0, 0, 1)], [(1, 0)], [(2, 0)], **options)
