"""The sizes past which tournaments are refused."""

from outplay.core.errors import Limit

PLAYERS = Limit("players in a tournament", 2_048)
GAMES = Limit("games in a tournament", 100_000)
VOTES = Limit("games in a table to rank", 1_000_000_000)
PARALLEL = Limit("calls of a judge in flight", 1_024)
TRIALS = Limit("simulated tournaments for each format", 10_000_000)
RATING = Limit("points in a rating", 10_000)
NAME_LENGTH = Limit("characters in a player's name", 200)
STEPS = Limit("steps in a schedule", 500_000)
POSITIONS = Limit("sets of net scores that a schedule can reach", 2_000_000)
LINKED = Limit("players linked by games on one path through a schedule", 64)
P_DIGITS = Limit("digits in the denominator of p", 30)
