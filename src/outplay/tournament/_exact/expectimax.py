"""The search over all adaptive schedules: depth first, memoised, with a bound that prunes.

The value of a position is the weight (see `subset_dp.py`) that the best schedule wins from it.
Weights are whole numbers, so floats hold them exactly while they stay below 2**53.

The bound packs spheres. With r games left a schedule has 2**r endings, and each crowns one
player. Whoever is the best, no game goes a given way with chance above p, so the endings
that crown them are worth at most the likeliest runs of r tosses of a p-coin. The bound hands
out the 2**r endings greedily on those terms. When it hands them all to two players it is
attained, by letting those two play every game; so the last game never needs a search.
"""

from math import comb
from typing import Any, NamedTuple

import numpy as np

from outplay.core.arrays import Array, Floats, Ints
from outplay.core.bits import as_word
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.tournament._exact.canonical_form import canonical, key_of, label_bits, play, scramble
from outplay.tournament._exact.subset_dp import (
    Tables,
    compare_pairs,
    new_tables,
    set_likelihoods,
    weigh,
)
from outplay.tournament._exact.transposition_table import Memo, probe, store

_PACKED_GAMES = 6  # With more games left, the bound is too loose to repay its cost.
_SHUFFLED_GAMES = 6

_MOVE = np.dtype(
    [("a", "i4"), ("b", "i4"), ("rank", "f8"), ("value", "f8", 2), ("solved", "u1", 2)], align=True
)
_FRAME = np.dtype(
    [(name, "i8") for name in ("moves", "move", "side", "high", "low")]
    + [(name, "f8") for name in ("best", "scale")]
)


class Problem(NamedTuple):
    players: int
    bits_per_label: int
    right: float
    wrong: float
    run: Floats  # [r, k]: the weight of one run of r games with k upsets.
    runs: Floats  # [r, k]: how many such runs there are.


class Stack(NamedTuple):
    """One thread's path from the root. Side 0 of a move is a win for `a`, side 1 for `b`."""

    positions: Ints
    frames: Array
    moves: Array  # [depth, move]: a side's value is an upper bound until it is solved.
    sides: Floats  # [side, x]: the players' weights after a move.
    opening: Floats  # [x]: the players' weights at the root.
    shortlist: Ints  # [move, side]
    upsets: Ints
    labels: Ints
    tables: Tables


def new_problem(players: int, games: int, right: float, wrong: float) -> Problem:
    run, runs = np.zeros((2, games + 1, games + 2))
    for left in range(games + 1):
        run[left, : left + 1] = [right ** (left - k) * wrong**k for k in range(left + 1)]
        runs[left, : left + 1] = [float(comb(left, k)) for k in range(left + 1)]
    return Problem(players, label_bits(players), right, wrong, run, runs)


def new_stack(players: int, games: int) -> Stack:
    return Stack(
        positions=np.zeros((games + 2, min(games, comb(players, 2)) + 2), np.int64),
        frames=np.zeros(games + 2, _FRAME),
        moves=np.zeros((games + 2, comb(players, 2) + 1), _MOVE),
        sides=np.zeros((2, players)),
        opening=np.zeros(players),
        shortlist=np.zeros((comb(players, 2), 2), np.int64),
        upsets=np.zeros(players + 1, np.int64),
        labels=np.zeros((2, players), np.int64),
        tables=new_tables(players),
    )


@inner_kernel
def packing(problem: Problem, weights: Floats, left: int, upsets: Ints) -> tuple[float, bool]:
    """The bound, and whether it is attained. Sorts `weights`."""
    for index in range(1, problem.players):
        weight, place = weights[index], index
        while place and weights[place - 1] < weight:
            weights[place] = weights[place - 1]
            place -= 1
        weights[place] = weight
    endings, total, crowned = 2.0**left, 0.0, 0
    upsets[0] = 0
    while endings > 0:
        worth, taker = 0.0, 0
        for player in range(min(crowned + 1, problem.players)):
            offer = weights[player] * problem.run[left, upsets[player]]
            if offer > worth:
                worth, taker = offer, player
        if worth == 0:
            break
        taken = min(problem.runs[left, upsets[taker]], endings)
        total, endings = total + taken * worth, endings - taken
        upsets[taker] += 1
        if taker == crowned:
            crowned += 1
            upsets[crowned] = 0
    return total, crowned <= 2


@inner_kernel
def _stronger(tables: Tables, known: int, best: int, a: int, b: int) -> float:
    """The weight of the orders that `best` heads and in which a is stronger than b."""
    if best == b:
        return 0.0
    return float(tables.best[best] if best == a else tables.above[min(best, known), a, b])


@inner_kernel
def _last_rival(players: int, known: int, a: int) -> int:
    """Fresh players are all alike, so only the first two ever need to be tried."""
    return min(players - 1, max(known, a + 1))


@inner_kernel
def _last_two_games(problem: Problem, position: Ints, tables: Tables) -> tuple[float, int]:
    """The value with two games left, and the number of players known."""
    players, right, wrong = problem.players, problem.right, problem.wrong
    known = set_likelihoods(position, right, wrong, tables)
    weigh(players, known, tables)
    first = second = 0.0
    for player in range(players):
        weight = tables.best[player]
        first, second = max(first, weight), max(second, min(first, weight))
    floor = second * wrong / right  # No lighter player can be one of the top two after a game.
    compare_pairs(players, known, floor, tables)
    value = 0.0
    for a in range(min(known + 1, players)):
        for b in range(a + 1, _last_rival(players, known, a) + 1):
            won_first = won_second = lost_first = lost_second = 0.0
            for best in range(min(known + 4, players)):
                weight = tables.best[best]
                if weight >= floor:
                    edge = (right - wrong) * _stronger(tables, known, best, a, b)
                    won, lost = wrong * weight + edge, right * weight - edge
                    won_second = max(won_second, min(won_first, won))
                    lost_second = max(lost_second, min(lost_first, lost))
                    won_first, lost_first = max(won_first, won), max(lost_first, lost)
            if_won = right * won_first + max(wrong * won_first, right * won_second)
            if_lost = right * lost_first + max(wrong * lost_first, right * lost_second)
            value = max(value, if_won + if_lost)
    return value, known


@inner_kernel
def _open(problem: Problem, stack: Stack, depth: int, left: int, salt: int) -> int:
    """List a position's moves with their bounds, likeliest first. Returns the players known."""
    players, right, wrong, tables = problem.players, problem.right, problem.wrong, stack.tables
    known = set_likelihoods(stack.positions[depth], right, wrong, tables)
    weigh(players, known, tables)
    compare_pairs(players, known, 0.0, tables)
    frame, moves = stack.frames[depth], stack.moves[depth]
    frame["moves"] = frame["move"] = 0
    frame["best"] = 0.0
    move = moves[len(moves) - 1]
    for a in range(min(known + 1, players)):
        for b in range(a + 1, _last_rival(players, known, a) + 1):
            for best in range(players):
                edge = (right - wrong) * _stronger(tables, known, best, a, b)
                stack.sides[0, best] = wrong * tables.best[best] + edge
                stack.sides[1, best] = right * tables.best[best] - edge
            move["a"], move["b"] = a, b
            move["rank"] = tables.best[a] * tables.best[b]
            if salt and left > _SHUFFLED_GAMES:  # Threads part ways, and meet in the memo.
                move["rank"] = scramble(scramble(salt + frame["low"]) + frame["moves"])
            for side in range(2):
                bound, attained = np.inf, False
                if left - 1 <= _PACKED_GAMES or players == 2:
                    bound, attained = packing(problem, stack.sides[side], left - 1, stack.upsets)
                move["value"][side], move["solved"][side] = bound, attained
            if move["solved"][0] and move["solved"][1]:
                frame["best"] = max(frame["best"], move["value"][0] + move["value"][1])
            place = frame["moves"]
            while place and moves[place - 1]["rank"] < move["rank"]:
                moves[place] = moves[place - 1]
                place -= 1
            moves[place] = move
            frame["moves"] += 1
    return known


@inner_kernel
def _advance(frame: Any, moves: Array, at_root: bool, slack: float) -> bool:
    """Step to the next side that must be solved. False when the position's value is known."""
    while frame["move"] < frame["moves"]:
        move = moves[frame["move"]]
        bound = move["value"][0] + move["value"][1]
        if bound > frame["best"] or (at_root and bound >= frame["best"] - slack):
            if not (move["solved"][0] and move["solved"][1]):
                frame["side"] = 1 if move["solved"][0] else 0
                return True
            frame["best"] = max(frame["best"], bound)
        frame["move"] += 1
    return False


@inner_kernel
def _shortlist(stack: Stack, slack: float) -> int:
    count, frame = 0, stack.frames[0]
    for index in range(frame["moves"]):
        move = stack.moves[0, index]
        if move["value"][0] + move["value"][1] >= frame["best"] - slack:
            stack.shortlist[count, 0], stack.shortlist[count, 1] = move["a"], move["b"]
            count += 1
    return count


@lean_kernel
def explore(
    problem: Problem,
    stack: Stack,
    memo: Memo,
    left: int,
    error: float,
    salt: int,
    effort: int,
    room: int,
) -> tuple[int, float, int]:
    """Solve `stack.positions[0]`, and shortlist the moves within `error` of the best.

    `error` is a share of the position's weight.
    Gives up after about `effort` steps or `room` new rows of the memo; the next call finds
    its way back through the memo. Returns the length of the shortlist (0 if it gave up),
    the value, and the rows that it added.
    """
    depth = added = as_word(0)
    known = _open(problem, stack, depth, left, salt)
    slack = 0.0
    for player in range(problem.players):
        stack.opening[player] = stack.tables.best[player]
        slack += error * stack.opening[player]
    while True:
        frame = stack.frames[depth]
        if _advance(frame, stack.moves[depth], depth == 0, slack):
            move, side = stack.moves[depth, frame["move"]], frame["side"]
            winner, loser = (move["b"], move["a"]) if side else (move["a"], move["b"])
            position, child = stack.positions[depth + 1], stack.frames[depth + 1]
            undid = play(stack.positions[depth], as_word(winner), as_word(loser), position)
            frame["scale"] = problem.right * problem.wrong if undid else 1.0
            canonical(position, stack.labels)
            high, low = key_of(position, left - depth - 1, problem.bits_per_label)
            value = probe(memo, high, low)
            if value == 0 and frame["scale"] > 0:
                if added >= room or (effort < 0 and added):
                    return 0, 0.0, added
                if left - depth - 1 > 2:
                    depth += 1
                    child["high"], child["low"] = high, low
                    known = _open(problem, stack, depth, left - depth, salt)
                    effort -= (known * known << known) + 4000
                    continue
                value, known = _last_two_games(problem, position, stack.tables)
                store(memo, high, low, value)
                effort, added = effort - (known * known << known), added + 1
        elif depth == 0:
            return _shortlist(stack, slack), frame["best"], added
        else:
            value = frame["best"]
            store(memo, frame["high"], frame["low"], value)
            depth, added = depth - 1, added + 1
            frame = stack.frames[depth]
        move = stack.moves[depth, frame["move"]]
        move["value"][frame["side"]] = value * frame["scale"]
        move["solved"][frame["side"]] = True
