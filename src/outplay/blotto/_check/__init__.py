"""`outplay check` for Blotto: a saved result recomputed from the rules alone."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.blotto._check.claims import (
    CLOSE,
    MOST_REPLAYED,
    RECORD,
    are_legal,
    check_bounds,
    check_play,
    check_rank,
    check_upper,
    contest_of,
    deployments_of,
    referee_of,
    tie_halves,
    weights_of,
)
from outplay.blotto._model import limits
from outplay.core.arrays import Array
from outplay.core.result import Claims, Verdict
from outplay.files.node import Node


def verify(document: Node) -> Verdict:
    """Check a file saved by any `outplay blotto` command."""
    checks = {
        "blotto score": _score,
        "blotto match": _match,
        "blotto reply": _reply,
        "blotto solve": _solve,
        "blotto forecast": _forecast,
    }
    claims = Claims()
    checks[document["command"].text(*checks)](document, claims)
    return claims.verdict()


def _score(document: Node, claims: Claims) -> None:
    contest = contest_of(document["problem"], claims)
    field, lines = contest.field, document["standings"].items()
    rows = document["problem"]["rows"].array((len(field),), whole=True)
    listed = np.array([line["row"].whole(0, 2**62) for line in lines])
    complete = document["entries"].whole() == len(field) == len(lines) == len(set(listed))
    if not claims.test(complete and set(listed) == set(rows), "every entry is listed once"):
        return
    order = np.argsort(rows)
    entries = field[order[rows[order].searchsorted(listed)]]
    claims.test((contest.deployments(lines) == entries).all(), "each row has its own deployment")
    records = np.array([[line[key].whole(0, len(field)) for key in RECORD] for line in lines])
    replayed = 1 + MOST_REPLAYED // field.size
    found = contest.referee.records(entries[:replayed], field) - [0, 1, 0]
    whose = "every entry" if replayed >= len(field) else f"the first {replayed:,} entries"
    claims.test((found == records[:replayed]).all(), f"the wins, ties and losses of {whose}")
    if replayed < len(field):
        claims.skip("the wins, ties and losses of the other entries")
    scores = records @ [1, 0.5, 0]
    ranks = 1 + np.sort(-scores).searchsorted(-scores)
    stated = [(line["rank"].whole(), line["score"].number()) for line in lines]
    in_order = stated == list(zip(ranks, scores, strict=True)) and (np.diff(ranks) >= 0).all()
    claims.test(in_order, "scores and ranks follow from the records")
    average = document["average"].array((field.shape[1],))
    claims.test(np.allclose(average, field.mean(axis=0), 1e-12, 0), "the average entry")
    if "challenger" in document:
        challenger = document["challenger"]
        played = check_play(challenger, contest, claims)
        wins, ties = challenger["wins"].number(), challenger["ties"].number()
        claims.test(challenger["score"].number() == wins + ties / 2, "the challenger's score")
        check_rank(challenger, contest.ranked(played), "the challenger's rank", claims)


def _match(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    worths = referee_of(problem).worths
    ours, theirs = problem["field"].array((2, len(worths)), whole=True).tolist()
    shares = {"won": Fraction(1), "tied": Fraction(tie_halves(problem), 2), "lost": Fraction(0)}
    totals, agree = [Fraction(0), Fraction(0)], min(ours + theirs) >= 0
    battles = document["battles"].items(len(worths))
    for battle, worth, own, rival in zip(battles, worths, ours, theirs, strict=True):
        taken = [worth * shares[_outcome(own, rival)], worth * shares[_outcome(rival, own)]]
        totals = [totals[0] + taken[0], totals[1] + taken[1]]
        agree &= [battle["soldiers"].whole(), battle["rival_soldiers"].whole()] == [own, rival]
        agree &= _states(battle, _outcome(own, rival), taken)
    claims.test(agree, "each castle goes to the larger force")
    claims.test(_states(document, _outcome(*totals), totals), "the points and the winner")


def _states(node: Node, outcome: str, points: list[Fraction]) -> bool:
    stated = node["points"].number(), node["rival_points"].number()
    return node["outcome"].text() == outcome and all(map(math.isclose, stated, points))


def _outcome(ours: Fraction | int, theirs: Fraction | int) -> str:
    return "won" if ours > theirs else "tied" if ours == theirs else "lost"


def _reply(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    contest = contest_of(problem, claims)
    referee, field = contest.referee, contest.field
    weights, unit = weights_of(problem, contest, exactly="exact" in document)
    if not claims.test(weights.min() >= 0 and weights.any(), "the weights are not negative"):
        return
    by_wins, tie = document["objective"].text("wins", "points") == "wins", tie_halves(problem)
    total = sum(weights.tolist())
    half = unit / 2 if by_wins else referee.unit / 2 / Fraction(total)
    close = CLOSE * float(total * unit if by_wins else sum(referee.worths))
    exact = weights.dtype.kind != "f"

    def halves(deployments: Array) -> Any:
        if by_wins:
            return referee.net_wins(deployments, field, weights) + total
        return referee.points(deployments, field, weights, tie)

    def values(scores: Array) -> list[Fraction]:
        return [half * Fraction(score) for score in scores.tolist()]

    (best,) = values(halves(check_play(document, contest, claims)))
    slack = Fraction(0 if exact else close)
    sound = abs(document["value"].number() - best) <= close
    sound &= abs(document.get("exact", best).fraction() - best) <= slack
    claims.test(sound, "its value", f"it is {best if exact else float(best)}")
    top = document["top"].items()
    listed, stated = contest.deployments(top), [each["value"].number() for each in top]
    found = values(halves(listed))
    sound = contest.legal(listed) and len(np.unique(listed, axis=0)) == len(top)
    sound = sound and np.allclose(np.array(found, float), stated, 0, close)
    sound = sound and max(found) <= best + slack
    claims.test(sound, "the listed replies are legal, differ, and have their values")
    upper = check_bounds(document, float(best), 1e4 * close, close, claims)
    bound = best if exact and document["status"].text() == "optimal" else upper + close

    everything = referee.every_deployment(contest.soldiers, weights)
    if everything is not None:
        ranking = values(np.sort(halves(everything))[::-1][: max(len(top), 1)])
        check_upper(ranking[0], bound, claims)
        if document["top_proved"].flag() and len(top) > 1:
            claims.test(min(found) >= ranking[-1] - slack, "no better reply is left off the list")
        return
    most = None if by_wins else referee.most_points(contest.soldiers, field, weights, tie)
    check_upper(None if most is None else values(np.array([most]))[0], bound, claims)
    if len(top) > 1:
        claims.skip("no better reply is left off the list")


def _solve(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    referee = referee_of(problem)
    armies = [problem[key].whole(0, limits.SOLDIERS.most) for key in ("soldiers", "against")]
    by_wins = document["objective"].text("wins", "points") == "wins"
    mixes = []
    for key, army in zip(("strategy", "rival_strategy"), armies, strict=True):
        plays = document[key].items()
        deployments = deployments_of(plays, referee)
        chances = np.array([play["probability"].number(-2, 2) for play in plays])
        sound = (
            are_legal(deployments, army) and chances.min() >= 0 and abs(chances.sum() - 1) < 1e-9
        )
        if not claims.test(sound, f"{key} is a mix of legal deployments"):
            return
        mixes.append((deployments, chances))
    worth, unit = float(sum(referee.worths)), float(referee.unit)
    close = CLOSE * (1 if by_wins else worth)

    def payoffs(ours: Array, theirs: Array, chances: Array) -> Any:
        if by_wins:
            return referee.net_wins(ours, theirs, chances)
        return unit * referee.points(ours, theirs, chances, 1) - worth

    def best_reply(army: int, theirs: Array, chances: Array) -> float | None:
        if not by_wins:
            most = referee.most_points(army, theirs, chances, 1)
            return None if most is None else unit * most - worth
        everything = referee.every_deployment(army, chances)
        return None if everything is None else float(payoffs(everything, theirs, chances).max())

    value = document["value"].number()
    if all(map(np.array_equal, *mixes)):
        claims.test(abs(value) <= close, "its value", "a strategy draws with itself")
    elif by_wins and mixes[0][0].size * len(mixes[1][0]) > MOST_REPLAYED:
        claims.skip("its value (there are too many matches to play)")
    else:
        found = float(mixes[0][1] @ payoffs(mixes[0][0], *mixes[1]))
        claims.test(abs(value - found) <= close, "its value", f"it is {found:.12g}")
    tolerance = document["tolerance"].number(0)
    upper = check_bounds(document, value, tolerance, close, claims)
    if close > tolerance:
        claims.skip(f"the bounds hold more closely than {close:.2g}, which rounding can hide")
    lower = document["lower"].number()
    gain = document["reply_gain"].number() + close
    claims.test(gain >= max(upper - value, value - lower), "reply_gain covers both bounds")
    for army, mix, bound, claim in (
        (armies[1], mixes[0], -lower, "the strategy gets the lower bound against every reply"),
        (armies[0], mixes[1], upper, "no reply to the rival's strategy beats the upper bound"),
    ):
        check_upper(best_reply(army, *mix), bound + close, claims, claim)
    if "sample" in document:
        drawn = document["sample"].array((None, len(referee.worths)), whole=True)
        known = set(map(tuple, mixes[0][0].tolist()))
        claims.test(set(map(tuple, drawn.tolist())) <= known, "the sample is from the strategy")


def _forecast(document: Node, claims: Claims) -> None:
    saved = document["problem"]["contests"]
    contests = [contest_of(node, claims, f"contest {n}") for n, node in enumerate(saved.items(), 1)]
    if not contests:
        saved.fail("there are no contests")
    claims.test(contests[0].legal(contests[0].deployments([document])), "the forecast is legal")
    shares = []
    for test in document["backtests"].items():
        number = test["contest"].whole(2, len(contests))
        contest = contests[number - 1]
        played = contest.deployments([test])
        record = contest.referee.records(played, contest.field)[0]
        shares.append(float(record @ [1, 0.5, 0]) / len(contest.field))
        sound = contest.legal(played) and math.isclose(test["share"].number(), shares[-1])
        claims.test(sound, f"the share won in contest {number}")
        check_rank(test, contest.ranked(played), f"the rank in contest {number}", claims)
    if shares:
        mean = sum(shares) / len(shares)
        claims.test(math.isclose(document["expected"].number(), mean), "expected is their mean")
    claims.skip("the method gives this forecast, and saw no entry that it was tested on")
