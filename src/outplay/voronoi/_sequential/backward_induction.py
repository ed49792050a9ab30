"""Backward induction over a finite set of candidates, one layer of positions at a time.

Position number k of a layer is a list of candidates, the latest first. When each player moves
once, those still to move care only which candidates are taken, so the positions are the sets,
in rising order and numbered by the combinatorial number system. With several rounds they are
all sequences, numbered as digits. Either way, only the first entry changes from one position
to the next, for a run that shares the rest.

Nearly all the work is in the last move. There, each candidate's share against the shared rest
is found once for the run. It bounds its share in each position of the run, since one more rival
can only take from it. Positions that a symmetry maps to an earlier one are copied from that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats, Ints
from outplay.core.jit import inlined_kernel, lean_kernel
from outplay.voronoi._geometry.clipping import site_area
from outplay.voronoi._model.points import Points

Moves = NDArray[np.int16]

TIE = 1e-10
"""Shares this near count as equal."""


class Game(NamedTuple):
    """Move m of the whole game is made by player `m % players`. The first are `placed`."""

    path: Points
    disc: bool
    area: float
    candidates: Points
    placed: Points
    players: int
    length: int  # Moves in the whole game.
    sets: bool
    choose: Ints  # choose[n, k] is the binomial coefficient.
    symmetries: Ints


class Workspace(NamedTuple):
    """Scratch space."""

    sites: Points
    work: Points
    position: Ints
    image: Ints
    shares: Floats
    bounds: Floats
    ranked: Ints


class Layer(NamedTuple):
    """How play goes on from position k: any of the rows `lines[starts[k]:starts[k + 1]]`."""

    starts: Ints
    lines: Moves


@lean_kernel
def _number_of(game: Game, position: Ints, depth: int) -> int:
    """The number of the first `depth` entries of `position`. A set is sorted on the way."""
    number = 0
    if not game.sets:
        for index in range(depth - 1, -1, -1):
            number = number * len(game.candidates) + position[index]
        return number
    for index in range(1, depth):
        while index and position[index - 1] > position[index]:
            position[index - 1], position[index] = position[index], position[index - 1]
            index -= 1
    for index in range(depth):
        number += game.choose[position[index], index + 1]
    return number


@inlined_kernel
def _set_up(game: Game, number: int, depth: int, space: Workspace) -> bool:
    """Put position `number` in the workspace. False if it uses a candidate twice."""
    position, count = space.position, len(game.candidates)
    for index in range(depth):
        if game.sets:
            size, low, high = depth - index, 0, count
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if game.choose[middle, size] <= number else (low, middle)
            position[size - 1], number = low, number - game.choose[low, size]
        else:
            number, position[index] = divmod(number, count)
    for index in range(depth):
        space.sites[len(game.placed) + depth - 1 - index] = game.candidates[position[index]]
        if _taken(position, index + 1, depth, position[index]):
            return False
    return True


@inlined_kernel
def _taken(position: Ints, first: int, stop: int, candidate: int) -> bool:
    found = False
    for index in range(first, stop):
        found |= position[index] == candidate
    return found


@lean_kernel
def payoff(game: Game, space: Workspace, move: int) -> float:
    """The share of the player of `move`, in the finished game that is in the workspace."""
    area, count = 0.0, game.length
    for own in range(move % game.players, count, game.players):
        site = space.sites[own]
        space.sites[own] = space.sites[count - 1]
        won = site_area(game.path, game.disc, site, space.sites, count - 1, space.work)
        space.sites[own], sharing = site, 1
        for other in range(len(game.placed) if own < len(game.placed) else 0):
            sharing += other != own and game.placed[other] == site
        area += won / sharing
    return area / game.area


@inlined_kernel
def _image_number(game: Game, space: Workspace, depth: int, symmetry: int) -> int:
    for index in range(depth):
        space.image[index] = game.symmetries[symmetry, space.position[index]]
    return _number_of(game, space.image, depth)


@inlined_kernel
def _rank_candidates(game: Game, space: Workspace, depth: int) -> None:
    """Bound each last move's share by leaving out the move before it, and sort by that."""
    last = game.length - 1
    for candidate in range(len(game.candidates)):
        bound = np.inf
        if depth and game.players > 1:
            previous = space.sites[last - 1]
            space.sites[last - 1] = space.sites[last] = game.candidates[candidate]
            bound = payoff(game, space, last)  # A site takes nothing from its twin.
            space.sites[last - 1] = previous
        space.bounds[candidate], rank = bound, candidate
        while rank and space.bounds[space.ranked[rank - 1]] < bound:
            space.ranked[rank], rank = space.ranked[rank - 1], rank - 1
        space.ranked[rank] = candidate


@inlined_kernel
def _score_last_moves(game: Game, space: Workspace, depth: int) -> tuple[float, int]:
    """The best share, and how many of the ranked candidates had to be scored to know it."""
    best, last = -1.0, game.length - 1
    for rank in range(len(game.candidates)):
        candidate = space.ranked[rank]
        if space.bounds[candidate] < best - 2 * TIE:
            return best, rank
        space.shares[rank] = -np.inf
        if not _taken(space.position, 0, depth, candidate):
            space.sites[last] = game.candidates[candidate]
            space.shares[rank] = payoff(game, space, last)
            best = max(best, space.shares[rank])
    return best, len(game.candidates)


@lean_kernel
def last_moves(game: Game, begin: int, stop: int, space: Workspace, found: Ints) -> tuple[int, int]:
    """List best last moves, as `position * candidates + move`, until `stop` or a full `found`.

    Gives the next position and the length of the list.
    """
    depth, count = game.length - len(game.placed) - 1, len(game.candidates)
    listed, run = 0, -1
    for number in range(begin, stop):
        wanted = _set_up(game, number, depth, space)
        for symmetry in range(1, len(game.symmetries)):
            wanted = wanted and _image_number(game, space, depth, symmetry) >= number
        if not wanted:
            continue
        if listed + count * len(game.symmetries) > len(found):
            return number, listed
        if run != (number - space.position[0] if depth else 0):
            run = number - space.position[0] if depth else 0
            _rank_candidates(game, space, depth)
        best, scored = _score_last_moves(game, space, depth)
        for symmetry in range(len(game.symmetries)):
            image = _image_number(game, space, depth, symmetry)
            for rank in range(scored if symmetry == 0 or image != number else 0):
                if space.shares[rank] >= best - TIE:
                    found[listed] = image * count + game.symmetries[symmetry, space.ranked[rank]]
                    listed += 1
    return stop, listed


@inlined_kernel
def _value_moves(
    game: Game, number: int, depth: int, later: Layer, pessimistic: bool, space: Workspace
) -> float:
    """Put in `space.shares` what each move from a position is worth to its player; give the best.

    That is the least over the lines that may follow, or over just the first unless `pessimistic`.
    `space.ranked` gets the number of the position that each move leads to.
    """
    move, best, legal = len(game.placed) + depth, -np.inf, _set_up(game, number, depth, space)
    for candidate in range(len(game.candidates)):
        space.shares[candidate] = -np.inf
        if not legal or _taken(space.position, 0, depth, candidate):
            continue
        space.image[0], space.sites[move], worst = candidate, game.candidates[candidate], np.inf
        for index in range(depth):
            space.image[index + 1] = space.position[index]
        space.ranked[candidate] = child = _number_of(game, space.image, depth + 1)
        first = later.starts[child]
        for line in range(first, later.starts[child + 1] if pessimistic else first + 1):
            for step in range(later.lines.shape[1]):
                space.sites[move + 1 + step] = game.candidates[later.lines[line, step]]
            worst = min(worst, payoff(game, space, move))
        space.shares[candidate], best = worst, max(best, worst)
    return best


@lean_kernel
def back_up(
    game: Game, begin: int, stop: int, later: Layer, pessimistic: bool, space: Workspace, out: Layer
) -> tuple[int, int]:
    """Solve positions of the layer before `later`, until `stop` or a full `out.lines`.

    Gives the next position and the lines written. `out.starts` gets each position's count.
    """
    depth, written = game.length - len(game.placed) - out.lines.shape[1], 0
    for number in range(begin, stop):
        best, before = _value_moves(game, number, depth, later, pessimistic, space), written
        for candidate in range(len(game.candidates) if best >= 0 else 0):
            if space.shares[candidate] < best - TIE or (written > before and not pessimistic):
                continue
            child = space.ranked[candidate]
            first = later.starts[child]
            for line in range(first, later.starts[child + 1] if pessimistic else first + 1):
                if written == len(out.lines):
                    return number, before
                out.lines[written, 0] = candidate
                for step in range(later.lines.shape[1]):
                    out.lines[written, step + 1] = later.lines[line, step]
                written += 1
        out.starts[number] = written - before
    return stop, written
