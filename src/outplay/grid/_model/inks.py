"""The marks of a print: black discs of two sizes on white, or coloured dots on mid-grey."""

from colorsys import hsv_to_rgb

import numpy as np

from outplay.grid._model import limits

PAPER = (128, 128, 128)
DOT = 0.6
"""A dot's diameter, in cells."""
DISCS = (0.4, 0.66)
"""The diameters of the discs of colours 0 and 1."""

_CORNERS = [
    (255, 255, 255),
    (0, 0, 0),
    (255, 0, 0),
    (0, 255, 255),
    (0, 0, 255),
    (255, 255, 0),
    (0, 255, 0),
    (255, 0, 255),
]
_OTHERS = [
    np.multiply(hsv_to_rgb((0.08 + 0.382 * n) % 1, 0.75 - n % 3 * 0.2, 0.55 + n % 2 * 0.4), 255)
    for n in range(limits.COLOURS.most - len(_CORNERS))
]

INKS = np.array(_CORNERS + _OTHERS).astype(np.uint8)
"""By colour: red, green and blue. A camera tells the first eight apart by signs alone."""
