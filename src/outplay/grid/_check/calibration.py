"""For the checker: a saved calibration, projected again from the models' formulas."""

from typing import Literal

import numpy as np
from msgspec import Struct
from scipy.spatial.transform import Rotation

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.files.packing import unpack
from outplay.files.verdict import Claims
from outplay.grid._model.cameras import COEFFICIENTS, Model

Triple = tuple[float, float, float]

_ROUNDING = 1e-3
"""Pixels: the points are saved in single precision."""
_MOST_GAIN = 1e-3


class _View(Struct):
    points: int
    rms: float | None
    rotation: Triple | None
    translation: Triple | None


class _Points(Struct):
    points: list[str]


class Calibration(Struct):
    problem: _Points
    status: Literal["calibrated", "rough", "undetermined"]
    model: Model
    camera_matrix: tuple[Triple, Triple, Triple] | None
    distortion: list[float] | None
    rms: float | None
    views: list[_View]


def check_calibration(saved: Calibration, claims: Claims) -> None:
    claims.skip("what the pictures show: they are not saved")
    if saved.status == "undetermined":
        claims.test(saved.camera_matrix is None, "an undetermined calibration gives no camera")
        return
    if saved.camera_matrix is None or saved.distortion is None or saved.rms is None:
        raise InputError("the calibration has no camera")
    counts = len(saved.distortion), len(saved.problem.points)
    if counts != (len(COEFFICIENTS[saved.model]), len(saved.views)) or not saved.views:
        raise InputError("the coefficients or the points are too many or too few")
    (fx, skew, cx), (zero, fy, cy), last = saved.camera_matrix
    claims.test((skew, zero, *last) == (0, 0, 0, 0, 1), "the camera matrix has OpenCV's form")
    lens, agree = np.array([fx, fy, cx, cy, *saved.distortion]), True
    errors, slopes = [], []
    for view, packed in zip(saved.views, saved.problem.points, strict=True):
        points = unpack(packed, np.float32, "points").astype(np.float64)
        if not 0 < len(points) == 4 * view.points or not (view.rotation and view.translation):
            raise InputError("a view lacks its points or its pose")
        both = np.r_[view.rotation, view.translation, lens]
        with np.errstate(all="ignore"):
            error, slope = _linearised(saved.model, both, points.reshape(-1, 4))
        if not (np.isfinite(error).all() and np.isfinite(slope).all()):
            claims.test(False, "every dot has a projection")
            return
        agree &= abs(_rms(error) - (view.rms or 0)) < _ROUNDING
        errors.append(error)
        # What is left of each column once this view's pose is free to follow it.
        rest = np.column_stack([slope[:, 6:], error])
        slopes.append(rest - slope[:, :6] @ np.linalg.lstsq(slope[:, :6], rest)[0])
    true, rest = _rms(np.concatenate(errors)), np.vstack(slopes)
    claim = f"the dots are {saved.rms:.4f} px from their projections"
    claims.test(agree and abs(true - saved.rms) < _ROUNDING, claim, f"they are {true:.4f}")
    least = _rms(rest[:, -1] - rest[:, :-1] @ np.linalg.lstsq(rest[:, :-1], rest[:, -1])[0])
    claim = "no camera or poses nearby fit better"
    claims.test(least >= true * (1 - _MOST_GAIN), claim, f"some fit to {least:.4f} px")
    claims.note("the uncertainty, the coverage and the advice")


def _rms(errors: Floats) -> float:
    return float(np.sqrt(2 * np.mean(errors**2)))


def _linearised(model: Model, both: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The errors under a pose and a lens, and their slopes by central differences."""
    steps = np.diag(1e-6 * np.maximum(np.abs(both), 1))
    slopes = [
        (_errors(model, both + step, points) - _errors(model, both - step, points)) / step.sum() / 2
        for step in steps
    ]
    return _errors(model, both, points), np.column_stack(slopes)


def _errors(model: Model, both: Floats, points: Floats) -> Floats:
    space = points[:, :2] @ Rotation.from_rotvec(both[:3]).as_matrix()[:, :2].T + both[3:6]
    (fx, fy, cx, cy), (x, y) = both[6:10], (space[:, :2] / space[:, 2:]).T
    square = x * x + y * y
    if model == "fisheye":
        angle = np.arctan(radius := np.sqrt(square).clip(1e-12))
        scale = angle * np.polyval([*both[10:][::-1], 1], angle**2) / radius
        across, down = x * scale, y * scale
    else:
        k1, k2, p1, p2, k3 = both[10:]
        scale = np.polyval([k3, k2, k1, 1], square)
        across = x * scale + 2 * p1 * x * y + p2 * (square + 2 * x * x)
        down = y * scale + 2 * p2 * x * y + p1 * (square + 2 * y * y)
    return np.concatenate([fx * across + cx - points[:, 2], fy * down + cy - points[:, 3]])
