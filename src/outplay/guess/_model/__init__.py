"""The rules, a contest's guesses and the limits."""
