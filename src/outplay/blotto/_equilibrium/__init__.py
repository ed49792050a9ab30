"""The Nash equilibrium of the two-player game, for wins and for points."""
