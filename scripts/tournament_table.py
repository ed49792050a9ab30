"""Recomputes the tables of docs/tournament-formats.md: `python scripts/tournament_table.py`."""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

from outplay.tournament import score, solve
from outplay.tournament._exact.rational import Posterior
from outplay.tournament._model.rules import after, margin

PAGE = Path(__file__).parent.parent / "docs" / "tournament-formats.md"
P = Fraction(2, 3)
MOST_GAMES = {2: 12, 3: 12, 4: 12, 5: 12, 6: 12, 7: 11, 8: 10, 9: 10, 10: 10}


@cache
def solved(players, games, p=P, fixed=False):
    found = solve(players, games, p=p, fixed=fixed, time_limit=None)
    assert found.status == "optimal"
    return found


def optimum(players, games, p=P, fixed=False):
    return solved(players, games, p, fixed).value


def percent(value):
    return f"{100 * float(value):.2f}"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def optimum_cell(players, games):
    if games > MOST_GAMES[players]:
        return ""
    value = optimum(players, games)
    idle = value == optimum(players, games - 1)
    spare = players > 2 and players * value == (players - 1) * optimum(players - 1, games)
    return percent(value) + " =" * idle + " ○" * spare


def optima():
    rows = [[games, *(optimum_cell(n, games) for n in MOST_GAMES)] for games in range(1, 13)]
    return table(
        ["games", *(f"{players} players" if players == 2 else players for players in MOST_GAMES)],
        rows,
    )


def crowds():
    rows = []
    for games in range(1, 11):
        limit = 2 * games * optimum(2 * games, games)
        enough = next(n for n in range(2, 2 * games + 1) if n * optimum(n, games) == limit)
        rows.append([games, limit, f"{float(limit):.4f}", enough])
    return table(["games", "players × optimum", "as a decimal", "from this many players"], rows)


def without_rematches(players, games):
    posterior = Posterior(players, P)

    @cache
    def value(position, left):
        best = max(posterior.weights(position)) * P.denominator**left
        for a, b in combinations(range(players), 2):
            if left and not margin(position, a, b):
                sides = after(position, a, b), after(position, b, a)
                best = max(best, sum(value(side, left - 1) for side in sides))
        return best

    return Fraction(value((), games), posterior.total(games))


def restrictions():
    sizes = [(3, 2), (3, 3), (4, 3), (4, 4), (4, 5), (4, 6), (5, 4), (5, 5), (5, 6), (5, 7), (5, 8)]
    rows = [
        [n, g, *map(percent, (optimum(n, g), without_rematches(n, g), optimum(n, g, fixed=True)))]
        for n, g in sizes
    ]
    return table(["players", "games", "optimum", "with no rematch", "fixed list"], rows)


def other_odds():
    odds = [Fraction(11, 20), Fraction(3, 5), Fraction(3, 4), Fraction(9, 10)]

    def cell(players, games, p):
        best, kept = optimum(players, games, p), score(solved(players, games).schedule, p=p).value
        return percent(best) + (f" ({percent(kept)})" if kept < best else "")

    sizes = [(4, 4), (5, 5), (4, 8), (6, 8), (8, 7), (5, 10)]
    rows = [[n, g, *(cell(n, g, p) for p in odds)] for n, g in sizes]
    return table(["players", "games", *(f"p = {p}" for p in odds)], rows)


def main():
    page = PAGE.read_text(encoding="utf-8")
    for make in (optima, crowds, restrictions, other_odds):
        mark = f"<!-- table: {make.__name__} -->\n"
        page, found = re.subn(rf"{mark}(\|.*\n)*", f"{mark}{make()}\n", page)
        assert found == 1, mark
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
