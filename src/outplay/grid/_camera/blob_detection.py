"""The dots in a picture: their centres and colours.

Dots cover under a third of the print, so the median round a pixel is the paper's shade in
that light. A dot is a patch that departs from it by a good part of what the strongest patch
nearby does, which allows for uneven light, weak contrast and blur.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from outplay.core.arrays import Floats
from outplay.grid._model.inks import INKS
from outplay.grid._model.rules import UNREAD, Cells

_MEDIAN_SIDE = 15
_SHARE_OF_PEAK = 0.5
_FAINTEST = 4.0
_LEAST_AREA = 4


class Dots(NamedTuple):
    centres: Floats  # x and y, with the middle of the top-left pixel at 0, 0.
    areas: Floats
    colours: Cells


def find_dots(picture: Cells, reach: int, colours: int) -> Dots:
    """The dots of a grey or colour picture, judged by the paper over `reach` pixels.

    That suits dots from about `reach` / 12 to `reach` / 2 pixels apart.
    """
    smooth = cv2.GaussianBlur(picture, (0, 0), reach / 80)
    step = max(reach // _MEDIAN_SIDE, 1)
    sample = np.ascontiguousarray(smooth[step // 2 :: step, step // 2 :: step])
    coarse_paper = cv2.blur(cv2.medianBlur(sample, _MEDIAN_SIDE), (3, 3))
    paper = _enlarged(coarse_paper, smooth)
    lighter, darker = cv2.subtract(smooth, paper), cv2.subtract(paper, smooth)
    light_peak, dark_peak = (_peaks(side, step) for side in (lighter, darker))
    either = np.maximum(light_peak, dark_peak)
    floor = np.maximum(
        0.25 * (either if either.ndim == 2 else either.max(axis=2)[..., None]), _FAINTEST
    )
    light, dark = (
        cv2.multiply(side, _enlarged(100 / np.maximum(peak, floor), side), dtype=cv2.CV_8U)
        for side, peak in ((lighter, light_peak), (darker, dark_peak))
    )
    return _patches(light, dark, colours)


def _enlarged(coarse: NDArray[np.generic], like: Cells) -> Cells:
    enlarged: Cells = cv2.resize(coarse, like.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return enlarged


def _peaks(departure: Cells, step: int) -> NDArray[np.float32]:
    """Coarsely: the greatest departure from the paper within about a third of the reach."""
    blocks = cv2.dilate(departure, np.ones((step, step), np.uint8))[
        step // 2 :: step, step // 2 :: step
    ]
    peaks = cv2.dilate(np.ascontiguousarray(blocks), np.ones((9, 9), np.uint8))
    smooth: NDArray[np.float32] = cv2.blur(peaks.astype(np.float32), (3, 3))
    return smooth


def _patches(light: Cells, dark: Cells, colours: int) -> Dots:
    """`light` and `dark` are in percent of the peaks nearby."""
    strength = cv2.max(light, dark)
    if strength.ndim == 3:
        red, green, blue = cv2.split(strength)
        strength = cv2.max(cv2.max(red, green), blue)
    inside = strength > round(100 * _SHARE_OF_PEAK)
    count, labels = cv2.connectedComponents(inside.view(np.uint8), connectivity=4)
    pixels = np.flatnonzero(inside)
    patch, (y, x) = labels.ravel()[pixels], np.divmod(pixels, inside.shape[1])
    weights = strength.ravel()[pixels] - np.float64(100 * _SHARE_OF_PEAK)
    mass = np.bincount(patch, weights, count).clip(1)

    def mean(values: NDArray[np.number]) -> Floats:
        found: Floats = np.bincount(patch, weights * values, count) / mass
        return found

    areas, centres = np.bincount(patch, minlength=count), np.column_stack([mean(x), mean(y)])
    channels = light.size // inside.size
    lights, darks = (side.reshape(-1, channels)[pixels].astype(np.int16) for side in (light, dark))
    shades = np.column_stack([mean(channel) for channel in (lights - darks).T])
    # An ellipse of this area, with these weights, spreads by a known amount; a streak, by more.
    xx, yy, xy = mean(x * x), mean(y * y), mean(x * y)
    xx, yy, xy = xx - centres[:, 0] ** 2, yy - centres[:, 1] ** 2, xy - centres.prod(axis=1)
    kept = (
        (areas >= _LEAST_AREA) & (xx + yy < 0.36 * areas) & (xx * yy - xy**2 < (0.1 * areas) ** 2)
    )
    kept[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = False
    return Dots(centres[kept], areas[kept].astype(np.float64), _nearest_inks(shades[kept], colours))


def _nearest_inks(shades: Floats, colours: int) -> Cells:
    """The ink that each shade points to, from the paper; UNREAD if none is close."""
    inks = np.sign(INKS[:colours, : shades.shape[1]] - 127.5) / np.sqrt(shades.shape[1])
    closeness = shades @ inks.T
    clear = closeness.max(axis=1) > np.maximum(0.75 * np.linalg.norm(shades, axis=1), 30)
    return np.where(clear, closeness.argmax(axis=1), UNREAD).astype(np.uint8)
