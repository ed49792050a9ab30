"""Pictures of the guessing game. With no `ax`, each makes a new figure. All return the axes."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, PercentFormatter

from outplay.core.arrays import Floats, Ints
from outplay.files.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    axes_for,
    label,
    side_by_side,
    style,
)
from outplay.guess._classroom.published import PUBLISHED
from outplay.guess._estimation.bins import Bins
from outplay.guess._estimation.moments import depths_of
from outplay.guess._model.rules import TWO_THIRDS, Rules, shown, shown_guess
from outplay.guess._reply import Reply
from outplay.guess._results import TITLES, Fit
from outplay.guess._score import Score
from outplay.guess._simulate import MixSimulation, Simulation
from outplay.guess._solve import Solution

__all__ = [
    "plot_fit",
    "plot_guesses",
    "plot_mix",
    "plot_published",
    "plot_reply",
    "plot_rounds",
    "plot_score",
    "plot_simulation",
    "plot_solution",
]

_USUAL = Rules.of(0, 100, TWO_THIRDS)
_MARKED_LEVELS = 4
_SHOWN_ROUNDS = 2000
_MOST_DOTS = 300


def plot_score(outcome: Score, ax: Axes | None = None) -> Axes:
    """Draw an `outcome` on `ax`: the histogram of one round, or the course of several."""
    return (plot_rounds if len(set(outcome.rounds or ())) > 1 else plot_guesses)(outcome, ax)


def plot_guesses(outcome: Score, ax: Axes | None = None, *, round: str | None = None) -> Axes:
    """Draw the histogram of one `round` of an `outcome` on `ax`, with its mean and target.

    By default it is the first, in which the levels are marked.
    """
    contests, rules = (
        outcome.first_round if round is None else outcome.of_round(round),
        outcome.rules,
    )
    guesses = np.concatenate([contest.guesses.floats for contest in contests])
    title = f"{len(guesses):,} guesses"
    if len(contests) < len(outcome.groups):
        title += " in the first round" if round is None else f" in round {label(str(round), 30)}"
    title += f", {len(contests):,} groups together" if len(contests) > 1 else ""
    axes = _chart(ax, title, "guess", "entries")
    _histogram(axes, guesses, rules)
    average = float(np.median(guesses) if outcome.average == "median" else guesses.mean())
    target = float(rules.factor) * average
    axes.axvline(average, color=INK, ls="--", label=f"{outcome.average} {shown(average)}")
    if len(contests) == 1:
        axes.axvline(target, color=RED, lw=2, label=f"target {shown(target)}")
        stars, text = np.array(contests[0].winning, float), f"winning {contests[0].winning_words()}"
        axes.plot(
            stars, 0 * stars, "*", c=ORANGE, ms=15, mec=INK, clip_on=False, zorder=3, label=text
        )
    if contests[0] is outcome.first_round[0]:
        _mark_levels(axes, rules)
    return _with_legend(axes)


def plot_fit(fitted: Fit, ax: Axes | None = None) -> Axes:
    """Draw the histogram under both `fitted` models on `ax`, beside the levels' shares."""
    left = axes_for(ax, 9.5, 4.2)
    if fitted.separated:
        _draw_shares(side_by_side(left, (2, 1))[1], fitted)
    style(left, f"{fitted.entries:,} guesses and the fitted models", "guess", "entries")
    starts, edges = _histogram(left, fitted.guesses.floats, fitted.rules)
    for (key, model), colour in zip(fitted.models.items(), (RED, GREEN), strict=True):
        heights = fitted.entries * np.add.reduceat(model.chances, starts)
        text = TITLES[key] + (" (fits badly)" if model.fits_badly else "")
        left.plot((edges[1:] + edges[:-1]) / 2, heights, color=colour, label=text)
    _group_digits(left.xaxis, 1e6)
    return _with_legend(left)


def _draw_shares(right: Axes, fitted: Fit) -> None:
    style(right, "Shares, with 95% intervals", "level")
    names = [str(level.level).replace("equilibrium", "∞") for level in fitted.levels]
    right.bar(names, [level.share for level in fitted.levels], color=SKY)
    for place, (least, most) in enumerate(fitted.intervals["levels"]):
        right.plot([place, place], [least, most], color=INK)
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def plot_rounds(outcome: Score, ax: Axes | None = None) -> Axes:
    """Draw each round of an `outcome` on `ax`: guesses, average, targets and winning guesses."""
    axes = _chart(ax, "The guesses, round by round", "round", "guess")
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
    return axes


def plot_solution(solution: Solution, ax: Axes | None = None) -> Axes:
    """Draw a `solution`'s dominance staircase on `ax`, beside the textbook's bound."""
    title = f"Guesses that survive deletion, {solution.players:,} players"
    axes = _chart(ax, title, "round", "guess")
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
    return _with_legend(axes)


def plot_reply(found: Reply, ax: Axes | None = None) -> Axes:
    """Draw on `ax` the expected share of the prize that was `found` for every guess."""
    title = f"Against {found.players - 1:,} drawn from the crowd"
    axes = _chart(ax, title, "guess", "expected share of the prize")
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
    return _with_legend(axes)


def plot_simulation(simulation: Simulation, ax: Axes | None = None) -> Axes:
    """Draw a `simulation`'s winning numbers on `ax`, beside the curve factor**level."""
    title = f"{simulation.players:,} players who all reason to one level"
    axes = _chart(ax, title, "level of reasoning", "winning number")
    rules, depths = simulation.rules, np.linspace(0, len(simulation.levels) - 1, 200)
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
    return _with_legend(axes)


def plot_mix(simulation: MixSimulation, ax: Axes | None = None) -> Axes:
    """Draw a mixed `simulation` on `ax`: one round's histogram, or the course of several."""
    title = f"{simulation.players:,} players of mixed levels"
    if len(simulation.rounds) == 1:
        axes = _chart(ax, title, "guess", "players")
        _histogram(axes, simulation.guesses[0].astype(np.float64), simulation.rules)
        axes.axvline(float(simulation.rounds[0].target), color=RED, lw=2, label="target")
    else:
        axes = _chart(ax, title, "round", "guess")
        rounds = [played.round for played in simulation.rounds]
        least, most = np.percentile(simulation.guesses, (10, 90), axis=1)
        axes.fill_between(rounds, least, most, color=SKY, alpha=0.35, lw=0, label="middle 80%")
        axes.plot(rounds, [float(played.mean) for played in simulation.rounds], label="mean")
        winning = [played.winning for played in simulation.rounds]
        axes.plot(rounds, winning, "o", color=RED, label="winning number")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _with_legend(axes)


def plot_published(fitted: Fit, ax: Axes | None = None) -> Axes:
    """The `fitted` mean among published groups' on `ax`; for other rules, the depths they imply."""
    own, measure = float(fitted.mean), "mean guess"
    published = np.array([group.mean for group in PUBLISHED])
    if fitted.rules not in (_USUAL, Rules.of(1, 100, TWO_THIRDS)):
        own, measure = depths_of(np.array(own), fitted.rules).item(), "level k that says the mean"
        published = depths_of(published, _USUAL)
    axes = style(axes_for(ax), x=measure)
    names = [f"{group.group} ({group.entries:,})" for group in PUBLISHED]
    bars = sorted(
        [(own, "This class", ORANGE), *zip(published, names, [SKY] * len(names), strict=True)]
    )
    values, labels, colours = zip(*bars, strict=True)
    axes.bar_label(axes.barh(labels, values, color=colours), fmt="%.1f", padding=3, color=INK)
    return axes


def _chart(ax: Axes | None, title: str, x: str, y: str) -> Axes:
    axes = style(axes_for(ax), title, x, y)
    _group_digits(axes.xaxis, 1e6)
    _group_digits(axes.yaxis, 1e12)
    return axes


def _with_legend(axes: Axes) -> Axes:
    axes.legend(frameon=False)
    return axes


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
    if not rules.has_levels:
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
