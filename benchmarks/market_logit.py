"""The leader under the logit model: `python -m benchmarks.market_logit`."""

from functools import partial

import numpy as np

from benchmarks.harness import Row, case, main, peak_memory, seconds, timed
from benchmarks.market import bounds_of, city, warm_up
from outplay import market
from outplay.core.search import Search

LOGIT = {"rule": "huff", "decay": 0.1, "decay_kind": "exponential"}
LOGIT_OPTIMA = (
    ("20_20", 2, 2, 0.5195397552),
    ("20_20", 3, 2, 0.6255987151),
    ("100_100", 2, 3, 0.3969926236),
    ("100_100", 4, 4, 0.5025590768),
    ("100_100", 5, 5, 0.5044272368),
    ("100_200", 2, 4, 0.3271041327),
    ("200_200", 3, 3, 0.5035429957),
    ("2000_100", 3, 3, 0.5004969120),
)
"""Each instance's share, found by trying every plan."""


def logit(setting, name):
    """The customers and sites of an instance of Qi, Jiang and Shen."""
    points = np.loadtxt(
        setting.data / "location" / "logit" / f"{name}.csv", delimiter=",", skiprows=1
    )
    return np.split(points, [int(name.split("_")[0])])


@case
def logit_leader(setting):
    warm_up()
    times = {}
    for name, opened, answered, share in LOGIT_OPTIMA[: 5 if setting.quick else None]:
        solve = partial(market.solve, *logit(setting, name), open=opened, answer=answered, **LOGIT)
        times[name, opened], found = timed(solve)
        assert found.status == "optimal"
        assert abs(found.value / found.total - share) < 1e-9
    took, slowest = times["100_100", 5], max(times.values())
    yield Row(
        "logit leader, 100 customers, 100 sites, P = R = 5",
        "proved in 3 s",
        f"optimal in {seconds(took)}",
        took <= 3,
        "every plan tried, in C++ on one core: 17 s, in an earlier run",
    )
    what = "logit leader, eight instances of Qi, Jiang and Shen"
    yield Row(what, "5 s each", f"the slowest in {seconds(slowest)}", slowest <= 5)


def logit_town(customers):
    """Spread like the instances of Qi, Jiang and Shen: evenly, in a square of side 50."""
    people, lots = city(customers, 100, clustered=False)
    return people[:, :2] / 1e3, lots / 1e3


@case
def logit_leader_large(setting):
    warm_up()
    layers = logit_town(300 if setting.quick else 10_000)
    took, found = timed(partial(market.solve, *layers, open=3, answer=3, **LOGIT))
    yield Row(
        "logit leader, 10,000 customers, 100 sites, P = R = 3",
        "proved in 30 s and 1 GB",
        bounds_of(found, took),
        found.status == "optimal" and took <= 30 and peak_memory() <= 1000,
    )


@case(long=True)
def logit_leader_largest(setting):
    """P = R rises until one is not proved. The time is for all of them together."""
    warm_up()
    layers, best = logit(setting, "100_100"), "none"
    with Search(setting.long_seconds) as budget:
        for count in range(2 if setting.quick else 6, 51):
            options = {"open": count, "answer": count, "time_limit": budget.remaining, **LOGIT}
            took, found = timed(partial(market.solve, *layers, **options))
            if found.status != "optimal":
                break
            best = f"P = R = {count}, in {seconds(took)}"
    yield Row("logit leader, 100 customers, 100 sites", "the largest proved in 10 minutes", best)


if __name__ == "__main__":
    main()
