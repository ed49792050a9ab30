"""The size limits of the guessing game."""

from outplay.core.errors import Limit

RANGE = Limit("units between zero and an end of the range of guesses", 10**100)
FACTOR = Limit("units in the numerator or denominator of the factor", 10**30)
GUESSES = Limit("guesses", 5_000_000)
FILES = Limit("files of guesses read together", 1_000)
DENOMINATOR = Limit("units in the denominator of a guess typed as a fraction", 300)
GROUPS = Limit("groups scored apart", 50_000)
FITTED_GROUPS = Limit("groups fitted apart", 100)
STRETCHES = Limit("different step sizes in the rounds of deletion", 300_000)
PAYOFFS = Limit(
    "payoffs to compare for a range on both sides of zero with a factor of half the players",
    200_000_000,
)
RIVALS = Limit("players in a reply", 10**9)
CANDIDATES = Limit("guesses tried in a reply", 10_001)
TRIALS = Limit("trials in a reply", 10**10)
FITTED_LEVELS = Limit("levels in a fit", 12)
DRAWS = Limit("bootstrap draws", 20_000)
ROUNDS = Limit("rounds in a fit or a simulation", 1_000)
SIMULATED_LEVELS = Limit("levels in a simulation", 1_000)
SIMULATED_RANGE = Limit("units between zero and an end of a simulated range", 10**15)
SIMULATED_GUESSES = Limit("guesses in a simulation", 20_000_000)
