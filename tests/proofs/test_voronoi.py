import base64
import zlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay import OutplayError, verify, voronoi
from outplay.core.search import Deadline, Search
from outplay.files.packing import pack, unpack
from outplay.voronoi._check import reply, sector
from outplay.voronoi._check.selfish import Game, equilibria
from outplay.voronoi._check.shares import Measure
from tests.naive import voronoi as naive
from tests.proofs.forging import altered, called_optimal, is_proved, saved_form, verdict
from tests.voronoi.cases import BOARDS, ELL, HOOK, boards, polygon, scattered, seeds

SITES = [(0.3, 0.1), (-0.5, 0.4), (0.1, -0.6)]


def stakes_of(board, sites):
    return reply._stakes(Measure(board), sites, np.ones(len(sites)), Deadline())


@given(st.one_of(boards, st.just(voronoi.as_board(polygon(40, 1)))), st.integers(1, 6), seeds)
def test_cells_are_measured_closely_from_above(board, count, rng):
    sites = np.unique(scattered(board, count, rng))
    stakes = stakes_of(board, sites)
    for site, share in zip(sites, stakes.areas * stakes.weights, strict=True):
        true = naive.cell_share(board, site, sites)
        assert true <= Fraction(share) <= true + 1e-12


@given(boards, st.integers(1, 5), seeds)
def test_no_place_in_a_box_beats_its_bound(board, count, rng):
    sites = np.unique(scattered(board, count, rng))
    stakes = stakes_of(board, sites)
    boxes = reply._first_boxes(stakes)
    boxes = boxes[rng.integers(len(boxes), size=12)]
    for depth in range(24):
        deep = np.arange(len(boxes)) * 2 > depth
        halves = reply._halves(boxes[deep], rng.random(deep.sum()) < 0.5)
        boxes[deep] = halves[2 * np.arange(deep.sum()) + (rng.random(deep.sum()) < 0.4)]
    sector.bound_boxes(stakes, boxes, -1.0, np.empty(len(sites), np.int64))
    for anchor, *rays, near, far, bound, _, _ in boxes:
        for turn, reach in rng.choice([0.001, 0.5, 0.999], (4, 2)):
            heading = turn * complex(*rays[:2]) + (1 - turn) * complex(*rays[2:])
            place = sites[int(anchor)] + heading / abs(heading) * (near + reach * (far - near))
            if board.holds(np.array([place]))[0] and abs(sites - place).argmin() == anchor:
                assert naive.cell_share(board, place, sites, number=float) <= bound + 1e-11


@given(boards, st.integers(0, 7), st.booleans(), st.booleans(), seeds)
def test_every_optimal_reply_is_proved(board, count, owned, beyond, rng):
    sites = board.from_plane(scattered(board, count, rng))
    if beyond and board.name == "polygon":
        sites = sites + rng.integers(-1, 2, sites.shape) * board.size / 2
    owners = {"owners": [0, *rng.integers(2, size=len(sites))[1:]], "owner": 0}
    found = voronoi.reply(sites, board, **owners if owned and count else {})
    assert (found.status, verify(found).summary) == ("optimal", "Proved to within 1e-09.")


@pytest.mark.parametrize("seed", range(12))
def test_a_worse_reply_is_not_valid_with_a_proof_or_without(seed):
    board, rng = BOARDS[seed % len(BOARDS)], np.random.default_rng(seed)
    sites = board.from_plane(scattered(board, 4, rng))
    best = voronoi.reply(sites, board)
    near = board.to_plane(best.site) + board.size * 0.1 ** (1 + seed % 3) * rng.normal(size=9)
    tried = [[*sites, site] for site in board.from_plane(board.nearest(near))]
    shares = {tuple(each[-1]): voronoi.score(each, board).shares[-1] for each in tried}
    share, site = max((share, s) for s, share in shares.items() if share < best.value - 1e-8)
    forged = called_optimal(saved_form(best), share, site=site, share=share, attained=True)
    for proof in (forged["proof"], forged["proof"] | {"lower": share, "upper": share}, None):
        assert not verdict(forged | {"proof": proof}).valid


def test_a_limit_from_beyond_the_edge_does_not_count():
    document = saved_form(voronoi.reply([(7, 3), (1, 1)], HOOK))
    board = voronoi.as_board(HOOK)
    limit = float(naive.cell_share(board, 7 + 3j, [1 + 1j], -1 - 0.1j))
    share = voronoi.score([(7, 3), (1, 1), (7.5, 3)], board).shares[-1]
    spot = {"site": [7.5, 3], "share": share, "attained": False, "beside": 0}
    forged = called_optimal(document, limit, direction=[-1, -0.1], proof=None, **spot)
    assert any("the value stated" in claim for claim in verdict(forged).failed)


@pytest.fixture(scope="module", params=["proof", "reply_proof"])
def proved(request):
    """A saved reply or conspiracy, and the key of the proof of its upper bound."""
    if request.param == "proof":
        return saved_form(voronoi.reply(SITES)), "proof"
    return saved_form(voronoi.solve(3, conspire=True)), "reply_proof"


def test_altered_figures_are_not_proved(proved):
    document, key = proved
    assert is_proved(document)
    for path in ("upper", "lower", "problem.tolerance", f"{key}.tolerance", f"{key}.upper"):
        for change in (1e-13, -1e-10, 0.01):
            assert not is_proved(altered(document, path, lambda x, change=change: x + change))


def test_a_proof_of_another_problem_is_not_valid(proved):
    document, key = proved
    other = saved_form(voronoi.reply([(0.3, 0.1), (-0.5, 0.4), (0.1, -0.5)]))["proof"]
    assert not verdict(document | {key: other}).valid


def test_a_proof_with_a_branch_cut_or_added_is_not_valid(proved):
    document, key = proved
    marks, rng = unpack(document[key]["marks"], np.uint8, ""), np.random.default_rng(0)
    forgeries = [marks[:-1], marks[:0], np.append(marks, marks[-2:]), marks + 1]
    for index in rng.choice(np.flatnonzero(marks), 5):
        forgeries += [np.delete(marks, index), marks * (np.arange(len(marks)) != index)]
    for forgery in forgeries:
        assert not verdict(altered(document, f"{key}.marks", pack(forgery))).valid


def test_a_truncated_or_endless_proof_is_refused(proved):
    document, key = proved
    with pytest.raises(OutplayError, match="truncated"):
        verdict(altered(document, f"{key}.marks", lambda text: text[:-12]))
    endless = base64.b64encode(zlib.compress(b"\1" * 30_000_000, 1)).decode()
    with pytest.raises(OutplayError, match="unpacked"):
        verdict(altered(document, f"{key}.marks", endless))
    if key == "reply_proof":
        with pytest.raises(OutplayError, match="unpacked"):
            verdict(altered(document, "proof.parts", [{"marks": endless, "replies": endless}]))


def test_a_proof_too_large_to_keep_is_said_to_be_and_is_found_again(monkeypatch, caplog):
    from outplay.core.errors import Limit
    from outplay.voronoi._best_response import proof

    monkeypatch.setattr(proof, "REPLY_BOXES", Limit("boxes", 100))
    document = saved_form(voronoi.reply(SITES))
    assert "more than 100 boxes" in document["proof_omitted"] in caplog.text
    assert is_proved(document)


@settings(max_examples=25)
@given(boards, st.sampled_from([(1, 2), (2, 1), (3, 1), (4, 1), (2, 2)]), st.integers(0, 1), seeds)
def test_selfish_play_is_that_of_plain_backward_induction(board, size, before, rng):
    (players, rounds), rules = size, ["first", "pessimistic"]
    points = rng.permutation(np.unique(scattered(board, 12, rng)))[:5]
    placed, candidates = points[:before], points[before:]
    if len(points) >= players * rounds:
        game = Game(board, candidates, placed, players, players * rounds - before)
        for rule, line in zip(rules, equilibria(game, rules, Search(None, 1)), strict=True):
            played = naive.selfish_play(board, candidates, placed, players, rounds, rule)
            assert (*placed, *candidates[list(line)]) == played


@pytest.mark.parametrize("ties", ["first", "pessimistic"])
def test_a_worse_opening_is_not_valid_though_the_rest_answer_it_well(ties):
    best = voronoi.solve(3, "square", resolution=5, ties=ties)
    document = saved_form(best)
    assert is_proved(document)
    for opening in np.random.default_rng(0).choice(best.choices, 4):
        if tuple(opening) != best.sites[0]:
            worse = voronoi.solve(3, "square", candidates=best.choices, sites=[opening], ties=ties)
            told = {key: saved_form(worse)[key] for key in ("sites", "shares", "totals")}
            assert "subgame perfect" in verdict(document | told).failed[0]


def test_a_rival_that_rounding_puts_just_off_a_map_still_gets_a_good_reply():
    ring = (np.array([*ELL, ELL[0]]) + np.array([-90, 44])).tolist()
    sites = [(-88.11853542179367, 45.00045890018448), (-89.28012357791728, 46.25497631603261)]
    found = voronoi.reply(sites, {"type": "Polygon", "coordinates": [ring]})
    assert found.upper - 1e-8 < found.share == pytest.approx(0.6165948, abs=1e-7)
    assert verify(found).valid


def test_a_bisector_through_a_corner_on_the_circle_is_bounded_at_the_finest_tolerance():
    sites = [
        (-0.5333879926414296, 0.49875511737329026),
        (-0.18816012084804767, 0.061912882231038635),
        (-0.12503518797392266, -0.9382581291111081),
        (0.47804065875487267, -0.0048214303518125945),
    ]
    assert verify(voronoi.reply(sites, tolerance=1e-12)).summary == "Proved to within 1e-12."
