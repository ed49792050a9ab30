import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Checkpoint, Control, voronoi
from outplay.core.errors import InputError
from outplay.voronoi._sequential import subgame_perfect
from outplay.voronoi._sequential.candidates import lattice, symmetries
from tests.naive import voronoi as naive
from tests.voronoi.cases import ELL, REFERENCE, boards, polygon, scattered, seeds

DISC, SQUARE = voronoi.as_board("disc"), voronoi.as_board("square")
rules = st.sampled_from(["first", "pessimistic"])


@pytest.mark.parametrize("case", REFERENCE["selfish"])
def test_reference_games(case):
    found = voronoi.solve(case["players"], case["board"], candidates=case["candidates"])
    assert np.array_equal(found.sites, case["sites"])
    assert found.shares == pytest.approx(case["shares"], abs=1e-12)
    assert (found.status, found.depends_on_ties) == ("optimal", False)
    assert "candidates" in found.scope


def assert_plays_as_naively(board, candidates, placed, players, rounds, ties):
    rows = {"candidates": board.from_plane(candidates), "sites": board.from_plane(placed)}
    found = voronoi.solve(players, board, rounds=rounds, ties=ties, workers=1, **rows)
    line = naive.selfish_play(board, list(candidates), list(placed), players, rounds, ties)
    assert np.array_equal(found.sites, board.from_plane(line))


@given(boards, st.sampled_from([(1, 1), (2, 1), (3, 1), (4, 1), (2, 2), (1, 2)]), rules, seeds)
def test_play_matches_plain_backward_induction(board, shape, ties, rng):
    points = np.array(list(dict.fromkeys(np.round(scattered(board, 30, rng), 12)))[:6])
    moves = shape[0] * shape[1]
    placed = points[: rng.integers(moves > 3, moves)]
    assert_plays_as_naively(board, points[len(placed) :], placed, *shape, ties)


@pytest.mark.parametrize("ties", ["first", "pessimistic"])
@pytest.mark.parametrize(
    ("board", "candidates", "placed", "players", "rounds"),
    [
        (SQUARE, lattice(SQUARE, 3), [], 4, 1),
        (SQUARE, lattice(SQUARE, 3)[1:], [0.5 + 0.5j], 2, 2),
        (DISC, lattice(DISC, 4), [], 3, 1),
        (DISC, DISC.to_plane([*polygon(6, 0.5), [0, 0]]), [0.9, 0.9], 5, 1),
    ],
)
def test_symmetry_and_ties_change_nothing(board, candidates, placed, players, rounds, ties):
    assert len(symmetries(board, candidates, np.array(placed, complex))) > 1
    assert_plays_as_naively(board, candidates, placed, players, rounds, ties)


def test_dependence_on_the_tie_rule_is_reported():
    row = [[(i + 0.5) / 7, 0.5] for i in range(7)]
    first, pessimistic = (
        voronoi.solve(4, "square", candidates=row, ties=t) for t in ("first", "pessimistic")
    )
    assert first.depends_on_ties
    assert (
        first.by_ties
        == pessimistic.by_ties
        == {"first": first.totals, "pessimistic": pessimistic.totals}
    )
    assert first.totals != pytest.approx(pessimistic.totals)


def test_finer_lattices_are_reported():
    found = voronoi.solve(3, resolution=15)
    assert [step.resolution for step in found.refinements] == [2, 3, 4, 5, 7, 9, 11, 15]
    assert (found.refinements[-1].shares, found.candidates) == (found.shares, 177)
    before, last = found.refinements[-2:]
    assert last.moved == pytest.approx(np.abs(np.subtract(last.shares, before.shares)).max())


@pytest.mark.slow
def test_fine_lattices_come_near_the_continuous_three_player_game():
    play = voronoi.solve(3, resolution=41)
    # A site that takes one diagonal step moves a border, at most 2 long, by half that step.
    one_step = math.hypot(2 / 41, 2 / 41) / math.pi
    assert play.shares == pytest.approx([0.3638, 0.3638, 0.2725], abs=one_step)
    first, second, third = play.sites
    assert first[0] * second[1] == pytest.approx(first[1] * second[0])  # On one diameter.
    assert third == pytest.approx((0, 0))


def test_a_lattice_keeps_to_the_board():
    assert voronoi.solve(2, ELL, resolution=6).candidates == 20


def test_a_search_cut_short_claims_nothing():
    stopped = Control()
    stopped.stop()
    for options in ({"time_limit": 0}, {"control": stopped}):
        found = voronoi.solve(4, resolution=9, **options)
        assert (found.status, len(set(found.sites))) == ("heuristic", 4)
        assert found.shares == pytest.approx(voronoi.score(found.sites).shares)


def test_workers_and_processes_give_one_answer(monkeypatch):
    monkeypatch.setattr(subgame_perfect, "_CORNERS_PER_CALL", 100_000)
    alone = voronoi.solve(4, resolution=7, workers=1)
    assert voronoi.solve(4, resolution=7, workers=2) == alone
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert voronoi.solve(4, resolution=7, control=Control(executor=executor)) == alone


def test_a_stopped_game_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(subgame_perfect, "_CORNERS_PER_CALL", 100_000)
    options = {"candidates": DISC.from_plane(lattice(DISC, 7)), "workers": 1}
    whole, store = voronoi.solve(4, **options), Checkpoint(tmp_path / "checkpoint.json")
    control, begun, work = Control(checkpoint=store), [], subgame_perfect._last_piece

    def counted(task, deadline):
        begun.append(task[1].start)
        if len(begun) == 6:
            control.stop()
        return work(task, deadline)

    monkeypatch.setattr(subgame_perfect, "_last_piece", counted)
    assert voronoi.solve(4, control=control, **options).status == "heuristic"
    assert voronoi.solve(4, control=Control(checkpoint=store), **options) == whole
    assert min(begun[6:]) == begun[5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 0}, "players must be at least 1"),
        ({"players": 3, "candidates": [[0, 0], [0, 0], [0.5, 0]]}, "2 free candidates for 3 moves"),
        ({"players": 2, "candidates": [[0, 0], [3, 0]]}, r"candidates\[1\].*off the board"),
        ({"players": 6, "resolution": 30}, "too many positions.*6 moves allow 77"),
        ({"players": 2, "resolution": 10**9}, "too many"),
        ({"players": 1, "sites": [[0, 0]], "resolution": 3}, "first moves"),
        ({"players": 1, "sites": [[0, 0], [0.5, 0]]}, "first moves"),
        ({"players": 2, "ties": "random"}, "first or pessimistic"),
        ({"players": 2, "resolution": 3, "candidates": [[0, 0]]}, "not both"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        voronoi.solve(**options)
