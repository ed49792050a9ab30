"""Estimating depth of reasoning: the level-k model and the Poisson cognitive hierarchy."""
