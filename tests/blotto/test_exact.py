"""Worths and weights too large for floating point."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Checkpoint, Control, blotto
from tests.blotto.cases import contests
from tests.naive import blotto as naive

BIG = 10**16
# Saved by the first release, which rounded these weights: 3 soldiers, and no time.
OLD_CHECKPOINT = {
    "format": 1,
    "command": "checkpoint",
    "problem": "367b737e5339298d247aa337a88b097501d13825992d34ff08090a1c7651fe58",
    "digest": "3ce3cc7b034b8861c73e282a92beccab58ed27f59d95236f5d6eab94e336d75c",
    "state": {
        "leaders": [[[0, 1, 2], 28147497671072]],
        "ceiling": 35184372088840,
        "passes": [],
        "open": [],
    },
}


def heavy(contest, scale):
    return [weight * scale + place % 3 for place, weight in enumerate(contest.weights)]


@given(contests(), st.sampled_from([10**9, 10**13, 4 * 10**15, 10**30]))
def test_whole_weights_are_exact_or_the_bounds_stay_apart(contest, scale):
    weights = heavy(contest, scale)
    found = blotto.reply(contest.field, **contest.rules, weights=weights, workers=1)
    scores = {
        each: naive.score(each, contest.field, contest.worths, weights)
        for each in contest.everything
    }
    assert found.exact == found.lower == scores[found.deployment]
    assert max(scores.values()) <= found.upper
    assert (found.status == "optimal") == (found.lower == found.upper)
    assert found.status == "optimal" or sum(weights) > 2**61


@given(contests(), st.sampled_from([1, 10**16, 10**30]))
def test_points_are_exact_at_any_size(contest, scale):
    weights = heavy(contest, scale)
    found = blotto.reply(contest.field, **contest.rules, weights=weights, objective="points")
    best = max(
        naive.mean_points(each, contest.field, contest.worths, weights, Fraction(1, 2))
        for each in contest.everything
    )
    assert (found.exact, found.lower, found.upper, found.status) == (best, best, best, "optimal")


@pytest.mark.parametrize("tolerance", [None, 0])
def test_an_equilibriums_bounds_allow_for_rounding(tolerance):
    worths = [BIG, BIG + 1, 1]
    found = blotto.solve(5, worths, against=4, tolerance=tolerance)
    chances = {play.deployment: Fraction(play.probability) for play in found.rival_strategy}
    best = max(
        sum(chance * naive.lead(each, rival, worths) for rival, chance in chances.items())
        for each in naive.deployments(5, 3)
    )
    assert found.lower < best / sum(chances.values()) <= found.upper
    assert found.status == ("bounded" if tolerance == 0 else "optimal")


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("1,1,0,1", ("--castles", f"{BIG},{BIG + 1},0", "--objective", "points")),
        (f"2,0,0,{BIG}\n0,2,0,{BIG + 1}\n1,1,0,1", ("--castles", "equal")),
        (f"2,0,0,{BIG}1\n0,2,0,{BIG}2", ("--castles", "equal", "--objective", "points")),
    ],
)
def test_the_checker_tells_the_best_from_the_nearly_best(cli, tmp_path, rows, options):
    sheet, out = f"Castle 1,Castle 2,Castle 3,Weight\n{rows}", tmp_path / "reply.json"
    cli("blotto", "reply", "-", "--soldiers", 2, "--top", 6, *options, "--out", out, stdin=sheet)
    checked = cli("check", out, "--json").json
    assert (checked["valid"], checked["not_verified"]) == (True, [])
    document = json.loads(out.read_text())
    problem = document["problem"]
    assert problem["weights"] == [int(row.split(",")[3]) for row in rows.split()]
    game = problem["field"], *(list(map(int, problem[key])) for key in ("castles", "weights"))
    values = {
        each: naive.mean_points(each, *game, Fraction(1, 2))
        if "points" in options
        else naive.score(each, *game)
        for each in naive.deployments(2, 3)
    }
    best, nearly = sorted(set(values.values()), reverse=True)[:2]
    assert Fraction(document["exact"]) == best < nearly * (1 + Fraction(1, 10**12))
    worse = next(each for each in values if values[each] == nearly)
    play = {"deployment": worse, "value": float(nearly)}
    record = dict(zip(("wins", "ties", "losses"), naive.record(worse, *game[:2]), strict=True))
    forged = document | play | record | {"top": [play], "exact": str(nearly)}
    del forged["proof"]
    (failed,) = cli("check", "-", "--json", stdin=json.dumps(forged)).json["failed"]
    assert "upper bound" in failed


def test_a_checkpoint_of_format_1_keeps_its_rounded_units(tmp_path):
    (tmp_path / "old.json").write_text(json.dumps(OLD_CHECKPOINT))
    field, weights = naive.deployments(3, 3), [10**14 + n for n in range(10)]
    best = max(naive.score(each, field, [1, 2, 3], weights) for each in field)
    for _ in range(2):
        control = Control(checkpoint=Checkpoint(tmp_path / "old.json"))
        found = blotto.reply(field, soldiers=3, weights=weights, control=control)
        assert best - 1000 < found.lower <= best <= found.upper < best + 2000
