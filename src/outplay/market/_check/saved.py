"""The shape of a saved market."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1, le=1_000)]
Number = Annotated[float, Meta(ge=-1e16, le=1e16)]
Amount = Annotated[float, Meta(ge=0, le=1e16)]


class Group(Struct):
    ids: list[str]
    weights: list[Amount]
    points: list[tuple[Number, Number]] | str | None = None
    table_ids: list[str] | None = None


class Distances(Struct):
    """None is out of reach. `weights` are the sizes of the sites."""

    sites: list[str]
    rows: list[list[Amount | None]] | str
    weights: list[Amount] | None = None
    routed: bool = False


class Problem(Struct):
    lonlat: bool
    customers: Group
    rivals: Group | None = None
    own: Group | None = None
    new: Group | None = None
    candidates: Group | None = None
    distances: Distances | None = None
    within: dict[str, Any] | None = None
    max_distance: Amount | None = None
    decay: Amount | None = None
    decay_kind: Literal["power", "exponential"] = "power"
    size_power: Annotated[float, Meta(ge=-5, le=5)] = 1.0
    min_distance: Amount = 1e-9
    open: Count = 1
    answer: Count = 1


class SavedSite(Struct):
    id: str
    x: Number | None = None
    y: Number | None = None
    lon: Number | None = None
    lat: Number | None = None


class SavedScore(Struct):
    """Amounts are fractions, since whole weights may add up to more than a double holds."""

    value: Fraction
    total: Fraction
    by_site: dict[str, Fraction]
    sites: list[SavedSite]
    unserved: Fraction | None = None
    huff: dict[str, Any] | None = None


class SavedTree(Struct):
    nodes: str
    kept: str
    hints: str


class Proof(Struct):
    """It was made for the `problem` with this digest, this `upper` bound and this `tolerance`."""

    problem: str
    upper: Fraction
    tolerance: float
    tree: SavedTree | None = None
    answers: str | None = None
    multipliers: str | None = None
    top: Annotated[float, Meta(ge=0, le=1e24)] = 0.0


class SavedReply(SavedScore, kw_only=True):
    lower: Fraction
    upper: Fraction
    status: Literal["optimal", "bounded"]
    gain: Fraction
    exact: Fraction | None = None
    proof: Proof | None = None
    proof_omitted: str | None = None


class SavedSolution(SavedReply, kw_only=True):
    answer: list[SavedSite]
    answer_proved: bool


class Posed(Struct):
    problem: Problem


class AsWritten(Struct):
    problem: Any
