"""The stated limits of the grid commands."""

from outplay.core.errors import Limit

COLOURS = Limit("colours", 36)
WINDOW_BITS = Limit("bits in a window (its cells, times the bits of one colour)", 64)
SIDE = Limit("cells along a pattern's side", 1_000_000)
CELLS = Limit("cells in a grid that is checked, drawn or indexed at once", 50_000_000)
SEARCHED_CELLS = Limit("cells in a pattern that must be found by search", 16_000_000)
COMPARISONS = Limit("comparisons of windows to check a distance", 20_000_000_000)
COUNTED_CELLS = Limit("cells in a grid whose patterns are counted", 1024)
LISTED = Limit("patterns listed", 100_000)
SYMMETRY_COLOURS = Limit("colours in a count up to symmetry", 10)
PIECE_CELLS = Limit("cells in a piece", 250_000)
DOT_COLOURS = Limit("colours in a print of dots", 8)
PRINTED_CELLS = Limit("cells in an SVG or PDF print", 4_000_000)
PRINTED_PIXELS = Limit("pixels in a PNG print", 160_000_000)
PAGES = Limit("pages in a print", 2000)
PICTURES = Limit("pictures in a calibration", 2000)
PICTURE_PIXELS = Limit("pixels in a picture that is read", 64_000_000)
PLOTTED_CELLS = Limit("cells in a plot", 4_000_000)
