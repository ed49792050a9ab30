"""Rendered photographs of a print, with the camera that took them."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from outplay import grid

SIZE = (1280, 720)
CAMERA = np.array([[1100, 0, 639.5], [0, 1100, 359.5], [0, 0, 1]])

_PIXELS = 24


@dataclass
class View:
    """`homography` maps a dot's (column, row) to its pixel, before any `distortion`."""

    picture: np.ndarray
    homography: np.ndarray
    rotation: np.ndarray
    translation: np.ndarray
    distortion: float
    covered: float

    def errors(self, sighting):
        """How many pixels each matched point is from where its dot truly is."""
        pose = cv2.Rodrigues(self.rotation)[0], self.translation
        lens = np.array([self.distortion, 0, 0, 0.0])
        true = cv2.projectPoints(sighting.object_points.astype(float), *pose, CAMERA, lens)[0]
        return np.hypot(*(true[:, 0] - sighting.image_points).T)

    def is_right(self, sighting):
        """Whether the middle of the picture, and every matched dot, is given its own cell."""
        column, row, depth = np.linalg.solve(self.homography, [*CAMERA[:2, 2], 1])
        centred = np.hypot(*(np.divide((row, column), depth) - sighting.centre)) < 0.25
        return bool(centred and self.errors(sighting).max() < 0.35 * self.pitch)

    @property
    def pitch(self):
        middle = np.linalg.solve(self.homography, [*CAMERA[:2, 2], 1])
        return CAMERA[0, 0] * middle[2]


def print_of(cells, style=None):
    png = grid.export(cells, "png", pixels=_PIXELS, style=style)
    return np.asarray(Image.open(io.BytesIO(png)).convert("L" if np.max(cells) < 2 else "RGB"))


def photograph(printed, random, *, tilt=45, pitch=(14, 45), covered=0.2, distortion=0.0):
    """A view from a random pose: tilted up to `tilt` degrees, with dots `pitch` pixels apart
    in the middle, unevenly lit, partly covered, blurred, noisy and saved as a JPEG."""
    roll, heading = random.uniform(0, 2 * np.pi, 2)
    lean = (
        np.radians(tilt)
        * np.sqrt(random.random())
        * np.array([np.cos(heading), np.sin(heading), 0])
    )
    rotation = cv2.Rodrigues(lean)[0] @ cv2.Rodrigues(np.array([0, 0, roll]))[0]
    spacing = np.exp(random.uniform(*np.log(pitch)))
    middle = random.uniform(0.4, 0.6, 2) * printed.shape[1::-1] / _PIXELS
    translation = np.array([0, 0, CAMERA[0, 0] / spacing]) - rotation[:, :2] @ middle
    homography = CAMERA @ np.column_stack([rotation[:, :2], translation])
    offset = 0.5 / _PIXELS - 0.5
    to_cells = np.array([[1 / _PIXELS, 0, offset], [0, 1 / _PIXELS, offset], [0, 0, 1]])
    scene = cv2.warpPerspective(printed, homography @ to_cells, SIZE, borderValue=(230,) * 3)
    if distortion:
        lens = np.array([distortion, 0, 0, 0])
        maps = cv2.initInverseRectificationMap(CAMERA, lens, None, CAMERA, SIZE, cv2.CV_32FC1)
        scene = cv2.remap(scene, *maps, cv2.INTER_LINEAR)
    share = _cover(scene, random, covered)
    return View(develop(scene, random), homography, rotation, translation, distortion, share)


def _cover(scene, random, share):
    """Lay plain and mottled things over at least `share` of the scene."""
    hidden = np.zeros(scene.shape[:2], np.uint8)
    while cv2.countNonZero(hidden) < share * hidden.size:
        box = (
            tuple(random.uniform(0, SIZE)),
            tuple(random.uniform(60, 380, 2)),
            random.uniform(0, 180),
        )
        thing = np.zeros_like(hidden)
        if random.random() < 0.5:
            cv2.ellipse(thing, box, 1, -1)
        else:
            cv2.fillConvexPoly(thing, cv2.boxPoints(box).astype(np.int32), 1)
        mottle = random.normal(
            random.uniform(20, 235), random.choice([0, 45]), (45, 80, *scene.shape[2:])
        )
        cv2.copyTo(cv2.resize(mottle.clip(0, 255).astype(np.uint8), SIZE), thing, scene)
        hidden |= thing
    return hidden.mean()


def develop(scene, random):
    """What light, lens, sensor and JPEG do to a scene."""
    light = cv2.resize(
        random.uniform(0.4, 1.1, (3, 4)).astype(np.float32), SIZE, interpolation=cv2.INTER_CUBIC
    )
    reflected = random.uniform(10, 45) + scene.astype(np.float32) * random.uniform(0.6, 0.85)
    lit = reflected * (light if scene.ndim == 2 else light[..., None])
    blurred = cv2.GaussianBlur(lit, (0, 0), random.uniform(0.6, 2.0))
    noisy = blurred + random.uniform(1, 7) * random.standard_normal(scene.shape, np.float32)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 95))]
    jpeg = cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), quality)[1]
    return cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED)
