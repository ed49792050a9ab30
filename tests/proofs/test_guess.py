from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import guess, verify
from outplay.core.search import Search
from outplay.guess._check.shares import Contest, by_counting, by_generating_functions
from tests.naive import guess as naive
from tests.proofs.forging import altered, called_optimal, is_proved, saved_form, verdict

factors = st.sampled_from(["1/3", "1/2", "2/3", "9/10", "1", "5/4", "3/2", "2", "4"]).map(Fraction)
CROWD = [0, 10, 22, 22, 33, 33, 50, 67, 100]


@given(
    st.lists(st.integers(-4, 8), min_size=1, max_size=4), st.integers(1, 3), factors, st.booleans()
)
def test_shares_are_those_of_every_lineup(crowd, rivals, factor, vast):
    unit = 10**20 + 1 if vast else 1
    crowd, guesses = [value * unit for value in crowd], [value * unit for value in range(-4, 9)]
    counts = Counter(sorted(crowd))
    contest = Contest(factor, guesses, list(counts), list(counts.values()), rivals)
    true = [naive.expected_share(own, crowd, rivals + 1, factor) for own in guesses]
    assert by_counting(contest, Search(None, 1)) == true
    rounded = by_generating_functions(contest, Search(None, 1))
    assert abs(rounded - np.array(true, float)).max() < 1e-13


@given(
    st.sampled_from([1, 2, 3, 4, 7, 5000]),
    st.integers(-9, 9),
    st.integers(0, 12),
    factors,
    st.data(),
)
def test_every_solution_is_proved(players, low, span, factor, data):
    tabled = 2 < players <= 2 * factor and low < 0
    stretch = 1 if tabled else data.draw(st.sampled_from([1, 50, 10**9]))
    found = guess.solve(players, low=low * stretch, high=(low + span) * stretch, factor=factor)
    assert verify(found).summary == "Proved."


@pytest.mark.slow
@pytest.mark.parametrize("factor", ["0.99999", "1.00001"])
def test_rounds_past_those_listed_are_followed(factor):
    document = saved_form(guess.solve(10, low=10**5, factor=factor))
    assert document["rounds"] > len(document["bounds"])
    assert is_proved(document)
    assert not verdict(altered(document, "rounds", lambda rounds: rounds + 1)).valid


def test_an_altered_solution_is_not_valid():
    document = saved_form(guess.solve(50))
    forgeries = {"equilibria": [1, 2], "pure_equilibria": [[2] * 50], "pure_equilibria_count": 2}
    forgeries |= {"survivors": [1, 2], "rounds": 3, "problem.players": 3, "factor": 0.5}
    for path, value in forgeries.items():
        assert not verdict(altered(document, path, value)).valid, path


@pytest.mark.parametrize("players", [2, 4, 40])
def test_a_worse_guess_called_optimal_is_not_valid(players):
    document = saved_form(guess.reply(CROWD, players, step=1))
    assert is_proved(document)
    curve = document["curve"]
    worse = max((c for c in curve if c["value"] < document["value"]), key=lambda c: c["value"])
    flattened = [worse | {"guess": c["guess"]} if c["value"] > worse["value"] else c for c in curve]
    for told in (curve, flattened):
        assert not verdict(called_optimal(document | worse, worse["value"], curve=told)).valid
    assert not is_proved(altered(document, "problem.players", players + 1))
    assert not is_proved(altered(document, "upper", lambda upper: upper + 1e-3))


@pytest.mark.parametrize("options", [{}, {"step": 1, "trials": 2000}])
def test_a_heuristic_reply_called_optimal_is_not_proved(options):
    document = saved_form(guess.reply(CROWD, 4, **options))
    assert not is_proved(called_optimal(document, document["value"], stderr=None))
