"""The constant model's chances with cycles and withdrawals, and its check on p."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.tournament import Event, select
from outplay.tournament._model.rules import Model
from outplay.tournament._policy import chances, gibbs
from tests.naive.tournament_strengths import best_of_the_rest
from tests.tournament.strategies import histories


@st.composite
def events(draw):
    players, results = draw(histories(6, 12))
    flags = st.lists(st.booleans(), min_size=players, max_size=players).filter(any)
    return results, draw(flags)


def wins_of(results):
    return {pair: results.count(pair) for pair in results}


@settings(max_examples=30)
@given(events())
def test_chances_are_exact_after_any_withdrawals(event):
    results, playing = event
    found = chances.chances(wins_of(results), playing, Model(), 0)
    assert found == pytest.approx(best_of_the_rest(results, playing, 2 / 3)[0], abs=1e-9)


@settings(max_examples=20)
@given(events())
def test_gibbs_sampling_finds_the_posterior(event):
    results, playing = event
    position = chances.net_scores(wins_of(results), Model())
    weights, upsets = gibbs.sample(position, playing, np.log(2), 8000, 0)
    expected, all_upsets = best_of_the_rest(results, playing, 2 / 3)
    assert weights / weights.sum() == pytest.approx(expected, abs=0.02)
    level = (len(results) - sum(games for *_, games in position)) / 2
    assert upsets + level == pytest.approx(all_upsets, abs=0.15)


def ring_chance(others, odds):
    """Each of the others is above 0, 1, 2 or all 3 of the ring, in any of these numbers."""
    above = [gaps for gaps in product(range(others + 1), repeat=3) if sum(gaps) <= others]
    weights = np.array([odds ** (a + 2 * b + 3 * c) for a, b, c in above])
    return weights[[c == 0 for *_, c in above]].sum() / weights.sum() / 3


@pytest.mark.parametrize("times", [1, 5])
def test_a_ring_above_a_large_field(times):
    event = Event(range(40), 2000, p="2/3")
    for a in [0, 1, 2] * times:
        for b in [(a + 1) % 3, *range(3, 40)]:
            event.tell(a, b)
    standing = event.standing()
    assert sorted(standing.tied) == [0, 1, 2]
    assert standing.chances[0] == pytest.approx(ring_chance(37, 0.5**times), abs=0.01)


@pytest.mark.parametrize(
    ("won", "lost", "said"), [(505, 500, "50%"), (90, 0, "100%"), (670, 335, None), (2, 0, None)]
)
def test_results_that_contradict_p(won, lost, said, caplog):
    history = [(0, 1)] * won + [(1, 0)] * lost
    found = select(["a", "b"], max, won + lost, p="2/3", history=history)
    assert [f"win {said}" in warning for warning in found.warnings] == [True] * bool(said)
    assert ("contradict p = 2/3" in caplog.text) == bool(said)


def test_cycles_contradict_a_high_p_with_no_rematch():
    event, random = Event(range(14), 91, p=0.95), np.random.default_rng(0)
    for pair in zip(*np.triu_indices(14, 1), strict=True):
        event.tell(*random.permutation(pair))
    assert "contradict" in event.standing().warnings[0]
