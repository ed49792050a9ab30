from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import Control, blotto
from outplay.blotto._equilibrium import double_oracle
from outplay.blotto._equilibrium.matrix_game import interior_point, regret_matching
from outplay.core import search as search_module
from outplay.core.errors import InputError
from outplay.core.search import Deadline
from tests.naive import blotto as naive


def guarantees(found):
    """What the two strategies secure against every deployment."""
    worths, bounds = list(map(float, found.castles)), []
    for plays, army in ((found.strategy, found.against), (found.rival_strategy, found.soldiers)):
        replies, mixed = naive.deployments(army, len(worths)), [play.deployment for play in plays]
        chances = [play.probability for play in plays]
        assert sum(chances) == pytest.approx(1)
        assert {sum(each) for each in mixed} == {found.soldiers + found.against - army}
        bounds.append((naive.payoffs(replies, mixed, worths, found.objective) @ chances).max())
    return -bounds[0], bounds[1]


def assert_true_bounds(found):
    lower, upper = guarantees(found)
    assert found.lower - 1e-12 <= lower <= found.value + 1e-12
    assert found.value - 1e-12 <= upper <= found.upper + 1e-12


@pytest.mark.parametrize(
    ("soldiers", "against", "castles", "points", "wins"),
    [
        (6, 5, [1, 1, 1], 0.444444444, 0.444444444),
        (10, 8, [1, 2, 3], 1.166666667, 0.446321526),
        (12, 10, [1, 2, 3, 4], 1.533333333, 0.414144428),
        (8, 7, [1, 2, 3, 4, 5], 1.5, 0.357603371),
    ],
)
def test_small_reference_values(soldiers, against, castles, points, wins):
    for objective, value in (("points", points), ("wins", wins)):
        found = blotto.solve(soldiers, castles, against=against, objective=objective)
        assert (found.value, found.status) == (pytest.approx(value, abs=1e-8), "optimal")
        assert_true_bounds(found)


@pytest.mark.parametrize(
    ("soldiers", "against", "value"),
    [(40, 33, 9.051340128), (120, 100, 9.087601457), (100, 100, 0)],
)
def test_large_reference_values(soldiers, against, value):
    found = blotto.solve(soldiers, against=against, time_limit=None)
    assert (found.value, found.status) == (pytest.approx(value, abs=1e-8), "optimal")
    assert found.reply_gain < 1e-7
    assert len(found.strategy) < 300


@settings(max_examples=80)
@given(
    st.integers(0, 9),
    st.integers(0, 9),
    st.lists(st.integers(0, 7), min_size=1, max_size=4),
    st.sampled_from(["points", "wins"]),
)
def test_no_deployment_gains(soldiers, against, castles, objective):
    found = blotto.solve(soldiers, castles, against=against, objective=objective, workers=1)
    assert found.status == "optimal"
    assert_true_bounds(found)


@pytest.mark.slow
def test_wins_with_twenty_soldiers():
    found = blotto.solve(20, [1, 2, 3, 4, 5], objective="wins", time_limit=None)
    assert found.status == "optimal"
    assert_true_bounds(found)


@pytest.mark.parametrize(("objective", "value"), [("points", 1.533333333), ("wins", 0.414144428)])
@pytest.mark.parametrize("reports", [0, 1, 2, 12])
def test_a_stop_leaves_true_bounds(monkeypatch, objective, value, reports):
    monkeypatch.setattr(search_module, "_REPORT_SECONDS", 0)
    monkeypatch.setattr(double_oracle, "_FIRST_REVIEW", 100)
    seen = []

    def watch(progress):
        seen.append(progress)
        if len(seen) == reports:
            control.stop()

    control = Control(progress=watch)
    options = {"objective": objective, "control": control, "time_limit": 60 if reports else 0}
    found = blotto.solve(12, [1, 2, 3, 4], against=10, **options)
    assert all(each.lower - 1e-9 <= value <= each.upper + 1e-9 for each in (found, *seen))
    assert found.status == "bounded" or reports > 1
    assert_true_bounds(found)


def test_workers_agree():
    one, two = (blotto.solve(11, [1, 2, 3, 4], objective="wins", workers=n) for n in (1, 2))
    assert one == two


def test_large_armies_soon_have_fair_strategies(monkeypatch):
    monkeypatch.setattr(search_module, "_REPORT_SECONDS", 0)
    control = Control(progress=lambda _: control.stop())
    found = blotto.solve(1200, against=1000, control=control)
    assert 8 < found.lower <= found.upper < 10.2


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_matrix_games(rows, columns, seed):
    table = np.random.default_rng(seed).integers(-1, 2, (rows, columns), np.int8)
    value = naive.matrix_value(table)
    ours, theirs = interior_point(table, Deadline())
    assert ((ours @ table).min(), (table @ theirs).max()) == pytest.approx((value, value), abs=1e-8)
    ours, theirs = regret_matching(table, -table.T.copy(), 1000, Deadline())
    assert ((ours @ table).min(), (table @ theirs).max()) == pytest.approx((value, value), abs=0.01)


def test_regret_matching_follows_its_twin():
    table = np.random.default_rng(0).integers(-1, 2, (30, 40), np.int8)
    found = regret_matching(table, -table.T.copy(), 10, Deadline())
    for side, twin in zip(found, naive.regret_matching(table, 10), strict=True):
        assert side == pytest.approx(twin, abs=1e-4)


def test_samples_follow_the_chances():
    found = blotto.solve(10, [1, 2, 3], against=8)
    drawn = Counter(found.sample(20_000, seed=3))
    for play in found.strategy:
        assert drawn[play.deployment] / 20_000 == pytest.approx(play.probability, abs=0.015)
    assert found.sample(9, seed=1) == found.sample(9, seed=1) != found.sample(9, seed=2)
    assert sum(found.sample(rival=True)[0]) == 8


def test_a_draw_is_fresh_and_can_be_repeated(cli):
    found = blotto.solve(10, [1, 2, 3], against=8, sample=50)
    first, second = found.sample(50), found.sample(50)
    assert first != second != found.drawn
    assert all(found.sample(50, seed=drawn.seed) == drawn for drawn in (first, found.drawn))
    line = ("blotto", "solve", "--soldiers", 12, "--castles", "1,1,1", "--sample", 50)
    one, other = cli(*line, "--json").json, cli(*line, "--json").json
    assert one["sample"] != other["sample"]
    assert cli(*line, "--seed", one["seed"], "--json").json["sample"] == one["sample"]
    assert "with --seed 7:" in cli(*line, "--seed", 7).out


@pytest.mark.parametrize(
    "options",
    [{"soldiers": -1}, {"soldiers": 10**6}, {"against": 1.5}, {"castles": []}, {"tolerance": -1}],
)
def test_refusals(options):
    with pytest.raises(InputError) as refusal:
        blotto.solve(**options)
    assert refusal.value.field in options
