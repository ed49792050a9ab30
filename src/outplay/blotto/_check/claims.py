"""What the checker's parts share: a saved contest, and the claims that many results make."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay.blotto._check.rules import Referee
from outplay.blotto._model import limits
from outplay.core.arrays import Array
from outplay.core.numbers import as_fraction
from outplay.core.result import Claims
from outplay.files.node import Node

RECORD = ("wins", "ties", "losses")
MOST_REPLAYED = 3 * 10**8
CLOSE = 1e-10
_MOST_FRACTIONS = 2_000


@dataclass(frozen=True)
class Contest:
    referee: Referee
    soldiers: int
    allow_unused: bool
    field: Array

    def legal(self, deployments: Array) -> bool:
        return are_legal(deployments, self.soldiers, self.allow_unused)

    def deployments(self, items: list[Node]) -> Array:
        return deployments_of(items, self.referee)

    def ranked(self, deployment: Array) -> int | None:
        """Where one more entry comes; None if the contest is too large to play again."""
        if len(self.field) * self.field.size > MOST_REPLAYED:
            return None
        everyone = np.concatenate((deployment, self.field))
        net = self.referee.net_wins(everyone, everyone, np.ones(len(everyone)))
        return 1 + int((net > net[0]).sum())


def referee_of(problem: Node) -> Referee:
    castles = problem["castles"].items()
    if not castles:
        problem.fail("there are no castles")
    limits.CASTLES.enforce(len(castles), place=problem.file)
    worths = [castle.fraction(0, 1e101) for castle in castles]
    scale = math.lcm(*(worth.denominator for worth in worths))
    common = math.gcd(*(int(worth * scale) for worth in worths)) or 1
    units = [int(worth * scale) // common for worth in worths]
    limits.WORTH.enforce(sum(units), place=problem.file)
    return Referee(worths, units)


def contest_of(problem: Node, claims: Claims, name: str = "the field") -> Contest:
    referee = referee_of(problem)
    field = problem["field"].array((None, len(referee.worths)), whole=True)
    if not len(field):
        problem.fail("there are no entries")
    soldiers = problem["soldiers"].whole(0, limits.SOLDIERS.most)
    contest = Contest(referee, soldiers, problem["allow_unused"].flag(), field)
    claims.test(contest.legal(field), f"every entry of {name} is legal")
    return contest


def tie_halves(problem: Node) -> int:
    return 1 if problem["ties"].text("split", "void") == "split" else 0


def weights_of(problem: Node, contest: Contest, exactly: bool) -> tuple[Array, Fraction]:
    """The weights, in a unit that makes them integers if they are whole or wanted `exactly`."""
    saved = problem.get("weights", [1] * len(contest.field))
    floats = saved.array((len(contest.field),))
    distinct = set(saved.value)
    if (floats % 1).any() and not (exactly and len(distinct) <= _MOST_FRACTIONS):
        return floats, Fraction(1)
    exact = {w: as_fraction(w, "weights") if w % 1 else Fraction(w) for w in distinct}
    scale = math.lcm(*(weight.denominator for weight in exact.values()))
    scaled = {weight: int(value * scale) for weight, value in exact.items()}
    counts = [scaled[weight] for weight in saved.value]
    fits = sum(map(abs, counts)) * max(sum(contest.referee.units), 1) < 2**62
    return np.array(counts, np.int64 if fits else object), Fraction(1, scale)


def deployments_of(items: list[Node], referee: Referee) -> Array:
    shape = (len(referee.worths),)
    found = [item["deployment"].array(shape, whole=True) for item in items]
    return np.array(found or [np.full(shape, -1)])  # An empty list is no legal play.


def are_legal(deployments: Array, soldiers: int, allow_unused: bool = False) -> bool:
    used = deployments.sum(axis=1)
    in_range = deployments.min() >= 0 and deployments.max() <= soldiers
    return bool(in_range and (used <= soldiers if allow_unused else used == soldiers).all())


def check_play(node: Node, contest: Contest, claims: Claims) -> Array:
    """Check the deployment in `node` and its record against the field, and return it."""
    played = contest.deployments([node])
    claims.test(contest.legal(played), "the deployment is legal")
    record = contest.referee.records(played, contest.field)[0].tolist()
    stated = [node[key].whole() for key in RECORD]
    claims.test(stated == record, "its wins, ties and losses", f"they are {record}")
    return played


def check_rank(node: Node, rank: int | None, claim: str, claims: Claims) -> None:
    if rank is None:
        claims.skip(claim)
    else:
        claims.test(node["rank"].whole() == rank, claim, f"it is {rank}")


def check_bounds(
    document: Node, value: float, tolerance: float, close: float, claims: Claims
) -> float:
    lower, upper = document["lower"].number(), document["upper"].number()
    optimal = document["status"].text("optimal", "bounded") == "optimal"
    sound = lower - close <= value <= upper + close and (upper - lower <= tolerance or not optimal)
    claims.test(sound, "the bounds hold the value, and fit the status")
    return upper


def check_upper(
    best: Fraction | float | None,
    bound: Fraction | float,
    claims: Claims,
    claim: str = "no deployment beats the upper bound",
) -> None:
    if best is None:
        claims.skip(f"{claim} (there are too many to try)")
    else:
        claims.test(best <= bound, claim, f"a reply gets {float(best):.12g}")
