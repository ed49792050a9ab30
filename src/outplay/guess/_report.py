"""`report`: a class's results as one HTML page, with no scripts and nothing to load."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil, floor

from outplay.core.errors import LimitError
from outplay.core.wording import counted, some
from outplay.files.pages import render
from outplay.guess import plot
from outplay.guess._classroom.published import PUBLISHED_CREDIT
from outplay.guess._fit import fit
from outplay.guess._model.result import TextTable
from outplay.guess._model.rules import shown, shown_guess
from outplay.guess._results import Fit
from outplay.guess._score import Score
from outplay.guess._solve import solve

REPORT_MARK = r'<!doctype html>\s<html lang="en" data-outplay="guess report">'
"""How a report starts, for the `Guard` that lets one replace another."""

_LISTED = 200
_HISTOGRAMS = 8


def report(
    outcome: Score, *, title: str | None = None, full_list: bool = False, seed: int = 0
) -> str:
    """The page for a class: each round's winners, how it moved, the fit, theory, other groups.

    It never holds an e-mail address or a login code.

    Parameters
    ----------
    outcome : Score
        The contest, or its rounds and groups.
    title : str, optional
        The page's heading.
    full_list : bool
        List every player's guess. By default only the winners are named.
    seed : int
        For the fit's intervals.

    Returns
    -------
    str
        HTML that stands alone.

    Examples
    --------
    >>> from outplay import guess
    >>> page = report(guess.score([10, 30, 80], names=["Ash", "Elm", "Yew"]))
    >>> "Elm" in page, "Yew" in page
    (True, False)
    """
    course = outcome.course(_LISTED)  # While logins still tell players apart.
    outcome, fitted, solution = outcome.for_class(), None, None
    low, high, factor = outcome.low, outcome.high, outcome.factor
    if outcome.rules.has_levels:
        unnamed = replace(outcome.guesses, names=None, row_is_player=False)  # Moves are told once.
        fitted = fit(unnamed, low=low, high=high, factor=factor, seed=seed)
    if ceil(low) < floor(high):
        with suppress(LimitError):
            solution = solve(
                outcome.groups[0].entries, low=ceil(low), high=floor(high), factor=factor
            )
    results = {"outcome": outcome, "fitted": fitted, "solution": solution}
    tools = {"counted": counted, "some": some, "shown": shown, "plot": plot, "partial": partial}
    return render(
        "outplay.guess._classroom",
        "report.html",
        title=title or "The guessing game",
        everyone=full_list and _every_guess(outcome, fitted),
        credit=PUBLISHED_CREDIT,
        listed=_LISTED,
        course=course,
        histograms=_HISTOGRAMS,
        **results,
        **tools,
    )


def _every_guess(outcome: Score, fitted: Fit | None) -> TextTable:
    """Each player's guess, with the likeliest level for those of the first round."""
    levels = {}
    if fitted:  # A level follows from the guess alone.
        pairs = zip(fitted.guesses.floats.tolist(), fitted.likeliest, strict=True)
        levels = {guess: str(level) for guess, level in pairs if level is not None}
    first, rows = set(map(id, outcome.first_round)), []
    for contest in outcome.groups:
        said = contest.guesses
        for place, row in enumerate(said.rows.tolist()):
            name = (said.names[place] if said.names else "") or f"row {row}"
            level = levels.get(said.floats[place], "") if id(contest) in first else ""
            rows.append([*contest.group.values(), name, shown_guess(said.exact[place]), level])
    return [*outcome.groups[0].group, "player", "guess", "likeliest level" if levels else ""], rows
