"""The rules, schedules, limits, and simulated players who follow the rules."""
