"""Markets: `python -m benchmarks.market`. The peer is PySAL's spopt."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_of, case, main, peak_memory, peer, seconds, timed, version
from outplay import Control, market
from outplay.core.search import Search
from outplay.market.io import read_market

RIVALS = ["Store_2", "Store_12", "Store_15"]
SOBOLEV_OPTIMA = (47, 48, 45, 47, 47, 47, 47, 48, 48, 47)


def city(customers, *site_counts, clustered=True):
    """Weighted customers and groups of sites in a 50 km square: round 30 centres, or even."""
    random = np.random.default_rng(0)
    centres = random.uniform(5e3, 45e3, (30, 2))

    def points(count):
        if not clustered:
            return random.uniform(0, 5e4, (count, 2))
        return centres[random.integers(30, size=count)] + random.normal(0, 2.5e3, (count, 2))

    people = np.column_stack([points(customers), random.integers(1, 100, customers)])
    return people, *map(points, site_counts)


def warm_up():
    people, rivals, lots = city(300, 5, 30)
    market.reply(people, rivals, candidates=lots, open=5)
    market.reply(people, rivals, candidates=lots, open=2, rule="huff")
    market.reply(people, rivals)
    market.solve(people, lots, open=3, answer=3)
    market.solve(people, lots, open=3, answer=3, rule="huff")


def memory():
    return f"{peak_memory():,.0f} MB"


def san_francisco(setting):
    folder = setting.data / "location" / "sf"
    customers, roads = (next(folder.glob(f"SF_{n}*")) for n in ("demand", "network"))
    return read_market(customers, distances=roads, weights="POP2000")


def sobolev(setting, number):
    """`distances[customer, site]`."""
    path = setting.data / "location" / "sobolev" / f"{number}11EuclS.txt"
    return np.loadtxt(path, skiprows=2)[:, 2:].T


@case
def against_spopt(setting):
    """Both start from the same matrix in memory. spopt's covering model gets who would win whom."""
    locate, pulp = peer("spopt.locate"), peer("pulp")
    inputs = san_francisco(setting)
    matrix, weights = inputs.distances.matrix.T, inputs.customers.weights
    rivals = [inputs.distances.sites.ids.index(name) for name in RIVALS]

    def ours():
        return market.reply(weights, rivals, distances=matrix, open=5).value

    def theirs(solver):
        loses = np.delete(matrix, rivals, axis=1) >= matrix[:, rivals].min(axis=1, keepdims=True)
        model = locate.MCLP.from_cost_matrix(
            loses * 1.0, weights, service_radius=0.5, p_facilities=5
        )
        return round(model.solve(solver(msg=False), results=False).problem.objective.value())

    solvers = {"CBC": pulp.PULP_CBC_CMD, "HiGHS": pulp.HiGHS}
    assert {ours(), *map(theirs, solvers.values())} == {591747}
    times = {
        name: best_of(lambda solver=solver: theirs(solver)) for name, solver in solvers.items()
    }
    took = best_of(ours, 50)
    ratio = min(times.values()) / took
    beside = ", ".join(f"{seconds(taken)} with {name}" for name, taken in times.items())
    yield Row(
        "San Francisco, best 5 by road",
        "30 times spopt",
        f"{seconds(took)}, {ratio:.0f} times the faster",
        ratio >= 30,
        f"{version('spopt')}: {beside}; all find 591,747",
    )


@case
def maximal_covering(setting):
    """Both start from the same matrix in memory. spopt gets one run, with CBC, its usual solver."""
    locate, pulp = peer("spopt.locate"), peer("pulp")
    warm_up()
    people, lots = city(*((300, 30) if setting.quick else (10_000, 500)))
    weights, matrix = people[:, 2], np.linalg.norm(people[:, None, :2] - lots, axis=2)

    def ours():
        return market.reply(weights, distances=matrix, max_distance=3_000, open=10)

    def theirs():
        model = locate.MCLP.from_cost_matrix(matrix, weights, 3_000, p_facilities=10)
        return model.solve(pulp.PULP_CBC_CMD(msg=False), results=False).problem.objective.value()

    found, took, (beside, value) = ours(), best_of(ours, 2), timed(theirs)
    assert (found.value, found.status) == (round(value), "optimal")
    yield Row(
        "maximal covering, 10,000 customers, 500 sites, 10 to open",
        "30 times spopt",
        f"{seconds(took)}, {beside / took:.0f} times faster",
        beside / took >= 30,
        f"{version('spopt')} with CBC: {seconds(beside)}; both find {found.value:,}",
    )


@case
def candidates(setting):
    warm_up()
    small = 100 if setting.quick else 1
    for size, clustered in ((10**5, True), (10**5, False), (10**6, True)):
        people, rivals, lots = city(size // small, 50, 1000, clustered=clustered)
        took, found = timed(partial(market.reply, people, rivals, candidates=lots, open=10))
        met = found.status == "optimal" and took <= 30 and peak_memory() <= 2000
        yield Row(
            f"`reply`, {size:,} {'clustered' if clustered else 'even'} customers, "
            "1,000 candidates, 50 rivals, 10 to open",
            "proved in 30 s and 2 GB" * (size == 10**5),
            f"{found.status} in {seconds(took)}, {memory()}",
            met if size == 10**5 else None,
        )


@case
def best_point(setting):
    warm_up()
    small = 100 if setting.quick else 1
    towns = ((10**5, True, 100), (10**5, False, 100), (10**5, False, 3), (10**6, True, 100))
    for size, clustered, count in towns:
        people, rivals = city(size // small, count, clustered=clustered)
        took, found = timed(partial(market.reply, people, rivals))
        spread = "clustered" if clustered else "even"
        yield Row(
            f"best point, {size:,} {spread} customers, {count} rivals",
            "proved in 10 s" * (size == 10**5),
            f"{found.status} in {seconds(took)}, {memory()}",
            (found.status == "optimal" and took <= 10) if size == 10**5 else None,
        )


def bounds_of(found, took):
    gap = "" if found.status == "optimal" else f" to within {found.upper / found.lower - 1:.1%}"
    return f"{found.status}{gap} in {seconds(took)}, {memory()}"


@case
def several_points_and_huff(setting):
    warm_up()
    limit = 1 if setting.quick else 15
    for size in (1_000, 10_000):
        people, rivals, lots = city(size, 20, 200)
        took, found = timed(partial(market.reply, people, rivals, open=3, time_limit=limit))
        yield Row(f"best 3 points, {size:,} customers, 20 rivals", "", bounds_of(found, took))
        huff = {"candidates": lots, "open": 5, "rule": "huff", "time_limit": limit}
        took, found = timed(partial(market.reply, people, rivals, **huff))
        yield Row(
            f"Huff `reply`, {size:,} customers, 200 candidates, 5 to open",
            "",
            bounds_of(found, took),
        )


@case
def leader_san_francisco(setting):
    warm_up()
    inputs = san_francisco(setting)
    runs = [timed(lambda n=n: market.solve(inputs, open=n, answer=n)) for n in (1, 2, 3, 4)]
    assert [found.value for _, found in runs] == [462593, 498525, 540524, 534499]
    met = all(took <= 1 and found.status == "optimal" for took, found in runs)
    measured = ", ".join(seconds(took) for took, _ in runs)
    yield Row("`solve`, San Francisco, P = R = 1 to 4", "1 s each", measured, met)


@case
def leader_sobolev(setting):
    warm_up()
    to_find, to_prove = [], []
    for number, optimum in enumerate(SOBOLEV_OPTIMA[: 1 if setting.quick else None], 1):
        roads, reports = sobolev(setting, number), []
        control = Control(progress=reports.append)
        took, found = timed(
            partial(market.solve, None, distances=roads, open=5, answer=5, control=control)
        )
        assert (found.value, found.status) == (optimum, "optimal")
        to_find.append(
            next((report.seconds for report in reports if report.lower == optimum), took)
        )
        to_prove.append(took)
    yield Row(
        "`solve`, ten Sobolev instances, P = R = 5",
        "found in 5 s and proved in 60 s each",
        f"the slowest found in {seconds(max(to_find))} and proved in {seconds(max(to_prove))}",
        max(to_find) <= 5 and max(to_prove) <= 60,
    )


@case
def leader_sizes(setting):
    warm_up()
    for size in (1_000, 10_000):
        people, lots = city(size, 50)
        limit = 1 if setting.quick else 20
        took, found = timed(partial(market.solve, people, lots, open=5, answer=5, time_limit=limit))
        yield Row(
            f"`solve`, {size:,} customers, 50 candidates, P = R = 5", "", bounds_of(found, took)
        )


@case
def score(setting):
    warm_up()
    for size in (10**5, 10**6):
        people, rivals, own = city(size // (100 if setting.quick else 1), 900, 100)
        took, _ = timed(partial(market.score, people, rivals, own))
        big = size == 10**6
        what = f"`score`, {size:,} customers and 1,000 sites"
        yield Row(what, "5 s" * big, f"{seconds(took)}, {memory()}", took <= 5 if big else None)
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-m", "outplay", "market", "score", "--json"]
        for role, rows in (("customers", people), ("rivals", rivals), ("own", own)):
            header = ",".join(("id", "x", "y", "weight")[: rows.shape[1] + 1])
            table, path = np.column_stack([np.arange(len(rows)), rows]), Path(folder, f"{role}.csv")
            np.savetxt(path, table, "%.8g", ",", header=header, comments="")
            words += [f"--{role}", path]
        took, _ = timed(lambda: subprocess.run(words, check=True, capture_output=True))
    measured = f"{seconds(took)}, {peak_memory(children=True):,.0f} MB"
    yield Row("the same as a command, from CSV files, with start-up", "5 s", measured, took <= 5)


@case(long=True)
def leader_ten(setting):
    """The time is for all ten instances together: each gets an equal share of what is left."""
    warm_up()
    with Search(setting.long_seconds) as budget:
        for number in range(1, 11):
            roads, limit = sobolev(setting, number), budget.remaining / (11 - number)
            took, found = timed(
                partial(market.solve, None, distances=roads, open=10, answer=10, time_limit=limit)
            )
            span = (
                f"{found.value}, proved"
                if found.status == "optimal"
                else f"{found.lower} to {found.upper}"
            )
            yield Row(
                f"`solve`, Sobolev {number}11, P = R = 10",
                "bounds in 10 minutes",
                f"{span} in {seconds(took)}",
            )


if __name__ == "__main__":
    main()
