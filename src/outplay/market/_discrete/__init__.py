"""The best of some candidates: maximal covering, Huff's rule and the p-median."""
