"""A pattern as a file: its recipe, text, or a print at true size with no margin."""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_choice, as_float, as_whole
from outplay.files.document import document_bytes
from outplay.grid._construct.recipes import describe
from outplay.grid._model import limits
from outplay.grid._model.inks import DOT, INKS, PAPER
from outplay.grid._model.rules import (
    Cells,
    Shape,
    Size,
    Whole,
    as_cells,
    as_colours,
    as_shape,
    lines_of,
    shape_of,
)
from outplay.grid._pattern import Pattern
from outplay.grid.io._patterns import GridLike, as_grid

_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "pt": 25.4 / 72, "um": 0.001}
_SHADES = 16
_LARGEST_PAGE = 14_400


@dataclass(frozen=True)
class Style:
    """`cell` is in millimetres. `pixels` is a cell's width in a PNG; None chooses it."""

    cell: float
    dots: bool
    pixels: int | None

    @classmethod
    def of(cls, cell: object, style: object, pixels: object) -> "Style":
        dots = as_choice(style, "style", ("dots", "squares")) == "dots"
        width = None if pixels is None else as_whole(pixels, "pixels", 4 if dots else 1, 1000)
        return cls(5.0 if cell is None else millimetres(cell), dots, width)

    def pixels_for(self, size: Shape) -> int:
        return self.pixels or min(max(4000 // max(size), 8 if self.dots else 1), 40)

    def require_room(self, kind: str, size: Shape, colours: int) -> None:
        place = f"{size} cells as {kind} (draw a part of the recipe instead)"
        if kind == "png":
            pixels = size.area * self.pixels_for(size) ** 2
            limits.PRINTED_PIXELS.enforce(pixels, "size", place=place)
        elif kind != "json":
            limit = limits.CELLS if kind == "txt" else limits.PRINTED_CELLS
            limit.enforce(size.area, "size", place=place)
        if self.dots and kind not in ("json", "txt"):
            limits.DOT_COLOURS.enforce(colours, "style", place='give `style="squares"`')

    def render(self, cells: Cells, ending: str) -> bytes:
        if (kind := _kind(ending)) == "json":
            raise InputError("only a whole pattern has a recipe", "pattern")
        self.require_room(kind, shape_of(cells), int(cells.max()) + 1)
        if kind == "txt":
            return "".join(f"{line}\n" for line in lines_of(cells)).encode()
        return {"png": _png, "svg": _svg, "pdf": _pdf}[kind](cells, self)


def _kind(ending: str) -> str:
    return as_choice(str(ending).lower().lstrip("."), "kind", ("json", "txt", "png", "svg", "pdf"))


def millimetres(cell: object) -> float:
    match = re.fullmatch(r"\s*(.*?)\s*(mm|cm|m|in|pt|um)?\s*", str(cell).lower()[:100], re.DOTALL)
    try:
        length = as_float(match and match[1].replace(",", "."), "cell")
    except InputError:
        length = 0
    length *= _MILLIMETRES[(match and match[2]) or "mm"]
    if not 0.001 <= length <= 10_000:
        raise InputError(
            f"cell must be a length from 0.001mm to 10m, such as 5mm or 0.2in, not {quoted(cell)}",
            "cell",
        )
    return length


def require_printable(
    size: Size,
    kind: str,
    colours: Whole | None = None,
    style: str = "dots",
    pixels: Whole | None = None,
) -> None:
    """Refuse, before it is made, a pattern of this `size` and `colours` that `export` would
    refuse with this `kind`, `style` and `pixels`."""
    Style.of(None, style, pixels).require_room(_kind(kind), as_shape(size), as_colours(colours))


def export(
    pattern: GridLike,
    kind: str,
    *,
    cell: float | str | None = None,
    style: str = "dots",
    pixels: Whole | None = None,
) -> bytes:
    """The bytes of a file that holds a pattern.

    Parameters
    ----------
    pattern : Pattern, array of int, Path or Source
        A pattern or any grid, such as a part from `Pattern.draw`.
    kind : {"json", "txt", "png", "svg", "pdf"}
        The recipe, text, or a print at true size.
    cell : float or str, optional
        A cell's width, in millimetres or as "0.2in". By default the pattern's own, or 5 mm.
    style : {"dots", "squares"}
        Dots are for cameras; squares fill each cell.
    pixels : int, optional
        A cell's width in a PNG.

    Examples
    --------
    >>> export([[0, 1], [1, 1]], "txt").split()
    [b'01', b'11']
    """
    grid = as_grid(pattern, "pattern", limits.COLOURS.most)
    look = Style.of(grid.cell if cell is None else cell, style, pixels)
    if isinstance(grid, Pattern):
        if _kind(kind) == "json":
            sized = grid if cell is None else replace(grid, cell=look.cell)
            return document_bytes("grid make", describe(sized))
        look.require_room(_kind(kind), grid.size, grid.rules.colours)
    return look.render(as_cells(grid.cells, "pattern", limits.COLOURS.most), kind)


def _png(cells: Cells, style: Style) -> bytes:
    """With a palette: each ink has shades between it and the paper, for a dot's smooth edge."""
    pixels, colours = style.pixels_for(shape_of(cells)), int(cells.max()) + 1
    shades = _SHADES if style.dots else 1
    tile = np.zeros((pixels, pixels), np.uint8)
    if style.dots:
        offsets = np.arange(pixels) + 0.5 - pixels / 2
        outside = np.hypot(offsets[:, None], offsets) - DOT * pixels / 2 + 0.5
        tile[:] = np.rint(outside.clip(0, 1) * (shades - 1))
    indices = (cells * np.uint8(shades))[:, None, :, None] + tile[:, None, :]
    image = Image.fromarray(indices.reshape(cells.shape[0] * pixels, -1))
    paper = np.linspace(0, 1, shades)[:, None]
    palette = INKS[:colours, None] * (1 - paper) + np.multiply(PAPER, paper)
    image.putpalette(np.rint(palette).astype(np.uint8).tobytes())
    buffer, dpi = io.BytesIO(), pixels * 25.4 / style.cell
    image = image.convert("L") if colours <= 2 else image
    image.save(buffer, "PNG", dpi=(dpi, dpi), compress_level=3)
    return buffer.getvalue()


def _rows_by_ink(cells: Cells) -> Iterator[tuple[Cells, list[tuple[int, list[int]]]]]:
    """Each ink that is used, with the columns that it takes in each row."""
    for colour in np.unique(cells):
        rows = [(row, np.flatnonzero(line == colour).tolist()) for row, line in enumerate(cells)]
        yield INKS[colour], rows


def _svg(cells: Cells, style: Style) -> bytes:
    rows, columns = cells.shape
    mark = f'<circle cx="%d" r="{DOT / 2:g}"/>' if style.dots else '<path d="m%d 0h1v1h-1z"/>'
    shift = 0.5 if style.dots else 0
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{columns * style.cell:.10g}mm" '
        f'height="{rows * style.cell:.10g}mm" viewBox="0 0 {columns} {rows}"'
        + (">" if style.dots else ' shape-rendering="crispEdges">'),
        f'<rect width="{columns}" height="{rows}" fill="#{bytes(PAPER).hex()}"/>',
    ]
    for ink, lines in _rows_by_ink(cells):
        parts.append(f'<g fill="#{ink.tobytes().hex()}">')
        parts += (
            f'<g transform="translate({shift} {row + shift})">{mark * len(line) % tuple(line)}</g>'
            for row, line in lines
        )
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"]).encode()


def _pdf(cells: Cells, style: Style) -> bytes:
    """One page. A dot is a line of no length with round ends, which keeps the file small."""
    rows, columns = cells.shape
    unit = max(max(rows, columns) * style.cell / _MILLIMETRES["pt"] / _LARGEST_PAGE, 1)
    pitch = style.cell / _MILLIMETRES["pt"] / unit
    shift = 0.5 if style.dots else 0
    parts = [
        f"{pitch:.9f} 0 0 {-pitch:.9f} 0 {rows * pitch:.9f} cm",
        f"{_fractions(np.array(PAPER))} rg 0 0 {columns} {rows} re f",
        f"1 0 0 1 {shift} {shift} cm 1 J {DOT} w",
    ]
    for ink, lines in _rows_by_ink(cells):
        parts.append(f"{_fractions(ink)} {'RG' if style.dots else 'rg'}")
        for row, line in lines:
            if line and style.dots:
                parts.append("".join(f"{x} {row} m {x} {row} l " for x in line) + "S")
            elif line:
                parts.append("".join(f"{x} {row} 1 1 re " for x in line) + "f")
    drawing = zlib.compress("\n".join(parts).encode(), 3)
    page = f"/MediaBox[0 0 {columns * pitch:.6f} {rows * pitch:.6f}]/UserUnit {unit:.9f}"
    return _pdf_file(
        b"<</Type/Catalog/Pages 2 0 R/ViewerPreferences<</PrintScaling/None>>>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R{page}/Resources<<>>/Contents 4 0 R>>".encode(),
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(drawing), drawing),
        b"<</Producer(outplay)>>",
    )


def _fractions(ink: Cells) -> str:
    return " ".join(f"{part / 255:.3f}" for part in ink.tolist())


def _pdf_file(*objects: bytes) -> bytes:
    """The first object is the catalogue, and the last says who made the file."""
    body, table = bytearray(b"%PDF-1.6\n%\xe2\xe3\xcf\xd3\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    count = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info %d 0 R>>\n" % (count, len(objects))
    ending = trailer + b"startxref\n%d\n%%%%EOF\n" % len(body)
    return bytes(body) + b"xref\n0 %d\n" % count + table + ending
