"""Distances along a layer of lines."""

import geopandas
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import InputError, market
from tests.naive import streets as naive


def routed(lines, sites, customers):
    lines = [shapely.LineString(line) for line in lines]
    return market.io.read_market(customers, sites, streets=lines)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(1, 5))
def test_routes_are_those_of_the_naive_twin(seed, sites, customers):
    random = np.random.default_rng(seed)
    corners, ours, theirs = (
        list(map(tuple, random.uniform(0, 1000, (count, 2)).tolist()))
        for count in (7, sites, customers)
    )
    pairs = {(int(random.integers(last)), last) for last in range(1, 7) for _ in range(2)}
    segments = [(corners[a], corners[b]) for a, b in sorted(pairs)]
    found = routed(segments + segments[:2], ours, theirs).distances.matrix
    assert found == pytest.approx(np.array(naive.distances(segments, ours, theirs)), abs=1e-5)


MAIN = [(0, 0), (1000, 0)]


@pytest.mark.parametrize(
    ("lines", "customer", "metres"),
    [
        ([MAIN], (130, -20), 60),
        ([MAIN, [(890, 95), (910, 95)]], (900, 100), 910),
        ([MAIN, [(600, 90), (1000, 90)]], (900, 100), 910),
        ([MAIN, [(500, 0), (500, 300)]], (500, 300), 710),
        ([MAIN, [(500, -500), (500, 500)], [(0, 400), (900, 400)]], (800, 400), 1110),
        ([MAIN, [(1000, 0), (1000, 300), (500, 300), (500, -300)]], (500, -300), 2310),
    ],
    ids=["one street", "scrap", "long scrap", "T", "drawn across", "bridge"],
)
def test_how_lines_join(lines, customer, metres):
    assert routed(lines, [(100, 10)], [customer]).distances.matrix[0, 0] == metres


def test_two_islands_each_keep_their_own_streets():
    read = routed([MAIN, [(0, 900), (800, 900)]], [(0, 0), (0, 900)], [(9, 0), (9, 900)])
    assert read.distances.matrix.tolist() == [[9, np.inf], [np.inf, 9]]


def test_a_far_place_is_reported_and_streets_must_be_lines():
    read = routed([MAIN], [(0, 0)], [(5, 5), (0, 700)]).read["streets"]
    assert (read["far_from_a_street"], read["farthest"], read["longest_walk"]) == (1, ["1"], 700)
    with pytest.raises(InputError, match="has no lines"):
        market.score([(0, 0)], [(1, 1)], streets=shapely.Point(0, 0))


@pytest.mark.parametrize("system", [25832, 3857, 4326])
def test_routes_are_in_metres_in_any_system(system):
    def layer(shape):
        return geopandas.GeoSeries([shape], crs=25832).translate(5e5, 53e5).to_crs(system)

    home, shop = layer(shapely.Point(0, 50)), layer(shapely.Point(3000, 4000))
    street = layer(shapely.LineString([(0, 0), (3000, 0), (3000, 4000)]))
    found = market.reply(home, shop, candidates=layer(shapely.Point(9, 0)), streets=street)
    assert found.market.distances.matrix[0, 0] == pytest.approx(7050, rel=5e-4)
    assert found.value == 1 and outplay.verify(found).proved
