"""Active sampling: the posterior over players, and the choice of the next game."""
