"""The answers of the Voronoi game. Coordinates are the user's own: degrees stay degrees."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.result import Record, Status
from outplay.files.result import Result, SearchResult, TableColumns
from outplay.voronoi._audit.deviations import Audit
from outplay.voronoi._audit.findings import Indifference, ShareRange
from outplay.voronoi._best_response.proof import ReplyProof
from outplay.voronoi._best_response.witness import Spot
from outplay.voronoi._geometry.shares import shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.points import Site
from outplay.voronoi._model.rules import Sites
from outplay.voronoi._sequential.refinement import Refinement
from outplay.voronoi.io import geojson_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Position(Result):
    """An answer that is sites on a board. It is saved as .json, .csv or .geojson, or drawn."""

    marks: ClassVar = {".csv": "x,y,owner,share(,name)?"}

    _board: Board = field(repr=False, compare=False)
    _problem: dict[str, Any] = field(repr=False, compare=False, default_factory=dict)
    _placed: Sites = field(repr=False, compare=False)
    """The sites before any reply."""

    def to_columns(self) -> TableColumns:
        """`x`, `y`, `owner` and `share` of every site, the last player's too; and any `name`."""
        final = self._final()
        shares = shares_of(self._board, self._board.to_plane(final.points)).tolist()
        x, y = final.points.T.tolist()
        owners = list(final.owners or [""] * len(x))
        named = {"name": list(final.names)} if final.names else {}
        return {"x": x, "y": y, "owner": owners, "share": shares, **named}

    def to_bytes(self, ending: str) -> bytes:
        if ending == ".geojson":
            return geojson_bytes(self._final(), self._board, self.command)
        return super().to_bytes(ending)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.voronoi.plot import plot_position

        return plot_position(self, ax)

    def _saved(self) -> dict[str, Any]:
        return {"problem": self._board.to_dict() | self._problem}

    def _final(self) -> Sites:
        return self._placed


@dataclass(frozen=True, kw_only=True)
class Score(Position):
    """Each site's share of the board, and each owner's total if the sites have owners."""

    command: ClassVar = "voronoi score"

    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    owners: tuple[str, ...] | None = None
    totals: dict[str, float] | None = None
    names: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Reply(Position, SearchResult[float], Spot):
    """The best new site, as a `Spot`. For an owner, shares count the sites it already holds."""

    command: ClassVar = "voronoi reply"

    gain: float
    """What the new site adds to its owner's share."""
    boxes: int
    _proof: ReplyProof = field(repr=False, compare=False)

    def _saved(self) -> dict[str, Any]:
        return super()._saved() | self._proof.saved("proof")

    def _final(self) -> Sites:
        owners = self._placed.owners
        owners = owners and (*owners, self._problem["owner"] or "newcomer")
        names = self._placed.names and (*self._placed.names, "best reply")
        return Sites(np.vstack([self._placed.points, self.site]), owners, names=names)


@dataclass(frozen=True, kw_only=True)
class Conspiracy(Position, SearchResult[float]):
    """The `sites` that leave the last player least: `value`, at any of the `replies`.

    Where a whole range of replies ties, `continuum` is set and a sample of them is listed.
    `others` are the placements found that do as well, other than images of `sites` under a
    symmetry of the disc or the square.
    `proof` is what `outplay check` replays, if it was kept.
    """

    command: ClassVar = "voronoi solve"

    sites: tuple[Site, ...]
    replies: tuple[Spot, ...]
    continuum: bool
    others: tuple[tuple[Site, ...], ...]
    boxes: int
    _proof: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    _reply_proof: ReplyProof = field(repr=False, compare=False)

    @property
    def proof(self) -> dict[str, Any] | None:
        return self._proof

    @property
    def proof_too_large(self) -> bool:
        """Whether the proof of `lower` could not be kept, so that `proof` shows less."""
        return self.lower > (self._proof["bound"] if self._proof else 0)

    def _saved(self) -> dict[str, Any]:
        lost = {"proof_too_large": True} if self.proof_too_large else {}
        proofs = {"proof": self._proof} | lost
        return super()._saved() | proofs | self._reply_proof.saved("reply_proof")

    def _final(self) -> Sites:
        owners = ("conspirator",) * len(self.sites) + ("last player",)
        return Sites(np.array([*self.sites, self.replies[0].site]), owners)


@dataclass(frozen=True, kw_only=True)
class Play(Position):
    """Selfish play: `sites` and their `shares` in order of play, and each player's total.

    `scope` says in words which game the `status` is about. `by_ties` has
    the players' totals under each tie rule; they differ if the play `depends_on_ties`.
    """

    command: ClassVar = "voronoi solve"

    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    totals: tuple[float, ...]
    status: Status
    scope: str
    candidates: int | None
    resolution: int | None
    ties: str
    depends_on_ties: bool | None
    by_ties: dict[str, tuple[float, ...]]
    refinements: tuple[Refinement, ...]

    @property
    def choices(self) -> tuple[Site, ...]:
        """The candidates themselves, in the order that the tie rule `first` goes by."""
        return tuple(self._problem.get("candidates", ()))

    @property
    def owners(self) -> tuple[str, ...]:
        """Who made each move: the owner of a site already placed, or "Player 2"."""
        return self._placed.owners or ()


@dataclass(frozen=True, kw_only=True)
class WholeBoardPlay(Play):
    """Selfish play in which a site may go anywhere. Moves and players count from 0.

    Attributes
    ----------
    bounds : tuple of (float, float), or None
        For three players on the disc, the least and the most that each gets in best play, however
        ties are settled. They are proved.
    regret : tuple of float or None
        For each player, the most that an audit found it could gain by moving otherwise, in the
        moves not already placed. None if there was no time to look.
    beside : tuple of int or None
        For each move, the earlier site that it stands right next to, so that its share is a limit.
    indifferent : tuple of Indifference
        Other moves that are as good for their player, and whom they would hurt.
    ranges : tuple of ShareRange
        Where a player is nearly indifferent along a range of sites, the others' shares over it.
    """

    bounds: tuple[tuple[float, float], ...] | None
    regret: tuple[float | None, ...]
    beside: tuple[int | None, ...]
    indifferent: tuple[Indifference, ...]
    ranges: tuple[ShareRange, ...]
    _audits: tuple[Audit, ...] = field(default=(), repr=False, compare=False)
    _basis: "Conspiracy | Reply | None" = field(default=None, repr=False, compare=False)
    """The result that proves the play `optimal`."""
    _certificate: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """What proves the `bounds`."""

    def _saved(self) -> dict[str, Any]:
        if self._certificate is not None:
            return super()._saved() | {"proof": self._certificate}
        if self._basis is None:
            return super()._saved()
        basis = self._basis.to_document() | self._basis._saved()
        del basis["seconds"], basis["problem"]  # The checker poses the problem itself.
        return super()._saved() | {"proof": basis}


@dataclass(frozen=True, kw_only=True)
class Move(Record):
    """The next `site` of a game, for the `player` whose turn it is, counted from 0.

    `beside` is the earlier site that it stands right next to, if any. `searched` says whether it
    looked to the end of the game with every player at its best, and not merely greedy.
    """

    site: Site
    player: int
    beside: int | None
    searched: bool


@dataclass(frozen=True, kw_only=True)
class Outlines(Record):
    """A position to draw, in the board's plane (`Board.to_plane`), with y upwards.

    `board` is a list of rings, `cells` such a list for each site; fill them by the even-odd rule.
    """

    sites: list[list[float]]
    shares: list[float]
    cells: list[list[list[list[float]]]]
    board: list[list[list[float]]]
    bounds: tuple[float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Record):
    """What a newcomer would get at the centres of a grid of squares over `bounds` in the plane.

    `shares` is a 2-D array whose first row is the bottom one, with nan off the board.
    """

    shares: Floats
    bounds: tuple[float, float, float, float]
