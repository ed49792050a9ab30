"""From a photograph of a print to its dots, their lattice and their places."""
