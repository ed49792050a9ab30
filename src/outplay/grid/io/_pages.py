"""Pages as PNG, SVG and PDF, at true size. `marks` is "discs", "dots" or "squares"."""

import io
import zlib
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from outplay.grid._model.inks import DISCS, DOT, INKS, PAPER
from outplay.grid._model.rules import Cells
from outplay.grid.io._paper import MILLIMETRES, Page

_SHADES = 16
_LARGEST_PAGE = 14_400
_LINE = 0.2
_WHITE, _BLACK = INKS[:2]


def _ground(marks: str) -> Cells:
    return _WHITE if marks == "discs" else np.array(PAPER, np.uint8)


def _mark(marks: str, colour: int) -> tuple[Cells, float]:
    """A colour's ink, and its width in cells."""
    return (_BLACK, DISCS[colour]) if marks == "discs" else (INKS[colour], DOT)


def png(page: Page, marks: str, pixels: int) -> bytes:
    """With a palette: each ink has shades between it and the paper, for a dot's smooth edge."""
    cells, shades = page.cells, 1 if marks == "squares" else _SHADES
    inks, widths = zip(*(_mark(marks, n) for n in range(int(cells.max()) + 1)), strict=True)
    offsets = np.arange(pixels) + 0.5 - pixels / 2
    outside = np.hypot(offsets[:, None], offsets) - np.c_[list(widths)][..., None] * pixels / 2
    tiles = np.rint((outside + 0.5).clip(0, 1) * (shades - 1)).astype(np.uint8)
    tiles += (np.arange(len(inks)) * shades).astype(np.uint8)[:, None, None]
    image = Image.fromarray(tiles[cells].transpose(0, 2, 1, 3).reshape(len(cells) * pixels, -1))
    paper = np.linspace(0, 1, shades)[:, None]
    palette = np.array(inks)[:, None] * (1 - paper) + _ground(marks) * paper
    image.putpalette(np.rint(palette).astype(np.uint8).tobytes())
    image, scale = image.convert("L") if len(inks) <= 2 else image, pixels / page.cell
    if page.texts:
        size = round(page.width * scale), round(page.height * scale)
        board, image = image, Image.new("L" if image.mode == "L" else "RGB", size, "white")
        image.paste(board, (round(page.left * scale), round(page.top * scale)))
        pen = ImageDraw.Draw(image)
        for line in page.lines:
            pen.line([scale * length for length in line], "black", max(round(_LINE * scale), 1))
        for x, y, height, words in page.texts:
            font = ImageFont.load_default(max(height * scale, 1))
            pen.text((x * scale, y * scale), words, "black", font, anchor="ls")
    buffer = io.BytesIO()
    image.save(buffer, "PNG", dpi=(25.4 * scale, 25.4 * scale), compress_level=3)
    return buffer.getvalue()


def _by_colour(cells: Cells, marks: str) -> Iterator[tuple[Cells, float, list[list[int]]]]:
    """The mark of each colour that is used, with the columns that it takes in each row."""
    for colour in np.unique(cells):
        yield *_mark(marks, colour), [np.flatnonzero(line == colour).tolist() for line in cells]


def svg(page: Page, marks: str) -> bytes:
    """Its unit is a cell, and its origin the pattern's corner."""
    (rows, columns), squares, cell = page.cells.shape, marks == "squares", page.cell
    box = " ".join(
        f"{n / cell + 0:.10g}" for n in (0 - page.left, 0 - page.top, page.width, page.height)
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{page.width:.10g}mm" '
        f'height="{page.height:.10g}mm" viewBox="{box}"'
        + (' shape-rendering="crispEdges">' if squares else ">"),
        f'<rect width="{columns}" height="{rows}" fill="#{_ground(marks).tobytes().hex()}"/>',
    ]
    shift = 0 if squares else 0.5
    for ink, width, lines in _by_colour(page.cells, marks):
        mark = '<path d="m%d 0h1v1h-1z"/>' if squares else f'<circle cx="%d" r="{width / 2:g}"/>'
        parts.append(f'<g fill="#{ink.tobytes().hex()}">')
        parts += (
            f'<g transform="translate({shift} {row + shift})">{mark * len(line) % tuple(line)}</g>'
            for row, line in enumerate(lines)
        )
        parts.append("</g>")
    if page.texts:
        path = "".join("M{:g} {:g}L{:g} {:g}".format(*line) for line in page.lines)
        parts += [
            f'<g transform="scale({1 / cell:.10g}) translate({-page.left:g} {-page.top:g})" '
            'font-family="Helvetica, Arial, sans-serif">',
            f'<path d="{path}" stroke="black" stroke-width="{_LINE}"/>',
            *('<text x="{:g}" y="{:g}" font-size="{:g}">{}</text>'.format(*t) for t in page.texts),
            "</g>",
        ]
    return "\n".join([*parts, "</svg>\n"]).encode()


def pdf(pages: list[Page], marks: str) -> bytes:
    unit = max(max(pages[0].width, pages[0].height) / MILLIMETRES["pt"] / _LARGEST_PAGE, 1)
    scale, objects = 1 / MILLIMETRES["pt"] / unit, list[bytes]()
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    for page in pages:
        start = f"{scale:.9f} 0 0 {-scale:.9f} 0 {page.height * scale:.9f} cm"
        drawing = zlib.compress("\n".join([start, *_drawing(page, marks)]).encode(), 3)
        box = f"/MediaBox[0 0 {page.width * scale:.6f} {page.height * scale:.6f}]"
        rest = f"/Resources<<{font if page.texts else ''}>>/Contents {len(objects) + 4} 0 R"
        objects += [
            f"<</Type/Page/Parent 2 0 R{box}/UserUnit {unit:.9f}{rest}>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(drawing), drawing),
        ]
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    return _pdf_file(
        b"<</Type/Catalog/Pages 2 0 R/ViewerPreferences<</PrintScaling/None>>>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        *objects,
        b"<</Producer(outplay)>>",
    )


def _drawing(page: Page, marks: str) -> Iterator[str]:
    """A dot is a line of no length with round ends, which keeps the file small."""
    for line in page.lines:
        yield "{} w {:.4f} {:.4f} m {:.4f} {:.4f} l S".format(_LINE, *line)
    for x, y, size, words in page.texts:
        yield f"BT /F {size:.3f} Tf 1 0 0 -1 {x:.3f} {y:.3f} Tm ({words}) Tj ET"
    yield f"{page.cell:.9f} 0 0 {page.cell:.9f} {page.left:.6f} {page.top:.6f} cm"
    yield f"{_paint(_ground(marks))} 0 0 {page.cells.shape[1]} {len(page.cells)} re f"
    if marks != "squares":
        yield "1 0 0 1 0.5 0.5 cm 1 J"
    for ink, width, lines in _by_colour(page.cells, marks):
        yield _paint(ink) if marks == "squares" else f"{_paint(ink).upper()} {width} w"
        for row, columns in enumerate(lines):
            if columns and marks == "squares":
                yield "".join(f"{x} {row} 1 1 re " for x in columns) + "f"
            elif columns:
                yield "".join(f"{x} {row} m {x} {row} l " for x in columns) + "S"


def _paint(ink: Cells) -> str:
    """Greys are given as grey, so that a colour printer uses black toner alone."""
    parts = [f"{part / 255:.3f}" for part in ink.tolist()]
    return f"{parts[0]} g" if len(set(parts)) == 1 else f"{' '.join(parts)} rg"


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
