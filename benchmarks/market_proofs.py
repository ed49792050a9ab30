"""Writing and checking the proofs of markets: `python -m benchmarks.market_proofs`."""

import json
from functools import partial

from benchmarks.harness import Row, case, main, seconds, timed
from benchmarks.market import bounds_of, city, sobolev, warm_up
from benchmarks.market_logit import LOGIT, logit, logit_town
from outplay import market, verify
from outplay.files.source import Source


def _proof_row(what, search, factor=3):
    """The time to write is what the proof adds to saving; recording it is in the search's time."""
    took, found = timed(search)
    if found.status != "optimal":
        return Row(f"proof, {what}", "", f"the search ended {bounds_of(found, took)}", False)
    writing = timed(lambda: json.dumps(found._proof()))[0]
    saved = found.to_bytes(".json")
    checking, verdict = timed(partial(verify, Source("saved.json", saved)))
    assert verdict.proved, verdict.summary
    size = len(json.dumps(json.loads(saved)["proof"])) / 1e6
    return Row(
        f"proof, {what}",
        f"written in a fifth of the search, checked in {factor} times it or 2 s, under 5 MB",
        f"written in {seconds(writing)}, checked in {seconds(checking)}, "
        f"{size:.2g} MB in a file of {len(saved) / 1e6:.2g} MB",
        writing <= took / 5 and checking <= max(factor * took, 2) and len(saved) < 5e6,
        f"the search: {seconds(took)}",
    )


@case
def proofs(setting):
    warm_up()
    people, rivals, lots = city(300, 5, 30)
    verify(market.solve(people, lots, open=2, answer=2, rule="huff"))
    small = 100 if setting.quick else 1
    people, rivals, lots = city(10**5 // small, 50, 1000)
    reply = partial(market.reply, people, rivals)
    yield _proof_row(
        "`reply`, 100,000 customers, 1,000 candidates, 10 to open",
        partial(reply, candidates=lots, open=10),
    )
    yield _proof_row("best point, 100,000 customers, 50 rivals", reply, 10)
    people, rivals, lots = city(10**4 // small, 20, 200)
    reply = partial(market.reply, people, rivals, candidates=lots, open=5, rule="huff")
    yield _proof_row("Huff `reply`, 10,000 customers, 200 candidates, 5 to open", reply)
    reply = partial(market.reply, people[:1000], rivals, open=3)
    yield _proof_row("best 3 points, 1,000 customers, 20 rivals", reply, 10)
    solve = partial(market.solve, open=3 if setting.quick else 5, answer=5)
    yield _proof_row(
        "`solve`, Sobolev 111, P = R = 5", partial(solve, None, distances=sobolev(setting, 1))
    )
    yield _proof_row(
        "logit leader, 100 customers, 100 sites, P = R = 5",
        partial(solve, *logit(setting, "100_100"), **LOGIT),
    )
    solve = partial(market.solve, *logit_town(10**4 // small), open=3, answer=3, **LOGIT)
    yield _proof_row("logit leader, 10,000 customers, 100 sites, P = R = 3", solve)


@case(long=True)
def proof_leader_ten(setting):
    """The search gets a third of the time."""
    warm_up()
    count, limit = (3, None) if setting.quick else (10, setting.long_seconds / 3)
    options = {"open": count, "answer": count, "time_limit": limit}
    solve = partial(market.solve, None, distances=sobolev(setting, 1), **options)
    yield _proof_row("`solve`, Sobolev 111, P = R = 10", solve)


if __name__ == "__main__":
    main()
