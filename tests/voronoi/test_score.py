import json

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from outplay import voronoi
from outplay.core.errors import InputError, LimitError
from outplay.voronoi._geometry.shares import newcomer_shares
from tests.naive import voronoi as naive
from tests.voronoi.cases import ELL, ISLANDS, REFERENCE, boards, polygon, scattered, seeds


@pytest.mark.parametrize("case", REFERENCE["replies"])
def test_reference_shares(case):
    found = voronoi.score(case["sites"], case["board"])
    assert found.shares == pytest.approx(case["shares"], abs=1e-12)


@given(boards, st.integers(1, 20), seeds)
def test_shares_match_exact_arithmetic(board, count, rng):
    sites = scattered(board, count, rng)
    found = voronoi.score(board.from_plane(sites), board).shares
    assert found == pytest.approx(naive.shares(board, sites), abs=1e-13)


@given(boards, st.integers(0, 6), seeds)
def test_a_newcomers_share_matches_exact_arithmetic(board, count, rng):
    points = scattered(board, count + 4, rng)
    true = [float(naive.cell_share(board, point, points[4:])) for point in points[:4]]
    assert newcomer_shares(board, points[4:], points[:4]) == pytest.approx(true, abs=1e-13)


def test_the_disc_agrees_with_a_fine_polygon():
    sites = [[0.3, 0.1], [-0.5, 0.4], [0.1, -0.9], [1, 0]]
    fine = voronoi.score(sites, polygon(20_000, 1)).shares
    assert voronoi.score(sites).shares == pytest.approx(fine, abs=1e-8)


@pytest.mark.parametrize(
    ("sites", "board", "shares"),
    [
        ([[0.2, 0.5], [0.2, 0.5], [0.6, 0.5]], "square", [0.2, 0.2, 0.6]),
        ([[(i + 0.5) / 50, 0.3] for i in range(50)], "square", [0.02] * 50),
        (polygon(500, 0.7), "disc", [0.002] * 500),
        *((polygon(n, r), "disc", [1 / n] * n) for n in range(2, 13) for r in (0.5, 1)),
        ([[0, 0], [1, 1]], "square", [0.5, 0.5]),
        ([[0.25, 0.5], [0.25 + 1e-12, 0.5]], "square", [0.25, 0.75]),
        ([[0, 0], [1e-12, 1e-12]], "disc", [0.5, 0.5]),
    ],
)
def test_degenerate_sites(sites, board, shares):
    assert voronoi.score(sites, board).shares == pytest.approx(shares, abs=1e-12)


def test_a_board_in_metres_far_from_the_origin():
    sites, far = np.array([[0.5, 0.5], [2.5, 0.25], [0.25, 2]]), np.array([6e6, -4.5e7])
    moved = voronoi.score(sites * 8 + far, np.array(ELL) * 8 + far)
    assert moved.shares == pytest.approx(voronoi.score(sites, ELL).shares, abs=1e-14)


def test_many_sites_agree_with_shapely():
    rng = np.random.default_rng(1)
    sites = np.vstack([rng.random((2000, 2)), 0.4 + 1e-3 * rng.random((1000, 2))])
    box = shapely.box(0, 0, 1, 1)
    cells = shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=box, ordered=True)
    areas = shapely.area(shapely.intersection(shapely.get_parts(cells), box))
    assert voronoi.score(sites, "square").shares == pytest.approx(areas, abs=1e-11)


def test_owners_are_totalled():
    found = voronoi.score([[0.1, 0.5], [0.5, 0.5], [0.9, 0.5]], "square", owners="aba")
    assert found.totals == pytest.approx({"a": 0.6, "b": 0.4})


@given(boards, seeds)
def test_outlines_enclose_their_shares(board, rng):
    sites = np.unique(scattered(board, 5, rng))
    drawn = voronoi.outlines(board.from_plane(sites), board)
    areas = [sum(map(naive.shoelace, rings)) / board.area for rings in drawn.cells]
    assert areas == pytest.approx(drawn.shares, abs=1e-4)


@pytest.mark.parametrize("owner", [None, "a"])
def test_the_heat_map_shows_what_a_new_site_gets(owner):
    sites = [[0.5, 0.5], [2.6, 0.3], [0.2, 2.1]]
    heat = voronoi.heat_map(sites, ELL, owners="abb", owner=owner, side=6)
    scored = voronoi.score([*sites, [1.75, 0.75]], ELL, owners=[*"abb", owner]).totals
    assert heat.shares[1, 3] == pytest.approx(scored[str(owner)], abs=1e-13)
    assert np.isnan(heat.shares).sum() == 16


WEDGE = {"type": "Polygon", "coordinates": [[[10, 50], [14, 50], [12, 53]]]}


@pytest.mark.parametrize(
    ("sites", "board", "message"),
    [
        ([[0, 0], [1, 1]], "disc", r"sites\[1\]: the site \(1, 1\) is off the board"),
        ([[np.nan, 0]], "disc", "not a pair of finite numbers"),
        ([[20, 2]], voronoi.as_board(ISLANDS, planar=True), "more than the board.s own size"),
        ([[51, 12]], WEDGE, "look swapped"),
        ([[0, 0]], [[0, 0], [1, 1], [1, 0], [0, 1]], "crosses itself"),
        ([[0, 0]], [[0, 0], [1, 1], [2, 2]], "no area"),
        ([[0, 0]], "triangle", "disc, square or GeoJSON"),
        ([[0, 0, 0]], "disc", "pairs of numbers"),
        ([["a", 0]], "disc", "pairs of numbers"),
        ([], "disc", "no sites"),
    ],
)
def test_bad_input_is_named(sites, board, message):
    with pytest.raises(InputError, match=message):
        voronoi.score(sites, board)


def test_too_many_sites_are_refused():
    with pytest.raises(LimitError, match="sites to reply to"):
        voronoi.reply(np.zeros((20_001, 2)))


def test_degrees_are_weighed_by_true_area():
    band = {"type": "Polygon", "coordinates": [[[0, 40], [1, 40], [1, 70], [0, 70]]]}
    sine = np.sin(np.radians([40, 55, 70]))
    south = voronoi.score([[0.5, 50], [0.5, 60]], band).shares[0]
    assert south == pytest.approx((sine[1] - sine[0]) / (sine[2] - sine[0]), abs=2e-3)


@pytest.mark.parametrize("name", ["wisconsin", "south_africa"])
def test_real_outlines(data, name):
    outline = json.loads((data / "location" / "outlines" / f"{name}.geojson").read_text())
    board = voronoi.as_board(outline)
    sites = board.from_plane(scattered(board, 20, np.random.default_rng(3)))
    true = naive.shares(board, board.to_plane(sites), float)
    assert voronoi.score(sites, board).shares == pytest.approx(true, abs=1e-11)
    found = voronoi.reply(sites, board)
    assert found.status == "optimal"
    assert np.nanmax(voronoi.heat_map(sites, board, side=60).shares) <= found.upper
    assert voronoi.score([*sites, found.site], board).shares[-1] >= found.upper - 1e-9


def test_a_site_over_the_border_draws_custom():
    strip = [(0, 0), (4, 0), (4, 1), (0, 1)]
    assert voronoi.score([(1, 0.5), (5, 0.5)], strip).shares == pytest.approx((0.75, 0.25))
    with pytest.raises(InputError, match="in a hole"):
        voronoi.solve(2, voronoi.as_board(ISLANDS, planar=True), candidates=[(2, 2), (0, 0)])
