"""The guessing game: theory beside pygambit, scoring, replies and fits.

python -m benchmarks.guess [CASE ...] [--quick]
"""

import json
import subprocess
import sys
import tempfile
from fractions import Fraction
from itertools import product
from math import lcm
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_of, case, main, peak_memory, peer, seconds, timed, version
from outplay import guess
from outplay.guess.io import read_guesses

GAMBIT_PLAYERS = 3


def expansion(setting):
    """The 3,696 entries of the readers of Expansión."""
    return read_guesses(setting.data / "guess" / "beauty_contest_2002.csv", where="pool=expansion")


def payoff_tables(high):
    """Each player's share for every profile of guesses from 0 to `high`, in whole units."""
    said = np.indices((high + 1,) * GAMBIT_PLAYERS)
    distances = np.abs(3 * GAMBIT_PLAYERS * said - 2 * said.sum(axis=0))
    wins = distances == distances.min(axis=0)
    return wins * lcm(*range(1, GAMBIT_PLAYERS + 1)) // wins.sum(axis=0)


def gambit_equilibria(gambit, tables):
    game = gambit.Game.from_arrays(*tables)
    return {
        tuple(sorted([profile[s] for s in player.strategies].index(1) for player in game.players))
        for profile in gambit.nash.enumpure_solve(game).equilibria
    }


@case
def solve(setting):
    for players, high in ((10**6, 10**9), (10**7, 10**10)):
        took = best_of(lambda players=players, high=high: guess.solve(players, high=high))
        usual = high == 10**9
        what = f"`solve`, {high:,} numbers and {players:,} players"
        yield Row(what, "10 ms" * usual, seconds(took), met=took < 0.01 if usual else None)


@case
def beside_gambit(setting):
    """Grow the game until the next size would take pygambit more than the time allowed."""
    gambit, allowed = peer("pygambit"), 0.5 if setting.quick else 60
    high, finished = 10, None
    while True:
        tables = payoff_tables(high)
        took, theirs = timed(lambda tables=tables: gambit_equilibria(gambit, tables))
        if finished and took > allowed:
            break
        finished = high, took, theirs
        growth = min((0.9 * allowed / took) ** (1 / (GAMBIT_PLAYERS + 1)), 2)
        if growth < 1.1:
            break
        high = int(high * growth)
    high, took, theirs = finished
    ours = best_of(lambda: guess.solve(GAMBIT_PLAYERS, low=0, high=high))
    equal = set(guess.solve(GAMBIT_PLAYERS, low=0, high=high).pure_equilibria) == theirs
    yield Row(
        f"all pure equilibria, {GAMBIT_PLAYERS} players and 0 to {high}",
        "the same answer as pygambit",
        f"{seconds(ours)}, {'the same' if equal else 'a different'} answer",
        met=equal,
        beside=f"{version('pygambit')}, loading the table and enumerating: {seconds(took)}",
    )


@case
def score(setting):
    """The whole command, start-up included, on named guesses with six decimals."""
    random = np.random.default_rng(0)
    for entries in (1000,) if setting.quick else (100_000, 1_000_000):
        millionths = random.integers(0, 10**8, entries).tolist()
        lines = (f"Entry {i},{m // 10**6}.{m % 10**6:06}\n" for i, m in enumerate(millionths))
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "guesses.csv"
            with file.open("w") as text:
                text.write("name,guess\n")
                text.writelines(lines)
            command = [sys.executable, "-m", "outplay", "guess", "score", file, "--json"]
            took, printed = timed(lambda command=command: subprocess.check_output(command))
        exact = json.loads(printed)["exact_target"] == str(
            Fraction(2 * sum(millionths), 3 * entries * 10**6)
        )
        memory, reach = peak_memory(children=True), entries == 1_000_000
        yield Row(
            f"`score`, a file of {entries:,} named guesses",
            "3 s and 500 MB, exact" * reach,
            f"{seconds(took)}, {memory:.0f} MB, {'exact' if exact else 'wrong'}",
            met=took < 3 and memory < 500 and exact if reach else None,
        )


def plain_reply(entries, players, trials):
    """The NumPy that one would write first: every guess against every sampled rival."""
    random, shares = np.random.default_rng(0), np.zeros(101)
    for _ in range(trials // 100):
        rivals = random.choice(entries, (100, players - 1))
        totals = rivals.sum(axis=1, keepdims=True)
        for own in range(101):
            targets = 2 / 3 * (totals + own) / players
            lead = np.abs(rivals - targets) - np.abs(own - targets)
            shares[own] += np.sum((lead >= 0).all(axis=1) / (1 + (lead == 0).sum(axis=1)))
    return shares / trials


@case
def reply(setting):
    entries = expansion(setting)
    guess.reply(entries, 30, trials=2)
    for players in (1000,) if setting.quick else (1000, 10_000):
        took, found = timed(lambda players=players: guess.reply(entries, players))
        error, usual = max(c.stderr for c in found.curve) / found.value, players == 1000
        memory, trials = peak_memory(), 200 if setting.quick else found.trials
        plain = timed(lambda n=trials: plain_reply(entries.floats, 1000, n))[0] if usual else 0
        yield Row(
            f"`reply`, 101 guesses against 3,696 entries, {players:,} players",
            "2 s, standard errors under 5% of the best value" * usual,
            f"{seconds(took)}, {memory:.0f} MB, errors {error:.1%}",
            met=took < 2 and error < 0.05 if usual else None,
            beside=f"plain NumPy, as many trials: {seconds(plain)}" * usual,
        )


@case
def exact_reply(setting):
    entries = expansion(setting)
    whole = entries.floats.round().astype(int)
    for crowd, players in [(entries, 3), *product([whole], (30, 300))][setting.quick :]:
        guess.reply([1, 2], players)
        took, found = timed(lambda crowd=crowd, players=players: guess.reply(crowd, players))
        kind = "entries" if crowd is entries else "entries rounded to whole numbers"
        yield Row(
            f"`reply`, 3,696 {kind}, {players} players", "", f"{seconds(took)}, {found.method}"
        )


@case
def fit(setting):
    entries, draws = expansion(setting), 20 if setting.quick else 1000
    guess.fit([10, 20], draws=2)
    for crowd in (entries, np.tile(entries.floats, 10)):
        took, usual = timed(lambda crowd=crowd: guess.fit(crowd, draws=draws))[0], crowd is entries
        yield Row(
            f"`fit`, {draws:,} bootstrap draws, {len(crowd):,} entries",
            "5 s" * usual,
            f"{seconds(took)}, {peak_memory():.0f} MB",
            met=took < 5 if usual else None,
        )


if __name__ == "__main__":
    main()
