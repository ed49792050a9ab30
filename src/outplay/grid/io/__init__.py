"""Grids, recipes and pictures in files, and prints at true size."""
