"""The long searches on a real Dask cluster of two worker processes."""

from contextlib import contextmanager

import numpy as np
import pytest

from outplay.cli import cluster as connection

distributed = pytest.importorskip("distributed")

SEARCHES = {
    "conspiracy": "voronoi solve --players 4 --conspire",
    "selfish": "voronoi solve --players 4 --resolution 9",
    "blotto": "blotto reply {folder}/field.csv --soldiers 60",
    "market": "market solve --customers {folder}/customers.csv --candidates {folder}/sites.csv"
    " --open 6 --answer 6",
    "tournament": "tournament compare --players 8 --games 16 --trials 3000",
}
EFFORT = {"seconds", "boxes"}


@pytest.fixture
def cluster():
    """One for each test: on a busy machine Dask may never replace the worker that was killed."""
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", processes=True, **settings) as started:
        yield started


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("inputs"), np.random.default_rng(1)
    field = [random.multinomial(60, random.dirichlet(np.arange(1, 9))) for _ in range(300)]
    np.savetxt(folder / "field.csv", field, "%d", ",")
    for name, count in (("customers", 100), ("sites", 80)):
        rows = np.column_stack([np.arange(count), random.integers(0, 7000, (count, 2))])
        np.savetxt(folder / f"{name}.csv", rows, "%d", ",", header="id,x,y", comments="")
    return folder


class Killing:
    """An executor that kills the worker process that takes up its second piece."""

    def __init__(self, executor, mark):
        self.executor, self.mark, self.submitted = executor, mark, 0

    def submit(self, work, *arguments):
        self.submitted += 1
        if self.submitted == 2:
            return self.executor.submit(die_once, self.mark, work, *arguments)
        return self.executor.submit(work, *arguments)


def die_once(mark, work, *arguments):
    import psutil

    if not mark.exists():
        mark.touch()
        psutil.Process().kill()
    return work(*arguments)


def answer(ran):
    assert ran.status == 0, ran.err
    return {key: value for key, value in ran.json.items() if key not in EFFORT}


@pytest.mark.parametrize("search", SEARCHES)
def test_the_answer_is_the_same_even_if_a_worker_is_killed(
    search, cli, cluster, folder, tmp_path, monkeypatch
):
    arguments = [word.format(folder=folder) for word in SEARCHES[search].split()]
    arguments += ["--json", "--time-limit", "600"]
    alone = answer(cli(*arguments, "--workers", 1))
    assert alone.get("status", "optimal") == "optimal"
    arguments += ["--scheduler", cluster.scheduler_address]
    cluster.wait_for_workers(2, timeout=120)
    assert answer(cli(*arguments)) == alone

    connect = connection.connect

    @contextmanager
    def connect_and_kill(address):
        with connect(address) as (executor, slots):
            yield Killing(executor, tmp_path / "killed"), slots

    monkeypatch.setattr(connection, "connect", connect_and_kill)
    assert answer(cli(*arguments)) == alone
    assert (tmp_path / "killed").exists()


def test_an_address_that_is_no_address_is_refused(cli):
    ran = cli("voronoi", "solve", "--players", 3, "--conspire", "--scheduler", "nosuch://a")
    ran.refused("no Dask scheduler")
