"""The vocabulary of the Voronoi game: boards, sites, owners and limits."""
