"""The chance of crowning the best player, by other methods than those of the searches."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import TypeAlias

from outplay.tournament._model.limits import LINKED, POSITIONS
from outplay.tournament._model.schedule import Game, Schedule, forward_order

Scores: TypeAlias = frozenset[tuple[tuple[int, int], int]]
"""For each pair in which one is ahead: that player and the other, and the lead."""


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


def knockout_chance(players: int, p: Fraction) -> Fraction:
    """Pair the queue off from the front, winners to the back, adding up each seat's chance."""
    queue = [Fraction(1, players)] * players
    for match in range(players - 1):
        queue.append(p * (queue[2 * match] + queue[2 * match + 1]))
    return queue[-1]
