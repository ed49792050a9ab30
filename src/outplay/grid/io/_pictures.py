"""Pictures as a viewer shows them, from a file, a Pillow image or an array alike."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.files.source import File, Source
from outplay.grid._model import limits
from outplay.grid._model.cameras import Frame
from outplay.grid._model.rules import Cells


@dataclass(frozen=True, eq=False)
class Picture:
    """`pixels` holds a byte for each grey level, or for red, green and blue."""

    pixels: Cells
    read: Reading

    @property
    def frame(self) -> Frame:
        """Its width and height as a viewer shows it, and its EXIF orientation."""
        return Frame(self.pixels.shape[1], len(self.pixels), self.read.get("exif_orientation", 1))


PictureLike: TypeAlias = Picture | File | Image.Image | ArrayLike


def is_picture(source: Source) -> bool:
    """Whether Pillow takes a file for a picture, or its name says that it is one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _open(source)
    except UnidentifiedImageError:
        ending = Path(source.name).suffix.lower()
        readable = Image.registered_extensions().get(ending) in Image.OPEN
        return readable or _is_heic(source)
    except Exception:  # It starts as some picture does, and so may a title: "BMW" as a bitmap.
        return not source.data[:16].replace(b"\0", b"\xff").isascii()
    return True


def read_picture(picture: PictureLike, *, grey: bool = False) -> Picture:
    """A `picture` in any format that Pillow opens, turned upright as its EXIF data says.

    With `grey`, a JPEG file's colour is not decoded, which saves time and memory.
    """
    if isinstance(picture, Picture):
        return picture
    if isinstance(picture, Image.Image):
        file = getattr(picture, "filename", None)
        with _damage_named(file or "the picture"):
            return _upright(picture, file or "the picture", Path(file).absolute() if file else None)
    if isinstance(picture, str | PathLike | Source):
        source = Source.of(picture)
        if _is_heic(source) and "HEIF" not in Image.OPEN:
            raise InputError(
                f"{source.name} is in HEIC, which Pillow cannot open; save it as JPEG "
                "(on an iPhone: Settings, Camera, Formats, Most Compatible)",
                "picture",
            )
        with _damage_named(source.name):
            image = _open(source)
            if grey:
                image.draft("L", image.size)
            return _upright(image, source.name, source.path)
    return Picture(_as_bytes(np.asarray(picture)), Reading())


def _is_heic(source: Source) -> bool:
    return source.data[4:8] == b"ftyp" and source.data[8:11] in (b"hei", b"hev", b"mif", b"msf")


def _open(source: Source) -> Image.Image:
    Image.init()
    formats = [name for name in Image.ID if name != "EPS"]  # PostScript is a program.
    return Image.open(io.BytesIO(source.data), formats=formats)


def _upright(image: Image.Image, name: str, path: Path | None) -> Picture:
    limits.PICTURE_PIXELS.enforce(image.width * image.height, "picture", place=name)
    facts = {"width": image.width, "height": image.height}
    if (orientation := image.getexif().get(ExifTags.Base.Orientation, 1)) in range(2, 9):
        image = ImageOps.exif_transpose(image) or image
        facts["exif_orientation"] = orientation
    if not image.mode.startswith(("I", "F")) and image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode in ("1", "LA") else "RGB")
    return Picture(_as_bytes(np.asarray(image)), Reading(facts, file=name, path=path))


def _as_bytes(pixels: np.ndarray) -> Cells:
    pixels = pixels[..., 0] if pixels.ndim == 3 and pixels.shape[2] == 1 else pixels
    if not (pixels.ndim == 2 or pixels.shape[2:] in ((3,), (4,))) or pixels.dtype.kind not in "iuf":
        raise InputError(
            "picture must be an array of grey levels, or of red, green and blue", "picture"
        )
    limits.PICTURE_PIXELS.enforce(pixels.shape[0] * pixels.shape[1], "picture")
    pixels = pixels[..., :3] if pixels.ndim == 3 else pixels
    if pixels.dtype != np.uint8:
        levels = np.nan_to_num(pixels.astype(np.float32), posinf=0).clip(0)
        pixels = levels * (255 / (levels.max(initial=0) or 1))
    return np.ascontiguousarray(pixels, np.uint8)


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise limits.PICTURE_PIXELS.passed("picture", place=name) from None
    except (InputError, MemoryError):
        raise
    except Exception:  # Decoders raise errors of many kinds on damaged files.
        cause = "is truncated or damaged, or is in a format that Pillow cannot open"
        raise InputError(f"{name} {cause}; save it as JPEG or PNG", "picture") from None
