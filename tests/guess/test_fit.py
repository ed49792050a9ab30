import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import guess
from outplay.core.errors import InputError
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.cognitive_hierarchy import Poisson
from outplay.guess._estimation.level_k import LevelK, maximise_shares
from outplay.guess._model.rules import Rules
from scripts.guess_calibration import stated_and_right
from tests.naive import guess as naive

GAME = {"low": 0, "high": 100}
RULES = Rules.of(0, 100, "2/3")
BINS = Bins.of(np.zeros(1), RULES)
MIX = {0: 0.2, 1: 0.3, 2: 0.3, 3: 0.1, "equilibrium": 0.1}


def crowd(players, seed=0, **levels):
    return guess.simulate_mix(players=players, seed=seed, **GAME | levels).guesses[0]


@given(st.lists(st.floats(0, 100), min_size=1, max_size=4), st.floats(0.25, 40))
def test_the_blur_kernel(guesses, noise):
    shares = np.arange(1, len(guesses) + 1) / 10
    found = BINS.mixture([shares], [guesses], [noise])[0]
    assert found == pytest.approx(naive.blur(BINS.edges, shares, guesses, noise), abs=1e-14)


@settings(max_examples=15)
@given(st.lists(st.integers(0, 100), min_size=1, max_size=40), st.integers(0, 512))
def test_the_shares_kernel(guesses, rung):
    chances, counts = LevelK.on(BINS, RULES, 3).table[rung], BINS.count(np.array(guesses))
    found = maximise_shares(chances, counts, np.full(5, 0.2), 1e-4)
    assert found == pytest.approx(naive.likeliest_shares(chances, counts), abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_climbs_reach_the_top_of_a_plain_search(seed):
    guesses = crowd(60, seed, tau=2)
    counts, models = BINS.count(guesses), guess.fit(guesses, draws=0).models
    plain = max(
        naive.likeliest_shares(c, counts, 100) for c in LevelK.on(BINS, RULES, 4).table[::7]
    )
    assert models["level_k"].log_likelihood >= plain - 0.01
    taus, noises = np.meshgrid(np.linspace(0, 6, 61), np.geomspace(0.3, 30, 25))
    plain = (np.log(Poisson(BINS, RULES).chances(taus.ravel(), noises.ravel())) @ counts).max()
    assert models["poisson"].log_likelihood >= plain - 1e-6


@pytest.mark.parametrize(
    "game", [GAME, {"low": 1, "high": 10**9}, {"low": 100, "high": 200, "factor": "11/10"}]
)
def test_the_hierarchy_is_recovered(game):
    fitted = guess.fit(crowd(20_000, tau=1.5, **game), draws=40, **game)
    assert (fitted.tau_mean, fitted.tau_ml) == pytest.approx((1.5, 1.5), abs=0.06)
    assert fitted.models["poisson"].noise == pytest.approx(
        0.03 * (game["high"] - game["low"]), rel=0.05
    )
    assert not fitted.models["poisson"].fits_badly


def test_shares_and_each_players_level_are_recovered():
    played = guess.simulate_mix(MIX, players=20_000, noise=1, **GAME)
    fitted = guess.fit(played.guesses[0], levels=3, draws=0)
    assert {level.level: level.share for level in fitted.levels} == pytest.approx(MIX, abs=0.012)
    assert (
        np.mean([a == b for a, b in zip(fitted.likeliest, played.player_levels, strict=True)])
        > 0.93
    )
    assert (fitted.models["level_k"].fits_badly, fitted.models["poisson"].fits_badly) == (
        False,
        True,
    )


@pytest.mark.slow
def test_intervals_cover_as_they_claim():
    held = []
    for seed in range(100):
        taus = guess.fit(crowd(80, seed, tau=1.5), draws=200, seed=seed).intervals
        shares = guess.fit(crowd(80, seed, mix=MIX), draws=200, seed=seed).intervals["levels"]
        truths = ((1.5, taus["tau_mean"]), (1.5, taus["tau_ml"]), (MIX[1], shares[1]))
        held.append([least <= truth <= most for truth, (least, most) in truths])
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.045)


def test_an_interval_has_the_width_of_the_sampling_error():
    taus = [guess.depth(crowd(400, seed, tau=1.5).mean()).tau_mean for seed in range(60)]
    intervals = guess.fit(crowd(400, tau=1.5), draws=300).intervals
    assert np.ptp(intervals["tau_mean"]) == pytest.approx(3.92 * np.std(taus), rel=0.25)
    assert 0 < np.ptp(intervals["tau_ml"]) < np.ptp(intervals["tau_mean"])


def test_a_bad_fit_is_called_one_even_in_a_small_class():
    fitted = guess.fit(range(80, 96), draws=20)
    assert all(model.fits_badly for model in fitted.models.values())
    assert "fits badly" in fitted.warnings[0]
    assert fitted.tau_mean == 0


@pytest.mark.parametrize("guesses", [[0], [50], [100, 100], [0] * 9, [1e-100, 33.3]])
def test_degenerate_crowds(guesses):
    fitted = guess.fit(guesses, draws=20, rounds=[i % 2 for i in range(len(guesses))])
    assert sum(level.share for level in fitted.levels) == pytest.approx(1)
    assert (fitted.tau_mean is None) == (guesses[0] < 1)


SMOOTH = [
    3,
    8,
    12,
    15,
    18,
    20,
    22,
    22,
    25,
    27,
    30,
    33,
    33,
    35,
    37,
    40,
    42,
    45,
    48,
    50,
    55,
    60,
    67,
    75,
]


def test_noise_wider_than_the_gaps_gives_no_levels(cli):
    fitted = guess.fit(SMOOTH, draws=50)
    assert not fitted.separated
    assert {(player["level"], player["chance"]) for player in fitted.players()} == {(None, None)}
    for level, (least, most) in zip(fitted.levels, fitted.intervals["levels"], strict=True):
        assert least <= level.share <= most
    shown = cli("guess", "fit", "-", "--draws", 5, stdin="\n".join(map(str, SMOOTH))).out
    assert "no levels" in shown and "likeliest for" not in shown


@pytest.mark.parametrize("experiment", [1, 3, 5, 8, 10, 12, 13, 16])
def test_real_classes(data, experiment):
    path = data / "guess" / "beauty_contest_2002.csv"
    fitted = guess.fit(guess.io.read_guesses(path, where=f"experiment={experiment}"), draws=0)
    for level, (least, most) in zip(fitted.levels, fitted.intervals["levels"], strict=True):
        assert least < level.share < min(most, 0.75)
    aimed = {level.level: level.guess for level in fitted.levels[1:]}
    placed = [player for player in fitted.players() if player["level"] in aimed]
    assert all(abs(player["guess"] - aimed[player["level"]]) < 20 for player in placed)
    assert fitted.separated == (experiment in (1, 8, 10, 16))


def test_knights_classes_show_no_levels(data):
    for name in ("knight-all.csv", "knight-namibia-2016.csv"):
        assert set(guess.fit(data / "guess" / name, draws=0).likeliest) == {None}


def test_the_posterior_is_that_of_plain_importance_sampling():
    guesses, random = [33, 34, 22, 31, 25, 21, 38, 90, 28, 5], np.random.default_rng(0)
    model, places = LevelK.on(BINS, RULES, 2), BINS.place(np.array(guesses))
    shares, rungs = random.dirichlet([0.5] * 4, 100_000), random.integers(513, size=100_000)
    joint = shares[:, :, None] * model.table[:, :, places][rungs]
    weights = joint.sum(axis=1).prod(axis=1)
    chances = np.average(joint / joint.sum(axis=1, keepdims=True), 0, weights)
    fitted = guess.fit(guesses, levels=2, draws=0)
    assert [k.share for k in fitted.levels] == pytest.approx(
        np.average(shares, 0, weights), abs=0.02
    )
    assert fitted._posterior.chances[:, places] == pytest.approx(chances, abs=0.04)


@pytest.mark.slow
def test_a_players_stated_chance_is_calibrated():
    stated, right = stated_and_right(150)
    for band in (stated < 0.7, (stated >= 0.7) & (stated < 0.9), stated >= 0.9):
        assert right[band].mean() == pytest.approx(stated[band].mean(), abs=0.05)


def test_only_levels_that_stand_apart_are_given():
    fitted = guess.fit(crowd(5000, mix=MIX, noise=6), draws=0)  # Levels 3 and 4 are 4.9 apart.
    assert set(fitted.likeliest) == {0, 1, 2, "equilibrium", None}


def test_convergence():
    played = guess.simulate_mix([0, 1], rounds=5, players=200, low=0, high=10_000)
    rounds = np.repeat(range(8, 13), 200)
    found = guess.fit(played.guesses.ravel(), high=10_000, rounds=rounds, draws=100).convergence
    assert found.interval[0] < found.rate < found.interval[1]
    assert found.rate == pytest.approx(2 / 3, abs=0.01)
    assert [played.depth for played in found.rounds] == pytest.approx([1] * 5, abs=0.06)


def test_the_seed_fixes_the_intervals():
    first, again, other = (guess.fit(crowd(50, tau=1), draws=50, seed=s) for s in (1, 1, 2))
    assert first == again
    assert first.intervals != other.intervals


@pytest.mark.parametrize("bad", [{"factor": 1}, {"low": -100}, {"levels": 99}, {"rounds": [1]}])
def test_bad_arguments(bad):
    with pytest.raises(InputError):
        guess.fit([10, 20], **bad)
