"""The saved results, as the checker reads them."""

from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from outplay.blotto._model import limits

Army: TypeAlias = Annotated[int, Meta(ge=0, le=limits.SOLDIERS.most)]
Ties: TypeAlias = Literal["split", "void"]
_SOME = Meta(min_length=1)


class Castles(Struct):
    castles: Annotated[list[Fraction], _SOME]


class Duel(Castles):
    ties: Ties
    field: Annotated[list[list[int]], _SOME]


class Contest(Duel):
    soldiers: Army
    allow_unused: bool
    rows: list[int]
    weights: list[int | float] | None = None


class Game(Castles):
    soldiers: Army
    against: Army


class Contests(Struct):
    contests: Annotated[list[Contest], _SOME]


class Play(Struct):
    deployment: list[int]


class Record(Play):
    wins: int
    ties: int
    losses: int


class Challenger(Record):
    rank: int
    score: float


class Standing(Challenger):
    row: int


class Round(Struct, kw_only=True):
    entries: int
    average: list[float]
    standings: list[Standing]
    challenger: Challenger | None = None


class Score(Round):
    problem: Contest
    objective: Literal["wins", "points"] = "wins"
    groups: list[Round] = []


class Outcome(Struct):
    outcome: str
    points: float
    rival_points: float


class Battle(Outcome):
    soldiers: int
    rival_soldiers: int


class Match(Outcome):
    problem: Duel
    battles: list[Battle]


class Candidate(Play):
    value: float


class Proof(Struct):
    digest: str
    trees: list[str]


class Reply(Record):
    problem: Contest
    objective: Literal["wins", "points"]
    value: float
    lower: float
    upper: float
    status: Literal["optimal", "bounded"]
    top: Annotated[list[Candidate], _SOME]
    top_proved: bool
    exact: Fraction | None = None
    proof: Proof | None = None


class Chance(Play):
    probability: Annotated[float, Meta(ge=-2, le=2)]


class Solve(Struct):
    problem: Game
    objective: Literal["wins", "points"]
    value: float
    lower: float
    upper: float
    status: Literal["optimal", "bounded"]
    tolerance: Annotated[float, Meta(ge=0)]
    reply_gain: float
    strategy: Annotated[list[Chance], _SOME]
    rival_strategy: Annotated[list[Chance], _SOME]
    sample: list[list[int]] | None = None
    proof: Proof | None = None


class Backtest(Play):
    contest: int
    share: float
    rank: int


class Forecast(Play):
    problem: Contests
    expected: float | None
    backtests: list[Backtest]
