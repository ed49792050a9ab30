"""Recomputes saved results from the rules alone. It shares no code with the searches."""

from outplay.tournament._check.claims import verify

__all__ = ["verify"]
