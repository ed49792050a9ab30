"""The placement that leaves the last player least.

Local search finds a placement, and the proved reply to it is an upper bound. The lower bound is
a cover of all placements by boxes, in each of which some mixture of replies takes the share
claimed. Weaker claims are proved first, so that a search that is cut short has one to report.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from outplay.core.arrays import Floats
from outplay.core.search import Deadline, Search
from outplay.voronoi._best_response.branch_and_bound import best_places, rounding
from outplay.voronoi._best_response.rivals import Place, Rivals
from outplay.voronoi._conspiracy.bisection import Goal
from outplay.voronoi._conspiracy.certificate import Attempt, cover_piece, whole_board
from outplay.voronoi._conspiracy.local_search import (
    as_pool,
    descend,
    domain_of,
    random_placements,
    same_placement,
)
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Points, as_complex, as_rows

_STARTS_PER_SITE = 8
_CHEAP_PROOF = 5_000  # After a proof of fewer boxes, the claim is raised further.
_MOST_OTHERS = 12
_MOST_TIES = 60
_TIES_SOUGHT = 1e-4  # At a looser tolerance, the proof does not look for placements that tie.
_LEAST_STALL_WIDTH = 2.0**-27
GRACE_SECONDS = 0.4  # For scoring the best placement once time is up.


class Placement(NamedTuple):
    """Conspirators' `sites`, the best reply's `share`, and a proved bound on it."""

    share: float
    upper: float
    sites: Points


@dataclass
class Minimax:
    """A search in progress. `gap` is how far the next claim is below the best share, as a part."""

    board: Board
    count: int
    tolerance: float
    search: Search
    found: list[Placement] = field(default_factory=list)
    gap: float = 0.5
    lower: float = 0.0
    proof: dict[str, Any] | None = None
    attempt: Attempt | None = None
    boxes: int = 0

    @property
    def best(self) -> Placement:
        return self.found[0]

    def claim(self) -> float:
        return max(self.best.upper - max(self.gap * self.best.upper, 0.99 * self.tolerance), 0.0)

    def explore(self) -> None:
        """Descend from scattered starts, and polish the best few distinct ends."""
        first, *starts = random_placements(self.board, self.count, _STARTS_PER_SITE * self.count)

        def roughly(start: Points, deadline: Deadline) -> tuple[float, Points]:
            return descend(self.board, start, None, 1e-3, deadline)

        ends = [roughly(first, self.search)]
        ends += [end for _, end in self.search.map(roughly, starts, local=True)]
        ends.sort(key=lambda end: (end[0], end[1].tobytes()))
        tried: list[Points] = []
        for share, sites in ends:
            fresh = not any(same_placement(self.board, sites, other) for other in tried)
            if not tried or (fresh and share < 1.01 * ends[0][0] and not self.search.over):
                tried.append(sites)
                self.polish(sites)

    def scored(self, sites: Points) -> tuple[Placement, Floats]:
        """`sites` against the proved reply, and the best replies as hints."""
        deadline = Deadline(GRACE_SECONDS) if self.search.over else self.search
        rivals, maxima, places = best_places(self.board, sites, deadline)
        upper = min(maxima.bound + rounding(self.board), 1.0)
        return Placement(maxima.gain, upper, sites), as_pool(rivals, places)

    def polish(self, sites: Points, hints: Floats | None = None) -> None:
        """Descend to a local optimum and keep it; go on if the descent had missed a reply."""
        for _ in range(4):
            believed, sites = descend(self.board, sites, hints, 1e-13, self.search)
            placement, hints = self.scored(sites)
            self.keep(placement)
            if placement.share < believed + 1e-9 or self.search.over:
                return

    def keep(self, placement: Placement) -> None:
        """Hold on to the distinct placements that are within the tolerance of the best."""
        better = not self.found or placement.upper < self.best.upper - 1e-9
        ranked, self.found = [placement, *self.found] if better else [*self.found, placement], []
        for entry in ranked:
            close = entry.share <= ranked[0].share + min(self.tolerance, 1e-6)
            known = any(
                same_placement(self.board, entry.sites, other.sites) for other in self.found
            )
            if close and not known and len(self.found) <= _MOST_OTHERS:
                self.found.append(entry)

    def prove(self) -> None:
        """Raise the lower bound until it meets the upper, time runs out, or a proof fails."""
        while not self.search.over and self.best.upper - self.lower > self.tolerance:
            if self.gap * self.best.upper <= self.tolerance:
                self.gap = 0.0
            if self.attempt is None:
                self.attempt = Attempt(self.claim(), deque([whole_board(self.board, self.count)]))
            if not self.finish(self.attempt):
                return
            done, self.attempt = self.attempt, None
            self.lower, self.proof = done.share, done.proof(self.board) or self.proof
            self.follow_ties(done)
            levelling = done.boxes < 6 * self.boxes or self.count <= 3
            self.gap /= 4 if done.boxes < _CHEAP_PROOF else 2.5
            self.gap = 0.0 if self.gap < 0.06 and levelling else self.gap
            self.boxes = done.boxes

    def finish(self, attempt: Attempt) -> bool:
        domain, square = domain_of(self.board, self.count), self.board.name == "square"
        while True:
            attempt.share = min(attempt.share, self.claim())
            final = not self.gap and self.tolerance <= _TIES_SOUGHT
            beaten = self.best.upper + min(self.tolerance, 1e-6) if final else attempt.share
            shared = domain, Goal(attempt.share, beaten, 0.0, square)
            for piece, progress in self.search.map(
                cover_piece,
                attempt.open,
                prepare=lambda piece, shared=shared: (*shared, piece),  # type: ignore[misc]
            ):
                attempt.absorb(piece, progress)
                note = f"proving {attempt.share:.7f}: {attempt.boxes:,} boxes"
                self.search.report(lower=self.lower, upper=self.best.upper, note=note)
                self.search.save(self.to_dict)
            if not attempt.open and not attempt.stuck:
                return True
            if self.search.over or not self.free(attempt):
                return False

    def free(self, attempt: Attempt) -> bool:
        """Reopen the stuck pieces, which hold a better placement or lack a reply, or give up."""
        attempt.stuck.sort(key=lambda piece: piece.key)
        while attempt.stuck and not self.search.over:
            piece = attempt.stuck[0]
            if piece.stall_width < _LEAST_STALL_WIDTH:
                return False
            placement, hints = self.scored(self.board.nearest(piece.boxes[-1, 0]))
            if placement.share < self.best.share:
                self.polish(placement.sites, hints)
            attempt.reopen(attempt.stuck.pop(0), hints)
        return True

    def follow_ties(self, attempt: Attempt) -> None:
        """Descend from the boxes that the proof could not show to be worse than the best."""
        tried = [placement.sites for placement in self.found]
        for _, sites in sorted(attempt.ties, key=lambda keyed: keyed[0])[:_MOST_TIES]:
            known = any(same_placement(self.board, sites, other) for other in tried)
            if not known and not self.search.over:
                tried.append(sites)
                self.polish(self.board.nearest(sites))

    def to_dict(self) -> dict[str, Any]:
        return {
            "found": [(share, upper, as_rows(sites)) for share, upper, sites in self.found],
            "progress": [self.gap, self.lower, self.boxes, self.proof],
            "attempt": self.attempt and self.attempt.to_dict(self.search.running),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self.found = [Placement(low, high, as_complex(rows)) for low, high, rows in saved["found"]]
        self.gap, self.lower, self.boxes, self.proof = saved["progress"]
        self.attempt = saved["attempt"] and Attempt.from_dict(saved["attempt"])


def solve_minimax(board: Board, count: int, tolerance: float, search: Search) -> Minimax:
    """The best placement of `count` conspirators, with what could be proved of it in time."""
    minimax = Minimax(board, count, tolerance, search)
    saved = search.resume({"conspirators": count, "tolerance": tolerance} | board.to_dict())
    if saved is not None:
        minimax.restore(saved)
    if minimax.attempt is None and not minimax.lower:
        minimax.explore()
    minimax.prove()
    search.save(minimax.to_dict, final=True)
    return minimax


def is_level(rivals: Rivals, place: Place) -> bool:
    """Whether turning a reply about its nearest rival leaves its share as it is."""
    share = rivals.model(place).share
    turned = (place._replace(angle=place.angle + turn) for turn in (-0.03, 0.03))
    return any(abs(rivals.model(other).share - share) < 1e-12 for other in turned)
