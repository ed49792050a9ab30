"""What `fit` and `fit_groups` find."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from outplay.core.arrays import Floats
from outplay.core.reading import Rejected
from outplay.core.result import Record
from outplay.core.wording import counted
from outplay.files.result import Result, TableColumns, columns_of
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.bootstrap import Interval
from outplay.guess._estimation.convergence import Convergence
from outplay.guess._estimation.posterior import Posterior
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.result import FIT_MARKS, RuledResult, TextTable
from outplay.guess._model.rules import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TITLES = {"level_k": "level-k model", "poisson": "Poisson hierarchy"}

_PLAYER = ("row", "name", "guess", "level", "chance")
_ESTIMATES = {
    "depth": "level k that says the mean",
    "tau_mean": "hierarchy's tau, from the mean",
    "tau_ml": "hierarchy's tau, by likelihood",
}


@dataclass(frozen=True)
class Level:
    """A level of reasoning (a number, or "equilibrium"), what it says, and its share."""

    level: int | str
    guess: float
    share: float


@dataclass(frozen=True, kw_only=True)
class Model(Record):
    """How well a model matches at its likeliest, where level-k has these `shares`.

    `gap` is the widest difference between its cumulative distribution and the entries'. It
    `fits_badly` when `p_value` is below 0.01.
    """

    noise: float
    log_likelihood: float
    p_value: float
    gap: float
    fits_badly: bool
    shares: tuple[float, ...] | None = None
    _chances: Floats = field(repr=False, compare=False)

    @property
    def chances(self) -> Floats:
        """The model's chance of each bin."""
        return self._chances


@dataclass(frozen=True, kw_only=True)
class Fit(RuledResult):
    """`depth` and `tau_mean` match the mean; `tau_ml` maximises the likelihood.

    The shares in `levels` are posterior means, and `noise` is the posterior median. `intervals`
    holds 95% intervals under the same names. `likeliest` is each entry's level, or None where the
    noise may be wider than the gap from that level to the next. If that is so of all levels, the
    fit is not `separated`, and the shares say little.
    With several rounds, all but `convergence` is about the first.
    """

    command = "guess fit"
    marks = FIT_MARKS

    entries: int
    rejected: tuple[Rejected, ...]
    mean: Fraction
    depth: float | None
    tau_mean: float | None
    tau_ml: float
    levels: tuple[Level, ...]
    separated: bool
    noise: float
    intervals: dict[str, Any]
    models: dict[str, Model]
    warnings: tuple[str, ...]
    convergence: Convergence | None
    draws: int
    seed: int
    _guesses: Guesses = field(repr=False, compare=False)
    _posterior: Posterior = field(repr=False, compare=False)

    @property
    def guesses(self) -> Guesses:
        return self._guesses

    @property
    def bins(self) -> Bins:
        return Bins.of(self._guesses.floats, self.rules)

    @property
    def likeliest(self) -> list[int | str | None]:
        pairs = zip(self.levels, self._posterior.distinct, strict=True)
        labels = [level.level if distinct else None for level, distinct in pairs]
        by_bin = [labels[place] for place in self._posterior.chances.argmax(axis=0)]
        return [by_bin[place] for place in self.bins.place(self._guesses.floats).tolist()]

    def players(self) -> list[dict[str, Any]]:
        """Each entry's row, name and guess, its likeliest level, and the chance of that."""
        rows = zip(*self.to_columns().values(), strict=True)
        return [dict(zip(_PLAYER, row, strict=True)) for row in rows]

    def to_columns(self) -> TableColumns:
        said, levels = self._guesses, self.likeliest
        chances = self._posterior.chances.max(axis=0)[self.bins.place(said.floats)].tolist()
        chances = [None if k is None else chance for k, chance in zip(levels, chances, strict=True)]
        names: Sequence[str | None] = said.names or [None] * len(said)
        columns = (said.rows.tolist(), names, said.floats.tolist(), levels, chances)
        return dict(zip(_PLAYER, columns, strict=True))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"players": self.players()}

    def describe(self) -> list[str | TextTable]:
        """The fit for people, in sentences and tables."""
        pooled = [key for key, labels in self._guesses.labels.items() if len(set(labels)) > 1]
        basis = counted(self.entries, "guess", "guesses")
        basis += "" if self.convergence is None else " of the first round"
        basis += f" (of every {' and '.join(pooled)})" if pooled else ""
        estimates = [
            [name, _estimate(getattr(self, key)), _between(self.intervals[key], ".2f")]
            for key, name in _ESTIMATES.items()
        ]
        return [
            f"{basis} from {self.rules}, factor {self.factor}; mean {shown(self.mean)}.",
            (["depth of reasoning", "estimate", "95% interval"], estimates),
            *self._describe_levels(),
            *self.warnings,
            *([] if self.convergence is None else _describe_rounds(self.convergence)),
        ]

    def _describe_levels(self) -> list[str | TextTable]:
        noise = f"Levels miss their guess by about {shown(self.noise, 2)}"
        if not self.separated:
            doubt = "and perhaps by more than the gaps between them"
            return [f"{noise}, {doubt}, so these guesses show no levels."]
        likeliest = self.likeliest
        if unplaced := likeliest.count(None):
            players = counted(unplaced, "player")
            noise += f". Some lie too close together for that, which leaves {players} with no level"
        rows = [
            [
                str(level.level),
                "anything" if level.level == 0 else shown(level.guess),
                f"{level.share:.1%}",
                _between(ends, ".1%"),
                f"{likeliest.count(level.level):,}",
            ]
            for level, ends in zip(self.levels, self.intervals["levels"], strict=True)
        ]
        return [(["level", "says", "share", "95% interval", "likeliest for"], rows), f"{noise}."]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.guess.plot import plot_fit

        return plot_fit(self, ax)

    def _saved(self) -> dict[str, Any]:
        return self._problem(guesses=self._guesses.saved())


@dataclass(frozen=True, kw_only=True)
class GroupFits(Result):
    """Each group's labels, such as `{"section": "A"}`, and its fit."""

    command = "guess fit"
    marks = FIT_MARKS

    groups: tuple[tuple[dict[str, str], Fit], ...]

    def to_dict(self) -> dict[str, Any]:
        groups = [{"group": labels} | fitted.to_dict() for labels, fitted in self.groups]
        unknown: dict[str, Any] = {"tau_mean": None, "tau_ml": None, "levels": [], "intervals": {}}
        return {"read": dict(self.read)} | unknown | {"groups": groups}

    def to_columns(self) -> TableColumns:
        rows = [[*g.values(), *p.values()] for g, fitted in self.groups for p in fitted.players()]
        return columns_of([*self.groups[0][0], *_PLAYER], rows)

    def _saved(self) -> dict[str, Any]:
        return {"problem": {"groups": [fitted._saved()["problem"] for _, fitted in self.groups]}}


def _describe_rounds(convergence: Convergence) -> list[str | TextTable]:
    header, rounds = ["round", "entries", "mean", "steps from the mean before"], convergence.rounds
    rows = [[r.round, f"{r.entries:,}", shown(r.mean), _estimate(r.depth)] for r in rounds]
    if any(r.moves for r in rounds):
        header.append("players who went")
        rows = [[*row, str(r.moves or "")] for row, r in zip(rows, rounds, strict=True)]
    table = header, rows
    if convergence.rate is None:
        return [
            table,
            "The mean does not stay away from the equilibrium long enough to show a rate.",
        ]
    ends, half_life = _between(convergence.interval, ".0%"), convergence.half_life
    speed = f"Each round leaves {convergence.rate:.0%} of the mean's distance from "
    speed += shown(convergence.limit) + (f" (95% interval: {ends})" if ends else "")
    return [table, speed + (f", so it halves every {half_life:.1f} rounds." if half_life else ".")]


def _estimate(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f}"


def _between(ends: Interval, spell: str) -> str:
    if ends == (None, None):
        return ""
    return " to ".join("no end" if end is None else format(end, spell) for end in ends)
