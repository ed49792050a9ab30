from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.tournament import Event, compare, select
from outplay.tournament._model.rules import Model
from outplay.tournament._policy import belief_propagation, knowledge_gradient, lookahead
from outplay.tournament._policy.chances import propagated
from tests.naive import tournament as naive
from tests.naive import tournament_policy as twin
from tests.tournament.known import OPTIMA, policy_chance
from tests.tournament.strategies import histories


def told(players, results, **settings):
    settings = {"model": "constant"} | settings
    event = Event(range(players), len(results) + 1, **settings)
    for result in results:
        event.tell(*result)
    return event


def listed(chances):
    return [chances[player] for player in sorted(chances)]


@pytest.mark.parametrize(("players", "games", "p", "optimum"), OPTIMA)
def test_policy_is_within_half_a_point_of_the_optimum(players, games, p, optimum):
    assert 0 <= optimum - policy_chance(players, games, p) < 0.005


@given(histories(), st.sampled_from(["2/3", "9/10", "1/5", "1/2"]))
def test_chances_are_the_posterior(history, p):
    weights = np.array(naive.best_weights(*history, Fraction(p)), float)
    assert listed(told(*history, p=p).chances) == pytest.approx(weights / weights.sum())


@given(
    st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.integers(1, 3)), min_size=1, max_size=5)
)
def test_propagation_is_exact_on_trees(branches):
    position = [
        (new, old % new, games) if ahead else (old % new, new, games)
        for new, (old, ahead, games) in enumerate(branches, 1)
    ]
    results = [(a, b) for a, b, games in position for _ in range(games)]
    exact = np.array(naive.best_weights(len(position) + 1, results, Fraction(2, 3)), float)
    found = propagated(tuple(position), len(position) + 1, Model())
    assert found / found.sum() == pytest.approx(exact / exact.sum(), abs=0.002)


def test_a_withdrawal_leaves_the_chance_of_being_the_best_of_the_rest():
    event = told(3, [(0, 1)] * 20)  # Player 0 is surely above 1, so 1 beats 2 in one order of 3.
    event.withdraw(0)
    assert listed(event.chances) == pytest.approx([0, 1 / 3, 2 / 3], abs=1e-5)


@settings(max_examples=15)
@given(histories(5, 12))
def test_bradley_terry_chances_are_near_the_posterior(history):
    found = listed(told(*history, model="bradley-terry").chances)
    assert found == pytest.approx(naive.bradley_terry_chances(*history), abs=0.015)


@given(histories(10, 25), st.integers(1, 10), st.sampled_from([0.6, 2 / 3, 0.9]))
def test_the_constant_policy_plays_the_game_that_recursion_prefers(history, left, p):
    players, results = history
    known, plan = belief_propagation.new_beliefs(players, len(results), p), lookahead.new_plan()
    for winner, loser in results:
        belief_propagation.observe(known, winner, loser)
    pair = lookahead.choose(known, np.ones(players, np.int64), left, plan)
    chances = (
        known.belief[:, belief_propagation.TOP] / known.belief[:, belief_propagation.TOP].sum()
    )
    seated = plan.seated[: min(players, 8)].tolist()
    assert chances[seated] == pytest.approx(sorted(chances, reverse=True)[:8], rel=1e-4)
    start = twin.sketch(chances[seated], plan.above[0, : len(seated), : len(seated)], p)
    merits = twin.constant_merits(start, left, p)
    assert merits[tuple(map(seated.index, pair))] == pytest.approx(max(merits.values()), rel=1e-4)


@given(histories(6, 30), st.integers(1, 100))
def test_the_bradley_terry_policy_removes_the_most_doubt(history, left):
    known = knowledge_gradient.new_strengths(history[0])
    for winner, loser in history[1]:
        knowledge_gradient.observe(known, winner, loser, 1.0)
    pair = knowledge_gradient.choose(known, np.ones(history[0], np.int64), left)
    merits = twin.bradley_terry_merits(*naive.matched_moments(*history), left)
    assert merits[tuple(sorted(pair))] == pytest.approx(max(merits.values()), rel=1e-4)


@given(histories(7, 30))
def test_normal_posterior(history):
    known = knowledge_gradient.new_strengths(history[0])
    for winner, loser in history[1]:
        knowledge_gradient.observe(known, winner, loser, 1.0)
    mean, covariance = naive.matched_moments(*history)
    assert known.mean == pytest.approx(mean, abs=1e-9)
    assert np.triu(known.covariance) == pytest.approx(np.triu(covariance), abs=1e-9)


@pytest.mark.parametrize(("model", "players"), [("constant", 24), ("bradley-terry", 10)])
def test_chances_are_calibrated(model, players):
    random = np.random.default_rng(5)
    said, was = [], []
    for _ in range(200):
        strength = random.normal(size=players)

        def beats(a, b, strength=strength):
            lead = strength[a] - strength[b]
            odds = 2.0 ** np.sign(lead) if model == "constant" else np.exp(lead)
            return random.random() < odds / (1 + odds)

        said += listed(select(range(players), beats, 50, model=model).chances)
        was += list(strength == strength.max())
    said, was = np.array(said), np.array(was)
    for low, high in [(0, 0.03), (0.03, 0.15), (0.15, 0.4), (0.4, 1)]:
        band = (low <= said) & (said < high)
        assert band.sum() > 30
        spread = np.sqrt((said[band] * (1 - said[band])).sum())
        assert abs(was[band].sum() - said[band].sum()) < 3 * spread


@pytest.mark.parametrize(
    "world",
    [
        {"trials": 1500},
        {"trials": 4000, "model": "bradley-terry"},
        {"trials": 500, "true_p": 0.8},
        {"trials": 500, "p": "1/3"},
    ],
)
def test_policy_beats_every_classic_format(world):
    adaptive, *classics = compare(16, 60, workers=1, **world).formats
    assert adaptive.name == "adaptive"
    assert all(adaptive.value - other.value > 3 * other.gap_stderr for other in classics)


@pytest.mark.parametrize("model", ["constant", "bradley-terry"])
@pytest.mark.parametrize("players", [2, 5, 40])
def test_a_judge_who_is_never_wrong_finds_the_best(model, players):
    found = select(range(players), lambda a, b: a > b, 6 * players, model=model, p=0.9)
    assert found.champion == players - 1
