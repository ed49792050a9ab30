"""`report`: a class's results as one HTML page, with no scripts and nothing to load."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from math import ceil, floor

from matplotlib.figure import Figure

from outplay.core.errors import LimitError
from outplay.core.wording import counted, some
from outplay.files.figures import BLUE, INK, LIGHT, figure_bytes
from outplay.guess import _wording as wording
from outplay.guess import plot
from outplay.guess._classroom.published import CREDIT, PUBLISHED
from outplay.guess._estimation.moments import depth, has_levels
from outplay.guess._fit import Fit, fit
from outplay.guess._model.rules import TWO_THIRDS, Rules, shown
from outplay.guess._score import Score
from outplay.guess._solve import solve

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


def report(
    outcome: Score, *, title: str | None = None, full_list: bool = False, seed: int = 0
) -> str:
    """The page for a scored contest: winners, histogram, fit, theory and published groups.

    It names only the winners, unless `full_list` asks for every player's guess. It never holds
    an e-mail address or a login code. `seed` is for the fit's intervals.
    """
    title, outcome, fitted = title or "The guessing game", outcome.for_class(), None
    parts = [*_winners(outcome), *_guesses(outcome)]
    if has_levels(outcome.rules):
        low, high, factor = outcome.low, outcome.high, outcome.factor
        fitted = fit(outcome.guesses, low=low, high=high, factor=factor, seed=seed)
        parts += [*_reasoning(fitted), *_theory(outcome), *_published(fitted)]
    else:
        parts += _theory(outcome)
    if full_list:
        parts += _players(outcome, fitted)
    return (
        '<!doctype html>\n<html lang="en" data-outplay="guess report">'
        '<head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n" + "\n".join(parts) + "\n"
        "</body></html>\n"
    )


def _winners(outcome: Score) -> Iterator[str]:
    entries = counted(outcome.entries, "guess", "guesses")
    aim = f"The target is {outcome.factor} of the {outcome.average}."
    yield _text(f"{entries} from {outcome.rules}. {aim}")
    if outcome.rejected:
        yield _text(f"Left out: {counted(len(outcome.rejected), 'row')} of the sheet.")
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
    if len(outcome.first_round) < len(outcome.groups):
        yield _picture(plot.plot_rounds(outcome), "The guesses in each round")
    yield _picture(plot.plot_guesses(outcome), "Histogram of the guesses")
    if has_levels(rules := outcome.rules):
        says = [shown(rules.level_guess(level)) for level in range(3)]
        yield _text(
            f"Level 0 picks at random, {says[0]} on average. Level 1 expects that and says "
            f"{says[1]}. Level 2 expects level 1 and says {says[2]}, and so on."
        )


def _reasoning(fitted: Fit) -> Iterator[str]:
    yield "<h2>How deeply the class reasoned</h2>"
    yield _text(
        "In the level-k model each level answers the one below. In the Poisson cognitive "
        "hierarchy (Camerer, Ho and Chong 2004) it answers all below, and tau is the mean level."
        f" Both are fitted to {wording.fitted_to(fitted)}."
    )
    yield _table(wording.estimates_table(fitted))
    yield _picture(plot.plot_fit(fitted), "The fitted models, and the share of each level")
    if fitted.separated:
        yield _table(wording.levels_table(fitted))
    yield _text(wording.noise_sentence(fitted))
    yield from (_text(warning, "warning") for warning in fitted.warnings)
    if fitted.convergence is not None:
        yield "<h2>Over the rounds</h2>"
        yield _text(wording.convergence_sentence(fitted.convergence))
        yield _table(wording.rounds_table(fitted.convergence))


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


def _players(outcome: Score, fitted: Fit | None) -> Iterator[str]:
    yield "<h2>Every guess</h2>"
    yield _table(wording.players_table(outcome, fitted))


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
