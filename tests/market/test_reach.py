"""Pairs that are out of reach, under the rule of the nearest site."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import outplay
from outplay import market
from outplay.market._model.places import named_places
from tests.market.strategies import randoms, some_roads, some_weights, town

counts = st.integers(1, 3)


def roads_and_reach(random):
    """Distances, the greatest, and the distances with those past it made infinite."""
    roads = some_roads(random, 8, 14)
    limit = float(np.quantile(roads, random.choice([0.15, 0.5]), method="lower"))
    return roads, limit, np.where(roads <= limit, roads, np.inf)


def kept(roads, weights, rivals, ours, answer=()):
    their, our, later = (roads[list(s)].min(axis=0, initial=np.inf) for s in (rivals, ours, answer))
    return weights[(our < their) & (our <= later)].sum()


@settings(max_examples=40)
@given(randoms, counts, st.sampled_from([[], [7]]))
def test_reply_matches_enumeration(random, count, rivals):
    (roads, limit, reach), weights = roads_and_reach(random), some_weights(random, 14)
    found = market.reply(
        weights, rivals, candidates=range(7), distances=roads.T, open=count, max_distance=limit
    )
    best = max(kept(reach, weights, rivals, sites) for sites in combinations(range(7), count))
    assert (found.value, found.status) == (approx(best), "optimal")
    opened = rivals + [int(site.id) for site in found.sites]
    assert found.unserved == approx(weights[np.isinf(reach[opened]).all(axis=0)].sum())
    assert found.total == approx(weights.sum())
    assert outplay.verify(found).proved


@settings(max_examples=40)
@given(randoms, counts, counts, st.sampled_from([[], [7]]))
def test_solve_matches_enumeration(random, opened, answered, rivals):
    (roads, limit, reach), weights = roads_and_reach(random), some_weights(random, 14)
    options = {"rivals": rivals, "distances": roads.T, "max_distance": limit}
    found = market.solve(weights, range(7), open=opened, answer=answered, **options)
    answers = list(combinations(range(7), answered))
    best = max(
        min(kept(reach, weights, rivals, plan, answer) for answer in answers)
        for plan in combinations(range(7), opened)
    )
    assert (found.value, found.status) == (approx(best), "optimal")
    assert outplay.verify(found).proved


@pytest.mark.parametrize("sites", [3, 30])
def test_the_greatest_distance_holds_in_the_plane(sites):
    people, shops = town(1, 200, sites)
    found = market.score(people, own=shops, max_distance=0.1)
    near = np.linalg.norm(people[:, None, :2] - shops, axis=2).min(axis=1) <= 0.1
    assert (found.value, found.unserved) == (people[near, 2].sum(), people[~near, 2].sum())
    assert outplay.verify(found).proved


@pytest.mark.parametrize(("metres", "won"), [(111_319, 0), (111_320, 7)])
def test_the_greatest_distance_is_along_the_ground(metres, won):
    assert market.score([(0, 0, 7)], own=[(1, 0)], lonlat=True, max_distance=metres).value == won


@pytest.mark.parametrize(
    ("limit", "count", "best"), [(1, 1, 7), (0.99, 1, 6), (1, 2, 13), (0, 1, 6)]
)
def test_maximal_covering_anywhere(limit, count, best):
    found = market.reply([(0, 0, 3), (2, 0, 4), (9, 0, 6)], open=count, max_distance=limit)
    assert (found.value, found.status, found.unserved) == (best, "optimal", 13 - best)
    assert outplay.verify(found).proved


def test_shops_of_one_name_are_told_apart():
    shops = named_places(["Aldi", "Aldi", "Aldi (2)", "Aldi"], "shops", "rivals")
    assert shops.distinct().ids == ["Aldi", "Aldi (3)", "Aldi (2)", "Aldi (4)"]
