"""A camera in OpenCV's terms, and the frame of the pictures that it was calibrated for."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from outplay.core.arrays import Floats
from outplay.core.reading import Reading

Model: TypeAlias = Literal["pinhole", "fisheye"]

COEFFICIENTS = {"pinhole": ("k1", "k2", "p1", "p2", "k3"), "fisheye": ("k1", "k2", "k3", "k4")}
INTRINSICS = ("fx", "fy", "cx", "cy")


class Frame(NamedTuple):
    """A picture's size as a viewer shows it, and the EXIF orientation that turned it so."""

    width: int
    height: int
    orientation: int | None = 1

    def __str__(self) -> str:
        turned = "" if self.orientation in (1, None) else f" (EXIF rotation {self.orientation})"
        return f"{self.width}x{self.height}{turned}"


@dataclass(frozen=True, eq=False)
class Camera:
    """`matrix` and `distortion` are as `cv2.projectPoints` takes them or, if `model` is
    "fisheye", as `cv2.fisheye.projectPoints` does. `frame` is None if it is not known."""

    matrix: Floats
    distortion: Floats
    model: Model = "pinhole"
    frame: Frame | None = None
    read: Reading = field(default_factory=Reading, repr=False)
