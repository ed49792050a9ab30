"""The best points anywhere: the heaviest overlaps of discs."""
