"""`report`: a class's results as one HTML page, with no scripts and nothing to load."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from math import ceil, floor

import numpy as np
from matplotlib.figure import Figure

from outplay.core.errors import LimitError
from outplay.core.wording import counted, some
from outplay.files.figures import BLUE, INK, LIGHT, figure_bytes
from outplay.guess import plot, wording
from outplay.guess.fitting import Fit, fit
from outplay.guess.guesses import Guesses
from outplay.guess.implied import depth, has_levels
from outplay.guess.published import CREDIT, PUBLISHED
from outplay.guess.rules import TWO_THIRDS, Rules, shown, shown_guess
from outplay.guess.scoring import Score
from outplay.guess.solving import solve

_LISTED = 200
_USUAL = Rules.of(0, 100, TWO_THIRDS)
_STYLE = f"""
body {{ font: 20px/1.45 system-ui, sans-serif; color: {INK}; background: white;
  max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h1 {{ margin-bottom: 0 }} h2 {{ margin-top: 2.2rem; border-bottom: 2px solid {LIGHT} }}
svg {{ width: 100%; height: auto }} figure {{ margin: 1rem 0; break-inside: avoid }}
table {{ border-collapse: collapse; margin: 1rem 0; font-size: .85em; overflow-wrap: break-word;
  display: block; overflow-x: auto }}
th, td {{ text-align: left; padding: .2rem 1.2rem .2rem 0; border-bottom: 1px solid {LIGHT} }}
.winner {{ font-size: 1.7em; font-weight: 700; color: {BLUE}; margin: .3rem 0 }}
.warning {{ border-left: 5px solid #E69F00; padding-left: .8rem }}
.credit {{ font-size: .75em }} summary {{ cursor: pointer }}
"""


def report(outcome: Score, *, title: str | None = None, seed: int = 0) -> str:
    """The page for a scored contest: winners, histogram, fit, theory and published groups.

    `seed` is for the fit's intervals.
    """
    title = title or "The guessing game"
    parts = [*_winners(outcome), *_guesses(outcome)]
    if has_levels(outcome.rules):
        fitted = _fit(outcome, seed)
        parts += [*_reasoning(fitted), *_theory(outcome), *_published(fitted)]
    else:
        parts += _theory(outcome)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n" + "\n".join([*parts, *_left_out(outcome)]) + "\n"
        "</body></html>\n"
    )


def _winners(outcome: Score) -> Iterator[str]:
    entries = counted(outcome.entries, "guess", "guesses")
    aim = f"The target is {outcome.factor} of the {outcome.average}."
    yield _text(f"{entries} from {outcome.rules}. {aim}")
    yield "<h2>Who won</h2>"
    if len(outcome.groups) > 1:
        yield _table(wording.contests_table(outcome, _LISTED), len(outcome.groups))
        return
    contest = outcome.groups[0]
    yield _text(some(contest.winner_names(), _LISTED), "winner")
    yield _text(
        f"The {outcome.average} was {shown(contest.target / outcome.factor)}, so the target was "
        f"{shown(contest.target)}. Nearest to it: {wording.winning(contest)}."
    )


def _guesses(outcome: Score) -> Iterator[str]:
    yield "<h2>The guesses</h2>"
    yield _picture(plot.plot_score(outcome), "Histogram of the guesses")
    if has_levels(rules := outcome.rules):
        says = [shown(rules.level_guess(level)) for level in range(3)]
        yield _text(
            f"Level 0 picks at random, {says[0]} on average. Level 1 expects that and says "
            f"{says[1]}. Level 2 expects level 1 and says {says[2]}, and so on."
        )


def _fit(outcome: Score, seed: int) -> Fit:
    pooled = Guesses.joined([contest.guesses for contest in outcome.groups])
    sizes = [contest.entries for contest in outcome.groups]
    rounds = None if outcome.rounds is None else np.repeat(outcome.rounds, sizes).tolist()
    low, high, factor = outcome.low, outcome.high, outcome.factor
    return fit(pooled, low=low, high=high, factor=factor, rounds=rounds, seed=seed)


def _reasoning(fitted: Fit) -> Iterator[str]:
    yield "<h2>How deeply the class reasoned</h2>"
    yield _text(
        "In the level-k model each level answers the one below. In the Poisson cognitive "
        "hierarchy (Camerer, Ho and Chong 2004) it answers all below, and tau is the mean level."
        + " Both are fitted to the first round."
        * (fitted.convergence is not None)
    )
    yield _table(wording.estimates_table(fitted))
    yield _picture(plot.plot_fit(fitted), "The fitted models, and the share of each level")
    yield _table(wording.levels_table(fitted))
    yield from (_text(warning, "warning") for warning in fitted.warnings)
    if fitted.entries <= 5 * _LISTED:
        rows = [
            [p["name"] or f"row {p['row']}", shown_guess(p["guess"]), str(p["level"])]
            for p in fitted.players()
        ]
        listing = _table((["player", "guess", "likeliest level"], rows))
        yield f"<details><summary>Each player's likeliest level</summary>{listing}</details>"
    if fitted.convergence is not None:
        yield "<h2>Over the rounds</h2>"
        yield _text(wording.convergence_sentence(fitted.convergence))
        yield _picture(plot.plot_convergence(fitted.convergence), "The mean in each round")


def _theory(outcome: Score) -> Iterator[str]:
    players, low, high = outcome.groups[0].entries, ceil(outcome.low), floor(outcome.high)
    if low < high:
        with suppress(LimitError):
            solution = solve(players, low=low, high=high, factor=outcome.factor)
            game = f"For {counted(players, 'player')}, whole numbers and the mean."
            yield "<h2>What theory says: equilibrium and dominance</h2>"
            yield _text(f"{game} {wording.equilibria_sentence(solution)}")
            yield _text(wording.deletion_sentence(solution))
            yield _picture(plot.plot_solution(solution), "The dominance staircase")


def _published(fitted: Fit) -> Iterator[str]:
    """Means, for the usual rules; for others, the depths that the means imply."""
    own: float | None = float(fitted.mean)
    others, measure = [group.mean for group in PUBLISHED], "mean guess"
    if fitted.rules not in (_USUAL, Rules.of(1, 100, TWO_THIRDS)):
        own, measure = fitted.depth, "level k that says the mean"
        others = [depth(mean).depth or 0 for mean in others]
    if own is not None:
        yield "<h2>Beside published groups</h2>"
        yield _picture(plot.plot_published(own, others, measure), "The class and published groups")
        rules = "The published groups (entries in brackets) guessed up to 100 with a factor of 2/3."
        yield _text(f"{rules} {CREDIT}", "credit")


def _left_out(outcome: Score) -> Iterator[str]:
    if outcome.rejected:
        yield "<h2>Rows left out</h2>"
        rows = [[str(row.row), row.reason] for row in outcome.rejected[:_LISTED]]
        yield _table((["row", "reason"], rows), len(outcome.rejected))


def _text(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if kind else f"<p>{escape(text)}</p>"


def _table(table: wording.Rows, total: int = 0) -> str:
    header, rows = table
    lines = (
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in (("th", header), *(("td", row) for row in rows))
    )
    more = _text(f"And {total - len(rows):,} more.") if total > len(rows) else ""
    return f"<table>{''.join(lines)}</table>{more}"


def _picture(figure: Figure, description: str) -> str:
    """The figure as inline SVG, without its prologue and metadata."""
    svg = figure_bytes(figure, ".svg").decode("utf-8")
    box = svg.partition('viewBox="')[2].partition('"')[0]
    drawing = svg.partition("</metadata>")[2].replace("xlink:href=", "href=")
    return f'<figure><svg viewBox="{box}" role="img" aria-label="{description}">{drawing}</figure>'
