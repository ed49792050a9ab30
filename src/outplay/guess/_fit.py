"""`fit`: how deeply a crowd reasons, by two models, with intervals and a test of each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.numbers import Number, as_whole
from outplay.files.result import timed
from outplay.guess._estimation.bins import Bins, goodness
from outplay.guess._estimation.bootstrap import interval, resample
from outplay.guess._estimation.cognitive_hierarchy import MOST_TAU, Poisson
from outplay.guess._estimation.convergence import converge
from outplay.guess._estimation.level_k import LevelK
from outplay.guess._estimation.moments import depths_of, finite, taus_of
from outplay.guess._estimation.posterior import Posterior, sample
from outplay.guess._model import limits
from outplay.guess._model.rules import EQUILIBRIUM
from outplay.guess._results import TITLES, Fit, GroupFits, Level, Model
from outplay.guess.io import GuessesLike, as_guesses

_SIGNIFICANCE = 0.01


@timed
def fit(
    guesses: GuessesLike,
    *,
    low: Number | None = None,
    high: Number | None = None,
    factor: Number | None = None,
    levels: Number = 4,
    draws: Number = 1000,
    seed: int = 0,
    names: Iterable[object] | None = None,
    rounds: Sequence[object] | None = None,
) -> Fit:
    """Fit the level-k model, by its posterior, and the Poisson cognitive hierarchy.

    With several rounds, the models are fitted to the first, and the speed of convergence to all.

    Parameters
    ----------
    guesses : numbers, path, Source, a list of files, or Guesses
        A float stands for its shortest decimal. For a file's options, see `io.read_guesses`.
    low, high, factor : number
        The range of guesses, and the multiple of the mean that is the target. By default they are
        those that the guesses were read under, or 0 to 100 and 2/3.
    levels : int
        The deepest level short of the equilibrium.
    draws, seed : int
        The number of bootstrap resamples for the other intervals than the shares', and the seed
        of those and of the posterior.
    names, rounds : sequence, optional
        A name, and a round, for each guess.

    Returns
    -------
    Fit

    References
    ----------
    Camerer, Ho and Chong (2004) for the hierarchy; Varadhan and Roland (2008) for EM with squared
    extrapolation; Hesterberg (2015) for the expanded percentile interval.

    Examples
    --------
    >>> fit([33, 34, 22, 33, 23, 21, 32, 90], draws=0).likeliest
    [1, 1, 2, 1, 2, 2, 1, 0]
    """
    entered = as_guesses(guesses, low, high).named(names)
    entered = entered if rounds is None else entered.labelled({"round": rounds}, "rounds")
    rules = entered.rules(low, high, factor)
    rules.require_levels()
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
    found, level_k, posterior = _fit_levels(LevelK.on(bins, rules, levels), counts, seed)
    tau, poisson, taus = _fit_poisson(Poisson(bins, rules), counts, resampled)
    estimates = {
        "depth": depths_of(resampled_means, rules),
        "tau_mean": taus_of(resampled_means, rules),
        "tau_ml": taus,
    }
    intervals: dict[str, Any] = {key: interval(row, len(first)) for key, row in estimates.items()}
    intervals["levels"] = posterior.intervals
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
        separated=bool(posterior.distinct.any()),
        noise=posterior.noise,
        intervals=intervals,
        models=models,
        warnings=_warnings(models, depth, tau_mean, tau),
        convergence=converge(played, rules, draws, random) if len(played) > 1 else None,
        draws=draws,
        seed=seed,
        _guesses=first,
        _posterior=posterior,
        **vars(rules),
    )


@timed
def fit_groups(
    guesses: GuessesLike,
    *,
    factor: Number | None = None,
    levels: Number = 4,
    draws: Number = 1000,
    seed: int = 0,
) -> GroupFits:
    """Fit each section or group of a sheet apart, over its rounds.

    Parameters
    ----------
    guesses : path, Source or Guesses
        The sheet. `io.read_guesses` takes its range and the columns that part groups.
    factor, levels, draws, seed
        As for `fit`.

    Returns
    -------
    GroupFits

    Examples
    --------
    >>> from pathlib import Path
    >>> fits = fit_groups(Path("examples/guess/rounds.csv"), draws=0)
    >>> [(labels["section"], fitted.entries) for labels, fitted in fits.groups]
    [('A', 6), ('B', 6)]
    """
    entered = as_guesses(guesses)
    groups = entered.groups([key for key in entered.labels if key != entered.round_heading])
    limits.FITTED_GROUPS.enforce(len(groups), "by")
    each = partial(fit, factor=factor, levels=levels, draws=draws, seed=seed)
    return GroupFits(
        groups=tuple((labels, each(part)) for labels, part in groups), read=entered.read
    )


def _fit_levels(
    model: LevelK, counts: Floats, seed: int
) -> tuple[tuple[Level, ...], Model, Posterior]:
    """The levels, the model at its likeliest, and its posterior."""
    profile = model.profile(counts)
    rung, likeliest = profile.rungs[-1], profile.shares[-1]
    posterior = sample(model, counts, profile, np.random.default_rng(seed))
    labels: list[int | str] = [*range(len(likeliest) - 1), EQUILIBRIUM]
    levels = tuple(map(Level, labels, model.guesses.tolist(), posterior.shares.tolist()))
    judged = _judge(counts, likeliest @ model.table[rung], model.noises[rung], len(likeliest))
    return levels, replace(judged, shares=tuple(likeliest.tolist())), posterior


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
