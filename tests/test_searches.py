"""What every search promises, whatever the game. Each game's tests check the optimum itself."""

import signal
from functools import cache, partial

import numpy as np
import pytest

from outplay import Control, blotto, grid, guess, market, tournament, voronoi
from outplay.core import search

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.uniform(0, 1, (120, 2))
FIELD = RANDOM.multinomial(30, RANDOM.dirichlet(np.ones(6), 80))
BOUNDED = {
    "tournament": partial(tournament.solve, 5, 7),
    "tournament, fixed": partial(tournament.solve, 4, 5, fixed=True),
    "voronoi reply": partial(voronoi.reply, POINTS[:12], "square"),
    "voronoi conspiracy": partial(voronoi.solve, 3, conspire=True),
    "market reply": partial(market.reply, POINTS[4:], POINTS[:4], open=2),
    "market solve": partial(market.solve, POINTS[20:], POINTS[:20], open=3, answer=3),
    "blotto reply": partial(blotto.reply, FIELD, soldiers=30),
    "blotto points": partial(blotto.solve, 12, [1, 2, 3, 4], against=10),
    "blotto wins": partial(blotto.solve, 8, [1, 2, 3, 4], against=7, objective="wins"),
    "guess reply": partial(guess.reply, [0, 15, 22, 33, 50, 50, 67], 4, step=1),
    "grid count": partial(grid.count, (5, 5), (3, 3)),
}
UNBOUNDED = {
    "tournament compare": partial(tournament.compare, 8, 16, trials=300),
    "voronoi selfish": partial(voronoi.solve, 3, resolution=7),
    "blotto forecast": partial(blotto.forecast, [FIELD[:40], FIELD[40:]], soldiers=30),
    "grid make": partial(grid.make, (70, 70), 4, turns=True),
}


@cache
def finished(name):
    return (BOUNDED | UNBOUNDED)[name](workers=1)


def assert_holds_the_optimum(found, name):
    best = finished(name)
    assert best.status == "optimal"
    assert found.lower <= best.upper and best.lower <= found.upper
    assert found.status != "optimal" or found.value == pytest.approx(best.value, abs=1e-6)


@pytest.mark.parametrize("time_limit", [0, 0.005])
@pytest.mark.parametrize("name", BOUNDED)
def test_a_tiny_time_limit_leaves_true_bounds(name, time_limit):
    assert_holds_the_optimum(BOUNDED[name](time_limit=time_limit), name)


@pytest.mark.parametrize("name", BOUNDED | UNBOUNDED)
def test_ctrl_c_leaves_an_answer_with_true_bounds(name, monkeypatch):
    def press(_):
        if not control.stopped:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(search, "_REPORT_SECONDS", 0)
    control = Control(progress=press)
    found = (BOUNDED | UNBOUNDED)[name](workers=1, control=control)
    assert control.stopped and type(found) is type(finished(name))
    if name in BOUNDED:
        assert_holds_the_optimum(found, name)


@pytest.mark.parametrize("name", BOUNDED | UNBOUNDED)
def test_two_workers_agree_with_one(name):
    assert (BOUNDED | UNBOUNDED)[name](workers=2).to_dict() == finished(name).to_dict()
