"""Standings, matches and backtests, played again."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from outplay.blotto._check import saved
from outplay.blotto._check.rules import MOST_REPLAYED, Referee, are_legal
from outplay.core.arrays import Array
from outplay.files.document import Document
from outplay.files.verdict import Claims


class Replay:
    """A saved contest, whose entries are checked as it is opened."""

    def __init__(
        self, document: Document, rules: saved.Contest, claims: Claims, name: str = "the field"
    ):
        self.rules, self.claims, self.referee = rules, claims, Referee(document, rules.castles)
        self.field = self.referee.deployments(rules.field)
        claims.test(self.legal(self.field), f"every entry of {name} is legal")

    def legal(self, deployments: Array) -> bool:
        return are_legal(deployments, self.rules.soldiers, self.rules.allow_unused)

    def deployments(self, plays: Sequence[saved.Play]) -> Array:
        return self.referee.deployments([play.deployment for play in plays])

    def check_record(self, play: saved.Record) -> Array:
        """Check a deployment and its record against the field, and return it."""
        played = self.deployments([play])
        self.claims.test(self.legal(played), "the deployment is legal")
        record = self.referee.records(played, self.field)[0].tolist()
        right = [play.wins, play.ties, play.losses] == record
        self.claims.test(right, "its wins, ties and losses", f"they are {record}")
        return played

    def points(self, entries: Array) -> tuple[Array, Array]:
        """What each entry takes from the others: in whole units, and as mean points."""
        referee, tie = self.referee, int(self.rules.ties == "split")
        taken = referee.points(entries, entries, np.ones(len(entries), object), tie)
        taken -= tie * sum(referee.units)
        return taken, taken.astype(float) * float(referee.unit / 2 / max(len(entries) - 1, 1))

    def check_rank(self, played: Array, stated: int, claim: str) -> None:
        """Where one more entry comes, unless the contest is too large to play again."""
        if len(self.field) * self.field.size > MOST_REPLAYED:
            self.claims.skip(claim)
            return
        everyone = np.concatenate((played, self.field))
        net = self.referee.net_wins(everyone, everyone, np.ones(len(everyone)))
        rank = 1 + int((net > net[0]).sum())
        self.claims.test(stated == rank, claim, f"it is {rank}")


def check_score(document: Document, score: saved.Score, claims: Claims) -> None:
    problem, by_wins = score.problem, score.objective == "wins"
    if not score.groups:
        _check_round(document, problem, score, by_wins, claims)
        return
    lines = [line for each in score.groups for line in each.standings]
    # With a file for each round, a row's number may come in each.
    entered = sorted(zip(problem.rows, map(list, problem.field), strict=False))
    listed = sorted((line.row, list(line.deployment)) for line in lines)
    sound = lines == score.standings and listed == entered
    sound &= score.entries == len(problem.rows) == len(problem.field) == len(lines)
    sound &= score.challenger in (None, score.groups[0].challenger)
    sound &= all(each.standings for each in score.groups)
    if not claims.test(sound, "every entry is in one round"):
        return
    _check_average(document, score, Replay(document, problem, claims).field, claims)
    for number, each in enumerate(score.groups, 1):
        rows = [line.row for line in each.standings]
        part = replace(problem, rows=rows, field=[line.deployment for line in each.standings])
        found = Claims(claims.search)
        _check_round(document, part, each, by_wins, found)
        verdict = found.verdict()
        claims.test(verdict.valid, f"the standings of round {number}", "; ".join(verdict.failed))
        for claim in verdict.not_verified:
            claims.skip(f"{claim} in round {number}")


def _check_round(
    document: Document, problem: saved.Contest, score: saved.Round, by_wins: bool, claims: Claims
) -> None:
    contest, lines = Replay(document, problem, claims), score.standings
    field, place = contest.field, {row: index for index, row in enumerate(problem.rows)}
    complete = score.entries == len(field) == len(place) == len(problem.rows)
    complete = complete and sorted(line.row for line in lines) == sorted(place)
    if not claims.test(complete, "every entry is listed once"):
        return
    entries = field[[place[line.row] for line in lines]]
    claims.test((contest.deployments(lines) == entries).all(), "each row has its own deployment")
    stated = [(line.wins, line.ties, line.losses) for line in lines]
    records = document.array(stated, (None, 3), "the standings", np.int64)
    replayed = 1 + MOST_REPLAYED // field.size
    found = contest.referee.records(entries[:replayed], field) - [0, 1, 0]
    whose = "every entry" if replayed >= len(field) else f"the first {replayed:,} entries"
    claims.test((found == records[:replayed]).all(), f"the wins, ties and losses of {whose}")
    if replayed < len(field):
        claims.skip("the wins, ties and losses of the other entries")
    if by_wins:
        merits = scores = records @ [1, 0.5, 0]
    else:
        merits, scores = contest.points(entries)
    ranks = 1 + np.sort(-merits).searchsorted(-merits)
    right = [line.rank for line in lines] == ranks.tolist() and (np.diff(ranks) >= 0).all()
    right &= np.allclose([line.score for line in lines], scores, 1e-12, 0)
    claims.test(right, "scores and ranks follow from the " + ("records" if by_wins else "points"))
    _check_average(document, score, field, claims)
    if (new := score.challenger) is None:
        return
    played = contest.check_record(new)
    if by_wins:
        claims.test(2 * new.score == 2 * new.wins + new.ties, "the challenger's score")
        contest.check_rank(played, new.rank, "the challenger's rank")
    else:
        merits, scores = contest.points(np.concatenate((played, field)))
        claims.test(math.isclose(new.score, scores[0], rel_tol=1e-12), "the challenger's score")
        claims.test(new.rank == 1 + (merits > merits[0]).sum(), "the challenger's rank")


def _check_average(document: Document, score: saved.Round, field: Array, claims: Claims) -> None:
    average = document.array(score.average, (field.shape[1],), "the average")
    claims.test(np.allclose(average, field.mean(axis=0), 1e-12, 0), "the average entry")


def check_match(document: Document, match: saved.Match, claims: Claims) -> None:
    worths = Referee(document, match.problem.castles).worths
    ours, theirs = document.array(match.problem.field, (2, len(worths)), "field", np.int64).tolist()
    tie = Fraction(1, 2) if match.problem.ties == "split" else 0
    shares = {"won": 1, "tied": tie, "lost": 0}
    totals = [Fraction(0), Fraction(0)]
    agree = min(ours + theirs) >= 0 and len(match.battles) == len(worths)
    for battle, worth, own, rival in zip(match.battles, worths, ours, theirs, strict=False):
        taken = [worth * shares[_outcome(own, rival)], worth * shares[_outcome(rival, own)]]
        totals = [totals[0] + taken[0], totals[1] + taken[1]]
        agree &= [battle.soldiers, battle.rival_soldiers] == [own, rival]
        agree &= _states(battle, _outcome(own, rival), taken)
    claims.test(agree, "each castle goes to the larger force")
    claims.test(_states(match, _outcome(*totals), totals), "the points and the winner")


def _states(stated: saved.Outcome, outcome: str, points: list[Fraction]) -> bool:
    close = map(math.isclose, (stated.points, stated.rival_points), points)
    return stated.outcome == outcome and all(close)


def _outcome(ours: Fraction | int, theirs: Fraction | int) -> str:
    return "won" if ours > theirs else "tied" if ours == theirs else "lost"


def check_forecast(document: Document, forecast: saved.Forecast, claims: Claims) -> None:
    numbered = enumerate(forecast.problem.contests, 1)
    contests = {n: Replay(document, rules, claims, f"contest {n}") for n, rules in numbered}
    claims.test(contests[1].legal(contests[1].deployments([forecast])), "the forecast is legal")
    shares = []
    for test in forecast.backtests:
        if not 1 < test.contest <= len(contests):
            document.fail("a backtest is not of one of the later contests")
        contest = contests[test.contest]
        played = contest.deployments([test])
        record = contest.referee.records(played, contest.field)[0]
        shares.append(float(record @ [1, 0.5, 0]) / len(contest.field))
        sound = contest.legal(played) and math.isclose(test.share, shares[-1])
        claims.test(sound, f"the share won in contest {test.contest}")
        contest.check_rank(played, test.rank, f"the rank in contest {test.contest}")
    if shares:
        mean, stated = sum(shares) / len(shares), forecast.expected
        claims.test(stated is not None and math.isclose(stated, mean), "expected is their mean")
    claims.skip("the method gives this forecast, and saw no entry that it was tested on")
