"""The learned model: its kernels beside their twins, and what it makes of awkward judges."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import betabinom, binom

from benchmarks import tournament_judges as judges
from outplay.tournament import Event, select
from outplay.tournament._model.tally import Played, Tally
from outplay.tournament._policy import active_sampling
from outplay.tournament._strengths import repeats, variational
from outplay.tournament._strengths.hierarchy import Prior, _Grid
from tests.naive import tournament_strengths as twin
from tests.tournament.strategies import histories


@st.composite
def tallies(draw):
    players, results = draw(histories(4, 6))
    games = [
        Played(*pair, draw(st.booleans()), draw(st.sampled_from([*pair, None]))) for pair in results
    ]
    tally = Tally(players)
    for game in games:
        tally.add(game)
    return tally, games


def random_normal(size, seed):
    random = np.random.default_rng(seed)
    root = random.normal(size=(size, size))
    return random.normal(size=size), root @ root.T / size + np.eye(size) / 10


@settings(max_examples=25)
@given(tallies(), st.integers(0, 99))
def test_the_likelihood_has_these_slopes(case, seed):
    (tally, games), size = case, case[0].players + 2
    mean, steps = random_normal(size, seed)[0], 1e-4 * np.eye(size)
    ties = any(game.drawn for game in games)

    def ours(at):
        slope, curvature = np.zeros(size), np.zeros((size, size))
        value = variational.expected_likelihood(
            tally.pairs, tally.counts, ties, at, np.zeros((size, size)), slope, curvature
        )
        return value, slope, curvature

    value, slope, curvature = ours(mean)
    moved = np.array([twin.log_likelihood(games, mean + step) for step in steps])
    assert value == pytest.approx(twin.log_likelihood(games, mean))
    assert slope == pytest.approx((moved - value) / 1e-4, abs=1e-3)
    bends = [(slope - ours(mean + step)[1]) / 1e-4 for step in steps]
    assert curvature == pytest.approx(np.array(bends), abs=1e-3)


@settings(max_examples=10)
@given(tallies())
def test_a_fit_is_near_the_posterior_and_its_evidence(case):
    tally, games = case
    grid, (unknowns, weights) = _Grid(tally, Prior(), 1.0), twin.weighed_prior(tally.players, games)
    fit, (prior, constant) = grid._fit(0, 0, None), grid._prior(1.0)
    data = tally.pairs, tally.counts, bool(fit.ties), 0 * fit.mean, prior
    bound = variational.fit(*data, fit.mean, prior + fit.information)[0]
    assert bound + constant == pytest.approx(np.log(weights.mean()), abs=0.15)
    assert fit.mean == pytest.approx(unknowns @ weights / weights.sum(), abs=0.15)
    assert fit.covariance[:-1, :-1] == pytest.approx(
        np.cov(unknowns[:-1], aweights=weights), abs=0.08
    )


@settings(max_examples=40)
@given(st.integers(4, 9), st.integers(0, 999), st.sampled_from([1, 3, None]), st.floats(0.02, 0.99))
def test_the_game_that_removes_most_doubt_is_chosen(players, seed, top, correlation):
    mean, covariance = random_normal(players, seed)
    met = np.triu(np.random.default_rng(seed).integers(3, size=(players, players)), 1) * 1.0
    sampler = active_sampling.ActiveSampler(Prior(), [True] * players, top)
    sampler._state = (mean, covariance, met + met.T, mean * 0, np.array([0, 0.5, correlation]))
    precision = 0.2 * (1 + 0.3 * 20 / (top or players / 2))
    merits = twin.merits(mean, covariance, met + met.T, 0.5, correlation, top, precision)
    chosen = sampler.choose(np.ones(players, np.int64), 20, [])
    assert merits[chosen] == pytest.approx(max(merits.values()), rel=1e-3)


@given(st.integers(0, 999), st.sampled_from([0.0, 0.5, 1.0]))
def test_a_game_between_fits_matches_moments(seed, points):
    mean, covariance = random_normal(4, seed)
    expected = twin.matched_moments(mean, covariance, 2, 0, points)
    state = (mean, covariance, np.zeros((4, 4)), np.zeros(4), np.zeros(3))
    active_sampling.observe(state, 2, 0, points, 0.0)
    assert (mean, covariance) == tuple(map(pytest.approx, expected))


@given(st.tuples(*[st.integers(1, 40)] * 3), st.floats(0.001, 0.9), st.floats(-3, 3))
def test_the_shortfall_completes_a_beta_binomial(outcomes, correlation, lead):
    def sequence(hits, games, chance, correlation):
        a, b = np.array([chance, 1 - chance]) * (1 / correlation - 1)
        ways = binom.logpmf(hits, games, 0.5) + games * np.log(2)
        return betabinom.logpmf(hits, games, a, b) - ways

    (won, lost, tied), games, logs = outcomes, sum(outcomes), twin.log_chances(lead, np.log(0.8))
    whole = sequence(won, won + lost, 1 / (1 + np.exp(-lead)), correlation)
    whole += sequence(tied, games, np.exp(logs[2]), 0.1)
    fit = 0.8, np.array([lead, 0]), np.zeros((2, 2))
    found = repeats.shortfall(np.array([[0, 1]]), np.array([outcomes], float), correlation, *fit)
    assert found + twin.effective(games, correlation) / games * (logs @ outcomes) == pytest.approx(
        whole
    )


def test_the_default_model():
    assert [Event(["a", "b"], 1, **given).model for given in ({}, {"p": 0.7})] == [
        "learned",
        "constant",
    ]


@pytest.mark.parametrize(
    ("won", "lost", "low", "high"), [(505, 500, 0.5, 0.6), (600, 400, 0.99, 1), (60, 0, 0.7, 0.94)]
)
def test_two_players(won, lost, low, high):
    event = Event(["a", "b"], 2000)
    for pair in [("a", "b")] * won + [("b", "a")] * lost:
        event.tell(*pair)
    assert low < event.chances["a"] <= high


def test_a_cached_judge_is_found_out():
    for run in range(6):
        judge = judges.simulated(1, run, cached=True)
        found = select(judge.items, judge, 300, confidence=0.95)
        asked = {frozenset(game) for game in found.history}
        assert found.games == 300
        assert len(asked) > 60
        assert found.judge.repeat_correlation > 0.9


@pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])
def test_a_judge_who_always_takes_the_first_proves_nothing(model):
    found = select(range(8), lambda a, b: True, 150, confidence=0.95, model=model)
    assert (found.games, found.chance < 0.5) == (150, True)
    assert model != "learned" or found.judge.first_advantage.low > 1


@pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])
def test_the_favourite_goes_first_half_the_time(model):
    judge = judges.simulated(1, 0)
    found = select(judge.items, judge, 200, model=model)
    leans = [
        1 if (game["first"] == "winner") == (game["winner"] == found.champion) else -1
        for game in found.results
        if found.champion in (game["winner"], game["loser"])
    ]
    assert abs(sum(leans)) <= 5 < len(leans) / 5


@pytest.mark.parametrize("model", ["learned", "constant", "bradley-terry"])
@pytest.mark.parametrize("players", [4, 9])
def test_draws_move_the_event_on(model, players):
    found = select(range(players), lambda a, b: None, 60, model=model)
    asked = Counter(frozenset(game[:2]) for game in found.history)
    assert max(asked.values()) <= 20
    assert set().union(*asked) == set(range(players))
    assert np.isfinite([(row.low, row.high) for row in found.ranking]).all()


def test_equal_items_do_not_stop():
    equals = [judges.simulated(0, run) for run in range(10)]
    assert sum(select(j.items, j, 400, confidence=0.95).games < 400 for j in equals) <= 1


def test_a_judge_who_is_never_wrong_proves_it():
    found = select(range(12), lambda a, b: a > b, 300, confidence=0.95)
    assert (found.champion, found.games < 150) == (11, True)


def test_each_goal_has_its_own_games():
    def busiest(top):
        judge = judges.simulated(1, 0)
        judge.wins = judges._chances(-0.7 * np.arange(12))
        found = select(judge.items, judge, 400, top=top)
        return found, Counter(player for game in found.history for player in game)

    (one, games), (six, middle), (whole, spread) = map(busiest, (1, 6, "all"))
    assert (one.best, {player for player, _ in games.most_common(3)}) == ((0,), {0, 1, 2})
    assert (set(six.best), {p for p, _ in middle.most_common(2)}) == (set(range(6)), {5, 6})
    assert min(spread.values()) > 20
    assert whole.best == tuple(row.item for row in whole.ranking)
    assert whole.chance < six.chance


def test_ratings_are_a_prior_that_results_overturn():
    event = Event(["a", "b", "c", "new"], 99, ratings={"A": 2000, "b": 1700, "c": 1400})
    assert (event.ranking[0].item, event.ranking[-1].item) == ("a", "c")
    assert 0.5 < event.chances["a"] < 0.85
    for pair in [("c", "a"), ("c", "b"), ("c", "new")] * 15 + [("a", "c"), ("b", "c")]:
        event.tell(*pair)
    assert event.chances["c"] > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", ["arena_dense", "football", "light_field"])
def test_real_votes_are_calibrated(data, name):
    excess = []
    for run in range(300):
        judge = judges.replayed(data / "pairs" / f"{name}.csv", run)
        found = select(judge.items, judge, 10 * len(judge.items), seed=run)
        excess.append(found.chance - (found.champion == judge.strength.argmax()))
    assert np.mean(excess) < 0.1
    if name == "arena_dense" and -0.15 < np.mean(excess) <= -0.1:
        pytest.xfail("the stated chances are too low: see the missed targets in performance.md")
    assert np.mean(excess) > -0.1
