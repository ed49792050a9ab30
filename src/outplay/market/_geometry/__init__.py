"""Distances: in the plane, on the globe, or from a table."""
