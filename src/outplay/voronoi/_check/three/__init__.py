"""The proof for three selfish players on the disc. docs/voronoi-methods.md has the argument."""
