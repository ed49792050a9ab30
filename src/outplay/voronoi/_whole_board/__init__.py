"""Selfish play in turn on the whole board: a nested search for subgame-perfect play."""
