"""A sheet of paper before a known lens, rendered in linear light.

The sheet is rasterised as a 600 dpi printer would, through a halftone screen if it is a laser.
Each pixel averages several rays, and then come uneven light, glare, blur, noise, sRGB and JPEG.
"""

import io
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image

from outplay import grid

CELL = 5.0
PIXELS = 120
"""To a cell on the sheet."""
MARGIN = 10.0
HD, PHOTO = (1280, 720), (4000, 3000)

_SCALE = PIXELS / CELL
_PAPER, _TONER, _TABLE = 0.85, 0.04, 0.2
_LENSES = {
    "normal": (0.86, (-0.12, 0.09, 0.0006, -0.0004, -0.02)),
    "wide": (0.58, (-0.3, 0.11, 0.0004, -0.0003, -0.018)),
    "fisheye": (0.42, (-0.03, 0.008, -0.002, 0.0003)),
}


@dataclass(frozen=True)
class Lens:
    kind: str = "normal"
    size: tuple = HD

    @property
    def matrix(self):
        focal, (width, height) = _LENSES[self.kind][0] * self.size[0], self.size
        return np.array([[focal, 0, 0.507 * width], [0, 1.002 * focal, 0.492 * height], [0, 0, 1]])

    @property
    def distortion(self):
        return np.array(_LENSES[self.kind][1])

    @property
    def model(self):
        return "fisheye" if self.kind == "fisheye" else "pinhole"

    def project(self, points, pose=None, matrix=None, distortion=None):
        """Through this lens, or through an estimate of it."""
        module = cv2.fisheye if self.kind == "fisheye" else cv2
        lens = (self.matrix, self.distortion) if matrix is None else (matrix, distortion)
        points = np.asarray(points, float).reshape(-1, 1, 3)
        return module.projectPoints(points, *(pose or np.zeros((2, 3))), *lens)[0].reshape(-1, 2)

    def rays(self, pixels):
        pixels, stop = np.asarray(pixels, float).reshape(-1, 1, 2), (3, 200, 1e-9)
        module = cv2.fisheye if self.kind == "fisheye" else cv2
        undistort = getattr(module, "undistortPointsIter", module.undistortPoints)
        flat = undistort(pixels, self.matrix, self.distortion, R=None, P=None, criteria=stop)
        return np.column_stack([flat.reshape(-1, 2), np.ones(len(pixels))])


@dataclass
class Shot:
    """`pose` is OpenCV's, for points in millimetres from the middle of the first cell."""

    picture: np.ndarray
    lens: Lens
    pose: tuple

    def errors(self, object_points, image_points):
        return np.hypot(*(self.lens.project(object_points, self.pose) - image_points).T)

    def visible(self, points):
        """Which points are in the picture, 10 pixels or more from its edge; and where they are."""
        pixels = self.lens.project(points, self.pose)
        inside = ((pixels > 10) & (pixels < np.subtract(self.lens.size, 11))).all(axis=1)
        space = points @ cv2.Rodrigues(self.pose[0])[0].T + self.pose[1]
        back = self.lens.rays(pixels.clip(0, self.lens.size))  # A polynomial lens folds over.
        return inside & (np.abs(back - space / space[:, 2:]).max(axis=1) < 0.01), pixels


def artwork(pattern, style=None):
    png = grid.export(pattern, "png", pixels=PIXELS, style=style)
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"))


def printed(art, laser=False):
    """The light that a print of `art` reflects, with a white margin; and halved copies of it."""
    levels = np.pad(art, round(MARGIN * _SCALE), constant_values=255).astype(np.float32) / 255
    if laser:  # A clustered-dot screen at 45° and 106 lines to the inch; toner spreads a little.
        y, x = np.mgrid[:8, :8] * np.pi / 4
        spot = np.cos(x + y + 0.3) + np.cos(x - y + 0.1)
        screen = (spot.ravel().argsort().argsort().reshape(8, 8) + 0.5) / 64
        screen = np.tile(screen.astype(np.float32), np.array(levels.shape) // 8 + 1)
        bare = (levels > screen[: len(levels), : levels.shape[1]]).astype(np.float32)
        levels = cv2.GaussianBlur(bare, (0, 0), 0.6) ** 1.5
    else:
        levels = levels**2.2
    copies = [_TONER + (_PAPER - _TONER) * levels]
    for _ in range(4):
        copies.append(cv2.pyrDown(copies[-1]))
    return copies


@cache
def _ray_grid(lens):
    """Rays through every fourth pixel, and a border of them."""
    y, x = np.mgrid[-2 : lens.size[1] // 4 + 2, -2 : lens.size[0] // 4 + 2] * 4 + 1.5
    return lens.rays(np.dstack([x, y])).reshape(*x.shape, 3)


def pose_for(sheet, lens, random, *, tilt=(15, 40), fill=(0.7, 1.1)):
    """A pose in which the sheet's longer side would span about `fill` of the picture's width."""
    roll, heading = random.uniform(0, 2 * np.pi, 2)
    lean = np.radians(random.uniform(*tilt)) * np.array([np.cos(heading), np.sin(heading), 0])
    rotation = cv2.Rodrigues(lean)[0] @ cv2.Rodrigues(np.array([0, 0, roll]))[0]
    extent = np.array(sheet[0].shape[::-1]) / _SCALE - 2 * MARGIN
    distance = extent.max() * lens.matrix[0, 0] / lens.size[0] / random.uniform(*fill)
    aim = np.array([*random.uniform(-0.15, 0.15, 2) * extent.max(), distance])
    return cv2.Rodrigues(rotation)[0].ravel(), aim - rotation[:, :2] @ (extent / 2)


def shoot(sheet, lens, pose, random, *, motion=0):
    """`motion` is the length of a streak of motion blur, in pixels."""
    (width, height), rotation = lens.size, cv2.Rodrigues(pose[0])[0]
    plane = _ray_grid(lens) @ np.linalg.inv(np.column_stack([rotation[:, :2], pose[1]])).T
    on_sheet = plane[..., :2] / plane[..., 2:].clip(1e-5)
    fine = 2 if width < 2000 else 1
    depth = rotation[2, :2] @ sheet[0].shape[::-1] / _SCALE / 2 + pose[1][2]
    level = int(np.clip(np.log2(_SCALE * depth / lens.matrix[0, 0] / fine) + 0.3, 0, 4))
    texels = (((on_sheet + MARGIN + CELL / 2) * _SCALE - 0.5) / 2**level).clip(-1e4, 2e4)
    maps = cv2.resize(texels.astype(np.float32), None, fx=4 * fine, fy=4 * fine)
    maps = maps[8 * fine :, 8 * fine :][: height * fine, : width * fine]
    scene = cv2.remap(sheet[level], maps, None, cv2.INTER_LINEAR, borderValue=_TABLE)
    scene = cv2.GaussianBlur(scene, (0, 0), fine * random.uniform(0.6, 1.1) * (width / 1280) ** 0.4)
    scene = cv2.resize(scene, lens.size, interpolation=cv2.INTER_AREA)

    def smooth(values):
        return cv2.resize(values.astype(np.float32), lens.size, interpolation=cv2.INTER_CUBIC)

    y, x = np.mgrid[:30, :40] / 40 - random.uniform(0, 0.8, (2, 1, 1))
    scene *= smooth(random.uniform(0.6, 1.0, (3, 4)))
    scene += smooth(random.uniform(0, 0.2) * np.exp(-(x * x + y * y) / 0.03))
    if motion:
        scene = cv2.blur(scene, (motion | 1, 1))
    noise = random.standard_normal(scene.shape, np.float32)
    scene = (scene + noise * np.sqrt(6e-5 * scene.clip(0) + 1e-6)).clip(0.0032, 1)
    levels = cv2.convertScaleAbs(cv2.pow(scene, 1 / 2.4), alpha=1.055 * 255, beta=-0.055 * 255)
    jpeg = cv2.imencode(".jpg", levels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
    return Shot(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED), lens, pose)


def shots(sheet, lens, seeds, *, motion=0, **pose):
    """A seed gives the same pose, light and blur whatever is on the sheet."""
    for seed in seeds:
        random = np.random.default_rng(seed)
        yield shoot(sheet, lens, pose_for(sheet, lens, random, **pose), random, motion=motion)
