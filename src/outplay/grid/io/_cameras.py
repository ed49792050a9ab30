"""Cameras in files: OpenCV's YAML, ROS's, and a calibration that was saved as JSON."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted, require_extra
from outplay.core.reading import Reading
from outplay.files.document import Document
from outplay.files.source import File, Source
from outplay.grid._model.cameras import Camera, Frame, Model

OPENCV_MARK = r"%YAML:1.0\s+---\s+# Calibrated by outplay"
ROS_MARK = r"# Calibrated by outplay"

_MODELS: dict[str, Model] = {
    **dict.fromkeys(("pinhole", "plumb_bob", "rational_polynomial"), "pinhole"),
    **dict.fromkeys(("fisheye", "equidistant"), "fisheye"),
}
_COEFFICIENTS = {"pinhole": (4, 5, 8, 12, 14), "fisheye": (4,)}
_MOST_NESTED = 2000


class _Saved(Struct):
    model: Model
    camera_matrix: list[list[float]] | None
    distortion: list[float] | None
    image_size: tuple[int, int] | None
    exif_orientation: int


def read_camera(file: File) -> Camera:
    """The camera in a `file`: OpenCV's YAML, ROS's, or the JSON that `calibrate` saves."""
    source = Source.of(file)
    matrix, distortion, model, frame = (_from_json if source.is_json else _from_yaml)(source)
    if matrix.size != 9 or not np.isfinite(matrix).all() or min(matrix.flat[[0, 4]]) <= 0:
        raise InputError(
            f"{source.name}: camera_matrix must be 3x3, with positive focal lengths", "camera"
        )
    if distortion.size not in _COEFFICIENTS[model] or not np.isfinite(distortion).all():
        counts = " or ".join(map(str, _COEFFICIENTS[model]))
        raise InputError(
            f"{source.name}: a {model} lens has {counts} distortion_coefficients", "camera"
        )
    read = Reading({"model": model}, file=source.name, path=source.path)
    return Camera(matrix.reshape(3, 3), distortion, model, frame, read)


def _from_json(source: Source) -> tuple[Floats, Floats, Model, Frame | None]:
    document = Document.open(source, "grid calibrate")
    saved = document.decode(_Saved)
    if saved.camera_matrix is None or saved.distortion is None or saved.image_size is None:
        document.fail("its views left the camera undetermined")
    matrix = document.array(saved.camera_matrix, (3, 3), "camera_matrix")
    frame = Frame(*saved.image_size, saved.exif_orientation)
    return matrix, np.array(saved.distortion), saved.model, frame


def _from_yaml(source: Source) -> tuple[Floats, Floats, Model, Frame | None]:
    require_extra("photo", "reading a camera", "cv2")
    import cv2

    text = source.text().replace("\r\n", "\n")
    fault = InputError(
        f"{source.name} is not a camera's YAML, as OpenCV or ROS writes it", "camera"
    )
    if sum(map(text.count, ("[", "{", ":", "- ", "--"))) > _MOST_NESTED:  # The parser recurses.
        raise fault

    def numbers(node: Any) -> Floats:
        node = node.getNode("data") if node.isMap() else node
        items = [node.at(index) for index in range(node.size())] if node.isSeq() else []
        return np.array(
            [item.real() if item.isReal() or item.isInt() else np.nan for item in items]
        )

    try:
        headed = text if text.startswith("%YAML") else "%YAML:1.0\n" + text
        storage = cv2.FileStorage(headed + "\n", cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        matrix = numbers(storage.getNode("camera_matrix"))
        distortion = numbers(storage.getNode("distortion_coefficients"))
        name = storage.getNode("distortion_model").string()
        keys = ("image_width", "image_height", "exif_orientation", "fisheye_model")
        width, height, orientation, fisheye = (
            int(node.real()) if node.isInt() else None for node in map(storage.getNode, keys)
        )
    except (cv2.error, SystemError, ValueError):
        raise fault from None
    if not name and fisheye is None and distortion.size == 4:
        raise InputError(
            f"{source.name}: 4 coefficients may be of either kind of lens; add the line "
            "distortion_model: equidistant for a fisheye, or distortion_model: plumb_bob",
            "camera",
        )
    name = name or ("fisheye" if fisheye else "pinhole")
    if name not in _MODELS:
        known = ", ".join(_MODELS)
        raise InputError(f"{source.name}: distortion_model {quoted(name)} is none of {known}")
    frame = Frame(width, height, orientation) if width and height else None
    return matrix, distortion, _MODELS[name], frame


def camera_yaml(camera: Camera, frame: Frame, notes: Mapping[str, object], ros: bool) -> bytes:
    """As `cv2.FileStorage` reads it or, with `ros`, as `camera_calibration_parsers` does."""
    matrices = {"camera_matrix": camera.matrix, "distortion_coefficients": camera.distortion[None]}
    lines = [] if ros else ["%YAML:1.0", "---"]
    lines += ["# Calibrated by outplay", *(f"# {key}: {note}" for key, note in notes.items())]
    lines += [f"image_width: {frame.width}", f"image_height: {frame.height}"]
    if frame.orientation is not None:
        lines.append(f"exif_orientation: {frame.orientation}")
    if ros:
        lines.append("camera_name: camera")
        projection = np.pad(camera.matrix, ((0, 0), (0, 1)))
        matrices |= {"rectification_matrix": np.eye(3), "projection_matrix": projection}
    lines.append(f"distortion_model: {'equidistant' if camera.model == 'fisheye' else 'plumb_bob'}")
    for name, matrix in matrices.items():
        data = ", ".join(np.format_float_positional(value, trim="0") for value in matrix.flat)
        lines += [f"{name}:" if ros else f"{name}: !!opencv-matrix"]
        lines += [f"  rows: {matrix.shape[0]}", f"  cols: {matrix.shape[1]}"]
        lines += [f"  data: [{data}]"] if ros else ["  dt: d", f"  data: [{data}]"]
    return "\n".join([*lines, ""]).encode()
