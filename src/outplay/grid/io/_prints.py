"""A pattern as a file: its recipe, text, or a print at true size."""

from dataclasses import dataclass, replace

from outplay.core.errors import InputError
from outplay.core.numbers import as_choice, as_whole
from outplay.files.document import document_bytes
from outplay.grid._construct.recipes import describe, digest_of
from outplay.grid._model import limits
from outplay.grid._model.grid import Grid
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
from outplay.grid.io import _pages
from outplay.grid.io._paper import CELL, Paper, bare_page, millimetres
from outplay.grid.io._patterns import GridLike, as_grid

_DOTS_A_MILLIMETRE = 16


@dataclass(frozen=True)
class Style:
    """`cell` is in millimetres. `pixels` is a cell's width in a PNG; None chooses it.

    A print on `paper` is labelled as the part of `whole` that starts at `corner`.
    """

    cell: float
    marks: str
    pixels: int | None
    paper: Paper | None = None
    whole: Grid | None = None
    corner: tuple[int, int] = (0, 0)

    @classmethod
    def of(
        cls, cell: object, style: object, pixels: object, colours: int, paper: object = None
    ) -> "Style":
        usual = "discs" if colours <= 2 else "dots"
        marks = as_choice(usual if style is None else style, "style", ("discs", "dots", "squares"))
        if marks == "discs" and colours > 2:
            raise InputError(f'discs show 2 colours, not {colours}; give `style="dots"`', "style")
        least = 1 if marks == "squares" else 4
        width = None if pixels is None else as_whole(pixels, "pixels", least, 1000)
        sheet = None if paper is None else Paper.of(paper)
        return cls(CELL if cell is None else millimetres(cell), marks, width, sheet)

    def pixels_for(self, size: Shape) -> int:
        if self.paper is not None:
            return self.pixels or max(round(self.cell * _DOTS_A_MILLIMETRE), 8)
        return self.pixels or min(max(4000 // max(size), 1 if self.marks == "squares" else 8), 40)

    def require_room(self, kind: str, size: Shape, colours: int) -> None:
        place = f"{size} cells as {kind} (draw a part of the recipe instead)"
        printed = kind not in ("json", "txt")
        if kind == "png":
            cells = size.area if self.paper is None else self.paper.area / self.cell**2
            pixels = round(cells * self.pixels_for(size) ** 2)
            limits.PRINTED_PIXELS.enforce(pixels, "size", place=place)
        elif kind != "json":
            limit = limits.CELLS if kind == "txt" else limits.PRINTED_CELLS
            limit.enforce(size.area, "size", place=place)
        if printed and self.marks == "dots":
            limits.DOT_COLOURS.enforce(colours, "style", place='give `style="squares"`')
        if printed and self.paper is not None:
            self.paper.require_room(size, self.cell, one_page=kind != "pdf")

    def render(self, cells: Cells, ending: str) -> bytes:
        if (kind := _kind(ending)) == "json":
            raise InputError("only a whole pattern has a recipe", "pattern")
        self.require_room(kind, shape_of(cells), int(cells.max()) + 1)
        if kind == "txt":
            return "".join(f"{line}\n" for line in lines_of(cells)).encode()
        if self.paper is None or self.whole is None:
            pages = [bare_page(cells, self.cell)]
        else:
            name = f"{self.whole.size} pattern {digest_of(self.whole)[:8]}"
            pages = self.paper.pages(cells, self.cell, name, self.corner)
        if kind == "png":
            return _pages.png(pages[0], self.marks, self.pixels_for(shape_of(cells)))
        return _pages.svg(pages[0], self.marks) if kind == "svg" else _pages.pdf(pages, self.marks)


def _kind(ending: str) -> str:
    return as_choice(str(ending).lower().lstrip("."), "kind", ("json", "txt", "png", "svg", "pdf"))


def require_printable(
    size: Size,
    kind: str,
    colours: Whole | None = None,
    style: str | None = None,
    pixels: Whole | None = None,
    *,
    cell: float | str | None = None,
    paper: str | None = None,
) -> None:
    """Refuse, before it is made, a pattern of this `size` and `colours` that `export` would
    refuse with this `kind`, `style`, `pixels`, `cell` and `paper`."""
    look = Style.of(cell, style, pixels, as_colours(colours), paper)
    if look.paper is not None and cell is None:
        look = replace(look, cell=look.paper.usual_cell(as_shape(size)))
    look.require_room(_kind(kind), as_shape(size), as_colours(colours))


def export(
    pattern: GridLike,
    kind: str,
    *,
    cell: float | str | None = None,
    style: str | None = None,
    pixels: Whole | None = None,
    paper: str | None = None,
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
    style : {"discs", "dots", "squares"}, optional
        Cameras read discs, the default for two colours, and dots, the default for more.
    pixels : int, optional
        A cell's width in a PNG.
    paper : str, optional
        "a4", "a3", "letter" or "WxHmm": print with margins, a label and a scale bar, on as many
        pages of a PDF as it takes. By default the page is the pattern alone.

    Examples
    --------
    >>> export([[0, 1], [1, 1]], "txt").split()
    [b'01', b'11']
    """
    grid = as_grid(pattern, "pattern", limits.COLOURS.most)
    colours = grid.rules.colours if isinstance(grid, Pattern) else int(grid.cells.max()) + 1
    look = Style.of(grid.cell if cell is None else cell, style, pixels, colours, paper)
    look = replace(look, whole=grid)
    if isinstance(grid, Pattern):
        if _kind(kind) == "json":
            sized = grid if cell is None else replace(grid, cell=look.cell)
            return document_bytes("grid make", describe(sized))
        look.require_room(_kind(kind), grid.size, grid.rules.colours)
    return look.render(as_cells(grid.cells, "pattern", limits.COLOURS.most), kind)
