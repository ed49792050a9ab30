"""Subgame-perfect play in turn, on finite sets of candidates."""
