"""The formats by name: the games that each needs, and the ways to run it within a budget."""

from math import comb

import numpy as np

from outplay.core.arrays import Ints
from outplay.core.errors import InputError, quoted
from outplay.tournament._formats import classics
from outplay.tournament._formats.classics import Format
from outplay.tournament._model.rules import Model

ADAPTIVE = "adaptive"
CLASSICS = (
    "knockout",
    "best-of-k knockout",
    "double elimination",
    "swiss",
    "round robin",
    "groups then knockout",
    "sequential halving",
)
FORMATS = (ADAPTIVE, *CLASSICS)
FIXED_LENGTH = ("knockout", "double elimination")

_GROUP_SIZES = (3, 4, 5, 6, 8, 12, 16)
_TYPICAL_P = 0.72  # Under Bradley-Terry, how often the best player wins a knockout game.
_PLANNED_BUDGETS = 1000
_WINS = np.unique(np.geomspace(1, 5000, 60).astype(int))
_NO_SERIES = np.zeros((0, 0), np.int64)


def find_format(name: str) -> str | None:
    """The format that a name spells, in any case and with spaces, hyphens or underscores."""
    spelt = {"".join(filter(str.isalpha, known)): known for known in FORMATS}
    if not set(name.lower()) <= set("abcdefghijklmnopqrstuvwxyz -_"):
        return None
    return spelt.get("".join(filter(str.isalpha, name.lower())))


def as_format(name: str) -> str:
    found = find_format(name)
    if found is None:
        raise InputError(
            f"{quoted(name)} is not a format; they are {', '.join(FORMATS)}", "schedule"
        )
    return found


def least_games(name: str, players: int) -> int | None:
    """The smallest budget in which a format can always finish; None if the field is too small."""
    if name == "groups then knockout":
        return min((games for games, _, _ in _groupings(players)), default=None)
    needs = {
        ADAPTIVE: 0,
        "double elimination": 2 * players - 1,
        "swiss": players // 2,
        "round robin": comb(players, 2),
    }
    return needs.get(name, players - 1)


def usual_games(name: str, players: int) -> int | None:
    """The budget of a format as it is commonly run; None if it has no common length."""
    rounds = (players - 1).bit_length()
    usual = {
        "swiss": players // 2 * rounds,
        "best-of-k knockout": 3 * (players - 1),
        ADAPTIVE: None,
    }
    return usual.get(name, least_games(name, players))


def ways_to_run(name: str, players: int, games: int, model: Model) -> list[Format]:
    """The variants of a classic format that fit the budget, for a pilot run to choose from."""
    p = float(model.p) if model.constant else _TYPICAL_P
    if name == "knockout":
        return [Format(classics.KNOCKOUT, players - 1, _series(players, players - 1, p))]
    if name == "best-of-k knockout":
        return [Format(classics.KNOCKOUT, games, _series(players, games, p))]
    if name == "groups then knockout":
        return [
            Format(classics.GROUPS, games, _series(groups * going, games, p), groups, going)
            for needed, groups, going in _groupings(players)
            if needed <= games
        ][-8:]
    if name == "sequential halving":
        return [Format(classics.HALVING, games, _NO_SERIES, carry=carry) for carry in (False, True)]
    if name == "swiss":
        spare = games // (players // 2) > (players - 1).bit_length()
        reserves = (0, players // 2) if spare else (0,)
        return [Format(classics.SWISS, games, _NO_SERIES, reserved=kept) for kept in reserves]
    kind = classics.ROUND_ROBIN if name == "round robin" else classics.DOUBLE_ELIMINATION
    return [Format(kind, games, _NO_SERIES)]


def _groupings(players: int) -> list[tuple[int, int, int]]:
    """The games needed, the number of groups, and how many go on from each."""
    found = set()
    for groups in {players // size for size in _GROUP_SIZES} - {0, 1}:
        size, larger = divmod(players, groups)
        in_groups = groups * comb(size, 2) + larger * size
        found |= {(in_groups + groups * going - 1, groups, going) for going in (1, 2)}
    return sorted(found)


def _series(entrants: int, games: int, p: float) -> Ints:
    """Match lengths for a knockout, by dynamic programming from the final backwards.

    A round must fit even if every match goes the distance; what follows is judged on the
    games that are left on average.
    """
    from scipy.special import bdtrc

    rounds, stride = (entrants - 1).bit_length(), games // _PLANNED_BUDGETS + 1
    series = np.ones((rounds + 1, games + 1), np.int64)
    if p <= 0.5:
        return series
    series[1] = np.maximum((np.arange(games + 1) + 1) // 2, 1)
    budgets = np.arange(0, games + 1, stride)
    chance = bdtrc(series[1, budgets] - 1, 2 * series[1, budgets] - 1, p)
    for left in range(2, rounds + 1):
        later = 1 << left - 1
        matches = min(later, entrants - later)
        wins = _WINS[:, None]
        survives = 1 - (1 - bdtrc(wins - 1, 2 * wins - 1, p)) * 2 * matches / (later + matches)
        usual = np.rint(matches * np.minimum(wins / p, 1.7 * wins - 0.7)).astype(int)
        fits = budgets - matches * (2 * wins - 1) >= later - 1
        offers = np.where(fits, survives * chance[np.maximum(budgets - usual, 0) // stride], 0)
        series[left] = _WINS[offers.argmax(axis=0)].repeat(stride)[: games + 1]
        chance = offers.max(axis=0)
    return series
