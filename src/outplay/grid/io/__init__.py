"""Grids, recipes, pictures and cameras in files, and prints at true size."""

from outplay.grid._model.rules import as_shape, lines_of
from outplay.grid.io._cameras import read_camera
from outplay.grid.io._paper import board_size
from outplay.grid.io._patterns import load, read_pattern, read_piece
from outplay.grid.io._pictures import Picture, read_picture
from outplay.grid.io._prints import export, require_printable

__all__ = [
    "Picture",
    "as_shape",
    "board_size",
    "export",
    "lines_of",
    "load",
    "read_camera",
    "read_pattern",
    "read_picture",
    "read_piece",
    "require_printable",
]
