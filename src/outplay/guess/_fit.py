"""`fit`: how deeply a crowd reasons, by two models, with intervals and a test of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.numbers import Number, as_whole
from outplay.core.reading import Rejected
from outplay.core.result import Result
from outplay.guess._estimation.bins import Bins, goodness
from outplay.guess._estimation.bootstrap import interval, resample, share_interval
from outplay.guess._estimation.cognitive_hierarchy import MOST_TAU, Poisson
from outplay.guess._estimation.convergence import Convergence, converge
from outplay.guess._estimation.level_k import LevelK
from outplay.guess._estimation.moments import depths_of, finite, require_levels, taus_of
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.rules import EQUILIBRIUM, TWO_THIRDS, Rules

TITLES = {"level_k": "level-k model", "poisson": "Poisson hierarchy"}

_SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Level:
    """A level of reasoning (a number, or "equilibrium"), what it says, and its share."""

    level: int | str
    guess: float
    share: float


@dataclass(frozen=True, kw_only=True)
class Model(Result):
    """How well a fitted model matches. `gap` is the widest difference between its cumulative
    distribution and the entries'. It `fits_badly` when `p_value` is below 0.01."""

    noise: float
    log_likelihood: float
    p_value: float
    gap: float
    fits_badly: bool
    _chances: Floats = field(repr=False, compare=False)

    @property
    def chances(self) -> Floats:
        """The model's chance of each bin."""
        return self._chances


@dataclass(frozen=True, kw_only=True)
class Fit(Result):
    """`depth` and `tau_mean` match the mean; `tau_ml` and `levels` maximise the likelihood.

    `intervals` holds 95% intervals under the same names. `likeliest` is each entry's level, or
    None where the noise is wider than the gap from that level to the next. If that is so of all
    levels, the fit is not `separated`, and the shares in `levels` say nothing.
    With several rounds, all but `convergence` is about the first.
    """

    entries: int
    rejected: tuple[Rejected, ...]
    mean: Fraction
    depth: float | None
    tau_mean: float | None
    tau_ml: float
    levels: tuple[Level, ...]
    separated: bool
    intervals: dict[str, Any]
    models: dict[str, Model]
    warnings: tuple[str, ...]
    convergence: Convergence | None
    draws: int
    seed: int
    low: Fraction
    high: Fraction
    factor: Fraction
    _guesses: Guesses = field(repr=False, compare=False)
    _posterior: Floats = field(repr=False, compare=False)

    @property
    def rules(self) -> Rules:
        return Rules(self.low, self.high, self.factor)

    @property
    def guesses(self) -> Guesses:
        return self._guesses

    @property
    def bins(self) -> Bins:
        return Bins.of(self._guesses.floats, self.rules)

    @property
    def likeliest(self) -> list[int | str | None]:
        distinct = _distinct(self.levels, self.models["level_k"].noise)
        labels = [level.level if level in distinct else None for level in self.levels]
        by_bin = [labels[place] for place in self._posterior.argmax(axis=0)]
        return [by_bin[place] for place in self.bins.place(self._guesses.floats).tolist()]

    def players(self) -> list[dict[str, Any]]:
        """Each entry's row, name and guess, its likeliest level, and the chance of that."""
        said = self._guesses
        chances = self._posterior.max(axis=0)[self.bins.place(said.floats)].tolist()
        levels = self.likeliest
        chances = [None if k is None else chance for k, chance in zip(levels, chances, strict=True)]
        names: Sequence[str | None] = said.names or [None] * len(said)
        columns = (said.rows.tolist(), names, said.floats.tolist(), levels, chances)
        return [
            {"row": row, "name": name, "guess": guess, "level": level, "chance": chance}
            for row, name, guess, level, chance in zip(*columns, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"players": self.players()}


def fit(
    guesses: Any,
    *,
    low: Number | None = None,
    high: Number | None = None,
    factor: Number = TWO_THIRDS,
    levels: int = 4,
    draws: int = 1000,
    seed: int = 0,
    names: Iterable[Any] | None = None,
    rounds: Sequence[Any] | None = None,
) -> Fit:
    """Fit the shares of levels 0 to `levels`, and the Poisson cognitive hierarchy.

    The intervals come from `draws` bootstrap resamples. `rounds` gives each guess's round:
    the models are then fitted to the first, and the speed of convergence to all.
    """
    entered = Guesses.of(guesses, names)
    entered = entered if rounds is None else entered.labelled({"round": rounds}, "rounds")
    rules = entered.rules(low, high, factor)
    require_levels(rules)
    levels, draws = as_whole(levels, "levels", 1), as_whole(draws, "draws", 0)
    limits.FITTED_LEVELS.enforce(levels, "levels")
    limits.DRAWS.enforce(draws, "draws")
    random = np.random.default_rng(seed := as_whole(seed, "seed", 0))
    played = entered.rounds()
    limits.ROUNDS.enforce(len(played), "rounds")
    first = next(iter(played.values()))
    bins, mean = Bins.of(first.floats, rules), first.mean()
    counts, means = bins.count(first.floats), np.array([float(mean)])
    resampled, resampled_means = resample(first.floats, bins, draws, random)
    found, level_k, posterior, shares = _fit_levels(
        LevelK.on(bins, rules, levels), counts, resampled
    )
    tau, poisson, taus = _fit_poisson(Poisson(bins, rules), counts, resampled)
    estimates = {
        "depth": depths_of(resampled_means, rules),
        "tau_mean": taus_of(resampled_means, rules),
        "tau_ml": taus,
    }
    intervals: dict[str, Any] = {key: interval(row, len(first)) for key, row in estimates.items()}
    intervals["levels"] = [
        share_interval(level.share, again, len(first))
        for level, again in zip(found, shares.T, strict=True)
    ]
    models = {"level_k": level_k, "poisson": poisson}
    depth, tau_mean = finite(depths_of(means, rules)[0]), finite(taus_of(means, rules)[0])
    return Fit(
        entries=len(first),
        rejected=entered.read.rejected,
        read=entered.read,
        mean=mean,
        depth=depth,
        tau_mean=tau_mean,
        tau_ml=tau,
        levels=found,
        separated=bool(_distinct(found, level_k.noise)),
        intervals=intervals,
        models=models,
        warnings=_warnings(models, depth, tau_mean, tau),
        convergence=converge(played, rules, draws, random) if len(played) > 1 else None,
        draws=draws,
        seed=seed,
        low=rules.low,
        high=rules.high,
        factor=rules.factor,
        _guesses=first,
        _posterior=posterior,
    )


def _distinct(levels: Sequence[Level], noise: float) -> list[Level]:
    """The levels that lie farther than the noise from every other, and level 0 if any does."""
    aimed = levels[1:]
    distinct = [
        level
        for level in aimed
        if all(abs(level.guess - other.guess) > noise for other in aimed if other is not level)
    ]
    return [levels[0], *distinct] if distinct else []


def _fit_levels(
    model: LevelK, counts: Floats, resampled: Floats
) -> tuple[tuple[Level, ...], Model, Floats, Floats]:
    """The levels, their model, each level's chance given a bin, and each resample's shares."""
    rung, shares, again = model.fit(counts, resampled)
    labels: list[int | str] = [*range(len(shares) - 1), EQUILIBRIUM]
    levels = tuple(map(Level, labels, model.guesses.tolist(), shares.tolist()))
    joint = shares[:, None] * model.table[rung]
    chances = joint.sum(axis=0)
    judged = _judge(counts, chances, model.noises[rung], parameters=len(shares))
    return levels, judged, joint / np.maximum(chances, 1e-300), again


def _fit_poisson(model: Poisson, counts: Floats, resampled: Floats) -> tuple[float, Model, Floats]:
    taus, noises = model.fit(counts[None])
    judged = _judge(counts, model.chances(taus, noises)[0], noises[0], parameters=2)
    return float(taus[0]), judged, model.fit(resampled)[0] if len(resampled) else np.empty(0)


def _judge(counts: Floats, chances: Floats, noise: float, parameters: int) -> Model:
    p_value, gap = goodness(counts, chances, parameters)
    return Model(
        noise=float(noise),
        log_likelihood=float(counts @ np.log(np.maximum(chances, 1e-300))),
        p_value=p_value,
        gap=gap,
        fits_badly=p_value < _SIGNIFICANCE,
        _chances=chances,
    )


def _warnings(
    models: dict[str, Model], depth: float | None, tau_mean: float | None, tau_ml: float
) -> tuple[str, ...]:
    warnings = []
    for key, model in models.items():
        if model.fits_badly:
            p = "p < 0.001" if model.p_value < 0.001 else f"p = {model.p_value:.3f}"
            warnings.append(
                f"The {TITLES[key]} fits badly ({p}; its cumulative share is off by up to "
                f"{model.gap:.0%}), so its figures are only a summary."
            )
    if depth is not None and depth < 0:
        warnings.append("The mean is on the far side of the middle from the equilibrium.")
    if tau_mean is None:
        warnings.append("The mean is so near the equilibrium that no finite tau gives it.")
    if tau_ml >= 0.999 * MOST_TAU:
        warnings.append(f"The likeliest tau is at the edge of those tried, {MOST_TAU:g}.")
    return tuple(warnings)
