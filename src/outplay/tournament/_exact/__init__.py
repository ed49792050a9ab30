"""Optimal schedules: exhaustive search, exact arithmetic, and bounds past its reach."""
