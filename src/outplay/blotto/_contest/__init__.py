"""A contest: every entry against every other."""
