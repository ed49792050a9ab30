"""Position decoding: from a piece of a pattern to its place."""
