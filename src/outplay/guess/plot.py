"""Pictures of the guessing game."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from outplay.core.arrays import Floats, Ints
from outplay.files.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, label, new_figure, style
from outplay.guess._classroom.published import PUBLISHED
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.moments import has_levels
from outplay.guess._fit import TITLES, Fit
from outplay.guess._model.rules import Rules, shown, shown_guess
from outplay.guess._reply import Reply
from outplay.guess._score import Score
from outplay.guess._simulate import MixSimulation, Simulation
from outplay.guess._solve import Solution

_MARKED_LEVELS = 4
_SHOWN_ROUNDS = 2000
_MOST_DOTS = 300


def plot_score(outcome: Score) -> Figure:
    """The histogram of one round, or the course of several."""
    return plot_rounds(outcome) if len(set(outcome.rounds or ())) > 1 else plot_guesses(outcome)


def plot_guesses(outcome: Score) -> Figure:
    """The histogram with mean, target and levels; of the first round, if there are several."""
    contests, rules = outcome.first_round, outcome.rules
    guesses = np.concatenate([contest.guesses.floats for contest in contests])
    title = f"{len(guesses):,} guesses"
    title += " in the first round" * (len(contests) < len(outcome.groups))
    title += f", {len(contests):,} groups together" * (len(contests) > 1)
    figure, axes = _chart(title, "guess", "entries")
    _histogram(axes, guesses, rules)
    average = float(np.median(guesses) if outcome.average == "median" else guesses.mean())
    target = float(rules.factor) * average
    axes.axvline(average, color=INK, ls="--", label=f"{outcome.average} {shown(average)}")
    if len(contests) == 1:
        axes.axvline(target, color=RED, lw=2, label=f"target {shown(target)}")
        winning = contests[0].winning
        text = "winning " + " and ".join(map(shown_guess, winning))
        stars = np.array(winning, np.float64)
        axes.plot(
            stars, 0 * stars, "*", c=ORANGE, ms=15, mec=INK, clip_on=False, zorder=3, label=text
        )
    _mark_levels(axes, rules)
    axes.legend(frameon=False)
    return figure


def plot_fit(fitted: Fit) -> Figure:
    """The histogram under both fitted models, beside the levels' shares."""
    figure = new_figure(9.5, 4.2)
    left = figure.add_subplot(1, 3, (1, 2 if fitted.separated else 3))
    style(left, f"{fitted.entries:,} guesses and the fitted models", "guess", "entries")
    starts, edges = _histogram(left, fitted.guesses.floats, fitted.rules)
    for (key, model), colour in zip(fitted.models.items(), (RED, GREEN), strict=True):
        heights = fitted.entries * np.add.reduceat(model.chances, starts)
        text = TITLES[key] + " (fits badly)" * model.fits_badly
        left.plot((edges[1:] + edges[:-1]) / 2, heights, color=colour, label=text)
    left.legend(frameon=False)
    _group_digits(left.xaxis, 1e6)
    if not fitted.separated:
        return figure
    right = style(figure.add_subplot(1, 3, 3), "Shares, with 95% intervals", "level")
    names = [str(level.level).replace("equilibrium", "∞") for level in fitted.levels]
    right.bar(names, [level.share for level in fitted.levels], color=SKY)
    for place, (least, most) in enumerate(fitted.intervals["levels"]):
        right.plot([place, place], [least, most], color=INK)
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def plot_rounds(outcome: Score) -> Figure:
    """Each round's guesses and their average, and each contest's target and winning guess."""
    figure, axes = _chart("The guesses, round by round", "round", "guess")
    rounds = {name: said.floats for name, said in outcome.guesses.rounds().items()}
    places = {name: place for place, name in enumerate(rounds)}
    dots = []
    for place, floats in enumerate(rounds.values()):
        some = np.sort(floats)[:: len(floats) // _MOST_DOTS + 1]
        spread = 0.3 * (np.arange(len(some)) * 0.618 % 1 - 0.5)
        dots.append((place + spread, some))
    axes.plot(*np.concatenate(dots, axis=1), ".", color=SKY, label="guesses")
    average = np.median if outcome.average == "median" else np.mean
    axes.plot([average(floats) for floats in rounds.values()], "o--", c=INK, label=outcome.average)
    contests = list(zip(outcome.rounds or ["1"] * len(outcome.groups), outcome.groups, strict=True))
    targets = [(places[name], float(contest.target)) for name, contest in contests]
    axes.plot(*np.transpose(targets), "_", color=RED, ms=30, mew=2, label="target")
    stars = [(places[name], float(won)) for name, contest in contests for won in contest.winning]
    axes.plot(*np.transpose(stars), "*", color=ORANGE, ms=12, mec=INK, label="winning")
    axes.set_xlim(-0.5, len(places) - 0.5)
    ticks = list(places)[:: len(places) // 15 + 1]
    axes.set_xticks([places[name] for name in ticks], [label(name, 10) for name in ticks])
    axes.legend(frameon=False, markerscale=0.7, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def plot_solution(solution: Solution) -> Figure:
    """The dominance staircase, beside the textbook's bound."""
    title = f"Guesses that survive deletion, {solution.players:,} players"
    figure, axes = _chart(title, "round", "guess")
    bounds = [(solution.low, solution.high), *solution.bounds[:_SHOWN_ROUNDS]]
    textbook = solution.textbook[:_SHOWN_ROUNDS]
    bounds += bounds[-1:] * max(1, len(textbook) + 2 - len(bounds))
    lowest, highest = np.array(bounds, np.float64).T
    rounds = np.arange(len(bounds)) - 0.5
    axes.fill_between(rounds, lowest, highest, step="post", color=SKY, alpha=0.35, lw=0)
    axes.step(rounds, highest, where="post", color=BLUE, label="exact, on whole numbers")
    axes.step(rounds, lowest, where="post", color=BLUE)
    if textbook:
        curve = [textbook[0] / float(solution.factor), *textbook]
        text = f"textbook: times {_factor(solution.factor)} a round"
        axes.plot(curve, ".:" if len(curve) < 100 else ":", color=RED, label=text)
    if solution.high - solution.low > 1000 and solution.low >= 0:
        axes.set_yscale("log" if solution.low else "symlog")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    return figure


def plot_reply(found: Reply) -> Figure:
    """Every guess's expected share of the prize."""
    title = f"Against {found.players - 1:,} drawn from the crowd"
    figure, axes = _chart(title, "guess", "expected share of the prize")
    guesses, values, stderrs = np.array(
        [(chance.guess, chance.value, chance.stderr or 0) for chance in found.curve], np.float64
    ).T
    axes.plot(guesses, values)
    if found.stderr is not None:
        band, text = 2 * stderrs, "two standard errors"
        axes.fill_between(guesses, values - band, values + band, color=SKY, alpha=0.5, label=text)
    best = f"best: {shown_guess(found.guess)}"
    axes.plot(float(found.guess), float(found.value), "o", color=RED, label=best)
    axes.axhline(1 / found.players, color=GREY, ls=":", label="an equal share")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return figure


def plot_simulation(simulation: Simulation) -> Figure:
    """The winning number at each level, beside the curve factor**level."""
    title = f"{simulation.players:,} players who all reason to one level"
    figure, axes = _chart(title, "level of reasoning", "winning number")
    rules = Rules(Fraction(simulation.low), Fraction(simulation.high), simulation.factor)
    depths = np.linspace(0, len(simulation.levels) - 1, 200)
    powers = np.exp(np.minimum(depths * np.log(float(rules.factor)), 100))
    least, cap = (
        np.clip(float(end) * powers, simulation.low, simulation.high)
        for end in (rules.low, rules.high)
    )
    text = f"highest guess, times {_factor(rules.factor)} a level"
    axes.plot(depths, cap, color=GREY, ls=":", label=text)
    axes.plot(depths, float(rules.factor) * (least + cap) / 2, color=BLUE, label="expected target")
    winning = [contest.winning for contest in simulation.levels]
    axes.plot(winning, "o", color=RED, label="simulated winner")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    return figure


def plot_mix(simulation: MixSimulation) -> Figure:
    """One round's histogram, or the course of several."""
    title = f"{simulation.players:,} players of mixed levels"
    if len(simulation.rounds) == 1:
        figure, axes = _chart(title, "guess", "players")
        rules = Rules(Fraction(simulation.low), Fraction(simulation.high), simulation.factor)
        _histogram(axes, simulation.guesses[0].astype(np.float64), rules)
        axes.axvline(float(simulation.rounds[0].target), color=RED, lw=2, label="target")
    else:
        figure, axes = _chart(title, "round", "guess")
        rounds = [played.round for played in simulation.rounds]
        least, most = np.percentile(simulation.guesses, (10, 90), axis=1)
        axes.fill_between(rounds, least, most, color=SKY, alpha=0.35, lw=0, label="middle 80%")
        axes.plot(rounds, [float(played.mean) for played in simulation.rounds], label="mean")
        winning = [played.winning for played in simulation.rounds]
        axes.plot(rounds, winning, "o", color=RED, label="winning number")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    return figure


def plot_published(own: float, published: Sequence[float], measure: str) -> Figure:
    """A class's figure among those of the published groups."""
    figure = new_figure()
    axes = style(figure.subplots(), x=measure)
    names = [f"{group.group} ({group.entries:,})" for group in PUBLISHED]
    bars = sorted(
        [(own, "This class", ORANGE), *zip(published, names, [SKY] * len(names), strict=True)]
    )
    values, labels, colours = zip(*bars, strict=True)
    axes.bar_label(axes.barh(labels, values, color=colours), fmt="%.1f", padding=3, color=INK)
    return figure


def _chart(title: str, x: str, y: str) -> tuple[Figure, Axes]:
    figure = new_figure()
    axes = style(figure.subplots(), title, x, y)
    _group_digits(axes.xaxis, 1e6)
    _group_digits(axes.yaxis, 1e12)
    return figure, axes


def _group_digits(axis: Axis, below: float) -> None:
    """Spell ticks in full while they are `below` what fits."""
    axis.set_major_formatter(lambda x, _: f"{x:,.12g}" if abs(x) < below else f"{x:.4g}")


def _factor(factor: Fraction) -> str:
    return str(factor) if factor.denominator < 10 else f"{float(factor):.12g}"


def _histogram(axes: Axes, guesses: Floats, rules: Rules) -> tuple[Ints, Floats]:
    """Draw bars, wider for fewer guesses, and return their first bins and their edges."""
    bins = Bins.of(guesses, rules)
    joined = max(round(len(bins.centres) / np.clip(4 * len(guesses) ** 0.5, 20, 101)), 1)
    starts = np.arange(0, len(bins.centres) - joined // 2, joined)
    edges = np.append(bins.edges[starts], bins.edges[-1])
    heights = np.add.reduceat(bins.count(guesses), starts)
    axes.bar(edges[:-1], heights, np.diff(edges), align="edge", color=SKY, ec="white", lw=0.4)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return starts, edges


def _mark_levels(axes: Axes, rules: Rules) -> None:
    if not has_levels(rules):
        return
    marks: dict[float, str] = {}
    for level in range(_MARKED_LEVELS + 1):
        guess = float(rules.level_guess(level))
        if all(abs(guess - other) > rules.span / 25 for other in marks):
            marks[guess] = f"L{level}"
            axes.axvline(guess, color=GREY, ls=":", lw=1, label="levels" if level == 0 else None)
    top = axes.secondary_xaxis("top")
    top.set_xticks(list(marks), list(marks.values()), color=GREY, fontsize=9)
    top.spines["top"].set_visible(False)
    top.tick_params(length=0)
