"""`locate`: where a piece, or a photograph of a print, comes from."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from outplay.core.errors import InputError, require_extra
from outplay.core.reading import Reading
from outplay.files.result import timed
from outplay.files.source import File, Source
from outplay.grid._calibration import Calibration
from outplay.grid._clashes.repeats import smallest_telling_window
from outplay.grid._decode.matching import Matcher
from outplay.grid._model import limits
from outplay.grid._model.cameras import Camera
from outplay.grid._model.grid import Grid
from outplay.grid._model.rules import Shape, Size, Whole, as_cells, at, lines_of, shape_of
from outplay.grid._pattern import Pattern, under_rules
from outplay.grid._results import Located, LocatedBatch, Sighting, no_cell
from outplay.grid.io._cameras import read_camera
from outplay.grid.io._paper import millimetres
from outplay.grid.io._patterns import GridLike, as_grid, read_piece
from outplay.grid.io._pictures import Picture, PictureLike, read_picture

Piece: TypeAlias = GridLike | Picture | Image
CameraLike: TypeAlias = Camera | Calibration | File

_BATCH_CELLS = 1 << 20


class Locator:
    """Finds pieces in one pattern: build it once. It takes the parameters of `locate`.

    `self.window` is the smallest piece that it takes.
    """

    def __init__(
        self,
        pattern: GridLike,
        window: Size | None = None,
        *,
        colours: Whole | None = None,
        torus: bool = False,
        turns: bool = False,
        distance: Whole | None = None,
    ) -> None:
        grid = as_grid(pattern, "pattern", colours)
        bare = not isinstance(grid, Pattern)
        # Turned pieces need no new pattern, so a recipe is kept.
        rules = grid.rules.restated(window, colours, torus, turns and bare, distance)
        self.window = rules.window
        if bare and window is None:
            self.window = Shape(min(grid.size.rows, 2), min(grid.size.columns, 2))
            rules = replace(rules, window=smallest_telling_window(grid.cells, rules))
        self.pattern, self._turns = under_rules(grid, rules), bool(turns or rules.turns)
        self._matcher = Matcher(self.pattern, self.window, range(4 if self._turns else 1))

    @timed
    def locate(
        self, piece: Piece, *, cell: float | str | None = None, camera: CameraLike | None = None
    ) -> Located:
        """The place of one piece, as `locate` gives it."""
        colours = self.pattern.rules.colours
        piece = read_piece(piece, colours) if isinstance(piece, Path | Source) else piece
        if isinstance(piece, Picture | Image):
            return self._sighting(read_picture(piece), cell, camera)
        if camera is not None:
            raise InputError("a `camera` gives the pose in a picture, and this is a grid", "camera")
        read, place = (piece.read, piece.place) if isinstance(piece, Grid) else (None, "")
        with at(place):
            cells = as_cells(piece, "piece", colours, unread=True)
            self._require_size(shape_of(cells))
        found = replace(self._matcher.locate(cells), piece=lines_of(cells))
        return Located(**vars(found), **self._inputs(piece=read))

    @timed
    def locate_batch(self, pieces: ArrayLike) -> LocatedBatch:
        """The places of many pieces of one size: an array by piece, row and column."""
        cells = as_cells(pieces, "pieces", self.pattern.rules.colours, unread=True, batch=True)
        self._require_size(shape_of(cells))
        answers = np.full((4, len(cells)), -1)
        ambiguous = np.zeros(len(cells), np.bool_)
        step = _BATCH_CELLS // shape_of(cells).area + 1
        for start in range(0, len(cells), step):
            unsettled = self._matcher.place_clean(
                cells[start : start + step], answers[:, start:][:, :step]
            )
            for index in (start + unsettled).tolist():
                one = self._matcher.locate(cells[index])
                ambiguous[index], found = one.status == "ambiguous", one.status == "found"
                answers[:, index] = (one.row, one.column, one.turn, one.mended) if found else -1
        row, column, turn, mended = answers
        return LocatedBatch(
            found=row >= 0, ambiguous=ambiguous, row=row, column=column, turn=turn, mended=mended
        )

    def _sighting(
        self, picture: Picture, cell: float | str | None, camera: CameraLike | None = None
    ) -> Sighting:
        require_extra("photo", "reading a picture", "cv2")
        from outplay.grid._camera.bundle_adjustment import View, pose_of, project, rms
        from outplay.grid._camera.registration import find_print

        pitch = self.pattern.cell if cell is None else millimetres(cell)
        lens = None if camera is None else _camera_of(picture, camera)
        if lens is not None and pitch is None:
            raise no_cell()
        inputs = self._inputs(picture=picture.read, camera=None if lens is None else lens.read)
        inputs["read"] |= {"cell": "unknown" if pitch is None else f"{pitch:g}mm"}
        found = find_print(self._matcher, picture.pixels, pitch or 1)
        if lens is not None and found.status == "found":
            view = View(found.object_points.astype(float), found.image_points.astype(float))
            pose = pose_of(lens, view)
            error = rms([view.images - project(lens, pose, view.objects)[0]])
            inputs |= {"rotation": pose[:3], "translation": pose[3:], "rms": error}
        return Sighting(**vars(found), cell=pitch, **inputs)

    def _inputs(self, **piece: Reading | None) -> dict[str, Any]:
        read = Reading.of(pattern=self.pattern.read, **piece)
        return {"read": read, "_grid": self.pattern, "_window": self.window, "_turns": self._turns}

    def _require_size(self, shape: Shape) -> None:
        limits.PIECE_CELLS.enforce(shape.area, "piece")
        if not (shape.holds(self.window) or (self._turns and shape.transposed.holds(self.window))):
            raise InputError(
                f"the piece is {shape}, smaller than the {self.window} window", "piece"
            )


def _camera_of(picture: Picture, given: CameraLike) -> Camera:
    camera = given.camera if isinstance(given, Calibration) else given
    camera = camera if isinstance(camera, Camera) else read_camera(camera)
    known, frame = camera.frame, picture.frame
    # An array has lost its EXIF data, and so may be in any rotation.
    rotated = known and picture.read and known.orientation not in (None, frame.orientation)
    if known and (known[:2] != frame[:2] or rotated):
        raise InputError(
            f"the camera was calibrated for pictures of {known}, and this one is {frame}", "camera"
        )
    return camera


@timed
def locate(
    pattern: GridLike,
    piece: Piece,
    window: Size | None = None,
    *,
    colours: Whole | None = None,
    torus: bool = False,
    turns: bool = False,
    distance: Whole | None = None,
    cell: float | str | None = None,
    camera: CameraLike | None = None,
) -> Located:
    """The place of a piece in a pattern, with wrong cells mended where that is safe.

    Parameters
    ----------
    pattern, window, colours, torus, distance
        A grid and its rules, as for `check`. With no recipe and no `window`, the grid is indexed
        by the smallest that tells its places apart. For many pieces, build a `Locator` once.
    piece : array of int, Path, Source or Image
        Colours, with −1 for an unread cell; or a file or an image, as for `locate_picture`.
    turns : bool
        Whether the piece may arrive turned, even if the pattern was not made for that.
    cell, camera
        For a picture, as for `locate_picture`.

    Returns
    -------
    Located

    Examples
    --------
    >>> found = locate([[0, 0, 0], [0, 1, 1], [0, 1, 0]], [[1, 1], [1, -1]])
    >>> found.row, found.column
    (1, 1)
    """
    locator = Locator(pattern, window, colours=colours, torus=torus, turns=turns, distance=distance)
    return locator.locate(piece, cell=cell, camera=camera)


@timed
def locate_picture(
    pattern: Locator | GridLike,
    picture: PictureLike,
    *,
    cell: float | str | None = None,
    camera: CameraLike | None = None,
) -> Sighting:
    """Find a print of dots in a picture, and match its dots to their places on the print.

    Parameters
    ----------
    pattern : Pattern, Locator, Path or Source
        What was printed. For many pictures, pass a `Locator`.
    picture : Path, Source, Image or array
        A file or a Pillow image; or grey levels, or red, green and blue, by row and column.
    cell : float or str, optional
        A cell's width on the print, in millimetres or as "0.2in". By default the recipe's.
    camera : Calibration, Camera or Path, optional
        The camera that took it, to find the print's pose.

    Returns
    -------
    Sighting
        The dot at row r and column c has the object point (c, r, 0) times `cell`.

    Examples
    --------
    >>> folder = Path("examples/grid")
    >>> locate_picture(folder / "board.json", folder / "rendered-view.jpg").turn
    3
    """
    locator = pattern if isinstance(pattern, Locator) else Locator(pattern)
    return locator._sighting(read_picture(picture), cell, camera)
