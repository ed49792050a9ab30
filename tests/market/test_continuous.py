"""The best points anywhere, against every face of the arrangement."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from pytest import approx
from shapely.geometry import shape

from outplay import InputError, market
from outplay.core.search import Deadline
from outplay.market._continuous.quadtree import quarter, whole_square
from outplay.market._continuous.region import best_region
from outplay.market._continuous.sweep import Discs, first_exits
from outplay.market._geometry.globe import Globe
from tests.market.strategies import randoms, some_weights, town
from tests.naive import market as naive

EARTH = Geod(ellps="WGS84")


def small_market(random):
    """On a coarse grid, circles often touch, coincide or meet in threes."""
    size = random.choice([4, 7, 100])
    customers = random.integers(0, size, (random.integers(1, 13), 2)).tolist()
    rivals = random.integers(0, size, (random.integers(1, 4), 2)).tolist()
    return customers, rivals, some_weights(random, len(customers)), size


def assert_best(found, customers, rivals, weights, count, box=None):
    faces = naive.faces(customers, rivals, box)
    best = naive.best_cover(faces, weights, min(count, len(faces)))
    won = [naive.won_at((site.x, site.y), customers, rivals) for site in found.sites]
    assert (found.value, found.status, len(found.sites)) == (approx(best), "optimal", count)
    assert naive.covered(won, weights, range(count)) == approx(best)


@given(randoms)
def test_quarters_are_weighed_as_the_discs_say(random):
    discs = Discs(*random.random((4, 25)))
    squares = quarter(
        discs, quarter(discs, whole_square(discs, np.zeros(2), np.ones(2)), -1.0), -1.0
    )
    assert len(squares.centres) == 16
    for centre, *weights in zip(*squares[:4], strict=True):
        assert weights == approx(naive.square_weights(discs, *centre, squares.half))


@given(randoms)
def test_rays_stop_at_the_first_rim(random):
    discs, point = Discs(*random.random((2, 6)), *random.uniform(1.5, 2, (2, 6))), random.random(2)
    directions = np.array([[1, 0], [-0.6, 0.8], [0, -1]])
    lengths, stoppers = first_exits(discs, point, directions)
    for direction, length, stopper in zip(directions, lengths, stoppers, strict=True):
        assert length == approx(naive.first_exit(discs, point, direction))
        assert length == approx(naive.first_exit(discs.take([stopper]), point, direction))


@given(randoms, st.integers(1, 3))
def test_best_points_match_every_face(random, count):
    customers, rivals, weights, _ = small_market(random)
    found = market.reply(customers, rivals, weights=weights, open=count)
    assert_best(found, customers, rivals, weights, count)


@given(randoms, st.integers(1, 2))
def test_best_points_keep_to_the_allowed_area(random, count):
    customers, rivals, weights, size = small_market(random)
    corner = random.integers(-1, size, 2)
    box = (*corner, *(corner + random.integers(1, size, 2)))
    found = market.reply(customers, rivals, weights=weights, open=count, within=shapely.box(*box))
    assert_best(found, customers, rivals, weights, count, box)
    assert all(shapely.intersects_xy(shapely.box(*box), site.x, site.y) for site in found.sites)


def test_a_hole_in_the_allowed_area_is_avoided():
    customers, rivals = [[0, 0, 5], [20, 0, 2]], [[1, 0], [21, 0]]
    ring = shapely.box(-30, -30, 30, 30) - shapely.box(-2, -2, 2, 2)
    assert market.reply(customers, rivals).value == 5
    assert market.reply(customers, rivals, within=ring).value == 2


def test_the_site_is_well_inside_a_region_that_wins_the_same_everywhere():
    customers, rivals = town(1, 60, 4)
    found = market.reply(customers, rivals)
    (site,) = found.sites
    region = shape(site.region)
    point = shapely.Point(site.x, site.y)
    assert region.contains(point)
    assert region.boundary.distance(point) > region.area / region.length / 2
    corners = shapely.get_coordinates(region)[::9]
    for stretch, wins in ((0.99, True), (1.02, False)):
        for moved in (corners - (site.x, site.y)) * stretch + (site.x, site.y):
            assert (market.score(customers, rivals, [moved]).value == found.value) == wins


def test_a_region_outlined_in_no_time_is_rougher_but_inside_the_true_one():
    lens = Discs(np.array([-0.6, 0.6]), np.zeros(2), np.ones(2), np.ones(2))
    start = np.array([0.3, 0.1])
    _, fine = best_region(lens, start, None, Deadline())
    point, rough = best_region(lens, start, None, Deadline(0))
    corners = shapely.get_coordinates(rough)
    assert len(corners) < len(shapely.get_coordinates(fine))
    assert np.hypot(corners[:, :1] - lens.x, corners[:, 1:]).max() == approx(1)
    assert rough.contains(shapely.Point(point)) and rough.area > 0.95 * fine.area


def test_opposite_customers_cannot_both_be_won_despite_rounding():
    assert market.reply([[0.1, 0.7], [0.3, 0.1]], [[0.2, 0.4]]).upper == 1


def test_a_grid_round_one_rival_gives_up_just_under_half():
    found = market.reply(np.indices((41, 41)).reshape(2, -1).T / 10, [[2, 2]])
    assert (found.value, found.status) == ((41 * 41 - 1) // 2, "optimal")


@pytest.mark.parametrize(("lon", "lat"), [(-122.4, 37.7), (180, -17), (10, 89.5), (0, 0)])
def test_on_the_globe_the_best_point_is_that_of_a_true_local_map(lon, lat):
    customers, rivals = town(2, 80, 3)

    def placed(points):
        east, north = (8000 * (points[:, :2] - 0.5)).T
        ones = np.ones(len(points))
        angles, lengths = np.degrees(np.arctan2(east, north)), np.hypot(east, north)
        return np.column_stack(EARTH.fwd(lon * ones, lat * ones, angles, lengths)[:2])

    found = market.reply(placed(customers), placed(rivals), weights=customers[:, 2], lonlat=True)
    assert (found.value, found.status) == (market.reply(customers, rivals).value, "optimal")
    (site,) = found.sites
    assert shapely.intersects_xy(shape(site.region), site.lon, site.lat)


def test_a_region_across_the_date_line_is_cut_in_two():
    found = market.reply({"lon": [179.99], "lat": [5]}, {"lon": [-179.9], "lat": [5]})
    region = shape(found.sites[0].region)
    assert (len(region.geoms), region.bounds[0], region.bounds[2]) == (2, -180, 180)
    assert region.area == approx(np.pi * 0.11**2, rel=0.02)


@pytest.mark.parametrize(("span", "error"), [(0.5, 1e-8), (5, 3e-6), (15, 1e-4), (80, 6e-3)])
@pytest.mark.parametrize("lat", [0, 38, -60])
def test_the_fitted_sphere_agrees_with_geodesics(span, error, lat):
    points = np.random.default_rng(0).uniform(-span, span, (400, 2)) + np.array([179, lat])
    points = points[np.abs(points[:, 1]) < 90][:200]
    globe = Globe.fitted(points)
    spatial = globe.in_space(points)
    arcs = globe.arcs(np.linalg.norm(spatial[:100] - spatial[100:], axis=1))
    assert arcs == approx(EARTH.inv(*points[:100].T, *points[100:].T)[2], rel=error)
    assert globe.in_space(globe.in_degrees(spatial)) == approx(spatial, abs=1e-7)


def test_discs_that_wrap_the_globe_are_refused():
    customers = {"lon": [0, 1, 2, 170], "lat": [0, 0, 0, 0]}
    with pytest.raises(InputError, match="too much of the globe"):
        market.reply(customers, {"lon": [60], "lat": [0]})
