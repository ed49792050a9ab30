"""The shape of a saved market."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1, le=10**9)]
Number = Annotated[float, Meta(ge=-1e16, le=1e16)]


class Group(Struct):
    ids: list[str]
    weights: list[Annotated[float, Meta(ge=0, le=1e16)]]
    points: list[tuple[Number, Number]] | None = None


class Distances(Struct):
    sites: list[str]
    rows: list[list[float]]


class Problem(Struct):
    lonlat: bool
    customers: Group
    rivals: Group | None = None
    own: Group | None = None
    new: Group | None = None
    candidates: Group | None = None
    distances: Distances | None = None
    within: dict[str, Any] | None = None
    min_distance: Annotated[float, Meta(ge=0, le=1e16)] = 1e-9
    decay: Annotated[float, Meta(ge=0, le=10)] | None = None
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


class SavedReply(SavedScore, kw_only=True):
    lower: Fraction
    upper: Fraction
    status: Literal["optimal", "bounded"]
    gain: Fraction
    exact: Fraction | None = None


class SavedSolution(SavedReply):
    answer: list[SavedSite]
    answer_proved: bool


class Posed(Struct):
    problem: Problem
