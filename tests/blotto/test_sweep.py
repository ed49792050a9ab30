"""The sweep over every reply, against brute force."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import Checkpoint, Control, blotto
from outplay.blotto._equilibrium import double_oracle
from outplay.blotto._sweep import sweep as sweeping
from outplay.blotto._sweep.covering import covering_code, covers
from outplay.blotto._sweep.prefix_sums import TOTAL, best_completions, lay_out
from outplay.blotto._sweep.sweep import Sweep, castle_order
from outplay.core.search import Deadline, Search
from tests.blotto.cases import random_field
from tests.naive import blotto as naive


def game(seed, castles, soldiers, entries):
    random = np.random.default_rng(seed)
    weights = random.multinomial(TOTAL, np.ones(entries) / entries)
    field = random_field(entries, castles, soldiers, random)
    return field, weights, random.integers(3, 9, castles).tolist()


def highest(field, weights, worths, soldiers):
    """In halves, or in whatever `weights` are in."""
    everything = np.array(naive.deployments(soldiers, len(worths)))
    margins = sum(w * np.sign(everything[:, c, None] - field[:, c]) for c, w in enumerate(worths))
    return ((1 + np.sign(margins)) @ weights).max()


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(0, 5), st.sampled_from([1, 4, 12]))
def test_the_best_completion_is_that_of_every_ending(seed, soldiers, entries):
    field, weights, worths = game(seed, 7, 6, entries)
    beginnings = np.random.default_rng(seed).integers(0, 3, (2, 2)).astype(np.int16)
    task = pickle.loads(pickle.dumps((lay_out(field, weights, worths), beginnings)))
    found = best_completions((*task, np.full(2, soldiers)), Deadline())
    rivals = field.tolist(), worths, weights.tolist()
    true = [naive.best_completion(each, soldiers, *rivals) for each in beginnings.tolist()]
    assert (found / 2).tolist() == true


@pytest.mark.parametrize("soldiers", [15, 16, 31, 33, 46, 47, 48, 49, 52, 70])
def test_every_lane_counts(soldiers):
    field = np.zeros((47, 6), int)
    field[:, 4], field[:, 5] = np.arange(47) % 3, np.arange(47)
    weights, worths = np.arange(1, 48), [0, 0, 0, 0, 2, 3]
    task = lay_out(field, weights, worths), np.zeros((1, 1), np.int16), np.array([soldiers])
    true = naive.best_completion((0,) * 4, soldiers, field.tolist(), worths, weights.tolist())
    assert best_completions(task, Deadline())[0] == 2 * true


@pytest.mark.parametrize("sizes", [(4,), (3, 5), (3, 4, 2, 5, 3)])
@pytest.mark.parametrize("slack", [0, 1, 2, 5, 11, 24])
def test_a_code_covers_every_beginning(sizes, slack):
    code, cover = covers(np.array(sizes), slack)
    lent = code[cover] - list(product(*map(range, sizes)))
    assert lent.min() >= 0 and lent.sum(axis=1).max() <= slack


def test_the_codes_are_as_sparse_as_the_manual_says():
    assert [covering_code(5, slack).modulus for slack in (0, 1, 2)] == [1, 6, 19]


@pytest.mark.parametrize("seed", range(8))
def test_every_pass_gives_a_true_bound_and_the_last_is_exact(seed, monkeypatch):
    monkeypatch.setattr(Sweep, "_next_slack", lambda sweep, *_: min(sweep.slack - 1, 3))
    castles, soldiers = 6 + seed % 3, 8 + seed % 2
    field, weights, worths = game(seed, castles, 9, 200)
    true, bounds = highest(field, weights, worths, soldiers), []
    sweep = Sweep(field, weights, worths, soldiers, castle_order(field, worths))
    with Search(None, 1 + seed % 2) as search:
        sweep.run(search, search, 0, lambda: bounds.append(sweep.upper))
    assert bounds == sorted(bounds, reverse=True) and bounds[0] > true
    assert sweep.upper == sweep.best == true
    for slack in (1, 2):
        sweep = Sweep(field, weights, worths, soldiers, sweep.order)
        with Search(None, 1) as search:
            sweep._pass(search, search, slack, 0, lambda: None)
        assert true <= sweep.upper <= highest(field, weights, worths, soldiers + slack)


@pytest.mark.parametrize(("allowed", "finishes"), [(1000, True), (2.5, False)])
def test_a_slow_machine_gets_a_coarser_pass_or_gives_the_time_back(allowed, finishes, monkeypatch):
    field, weights, worths = game(0, 10, 14, 40)
    clock = [0.0]

    def a_second_each(task, deadline):
        clock[0] += len(task[1])
        return np.full(len(task[1]), 1000, np.uint16)

    monkeypatch.setattr(sweeping, "best_completions", a_second_each)
    monkeypatch.setattr(sweeping, "_PIECE_SECONDS", 0)
    monkeypatch.setattr(Search, "seconds", property(lambda _: clock[0]))
    monkeypatch.setattr(Search, "remaining", property(lambda _: allowed - clock[0]))
    sweep, search = Sweep(field, weights, worths, 14, castle_order(field, worths)), Search(None, 1)
    sweep.run(search, search, 1000, lambda: None)
    assert (sweep.upper == 1000) == finishes and clock[0] < allowed


def test_games_that_do_not_suit_a_sweep():
    assert castle_order(np.full((1, 5), 3), [1] * 5) is None
    assert castle_order(np.full((1, 6), 47), [1] * 6) is None
    assert castle_order(np.full((1, 30), 3), [1] * 30) is None
    assert castle_order(np.full((1, 6), 3), [10**6 + 1, *[1] * 5]) is None


def concedes(plays, worths, soldiers):
    field = np.array([play.deployment for play in plays])
    return highest(field, np.array([play.probability for play in plays]), worths, soldiers) - 1


@pytest.mark.parametrize("against", [12, 11])
def test_a_stopped_sweep_goes_on_from_its_checkpoint(against, tmp_path, monkeypatch):
    worths, path, turn = [1, 2, 3, 4, 5, 6, 7], tmp_path / "state.json", double_oracle._Game.turn
    monkeypatch.setattr(double_oracle._Game, "turn", lambda g, by: g.turns < 6 and turn(g, by))
    monkeypatch.setattr(double_oracle._Game, "review", lambda *_: None)

    class Stopping(ThreadPoolExecutor):
        pieces = 0

        def submit(self, *arguments):
            self.pieces += 1
            if self.pieces == 3:
                control.stop("the test is over")
            return super().submit(*arguments)

    options = {"against": against, "objective": "wins", "workers": 1, "time_limit": None}
    with Stopping(1) as executor:
        control = Control(checkpoint=Checkpoint(path), executor=executor)
        first = blotto.solve(12, worths, control=control, **options)
    assert json.loads(path.read_text())["state"]["sweeps"]
    assert -first.lower >= concedes(first.strategy, worths, against)
    monkeypatch.setattr(double_oracle._Game, "turn", lambda *_: False)
    second = blotto.solve(12, worths, control=Control(checkpoint=Checkpoint(path)), **options)
    assert second.upper - second.lower < first.upper - first.lower
    assert 0 <= -second.lower - concedes(second.strategy, worths, against) < 1e-9
    assert 0 <= second.upper - concedes(second.rival_strategy, worths, 12) < 1e-9
    verdict = outplay.verify(second)
    assert verdict.valid and not verdict.not_verified
