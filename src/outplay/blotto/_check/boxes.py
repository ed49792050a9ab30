"""Every deployment that wins more than a bar, by replaying a tree of boxes.

The tree only says where to cut, and both parts of each cut are visited, so no tree can hide a
deployment. A leaf that the bound does not close is cut further.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from outplay.blotto._check.box_bound import Game, Room, narrow, room_for, score_at
from outplay.core.arrays import Array
from outplay.core.bits import as_word
from outplay.core.jit import inner_kernel, kernel, lean_kernel
from outplay.core.search import Deadline, Search, UnfinishedError

QUICK_SECONDS = 5
"""How long to go on with boxes of our own, once they outnumber the tree's."""

_WORK_AT_A_TIME = 2 * 10**7
_WORTH_NARROWING_AGAIN = 3
_OWN = -1


def winning_more(
    search: Search,
    soldiers: int,
    worths: Sequence[int],
    theirs: Array,
    weights: Array,
    bar: Fraction,
    tree: Array,
    ends: Array,
) -> Iterator[tuple[int, ...]]:
    """All that score over `bar` halves; others too, only if the `weights` must be rounded.

    Raises `UnfinishedError` if time runs out.
    """
    if bar >= 2 * sum(weights.tolist()):
        return
    game = _game(soldiers, worths, theirs, weights, max(bar, Fraction(-1)))
    highest = (game.counts <= soldiers).sum(axis=1) - 1
    pieces = deque([(np.array([[0 * highest, highest]], np.int32), np.zeros(1, np.int64))])
    batch = 1 + _WORK_AT_A_TIME // (len(worths) * (len(theirs) + game.counts.shape[1] + 300))
    quick, replayed, own = search.within(QUICK_SECONDS), 0, 0

    def visit(piece: tuple[Array, Array], _: Deadline) -> tuple[Array, Array, Array, int, int]:
        boxes, nodes = (np.resize(each, (len(each) + batch, *each.shape[1:])) for each in piece)
        points = np.empty((batch, len(worths)), np.int32)
        depth, found, replayed, own = _walk(
            game, tree, ends, boxes, nodes, len(piece[1]), points, room_for(game)
        )
        return boxes[:depth], nodes[:depth], points[:found], replayed, own

    for _, (boxes, nodes, points, *visited) in search.map(visit, pieces, local=True):
        pieces.extendleft((boxes[at::2], nodes[at::2]) for at in range(min(len(nodes), 2)))
        for levels in points:
            least, beyond = (game.counts[range(len(worths)), levels + up] for up in (0, 1))
            yield from _between(least.tolist(), (beyond - 1).tolist(), soldiers)
        replayed, own = replayed + visited[0], own + visited[1]
        search.report(done=replayed / len(tree), note=f"{replayed + own:,} boxes checked")
        if own > len(tree) and quick.over:
            break
    if pieces or search.running:
        raise UnfinishedError


def _game(
    soldiers: int, worths: Sequence[int], theirs: Array, weights: Array, bar: Fraction
) -> Game:
    """Weights that are too large, or not whole, are rounded up, which can only raise a score."""
    distinct, which = np.unique(weights, return_inverse=True)
    total = Fraction(sum(weights.tolist()))

    def times(scale: Fraction) -> Array:
        return np.array([math.ceil(Fraction(w) * scale) for w in distinct.tolist()])[which]

    exact = weights.dtype.kind != "f" and total <= 2**61
    scale, fine = Fraction(1) if exact else 2**60 / total, 2**50 / total
    # Scores are whole if the weights are, so one over the bar is at least the next whole number.
    least = bar if weights.dtype.kind == "f" else Fraction(math.floor(bar) + 1)
    counted = (weights > 0) & (np.array(worths) > 0)[:, None]
    sent = np.where(counted, np.minimum(theirs.T, soldiers + 1), soldiers + 1)
    ladders = [np.unique(np.concatenate(([0, soldiers + 1], each, each + 1))) for each in sent]
    counts = np.full((len(worths), 1 + max(map(len, ladders))), soldiers + 1)
    for row, ladder in zip(counts, ladders, strict=True):
        row[: len(ladder)] = np.minimum(ladder, soldiers + 1)
    levels = [ladder.searchsorted(each) for ladder, each in zip(ladders, sent, strict=True)]
    return Game(
        soldiers,
        np.array(worths, np.int32 if sum(worths) < 2**30 else np.int64),
        counts,
        np.array(levels, np.int32),
        times(scale),
        times(fine),
        math.floor(bar * scale),
        math.ceil(least * fine),
        1 + (sum(worths) >> 19),
    )


def _between(least: list[int], most: list[int], soldiers: int) -> Iterator[tuple[int, ...]]:
    """The deployments of the whole army within these counts."""
    if not least:
        yield ()
        return
    first, last = max(least[0], soldiers - sum(most[1:])), min(most[0], soldiers - sum(least[1:]))
    for count in range(first, last + 1):
        for rest in _between(least[1:], most[1:], soldiers - count):
            yield (count, *rest)


@kernel
def subtree_ends(tree: Array) -> Array:
    """Where each node's subtree ends: past the end of a tree that lacks a branch."""
    size = len(tree)
    ends = np.full(size + 2, size + 1, np.int32)
    for node in range(size - 1, -1, -1):
        ends[node] = ends[ends[node + 1]] if tree[node] else node + 1
    return ends


@lean_kernel
def _walk(
    game: Game,
    tree: Array,
    ends: Array,
    boxes: Array,
    nodes: Array,
    depth: int,
    points: Array,
    room: Room,
) -> tuple[int, int, int, int]:
    """Visit some boxes from the top of a stack.

    Returns its depth, the `points` found over the bar, and the cuts' parts: the tree's, and ours.
    """
    castles, found, replayed, own = len(game.worths), 0, 0, 0
    for _ in range(len(points)):
        if depth == 0:
            break
        low, high, node = boxes[depth - 1, 0], boxes[depth - 1, 1], nodes[depth - 1]
        spare = _afford(game, low, high)
        if spare < 0 or score_at(game, high, game.weights, room.best) <= game.bar:
            depth -= 1
            continue
        if _widest(game, low, high) < 0:
            for castle in range(castles):
                points[found, castle] = low[castle]
            found, depth = found + 1, depth - 1
            continue
        dropped, leaf = narrow(game, low, high, spare, room), node == _OWN or tree[node] == 0
        if dropped < 0:
            depth -= 1
        if dropped < 0 or dropped > (0 if leaf else _WORTH_NARROWING_AGAIN):
            continue
        if leaf:
            castle = _widest(game, low, high)
            level = (low[castle] + high[castle] + 1) // 2
            nodes[depth], nodes[depth - 1], own = _OWN, _OWN, own + 2
        else:
            (count, castle), level = divmod(as_word(tree[node]), castles), 0
            while level <= high[castle] and game.counts[castle, level] < count:
                level += 1
            nodes[depth], nodes[depth - 1], replayed = node + 1, ends[node + 1], replayed + 2
            if level <= low[castle]:
                nodes[depth - 1] = node + 1
            if not low[castle] < level <= high[castle]:  # One part is empty.
                continue
        for other in range(castles):
            boxes[depth, 0, other], boxes[depth, 1, other] = low[other], high[other]
        boxes[depth, 0, castle], high[castle] = level, level - 1
        depth += 1
    return depth, found, replayed, own


@inner_kernel
def _afford(game: Game, low: Array, high: Array) -> int:
    """Keep the levels at which the army can be used up; return what the lowest leave, or -1."""
    counts, over, spare = game.counts, -game.soldiers, game.soldiers
    for castle in range(len(low)):
        if low[castle] > high[castle]:
            return -1
        over += counts[castle, high[castle] + 1] - 1
    if over < 0:
        return -1
    for castle in range(len(low)):
        while counts[castle, high[castle] + 1] - counts[castle, low[castle] + 1] > over:
            low[castle] += 1
        spare -= counts[castle, low[castle]]
    if spare < 0:
        return -1
    for castle in range(len(low)):
        while counts[castle, high[castle]] - counts[castle, low[castle]] > spare:
            high[castle] -= 1
    return spare


@inner_kernel
def _widest(game: Game, low: Array, high: Array) -> int:
    """The castle with the widest range of counts; -1 if the box is a single point."""
    widest, most = -1, 0
    for castle in range(len(low)):
        width = game.counts[castle, high[castle]] - game.counts[castle, low[castle]]
        if width > most:
            widest, most = castle, width
    return widest
