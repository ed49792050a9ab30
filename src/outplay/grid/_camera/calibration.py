"""A lens from views of a flat board: outliers dropped, and a judgement of what the views leave
open, with what to shoot next."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import cv2
import numpy as np

from outplay.core.arrays import Floats
from outplay.grid._camera.bundle_adjustment import Bundle, View, adjust, rms, start, uncertainty
from outplay.grid._model.cameras import Frame, Model

Status: TypeAlias = Literal["calibrated", "rough", "undetermined"]

LEAST_VIEWS = 3

_LEAST_SPREAD = 10.0
"""Degrees between the board's two most different attitudes."""
_SURE, _UNSURE = 0.003, 0.02
"""Standard deviations of fx, fy, cx and cy, as shares of the focal length."""
_GOOD_FIT, _POOR_FIT = 1 / 10_000, 1 / 1200
"""Residuals, as shares of the picture's diagonal."""
_MOST_DROPPED = 0.1
_PARTS = (
    *("top left", "top", "top right"),
    *("left", "middle", "right"),
    *("bottom left", "bottom", "bottom right"),
)
_TILT = "tilt the board by 30° to 45°: to the left, to the right, up and down"


@dataclass
class Fit:
    """`views` holds those that were used, by their numbers, and only the dots that were."""

    views: dict[int, View]
    status: Status = "undetermined"
    advice: list[str] = field(default_factory=list)
    dropped: dict[int, str] = field(default_factory=dict)
    bundle: Bundle | None = None
    deviations: Floats | None = None
    coverage: float = 0.0


def fit_lens(model: Model, views: dict[int, View], frame: Frame) -> Fit:
    fit = Fit(dict(views))
    if len(views) < LEAST_VIEWS:
        fit.advice.append(
            f"Too few views: {len(views)} can be used, and {LEAST_VIEWS} or more are needed. "
            f"Take about 12, and {_TILT}."
        )
        return fit
    try:
        with np.errstate(all="ignore"):
            bundle = _without_stray_dots(_without_stray_views(model, fit, frame), fit)
            deviations = uncertainty(bundle, list(fit.views.values()))
            _judge(fit, bundle, deviations, views, frame)
    except (cv2.error, np.linalg.LinAlgError):
        fit.advice.append(f"The views fit no one lens, or are all square-on or alike: {_TILT}.")
        return fit
    if fit.status != "undetermined":
        fit.bundle, fit.deviations = bundle, deviations
    return fit


def _without_stray_views(model: Model, fit: Fit, frame: Frame) -> Bundle:
    """Drop the worst view for as long as it fits far worse than the rest do without it."""
    few = {number: view.thinned(200) for number, view in fit.views.items()}
    bundle = adjust(start(model, list(few.values()), frame), list(few.values()))
    while len(few) > max(LEAST_VIEWS, len(fit.dropped) * 2):
        errors = [np.median(np.hypot(*each.T)) for each in bundle.residuals(list(few.values()))]
        worst = int(np.argmax(errors))
        if errors[worst] < _GOOD_FIT * np.hypot(*frame[:2]):
            break
        number = list(few)[worst]
        rest = [view for other, view in few.items() if other != number]
        without = adjust(bundle._replace(poses=np.delete(bundle.poses, worst, axis=0)), rest)
        usual = np.median(np.hypot(*np.concatenate(without.residuals(rest)).T))
        if errors[worst] < 3 * usual:
            break
        fit.dropped[number] = (
            f"its dots are {errors[worst]:.2f} px from the lens that the others fit to "
            f"{usual:.2f} px: was it blurred, the board bent, or the zoom or focus changed?"
        )
        del few[number], fit.views[number]
        bundle = without
    return bundle


def _without_stray_dots(bundle: Bundle, fit: Fit) -> Bundle:
    views = dict(fit.views)
    for _ in range(2):
        residuals = bundle.residuals(list(views.values()))
        for (number, view), errors in zip(views.items(), residuals, strict=True):
            lengths = np.nan_to_num(np.hypot(*errors.T))
            near = lengths <= max(5 * np.median(lengths), 0.1)
            fit.views[number] = View(view.objects[near], view.images[near])
        bundle = adjust(bundle, list(fit.views.values()))
    return bundle


def _judge(
    fit: Fit, bundle: Bundle, deviations: Floats, given: dict[int, View], frame: Frame
) -> None:
    views, diagonal = list(fit.views.values()), np.hypot(*frame[:2])
    error, doubt = rms(bundle.residuals(views)), np.max(deviations[:4]) / abs(bundle.lens[0])
    normals = np.array([cv2.Rodrigues(pose[:3])[0][:, 2] for pose in bundle.poses])
    spread = np.degrees(np.arccos((normals @ normals.T).min().clip(-1, 1)))
    whole = [given[number] for number in fit.views]
    kept = sum(len(view.images) for view in views) / sum(len(view.images) for view in whole)
    faults = []
    if not error <= _POOR_FIT * diagonal or kept < 1 - _MOST_DROPPED:
        faults.append(
            f"No {bundle.model} lens fits: the error is {error:.2f} px, with {1 - kept:.0%} of the "
            "dots left out. Glue the print to something flat, and fix the zoom and focus."
        )
    elif not (spread >= _LEAST_SPREAD and doubt <= _UNSURE and bundle.lens[:2].min() > 0):
        faults.append(
            "The views are all square-on, or too much alike, to tell the focal length from the "
            f"distance. Come close, and {_TILT}."
        )
    elif doubt > _SURE:
        fit.advice.append(
            f"The focal length and the centre are uncertain by up to {doubt:.1%} of the focal "
            f"length. Keep the board flat, take more views, and {_TILT}."
        )
    if error > _GOOD_FIT * diagonal and spread >= _LEAST_SPREAD:
        fit.advice += _other_model(bundle, whole, frame)
    fit.coverage, bare = _coverage(views, frame)
    if bare:
        fit.advice.append(
            f"Few dots were seen at the {', '.join(bare)} of the picture, so the distortion there "
            "is a guess. Take views with the board there; it may run out of the picture."
        )
    fit.status = "undetermined" if faults else "rough" if fit.advice else "calibrated"
    fit.advice[:0] = faults


def _other_model(bundle: Bundle, views: list[View], frame: Frame) -> list[str]:
    other: Model = "fisheye" if bundle.model == "pinhole" else "pinhole"
    few = [view.thinned() for view in views]
    ours, theirs = rms(bundle.residuals(few)), rms(start(other, few, frame).residuals(few))
    better = f"The {other} model fits better, to {theirs:.2f} px against {ours:.2f}: choose it."
    return [better] if theirs < ours / 2 else []


def _coverage(views: list[View], frame: Frame) -> tuple[float, list[str]]:
    """The share of a 12×9 grid's boxes that hold a dot, and the ninths that are half bare."""
    x, y = np.concatenate([view.images for view in views]).T
    boxes = np.histogram2d(y, x, (9, 12), ((0, frame.height), (0, frame.width)))[0] > 0
    ninths = boxes.reshape(3, 3, 3, 4).mean(axis=(1, 3)).ravel()
    bare = [part for part, share in zip(_PARTS, ninths, strict=True) if share <= 0.5]
    return float(boxes.mean()), bare
