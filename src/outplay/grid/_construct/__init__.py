"""Building a pattern by algebra: pseudo-random arrays and de Bruijn tori."""
