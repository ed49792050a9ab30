"""Predicting the field of the next contest."""
