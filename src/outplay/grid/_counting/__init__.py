"""Counting patterns, in all and up to symmetry."""
