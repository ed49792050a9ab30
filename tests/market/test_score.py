"""Who wins which customer."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from pytest import approx

from outplay import InputError, LimitError, market
from tests.market.strategies import randoms, some_weights
from tests.naive import market as naive


def named(points, first):
    return {"id": range(first, first + len(points)), "x": points[:, 0], "y": points[:, 1]}


@given(randoms, st.sampled_from([2, 40]))
def test_each_customer_goes_to_the_first_of_the_nearest(random, each):
    people, sites = random.integers(0, 8, (30, 2)), random.integers(0, 8, (3 * each, 2))
    weights, starts = some_weights(random, 30), range(0, 3 * each, each)
    rivals, own, new = (named(sites[first : first + each] / 10, first) for first in starts)
    found = market.score(people / 10, rivals, own, new=new, weights=weights)

    squared = ((sites[:, None] - people) ** 2).sum(axis=2).tolist()
    before, after = (np.array(naive.holders(squared, range(n * each))) for n in (2, 3))
    assert found.customers()["before"] == list(map(str, before))
    assert found.customers()["after"] == list(map(str, after))
    assert list(found.by_site.values()) == approx(np.bincount(after, weights, 3 * each))
    assert found.value == approx(weights[after >= each].sum())
    for site in found.sites[:: 1 + each // 8]:
        others = [other for other in range(2 * each) if other != int(site.id)]
        ours_anyway = np.array(naive.holders(squared, others)) >= each
        assert site.from_own == approx(weights[(after == int(site.id)) & ours_anyway].sum())


def test_huff_splits_by_attractiveness_and_distance():
    found = market.score([[0, 0, 90]], [[1, 0, 1]], [[0, 2, 4]], new=[[-3, 0, 9]], rule="huff")
    assert found.by_firm == approx({"own": 60, "rivals": 30})
    assert [(site.weight, site.from_own) for site in found.sites] == [
        (approx(30), 0),
        approx((30, 15)),
    ]


def test_under_huff_sites_on_top_of_a_customer_share_it():
    layers = [[5, 5, 8]], [[5, 5, 1], [6, 6, 100]], [[5, 5, 3]]
    found = market.score(*layers, rule="huff", min_distance=0)
    assert found.value == approx(6)


@pytest.mark.parametrize(("lon", "lat"), [(180, -17), (20, 70), (-100, 40)])
def test_degrees_give_true_distances(lon, lat):
    points = np.random.default_rng(3).uniform(-3, 3, (2020, 2)) + np.array([lon, lat])
    points[:, 0] = (points[:, 0] + 180) % 360 - 180
    people, sites = points[20:], points[:20]
    true = [Geod(ellps="WGS84").inv(*people.T, *np.tile(site, (2000, 1)).T)[2] for site in sites]
    found = market.score(people, sites, lonlat=True)
    assert found.customers()["after"] == list(map(str, np.argmin(true, axis=0)))


def test_ids_that_two_files_share_stay_apart():
    found = market.score([[0, 0, 1], [9, 0, 2]], [[0, 1]], [[9, 1]])
    assert found.by_site == {"rival:0": 1, "0": 2}


def test_rivals_are_told_apart_by_firm():
    rivals = {"x": [0, 5, 10], "y": [1, 1, 1], "brand": ["A", "B", "A"]}
    found = market.score([[0, 0, 1], [5, 0, 2], [10, 0, 4], [20, 0, 8]], rivals, [[20, 1]])
    assert found.by_firm == {"own": 8, "A": 5, "B": 2}


class Frame:
    """As much of a data frame as is needed: named columns."""

    def __init__(self, **columns):
        self.columns, self._values = list(columns), columns

    def __getitem__(self, name):
        return np.array(self._values[name])


@pytest.mark.parametrize(
    "customers",
    [
        np.array([[0, 0, 3], [9, 0, 4]]),
        Frame(id=["007", "7"], x=[0, 9], y=[0, 0], demand=[3, 4]),
        {"X": [0, 9], "Y": [0, 0], "Weight": ["3", "4"]},
        [{"x": 0, "y": 0, "weight": 3}, {"x": 9, "y": 0, "weight": 4}],
        np.array([(0, 0, 3), (9, 0, 4)], [("x", float), ("y", float), ("pop", int)]),
    ],
)
@pytest.mark.parametrize("own", [[(8, 0)], shapely.MultiPoint([(8, 0)]), [shapely.Point(8, 0)]])
def test_python_values_of_many_kinds(customers, own):
    assert market.score(customers, [[1, 0]], own, lonlat=False).value == 4


def test_distances_as_a_long_frame():
    roads = Frame(customer=["a", "a", "b", "b"], site=[1, 2, 1, 2], distance=[1, 2, 5, 4])
    assert market.score({"id": ["b", "a"], "weight": [7, 1]}, [1], [2], distances=roads).value == 7


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"customers": [[0, math.nan]]}, "customers, row 0: the coordinate nan"),
        ({"customers": [[0, 0, 1], [1, 1, -2]]}, "row 1: the weight -2 is negative"),
        ({"customers": [[0, 0], [1]]}, "rows of x, y"),
        ({"customers": []}, "no customers"),
        ({"customers": "people.csv"}, "not text"),
        ({"weights": [1, 2]}, "one for each customer"),
        ({"rivals": None, "own": None}, "no sites"),
        ({"rivals": ["A"]}, "rivals has no coordinates"),
        ({"rule": "gravity"}, "nearest or huff"),
        ({"decay": -1}, "decay"),
        ({"columns": {"colour": "c"}}, "'colour' is none of"),
        ({"rivals": [0], "own": [1], "distances": [[1, -1]]}, "negative"),
        ({"rivals": [0], "own": [1], "distances": [[1, 2], [3, 4]]}, "2 rows"),
    ],
)
def test_bad_values_are_named(change, words):
    arguments = {"customers": [[0, 0]], "rivals": [[1, 1]], "own": [[2, 2]]} | change
    with pytest.raises(InputError, match=words):
        market.score(**arguments)


def test_problems_past_a_limit_are_refused():
    points = np.random.default_rng(0).random((30_000, 2))
    with pytest.raises(LimitError, match="leader's problem"):
        market.solve(points, points[:1000], open=2, answer=2)
    with pytest.raises(LimitError, match="would win the customer"):
        market.reply(points, [[9, 9]], candidates=points[:5000])
