import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.search import Deadline
from outplay.files.checkpoint import Checkpoint
from outplay.tournament import compare, score
from outplay.tournament._formats.budgets import CLASSICS, least_games, ways_to_run
from outplay.tournament._formats.monte_carlo import Setting, outcomes_of
from outplay.tournament._model.oracle import BEST, beats, begin, new_oracle
from outplay.tournament._model.rules import Model
from tests.naive.tournament_formats import Organiser


def naive_champion(name, organiser, way):
    return {
        "double elimination": organiser.double_elimination,
        "swiss": partial(organiser.swiss, way.reserved),
        "round robin": organiser.round_robin,
        "groups then knockout": partial(organiser.groups, way.groups, way.qualifiers, way.series),
        "sequential halving": partial(organiser.halving, way.carry),
    }.get(name, partial(organiser.knockout, organiser.players, way.series))()


@pytest.mark.parametrize("name", CLASSICS)
@settings(max_examples=20)
@given(st.integers(2, 21), st.integers(0, 80), st.sampled_from(["constant", "bradley-terry"]))
def test_formats_agree_with_their_twins_and_keep_to_the_budget(name, players, spare, model):
    assume(least_games(name, players) is not None)
    games, model = least_games(name, players) + spare, Model(model)
    oracle = new_oracle(model, players, 3)
    for way in ways_to_run(name, players, games, model):
        outcomes = outcomes_of(Setting(players, games, model, model, 3), way, range(8), Deadline())
        for trial, (hit, used) in enumerate(outcomes):
            begin(oracle, trial)
            organiser = Organiser(players, way.budget, partial(beats, oracle))
            assert hit == (naive_champion(name, organiser, way) == oracle.strength.argmax())
            assert used == way.budget - organiser.left <= games


@pytest.mark.parametrize("model", [Model(), Model("bradley-terry")])
def test_the_oracle_follows_its_model(model):
    oracle, strengths, surprise = new_oracle(model, 2, 0), [], 0
    for trial in range(10_000):
        begin(oracle, trial)
        strengths += list(np.log(oracle.strength))
        best = oracle.trial[BEST]
        expected = 2 / 3 if model.constant else oracle.strength[best] / oracle.strength.sum()
        surprise += beats(oracle, best, 1 - best) - expected
    assert abs(surprise) < 150
    assert (np.mean(strengths), np.std(strengths)) == pytest.approx((0, 1), abs=0.025)


def test_knockouts():
    assert score("knockout", 4).exact == Fraction(4, 9)
    assert score("Knockout", 1).exact == 1
    exact = score("knockout", 11, p=0.8).value
    (simulated,) = (r for r in compare(11, 10, p=0.8, trials=3000).formats if r.name == "knockout")
    assert abs(simulated.value - exact) < 3 * simulated.stderr


def test_the_round_robin_of_sixteen():
    found = score("round-robin", 16)
    assert (found.games, found.exact) == (120, None)
    assert abs(found.value - 0.26) < 0.005 + 3 * found.stderr


def test_formats_that_do_not_fit_are_named():
    found = compare(4, 4, trials=200)
    assert {r.name: r.value for r in found.formats}["adaptive"] == 38 / 81
    assert {o.name: o.reason for o in found.omitted}["round robin"] == "needs 6 games"


def test_target():
    found = compare(4, target=0.55, trials=1000, workers=1)
    needs = {rating.name: rating.games for rating in found.formats}
    assert needs["adaptive"] == 8  # The optima of 7 and 8 games are 53.8% and 55.6%.
    assert needs["round robin"] > 8
    assert all(rating.value >= 0.55 for rating in found.formats)
    assert "knockout" in [omission.name for omission in found.omitted]


def run(**how):
    return compare(12, 100, trials=700, seed=4, **how)


def test_the_answer_is_the_same_on_any_workers():
    alone = run(workers=1)
    assert run(workers=2) == alone != compare(12, 100, trials=700, seed=5)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(workers=2, control=Control(executor=pool)) == alone


def test_a_stopped_comparison_goes_on_from_its_checkpoint(tmp_path):
    control = Control(checkpoint=Checkpoint(tmp_path / "state.json"))
    control.progress = lambda _: control.stop()
    stopped = run(workers=1, control=control).formats[0].trials
    assert 0 < stopped < 700
    reports = []
    again = Control(checkpoint=control.checkpoint, progress=reports.append)
    assert run(workers=1, control=again) == run(workers=1)
    assert reports[0].done > stopped / 700


def test_no_time_still_gives_a_few_trials():
    assert 0 < compare(16, 60, time_limit=0).formats[0].trials < 1000


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"games": 5, "target": 0.5},
        {"target": 2},
        {"games": 5, "trials": 0},
        {"games": 5, "model": "elo"},
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        compare(8, **arguments)
