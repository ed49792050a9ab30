"""Voronoi cells and their exact areas."""
