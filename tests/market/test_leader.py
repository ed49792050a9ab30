"""The leader's problem and its kernels, against enumeration."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from outplay import market
from outplay.core.search import Deadline, Search
from outplay.market._discrete.p_median import descend
from outplay.market._leader import centroid
from outplay.market._leader.nearest import nearest_game
from tests.market.strategies import numbers, randoms, some_roads, some_weights
from tests.naive import market as naive

counts = st.integers(1, 3)


def open_game(roads, weights, opened, answered):
    nobody = np.full(len(weights), np.inf)
    return nearest_game(roads, nobody, nobody, weights, 0.0, (opened, answered))


@given(randoms, counts, counts, st.booleans(), st.booleans())
def test_solve_matches_enumeration(random, opened, answered, has_own, has_rival):
    roads, weights = some_roads(random, 9, 14), some_weights(random, 14)
    own, rivals, free = [7] * has_own, [8] * has_rival, range(7)
    found = market.solve(
        weights, free, distances=roads.T, open=opened, answer=answered, own=own, rivals=rivals
    )
    best = naive.centroid(roads, weights, free, opened, answered, own, rivals)
    ours = own + numbers(found.sites)
    assert (found.value, found.status, found.answer_proved) == (approx(best), "optimal", True)
    assert naive.guaranteed(roads, weights, ours, free, answered, rivals) == approx(best)
    assert naive.kept(roads, weights, ours, numbers(found.answer), rivals) == approx(best)
    assert len({*numbers(found.sites), *numbers(found.answer)}) == opened + answered

    median = own + [int(site) for site in found.median.sites]
    assert found.median.value == approx(
        naive.guaranteed(roads, weights, median, free, answered, rivals)
    )
    costs, ceiling = roads * weights, np.full(14, np.inf)
    least = min(naive.median_cost(costs, ceiling, (*own, *s)) for s in combinations(free, opened))
    assert naive.median_cost(costs, ceiling, median) == approx(least)

    if has_rival:
        asked = {"candidates": free, "distances": roads.T, "open": opened, "own": own}
        replied = numbers(market.reply(weights, rivals, **asked).sites)
        assert list(map(int, found.ignoring.sites)) == replied
        assert found.ignoring.value == approx(
            naive.guaranteed(roads, weights, own + replied, free, answered, rivals)
        )


@given(randoms, st.integers(1, 4), st.sampled_from([20, 10**8]))
def test_the_proof_alone_finds_the_optimum_in_pieces_of_any_size(random, opened, work):
    roads, weights = some_roads(random, 10, 70), some_weights(random, 70)
    game = open_game(roads, weights, opened, 2)
    with pytest.MonkeyPatch.context() as patch, Search(None, 1) as search:
        for name, value in (("PIECE_WORK", work), ("_MOST_STEPS", 0), ("_GOALS_FROM", 0)):
            patch.setattr(centroid, name, value)
        plan, upper, _ = centroid.best_plan(
            game, game.respond(tuple(range(opened)), search), search, 0
        )
    answers = np.array([roads[list(pair)].min(axis=0) for pair in combinations(range(10), 2)])
    best = max(
        ((roads[list(sites)].min(axis=0) <= answers) @ weights).min()
        for sites in combinations(range(10), opened)
    )
    assert upper == plan.value == approx(best)


@given(randoms)
def test_best_addition_is_best_against_the_pool(random):
    roads, weights = some_roads(random, 9, 70), some_weights(random, 70)
    game = open_game(roads, weights, 3, 2)
    answers = [tuple(random.permutation(9)[:2].tolist()) for _ in range(5)]
    pool = game.pool(game.respond((0, 1, 2), Deadline()), answers[1:])
    pool.add(answers[0])
    site, value = pool.best_addition(np.array([0, 1]), np.arange(2, 9), -1.0)
    worst = {
        extra: min(naive.kept(roads, weights, (0, 1, extra), answer) for answer in answers)
        for extra in range(2, 9)
    }
    assert value == approx(worst[site]) == max(worst.values())


@given(randoms, counts)
def test_median_descent_leaves_no_better_swap(random, count):
    costs, ceiling = some_roads(random, 9, 20), some_roads(random, 1, 20)[0]
    chosen = descend(costs, ceiling, np.full(count, -1), Deadline()).tolist()
    assert len(set(chosen)) == count
    least = min(naive.median_cost(costs, ceiling, swap) for swap in naive.single_swaps(chosen, 9))
    assert naive.median_cost(costs, ceiling, chosen) <= least


def test_a_leader_who_takes_every_candidate_keeps_everyone():
    found = market.solve([[0, 0], [4, 0], [9, 9]], [[1, 1], [5, 5]], open=2, answer=1)
    assert (found.value, found.status, found.answer) == (3, "optimal", ())
