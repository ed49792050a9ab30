"""Pure Nash equilibria and iterated weak dominance, on whole numbers."""
