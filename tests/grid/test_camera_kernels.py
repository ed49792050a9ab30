import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

cv2 = pytest.importorskip("cv2")

from outplay.grid._camera import blob_detection, dots, refinement  # noqa: E402
from tests.naive import camera as naive  # noqa: E402

seeded = given(st.integers(0, 10**6).map(np.random.default_rng))
few = settings(max_examples=8, deadline=None, derandomize=True)


def board(random, side=7):
    """Dark discs under a random affine map: the picture, their centres, and the map's axes."""
    turn = random.uniform(0, 2 * np.pi)
    axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    axes = axes * random.uniform(11, 15, 2)
    origin = 80 + random.random(2) - (side - 1) / 2 * axes.sum(axis=0)
    cells = (np.indices((160, 160)).T - origin) @ np.linalg.inv(axes)
    off = np.hypot(*(cells - np.rint(cells).clip(0, side - 1)).T).T
    image = 130 + 90 * np.tanh((off - 0.3) * 12) + random.normal(0, 1, off.shape)
    return image.astype(np.uint8), origin + np.indices((side, side)).reshape(2, -1).T @ axes, axes


@few
@seeded
def test_moments(random):
    count, labels = cv2.connectedComponents((random.random((20, 30)) < 0.3).view(np.uint8))
    assert np.array_equal(blob_detection.moments(labels, count)[1:], naive.moments(labels, count))


@few
@seeded
def test_a_lattice_holds_every_dot_once_and_in_its_place(random):
    image = board(random)[0]
    finder = dots.Finder(dots.as_channels(image))
    found, true = next(finder.lattices()), naive.dots_in(image)
    distances, which = KDTree(true).query(found.dots[:, :2])
    assert sorted(which) == list(range(49))
    assert distances.max() < 0.7
    assert np.linalg.lstsq(np.c_[found.nodes, np.ones(49)], true[which])[1].max() < 5
    finder.accept(found)
    assert not list(finder.lattices())


@few
@seeded
def test_refinement_finds_the_balance(random):
    image, centres, axes = board(random)
    start = centres[24] + random.uniform(-0.5, 0.5, 2)
    dot = np.array([[*start, *axes.ravel(), 0, 220, -180, 0, 0]])
    given = np.array([0.3]), np.zeros((1, 2), bool), np.zeros((1, 2))
    balance = naive.balance(image, start, axes, 0.3, 0.2)
    for tolerance in (0.03, 0.001):  # It stops once a step is small; another step ends the rest.
        assert refinement.refine(dots.as_channels(image), dot, *given).all()
        assert dot[0, :2] == pytest.approx(balance, abs=tolerance)


@few
@seeded
def test_local_quadratics(random):
    nodes = np.ascontiguousarray(np.argwhere(random.random((9, 9)) < 0.97)) + 2
    values, fits = random.normal(size=(len(nodes), 2)), np.zeros((len(nodes), 6, 2))
    index = np.full((13, 13), -1)
    index[nodes[:, 1], nodes[:, 0]] = range(len(nodes))
    inner = ((nodes > 2) & (nodes < 10)).all(axis=1)
    refinement.local_quadratics(values, nodes, index, inner, fits)
    for node in np.flatnonzero(inner):
        assert fits[node] == pytest.approx(naive.local_quadratic(values, nodes, node), abs=1e-3)


def test_eccentricity_is_that_of_the_exact_conic():
    matrix, radius = np.array([[90, 10, 0], [-5, 80, 0], [0.03, -0.02, 1]]), 0.3
    dual = matrix @ np.diag([radius**2, radius**2, -1]) @ matrix.T
    nodes = np.indices((5, 5)).reshape(2, -1).T - 2
    images = np.c_[nodes, np.ones(25)] @ matrix.T
    fit = naive.local_quadratic(images[:, :2] / images[:, 2:], nodes, 12)
    shift = refinement.eccentricity(fit[None], np.array([radius]))[0]
    assert shift == pytest.approx(dual[:2, 2] / dual[2, 2], abs=0.005)
