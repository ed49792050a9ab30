"""Pictures of schedules, comparisons, chances and rankings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from outplay.files.figures import BLUE, GREY, INK, LIGHT, ORANGE, PALETTE, axes_for, label, style
from outplay.tournament._formats.budgets import ADAPTIVE, CLASSICS
from outplay.tournament._model.history import Name
from outplay.tournament._model.ranking import Item, Ranked
from outplay.tournament._model.rules import letter
from outplay.tournament._model.schedule import Game, Schedule, forward_order

if TYPE_CHECKING:
    from outplay.tournament._compare import Comparison
    from outplay.tournament._event.standing import Standing

__all__ = ["plot_chances", "plot_comparison", "plot_ranking", "plot_schedule"]

_WIDEST_ROUND = 26
_MOST_ROUNDS = 14
_SHOWN_PLAYERS = 20
_RANKED_PLAYERS = 60
_COLOURS = (*PALETTE[:6], GREY)
_MARKERS = "s^vDPX*"


def plot_schedule(schedule: Schedule, ax: Axes | None = None, *, title: str = "") -> Axes:
    """Draw a `schedule` on `ax` from the top down, under a `title`. A large one is cut short."""
    rounds = _rounds(schedule)
    widest = max(map(len, rounds), default=1)
    axes = axes_for(ax, max(6.5, 0.72 * widest + 1), 0.95 * len(rounds) + 1.3)
    nodes = {
        index: ((place + 0.5) * widest / len(games), -float(depth))
        for depth, games in enumerate(rounds)
        for place, index in enumerate(games)
    }
    for index in nodes:
        _draw_game(axes, schedule, index, nodes)
    if not isinstance(first := schedule.steps[0], Game):
        _draw_champion(axes, letter(first), (0.5, -0.2))
    axes.plot([], [], color=BLUE, label="the first wins")
    axes.plot([], [], color=ORANGE, linestyle="--", label="the second wins")
    axes.plot([], [], "o", color=INK, label="champion")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, fontsize=9)
    axes.set(xlim=(-0.1, widest + 0.1), ylim=(0.25 - max(len(rounds), 1), 0.3))
    axes.set_axis_off()
    title = title or f"{schedule.players} players, {schedule.games} games"
    cut = len(nodes) < sum(isinstance(step, Game) for step in schedule.steps)
    suffix = f" (the first {len(rounds)} games)" if cut else ""
    axes.set_title(label(title, 90) + suffix, loc="left", color=INK, fontsize=11)
    return axes


def _rounds(schedule: Schedule) -> list[list[int]]:
    """The games at each depth, each placed under those that lead to it."""
    depth, parents = {0: 0}, defaultdict(list)
    layers: dict[int, list[int]] = defaultdict(list)
    for index in forward_order(schedule.steps):
        if isinstance(step := schedule.steps[index], Game):
            layers[depth[index]].append(index)
            for side, child in enumerate(step.then):
                depth[child] = max(depth.get(child, 0), depth[index] + 1)
                parents[child].append((index, side))
    rounds: list[list[int]] = []
    across: dict[int, float] = {}

    def pull(index: int) -> float:
        return sum(across[up] + side * 1e-3 for up, side in parents[index]) / max(
            len(parents[index]), 1
        )

    for games in (layers[number] for number in range(min(len(layers), _MOST_ROUNDS))):
        if len(games) > _WIDEST_ROUND:
            break
        rounds.append(sorted(games, key=pull))
        across |= {index: (place + 0.5) / len(games) for place, index in enumerate(rounds[-1])}
    return rounds


def _draw_game(
    axes: Axes, schedule: Schedule, index: int, nodes: dict[int, tuple[float, float]]
) -> None:
    game, (x, y) = schedule.steps[index], nodes[index]
    assert isinstance(game, Game)
    for child, lean, colour, dashes in zip(
        game.then, (-1, 1), (BLUE, ORANGE), ("-", "--"), strict=True
    ):
        end = nodes.get(child, (x + 0.2 * lean, y - 0.45))
        top = end[1] + 0.12 * (child in nodes)
        axes.plot([x + 0.12 * lean, end[0]], [y - 0.1, top], dashes, color=colour, linewidth=1.1)
        if not isinstance(champion := schedule.steps[child], Game):
            _draw_champion(axes, letter(champion), end)
    box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": GREY}
    text = " v ".join(map(letter, game.pair))
    axes.text(x, y, text, ha="center", va="center", fontsize=9, color=INK, bbox=box)


def _draw_champion(axes: Axes, name: str, node: tuple[float, float]) -> None:
    disc = {"boxstyle": "circle,pad=0.2", "facecolor": INK, "edgecolor": "none"}
    axes.text(*node, name, ha="center", va="center", fontsize=8, color="white", bbox=disc)


def plot_comparison(comparison: "Comparison", ax: Axes | None = None) -> Axes:
    """Draw a `comparison` on `ax`: success against games, with one standard error either way."""
    title = f"Crowning the best of {comparison.players:,} players"
    axes = style(axes_for(ax, 8, 4.8), title, "games", "chance of success")
    looks = {ADAPTIVE: (INK, "o")} | dict(
        zip(CLASSICS, zip(_COLOURS, _MARKERS, strict=True), strict=True)
    )
    for name, (colour, marker) in looks.items():
        points = [
            rating for rating in comparison.curve or comparison.formats if rating.name == name
        ]
        if points:
            games, values, errors = zip(
                *((r.games, r.value, r.stderr) for r in points), strict=True
            )
            width = 2.2 if name == ADAPTIVE else 1.1
            axes.errorbar(
                games,
                values,
                errors,
                color=colour,
                marker=marker,
                markersize=4,
                linewidth=width,
                label=name,
            )
    if comparison.target is None:
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.axhline(comparison.target, color=GREY, linestyle=":", label="target")
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.tick_params(which="minor", labelbottom=False)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color=LIGHT)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    return axes


def plot_chances(standing: "Standing[Name]", ax: Axes | None = None) -> Axes:
    """Draw the likeliest players of a `standing` on `ax`, with their chances of being the best."""
    shown = list(standing.chances.items())[:_SHOWN_PLAYERS][::-1]
    title = f"After {standing.played:,} of {standing.games:,} games"
    axes = style(axes_for(ax, 7, 1.3 + 0.28 * len(shown)), title, "chance of being the best")
    axes.barh(range(len(shown)), [chance for _, chance in shown], color=BLUE)
    axes.set_yticks(range(len(shown)), [label(name) for name, _ in shown])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return axes


def plot_ranking(ranking: Sequence[Ranked[Item]], ax: Axes | None = None) -> Axes:
    """Draw the scores of a `ranking` on `ax`, with their 95% intervals. A long one is cut short."""
    shown = ranking[:_RANKED_PLAYERS]
    title = "Scores" if len(shown) == len(ranking) else f"The best {len(shown)} of {len(ranking):,}"
    axes = axes_for(ax, 7.5, 1.3 + 0.22 * len(shown))
    style(axes, f"{title}, with 95% intervals", "log-odds above the average item")
    places = range(len(shown))
    axes.hlines(places, [row.low for row in shown], [row.high for row in shown], color=BLUE)
    axes.plot([row.score for row in shown], places, "o", color=INK, markersize=3.5)
    axes.set_yticks(places, [label(row.item) for row in shown])
    axes.set_ylim(len(shown) - 0.3, -0.7)
    axes.grid(color=LIGHT, linewidth=0.6)
    return axes
