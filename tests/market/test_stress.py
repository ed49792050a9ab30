"""Searches that are cut short, spread over workers, or resumed."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import numpy as np
import pytest

from outplay import Checkpoint, Control, InputError, market
from outplay.core import search
from outplay.market import _reply
from outplay.market._continuous import best_response, maximum_overlap
from outplay.market._geometry import space
from outplay.market._leader import centroid
from tests.market.strategies import town

PEOPLE, SITES = town(5, 150, 64)
LOTS = {"id": range(60), "x": SITES[4:, 0], "y": SITES[4:, 1]}
SEARCHES = {
    "candidates": partial(market.reply, PEOPLE, SITES[:4], candidates=LOTS, open=6),
    "huff": partial(market.reply, PEOPLE, SITES[:4], candidates=LOTS, open=4, rule="huff"),
    "point": partial(market.reply, PEOPLE, SITES[:4]),
    "points": partial(market.reply, PEOPLE, SITES[:4], open=3),
    "leader": partial(market.solve, PEOPLE, LOTS, open=5, answer=4),
}


@cache
def finished(name):
    found = SEARCHES[name](workers=1)
    assert found.status == "optimal"
    return found


def stopping(when, **more):
    def watch(progress):
        if when(progress):
            control.stop()

    control = Control(progress=watch, **more)
    return control


@pytest.fixture(autouse=True)
def every_report(monkeypatch):
    monkeypatch.setattr(search, "_REPORT_SECONDS", 0)


@pytest.mark.parametrize("name", SEARCHES)
def test_no_time_leaves_true_bounds(name):
    found = SEARCHES[name](time_limit=0)
    assert found.status == "bounded"
    assert found.value == found.lower <= finished(name).value <= found.upper
    assert len(found.sites) == len(finished(name).sites)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_stop_leaves_true_bounds(name):
    control = stopping(lambda progress: True)
    found = SEARCHES[name](control=control)
    assert control.stopped
    assert found.lower <= finished(name).value <= found.upper


@pytest.mark.parametrize("name", SEARCHES)
def test_every_report_holds_the_optimum(name):
    reports = []
    SEARCHES[name](control=Control(progress=reports.append))
    best = finished(name).value
    assert reports
    assert all(report.lower - 1e-6 <= best <= report.upper + 1e-6 for report in reports)


@pytest.mark.parametrize("name", SEARCHES)
def test_two_workers_agree_with_one(name):
    assert SEARCHES[name](workers=2) == finished(name)


def test_pieces_run_in_other_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        found = SEARCHES["leader"](workers=2, control=Control(executor=executor))
    assert found == finished("leader")


def test_a_checkpoint_goes_on_where_the_proof_stopped(tmp_path, monkeypatch):
    best, checkpoint = finished("leader").value, Checkpoint(tmp_path / "proof.json")
    monkeypatch.setattr(centroid, "PIECE_WORK", 100_000)
    control = stopping(lambda progress: 0 < (progress.done or 0) < 1, checkpoint=checkpoint)
    stopped = SEARCHES["leader"](workers=1, control=control)
    assert stopped.lower <= best < stopped.upper

    monkeypatch.setattr(centroid, "PIECE_WORK", 10**8)
    reports = []
    resumed = SEARCHES["leader"](control=Control(checkpoint=checkpoint, progress=reports.append))
    assert (resumed.value, resumed.status) == (best, "optimal")
    assert reports[0].done > 0
    with pytest.raises(InputError, match="another problem"):
        SEARCHES["leader"](weights=np.ones(150), control=Control(checkpoint=checkpoint))


def test_a_checkpoint_with_no_proof_resumes_and_the_result_says_so(tmp_path, monkeypatch):
    state = centroid._Proof._state
    keys = ("best", "bound", "goal", "answers", "pieces")  # Those of format 1.
    monkeypatch.setattr(centroid._Proof, "_state", lambda proof: {k: state(proof)[k] for k in keys})
    solve = partial(market.solve, PEOPLE, SITES[:12], open=2, answer=2)
    first, resumed = (
        solve(control=Control(checkpoint=Checkpoint(tmp_path / "old.json"))) for _ in range(2)
    )
    assert resumed == first
    assert "checkpoint" in json.loads(resumed.to_bytes(".json"))["proof_omitted"]


@pytest.mark.parametrize("name", ["candidates", "huff", "points"])
def test_a_problem_that_was_not_laid_out_in_time_has_true_bounds(name, monkeypatch):
    best = finished(name)
    monkeypatch.setattr(space, "_PAIRS_AT_ONCE", 2000)
    monkeypatch.setattr(_reply, "_GRACE_SECONDS", -1)
    monkeypatch.setattr(best_response, "_GRACE_SECONDS", -1)
    found = SEARCHES[name](time_limit=0)
    assert found.status == "bounded" and len(found.sites) == len(best.sites)
    assert 0 < found.value <= best.value <= found.upper


def test_putting_sweeps_off_beside_a_rival_changes_no_value(monkeypatch):
    people, rivals = np.split(np.random.default_rng(5).random((3003, 2)), [3000])
    found = market.reply(people, rivals)
    monkeypatch.setattr(maximum_overlap, "_DISCS_A_SQUARE", 1e18)
    assert (found.status, found.value) == ("optimal", market.reply(people, rivals).value)
