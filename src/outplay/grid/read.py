"""Grids, pieces, recipes and pictures, from files as people type and save them."""

import io
import re
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from outplay.core.errors import InputError, Limit, quoted
from outplay.files.document import read_document
from outplay.files.source import Source
from outplay.files.survey import count_rows
from outplay.files.table import Rejected
from outplay.grid import limits
from outplay.grid.pattern import Pattern
from outplay.grid.recipes import COMMAND, saved_pattern
from outplay.grid.rules import SYMBOLS, UNREAD, Cells, as_colours

_UNKNOWN = 254
_DECORATION = dict.fromkeys(map(ord, "\"'`[]()“”\u200b"), None) | {0xA0: " ", 0x202F: " "}
_DECORATION |= {0xFF10 + digit: str(digit) for digit in range(10)}
_SEPARATORS = ",;\t|"
_BETWEEN = dict.fromkeys(map(ord, _SEPARATORS + " "), None)
_FRACTION = r"{0}0+(?:[eE][+-]?0+)?|(?:[eE][+-]?0+)"
_DECIMALS = {
    re.compile(rf"\d(?:{ending})(?:[{between}]+\d(?:{ending}))+"): re.compile(ending)
    for mark, between in (("[.]", ",;\t "), (",", ";\t"))
    for ending in [_FRACTION.format(mark)]
}
"""Lines of numbers such as `1.0` or `1.000e+00`, and what to take off each number."""
_EMPTY_CELL = re.compile(rf"[{_SEPARATORS}] *[{_SEPARATORS}]")
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")


@dataclass(frozen=True, eq=False)
class GridFile:
    """`lines` holds each row's line in the file; `rejected`, titles and headings above them."""

    name: str
    cells: Cells
    lines: list[int]
    rejected: tuple[Rejected, ...]

    @property
    def place(self) -> str:
        """The file and its lines, for a message about the whole grid."""
        first, last = self.lines[0], self.lines[-1]
        return f"{self.name}, " + (f"line {first}" if first == last else f"lines {first} to {last}")


def read_grid(
    source: Source, colours: int | str = 2, *, unread: bool = False, sheet: str | None = None
) -> GridFile:
    """A line for each row and a symbol for each cell, with or without separators.

    With `unread`, as in a piece, `?` stands for a cell that was not read.
    """
    count = as_colours(colours)
    if is_picture(source):
        raise InputError(f"{source.name} is a picture; a grid is text, a workbook or a recipe")
    if not source.is_workbook and (head := source.head()) is not source:
        _vet_head(source, head, count, limits.PIECE_CELLS if unread else limits.CELLS)
    lines, rejected = _without_headings(_filled_lines(source, sheet), count)
    if not lines:
        raise InputError(f"{source.name} holds no grid")
    values, first = _values(count, unread), next(iter(lines))
    width, indent = len(_symbols(lines[first], count)), _indent(lines[first])
    limits.SIDE.enforce(max(width, len(lines)), place=source.name)
    limits.CELLS.enforce(width * len(lines), place=source.name)
    cells = np.empty((len(lines), width), np.uint8)
    for row, (number, line) in zip(cells, lines.items(), strict=True):
        place, symbols = f"{source.name}, line {number}", _symbols(line, count)
        found = symbols.encode("ascii", "replace").translate(values)
        if _UNKNOWN in found or not symbols.isascii():
            raise InputError(f"{place}, {_unknown_symbol(symbols, values, count)}")
        gaps = len(line) > len(symbols) and _EMPTY_CELL.search(line.strip(_SEPARATORS + " "))
        if gaps or _indent(line) != indent:
            raise InputError(f"{place}: a cell is empty; write its colour{', or ?' * unread}")
        if len(found) != width:
            raise InputError(
                f"{place}: the grid is ragged: {len(found)} cells here, {width} on line {first}"
            )
        row[:] = np.frombuffer(found, np.uint8)
    return GridFile(source.name, cells, list(lines), rejected)


def _vet_head(source: Source, head: Source, colours: int, cells: Limit) -> None:
    """Refuse a large file by the width of its first rows, before the rest is parsed."""
    lines = _without_headings(_filled_lines(head, None), colours)[0]
    width = min((len(_symbols(line, colours)) for line in list(lines.values())[:3]), default=0)
    rows = len(lines) + count_rows(source) - count_rows(head)
    if width > limits.SIDE.most:
        raise limits.SIDE.passed(place=source.name)
    limits.SIDE.enforce(rows, place=source.name)
    cells.enforce(width * rows, place=source.name)


def _filled_lines(source: Source, sheet: str | None) -> dict[int, str]:
    if source.is_workbook:
        numbered = _sheet_lines(source, sheet)
    else:
        text = source.text()
        limits.SIDE.enforce(text.count("\n") // 2, place=source.name)
        numbered = dict(enumerate(re.sub(r"\] *, *\[", "]\n[", text).split("\n"), 1))
    plain = {number: line.translate(_DECORATION) for number, line in numbered.items()}
    return {number: line for number, line in plain.items() if line.strip(_SEPARATORS + " -+")}


def _sheet_lines(source: Source, sheet: str | None) -> dict[int, str]:
    from outplay.files.workbook import read_sheets

    sheets = {name: cells for name, cells in read_sheets(source, sheet).items() if cells.rows}
    if len(sheets) > 1:
        sheets = {
            name: cells
            for name, cells in sheets.items()
            if re.fullmatch(r"[\d.#?]+", "".join(cells.row(-1)))
        } or sheets
    if len(sheets) > 1:
        listed = ", ".join(map(quoted, sheets))
        raise InputError(f"{source.name} has the sheets {listed}; pick one with --sheet", "sheet")
    return {
        number: ",".join(cells.row(index))
        for cells in sheets.values()
        for index, number in enumerate(cells.rows)
    }


def _without_headings(
    lines: dict[int, str], colours: int
) -> tuple[dict[int, str], tuple[Rejected, ...]]:
    """Set aside words above the grid, and a spreadsheet's numbers of columns and rows."""
    rejected = []
    for number in list(lines)[: min(len(lines) - 1, 10)]:
        words = re.split(rf"[{_SEPARATORS} ]+", lines[number].strip(_SEPARATORS + " "))
        counting = _counts_up(words) and int(words[-1]) >= colours and len(words) > 2
        if not (counting or _is_title(words, lines[next(reversed(lines))], colours)):
            break
        rejected.append(Rejected(number, "a title or headings above the grid"))
        del lines[number]
    parts = (
        [re.split(rf"[{_SEPARATORS}]", line, maxsplit=1) for line in lines.values()]
        if rejected
        else []
    )
    labels = [part[0].strip() for part in parts if len(part) == 2]
    if len(labels) == len(lines) and _counts_up(labels) and int(labels[-1]) >= colours:
        lines = {number: part[1] for number, part in zip(lines, parts, strict=True)}
    return lines, tuple(rejected)


def _counts_up(words: list[str]) -> bool:
    return bool(words) and any(
        words == [str(start + step) for step in range(len(words))] for start in (0, 1)
    )


def _is_title(words: list[str], last_line: str, colours: int) -> bool:
    """Whether a line is words, and not a row with a wrong symbol in it."""
    symbols, width = set(SYMBOLS[:colours] + ".#?"), len(_symbols(last_line, colours))
    words = words[1:] if words[0] == "#" and len(words) > 1 else words
    if words[0] == "sep=":  # A spreadsheet's note of its separator.
        return True
    are_cells = [set(word.lower()) <= symbols for word in words]
    letters = sum(letter.isalpha() and letter not in symbols for letter in words[0][:99].lower())
    like_a_row = (
        2 * sum(are_cells) > len(words)
        or (any(are_cells) and len(words) == width)
        or [len(word) for word in words] == [width]
    )
    return 2 * letters > len(words[0][:99]) and not like_a_row


def _indent(line: str) -> int:
    """The empty cells at the start of a line."""
    return len(line[: len(line) - len(line.lstrip(_SEPARATORS + " "))].replace(" ", ""))


def _symbols(line: str, colours: int) -> str:
    """A line as one symbol for each cell."""
    line = line.strip(_SEPARATORS + " ")
    for numbers, ending in _DECIMALS.items():
        if colours <= 10 and numbers.fullmatch(line):
            line = ending.sub("", line)
    symbols = line.translate(_BETWEEN)
    if colours > 10 and symbols != line:
        return re.sub(r"\b([12]\d|3[0-5])\b", lambda n: SYMBOLS[int(n[0])], line).translate(
            _BETWEEN
        )
    return symbols


def _values(colours: int, unread: bool) -> bytes:
    """By ASCII code: the colour that a symbol stands for."""
    meanings = {symbol: SYMBOLS.index(symbol) for symbol in SYMBOLS[:colours]}
    meanings |= {symbol.upper(): colour for symbol, colour in meanings.items()}
    meanings |= {".": 0, "#": 1} | ({"?": UNREAD} if unread else {})
    return bytes(meanings.get(chr(code), _UNKNOWN) for code in range(256))


def _unknown_symbol(symbols: str, values: bytes, colours: int) -> str:
    cell, symbol = next(
        (cell, symbol)
        for cell, symbol in enumerate(symbols, 1)
        if not symbol.isascii() or values[ord(symbol)] == _UNKNOWN
    )
    hint = f"a cell is 0 to {SYMBOLS[colours - 1]}, or . or #"
    if symbol == "?":
        hint = "only a piece may have unread cells"
    elif symbol in SYMBOLS[:10]:
        hint = f"there are {colours} colours; give more with --colours"
    return f"cell {cell}: unknown symbol {quoted(symbol)}: {hint}"


def read_recipe(source: Source) -> Pattern:
    return saved_pattern(read_document(source, COMMAND))


def is_picture(source: Source) -> bool:
    bitmap = source.data.startswith(b"BM") and source.data[6:10] == bytes(4)
    return bitmap or source.data.startswith(_PICTURE_STARTS)


def read_picture(source: Source) -> Cells:
    """A picture, upright as a viewer shows it: grey, or by red, green and blue."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(source.data), formats=_PICTURE_FORMATS)
            limits.PICTURE_PIXELS.enforce(image.width * image.height, place=source.name)
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith(("I", "F")):
                deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
                return (deep * (255 / (deep.max() or 1))).astype(np.uint8)  # type: ignore[no-any-return]
            return np.asarray(image.convert("L" if image.mode in ("1", "L", "LA") else "RGB"))
    except Image.DecompressionBombError:
        raise limits.PICTURE_PIXELS.passed(place=source.name) from None
    except (InputError, MemoryError):
        raise
    except Exception:  # Decoders raise errors of many kinds on damaged files.
        raise InputError(f"{source.name} is not a picture, or is damaged") from None
