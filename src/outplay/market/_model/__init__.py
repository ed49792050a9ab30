"""The vocabulary of a market: its rules, places and limits."""
