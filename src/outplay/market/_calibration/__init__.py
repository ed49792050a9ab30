"""Fitting Huff's rule to observed flows."""
