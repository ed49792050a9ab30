"""`calibrate`: a camera's lens, from pictures of a printed board."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from PIL.Image import Image

from outplay.core.control import Control
from outplay.core.errors import InputError, require_extra
from outplay.core.numbers import as_choice
from outplay.core.reading import Reading
from outplay.core.search import Deadline, Search
from outplay.files.result import timed
from outplay.files.source import Source
from outplay.grid._calibration import Calibration, UnusedPicture, UsedView
from outplay.grid._locate import Locator
from outplay.grid._model import limits
from outplay.grid._model.cameras import COEFFICIENTS, INTRINSICS, Frame, Model
from outplay.grid._results import Sighting
from outplay.grid.io._paper import millimetres
from outplay.grid.io._patterns import GridLike
from outplay.grid.io._pictures import Picture, PictureLike, is_picture, read_picture

if TYPE_CHECKING:
    from outplay.grid._camera.calibration import Fit


class _Shot(NamedTuple):
    frame: Frame
    sighting: Sighting


@timed
def calibrate(
    pattern: Locator | GridLike,
    pictures: PictureLike | Iterable[PictureLike],
    *,
    model: str = "pinhole",
    cell: float | str | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    control: Control | None = None,
) -> Calibration:
    """Calibrate a camera from its pictures of a flat print.

    Parameters
    ----------
    pattern : Pattern, Locator, Path or Source
        What was printed.
    pictures : Path, or list of Path, Source, Image or array
        Pictures and folders of them. About 12 will do, with the board tilted in different ways.
    model : {"pinhole", "fisheye"}
        OpenCV's model of the lens: Brown and Conrady's, or Kannala and Brandt's.
    cell : float or str, optional
        A cell's measured width, as for `locate_picture`. It scales only the translations.
    time_limit, workers, control
        Seconds allowed for reading pictures (None for no limit), threads, and a `Control` to
        watch or stop it. The lens is then fitted to those that were read.

    Returns
    -------
    Calibration

    References
    ----------
    Zhang, "A flexible new technique for camera calibration", 2000.

    Examples
    --------
    >>> folder = Path("examples/grid")
    >>> found = calibrate(folder / "a4.json", folder / "views")
    >>> found.status, round(float(found.camera_matrix[0, 0]), -1)
    ('calibrated', 550.0)
    >>> found.save("camera.yaml")
    """
    require_extra("photo", "calibrating a camera", "cv2")
    from outplay.grid._camera.bundle_adjustment import View
    from outplay.grid._camera.calibration import fit_lens

    kind = cast(Model, as_choice(model, "model", tuple(COEFFICIENTS)))
    locator = pattern if isinstance(pattern, Locator) else Locator(pattern)
    limits.DOT_COLOURS.enforce(locator.pattern.rules.colours, "pattern")
    pitch = locator.pattern.cell if cell is None else millimetres(cell)
    given = _listed(pictures)
    names = [_name(picture, number) for number, picture in enumerate(given)]
    shots, reasons = dict[int, _Shot](), dict.fromkeys(range(len(given)), "it was not read in time")
    # Each reading changes the warning filters, and on threads may not put them back.
    with Search(time_limit, workers, control) as search, warnings.catch_warnings():
        work = partial(_look_at, locator, pitch)
        outcomes = search.map(work, range(len(given)), prepare=given.__getitem__, local=True)
        for done, (number, outcome) in enumerate(outcomes, 1):
            if isinstance(outcome, str):
                reasons[number] = outcome.removeprefix(f"{names[number]} ")
            else:
                shots[number] = outcome
            search.report(done=done / len(given), note=f"the board is in {len(shots)} pictures")
    frame = _keep_one_frame(shots, reasons, names)
    views = {
        number: View(seen.object_points.astype(np.float64), seen.image_points.astype(np.float64))
        for number, (_, seen) in sorted(shots.items())
    }
    fit = fit_lens(kind, views, frame or Frame(0, 0))
    reasons |= fit.dropped
    used, bundle = _used(fit, shots, names), fit.bundle
    squares = sum((view._residuals**2).sum() for view in used)
    deviations = [] if fit.deviations is None else fit.deviations.tolist()
    return Calibration(
        status=fit.status,
        advice=tuple(fit.advice),
        model=kind,
        camera_matrix=bundle.camera.matrix if bundle else None,
        distortion=bundle.camera.distortion if bundle else None,
        uncertainty=dict(zip(INTRINSICS + COEFFICIENTS[kind], deviations, strict=False)),
        rms=float(np.sqrt(squares / sum(view.points for view in used))) if bundle else None,
        coverage=fit.coverage,
        image_size=(frame.width, frame.height) if frame else None,
        exif_orientation=(frame.orientation if frame else None) or 1,
        cell=pitch,
        views=used,
        unused=tuple(
            UnusedPicture(picture=names[number], reason=reason)
            for number, reason in reasons.items()
            if number not in fit.views
        ),
        read=Reading.of(pattern=locator.pattern.read)
        | {"cell": "unknown" if pitch is None else f"{pitch:g}mm"},
        _files=tuple(Path(name) for name in names if os.path.isfile(name) and _was_shot(name)),
    )


def _was_shot(name: str) -> bool:
    """Whether a file that was given may be a photograph, and not an earlier run's output."""
    return Path(name).suffix.lower() not in (".yaml", ".yml", ".json", ".csv", ".svg", ".pdf")


def _listed(pictures: PictureLike | Iterable[PictureLike]) -> list[PictureLike]:
    """With each folder replaced by what is in it, hidden files aside."""
    one = isinstance(pictures, str | os.PathLike | Source | Picture | Image)
    if isinstance(pictures, np.ndarray):
        one = pictures.ndim == 2 or (pictures.ndim == 3 and pictures.shape[2] <= 4)
    listed: list[PictureLike] = []
    for item in cast("Iterable[PictureLike]", [pictures] if one else pictures):
        if not isinstance(item, str | os.PathLike):
            listed.append(item)
        elif os.path.isdir(item):
            try:
                listed += sorted(path for path in Path(item).iterdir() if path.name[0] != ".")
            except OSError as error:
                raise InputError(f"{item} cannot be read: {error.strerror}", "pictures") from None
        elif os.path.exists(item):
            listed.append(Path(item))
        else:
            raise InputError(f"{item}: there is no such file or folder", "pictures")
        limits.PICTURES.enforce(len(listed), "pictures")
    if not listed:
        raise InputError("there are no pictures to calibrate from: the folder is empty", "pictures")
    return listed


def _name(picture: PictureLike, number: int) -> str:
    if isinstance(picture, Path | Source):
        return picture.name if isinstance(picture, Source) else str(picture)
    return str(getattr(picture, "filename", "") or f"picture {number + 1}")


def _look_at(locator: Locator, cell: float | None, given: PictureLike, _: Deadline) -> _Shot | str:
    """The board in a picture, or why there is none."""
    try:
        if isinstance(given, Path):
            if not given.is_file():
                return "is a folder" if given.is_dir() else "is not an ordinary file"
            given = Source.open(given)
        if isinstance(given, Source) and not is_picture(given):
            return "is not a picture"
        picture = read_picture(given, grey=locator.pattern.rules.colours == 2)
        sighting = locator._sighting(picture, cell)
    except InputError as error:
        return str(error)
    return _Shot(picture.frame, sighting) if sighting.found else sighting.reason


def _keep_one_frame(
    shots: dict[int, _Shot], reasons: dict[int, str], names: list[str]
) -> Frame | None:
    """Leave out repeats, and pictures whose size or rotation is not the commonest."""
    if not shots:
        return None
    frame = Counter(shots[number].frame for number in sorted(shots)).most_common(1)[0][0]
    firsts: dict[bytes, int] = {}
    for number, shot in sorted(shots.items()):
        first = firsts.setdefault(shot.sighting.image_points.tobytes(), number)
        if shot.frame != frame:
            rotated = sorted(shot.frame[:2]) == sorted(frame[:2])
            what = "is rotated: it is" if rotated else "is of another size:"
            reasons[number] = f"{what} {shot.frame}, and those used are {frame}"
        elif first != number:
            reasons[number] = f"is the same picture as {names[first]}"
        else:
            continue
        del shots[number]
    return frame


def _used(fit: "Fit", shots: dict[int, _Shot], names: list[str]) -> tuple[UsedView, ...]:
    bundle, used = fit.bundle, []
    residuals = bundle.residuals(list(fit.views.values())) if bundle else None
    for place, (number, view) in enumerate(fit.views.items()):
        errors = residuals[place] if residuals else np.full_like(view.images, np.nan)
        used.append(
            UsedView(
                picture=names[number],
                points=len(view.images),
                outliers=len(shots[number].sighting.image_points) - len(view.images),
                rms=float(np.sqrt(2 * np.mean(errors**2))) if bundle else None,
                rotation=bundle.poses[place, :3] if bundle else None,
                translation=bundle.poses[place, 3:] if bundle else None,
                _objects=view.objects,
                _images=view.images,
                _residuals=errors,
            )
        )
    return tuple(used)
