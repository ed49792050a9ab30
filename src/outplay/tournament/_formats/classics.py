"""The classic formats, played against an oracle. Strengths are random, so seat order is a lot."""

from typing import NamedTuple

import numpy as np

from outplay.core.arrays import Flags, Floats, Ints
from outplay.core.bits import as_word
from outplay.core.jit import inner_kernel, lean_kernel
from outplay.tournament._model.oracle import BEST, USED, Oracle, beats, begin

KNOCKOUT, DOUBLE_ELIMINATION, SWISS, ROUND_ROBIN, GROUPS, HALVING = range(6)


class Format(NamedTuple):
    """One way to run a format within `budget` games."""

    kind: int
    budget: int
    series: Ints  # [rounds left, games left]: the wins that take a knockout match.
    groups: int = 0
    qualifiers: int = 0  # From each group.
    reserved: int = 0  # Games that a Swiss keeps for a play-off.
    carry: bool = False  # Whether halving keeps scores from one phase to the next.


class Scoresheet(NamedTuple):
    """The organiser's papers."""

    seats: Ints
    others: Ints
    score: Floats  # [player]: wins less losses.
    tiebreak: Floats
    log: Ints  # [game, side]
    met: Flags  # [player, player]


def new_scoresheet(players: int, games: int) -> Scoresheet:
    seats, others = np.zeros((2, players), np.int64)
    score, tiebreak = np.zeros((2, players))
    log, met = np.zeros((games, 2), np.int64), np.zeros((players, players), np.bool_)
    return Scoresheet(seats, others, score, tiebreak, log, met)


@inner_kernel
def _rank(seats: Ints, score: Floats) -> None:
    """Shell's sort: highest score first, then lowest number."""
    stride = 1
    while 3 * stride < len(seats):
        stride = 3 * stride + 1
    while stride:
        for index in range(stride, len(seats)):
            player, place = seats[index], index
            while place >= stride:
                other = seats[place - stride]
                if (score[other], player) > (score[player], other):
                    break
                seats[place], place = other, place - stride
            seats[place] = player
        stride //= 3


@inner_kernel
def _scored_game(oracle: Oracle, score: Floats, a: int, b: int) -> None:
    point = 1 if beats(oracle, a, b) else -1
    score[a] += point
    score[b] -= point


@inner_kernel
def _matches(oracle: Oracle, seats: Ints, matches: int, wins: int) -> int:
    """The last seats play, top against bottom; losers go to the end. Returns how many go on."""
    for match in range(matches):
        upper, lower = len(seats) - 2 * matches + match, len(seats) - 1 - match
        won = lost = 0
        while max(won, lost) < wins:
            if beats(oracle, seats[upper], seats[lower]):
                won += 1
            else:
                lost += 1
        if lost > won:
            seats[upper], seats[lower] = seats[lower], seats[upper]
    return len(seats) - matches


@inner_kernel
def _knockout(oracle: Oracle, seats: Ints, format: Format) -> int:
    """Byes go to the first seats. What a short match saves is spent on later rounds."""
    alive, rounds = len(seats), 0
    while 1 << rounds < alive:
        rounds += 1
    for left in range(rounds, 0, -1):
        wins = format.series[left, format.budget - oracle.trial[USED]]
        alive = _matches(oracle, seats[:alive], alive - (1 << left - 1), wins)
    return int(seats[0])


@inner_kernel
def _double_elimination(oracle: Oracle, seats: Ints) -> int:
    """The seats hold the unbeaten, then those who have lost once."""
    unbeaten, alive, one = len(seats), len(seats), as_word(1)
    while unbeaten > 1:
        dropped, waiting = unbeaten // 2, alive - unbeaten
        unbeaten = _matches(oracle, seats[:unbeaten], dropped, one)
        alive = unbeaten + _matches(oracle, seats[unbeaten:alive], min(dropped, waiting), one)
        while alive - unbeaten > max(unbeaten // 2, 1):
            alive = unbeaten + _matches(oracle, seats[unbeaten:alive], (alive - unbeaten) // 2, one)
    holds = beats(oracle, seats[0], seats[1]) or beats(oracle, seats[0], seats[1])
    return int(seats[0] if holds else seats[1])


@inner_kernel
def _circle(oracle: Oracle, seats: Ints, score: Floats, rounds: int) -> None:
    """Rounds of a round robin, by the circle method."""
    turning = len(seats) - 1 | 1
    for turn in range(rounds):
        if turning < len(seats):
            _scored_game(oracle, score, seats[turn % turning], seats[turning])
        for step in range(1, turning // 2 + 1):
            a, b = (turn + step) % turning, (turn - step) % turning
            _scored_game(oracle, score, seats[a], seats[b])


@inner_kernel
def _play_off(oracle: Oracle, sheet: Scoresheet, budget: int) -> int:
    """Spare games go to the top two, and count towards the score."""
    _rank(sheet.seats, sheet.score)
    a, b = sheet.seats[0], sheet.seats[1]
    while oracle.trial[USED] < budget and abs(sheet.score[a] - sheet.score[b]) < 2 * (
        budget - oracle.trial[USED]
    ):
        _scored_game(oracle, sheet.score, a, b)
    return int(a if sheet.score[a] >= sheet.score[b] else b)


@inner_kernel
def _swiss(oracle: Oracle, sheet: Scoresheet, format: Format) -> int:
    """Like scores meet, with no rematch while one can be avoided. Buchholz breaks ties."""
    seats, boards, games = sheet.seats, len(sheet.seats) // 2, 0
    for turn in range((format.budget - format.reserved) // boards):
        _rank(seats, sheet.score)
        if len(seats) % 2:  # The bye goes round the field.
            for place in range(len(seats) - 1):
                if seats[place] == len(seats) - 1 - turn % len(seats):
                    seats[place], seats[place + 1] = seats[place + 1], seats[place]
        for top in range(0, 2 * boards, 2):
            place = top + 1
            while place < 2 * boards and sheet.met[seats[top], seats[place]]:
                place += 1
            for shifted in range(place if place < 2 * boards else top + 1, top + 1, -1):
                seats[shifted], seats[shifted - 1] = seats[shifted - 1], seats[shifted]
            a, b = seats[top], seats[top + 1]
            _scored_game(oracle, sheet.score, a, b)
            sheet.met[a, b] = sheet.met[b, a] = True
            sheet.log[games, 0], sheet.log[games, 1], games = a, b, games + 1
    for game in range(games):
        a, b = sheet.log[game, 0], sheet.log[game, 1]
        sheet.met[a, b] = sheet.met[b, a] = False
        sheet.tiebreak[a] += sheet.score[b]
        sheet.tiebreak[b] += sheet.score[a]
    for player in range(len(seats)):
        sheet.score[player] += sheet.tiebreak[player] * 2.0**-32
    return _play_off(oracle, sheet, format.budget)


@inner_kernel
def _groups(oracle: Oracle, sheet: Scoresheet, format: Format) -> int:
    players = len(sheet.seats)
    for group in range(format.groups):
        first, end = group * players // format.groups, (group + 1) * players // format.groups
        members = sheet.seats[first:end]
        _circle(oracle, members, sheet.score, len(members) - 1 | 1)
        _rank(members, sheet.score)
        for place in range(format.qualifiers):
            sheet.others[place * format.groups + group] = members[place]
    if format.qualifiers == 2 and format.groups % 2:  # Keep the middle group's two apart.
        middle = format.groups + format.groups // 2
        sheet.others[middle], sheet.others[middle - 1] = (
            sheet.others[middle - 1],
            sheet.others[middle],
        )
    return _knockout(oracle, sheet.others[: format.groups * format.qualifiers], format)


@inner_kernel
def _halving(oracle: Oracle, sheet: Scoresheet, format: Format) -> int:
    """Each phase has an equal share of the games that are left, and keeps the better half."""
    alive = len(sheet.seats)
    while alive > 1:
        phases = 1
        while 1 << phases < alive:
            phases += 1
        share = (format.budget - oracle.trial[USED]) // phases
        for seat in range(alive):
            sheet.score[sheet.seats[seat]] *= 1.0 if format.carry else 2.0**-20
        _circle(oracle, sheet.seats[:alive], sheet.score, max(share // (alive // 2), 1))
        _rank(sheet.seats[:alive], sheet.score)
        alive -= alive // 2
    return int(sheet.seats[0])


@inner_kernel
def _champion(oracle: Oracle, sheet: Scoresheet, format: Format) -> int:
    players = len(sheet.seats)
    for player in range(players):
        sheet.seats[player] = player
        sheet.score[player] = sheet.tiebreak[player] = 0.0
    if format.kind == KNOCKOUT:
        return _knockout(oracle, sheet.seats, format)
    if format.kind == DOUBLE_ELIMINATION:
        return _double_elimination(oracle, sheet.seats)
    if format.kind == SWISS:
        return _swiss(oracle, sheet, format)
    if format.kind == GROUPS:
        return _groups(oracle, sheet, format)
    if format.kind == HALVING:
        return _halving(oracle, sheet, format)
    legs = format.budget // (players * (players - 1) // 2)
    _circle(oracle, sheet.seats, sheet.score, legs * (players - 1 | 1))
    return _play_off(oracle, sheet, format.budget)


@lean_kernel
def run_classic(
    oracle: Oracle, sheet: Scoresheet, format: Format, first: int, outcomes: Ints
) -> None:
    """For each trial from `first`: whether the best player was crowned, and the games used."""
    for index in range(len(outcomes)):
        begin(oracle, first + index)
        outcomes[index, 0] = _champion(oracle, sheet, format) == oracle.trial[BEST]
        outcomes[index, 1] = oracle.trial[USED]
