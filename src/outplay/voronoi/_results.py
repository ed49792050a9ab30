"""The answers of the Voronoi game. Coordinates are the user's own: degrees stay degrees."""

from dataclasses import dataclass, field
from typing import Any

from outplay.core.result import Result, SearchResult, Status
from outplay.voronoi._model.points import Site


@dataclass(frozen=True, kw_only=True)
class Score(Result):
    """Each site's share of the board, and each owner's total if the sites have owners."""

    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    owners: tuple[str, ...] | None = None
    totals: dict[str, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Spot:
    """A place for a newcomer.

    If it is not `attained`, the share is a limit: it is approached by standing ever closer to
    the site numbered `beside`, in the unit `direction` from it. `site` is then a real point
    near that limit. `share` is what `site` itself takes.
    """

    site: Site
    share: float
    attained: bool
    beside: int | None = None
    direction: Site | None = None


@dataclass(frozen=True, kw_only=True)
class Reply(SearchResult[float], Spot):
    """The best new site, as a `Spot`. For an owner, shares count the sites it already holds."""

    gain: float
    """What the new site adds to its owner's share."""
    boxes: int


@dataclass(frozen=True, kw_only=True)
class Conspiracy(SearchResult[float]):
    """The `sites` that leave the last player least: `value`, at any of the `replies`.

    Where a whole range of replies ties, `continuum` is set and a sample of them is listed.
    `others` are the placements found that do as well, other than images of `sites` under a
    symmetry of the disc or the square.
    `proof` is what `outplay check` replays, if it was kept.
    """

    sites: tuple[Site, ...]
    replies: tuple[Spot, ...]
    continuum: bool
    others: tuple[tuple[Site, ...], ...]
    boxes: int
    _proof: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    @property
    def proof(self) -> dict[str, Any] | None:
        return self._proof


@dataclass(frozen=True, kw_only=True)
class Refinement:
    """The play on one lattice of candidates, and how far any share `moved` from the last."""

    resolution: int
    candidates: int
    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    moved: float | None


@dataclass(frozen=True, kw_only=True)
class Play(Result):
    """Selfish play: `sites` and their `shares` in order of play, and each player's total.

    `status` is about the game on the candidates only, as `scope` says in words. `by_ties` has
    the players' totals under each tie rule; they differ if the play `depends_on_ties`.
    """

    sites: tuple[Site, ...]
    shares: tuple[float, ...]
    totals: tuple[float, ...]
    status: Status
    scope: str
    candidates: int
    resolution: int | None
    ties: str
    depends_on_ties: bool | None
    by_ties: dict[str, tuple[float, ...]]
    refinements: tuple[Refinement, ...]
    _choices: tuple[Site, ...] = field(repr=False)

    @property
    def choices(self) -> tuple[Site, ...]:
        """The candidates themselves, in the order that the tie rule `first` goes by."""
        return self._choices


@dataclass(frozen=True, kw_only=True)
class Outlines(Result):
    """A position to draw, in the board's plane (`Board.to_plane`), with y upwards.

    `board` is a list of rings, `cells` such a list for each site; fill them by the even-odd rule.
    """

    sites: list[list[float]]
    shares: list[float]
    cells: list[list[list[list[float]]]]
    board: list[list[list[float]]]
    bounds: tuple[float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Result):
    """What a newcomer would get at the centres of a grid of squares over `bounds` in the plane.

    `shares` is a 2-D array whose first row is the bottom one, with nan off the board.
    """

    shares: Any
    bounds: tuple[float, float, float, float]
