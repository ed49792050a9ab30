"""Bounds on the shares of three selfish players on the disc.

The search proposes a certificate, which counts only once the checker has verified it.
"""

from typing import Any, NamedTuple

from outplay.core.search import Deadline, Search, UnfinishedError
from outplay.voronoi._model.points import Points, as_pairs, as_rows
from outplay.voronoi._sequential.refinement import Turns
from outplay.voronoi._whole_board.arena import Arena
from outplay.voronoi._whole_board.securing import Securing

FINEST_WIDTH, _COARSEST_WIDTH = 1e-4, 1e-3


class Enclosure(NamedTuple):
    """Each player's `bounds`, no more than `width` apart, and the `proof` as it is saved."""

    bounds: tuple[tuple[float, float], ...]
    width: float
    proof: dict[str, Any]


def can_enclose(turns: Turns) -> bool:
    return turns.board.disc and turns.players == turns.moves == 3 and turns.rounds == 1


def enclose(
    arena: Arena, line: Points, tolerance: float, search: Search, phase: Deadline
) -> Enclosure | None:
    """None if the `phase` ends first, or if the `line` is not near enough to the best."""
    import msgspec

    from outplay.voronoi._check.three.proof import Proof, find_fault

    width = min(max(tolerance, FINEST_WIDTH), _COARSEST_WIDTH)
    first, second, _ = as_pairs(as_rows(line))
    try:
        saved = {"tolerance": tolerance} | Securing(arena, width, phase).certificate(line)
        proof = msgspec.convert(saved, Proof)
        fault = find_fault(proof, first, second, search, phase)
    except UnfinishedError:
        return None
    return None if fault else Enclosure(proof.bounds, width, saved)
