"""What every search promises, whatever the game. Each game's tests check the optimum itself."""

import signal
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial

import numpy as np
import pytest

from outplay import Checkpoint, Control, blotto, grid, guess, market, tournament, voronoi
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
    "tournament target": partial(tournament.compare, 4, target=0.5, trials=100),
    "guess sampled": partial(guess.reply, POINTS[:, 0].round(4) * 100, 60, step=1, trials=10**5),
    "tournament compare": partial(tournament.compare, 8, 16, trials=300),
    "voronoi selfish": partial(voronoi.solve, 3, resolution=7),
    "blotto forecast": partial(blotto.forecast, [FIELD[:40], FIELD[40:]], soldiers=30),
    "grid make": partial(grid.make, (70, 70), 4, turns=True),
}
REMOTE = {  # Those that hand pieces to an executor, and how many they hand at least.
    "tournament compare": 1,
    "tournament target": 3,
    "voronoi conspiracy": 3,
    "voronoi selfish": 3,
    "market solve": 1,
    "blotto reply": 3,
    "blotto wins": 3,
    "guess reply": 3,
    "guess sampled": 3,
    "grid count": 3,
}
LOSSES = [(name, lost) for name, pieces in REMOTE.items() for lost in sorted({1, pieces})]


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


class Losing(ThreadPoolExecutor):
    """Runs pieces as they come, but loses the one numbered `lost`."""

    def __init__(self, lost):
        super().__init__(1)
        self.lost, self.submitted = lost, 0

    def submit(self, *work):
        self.submitted += 1
        return super().submit(self.die) if self.submitted == self.lost else super().submit(*work)

    @staticmethod
    def die():
        raise BrokenProcessPool


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(("name", "lost"), LOSSES)
def test_a_lost_worker_leaves_true_bounds_and_a_whole_checkpoint(name, lost, workers, tmp_path):
    solve, checkpoint = (BOUNDED | UNBOUNDED)[name], Checkpoint(tmp_path / "proof.json")
    with Losing(lost) as executor:
        control = Control(executor=executor, checkpoint=checkpoint)
        found = solve(workers=workers, control=control)
    assert "worker was lost" in control.reason and type(found) is type(finished(name))
    resumed = solve(workers=1, control=Control(checkpoint=checkpoint))
    if name in BOUNDED:
        assert_holds_the_optimum(found, name)
        assert_holds_the_optimum(resumed, name)
        assert resumed.status == "optimal"
    else:
        assert resumed.to_dict() == finished(name).to_dict()


@pytest.mark.slow
def test_a_worker_lost_deep_in_the_leaders_problem(tmp_path):
    solve = partial(market.solve, POINTS, RANDOM.uniform(0, 1, (80, 2)), open=6, answer=6)
    best, checkpoint = solve().value, Checkpoint(tmp_path / "proof.json")
    with Losing(4) as executor:
        found = solve(workers=3, control=Control(executor=executor, checkpoint=checkpoint))
    assert found.lower <= best <= found.upper and found.status == "bounded"
    assert solve(control=Control(checkpoint=checkpoint)).value == best
