"""Positions as the search kernels hold them, and one form for all their relabellings.

A packed position is an array: the number of leads, then one word for each lead.
`canonical` orders the players by colour refinement. It may, rarely, give two forms to one
position, which costs time and nothing else: the key spells the position out in full.
"""

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.bits import as_word
from outplay.core.jit import inner_kernel, kernel, lean_kernel
from outplay.tournament._model.rules import Position

MOST_PLAYERS = 20
MOST_GAMES = 511
_GAME_BITS = 9
_KEY_BITS = 127
_MIXER = 0x2545F4914F6CDD1D
_LOSS_SALT = 0x1B873593CC9E2D51


@kernel(inline="always")
def lead(ahead: int, behind: int, games: int) -> int:
    return ahead << 24 | behind << 16 | games


@inner_kernel
def parts(word: int) -> tuple[int, int, int]:
    return word >> 24, word >> 16 & 0xFF, word & 0xFFFF


def pack(position: Position, packed: Ints) -> None:
    words = [ahead << 24 | behind << 16 | games for ahead, behind, games in position]
    packed[: len(words) + 1] = [len(words), *words]


def unpack(packed: Ints) -> Position:
    words = packed[1 : packed[0] + 1].tolist()
    return tuple((word >> 24, word >> 16 & 0xFF, word & 0xFFFF) for word in words)


def label_bits(players: int) -> int:
    return max(players - 1, 1).bit_length()


def has_keys(players: int, games: int) -> bool:
    """Whether every position of this problem can be packed and spelt in a key."""
    if players > MOST_PLAYERS or games > MOST_GAMES:
        return False
    longest = 0.0
    for leads in range(1, min(games, players * (players - 1) // 2) + 1):
        margin_bits = 1 + 2 * np.log2(games / leads)  # Concave, so even margins are the worst.
        longest = max(longest, leads * (1 + label_bits(players) + margin_bits))
    return 1 + players + longest + _GAME_BITS <= _KEY_BITS


@inner_kernel
def play(position: Ints, winner: int, loser: int, child: Ints) -> bool:
    """Write the position after a game to `child`. True if the game undid an earlier one."""
    count, found, undid = 0, False, False
    for index in range(1, position[0] + 1):
        word = position[index]
        ahead, behind, games = parts(word)
        if ahead == winner and behind == loser:
            word, found = word + 1, True
        elif ahead == loser and behind == winner:
            word, found, undid = word - 1, True, True
            if games == 1:
                continue
        count += 1
        child[count] = word
    if not found:
        count += 1
        child[count] = lead(winner, loser, 1)
    child[0] = count
    return undid


@inner_kernel
def scramble(word: int) -> int:
    word *= _MIXER
    return word ^ word >> 29


@inner_kernel
def _refine(position: Ints, players: int, colours: Ints, before: Ints) -> None:
    """Twice, mix into each player's colour those of their rivals, with the scores."""
    for _ in range(2):
        for player in range(players):
            before[player] = scramble(colours[player])
        for index in range(1, position[0] + 1):
            ahead, behind, games = parts(position[index])
            colours[ahead] += scramble(before[behind] + games)
            colours[behind] += scramble((before[ahead] ^ _LOSS_SALT) + games)


@inner_kernel
def _rank(players: int, present: int, colours: Ints, labels: Ints) -> int:
    """Label the `present` players in order of colour. Returns one who is tied, or -1."""
    tied = -1
    for player in range(players):
        if present >> player & 1:
            below = equal = 0
            for rival in range(players):
                counts = present >> rival & 1
                below += counts & (colours[rival] < colours[player])
                equal += counts & (colours[rival] == colours[player]) & (rival < player)
            labels[player] = below + equal
            if equal and (tied < 0 or colours[player] < colours[tied]):
                tied = player
    return tied


@lean_kernel
def canonical(position: Ints, scratch: Ints) -> None:
    """Relabel in place, so that the involved players come first, and sort the leads."""
    colours, labels = scratch[0], scratch[1]
    players = present = as_word(0)
    for index in range(1, position[0] + 1):
        ahead, behind, _ = parts(position[index])
        present |= 1 << ahead | 1 << behind
        players = max(players, ahead + 1, behind + 1)
        colours[ahead] = colours[behind] = 1
    for attempt in range(players):
        _refine(position, players, colours, labels)
        tied = _rank(players, present, colours, labels)
        if tied < 0:
            break
        if attempt:  # Two more rounds settled nothing: single one out.
            colours[tied] += attempt
    for index in range(1, position[0] + 1):
        ahead, behind, games = parts(position[index])
        word, place = lead(labels[ahead], labels[behind], games), index
        while place > 1 and position[place - 1] > word:
            position[place] = position[place - 1]
            place -= 1
        position[place] = word


@kernel(inline="always")
def _append(high: int, low: int, bits: int, width: int) -> tuple[int, int]:
    carried = low >> (64 - width) & ((1 << width) - 1)
    return high << width | carried, low << width | bits


@inner_kernel
def key_of(position: Ints, left: int, bits_per_label: int) -> tuple[int, int]:
    """A sorted position and the games left, in a prefix code, as two words that are not 0."""
    high, low, last = 0, 1, 0
    for index in range(1, position[0] + 1):
        ahead, behind, games = parts(position[index])
        gamma_width = 1
        while games >> (gamma_width + 1) // 2:
            gamma_width += 2
        bits = (1 << bits_per_label | behind) << gamma_width | games
        high, low = _append(high, low, bits, ahead - last + 1 + bits_per_label + gamma_width)
        last = ahead
    high, low = _append(high, low, left, _GAME_BITS)
    return high | -(1 << 62) << 1, low
