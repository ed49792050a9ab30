"""The answer of `calibrate`."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError
from outplay.core.result import Record
from outplay.files.packing import pack
from outplay.files.result import Result, TableColumns, columns_of
from outplay.files.write import Guard, write_bytes
from outplay.grid._model.cameras import Camera, Frame, Model
from outplay.grid.io._cameras import OPENCV_MARK, ROS_MARK, camera_yaml

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = ("picture", "image_x", "image_y", "object_x", "object_y", "residual_x", "residual_y")


@dataclass(frozen=True, kw_only=True, eq=False)
class UsedView(Record):
    """A picture that was used: its `points`, the `outliers` dropped, their `rms` error in pixels,
    and the board's pose, as `solvePnP` gives it. The last three are None if it is undetermined."""

    picture: str
    points: int
    outliers: int
    rms: float | None
    rotation: Floats | None
    translation: Floats | None
    _objects: Floats = field(repr=False)
    _images: Floats = field(repr=False)
    _residuals: Floats = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class UnusedPicture(Record):
    """A file that was not used, and why."""

    picture: str
    reason: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Calibration(Result):
    """A camera, and how well the pictures determine it. It saves as OpenCV's .yaml too.

    Attributes
    ----------
    status : {"calibrated", "rough", "undetermined"}
        A rough calibration can be used, with care. An undetermined one has no camera.
    advice : tuple of str
        What is wrong or missing, and what to shoot next.
    camera_matrix, distortion : ndarray or None
        As OpenCV takes them: k1, k2, p1, p2, k3 for a pinhole, and k1 to k4 for a fisheye.
    uncertainty : dict
        The standard deviation of fx, fy, cx, cy and each coefficient.
    rms : float or None
        The root mean square distance, in pixels, between the dots and their projections.
    coverage : float
        The share of the picture in which dots were seen.
    image_size, exif_orientation
        The width and height of the pictures as a viewer shows them, and how they were turned.
    cell : float or None
        A cell's width in millimetres. If it is None, translations are in cells.
    """

    command: ClassVar[str] = "grid calibrate"
    ros_mark: ClassVar[str] = ROS_MARK
    marks: ClassVar[dict[str, str]] = {
        ".yaml": OPENCV_MARK,
        ".yml": OPENCV_MARK,
        ".csv": ",".join(_POINTS),
    }

    status: Literal["calibrated", "rough", "undetermined"]
    advice: tuple[str, ...]
    model: Model
    camera_matrix: Floats | None
    distortion: Floats | None
    uncertainty: dict[str, float]
    rms: float | None
    coverage: float
    image_size: tuple[int, int] | None
    exif_orientation: int
    cell: float | None
    views: tuple[UsedView, ...] = field(repr=False)
    unused: tuple[UnusedPicture, ...]
    _files: tuple[Path, ...] = field(default=(), repr=False)

    @property
    def camera(self) -> Camera:
        """For `locate`. If it is undetermined, an error that says why."""
        if self.camera_matrix is None or self.distortion is None or self.image_size is None:
            raise InputError(f"the camera is undetermined. {' '.join(self.advice)}")
        frame = Frame(*self.image_size, self.exif_orientation)
        return Camera(self.camera_matrix, self.distortion, self.model, frame)

    def to_bytes(self, ending: str) -> bytes:
        return self.to_yaml() if ending in (".yaml", ".yml") else super().to_bytes(ending)

    def to_yaml(self, *, ros: bool = False) -> bytes:
        """The camera as OpenCV's `FileStorage` reads it, or as ROS does."""
        camera = self.camera
        assert camera.frame is not None
        notes = {
            "status": " ".join([f"{self.status}.", *self.advice]),
            "rms": f"{self.rms:.4f} px, in {len(self.views)} views",
            "uncertainty": ", ".join(f"{k} {value:.2g}" for k, value in self.uncertainty.items()),
        }
        return camera_yaml(camera, camera.frame, notes, ros)

    def save_ros(self, path: str | Path, *, replace: bool = False) -> None:
        """Write ROS's `camera_info` YAML, under the rules of `save`."""
        guard = Guard(ROS_MARK, self.command, replace, (*self.read.inputs, *self._files))
        write_bytes(path, self.to_yaml(ros=True), guard)

    def save(
        self,
        path: str | Path,
        *,
        replace: bool = False,
        inputs: Collection[str | Path] = (),
        plot: bool = False,
    ) -> None:
        """As `Result.save`. No picture that was given is ever replaced."""
        super().save(path, replace=replace, inputs=(*inputs, *self._files), plot=plot)

    def to_columns(self) -> TableColumns:
        """Every dot that was used."""
        rows = [
            (view.picture, *numbers)
            for view in self.views
            for numbers in np.hstack([view._images, view._objects[:, :2], view._residuals]).tolist()
        ]
        return columns_of(_POINTS, rows)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from outplay.grid.plot import plot_calibration

        return plot_calibration(self, ax)

    def _saved(self) -> dict[str, Any]:
        points = (np.hstack([view._objects[:, :2], view._images]) for view in self.views)
        return {"problem": {"points": [pack(each.astype(np.float32)) for each in points]}}
