"""Judges to replay or simulate, and other ways to choose from them."""

import csv
from dataclasses import dataclass
from functools import cache

import numpy as np

FIELD = 12


@dataclass
class Judge:
    """`wins[a, b]` is the chance that a beats b; what is left of a pair is a tie."""

    strength: np.ndarray
    wins: np.ndarray
    random: np.random.Generator
    takes_first: float = 0.0  # The share of calls in which it does so without looking.

    def __call__(self, a, b):
        if self.takes_first and self.random.random() < self.takes_first:
            return True
        luck = self.random.random()
        return True if luck < self.wins[a, b] else False if luck > 1 - self.wins[b, a] else None

    @property
    def items(self):
        return range(len(self.strength))


@cache
def votes(path):
    """The names, and each pair's places and its wins, losses and ties."""
    with open(path, encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    names = sorted({name for row in rows for name in row[:2]})
    pairs = np.array([[names.index(name) for name in row[:2]] for row in rows])
    return names, pairs.T, np.array([row[2:] for row in rows], int).T


@cache
def _whole_file(path):
    """Bradley-Terry by Newton's method, a tie being half a win. It fills pairs never judged."""
    names, (a, b), (won, lost, tied) = votes(path)
    games, design = won + lost + tied, np.eye(len(names))[a] - np.eye(len(names))[b]
    strength = np.zeros(len(names))
    for _ in range(12):
        share = 1 / (1 + np.exp(-design @ strength))
        curvature = design.T * (games * share * (1 - share)) @ design + 1e-6 * np.eye(len(names))
        strength += np.linalg.solve(curvature, design.T @ (won + tied / 2 - games * share))
    wins = _chances(strength)
    wins[a, b], wins[b, a] = won / games, lost / games
    return strength, wins


def _chances(strength):
    return 1 / (1 + np.exp(strength - strength[:, None]))


def replayed(path, run):
    """A random field from a file of votes."""
    random, (strength, wins) = np.random.default_rng(run), _whole_file(path)
    field = random.permutation(len(strength))[:FIELD]
    return Judge(strength[field], wins[np.ix_(field, field)], random)


def simulated(spread, run, *, takes_first=0.0, cached=False, items=FIELD):
    random = np.random.default_rng([run, 1])
    strength = spread * random.normal(size=items)
    wins = _chances(strength)
    if cached:
        above = np.triu(random.random(wins.shape) < wins, 1)
        wins = 1.0 * (above + np.tril(~above.T, -1))
    return Judge(strength, wins, random, takes_first)


def random_pairs(judge, games):
    """Scores by choix, from pairs drawn at random. A tie is half a win each."""
    import choix

    wins = np.zeros(judge.wins.shape)
    for _ in range(games):
        a, b = judge.random.permutation(len(wins))[:2]
        points = {True: 1, None: 0.5, False: 0}[judge(a, b)]
        wins[a, b] += points
        wins[b, a] += 1 - points
    return choix.ilsr_pairwise_dense(wins, alpha=0.1, tol=1e-4, max_iter=1000)


def sequential_halving(judge, games):
    """Equal games for each phase, round robins within it, and the better half goes on."""
    left = list(judge.random.permutation(len(judge.wins)))
    for phases in range(int(np.ceil(np.log2(len(left)))), 0, -1):
        pairs = [
            (i, (i + gap) % len(left)) for gap in range(1, len(left)) for i in range(len(left))
        ]
        points, spent = np.zeros(len(left)), games // phases
        for game in range(spent):
            i, j = pairs[game % len(pairs)]
            margin = {True: 1, None: 0, False: -1}[judge(left[i], left[j])]
            points[[i, j]] += margin, -margin
        games -= spent
        left = [left[i] for i in np.argsort(-points, kind="stable")[: (len(left) + 1) // 2]]
    return left[0]
