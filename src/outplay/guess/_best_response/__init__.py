"""The best response to rivals who are drawn from a crowd."""
