"""Finding a pattern by search: backtracking when it is small, a beam search when large."""
