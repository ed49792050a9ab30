"""The vocabulary of Colonel Blotto: its rules, limits, fields and weights."""
