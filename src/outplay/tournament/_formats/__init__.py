"""Knockout, Swiss and the other classic formats, rated by Monte Carlo simulation."""
