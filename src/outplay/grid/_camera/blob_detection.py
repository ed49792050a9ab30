"""Blobs in a small grey copy of a picture: where to start looking for a lattice of dots.

Dots cover about a third of the print at most, so the median round a pixel is the paper's shade
in that light. A blob is a patch that departs from it by a good part of what the strongest patch
nearby does, which allows for uneven light, weak contrast and blur.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats
from outplay.core.jit import kernel
from outplay.grid._model.rules import Cells

_STEP = 5
_MEDIAN_SIDE = 9
_SHARE_OF_PEAK = 0.4
_FAINTEST = 4


def find_blobs(grey: Cells) -> Floats:
    """The centres (x, y) of light and dark blobs. It suits dots about 5 to 22 pixels apart."""
    size = grey.shape[1::-1]
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.55)
    paper = cv2.blur(cv2.medianBlur(_sample(smooth), _MEDIAN_SIDE), (3, 3)).astype(np.float32)
    block = np.ones((_STEP, _STEP), np.uint8)
    light = _peaks(_sample(cv2.dilate(smooth, block)) - paper)
    dark = _peaks(paper - _sample(cv2.erode(smooth, block)))
    floor = np.maximum(np.maximum(light, dark) / 3, _FAINTEST)
    lowest, highest = (
        cv2.resize((paper + share * np.maximum(peak, floor)).clip(0, 255).astype(np.uint8), size)
        for share, peak in ((-_SHARE_OF_PEAK, dark), (_SHARE_OF_PEAK, light))
    )
    inside = ~cv2.inRange(smooth, lowest, highest)
    count, labels = cv2.connectedComponents(inside, connectivity=4)
    area, x, y, squares = moments(labels, count)[1:].T
    x, y = x / area, y / area
    compact = (area >= 2) & (area < 1000) & (squares / area - x * x - y * y < 0.45 * area)
    return np.column_stack([x[compact], y[compact]])


@kernel
def moments(labels: NDArray[np.generic], count: int) -> Floats:
    """For each label but 0, the sums over its pixels of 1, x, y and x² + y²."""
    sums = np.zeros((count, 4))
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            label = labels[y, x]
            if label:
                sums[label, 0] += 1
                sums[label, 1] += x
                sums[label, 2] += y
                sums[label, 3] += x * x + y * y
    return sums


def _sample(grey: NDArray[Any]) -> Cells:
    return np.ascontiguousarray(grey[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP])


def _peaks(departure: NDArray[Any]) -> NDArray[Any]:
    """The greatest departure from the paper nearby."""
    return np.asarray(cv2.blur(cv2.dilate(departure, np.ones((5, 5), np.uint8)), (3, 3)))
