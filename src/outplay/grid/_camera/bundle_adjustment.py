"""Bundle adjustment: the lens and the poses that best explain the dots in several views.

OpenCV projects, differentiates and gives the start. The Levenberg-Marquardt steps are taken here,
with the poses eliminated by the Schur complement, so that one loop serves both kinds of lens, takes
every dot, and says how far the answer moves when a view is left out.

A lens is an array: fx, fy, cx, cy, then the coefficients. A pose is a rotation vector, then a
translation.
"""

from typing import NamedTuple

import cv2
import numpy as np

from outplay.core.arrays import Floats
from outplay.grid._camera.homography import scattered
from outplay.grid._model.cameras import Camera, Frame, Model

_STEPS = 60
_POOLING = 3.5
"""Pooling a dot with its neighbours cuts its variance so much, and adds no information."""
_STARTING_DOTS = 80
_STARTING_VIEWS = 20
_HALF_FIELDS = (0.4, 0.7, 1.0, 1.3, 1.7, 2.2)
"""Guesses at the angle from a fisheye's axis to the picture's corner, in radians."""


class View(NamedTuple):
    objects: Floats
    images: Floats

    def thinned(self, count: int = _STARTING_DOTS) -> "View":
        chosen = scattered(len(self.images)) < count / len(self.images)
        return View(self.objects[chosen], self.images[chosen])


class Bundle(NamedTuple):
    model: Model
    lens: Floats
    poses: Floats

    @property
    def camera(self) -> Camera:
        fx, fy, cx, cy = self.lens[:4]
        return Camera(np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), self.lens[4:], self.model)

    def residuals(self, views: list[View]) -> list[Floats]:
        """For each view, where its dots were seen less where they are projected."""
        pairs = zip(views, self.poses, strict=True)
        return [view.images - project(self.camera, pose, view.objects)[0] for view, pose in pairs]


def project(camera: Camera, pose: Floats, objects: Floats) -> tuple[Floats, Floats]:
    """The pixels of points, and their derivatives by the pose and then by the lens."""
    given = objects.reshape(-1, 1, 3), pose[:3], pose[3:], camera.matrix, camera.distortion
    if camera.model == "fisheye":
        pixels, slopes = cv2.fisheye.projectPoints(*given)
        slopes = slopes[:, np.r_[8:14, :8]]
    else:
        pixels, slopes = cv2.projectPoints(*given)
    return np.asarray(pixels).reshape(-1, 2), np.asarray(slopes)


def pose_of(camera: Camera, view: View) -> Floats:
    """The pose that puts the dots nearest to where they were seen."""
    objects, images = view.objects.reshape(-1, 1, 3), view.images.reshape(-1, 1, 2)
    if camera.model == "pinhole":
        return np.concatenate(
            cv2.solvePnP(objects, images, camera.matrix, camera.distortion)[1:]
        ).ravel()
    radii = np.hypot(*(view.images - camera.matrix[:2, 2]).T)
    inner = radii <= np.quantile(radii, 0.7)  # Far from the axis, a flat image is ill-conditioned.
    flat = cv2.fisheye.undistortPoints(images[inner], camera.matrix, camera.distortion)
    pose = np.concatenate(cv2.solvePnP(objects[inner], flat, np.eye(3), np.zeros(4))[1:]).ravel()
    for _ in range(5):
        pixels, slopes = project(camera, pose, view.objects)
        pose = pose + np.linalg.lstsq(slopes[:, :6], (view.images - pixels).ravel())[0]
    return pose


def rms(residuals: list[Floats]) -> float:
    return float(np.sqrt(2 * np.mean(np.concatenate(residuals) ** 2)))


def start(model: Model, views: list[View], frame: Frame) -> Bundle:
    """A first answer, from a few dots of each view."""
    few = [view.thinned() for view in views]
    some, middle = few[:: len(few) // _STARTING_VIEWS + 1], np.subtract(frame[:2], 1) / 2

    def posed(lens: Floats, views: list[View]) -> Bundle:
        camera = Bundle(model, lens, np.zeros(0)).camera
        return Bundle(model, lens, np.array([pose_of(camera, view) for view in views]))

    if model == "fisheye":
        guesses = [np.r_[[np.hypot(*middle) / half] * 2, middle, [0] * 4] for half in _HALF_FIELDS]
    else:
        objects, images = (
            [np.float32(part) for part in parts] for parts in zip(*some, strict=True)
        )
        _, matrix, distortion, *_ = cv2.calibrateCamera(objects, images, frame[:2], None, None)
        guesses = [np.r_[matrix.diagonal()[:2], matrix[:2, 2], distortion.ravel()]]
        guesses += [np.r_[[share * frame.width] * 2, middle, [0] * 5] for share in (0.5, 1)]
    tried = [adjust(posed(lens, some), some, steps=8) for lens in guesses]
    best = min(tried, key=lambda bundle: np.nan_to_num(rms(bundle.residuals(some)), nan=np.inf))
    return adjust(posed(best.lens, few), few)


def _normal_equations(bundle: Bundle, views: list[View]) -> Floats:
    """For each view, [J r]ᵀ[J r]: the pose's rows first, and the residual's last."""
    blocks = []
    for view, pose in zip(views, bundle.poses, strict=True):
        pixels, slopes = project(bundle.camera, pose, view.objects)
        both = np.column_stack([slopes, (view.images - pixels).ravel()])
        blocks.append(both.T @ both)
    return np.array(blocks)


def _eliminated(blocks: Floats, damping: float) -> tuple[Floats, Floats]:
    """How each pose follows the lens, and each view's equations for the lens alone."""
    blocks = blocks * (1 + damping * np.eye(blocks.shape[1]))
    follows = np.asarray(np.linalg.solve(blocks[:, :6, :6], blocks[:, :6, 6:]), np.float64)
    return follows, blocks[:, 6:-1, 6:] - blocks[:, 6:-1, :6] @ follows


def adjust(bundle: Bundle, views: list[View], steps: int = _STEPS) -> Bundle:
    """Least squares, from a start that is near."""
    blocks, damping = _normal_equations(bundle, views), 1e-6
    for _ in range(steps):
        follows, reduced = _eliminated(blocks, damping)
        total = reduced.sum(axis=0)
        step = np.linalg.solve(total[:, :-1], total[:, -1])
        poses = bundle.poses + follows[..., -1] - follows[..., :-1] @ step
        moved = Bundle(bundle.model, bundle.lens + step, poses)
        after = _normal_equations(moved, views)
        gain = 1 - after[:, -1, -1].sum() / blocks[:, -1, -1].sum()
        if gain > 0:
            bundle, blocks, damping = moved, after, max(damping / 30, 1e-12)
        else:
            damping *= 30
        if (abs(gain) < 1e-7 and damping < 1e-6) or damping > 1e4:
            break
    return bundle


def uncertainty(bundle: Bundle, views: list[View]) -> Floats:
    """The standard deviation of each of the lens's parameters.

    The textbook's assumes that every dot errs by itself, and so shrinks without end as dots are
    added. A bent sheet moves a whole view's dots together, which the jackknife over views shows.
    This is the larger of the two.
    """
    blocks, count = _normal_equations(bundle, views), len(views)
    variance = blocks[:, -1, -1].sum() / sum(view.images.size - 6 for view in views)
    reduced = _eliminated(blocks, 1e-14)[1]
    total = reduced.sum(axis=0)
    others = total - reduced
    steps = np.linalg.solve(others[..., :-1], others[..., -1:])[..., 0]
    textbook = _POOLING * variance * np.abs(np.linalg.inv(total[:, :-1]).diagonal())
    return np.asarray(np.sqrt(np.maximum(textbook, (count - 1) * steps.var(axis=0))))
