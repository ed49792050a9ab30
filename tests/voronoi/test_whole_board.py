import json
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import numpy as np
import pytest

import outplay
from outplay import Checkpoint, Control, InputError, voronoi
from outplay.core.search import Search
from outplay.voronoi._play import audit_line
from outplay.voronoi._whole_board.strategy import Strategy
from tests.voronoi.cases import ELL, ISLANDS

THIN = [(0, 0), (1000, 1000), (1000, 1001), (0, 1)]
PAIR = [(0.2, 0.5), (0.7, 0.6)]


@cache
def two(board):
    return voronoi.solve(2, board)


@pytest.fixture(scope="module")
def three():
    return voronoi.solve(3, time_limit=None)


def test_three_players_stand_on_a_diameter(three):
    assert three.shares == pytest.approx([0.36375, 0.36375, 0.2725], abs=1e-4)
    assert np.ravel(three.sites) == pytest.approx([-0.4469, 0, 0.4158, 0, 0.0156, 0], abs=1e-3)
    assert max(three.regret) < 1e-4


def test_each_of_the_three_shares_is_proved(three):
    assert three.status == "optimal"
    assert np.ravel(three.bounds) == pytest.approx([0.3638] * 4 + [0.2725] * 2, abs=1e-4)
    assert outplay.verify(three).summary == "Proved to within 0.0001."


@pytest.mark.parametrize("seed", [1, 2])
def test_the_first_of_three_finds_the_jump_with_any_seed(seed):
    strategy = Strategy.of(voronoi.as_board("disc"), 3, 3, np.zeros(0, complex), seed)
    with Search(None, 1) as search:
        strategy.play_out(search, search)
    assert strategy.sites[0] == pytest.approx(-0.44699, abs=3e-5)


def test_it_says_who_is_indifferent_and_whom_that_hurts(three):
    assert [(tie.move, tie.hurts) for tie in three.indifferent] == [(1, (0,)), (2, (1,))]
    assert three.indifferent[0].totals[0] == pytest.approx(0.1565, abs=2e-3)


def test_a_searched_line_is_drawn(three):
    assert three.to_bytes(".svg").count(b"<image") >= 3


def test_the_audit_finds_the_lattices_mistakes():
    board = voronoi.as_board("disc")
    line = board.to_plane(voronoi.solve(3, resolution=11).sites)
    with Search(None, 1) as search:
        strategy = Strategy.of(board, 3, 3, line[:1], 0)
        strategy.play_out(search, search)
        [second] = audit_line(board, 3, line, [1], partial(strategy.continued, search), search)
    best = voronoi.score(board.from_plane(strategy.sites)).shares[1]
    assert max(trial.totals[1] for trial in second.trials) == pytest.approx(best, abs=2e-3)
    poor = np.array([line[0], 0.9j, 0.1])
    with Search(None, 1) as search:
        [second] = audit_line(board, 3, poor, [1], partial(strategy.continued, search), search)
    assert second.regret == pytest.approx(best - second.played.totals[1], abs=2e-3)


@pytest.mark.parametrize("board", ["disc", pytest.param("square", marks=pytest.mark.slow)])
def test_two_players_are_proved_to_get_half(board):
    found = two(board)
    assert (found.status, found.beside) == ("optimal", (None, 0))
    assert found.shares == pytest.approx([0.5, 0.5], abs=1e-6)
    assert outplay.verify(found).proved


@pytest.mark.parametrize(
    ("players", "rounds", "sites"), [(3, 1, PAIR), (2, 2, [*PAIR, (0.4, 0.9)])]
)
def test_a_last_move_is_proved(players, rounds, sites):
    found = voronoi.solve(players, "square", rounds=rounds, sites=sites)
    assert found.status == "optimal"
    assert outplay.verify(found).proved


@pytest.mark.parametrize("forgery", ["move", "tolerance", "no proof", "more players"])
def test_a_forged_optimum_is_not_proved(forgery, three, tmp_path):
    saved = json.loads(two("disc").to_bytes(".json"))
    if forgery in ("move", "tolerance"):
        saved["sites"][1] = [0.4, 0.5]
        saved["shares"] = saved["totals"] = voronoi.score(saved["sites"]).shares
        saved["problem"]["tolerance"] = 0.5 if forgery == "tolerance" else 1e-6
    elif forgery == "no proof":
        del saved["proof"]
    else:
        forged = {"status": "optimal", "bounds": None, "proof": saved["proof"]}
        saved = json.loads(three.to_bytes(".json")) | forged
    (tmp_path / "a.json").write_text(json.dumps(saved))
    assert not outplay.verify(tmp_path / "a.json").proved


@pytest.mark.parametrize(
    ("players", "options", "status"),
    [
        (4, {"sites": [(0.3, 0), (0.3, 0)]}, "heuristic"),
        (4, {"board": "square", "sites": [(0, 0), (1, 0.5)]}, "heuristic"),
        (4, {"board": ELL, "sites": [(2, 2), (4, 0)]}, "heuristic"),
        (2, {"sites": PAIR}, "optimal"),
        (1, {"rounds": 3}, "optimal"),
        (3, {"board": THIN}, "heuristic"),
        (3, {"board": voronoi.as_board(ISLANDS, planar=True)}, "heuristic"),
        (2, {"rounds": 2}, "heuristic"),
        (2, {"time_limit": 0}, "heuristic"),
        (4, {"time_limit": 0}, "heuristic"),
        (8, {"rounds": 3, "time_limit": 0}, "heuristic"),
        (8, {"rounds": 3, "board": ELL}, "heuristic"),
    ],
)
def test_awkward_games_get_a_legal_line(players, options, status):
    found = voronoi.solve(players, **{"time_limit": 0.3} | options)
    assert (len(found.sites), found.status) == (players * options.get("rounds", 1), status)
    assert sum(found.totals) == pytest.approx(1, abs=1e-9)
    verdict = outplay.verify(found)
    assert (verdict.valid, verdict.proved) == (True, status == "optimal")


def test_what_was_not_audited_has_no_regret():
    assert voronoi.solve(3, time_limit=0).regret == (None, None, pytest.approx(0, abs=1e-4))


def test_the_next_move_of_a_short_game_is_searched():
    move = voronoi.next_move(3, sites=[(-0.45, 0)], time_limit=None)
    assert (move.player, move.searched) == (1, True)
    assert move.site == pytest.approx((0.4147, 0), abs=1e-3)
    with pytest.raises(InputError, match="the game is over"):
        voronoi.next_move(2, sites=PAIR)


def test_the_next_move_of_a_long_game_leaves_a_crowded_corner():
    crowd = np.random.default_rng(0).random((10, 2)) / 10
    move = voronoi.next_move(8, "square", rounds=3, sites=crowd, time_limit=0.5)
    assert (move.player, move.searched) == (2, False)
    assert max(move.site) > 0.09


def test_a_stopped_search_goes_on_from_its_checkpoint(three, tmp_path):
    store = Checkpoint(tmp_path / "checkpoint.json")
    control = Control(checkpoint=store, progress=lambda _: control.stop())
    assert "stopped" in voronoi.solve(3, workers=1, control=control).scope
    first = set(json.loads(store.path.read_text())["state"]["pieces"])

    def stop_after_the_search(progress):
        if "round" not in progress.note:
            control.stop()

    control = Control(checkpoint=store, progress=stop_after_the_search)
    assert voronoi.solve(3, time_limit=None, workers=1, control=control).sites == three.sites
    assert first
    assert first < set(json.loads(store.path.read_text())["state"]["pieces"])


@pytest.mark.slow
@pytest.mark.parametrize(("board", "first"), [("disc", 0.2468), ("square", 0.2523)])
def test_the_first_of_four_gets_about_a_quarter(board, first):
    assert voronoi.solve(4, board, time_limit=120).shares[0] == pytest.approx(first, abs=1.5e-3)


@pytest.mark.slow
def test_other_processes_find_the_same_line(three):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        found = voronoi.solve(3, time_limit=None, control=Control(executor=executor))
    assert found.shares == pytest.approx(three.shares, abs=1e-5)


def test_the_command_saves_what_python_saves(cli, tmp_path):
    placed = ["--site", "0.2,0.5", "--site", "0.7,0.6", "--board", "square"]
    ran = cli("voronoi", "solve", "--players", "4", *placed, "--out", tmp_path / "a.json")
    assert ran.status == 0
    saved = json.loads((tmp_path / "a.json").read_text())
    again = json.loads(voronoi.solve(4, "square", sites=PAIR).to_bytes(".json"))
    assert saved | {"seconds": 0} == again | {"seconds": 0}
    assert saved["regret"][:2] == [0, 0]
    assert max(saved["regret"]) < 1e-4
