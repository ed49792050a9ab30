"""Every entry against every other.

One entry meets a block of opponents at a time, a castle at a time. The margins are as narrow
as the worths allow, so that one vector instruction serves up to 32 matches, and each match is
played once for both sides.
"""

from collections.abc import Sequence

import numpy as np

from outplay.core.arrays import Array
from outplay.core.jit import kernel
from outplay.core.search import Deadline, UnfinishedError

_BLOCK = 4096
_CASTLES_AT_A_TIME = 2 * 10**9


def round_robin(
    deployments: Array, worths: Sequence[int], deadline: Deadline | None = None
) -> tuple[Array, Array]:
    """Each entry's wins and losses. Raises `UnfinishedError` if the deadline comes first."""
    entries = len(deployments)
    sent, points = _narrowed(deployments, worths)
    wins, losses = np.zeros(entries, np.int32), np.zeros(entries, np.int32)
    margins = np.empty(_BLOCK, sent.dtype)
    stride = max(1, _CASTLES_AT_A_TIME // deployments.size)
    for first in range(0, entries, stride):
        if deadline is not None and deadline.over:
            raise UnfinishedError
        _play(sent, points, first, min(first + stride, entries), margins, wins, losses)
    return wins, losses


def outcomes(ours: Array, theirs: Array, worths: Sequence[int]) -> Array:
    """1, 0 or -1 for each of `ours` (rows) against each of `theirs` (columns)."""
    sent, points = _narrowed(np.concatenate((ours, theirs)), worths)
    table = np.empty((len(ours), len(theirs)), np.int8)
    _tabulate(sent, points, np.empty(len(theirs), sent.dtype), table)
    return table


def results_against(ours: Sequence[int], theirs: Array, worths: Sequence[int]) -> Array:
    """1, 0 or -1 for our match with each of `theirs`. It needs no compiling."""
    return np.asarray(np.sign(np.sign(np.asarray(ours) - theirs) @ np.array(worths)))


def record_of(results: Array) -> tuple[int, int, int]:
    """The wins, ties and losses among such results."""
    losses, ties, wins = np.bincount(results + 1, minlength=3).tolist()
    return wins, ties, losses


def rank_among(results: Array, net_wins: Array) -> int:
    """A newcomer's rank, once its `results` count in the others' wins minus losses."""
    return 1 + int((net_wins - results > results.sum()).sum())


def narrowest(largest: int) -> type[np.signedinteger]:
    """An integer type that holds everything from -`largest` to `largest`."""
    return np.int8 if largest < 2**7 else np.int16 if largest < 2**15 else np.int64


def _narrowed(deployments: Array, worths: Sequence[int]) -> tuple[Array, Array]:
    """`sent[castle, entry]` and the worths, in one type that also holds any margin."""
    kind = narrowest(max(sum(worths), int(deployments.max())))
    return np.ascontiguousarray(deployments.T, kind), np.array(worths, kind)


@kernel
def _meet(sent: Array, worths: Array, entry: int, start: int, margins: Array) -> None:
    """Fill `margins` with the entry's lead over the entries from `start` on."""
    for rival in range(len(margins)):
        margins[rival] = 0
    for castle in range(len(worths)):
        ours, worth, theirs = sent[castle, entry], worths[castle], sent[castle, start:]
        for rival in range(len(margins)):
            won = worth if ours > theirs[rival] else 0
            margins[rival] += won - (worth if ours < theirs[rival] else 0)


@kernel
def _play(
    sent: Array, worths: Array, first: int, last: int, block: Array, wins: Array, losses: Array
) -> None:
    """Play the entries from `first` to `last` against all that come after them."""
    entries = sent.shape[1]
    for edge in range(first, entries, len(block)):
        end = min(edge + len(block), entries)
        for entry in range(first, min(last, end)):
            start = max(edge, entry + 1)
            margins, rival_wins, rival_losses = block[: end - start], wins[start:], losses[start:]
            _meet(sent, worths, entry, start, margins)
            won = lost = np.int32(0)
            for rival in range(len(margins)):
                ahead, behind = margins[rival] > 0, margins[rival] < 0
                won, lost = np.int32(won + ahead), np.int32(lost + behind)
                rival_losses[rival] += ahead
                rival_wins[rival] += behind
            wins[entry] += won
            losses[entry] += lost


@kernel
def _tabulate(sent: Array, worths: Array, margins: Array, table: Array) -> None:
    for entry in range(len(table)):
        _meet(sent, worths, entry, len(table), margins)
        for rival in range(len(margins)):
            table[entry, rival] = (margins[rival] > 0) - (margins[rival] < 0)
