"""The best new site against fixed sites, by branch and bound."""
