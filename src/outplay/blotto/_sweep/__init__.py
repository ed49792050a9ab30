"""A bound on every reply to a mixed strategy of wins, by scoring them all."""
