"""The fewest games with which each format reaches a chance of success."""

from dataclasses import replace
from math import sqrt

import numpy as np

from outplay.core.search import Deadline, Search
from outplay.tournament._formats.budgets import (
    ADAPTIVE,
    CLASSICS,
    FIXED_LENGTH,
    FORMATS,
    least_games,
)
from outplay.tournament._formats.monte_carlo import Setting, best_way, outcomes_of
from outplay.tournament._formats.ratings import (
    Omission,
    Rating,
    solved_rating,
    tallied_rating,
    too_long,
)
from outplay.tournament._model import limits

_FIRST_LOOK = 100
_CLEAR = 3.5  # Standard errors from the target at which a budget is settled.
_CLOSE = 0.02


def least_budgets(
    setting: Setting, target: float, trials: int, exact: bool, search: Search
) -> tuple[list[Rating], list[Omission], list[Rating]]:
    """The least budget of each format that reaches the target, those that do not, and all tried."""
    order = FORMATS if search.workers > 1 else (*CLASSICS, ADAPTIVE)  # The policy takes longest.
    pieces = [(setting, name, target, trials, exact) for name in order]
    found = {}
    for piece, outcome in search.map(_least_budget, pieces):
        found[piece[1]] = outcome
        search.report(done=len(found) / len(pieces))
    ratings, omitted, points = [], [], []
    for name in FORMATS:
        tried, finished = found.get(name, ([], False))
        points += tried
        enough = [rating for rating in tried if rating.value >= target]
        least = min(enough, key=lambda rating: rating.games, default=None)
        if least and finished:
            ratings.append(least)
        elif not finished:
            known = f"; {least.games:,} games are enough" if least else ""
            omitted.append(Omission(name=name, reason=f"the search ended early{known}"))
        elif tried:
            reason = f"reaches only {tried[-1].value:.1%}, in {tried[-1].games:,} games"
            omitted.append(Omission(name=name, reason=reason))
        else:
            omitted.append(too_long(name, setting))
    return sorted(ratings, key=lambda rating: rating.games), omitted, points


def _least_budget(
    piece: tuple[Setting, str, float, int, bool], deadline: Deadline
) -> tuple[list[Rating], bool]:
    """Double the budget, then bisect. Returns the ratings made, and whether it ended in time."""
    setting, name, target, trials, exact = piece
    games = least_games(name, setting.players)
    if games is None:
        return [], True
    most = games if name in FIXED_LENGTH else max(limits.GAMES.most, games)
    if games > limits.GAMES.most:
        return [], True
    tried: list[Rating] = []
    short, enough = games - 1, None
    while True:
        rating = _judge(replace(setting, games=games), name, target, trials, exact, deadline)
        if rating is None:
            return tried, False
        tried.append(rating)
        short, enough = (short, games) if rating.value >= target else (games, enough)
        if short >= most or (enough is not None and enough - short <= max(1, _CLOSE * short)):
            return tried, True
        games = min(2 * games + 2, most) if enough is None else (short + enough) // 2


def _judge(
    setting: Setting, name: str, target: float, trials: int, exact: bool, deadline: Deadline
) -> Rating | None:
    """Rate a budget, on fewer trials if it clearly misses or clearly passes. None if too late."""
    if exact and name == ADAPTIVE and (solved := solved_rating(setting, deadline)):
        return solved
    format = best_way(name, setting, deadline)
    hits = used = most = done = 0
    while done < trials:
        span = range(done, min(max(2 * done, _FIRST_LOOK), trials))
        outcomes = outcomes_of(setting, format, span, deadline)
        if len(outcomes) < len(span):
            return None
        hits, used = hits + outcomes[:, 0].sum(), used + outcomes[:, 1].sum()
        most, done = max(most, outcomes[:, 1].max()), span.stop
        if abs(hits - target * done) > _CLEAR * sqrt(target * (1 - target) * done):
            break
    return tallied_rating(name, np.array([hits, used, most, 0, done]))
