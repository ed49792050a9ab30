"""The shapes of the saved files, as far as the checker reads them."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from outplay.voronoi._check.proof import Proof
from outplay.voronoi._check.reply import ReplyProof
from outplay.voronoi._model.points import Site

Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
TieRule: TypeAlias = Literal["first", "pessimistic"]


class Problem(Struct):
    board: Any
    planar: bool = False
    sites: list[Site] = []
    owners: list[str] | None = None
    owner: str | None = None
    players: int = 0
    conspire: bool = False
    tolerance: Share = 0
    candidates: list[Site] = []


class Saved(Struct):
    problem: Problem


class Score(Saved):
    sites: list[Site]
    shares: list[float]
    owners: list[str] | None = None
    totals: dict[str, float] | None = None


class Spot(Struct):
    site: Site
    share: float
    attained: bool
    beside: int | None = None
    direction: Site | None = None


class Bounds(Saved):
    value: float
    lower: float
    upper: float
    status: Literal["optimal", "bounded"]


class Reply(Bounds):
    gain: float
    proof: ReplyProof | None = None


class Conspiracy(Bounds):
    sites: list[Site]
    replies: list[Spot]
    others: list[Any]
    proof: Proof | None = None
    reply_proof: ReplyProof | None = None
    proof_too_large: bool = False


class Play(Saved):
    sites: list[Site]
    shares: list[float]
    totals: list[float]
    status: Literal["optimal", "heuristic"]
    candidates: int
    ties: TieRule
    by_ties: dict[TieRule, list[float]]
