"""Recomputes saved results from the rules alone. It shares no code with the searches."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import isclose, sqrt
from typing import TypeAlias

from outplay.core.errors import InputError, LimitError, quoted
from outplay.core.result import Claims, Verdict
from outplay.files.node import Node
from outplay.tournament._model.limits import LINKED, P_DIGITS, PLAYERS, POSITIONS
from outplay.tournament._model.schedule import Game, Schedule, forward_order
from outplay.tournament.io._schedules import read_schedule

Scores: TypeAlias = frozenset[tuple[tuple[int, int], int]]
"""For each pair in which one is ahead: that player and the other, and the lead."""

_CLOSE = 1e-12


def chance_of(schedule: Schedule, players: int, p: Fraction) -> Fraction:
    """The chance that a schedule's champion is the best of `players`.

    Two games between a pair that go opposite ways have chance p(1 - p) whoever is the
    stronger, so paths with the same leads are followed together.
    """
    paths: dict[int, dict[Scores, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    paths[0][frozenset()] = Fraction(1)
    known: dict[Scores, Fraction] = {frozenset(): Fraction(1)}
    success, followed = Fraction(0), 0
    for index in forward_order(schedule.steps):
        step, arrivals = schedule.steps[index], paths.pop(index)
        POSITIONS.enforce(followed := followed + len(arrivals))
        for scores, cancelled in arrivals.items():
            if not isinstance(step, Game):
                success += cancelled * _given_extreme(scores, step, p, known, p) / players
                continue
            for pair, child in ((step.pair, step.then[0]), (step.pair[::-1], step.then[1])):
                leads = Counter(dict(scores))
                undoes = pair[::-1] in leads
                leads[pair[::-1] if undoes else pair] += -1 if undoes else 1
                paths[child][frozenset((+leads).items())] += cancelled * (
                    p * (1 - p) if undoes else 1
                )
    return success


def _given_extreme(
    scores: Scores, player: int, p: Fraction, known: dict[Scores, Fraction], wins: Fraction
) -> Fraction:
    """The chance of these leads if `player`, the best or the worst, wins with chance `wins`."""
    won = sum(lead for pair, lead in scores if pair[0] == player)
    lost = sum(lead for pair, lead in scores if pair[1] == player)
    rest = frozenset(score for score in scores if player not in score[0])
    return wins**won * (1 - wins) ** lost * _chance(rest, p, known)


def _chance(scores: Scores, p: Fraction, known: dict[Scores, Fraction]) -> Fraction:
    """The chance of these leads: someone is the worst, and strangers are independent."""
    if scores not in known:
        POSITIONS.enforce(len(known))
        LINKED.enforce(len({player for pair, _ in scores for player in pair}))
        circle, size = set(min(scores)[0]), 0
        while size < len(circle):
            size = len(circle)
            circle.update(*(pair for pair, _ in scores if not circle.isdisjoint(pair)))
        inside = frozenset(score for score in scores if score[0][0] in circle)
        if inside == scores:
            ways = (_given_extreme(scores, worst, p, known, 1 - p) for worst in circle)
            known[scores] = sum(ways, Fraction(0)) / size
        else:
            known[scores] = _chance(inside, p, known) * _chance(scores - inside, p, known)
    return known[scores]


def verify(document: Node) -> Verdict:
    """Check any file that the tournament commands save."""
    claims, kind = Claims(), document["command"].text()
    if kind == "tournament event":
        _check_event(document, claims)
    elif kind == "tournament compare":
        _check_comparison(document, claims)
    elif kind in ("tournament solve", "tournament score", "tournament schedule"):
        _check_value(document, claims)
        if kind == "tournament solve":
            _check_bounds(document, claims)
    else:
        document.fail(f"there is nothing to check in a file of the kind {quoted(kind)}")
    return claims.verdict()


def _rules(problem: Node) -> tuple[int, Fraction]:
    players, p = problem["players"].whole(1), problem["p"].fraction(0, 1)
    PLAYERS.enforce(players, place=problem.place)
    P_DIGITS.enforce(len(str(p.denominator)) - 1, place=problem.place)
    return players, p


def _check_value(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    players, p = _rules(problem)
    if "schedule" in document:
        try:
            schedule = read_schedule(document["schedule"])
        except LimitError:
            raise
        except InputError as error:
            claims.test(False, "the schedule is well formed", str(error))
            return
        games = problem["games"].whole(0)
        fits = schedule.players <= players and schedule.games <= games
        claims.test(
            fits, f"every path ends in a champion of {players} players within {games} games"
        )
        if problem.get("fixed", False).flag():
            _check_fixed(schedule, document["pairings"], claims)
        _check_exact(document, chance_of(schedule, players, p), claims)
    elif problem.get("format", "").text() == "knockout" and "stderr" not in document:
        _check_exact(document, _knockout(players, p), claims)
    elif "stderr" in document:
        _check_simulated(document, "estimate" if "estimate" in document else "value", "it", claims)
        claims.skip("the simulated chance itself")
    else:
        claims.skip("the value: no schedule was saved")


def _check_exact(document: Node, chance: Fraction, claims: Claims) -> None:
    right = isclose(document["value"].number(), chance, abs_tol=_CLOSE)
    if "exact" in document:
        right = right and document["exact"].text() == str(chance)
    spelt = str(chance) if chance.denominator < 10**15 else f"{float(chance):.12f}"
    claims.test(right, "the value is the chance of crowning the best player", f"that is {spelt}")


def _check_fixed(schedule: Schedule, pairings: Node, claims: Claims) -> None:
    reached, follows = {0}, True
    for pairing in pairings.items():
        pair = {player.whole() for player in pairing.items(2)}
        steps = [schedule.steps[index] for index in reached]
        games = [step for step in steps if isinstance(step, Game) and set(step.pair) == pair]
        follows = follows and len(games) == len(steps)
        reached = {child for game in games for child in game.then}
    ends = not any(isinstance(schedule.steps[index], Game) for index in reached)
    claims.test(follows and ends, "the schedule plays the listed pairings, whatever the results")


def _check_bounds(document: Node, claims: Claims) -> None:
    value, lower, upper = (document[key].number() for key in ("value", "lower", "upper"))
    ordered = isclose(value, lower, abs_tol=_CLOSE) and lower <= upper <= 1
    claims.test(ordered, "the lower bound is the value, and the upper one is no less")
    if "estimate" in document:
        claims.test(lower <= document["estimate"].number(), "the value is within the estimate")
    if document["status"].text("optimal", "bounded") == "optimal":
        claims.test(lower == upper, "the bounds meet, as optimal says")
    claims.skip("the upper bound: that no schedule does better")


def _knockout(players: int, p: Fraction) -> Fraction:
    """Pair the queue off from the front, winners to the back, adding up each seat's chance."""
    queue = [Fraction(1, players)] * players
    for match in range(players - 1):
        queue.append(p * (queue[2 * match] + queue[2 * match + 1]))
    return queue[-1]


def _check_simulated(rating: Node, key: str, name: str, claims: Claims) -> None:
    value, stderr, trials = (
        rating[key].number(),
        rating["stderr"].number(),
        rating["trials"].whole(0, 1e15),
    )
    if trials:
        fits = 0 <= value <= 1 and isclose(value * trials, round(value * trials), abs_tol=1e-6)
        fits = fits and isclose(stderr, sqrt(value * (1 - value) / trials), abs_tol=_CLOSE)
        claims.test(
            fits, f"{name} has the value and standard error of a count in {trials:,} trials"
        )


def _check_comparison(document: Node, claims: Claims) -> None:
    problem = document["problem"]
    players, p = _rules(problem)
    plain = (
        problem["model"].text() == "constant"
        and "true_p" not in problem
        and "true_model" not in problem
    )
    for rating in document["formats"].items():
        name, value = rating["name"].text(), rating["value"].number()
        _check_simulated(rating, "value", name, claims)
        if "games" in problem:
            claims.test(
                rating["games"].whole() <= problem["games"].whole(), f"{name} is within budget"
            )
        else:
            claims.test(value >= problem["target"].number(), f"{name} reaches the target")
        if name == "knockout" and plain:
            exact, trials = float(_knockout(players, p)), rating["trials"].whole(1, 1e15)
            near = abs(value - exact) <= 6 * sqrt(exact * (1 - exact) / trials) + 6 / trials
            claims.test(near, "knockout is near its exact chance", f"that is {exact:.4f}")
    claims.skip("the chances themselves: run compare again with the same seed")


def _check_event(document: Node, claims: Claims) -> None:
    names = [name.text() for name in document["names"].items()]
    playing, played, fault = set(names), 0, ""
    claims.test(len(playing) == len(names) > 0, "the names are all different")
    for line in document["history"].items():
        if "withdrawn" in line:
            sides = [line["withdrawn"]]
        else:
            sides = line["draw"].items(2) if "draw" in line else [line["winner"], line["loser"]]
        named = {side.text() for side in sides}
        if len(named & playing) < len(sides):
            fault = fault or f"not so in {line.place}"
        if len(sides) == 1:
            playing -= named
        played += len(sides) - 1
    claims.test(not fault, "every game is between two players who were in the event", fault)
    games = document["games"].whole(0)
    claims.test(played <= games, f"at most {games:,} games were played", f"there are {played:,}")
    claims.skip("that the games went as recorded")
