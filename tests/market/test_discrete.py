"""Maximum capture and Huff's rule, against enumeration."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from outplay import market
from outplay.core.search import Deadline
from outplay.market._discrete import maximal_covering
from outplay.market._discrete.huff import credit
from outplay.market._discrete.lagrangian import Relaxation, collect, relax, restrict
from outplay.market._model.rules import nearer
from tests.market.strategies import numbers, randoms, some_coverage, some_roads, some_weights
from tests.naive import market as naive

counts = st.integers(1, 4)


@given(randoms)
def test_restrict_merges_customers_whom_the_same_sites_win(random):
    coverage, sets, weights = some_coverage(random, 30)
    sites, won = random.permutation(30)[: random.integers(31)], random.random(40) < 0.2
    small, _ = restrict(coverage, sites, won)
    wins = np.array([small.won_by([site]) for site in range(small.sites)])
    found = {frozenset(np.flatnonzero(wins[:, c])): w for c, w in enumerate(small.weights)}
    assert found == approx(naive.merged_customers(sets, weights, sites, set(np.flatnonzero(won))))


@given(randoms)
def test_collect_adds_up_multipliers(random):
    coverage, sets, weights = some_coverage(random)
    sums = np.empty(12)
    collect(coverage, coverage.weights, sums)
    assert sums.tolist() == approx([naive.covered(sets, weights, [site]) for site in range(12)])


@given(randoms, counts)
def test_local_search_leaves_no_better_swap(random, count):
    coverage, sets, weights = some_coverage(random)
    chosen = maximal_covering.good_sites(coverage, np.full(count, -1), Deadline()).tolist()
    assert len(set(chosen)) == count
    best = max(naive.covered(sets, weights, swap) for swap in naive.single_swaps(chosen, 12))
    assert best <= naive.covered(sets, weights, chosen) + 1e-9


@given(randoms, counts)
def test_relax_gives_the_bound_of_its_multipliers(random, count):
    coverage, sets, weights = some_coverage(random)
    state = Relaxation(coverage.weights / 2, np.zeros(12), np.zeros(40), np.array([0.1]), 2.0**-40)
    optimum = naive.best_cover(sets, weights, count)
    bound = relax(coverage, count, state, optimum, 30)
    assert bound == approx(naive.lagrange_bound(sets, weights, state.multipliers, count))
    assert bound >= optimum - 1e-9


@pytest.mark.parametrize("held", [10**8, -1], ids=["best first", "depth first"])
@given(randoms, counts)
def test_best_sites_match_enumeration(held, random, count):
    coverage, sets, weights = some_coverage(random, 14, 60)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(maximal_covering, "_HELD_ENTRIES", held)
        choice = maximal_covering.best_sites(coverage, count, Deadline())
    assert len(set(choice.sites)) == count
    assert choice.upper == choice.value == approx(naive.covered(sets, weights, choice.sites))
    assert choice.value == approx(naive.best_cover(sets, weights, count))


@given(randoms, counts)
def test_reply_by_road_counts_own_sites_and_leaves_ties_with_the_rival(random, count):
    roads, weights = some_roads(random, 11, 25), some_weights(random, 25)
    found = market.reply(weights, [0, 1], own=[2], distances=roads.T, open=count)
    choices = combinations(range(3, 11), count)
    best = max(naive.kept(roads, weights, (2, *sites), (), (0, 1)) for sites in choices)
    assert (found.value, found.status) == (approx(best), "optimal")
    assert naive.kept(roads, weights, (2, *numbers(found.sites)), (), (0, 1)) == approx(best)
    assert found.gain == approx(best - naive.kept(roads, weights, [2], (), (0, 1)))


def test_a_tie_is_not_nearer():
    assert nearer(np.array([1.0, 2.0, 3.0]), np.full(3, 2.0), 0.0).tolist() == [True, False, False]


@given(randoms, counts)
def test_huff_credits_bound_every_choice_and_are_gains_at_level_zero(random, count):
    pulls, weights, credits = random.random((7, 9)) ** -2 / 9, random.random(9), np.empty(6)
    free = np.arange(1, 7)
    constant = credit(pulls, free, weights, pulls[0], np.zeros(9), credits)
    alone = [naive.huff_taken(pulls, weights, (0, site)) for site in free]
    assert (constant + credits).tolist() == approx(alone)
    constant = credit(pulls, free, weights, pulls[0], 3 * random.random(9), credits)
    for sites in combinations(free, count):
        bound = constant + credits[np.array(sites) - 1].sum()
        assert bound >= naive.huff_taken(pulls, weights, (0, *sites)) - 1e-12


@given(randoms, counts, st.sampled_from([0, 0.5, 1, 2, 4]))
def test_huff_reply_matches_enumeration(random, count, decay):
    people, places = random.integers(0, 9, (20, 2)), random.integers(0, 9, (12, 2))
    sizes, weights = random.integers(1, 5, 12), some_weights(random, 20)
    sites = np.column_stack([places, sizes])
    candidates = {"id": range(3, 12), "x": places[3:, 0], "y": places[3:, 1], "size": sizes[3:]}
    found = market.reply(
        people, sites[:2], own=sites[2:3], candidates=candidates, weights=weights,
        open=count, rule="huff", decay=decay, min_distance=0,
    )  # fmt: skip
    distances = [[math.dist(place, person) for person in people] for place in places]
    best = max(
        naive.huff_share(distances, weights, sizes, (2, *chosen), (0, 1), decay)
        for chosen in combinations(range(3, 12), count)
    )
    assert (found.value, found.status) == (approx(best), "optimal")
