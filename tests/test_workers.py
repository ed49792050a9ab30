"""Real workers that are really lost. tests/test_searches.py loses pieces of every search."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import active_children, get_context

import pytest

from outplay import Control, voronoi

SIX_PLAYERS = 0.11459733923  # What the first of six can make sure of. The proof takes a minute.
CTRL_C = """
import json, os, signal
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from outplay import Control, voronoi

def press(progress):
    if "proving" in progress.note and not control.stopped:
        os.killpg(0, signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    control = Control(executor=pool, progress=press)
    found = voronoi.solve(6, conspire=True, workers=2, control=control)
print(json.dumps(found.to_dict() | {"reason": control.reason}))
"""


def solve_until(executor, mishap):
    """Prove the six-player conspiracy on the `executor`, and meet a `mishap` part of the way."""
    waiting = [mishap]

    def progress(state):
        if "proving" in state.note and waiting:
            waiting.pop()()

    control = Control(executor=executor, progress=progress)
    found = voronoi.solve(6, conspire=True, workers=2, control=control)
    assert not control.interrupted
    return found.to_dict() | {"reason": control.reason}


def assert_best_so_far(found, reason):
    assert reason in found["reason"]
    assert found["status"] == "bounded" and len(found["sites"]) == 5
    assert found["lower"] <= SIX_PLAYERS <= found["upper"] + 1e-9


@pytest.mark.slow
def test_a_killed_process():
    others = set(active_children())
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        found = solve_until(pool, lambda: (set(active_children()) - others).pop().kill())
    assert_best_so_far(found, "a worker was lost")


@pytest.mark.slow
def test_a_closed_dask_cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **settings) as cluster:
        closing = threading.Thread(target=cluster.close)
        with distributed.Client(cluster, set_as_default=False) as client:
            found = solve_until(client.get_executor(pure=False), closing.start)
        closing.join()
    assert_best_so_far(found, "executor was closed")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups")
def test_ctrl_c_that_reaches_spawned_workers_too():
    program = [sys.executable, "-c", CTRL_C]
    ran = subprocess.run(program, capture_output=True, text=True, start_new_session=True)
    assert ran.returncode == 0, ran.stderr
    assert_best_so_far(json.loads(ran.stdout), "Ctrl-C")
