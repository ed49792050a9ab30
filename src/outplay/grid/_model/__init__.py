"""The rules, limits and vocabulary of self-locating grids."""
