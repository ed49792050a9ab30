import cmath
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Control, voronoi
from outplay.core.errors import InputError
from outplay.voronoi._best_response import boxes as table
from outplay.voronoi._best_response.rivals import Place, boundary_of, facing, taken_at
from tests.naive import voronoi as naive
from tests.voronoi.cases import HOOK, ISLANDS, REFERENCE, boards, polygon, scattered, seeds

C = 4 / (3 * math.pi)
QUADRANTS = [[C, C], [-C, C], [-C, -C]]


def test_the_reply_to_three_quadrants():
    found = voronoi.reply(QUADRANTS)
    assert found.site == pytest.approx((0.188032365841, -0.188032365841), abs=1e-11)
    assert found.value == pytest.approx(0.286863659047, abs=1e-12)
    assert (found.status, found.attained, found.beside) == ("optimal", True, None)


def test_the_published_triangle_is_beaten_from_beside_a_corner():
    sites = polygon(3, 0.435)
    found = voronoi.reply(sites)
    assert found.value == pytest.approx(0.229008123097, abs=1e-12)
    assert not found.attained
    assert np.subtract(found.site, sites[found.beside]) @ found.direction > 0
    assert voronoi.score([*sites, found.site]).shares[-1] >= found.upper - 1e-9


@pytest.mark.parametrize("case", REFERENCE["replies"])
def test_reference_replies(case):
    found = voronoi.reply(case["sites"], case["board"])
    assert found.value == pytest.approx(case["reply"], abs=1e-10)
    assert (found.status, found.attained) == ("optimal", case["attained"])


@given(boards, st.integers(1, 7), seeds)
def test_the_gain_at_a_place_matches_exact_arithmetic(board, count, rng):
    rivals = facing(board, scattered(board, count, rng))
    beside = Place(0, rng.uniform(0, 7), 0.0)
    limit = naive.cell_share(board, rivals.sites[0], rivals.sites, cmath.rect(1, beside.angle))
    assert rivals.model(beside).share == pytest.approx(float(limit), abs=1e-12)
    apart = beside._replace(distance=rng.uniform(0.01, 0.3) * board.size)
    true = float(naive.cell_share(board, rivals.point(apart), rivals.sites))
    assert rivals.model(apart).share == pytest.approx(true, abs=1e-12)
    assert taken_at(rivals, np.array([rivals.point(apart)])) == pytest.approx(true, abs=1e-12)


@given(boards, st.integers(1, 7), seeds)
def test_no_place_in_a_box_beats_its_bound(board, count, rng):
    rivals, many = facing(board, scattered(board, count, rng)), 100
    boxes = np.zeros((many, table.COLUMNS))
    radius, sizes = rivals.diagram.radii[0], 10 ** rng.uniform(-3, -0.3, (2, many))
    boxes[:, table.ANGLE], boxes[:, table.HALF_ANGLE] = rng.uniform(0, 7, many), sizes[0]
    boxes[:, table.NEAREST] = radius * np.maximum(rng.uniform(-0.2, 0.5, many), 0)
    boxes[:, table.FARTHEST] = boxes[:, table.NEAREST] + radius * sizes[1]
    boxes[:, table.INTERIOR] = board.convex
    table.bound_boxes(rivals.diagram, boundary_of(board), boxes, rivals.near, rivals.work)
    for across, along in [(-1, 1e-3), (1, 1e-3), (-1, 1), (1, 1), *rng.random((8, 2))]:
        angles = boxes[:, table.ANGLE] + across * boxes[:, table.HALF_ANGLE]
        distances = boxes[:, table.NEAREST] + along * radius * sizes[1]
        points = rivals.sites[0] + distances * np.exp(1j * angles)
        covered = board.holds(points) & (np.abs(points[:, None] - rivals.sites).argmin(axis=1) == 0)
        assert (taken_at(rivals, points) <= boxes[:, table.BOUND] + 1e-9)[covered].all()


@given(boards, st.integers(1, 6), st.booleans(), seeds)
def test_a_reply_is_real_and_unbeaten(board, count, owned, rng):
    points = scattered(board, count, rng)
    sites, owners = board.from_plane(points), ["a", *rng.choice(["a", "b"], count - 1)]
    owner = "a" if owned else None
    found = voronoi.reply(sites, board, owners=owners, owner=owner, time_limit=3)
    assert found.status == "optimal"
    scored = voronoi.score([*sites, found.site], board, owners=[*owners, owner]).totals[str(owner)]
    assert scored == pytest.approx(found.share, abs=1e-12)
    assert found.upper - 1e-9 <= scored <= found.upper
    heat = voronoi.heat_map(sites, board, owners=owners, owner=owner, side=40)
    assert np.nanmax(heat.shares) <= found.upper
    edge = np.concatenate(
        [r + t * (np.roll(r, 1) - r) for r in board.rings for t in rng.random(20)]
    )
    rivals = facing(board, points, np.array(owners) == owner)
    assert taken_at(rivals, edge).max() <= found.upper


def test_a_lone_site_at_the_centre_leaves_half_in_every_direction():
    found = voronoi.reply([[0, 0]], tolerance=1e-7)
    assert (found.value, found.attained) == (pytest.approx(0.5, abs=1e-14), False)


def test_a_rival_on_the_edge_cannot_be_passed_on_the_outside():
    found = voronoi.reply([[3, 3.5]], HOOK)
    assert found.status == "optimal"
    assert voronoi.score([[3, 3.5], found.site], HOOK).shares[1] == pytest.approx(found.value)


def test_a_level_best_whose_bisector_runs_through_water():
    sites = [[8, 3.5], [3, 3.5], [4.985365853658537, 1.4317073170731707]]
    found = voronoi.reply(sites, HOOK, owners="aba", owner="a")
    assert (found.status, found.boxes < 1_000_000) == ("optimal", True)


def test_a_limit_at_a_kink_is_not_called_attained():
    along = np.array(
        [[1.9121951219512194, 2.0902439024390245], [3.824390243902439, 1.680487804878049]]
    )
    found = voronoi.reply([*along, [4.882926829268293, 1.4536585365853658], [7, 3.5]], HOOK)
    assert (found.status, found.attained, found.beside) == ("optimal", False, 0)


def test_rivals_a_hair_apart():
    sites = [[0.1, 0], [0.1 + 1e-12, 1e-12], [-0.5, 0.5]]
    found = voronoi.reply(sites)
    assert found.status == "optimal"
    assert voronoi.score([*sites, found.site]).shares[-1] == pytest.approx(found.value, abs=1e-9)


def test_an_empty_board_is_won_whole():
    assert voronoi.reply([], voronoi.as_board(ISLANDS, planar=True)).value == 1


def test_an_unknown_owner_is_named():
    with pytest.raises(InputError, match="no site belongs to 'c': the owners include 'a', 'b'"):
        voronoi.reply(QUADRANTS, owners="aab", owner="c")


def test_a_search_cut_short_has_true_bounds():
    stopped = Control()
    stopped.stop()
    for options in ({"time_limit": 0}, {"control": stopped}):
        found = voronoi.reply(QUADRANTS, **options)
        assert found.status == "bounded"
        assert 0 < found.lower <= 0.286863659047 <= found.upper


def test_workers_do_not_change_the_answer():
    assert voronoi.reply(QUADRANTS, workers=1) == voronoi.reply(QUADRANTS, workers=2)
