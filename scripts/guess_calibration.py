"""Whether the chance that `guess fit` states for a player's level is the chance of being right.

python scripts/guess_calibration.py [CLASSES]

Each class has its own size, noise and shares, and none of them is drawn as the prior expects.
"""

import sys
from itertools import pairwise

import numpy as np

from outplay import guess

LEVELS = (0, 1, 2, 3, "equilibrium")
BANDS = (0, 0.5, 0.7, 0.9, 1)


def stated_and_right(classes: int) -> tuple[np.ndarray, np.ndarray]:
    """For every player who is given a level: its stated chance, and whether it is theirs."""
    found = []
    for seed in range(classes):
        random = np.random.default_rng(seed)
        played = guess.simulate_mix(
            dict(zip(LEVELS, random.dirichlet([3, 4, 3, 1, 1]).tolist(), strict=True)),
            players=int(random.integers(15, 80)),
            noise=random.uniform(1, 10),
            low=0,
            high=100,
            seed=seed,
        )
        players = guess.fit(played.guesses[0], draws=0, seed=seed).players()
        pairs = zip(players, played.player_levels, strict=True)
        found += [(p["chance"], p["level"] == true) for p, true in pairs if p["chance"]]
    stated, right = np.transpose(found)
    return stated, right


def main(classes: int) -> None:
    stated, right = stated_and_right(classes)
    print("| stated chance | players | mean stated | right |\n|---|---|---|---|")
    for least, most in pairwise(BANDS):
        band = (stated > least) & (stated <= most + 1e-9 * (most == 1))
        figures = f"{band.sum():,} | {stated[band].mean():.0%} | {right[band].mean():.0%}"
        print(f"| {least:.0%} to {most:.0%} | {figures} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
