import json
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Checkpoint, Control, verify, voronoi
from outplay.core.errors import InputError
from outplay.core.search import Deadline
from outplay.voronoi._conspiracy import certificate, minimax
from outplay.voronoi._conspiracy.local_search import descend, domain_of
from outplay.voronoi._conspiracy.lower_bound import FIXED, share_lower_bound
from outplay.voronoi._conspiracy.simplex import mixed_share, new_program, solve_program
from tests.naive import voronoi as naive
from tests.voronoi.cases import ELL, HEXAGON, boards, scattered, seeds

THREE = 0.176022948931204
slow = pytest.mark.slow


def conspire(conspirators, board="disc", time_limit=None, **options):
    return voronoi.solve(conspirators + 1, board, conspire=True, time_limit=time_limit, **options)


def is_proved(found):
    verdict = verify(found)
    return verdict.valid and any("every placement leaves" in claim for claim in verdict.verified)


@pytest.fixture(scope="module")
def three():
    return conspire(3, workers=1)


@pytest.mark.parametrize(
    ("board", "conspirators", "share", "radius"),
    [
        ("disc", 1, 0.5, 0),
        ("disc", 2, 0.26755548892, 0.42346074),
        ("disc", 3, THREE, 0.536940346928394),
        ("square", 2, 0.25389622193, None),
        pytest.param("disc", 4, 0.13915492281, 0.59011023, marks=slow),
        pytest.param("disc", 5, 0.11459733923, None, marks=slow),
        pytest.param("square", 3, 0.18715314185, None, marks=slow),
    ],
)
def test_reference_conspiracies_are_proved(board, conspirators, share, radius):
    found = conspire(conspirators, board)
    assert (found.status, found.others) == ("optimal", ())
    assert found.value == pytest.approx(share, abs=1e-10)
    assert found.upper - 1e-6 <= found.lower == found.proof["bound"] <= share
    assert is_proved(found)
    if radius is not None:
        assert np.hypot(*np.transpose(found.sites)) == pytest.approx(radius, abs=1e-8)


def test_six_conspirators_find_the_best_known_placement():
    assert conspire(6, tolerance=0.09).value == pytest.approx(0.09190852583, abs=1e-10)


def test_all_nine_best_replies_to_the_triangle_are_listed(three):
    assert sorted(spot.attained for spot in three.replies) == [False] * 6 + [True] * 3
    assert not three.continuum
    for spot in three.replies:
        taken = voronoi.score([*three.sites, spot.site]).shares[-1]
        assert taken == pytest.approx(THREE, abs=1e-9)


def test_a_range_of_best_replies_is_flagged():
    assert conspire(2, "square", tolerance=0.1).continuum


@pytest.mark.parametrize("outline", [ELL, HEXAGON, np.array(ELL) * 100 + 5e6])
def test_proofs_on_polygons_replay(outline):
    board = voronoi.as_board(outline)
    found = conspire(2, board)
    assert found.status == "optimal"
    assert is_proved(found)
    assert voronoi.reply(found.sites, board).value == pytest.approx(found.value, abs=1e-9)


def test_placements_that_do_equally_well_are_listed():
    triangle = [[math.cos(a), math.sin(a)] for a in 2 * math.pi * np.arange(3) / 3]
    found = conspire(2, triangle, tolerance=1e-4)
    assert len(found.others) == 2
    for other in found.others:
        assert voronoi.reply(other, triangle).value == pytest.approx(found.value, abs=1e-6)


def test_the_proof_finds_what_the_local_search_missed(monkeypatch):
    def poor_start(minimax):
        minimax.keep(minimax.scored(np.array([0.1, 0.7j]))[0])

    monkeypatch.setattr(minimax.Minimax, "explore", poor_start)
    found = conspire(2)
    assert (found.status, found.value) == ("optimal", pytest.approx(0.26755548892, abs=1e-10))


@given(boards, st.integers(1, 4), st.booleans(), st.floats(-3, -1), seeds)
def test_a_guarantee_holds_throughout_its_box(board, count, beside, size, rng):
    domain, slopes = domain_of(board, count), np.zeros(count, complex)
    *centres, point = scattered(board, count + 1, rng)
    halves = (board.size * 10**size * rng.random(2 * count)).view(complex)
    code = np.exp(7j * rng.random()) if beside else (point - domain.middle) / domain.scale
    value, _ = share_lower_bound(
        domain, np.array([centres, halves]), 0 if beside else FIXED, code, slopes
    )
    for _ in range(6):
        moves = halves.view(float) * np.clip(rng.normal(0, 2, 2 * count), -1, 1)
        sites = centres + moves.view(complex)
        reply = (sites[0], sites, code) if beside else (point, sites)
        true = naive.cell_share(board, *reply, number=float)
        assert true >= value + slopes.view(float) @ moves - 1e-12
    if (
        value
        and min(abs(np.subtract(centres, point))) > 0.05 * board.size
        and len(set(centres)) == count
    ):
        exact, _ = share_lower_bound(
            domain,
            np.array([centres, 0 * halves]),
            FIXED,
            (point - domain.middle) / domain.scale,
            slopes,
        )
        assert exact == pytest.approx(float(naive.cell_share(board, point, centres)), abs=1e-12)


@given(st.integers(1, 12), st.integers(1, 4), seeds)
def test_mixing_matches_a_linear_program(count, sites, rng):
    program = new_program(count, sites)
    program.values[:], program.slopes[:] = rng.random(count), rng.normal(size=(count, 2 * sites))
    solve_program(program, count, 0, math.inf)
    best = naive.best_mixture(program.values, program.slopes)
    assert mixed_share(program, count) == pytest.approx(best, abs=1e-8)
    assert (program.values + program.slopes @ program.worst).max() == pytest.approx(best, abs=1e-8)


def test_descent_assumes_no_symmetry():
    start = np.array([0.9, 0.1 + 0.1j, -0.2j])
    share, _ = descend(voronoi.as_board(), start, None, 1e-12, Deadline())
    assert share == pytest.approx(THREE, abs=1e-11)


def test_a_search_cut_short_has_true_bounds():
    stopped = Control()
    stopped.stop()
    for options in ({"time_limit": 0}, {"control": stopped}):
        found = conspire(3, **options)
        assert found.status == "bounded"
        assert found.lower <= THREE <= found.upper


def test_small_pieces_give_one_answer_on_any_workers(monkeypatch):
    monkeypatch.setattr(certificate, "_EFFORT", 10_000)
    one, two = conspire(3, workers=1), conspire(3, workers=2)
    assert len(one.proof["parts"]) > 20
    assert (one, one.proof) == (two, two.proof)
    assert is_proved(two)


def test_pieces_run_in_other_processes(three):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert conspire(3, workers=2, control=Control(executor=executor)) == three


def test_a_closed_executor_leaves_true_bounds_and_says_why():
    with ThreadPoolExecutor(1) as closed:
        pass
    found = conspire(3, control=Control(executor=closed))
    assert (found.status, found.lower, found.value) == ("bounded", 0, pytest.approx(THREE))
    assert "closed" in found.stop_reason
    play = voronoi.solve(3, resolution=5, control=Control(executor=closed))
    assert play.status == "heuristic"
    assert "closed" in play.scope


def test_a_stopped_proof_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "_EFFORT", 10_000)
    whole, file, pieces = conspire(3, workers=1), tmp_path / "checkpoint.json", []
    control = Control(checkpoint=Checkpoint(file))

    def counted(task, deadline):
        pieces.append(task)
        if task[1].share > THREE - 1e-5 and len(task[2].key) == 5:
            control.stop()
        return certificate.cover_piece(task, deadline)

    monkeypatch.setattr(minimax, "cover_piece", counted)
    stopped = conspire(3, workers=1, control=control)
    assert stopped.status == "bounded"
    assert 0 < stopped.lower <= THREE <= stopped.upper
    assert json.loads(file.read_text())["state"]["attempt"]["parts"]
    pieces.clear()
    resumed = conspire(3, workers=1, control=Control(checkpoint=Checkpoint(file)))
    assert all(piece.key for _, _, piece in pieces)
    assert (resumed, resumed.proof) == (whole, whole.proof)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "players must be at least 2"),
        ({"players": 40}, "too many conspirators"),
        ({"players": 3, "resolution": 5}, "`resolution` is for selfish play"),
        ({"players": 3, "tolerance": 0}, "tolerance must be from"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        voronoi.solve(conspire=True, **options)
