from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import guess
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.search import Search
from outplay.guess._best_response import payoffs
from outplay.guess._best_response.crowd import Crowd, Match
from outplay.guess._best_response.profiles import sum_shares
from outplay.guess._model.guesses import Guesses
from tests.naive import guess as naive

FACTORS = st.sampled_from(
    [Fraction(2, 3), Fraction(1, 2), Fraction(1), Fraction(3, 2), Fraction(4)]
)
HALVES = st.integers(-4, 12).map(lambda k: Fraction(k, 2))
DUSTY = st.builds(lambda k, e: k + Fraction(e, 10**60), HALVES, st.integers(0, 1))
TRIED = [Fraction(k) for k in range(-2, 8)]
CLASS = [0, 10, 15, 22, 22, 25, 33, 33, 33, 40, 50, 67, 90]


def match_of(crowd, players, factor):
    return Match(Crowd.of(Guesses.of(crowd)), TRIED, players, factor)


@given(st.lists(DUSTY, min_size=1, max_size=4), st.integers(2, 4), FACTORS)
def test_counting(crowd, players, factor):
    found = payoffs.counted(match_of(crowd, players, factor), Search(None, 1)).values
    assert found == [naive.expected_share(own, crowd, players, factor) for own in TRIED]


@given(st.lists(HALVES, min_size=1, max_size=6), st.integers(2, 13), FACTORS)
def test_the_transform_agrees_with_counting(crowd, players, factor):
    match = match_of(crowd, players, factor)
    exact = payoffs.counted(match, Search(None, 1)).values
    assert payoffs.transformed(match, Search(None, 1)).values == pytest.approx(exact, abs=2e-12)


@given(st.lists(HALVES, min_size=1, max_size=9), FACTORS)
def test_the_sampling_kernel(rivals, factor):
    match = match_of([*rivals, 7], len(rivals) + 1, factor)
    expected = np.array([float(naive.share(own, rivals, factor)) for own in TRIED])
    singly = np.array([sorted(map(match.crowd.values.index, rivals))], np.int32)
    everyone = np.arange(len(match.crowd.values), dtype=np.int32)[None]
    repeats = np.array([[rivals.count(value) for value in match.crowd.values]], np.int32)
    for profiles, copies in ((singly, np.ones_like(singly)), (everyone, repeats)):
        assert sum_shares(match.scaled, profiles, copies) == pytest.approx(
            np.array([expected, expected**2])
        )


@pytest.mark.parametrize("players", [20, 400])
def test_simulation_is_within_its_standard_errors(players):
    exact, sampled = (guess.reply(CLASS, players, step=1, trials=n) for n in (None, 20_000))
    assert (exact.method, exact.status) == ("transform", "optimal")
    assert (sampled.trials, sampled.status, sampled.exact) == (20_000, "heuristic", None)
    for truth, estimate in zip(exact.curve, sampled.curve, strict=True):
        assert abs(truth.value - estimate.value) <= 4.5 * estimate.stderr + 3e-4


def test_simulation_reaches_its_tolerance_alike_on_any_workers():
    crowd = np.random.default_rng(0).uniform(0, 100, 500)
    one, two = (guess.reply(crowd, 1000, tolerance=0.03, workers=n) for n in (1, 2))
    assert one == two
    assert max(chance.stderr for chance in one.curve) <= 0.03 * one.value


@pytest.mark.parametrize("players", [4, 40])
def test_exact_answers_agree_on_any_workers(players):
    assert guess.reply(CLASS, players, workers=1) == guess.reply(CLASS, players, workers=2)


def test_pieces_run_in_other_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for options in ({"players": 4}, {"players": 40}, {"players": 9, "trials": 30_000}):
            away = guess.reply(CLASS, control=Control(executor=pool), **options)
            assert away == guess.reply(CLASS, **options)


def test_a_stop_leaves_true_bounds():
    optimum, stopped = guess.reply(CLASS, 5).value, Control()
    stopped.stop()
    for found in (guess.reply(CLASS, 5, time_limit=0), guess.reply(CLASS, 5, control=stopped)):
        assert found.lower <= optimum <= found.upper
        assert (found.status, found.method) == ("heuristic", "simulated")
        assert abs(found.value - optimum) < 5 * found.stderr


@pytest.mark.parametrize(
    ("model", "levels"), [("level-k", {"mix": [3, 4, 3]}), ("poisson", {"tau": 1})]
)
def test_a_true_model_gives_the_crowds_own_answer(model, levels):
    crowd = guess.simulate_mix(players=20_000, low=0, high=100, **levels).guesses[0]
    modelled, direct = guess.reply(crowd, 30, against=model), guess.reply(crowd, 30)
    assert abs(modelled.guess - direct.guess) <= 2
    assert modelled.value == pytest.approx(direct.value, rel=0.15)


def test_only_a_given_step_says_which_guesses_are_legal(cli, examples):
    command = ("guess", "reply", examples / "guess/class.csv", "--players", 3)
    default, whole, fine = (
        cli(*command, "--json", *step).json for step in ([], ["--step", 1], ["--step", "0.01"])
    )
    assert default["guess"] == whole["guess"] == 11
    assert (default["status"], whole["status"]) == ("heuristic", "optimal")
    assert default["lower"] == whole["upper"] < fine["value"] <= default["upper"]
    assert "nothing does better" not in cli(*command).out
    assert "proved; no whole guess does better" in cli(*command, "--step", 1).out


def test_a_sure_win_is_optimal_among_all_numbers():
    assert guess.reply([50, 60], 3).status == "optimal"


@pytest.mark.parametrize("bad", [{"players": 1}, {"step": 0}, {"step": 1e-9}, {"against": "x"}])
def test_bad_arguments(bad):
    with pytest.raises(InputError):
        guess.reply(CLASS, **{"players": 3} | bad)


@pytest.mark.parametrize(
    ("pool", "players", "shares"),
    [
        (
            "lab_bonn",
            3,
            {0: "1073/4489", 16: "3078/4489", 22: "8545/13467", 33: "1467/4489", 50: "907/13467"},
        ),
        ("lab_bonn", 4, {22: "326993/601526"}),
        (
            "financial_times",
            3,
            {
                0: "1154557/6465072",
                13: "903577/1616268",
                22: "616859/2155024",
                33: "329879/3232536",
            },
        ),
    ],
)
def test_real_crowds(cli, data, pool, players, shares):
    file = data / "guess/beauty_contest_2002.csv"
    found = cli(
        "guess", "reply", file, "--where", f"pool={pool}", "--players", players, "--json"
    ).json
    assert {k: found["curve"][k]["exact"] for k in shares} == shares
    assert 16 not in shares or (found["guess"], found["exact"]) == (16, shares[16])
