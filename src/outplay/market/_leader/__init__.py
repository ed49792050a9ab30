"""The leader's problem: the (r|p)-centroid."""
