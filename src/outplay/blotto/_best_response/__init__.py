"""The best response to a weighted field, for wins and for points."""
