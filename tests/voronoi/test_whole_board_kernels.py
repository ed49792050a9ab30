import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import voronoi
from outplay.core.search import Deadline
from outplay.voronoi._whole_board.arena import arena_of
from outplay.voronoi._whole_board.lines import Lines, correspond
from outplay.voronoi._whole_board.nested import Nested
from outplay.voronoi._whole_board.payoffs import holding
from outplay.voronoi._whole_board.rollouts import Rollouts
from outplay.voronoi._whole_board.steps import Constraints, best_step
from outplay.voronoi._whole_board.trust_region import workspace
from tests.naive import voronoi_whole_board as naive
from tests.voronoi.cases import BOARDS, boards, scattered, seeds


@settings(max_examples=60)
@given(boards, seeds, st.integers(2, 4), st.integers(1, 2))
def test_totals_match_the_twin(board, rng, players, rounds):
    sites = scattered(board, players * rounds, rng)
    arena = arena_of(board, players, len(sites), 1500, 0)
    found = Rollouts(arena.game).totals(arena.inward(sites))
    assert found == pytest.approx(naive.totals(board, sites, players), abs=1e-9)


@settings(max_examples=30)
@given(boards, seeds, st.integers(2, 3), st.integers(1, 2))
def test_slopes_match_differences(board, rng, players, rounds):
    arena = arena_of(board, players, players * rounds, 1500, 0)
    sites = rng.choice(arena.game.samples, players * rounds, replace=False)
    _, slope = holding(arena.game, sites, len(sites), workspace(arena.game).work)
    expected = naive.slope(board, arena.outward(sites), players, 1e-7 * arena.scale) * arena.scale
    assert slope == pytest.approx(expected, abs=1e-5)


@settings(max_examples=25)
@given(st.sampled_from(BOARDS[:3]), seeds, st.integers(1, 4))
def test_the_highest_peak_is_the_proved_reply(board, rng, rivals):
    arena = arena_of(board, rivals + 1, rivals + 1, 1500, 0)
    sites = rng.choice(arena.game.samples, rivals, replace=False)
    proved = voronoi.reply(board.from_plane(arena.outward(sites)), board, tolerance=1e-7, workers=1)
    assert Rollouts(arena.game).peaks(sites, 32)[1][0] == pytest.approx(proved.value, abs=1e-5)


@settings(max_examples=50)
@given(seeds, st.integers(0, 2))
def test_no_step_beats_the_best_step(rng, count):
    levels, normals = rng.normal(size=count) / 2, rng.normal(size=2 * count).view(complex)
    slope = complex(*rng.normal(size=2))
    step = best_step(Constraints(levels, normals), count, slope, 3.0, 1.0)
    others = np.sqrt(rng.random(500)) * np.exp(2j * np.pi * rng.random(500))
    best, *rest = naive.model(levels, normals, slope, 3.0, np.append(step, others))
    assert abs(step) < 1.001
    assert best >= max(rest) - 1e-12


@settings(max_examples=4)
@given(st.sampled_from(BOARDS[:3]), seeds, st.integers(1, 2))
def test_the_last_two_moves_are_real_and_unbeaten(board, rng, placed):
    arena = arena_of(board, placed + 2, placed + 2, 1500, 0)
    earlier = 0.7 * rng.choice(arena.game.samples, placed, replace=False)
    lines = Nested(arena, Deadline()).solve(earlier, 3).lines
    row = lines.shortfall.argmin()
    line, totals = arena.outward(lines.sites[row]), lines.totals[row]
    proved = voronoi.reply(board.from_plane(line[:-1]), board, tolerance=1e-7, workers=1)
    assert totals[-1] == pytest.approx(proved.value, abs=1e-4)
    trials = arena.outward(rng.choice(arena.game.samples, 20))
    assert totals[-2] >= naive.last_but_one(board, line[:-2], trials) - 1e-4


@settings(max_examples=30)
@given(seeds, st.integers(1, 6))
def test_answers_are_known_again_at_a_nearby_site(rng, count):
    game = arena_of(BOARDS[0], 4, 4, 1500, 0).game
    before = rng.choice(game.samples, (count, 4), replace=False)
    before[:, :2] = before[0, :2]
    order, totals, aim = rng.permutation(count), rng.dirichlet([1] * 4, count), rng.integers(count)
    after = Lines(before[order] + 1e-5, totals, np.zeros(count))
    rows, levels = np.empty(count, np.int64), np.empty(count)
    correspond(game, before, after, 1, aim, False, rows, levels)
    assert rows.tolist() == np.argsort(order).tolist()
    assert levels == pytest.approx(naive.levels(totals, 1, aim), abs=1e-3)


def test_a_mirrored_line_on_the_square_has_the_same_totals():
    arena = arena_of(BOARDS[1], 3, 3, 1500, 0)
    options = Nested(arena, Deadline()).solve(np.array([-0.5 + 0.1j]), 0).mirrored()
    assert options.lines.sites[0, 0] == 0.1 - 0.5j
    for sites, totals, _ in zip(*options.lines, strict=True):
        assert naive.totals(BOARDS[1], arena.outward(sites), 3) == pytest.approx(totals, abs=1e-8)


def test_a_mover_whose_summits_all_fall_keeps_a_good_site():
    """Near the centre every climb ends over a cliff that no quick answer shows, worth 12%."""
    nested = Nested(arena_of(BOARDS[0], 4, 4, 1500, 0), Deadline())
    for effort in (0, 0, 1):
        lines = nested.solve(np.array([0.013 + 0j]), effort).lines
        assert lines.totals[lines.shortfall.argmin(), 1] > 0.28
