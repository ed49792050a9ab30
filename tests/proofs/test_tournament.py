from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import tournament, verify
from outplay.core.search import Search
from outplay.tournament._check.optimum import optimum
from tests.naive import tournament as naive
from tests.proofs.forging import altered, called_optimal, is_proved, saved_form, verdict
from tests.tournament.known import OPTIMA

chances = st.sampled_from(["0", "1/4", "1/2", "3/5", "2/3", "9/10", "1"]).map(Fraction)


def test_the_known_optima_are_found_again():
    for players, games, p, value in OPTIMA:
        assert optimum(players, games, p, False, Search(None, 1)) == (value, 0)


@settings(max_examples=20)
@given(st.integers(2, 4), st.integers(1, 3), chances, st.booleans())
def test_the_optimum_is_that_of_plain_recursion(players, games, p, fixed):
    true = (naive.fixed_optimum if fixed else naive.optimum)(players, games, p)
    assert optimum(players, games, p, fixed, Search(None, 1)) == (true, 0)


@given(st.integers(1, 14), st.integers(0, 5), chances, st.booleans())
def test_every_optimal_schedule_is_proved(players, games, p, fixed):
    assert verify(tournament.solve(players, games, p=p, fixed=fixed)).summary == "Proved."


def test_weights_that_outgrow_a_double_are_proved_to_a_tolerance():
    found = verify(tournament.solve(4, 6, p="0.6543217"))
    assert found.proved
    assert 0 < found.tolerance <= 1e-11


@pytest.mark.parametrize("seed", range(8))
def test_a_worse_schedule_called_optimal_is_not_valid(seed):
    players, games = np.random.default_rng(seed).integers(3, 7, 2).tolist()
    fixed = bool(seed % 2)
    best = saved_form(tournament.solve(players, games, fixed=fixed))
    shorter = saved_form(tournament.solve(players, games - 2, fixed=fixed))
    assert "does better" in verdict(shorter | {"problem": best["problem"]}).failed[0]
    for path in ("value", "lower", "upper"):
        assert not is_proved(altered(best, path, lambda x: x + 1e-6))
    assert not is_proved(called_optimal(best, 0.9, exact="9/10", schedule=None))
    for path in ("p", "problem.p"):
        assert not is_proved(altered(best, path, "3/4"))


def test_the_best_fixed_list_is_not_the_best_schedule():
    document = saved_form(tournament.solve(4, 4, fixed=True))
    assert "38/81" in verdict(altered(document, "problem.fixed", False)).failed[0]


def test_a_claim_too_large_to_solve_again_is_not_proved():
    document = saved_form(tournament.solve(4, 4)) | {"schedule": None}
    problem = document["problem"] | {"players": 16, "games": 60}
    assert "too large" in verdict(document | {"problem": problem}).summary
