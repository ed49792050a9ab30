"""Finding the windows of a grid that are equal, or too close."""
